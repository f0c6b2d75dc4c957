/* kernel_tiling.h - the tilings of the high-level API, as kernels see them. */
#ifndef ASCSIM_KERNEL_TILING_KERNEL_TILING_H
#define ASCSIM_KERNEL_TILING_KERNEL_TILING_H

#include "kernel_tiling/matmul.h"
#include "kernel_tiling/rows.h"

#endif
