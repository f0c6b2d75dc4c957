/* y = x * x + x over two slots, in three member functions and with no sync at all. */
#include "kernel_operator.h"

constexpr uint32_t TILE = 4096;

class Stages {
public:
    __aicore__ Stages(__gm__ float *x, __gm__ float *y)
    {
        xGm.SetGlobalBuffer(x);
        yGm.SetGlobalBuffer(y);
        AscendC::LocalMemAllocator<AscendC::Hardware::UB> ub;
        in = ub.Alloc<float>(2 * TILE);
        out = ub.Alloc<float>(2 * TILE);
    }

    __aicore__ void Process(uint32_t tiles)
    {
        for (uint32_t i = 0; i < tiles; i++) {
            CopyIn(i);
            Compute(i % 2 * TILE);
            CopyOut(i);
        }
    }

private:
    __aicore__ void CopyIn(uint32_t i) { AscendC::DataCopy(in[i % 2 * TILE], xGm[i * TILE], TILE); }

    __aicore__ void Compute(uint32_t slot)
    {
        AscendC::Mul(out[slot], in[slot], in[slot], TILE);
        AscendC::Add(out[slot], out[slot], in[slot], TILE);
    }

    __aicore__ void CopyOut(uint32_t i)
    {
        AscendC::DataCopy(yGm[i * TILE], out[i % 2 * TILE], TILE);
    }

    AscendC::GlobalTensor<float> xGm, yGm;
    AscendC::LocalTensor<float> in, out;
};
