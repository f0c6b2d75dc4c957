/* copy_layouts.h - the forms of DataCopy that rearrange: ND to NZ, NZ to ND, and slices.
 * Only ND to NZ into L1 is one instruction; the others are loops of plain copies. */
#ifndef ASCSIM_BASIC_API_COPY_LAYOUTS_H
#define ASCSIM_BASIC_API_COPY_LAYOUTS_H

#include "pipe.h"

namespace AscendC {

struct Nd2NzParams {
    using Count = std::conditional_t<ascsim::on_950, uint32_t, uint16_t>;
    using Stride = std::conditional_t<ascsim::on_950, uint64_t, uint16_t>;

    constexpr Nd2NzParams() {}

    constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, Count columns, Stride srcMatrix,
                          Stride srcRow, uint16_t dstGroup, uint16_t dstRow, Count dstMatrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(srcMatrix),
          srcDValue(srcRow), dstNzC0Stride(dstGroup), dstNzNStride(dstRow),
          dstNzMatrixStride(dstMatrix)
    {}

    uint16_t ndNum = 0, nValue = 0;
    Count dValue = 0;
    Stride srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    Count dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
    constexpr Nz2NdParamsFull() {}

    constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns,
                              uint16_t srcMatrix, uint16_t srcGroup, uint16_t dstRow,
                              uint16_t dstMatrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(srcMatrix),
          srcNStride(srcGroup), dstDStride(dstRow), dstNdMatrixStride(dstMatrix)
    {}

    uint16_t ndNum = 1, nValue = 0, dValue = 0;
    uint16_t srcNdMatrixStride = 1, srcNStride = 0;
    uint16_t dstDStride = 0, dstNdMatrixStride = 1;
};

/* One dimension of a slice, innermost first. The stride is a gap in elements, and the innermost
 * dimension moves burstLen blocks at a time. */
struct SliceInfo {
    constexpr SliceInfo() {}

    constexpr SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t burst,
                        uint32_t extent = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(burst), shapeValue(extent)
    {}

    uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1;
    uint32_t stride = 0, burstLen = ONE_BLK_SIZE, shapeValue = 0;
};

} // namespace AscendC

namespace ascsim {

namespace mm {
__aicore__ void copy_to_l1(uint64_t dst, uint64_t src, bool from_ub, const Nd2NzParams &p,
                           uint32_t element_bytes);
}

/* The 950 takes the layout of the result from a mode register, and counts the source in bytes. */
template <typename T>
__aicore__ inline void copy_to_nz(const char *mnemonic, const LocalTensor<T> &dst,
                                  const GlobalTensor<T> &src, const Nd2NzParams &p)
{
    uint64_t matrix_blocks = uint16_t(p.dstNzMatrixStride * sizeof(PrimT<T>) / ONE_BLK_SIZE);
    op("set_mte2_nz_para", matrix_blocks << 48 | uint64_t(p.dstNzC0Stride) << 32 |
                               uint64_t(p.dstNzNStride) << 16 | p.ndNum);
    op<moved_as<T>>(mnemonic, at(dst), at(src), 0, p.srcDValue * sizeof(PrimT<T>), p.nValue,
                    p.dValue, p.srcNdMatrixStride * sizeof(PrimT<T>));
}

/* On A2 a column group of floats in UB is 16 wide, as in L0C. */
template <typename T>
__aicore__ inline void nd_to_nz_in_ub(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                      const Nd2NzParams &p)
{
    constexpr uint32_t group = __is_same(PrimT<T>, float) && !on_950 ? BLOCK_CUBE : per_block<T>;
    uint32_t row_blocks = Std::max<uint32_t>(p.dstNzNStride, group / per_block<T>);
    for (uint32_t column = 0; column < p.dValue; column += group) {
        uint32_t width = Std::min(p.dValue - column, group);
        for (uint32_t row = 0; row < p.nValue; row += MAX_REPEAT_TIMES) {
            DataCopyExtParams rows(Std::min<uint32_t>(p.nValue - row, MAX_REPEAT_TIMES),
                                   width * sizeof(PrimT<T>),
                                   (p.srcDValue - width) * sizeof(PrimT<T>),
                                   row_blocks - DivCeil(width, per_block<T>), 0);
            uint32_t block = column / group * p.dstNzC0Stride + row * row_blocks;
            DataCopyPad(dst[block * per_block<T>], src[row * p.srcDValue + column], rows, {});
        }
    }
}

template <typename T>
__aicore__ inline void nz_to_nd(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                const Nz2NdParamsFull &p)
{
    constexpr uint32_t max_bursts = 4095;
    for (uint32_t column = 0; column < p.dValue; column += BLOCK_CUBE) {
        uint32_t width = Std::min<uint32_t>(p.dValue - column, BLOCK_CUBE);
        for (uint32_t row = 0; row < p.nValue; row += max_bursts) {
            DataCopyExtParams rows(Std::min(p.nValue - row, max_bursts), width * sizeof(PrimT<T>),
                                   0, (p.dstDStride - width) * sizeof(PrimT<T>), 0);
            DataCopyPad(dst[row * p.dstDStride + column],
                        src[column * p.srcNStride + row * BLOCK_CUBE], rows);
        }
    }
}

/* One side of a copy between slices. */
struct Slice {
    const SliceInfo *dims;
    uint32_t rank;
    const ShapeInfo &shape; /* for slices that state no extents */

    __aicore__ uint32_t pieces(uint32_t dim, uint32_t length = 1) const
    {
        const SliceInfo &d = dims[dim];
        return (d.endIndex - d.startIndex + 1 + d.stride) / (length + d.stride);
    }

    __aicore__ uint32_t rows() const
    {
        uint32_t count = 1;
        for (uint32_t dim = 1; dim < rank; dim++)
            count *= pieces(dim);
        return count;
    }

