/* Our own stand-in for the templates that TileLang's generated code calls: the same names and
 * arguments for what matmul_exp.cpp needs, and whole tiles only. */
#include "kernel_operator.h"
#include "shmem.h"

namespace layout {
struct RowMajor;
}

namespace tl::ascend {

using namespace AscendC;

template <HardEvent Event> __aicore__ inline void hand_over()
{
    SetFlag<Event>(0);
    WaitFlag<Event>(0);
}

template <typename T, uint32_t M, uint32_t N>
__aicore__ inline void copy_gm_to_l1(LocalTensor<T> to, GlobalTensor<T> from, uint32_t stride)
{
    DataCopy(to, from, Nd2NzParams{1, M, N, 0, (uint16_t)stride, M, 1, 0});
}

template <typename T, typename Sum, uint32_t M, uint32_t N, uint32_t K, bool, bool>
__aicore__ inline void gemm_v0(LocalTensor<T> a, LocalTensor<T> b, LocalTensor<Sum> c,
                               TBuf<TPosition::A2> &left, TBuf<TPosition::B2> &right, bool clear)
{
    LocalTensor<T> l0a = left.Get<T>(), l0b = right.Get<T>();
    hand_over<HardEvent::MTE2_MTE1>();
    for (uint32_t row = 0; row < M / 16; row++)
        LoadData(l0a[row * K * 16], a[row * 256],
                 LoadData2DParams{0, K / 16, M / 16, 0, 0, false, 0});
    for (uint32_t row = 0; row < K / 16; row++)
        LoadData(l0b[row * N * 16], b[row * 256],
                 LoadData2DParams{0, N / 16, K / 16, 0, 0, true, 0});
    hand_over<HardEvent::MTE1_M>();
    Mmad(c, l0a, l0b, MmadParams{M, N, K, 0, false, clear});
    hand_over<HardEvent::M_MTE1>();
    hand_over<HardEvent::MTE1_MTE2>();
}

template <typename Sum, typename T, typename Layout, uint32_t M, uint32_t N, bool Relu>
__aicore__ inline void copy_l0c_to_gm(GlobalTensor<T> to, LocalTensor<Sum> from, uint32_t stride)
{
    Fixpipe(to, from, FixpipeParamsV220(N, M, M, stride, Relu));
}

template <typename T, uint32_t N, uint32_t M>
__aicore__ inline void copy_gm_to_ub(LocalTensor<T> to, GlobalTensor<T> from, uint32_t stride)
{
    DataCopyExtParams extent{M, N * sizeof(T), (uint32_t)((stride - N) * sizeof(T)), 0, 0};
    DataCopyPad(to, from, extent, DataCopyPadExtParams<T>{});
}

template <typename T, uint32_t N, uint32_t M>
__aicore__ inline void copy_ub_to_gm(GlobalTensor<T> to, LocalTensor<T> from, uint32_t stride)
{
    DataCopyPad(to, from, {M, N * sizeof(T), 0, (uint32_t)((stride - N) * sizeof(T)), 0});
}

} // namespace tl::ascend
