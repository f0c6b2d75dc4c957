/* matmul.h - the tiling of Matmul, as kernels see it. */
#ifndef ASCSIM_KERNEL_TILING_MATMUL_H
#define ASCSIM_KERNEL_TILING_MATMUL_H

#endif
