/* atomic_950.h - the 950's scalar atomics on GM. Each gives what was there before. */
#ifndef ASCSIM_BASIC_API_ATOMIC_950_H
#define ASCSIM_BASIC_API_ATOMIC_950_H

namespace AscendC {

#define ASCSIM_ATOMIC(Name)                                                            \
    template <typename T> __aicore__ inline T Atomic##Name(__gm__ T *address, T value) \
    {                                                                                  \
        return atomic##Name(address, value);                                           \
    }
ASCSIM_ATOMIC(Add)
ASCSIM_ATOMIC(Max)
ASCSIM_ATOMIC(Min)
ASCSIM_ATOMIC(Exch)
#undef ASCSIM_ATOMIC

template <typename T> __aicore__ inline T AtomicCas(__gm__ T *address, T expected, T value)
{
    return atomicCAS(address, expected, value);
}

} // namespace AscendC

#endif
