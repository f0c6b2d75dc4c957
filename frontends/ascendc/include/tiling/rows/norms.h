/* norms.h - the host's side of the normalisations. */
#ifndef ASCSIM_TILING_ROWS_NORMS_H
#define ASCSIM_TILING_ROWS_NORMS_H

#include "tiling/rows/forms.h"

#include <cstring>

namespace ascsim::sizes {

/* Rows of `width`, of which the vendor's library keeps two statistics and some copies in floats. */
struct Normed {
    uint32_t rows, width, size, copies;

    Normed(uint32_t count, uint32_t length, uint32_t type_size, bool reuses)
        : rows(count), width(length), size(type_size), copies(reuses && type_size == 4 ? 2 : 3)
    {}

    Normed(const ge::Shape &shape, uint32_t type_size, bool reuses = false)
        : Normed(axis(shape, 0) * axis(shape, 1), axis(shape, 2), type_size, reuses)
    {}

    bool is_basic() const { return width != 0 && width % 64 == 0 && rows % 8 == 0; }
    uint32_t bytes(uint32_t at_once) const
    {
        return copies * aligned(4 * at_once * width) + 2 * aligned(4 * rows);
    }
    uint32_t statistics() const { return size == 4 ? 0 : 2 * up(rows, 8); }

    uint32_t fitting(uint32_t bytes, uint32_t kept) const
    {
        return std::min(over(bytes / 4 - std::min(bytes / 4, kept), copies * width), rows);
    }

    /* The fields that most of the tilings share. */
    template <typename Tiling> Tiling rounds(uint32_t bytes, uint32_t kept, uint32_t at_once) const
    {
        Tiling t;
        t.inputXSize = rows * width;
        t.meanVarSize = rows;
        t.numberOfTmpBuf = copies;
        t.varianceTmpTensorSize = up(rows, 8);
        t.tmpBufSize = bytes / 4;
        t.inputRoundSize = t.oneTmpSize = at_once * width;
        t.firstTmpStartPos = kept;
        t.secondTmpStartPos = kept + t.oneTmpSize;
        t.thirdTmpStartPos = kept + 2 * t.oneTmpSize;
        t.loopRound = over(rows, at_once);
        t.meanVarRoundSize = at_once;
        t.meanVarTailPos = t.loopRound * at_once;
        t.meanVarTailSize = rows - t.meanVarTailPos;
        t.inputTailPos = t.meanVarTailPos * width;
        t.inputTailSize = t.meanVarTailSize * width;
        return t;
    }

