/* softmax_plan.h - how the vendor's softmaxes divide their rows, for the tiling functions of both
 * kernels and the host. */
#ifndef ASCSIM_KERNEL_TILING_SOFTMAX_PLAN_H
#define ASCSIM_KERNEL_TILING_SOFTMAX_PLAN_H

#include "rows.h"

namespace ascsim {

struct SoftmaxPlan {
    uint32_t m, k;
    uint32_t block; /* the elements of a statistic */

    /* The floats of scratch memory for one row. */
    constexpr uint32_t plain() const { return block + k + 64; }
    constexpr uint32_t flash(bool updates) const { return updates ? 4 * block + 2 * k : plain(); }
    constexpr uint32_t shifted() const { return 5 * block + 2 * k + 64; }

    constexpr uint32_t flash_v2(uint32_t size, bool is_basic) const
    {
        if (is_basic && k % 64 == 0)
            return block + (size == 2 ? k : 0) + (k == 1024 ? 128 : 64);
        return size == 2 ? plain() + block : block + 64;
    }

    constexpr uint32_t gradient(bool is_front) const
    {
        return block == 16 ? 2 * block + 3 * k + 64 : plain() + (is_front ? 0 : block);
    }

    /* The rows of a part. Those of a basic block divide the whole, and fit in 255 repeats. */
    constexpr uint32_t split(uint32_t floats, uint32_t each, bool is_basic, uint32_t unit = 8) const
    {
        uint32_t rows = floats / each < m ? floats / each : m;
        if (rows < m && rows > unit)
            rows -= rows % unit;
        if (is_basic && rows > 8 && m % 8 == 0 && k % 64 == 0) {
            for (rows -= rows % 8; m % rows != 0;)
                rows -= 8;
            while (rows * k >= 64 * 256)
                rows /= 2;
        }
        return rows;
    }

    template <typename Tiling = SoftMaxTiling> constexpr Tiling tiling(uint32_t rows) const
    {
        uint32_t parts = rows ? m / rows : 0, tail = rows ? m % rows : 0;
        return {m,    k,     m * k,        m,     block, m * block, rows,        k, rows * k,
                rows, block, rows * block, parts, tail,  tail * k,  tail * block};
    }
};

} // namespace ascsim

#endif
