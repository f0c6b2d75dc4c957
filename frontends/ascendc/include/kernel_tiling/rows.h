/* rows.h - the tilings of the row-wise calls, as kernels see them. */
#ifndef ASCSIM_KERNEL_TILING_ROWS_H
#define ASCSIM_KERNEL_TILING_ROWS_H

#endif
