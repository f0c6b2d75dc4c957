/* In the manner of a library of whole kernels, and with a race. */
__aicore__ inline void Copy(__gm__ float *x)
{
    copy_gm_to_ubuf((__ubuf__ float *)0, x, 0, 1, 8, 0, 0);
    copy_ubuf_to_gm(x + 64, (__ubuf__ float *)0, 0, 1, 8, 0, 0);
}

template <typename T> __aicore__ void Unused(T x)
{
    asc_no_such_call(0);
}