    template <typename Tiling> Tiling with_means(uint32_t bytes, uint32_t unit = 1) const
    {
        uint32_t at_once = fitting(bytes, statistics());
        Tiling t =
            rounds<Tiling>(bytes, statistics(), at_once < unit ? at_once : down(at_once, unit));
        t.meanTmpTensorSize = t.varianceTmpTensorPos = t.varianceTmpTensorSize;
        t.bshCurLength = t.inputRoundSize;
        t.bsCurLength = t.meanVarRoundSize;
        return t;
    }
};

template <typename Tiling> void set_lengths(Tiling &t, const ge::Shape &shape, uint32_t original)
{
    t.bLength = axis(shape, 0);
    t.sLength = axis(shape, 1);
    t.hLength = axis(shape, 2);
    t.originalHLength = original;
}

/* Whether `shape` is `original` with its rows padded to blocks. */
inline bool pads_rows(const ge::Shape &shape, const ge::Shape &original, uint32_t size)
{
    return shape.GetDimNum() == 3 && original.GetDimNum() == 3 &&
           axis(shape, 0) == axis(original, 0) && axis(shape, 1) == axis(original, 1) &&
           axis(original, 2) != 0 && axis(original, 2) <= axis(shape, 2) &&
           axis(shape, 2) * size % 32 == 0;
}

inline Normed grouped(const ge::Shape &shape, uint32_t size, bool reuses, uint32_t groups)
{
    uint32_t plane = up(axis(shape, 2) * axis(shape, 3), block_of(size));
    return {axis(shape, 0) * groups, over(axis(shape, 1), groups) * plane, size, reuses};
}

inline uint32_t gradient_copies(uint32_t size, bool reuses)
{
    return size == 2 ? 9 : reuses ? 4 : 6;
}

inline uint32_t bits_of(float value)
{
    uint32_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

} // namespace ascsim::sizes

namespace AscendC {

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape &shape, uint32_t size, uint32_t &most,
                                    uint32_t &least, bool isBasicBlock = false)
{
    using namespace ascsim::sizes;
    Normed n(shape, size);
    if (isBasicBlock && (!n.is_basic() || n.width >= 2048))
        return false;
    uint32_t each = n.width * (size == 2 ? 2 : 1);
    most = 4 * (n.rows * each + up(n.rows, block_of(size)));
    least = 4 * (each + 8);
    return true;
}

template <typename Tiling>
bool GetRmsNormTilingInfo(const ge::Shape &shape, const ge::Shape &original, uint32_t bytes,
                          uint32_t size, Tiling &tiling, bool isBasicBlock = false)
{
    using namespace ascsim::sizes;
    Normed n(shape, size);
    uint32_t most, least, each = n.width * (size == 2 ? 2 : 1), rows = 1;
    if (!pads_rows(shape, original, size) ||
        !GetRmsNormMaxMinTmpSize(shape, size, most, least, isBasicBlock) || bytes < least)
        return false;
    while (rows < n.rows && (rows + 1) * each + up(rows + 1, 8) <= bytes / 4)
        rows++;
    rows = !isBasicBlock ? std::min(rows, 255U) : rows < 8 ? rows : down(rows, 8);
    RmsNormTiling t;
    set_lengths(t, shape, axis(original, 2));
    t.reciprocalOfHLength = 1 / float(t.originalHLength);
    t.mainBsLength = rows;
    t.mainBshLength = rows * n.width;
    t.mainBsLengthAlign = up(rows, 8);
    t.loopRound = n.rows / rows;
    t.inputTailPos = t.loopRound * t.mainBshLength;
    t.tailBsLength = n.rows % rows;
    t.tailBshLength = t.tailBsLength * n.width;
    give(tiling, t);
    return true;
}

/* The shape is B, S, the padded H and the original H. */
inline void GetLayerNormMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool isReuseSource,
                                      uint32_t &most, uint32_t &least)
{
    ascsim::sizes::Normed n(shape, size, isReuseSource);
    most = n.bytes(n.rows);
    least = n.bytes(1);
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size,
                              bool isReuseSource, Tiling &tiling)
{
    using namespace ascsim::sizes;
    auto t = Normed(shape, size, isReuseSource).with_means<LayerNormTiling>(bytes);
    set_lengths(t, shape, axis(shape, shape.GetDimNum() > 3 ? 3 : 2));
    t.lastDimValueBack = 1 / float(t.originalHLength);
    give(tiling, t);
}

template <typename Tiling>
void GetLayerNormNDTillingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size,
                               bool isReuseSource, Tiling &tiling)
{
    GetLayerNormNDTilingInfo(shape, bytes, size, isReuseSource, tiling);
}

/* The shape of these three is A and R. */
inline void GetNormalizeMaxMinTmpSize(const ge::Shape &shape, uint32_t weightSize, uint32_t size,
                                      bool, bool, bool, uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    uint32_t rows = up(axis(shape, 0), 8), row = aligned(4 * up(axis(shape, 1), block_of(size)));
    most = is_950() ? 0 : 2 * row * (1 + rows);
    least = is_950() ? 0 : std::max(4 * rows, row * (weightSize == 4 ? 2 : 4));
}

inline void GetLayerNormMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool isReuseSource,
                                      bool isComputeRstd, bool isOnlyOutput, uint32_t &most,
                                      uint32_t &least)
{
    using namespace ascsim::sizes;
    uint32_t rows = axis(shape, 0);
    GetNormalizeMaxMinTmpSize(shape, size, size, isReuseSource, isComputeRstd, isOnlyOutput, most,
                              least);
    most += aligned(4 * rows);
    least += aligned(4 * rows);
    if (is_950())
        most = least = 4 * (up(up(axis(shape, -1), 64) / 64, 128) + rows * (isComputeRstd ? 1 : 2));
}

