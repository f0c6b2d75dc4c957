template <typename T> __aicore__ inline void inlined(const AscendC::LocalTensor<T> &local, T value)
{
    AscendC::Adds(local, local, value, 64);
}

__attribute__((noinline)) __aicore__ void called(const AscendC::LocalTensor<float> &local)
{
    AscendC::Abs(local, local, 64);
}
