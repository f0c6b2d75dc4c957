/* In the manner of a tile library. */
__aicore__ inline void Load(__ubuf__ float *to, __gm__ float *from)
{
    copy_gm_to_ubuf(to, from, 0, 1, 8, 0, 0);
}

__aicore__ inline void Store(__gm__ float *to, __ubuf__ float *from)
{
    copy_ubuf_to_gm(to, from, 0, 1, 8, 0, 0);
}
