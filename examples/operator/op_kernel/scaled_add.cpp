/* z = alpha * x + y. DTYPE_X and ScaledAddTiling come from the definition in op_host. */
#include "kernel_operator.h"

using namespace AscendC;

template <typename T, bool HasY>
__aicore__ inline void ScaleAndAdd(GM_ADDR x, GM_ADDR y, GM_ADDR z, const ScaledAddTiling &tiling)
{
    GlobalTensor<T> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ T *)x);
    yGm.SetGlobalBuffer((__gm__ T *)y);
    zGm.SetGlobalBuffer((__gm__ T *)z);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, tiling.tileLength * sizeof(T));
    pipe.InitBuffer(yQueue, 2, tiling.tileLength * sizeof(T));
    pipe.InitBuffer(zQueue, 2, tiling.tileLength * sizeof(T));

    uint32_t first = GetBlockIdx() * tiling.blockLength;
    uint32_t end = min(first + tiling.blockLength, tiling.totalLength);
    for (uint32_t at = first; at < end; at += tiling.tileLength) {
        uint32_t count = min(tiling.tileLength, end - at);
        DataCopyExtParams extent{1, (uint32_t)(count * sizeof(T)), 0, 0, 0};
        LocalTensor<T> xLocal = xQueue.template AllocTensor<T>();
        DataCopyPad(xLocal, xGm[at], extent, DataCopyPadExtParams<T>{});
        xQueue.EnQue(xLocal);
        xLocal = xQueue.template DeQue<T>();
        LocalTensor<T> zLocal = zQueue.template AllocTensor<T>();
        Muls(zLocal, xLocal, (T)tiling.alpha, count);
        xQueue.FreeTensor(xLocal);
        if constexpr (HasY) {
            LocalTensor<T> yLocal = yQueue.template AllocTensor<T>();
            DataCopyPad(yLocal, yGm[at], extent, DataCopyPadExtParams<T>{});
            yQueue.EnQue(yLocal);
            yLocal = yQueue.template DeQue<T>();
            PipeBarrier<PIPE_V>();
            Add(zLocal, zLocal, yLocal, count);
            yQueue.FreeTensor(yLocal);
        }
        zQueue.EnQue(zLocal);
        zLocal = zQueue.template DeQue<T>();
        DataCopyPad(zGm[at], zLocal, extent);
        zQueue.FreeTensor(zLocal);
    }
}

extern "C" __global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                                 GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA(tilingData, tiling);
    if (TILING_KEY_IS(1))
        ScaleAndAdd<DTYPE_X, false>(x, y, z, tilingData);
    else if (TILING_KEY_IS(2))
        ScaleAndAdd<DTYPE_X, true>(x, y, z, tilingData);
}
