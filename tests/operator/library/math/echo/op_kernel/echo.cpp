#include "../shared/writer.h"
#include "echo_key.h"
#include "echo_tiling.h"

__aicore__ inline void Tell(Writer &writer, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    for (int64_t value : data.told)
        writer.Put(value);
}

template <typename T, int Depth, bool Flip>
__global__ __aicore__ void echo_kernel(GM_ADDR x, GM_ADDR bias, GM_ADDR lengths, GM_ADDR y,
                                       GM_ADDR workspace, GM_ADDR tiling)
{
    static_assert(__is_same(T, DTYPE_X) && __is_same(DTYPE_BIAS, float));
    REGISTER_TILING_DEFAULT(EchoTiling);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    Writer writer{(__gm__ DTYPE_Y *)y};
    Tell(writer, tiling);
    writer.Put(Depth * 10 + Flip);
    writer.Put(ORIG_DTYPE_X * 100 + FORMAT_X);
    writer.Put(FROM_CMAKE * 10 + (bias != nullptr));
}
