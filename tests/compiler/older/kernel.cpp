#include "kernel_operator.h"

#if defined(__NPU_HOST__) != defined(HOST_ONLY)
#error "an option has reached the wrong side"
#endif

struct Tiling {
    int32_t rows, columns;
};

extern "C" __global__ __aicore__ void report(GM_ADDR out, float scale, GM_ADDR workspace,
                                             Tiling tiling)
{
    auto *words = (__gm__ int32_t *)out;
    words[0] = tiling.rows * tiling.columns * scale + OFFSET;
    words[1] = workspace - GetSysWorkSpacePtr();
}