template <typename Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size, bool, bool,
                              Tiling &tiling)
{
    using namespace ascsim::sizes;
    Normed n(axis(shape, 0), up(axis(shape, -1), block_of(size)), 4, true);
    auto t =
        n.rounds<LayerNormSeparateTiling>(bytes, up(n.rows, 8), n.fitting(bytes, up(n.rows, 8)));
    t.aLength = n.rows;
    t.rLength = axis(shape, -1);
    t.arCurLength = t.inputRoundSize;
    t.aCurLength = t.meanVarRoundSize;
    t.rValueBack = 1 / float(t.rLength);
    give(tiling, t);
}

inline bool GetDeepNormMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool isReuseSource,
                                     bool isBasicBlock, uint32_t &most, uint32_t &least)
{
    if (isBasicBlock && !ascsim::sizes::Normed(shape, size).is_basic())
        return false;
    GetLayerNormMaxMinTmpSize(shape, size, isReuseSource, most, least);
    return true;
}

template <typename Tiling>
bool GetDeepNormTilingInfo(const ge::Shape &shape, const ge::Shape &original, uint32_t bytes,
                           uint32_t size, bool isReuseSource, bool isBasicBlock, Tiling &tiling)
{
    using namespace ascsim::sizes;
    Normed n(shape, size, isReuseSource);
    if (!pads_rows(shape, original, size) || n.width > 2040 || bytes < n.bytes(1) ||
        (isBasicBlock && (!n.is_basic() || n.width != axis(original, 2))))
        return false;
    auto t = n.with_means<DeepNormTiling>(bytes, isBasicBlock ? 8 : 1);
    set_lengths(t, shape, axis(original, 2));
    t.lastDimValueBack = 1 / float(t.originalHLength);
    give(tiling, t);
    return true;
}

inline void GetGroupNormMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool isReuseSource,
                                      uint32_t groups, uint32_t &most, uint32_t &least)
{
    auto n = ascsim::sizes::grouped(shape, size, isReuseSource, groups);
    most = n.bytes(n.rows);
    least = n.bytes(1);
}

template <typename Tiling>
void GetGroupNormNDTilingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size,
                              bool isReuseSource, uint32_t groups, Tiling &tiling)
{
    using namespace ascsim::sizes;
    auto t =
        grouped(shape, size, isReuseSource, groups).with_means<GroupNormTiling>(down(bytes, 32));
    t.n = axis(shape, 0);
    t.c = axis(shape, 1);
    t.hw = axis(shape, 2) * axis(shape, 3);
    t.g = groups;
    t.d = over(t.c, groups);
    t.hwAlignSize = up(t.hw, block_of(size));
    t.dhwAlignSize = t.d * t.hwAlignSize;
    t.factor = 1 / float(t.d * t.hw);
    give(tiling, t);
}

inline bool GetBatchNormMaxMinTmpSize(const ge::Shape &shape, const ge::Shape &original,
                                      uint32_t size, bool, uint32_t &most, uint32_t &least,
                                      bool isBasicBlock = false)
{
    using namespace ascsim::sizes;
    Normed columns(axis(shape, 1) * axis(shape, 2), axis(original, 0), size, false);
    if (isBasicBlock && (columns.rows % 64 != 0 || columns.width % 8 != 0))
        return false;
    most = columns.bytes(columns.rows);
    least = columns.bytes(isBasicBlock ? 64 : block_of(size));
    return true;
}