    __aicore__ uint32_t start_of(uint32_t row) const
    {
        uint32_t offset = dims[0].startIndex, pitch = 1;
        for (uint32_t dim = 1; dim < rank; row /= pieces(dim++)) {
            pitch *= dims[0].shapeValue ? dims[dim - 1].shapeValue : shape.shape[dim - 1];
            offset += pitch * (dims[dim].startIndex + row % pieces(dim) * (1 + dims[dim].stride));
        }
        return offset;
    }
};

} // namespace ascsim

namespace AscendC {

template <typename T, bool SmallC0 = false>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                const Nd2NzParams &p)
{
    using namespace ascsim;
    if constexpr (SmallC0)
        op("unsupported", "a copy to NZ with small C0");
    static_assert(sizeof(PrimT<T>) <= 4, "ND to NZ takes elements of at most 32 bits");
    if (memory_of(dst) == Hardware::L1) {
        if constexpr (on_cube && on_950)
            copy_to_nz("copy_gm_to_cbuf_multi_nd2nz_v2", dst, src, p);
        else if ASCEND_IS_AIC
            op<moved_as<T>>("copy_gm_to_cbuf_multi_nd2nz", at(dst), at(src), 0, p.ndNum, p.nValue,
                            p.dValue, p.srcNdMatrixStride, p.srcDValue, p.dstNzC0Stride,
                            p.dstNzNStride, p.dstNzMatrixStride);
        else
            mm::copy_to_l1(at(dst), at(src), false, p, sizeof(PrimT<T>));
    } else if (memory_of(dst) == Hardware::UB) {
        if ASCEND_IS_AIV
            for (uint32_t i = 0; i < p.ndNum; i++)
                nd_to_nz_in_ub(dst[i * p.dstNzMatrixStride], src[i * p.srcNdMatrixStride], p);
    } else {
        ASCSIM_NO_PATH(DataCopy, "from GM to a tensor allocated in UB or L1");
    }
}

/* From UB to L1. The 950 rearranges one matrix in the UB that the TPipe has left, and copies that.
 */
template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const Nd2NzParams &p)
{
    using namespace ascsim;
    if constexpr (on_vector && on_950) {
        LocalTensor<T> nz;
        PopStackBuffer<T, TPosition::LCM>(nz);
        uint32_t groups = DivCeil(p.dValue, per_block<T>);
        for (uint32_t i = 0; i < groups; i++)
            DataCopy(nz[i * p.nValue * per_block<T>], src[i * per_block<T>],
                     DataCopyParams(p.nValue, 1, groups - 1, 0));
        hand_over<HardEvent::V_MTE3>();
        DataCopy(dst, nz,
                 ((groups - 1) * p.dstNzC0Stride + (p.nValue - 1) * p.dstNzNStride + 1) *
                     per_block<T>);
    } else if ASCEND_IS_AIV {
        mm::copy_to_l1(at(dst), at(src), true, p, sizeof(PrimT<T>));
    }
}

/* From UB to L1, where `p` describes the matrix as the bursts would leave it in GM. */
template <typename T, typename Bursts>
__aicore__ inline void DataCopyPad(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                   const Bursts &bursts, Nd2NzParams p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        if (bursts.blockCount > 1) {
            if (p.ndNum != 1 || bytes_of<T>(p.srcDValue) != bursts.blockLen + bursts.dstStride)
                op("unsupported", "DataCopyPad to L1 whose bursts are not the rows of one matrix");
            p.srcDValue =
                elements_in<T>(whole_blocks(bursts.blockLen) + bursts.srcStride * ONE_BLK_SIZE);
        }
        mm::copy_to_l1(at(dst), at(src), true, p, sizeof(PrimT<T>));
    }
}

template <typename T>
__aicore__ inline void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                const Nz2NdParamsFull &p)
{
    for (uint32_t i = 0; i < p.ndNum; i++)
        ascsim::nz_to_nd(dst[i * p.dstNdMatrixStride], src[i * p.srcNdMatrixStride * CUBE_MAX_SIZE],
                         p);
}

template <typename T, template <typename> class To, template <typename> class From>
__aicore__ inline void DataCopy(const To<T> &dst, const From<T> &src, const SliceInfo dstSlice[],
                                const SliceInfo srcSlice[], uint32_t rank = 1)
{
    constexpr bool inward = __is_same(To<T>, LocalTensor<T>);
    ascsim::Slice to = {dstSlice, rank, dst.shapeInfo_}, from = {srcSlice, rank, src.shapeInfo_};
    uint32_t blocks = srcSlice->burstLen, bursts = from.pieces(0, blocks * ascsim::per_block<T>);
    uint32_t src_gap = srcSlice->stride * sizeof(PrimT<T>),
             dst_gap = dstSlice->stride * sizeof(PrimT<T>);
    for (uint32_t row = 0; row < from.rows(); row++) {
        To<T> out = dst[to.start_of(row)];
        From<T> in = src[from.start_of(row)];
        if ((inward ? src_gap : dst_gap) % ONE_BLK_SIZE == 0)
            DataCopy(
                out, in,
                DataCopyParams(bursts, blocks, src_gap / ONE_BLK_SIZE, dst_gap / ONE_BLK_SIZE));
        else if constexpr (inward)
            DataCopyPad(out, in,
                        DataCopyExtParams(bursts, blocks * ONE_BLK_SIZE, src_gap,
                                          dst_gap / ONE_BLK_SIZE, 0),
                        {});
        else
            DataCopyPad(out, in,
                        DataCopyExtParams(bursts, blocks * ONE_BLK_SIZE, src_gap / ONE_BLK_SIZE,
                                          dst_gap, 0));
    }
}

} // namespace AscendC

#endif
