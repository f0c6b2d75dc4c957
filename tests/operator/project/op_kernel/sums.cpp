#include "kernel_operator.h"

#define WHOLE 10
constexpr uint64_t SHORT = 20;

using namespace AscendC;

extern "C" __global__ __aicore__ void sums(GM_ADDR x, GM_ADDR total, GM_ADDR y, GM_ADDR totalRef,
                                           GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE(20, KERNEL_TYPE_AIC_ONLY);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    auto sum = (__gm__ DTYPE_TOTAL_REF *)totalRef;
    if (TILING_KEY_IS(SHORT)) {
        GET_TILING_DATA_PTR_WITH_STRUCT(ShortTiling, other, tiling);
        *sum += other->addend;
    } else if (TILING_KEY_IS(WHOLE)) {
        GET_TILING_DATA(data, tiling);
        GET_TILING_DATA_MEMBER(SumsTiling, steps, steps, tiling);
        ListTensorDesc from(x), to(y);
        for (uint32_t i = 0; i < data.count; i += data.step) {
            uint64_t shape[2];
            TensorDesc<int32_t> desc;
            desc.SetShapeAddr(shape);
            from.GetDesc(desc, i);
            for (uint64_t k = 0; k < desc.GetShape(0) * desc.GetShape(1); k++)
                to.GetDataPtr<int32_t>(i)[k] = desc.GetDataPtr()[k] * steps.factors[1];
        }
        *(__gm__ int32_t *)GetUserWorkspace(workspace) = data.last + data.softmax.srcK;
        *sum += *(__gm__ int32_t *)workspace + from.GetSize();
    }
}