template <typename Tiling>
bool GetBatchNormNDTilingInfo(const ge::Shape &shape, const ge::Shape &original, uint32_t bytes,
                              uint32_t size, bool isReuseSource, Tiling &tiling,
                              bool isBasicBlock = false)
{
    using namespace ascsim::sizes;
    Normed columns(axis(shape, 1) * axis(shape, 2), axis(original, 0), size, false);
    uint32_t most, least;
    if (shape.GetDimNum() != 3 || original.GetDimNum() != 3 || columns.rows * size % 32 != 0 ||
        !GetBatchNormMaxMinTmpSize(shape, original, size, isReuseSource, most, least,
                                   isBasicBlock) ||
        bytes < least)
        return false;
    BatchNormTiling t;
    t.originalBLength = columns.width;
    t.meanVarSize = columns.rows;
    t.tmpBufSize = bytes / 4;
    t.shCurLength =
        down(columns.fitting(bytes, columns.statistics()), isBasicBlock ? 64 : block_of(size));
    t.bshCurLength = t.oneTmpSize = t.shCurLength * columns.width;
    t.loopRound = over(columns.rows, t.shCurLength);
    t.firstDimValueBack = 1 / float(columns.width);
    give(tiling, t);
    return t.shCurLength != 0;
}

inline void GetLayerNormGradMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool isReuseSource,
                                          uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    Normed n(shape, size);
    uint32_t row = gradient_copies(size, isReuseSource) * n.width * size;
    uint32_t ours =
        4 * (3 * n.width + 5 * 8); /* more than the vendor's only for a few short rows */
    most = std::max(row * std::max(n.rows, n.width), ours);
    least = std::max(row * std::min(n.rows, n.width), ours);
    if (is_950())
        most = least = isReuseSource && size == 4 ? 0 : 2 * 4 * up(n.width, 8);
}

template <typename Tiling>
void GetLayerNormGradNDTilingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size,
                                  bool isReuseSource, Tiling &tiling)
{
    using namespace ascsim::sizes;
    LayerNormGradTiling t;
    set_lengths(t, shape, axis(shape, 3));
    t.stackBufferSize = bytes;
    t.nohCalSize =
        up(over(bytes / 4, gradient_copies(size, isReuseSource) * t.hLength), block_of(size));
    t.oneCalSize = t.nohCalSize * t.hLength;
    t.loopNum = over(t.bLength * t.sLength, t.nohCalSize);
    t.nohTailSize = t.bLength * t.sLength - t.loopNum * t.nohCalSize;
    t.tailSize = t.nohTailSize * t.hLength;
    t.lastDimValueBack = bits_of(1 / float(t.originalHLength));
    t.lastDimValueBackMulTwo = bits_of(2 / float(t.originalHLength));
    give(tiling, t);
}

inline void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool,
                                              uint32_t &most, uint32_t &least)
{
    ascsim::sizes::Normed n(shape, size);
    least = 4 * n.width * (size == 2 ? 4 : 2);
    most = n.rows * least;
}

template <typename Tiling>
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size, bool,
                                      Tiling &tiling)
{
    using namespace ascsim::sizes;
    LayerNormGradBetaTiling t;
    Normed n(shape, size);
    set_lengths(t, shape, axis(shape, 3));
    t.numberOfTmpBuf = n.copies = size == 2 ? 2 : 1;
    t.stackBufferSize = bytes / 4;
    t.bsLength = n.rows;
    t.bshLength = n.rows * n.width;
    t.bsCurLength = n.fitting(bytes, size == 2 ? 2 * n.width : 0);
    t.bshCurLength = t.oneCalSize = t.bsCurLength * n.width;
    t.loopRound = over(n.rows, t.bsCurLength);
    t.inputTailPos = t.loopRound * t.oneCalSize;
    t.inputTailSize = t.bshLength - t.inputTailPos;
    t.bsTailSize = over(t.inputTailSize, n.width);
    give(tiling, t);
}

inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape &shape, uint32_t size, uint32_t,
                                          bool isReuseSource, bool, uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    least = repeat * (is_950() ? 0 : size == 2 ? 3 : isReuseSource ? 1 : 2);
    most = up(count_of(shape), 64) / 64 * least;
}

inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape &shape, uint32_t, bool, uint32_t &most,
                                            uint32_t &least)
{
    using namespace ascsim::sizes;
    least = 4 * repeat;
    most = std::max(least, 2 * (repeat + 4 * axis(shape, 0)));
    if (is_950()) {
        uint32_t length = axis(shape, -1), folded = 1U << (31 - __builtin_clz(length | 1));
        most = least = 4 * (length + up(folded / 64, 128));
    }
}

} // namespace AscendC

#endif
