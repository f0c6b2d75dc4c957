/* sort.h - sorting, largest first, into records of 8 bytes: a score and then its index.
 * Cube cores skip these calls. */
#ifndef ASCSIM_BASIC_API_SORT_H
#define ASCSIM_BASIC_API_SORT_H

#include "copy.h"
#include "flags.h"
#include "gather.h"

namespace AscendC {

struct MrgSort4Info {
    constexpr MrgSort4Info() {}

    constexpr MrgSort4Info(const uint16_t lengths[], bool suspend, uint16_t valid, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(suspend), validBit(valid), repeatTimes(repeats)
    {}

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
};

template <typename T> struct MrgSortSrcList {
    __aicore__ MrgSortSrcList() {}

    __aicore__ MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second,
                              const LocalTensor<T> &third, const LocalTensor<T> &fourth)
        : src1(first), src2(second), src3(third), src4(fourth)
    {}

    LocalTensor<T> src1, src2, src3, src4;
};

/* The T's that so many records take. */
template <typename T> constexpr uint32_t GetSortLen(uint32_t records)
{
    return ascsim::elements_in<T>(8) * records;
}

template <typename T> constexpr uint32_t GetSortOffset(uint32_t record)
{
    return GetSortLen<T>(record);
}

template <typename T>
__aicore__ inline void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
                              const LocalTensor<uint32_t> &indices, int32_t repeats)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ASCSIM_TAKES(Sort32, T, half, float);
        op<T>("vbitsort", at(dst), at(scores), at(indices), repeats);
    }
}

template <typename T>
__aicore__ inline void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists,
                               const MrgSort4Info &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ASCSIM_TAKES(MrgSort, T, half, float);
        auto length = [&](uint32_t list) {
            return p.elementLengths[list] * (p.validBit >> list & 1);
        };
        op<T>("vmrgsort4", at(dst), at(lists.src1), at(lists.src2), at(lists.src3), at(lists.src4),
              length(0), length(1), length(2), length(3), p.repeatTimes, p.validBit & 0xf,
              p.ifExhaustedSuspension);
    }
}

/* The records that a merge with suspension took from each list. */
__aicore__ inline void GetMrgSortResult(uint16_t &first, uint16_t &second, uint16_t &third,
                                        uint16_t &fourth)
{
    if ASCEND_IS_AIV {
        uint64_t counts = get_vms4_sr();
        first = counts, second = counts >> 16, third = counts >> 32, fourth = counts >> 48;
    }
}

template <typename T, bool Suspend = false>
__aicore__ inline void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists,
                               const uint16_t lengths[], uint32_t taken[], uint16_t valid,
                               int32_t repeats)
{
    MrgSort(dst, lists, MrgSort4Info(lengths, Suspend, valid, repeats));
    if constexpr (Suspend && ascsim::on_vector) {
        uint64_t counts = get_vms4_sr();
        for (uint32_t list = 0; list < MRG_SORT_ELEMENT_LEN; list++)
            taken[list] = uint16_t(counts >> 16 * list);
    }
}

} // namespace AscendC

namespace ascsim {

/* Merges every four runs of `run` records into one; the last may have fewer, and shorter. */
template <typename T>
__aicore__ inline void merge_runs(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                  uint32_t count, uint32_t run)
{
    auto merge = [&](uint32_t first, uint32_t records, uint32_t repeats) {
        uint16_t lengths[MRG_SORT_ELEMENT_LEN];
        for (uint32_t i = 0; i < MRG_SORT_ELEMENT_LEN; i++)
            lengths[i] = Std::min(records - Std::min(records, i * run), run);
        auto list = [&](uint32_t i) { return src[GetSortOffset<T>(first + i * run)]; };
        MrgSort<T>(dst[GetSortOffset<T>(first)], {list(0), list(1), list(2), list(3)},
                   MrgSort4Info(lengths, false, (1U << DivCeil(records, run)) - 1, repeats));
    };
    uint32_t group = MRG_SORT_ELEMENT_LEN * run, rest = count % group, whole = count - rest;
    if (whole)
        merge(0, group, whole / group);
    PipeBarrier<PIPE_V>();
    if (rest > run)
        merge(whole, rest, 1);
    else if (rest)
        DataCopy(dst[GetSortOffset<T>(whole)], src[GetSortOffset<T>(whole)], GetSortLen<T>(rest));
    PipeBarrier<PIPE_V>();
}

} // namespace ascsim

namespace AscendC {

/* Older chips sorted wider records; these sort the scores as they are. */
template <typename T>
__aicore__ inline void Concat(LocalTensor<T> &scores, const LocalTensor<T> &src,
                              const LocalTensor<T> &, int32_t)
{
    scores = src;
}

/* Each 32 scores, or all of them. A full sort leaves a copy of the result in the scratch. */
template <typename T, bool Full>
__aicore__ inline void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
                            const LocalTensor<uint32_t> &indices, const LocalTensor<T> &scratch,
                            int32_t repeats)
{
    Sort32(dst, scores, indices, repeats);
    if constexpr (Full) {
        uint32_t count = 32 * repeats;
        PipeBarrier<PIPE_V>();
        for (uint32_t run = 32;; run *= MRG_SORT_ELEMENT_LEN) {
            DataCopy(scratch, dst, GetSortLen<T>(count));
            PipeBarrier<PIPE_V>();
            if (run >= count)
                break;
            ascsim::merge_runs(dst, scratch, count, run);
        }
    }
}

/* A repeat is 32 records. (For half the vendor's reads on, and writes as many indices again.) */
template <typename T>
__aicore__ inline void Extract(const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
                               const LocalTensor<T> &records, int32_t repeats)
{
    constexpr uint8_t even = 1, odd = 2, first_of_four = 3;
    constexpr bool narrow = SizeOfBits<T>::value == 16;
    GatherMaskParams p(1, repeats, DEFAULT_REPEAT_STRIDE, 0);
    SetMaskNorm();
    SetVectorMask<T>(0, 0);
    GatherMask(scores, records, narrow ? first_of_four : even, p);
    PipeBarrier<PIPE_V>();
    GatherMask(indices, records.template ReinterpretCast<uint32_t>(), odd, p);
}

} // namespace AscendC

#endif
