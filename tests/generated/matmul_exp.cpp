/* C = exp(A B) for A of m x 128, in the shape of what the TileLang compiler generates. */
// clang-format off
#include "tl_templates/ascend/common.h"
#include "acl/acl.h"
#include <runtime/rt_ffts.h>
using uint = unsigned int;

extern "C" __global__ __aicore__ void main_kernel( GM_ADDR A_handle,  GM_ADDR B_handle,  GM_ADDR W_handle,  GM_ADDR C_handle, int64_t m, uint64_t fftsAddr) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  AscendC::TPipe pipe;

  AscendC::GlobalTensor<half> A;
  A.SetGlobalBuffer((__gm__ half*)A_handle);
  AscendC::GlobalTensor<half> B;
  B.SetGlobalBuffer((__gm__ half*)B_handle);
  AscendC::GlobalTensor<float> W;
  W.SetGlobalBuffer((__gm__ float*)W_handle);
  AscendC::GlobalTensor<float> C;
  C.SetGlobalBuffer((__gm__ float*)C_handle);

  AscendC::TBuf<AscendC::TPosition::A2> ascend_l0a;
  pipe.InitBuffer(ascend_l0a, 65536);
  AscendC::TBuf<AscendC::TPosition::B2> ascend_l0b;
  pipe.InitBuffer(ascend_l0b, 65536);
  AscendC::TBuf<AscendC::TPosition::A1> ascend_l1; pipe.InitBuffer(ascend_l1, 524032);
  AscendC::TBuf<AscendC::TPosition::CO1> ascend_l0c; pipe.InitBuffer(ascend_l0c, 131072);
  AscendC::TBuf<AscendC::TPosition::VECCALC> ascend_ub; pipe.InitBuffer(ascend_ub, 196352);
  pipe.Destroy();
  auto cid = AscendC::GetBlockIdx();
  if ASCEND_IS_AIV {
    cid = cid / 2;
  }
  auto A_L1 = ascend_l1.GetWithOffset<half>(4096, 0);
  auto B_L1 = ascend_l1.GetWithOffset<half>(3072, 8192);
  auto C_L0 = ascend_l0c.GetWithOffset<float>(3072, 0);
  auto c_ub = ascend_ub.GetWithOffset<float>(1536, 0);
  auto vid = AscendC::GetSubBlockIdx();
  if ASCEND_IS_AIC {
    for (int32_t k = 0; k < 2; ++k) {
      tl::ascend::copy_gm_to_l1<half, 64, 64>(A_L1[0], A[((cid * 8192) + (k * 64))], 128);
      tl::ascend::copy_gm_to_l1<half, 64, 48>(B_L1[0], B[(k * 3072)], 48);
      tl::ascend::gemm_v0<half, float, 64, 48, 64, false, false>(A_L1[0], B_L1[0], C_L0[0], ascend_l0a, ascend_l0b, (k == 0));
    }
    AscendC::SetFlag<AscendC::HardEvent::M_FIX>(4);
    AscendC::WaitFlag<AscendC::HardEvent::M_FIX>(4);
    tl::ascend::copy_l0c_to_gm<float, float, layout::RowMajor, 64, 48, 0>(W[(cid * 3072)], C_L0[0], 48);
    AscendC::CrossCoreSetFlag<0x2, PIPE_FIX>(0);
  }
  if ASCEND_IS_AIV {
    AscendC::CrossCoreWaitFlag(0);
    if (((int64_t)cid * 64) < m) {
      tl::ascend::copy_gm_to_ub<float, 48, 32>(c_ub[0], W[((cid * 3072) + (vid * 1536))], 48);
#ifndef RACY
      AscendC::PipeBarrier<PIPE_ALL>();
#endif
      AscendC::Exp(c_ub[0], c_ub[0], 1536);
      AscendC::PipeBarrier<PIPE_ALL>();
      tl::ascend::copy_ub_to_gm<float, 48, 32>(C[((cid * 3072) + (vid * 1536))], c_ub[0], 48);
    }
  }
}

void main_kernel_tiling(int64_t m) {
}

extern "C" void call(uint8_t* A_handle, uint8_t* B_handle, uint8_t* W_handle, uint8_t* C_handle, int64_t m, aclrtStream stream) {
  uint32_t fftsLen{0};
  uint64_t fftsAddr{0};
  rtGetC2cCtrlAddr(&fftsAddr, &fftsLen);
  main_kernel_tiling(m);
  main_kernel<<<((m + 63) / 64), nullptr, stream>>>(A_handle, B_handle, W_handle, C_handle, m, fftsAddr);
}
