/* matmul.h - the tiling of Matmul, as kernels see it. This file is also C, for the host library. */
#ifndef ASCSIM_KERNEL_TILING_MATMUL_H
#define ASCSIM_KERNEL_TILING_MATMUL_H

#include <stdint.h>

/* The fields, all int32_t, in the vendor's order. */
// clang-format off
#define ASCSIM_CUBE_TILING_FIELDS(X)                                                          \
    X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK)         \
    X(baseM) X(baseN) X(baseK) X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias)              \
    X(transLength) X(iterateOrder) X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize) \
    X(batchM) X(batchN) X(singleBatchM) X(singleBatchN)                                       \
    X(stepKa) X(stepKb) X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C)      \
    X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG) X(ALayoutInfoD)           \
    X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD)           \
    X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2)         \
    X(BatchNum) X(mxTypePara)
// clang-format on

#ifdef __cplusplus

namespace AscendC::tiling {

#define ASCSIM_AS_MEMBER(name) int32_t name = 0;
struct TCubeTiling {
    ASCSIM_CUBE_TILING_FIELDS(ASCSIM_AS_MEMBER)
};
#undef ASCSIM_AS_MEMBER

} // namespace AscendC::tiling

using AscendC::tiling::TCubeTiling;

#endif
#endif
