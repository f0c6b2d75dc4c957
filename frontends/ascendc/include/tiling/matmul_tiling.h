/* matmul_tiling.h - tilings for Matmul, for the host. */
#ifndef ASCSIM_TILING_MATMUL_TILING_H
#define ASCSIM_TILING_MATMUL_TILING_H

#endif
