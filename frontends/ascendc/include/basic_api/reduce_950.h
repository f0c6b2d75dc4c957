/* reduce_950.h - ReduceSum, ReduceMax and ReduceMin on the 950. There each is one vector function,
 * so it orders no other pipe, and it leaves the work tensor alone. */
#ifndef ASCSIM_BASIC_API_REDUCE_950_H
#define ASCSIM_BASIC_API_REDUCE_950_H

#include "mask.h"

namespace ascsim {

template <ReduceType Kind, typename T> struct Reduction {
    using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

    const LocalTensor<T> &work;
    bool with_index;

    __aicore__ static void reduce(Register<T> &dst, const Register<T> &src,
                                  const vector_bool &lanes)
    {
        if constexpr (Kind == ReduceType::SUM)
            vcadd(dst, src, lanes);
        else if constexpr (Kind == ReduceType::MAX)
            vcmax(dst, src, lanes);
        else
            vcmin(dst, src, lanes);
    }

    /* `next` is an extreme and its lane. Of equal extremes the earlier stays. */
    __aicore__ static void keep_better(Register<T> &best, Register<T> &next, const vector_bool &all)
    {
        Register<T> old_value, new_value;
        vector_bool better, is_nan;
        vdup(old_value, best, all, POS_LOWEST, MODE_ZEROING);
        vdup(new_value, next, all, POS_LOWEST, MODE_ZEROING);
        if constexpr (Kind == ReduceType::MAX)
            vcmp_gt(better, new_value, old_value, all);
        else
            vcmp_lt(better, new_value, old_value, all);
        vcmp_ne(is_nan, new_value, new_value, all);
        por(better, better, is_nan, all);
        vsel(best, next, best, better);
    }

    /* choose(lanes, repeat) gives the lanes that count. */
    template <typename Choose>
    __aicore__ void run(uint64_t dst, uint64_t src, uint32_t repeats, uint32_t pitch,
                        Choose choose) const
    {
        bool both = with_index;
        __VEC_SCOPE__
        {
            Register<T> result, next;
            vector_bool all, first, pair, second, lanes;
            op<bits_of<T>>("vf_pset", &all);
            op<bits_of<T>>("vf_pset", &first, PAT_VL1);
            op<bits_of<T>>("vf_pset", &pair, PAT_VL2);
            pxor(second, first, pair, all);
            for (uint32_t i = 0; i < repeats; i++) {
                choose(lanes, i);
                vlds(next, (__ubuf__ T *)src, i * pitch, NORM);
                reduce(next, next, lanes);
                if constexpr (Kind != ReduceType::SUM)
                    op<Index>("vf_vadds", &next, &next, Index(i * pitch), &second, MODE_MERGING);
                if (i == 0)
                    result = next;
                else if constexpr (Kind == ReduceType::SUM)
                    vadd(result, result, next, first);
                else
                    keep_better(result, next, all);
            }
            vector_align rest;
            __ubuf__ T *out = (__ubuf__ T *)dst;
            vstus(rest, both ? 2 : 1, result, out, POST_UPDATE);
            vstas(rest, out, 0);
        }
    }

    __aicore__ void of_repeats(const LocalTensor<T> &dst, const LocalTensor<T> &src, Lanes mask,
                               uint32_t repeats, uint32_t stride) const
    {
        if constexpr (on_vector) {
            ASCSIM_TAKES(a reduction, T, half, float);
            if (is_counting())
                return of_count(dst, src, mask.count, stride);
            if (!(mask.low | mask.high) || repeats == 0)
                return;
            mask.set_bits();
            run(at(dst), at(src), repeats, stride * per_block<T>,
                [](vector_bool &lanes, uint32_t) { op<bits_of<T>>("vf_movp", &lanes); });
        }
    }

    __aicore__ void of_count(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count,
                             uint32_t stride = DEFAULT_REPEAT_STRIDE) const
    {
        if constexpr (on_vector) {
            ASCSIM_TAKES(a reduction, T, half, float);
            if (count == 0)
                return;
            run(at(dst), at(src), DivCeil(count, per_repeat<T>), stride * per_block<T>,
                [=](vector_bool &lanes, uint32_t i) {
                    op<bits_of<T>>("vf_plt", &lanes, count - i * per_repeat<T>);
                });
        }
    }
};

} // namespace ascsim

#endif
