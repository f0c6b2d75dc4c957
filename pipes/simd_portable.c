/* simd_portable.c - the kernels for any host, on the 128-bit vectors that all of them have. */
#define LANES 4
#define TARGET
#include "pipes/kernels/portable.h"

#include "pipes/kernels/kernels.h"

const Simd simd_portable = KERNELS("portable");
