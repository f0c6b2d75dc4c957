/* rows_tiling.h - tilings and scratch sizes of the row-wise calls, for the host. */
#ifndef ASCSIM_TILING_ROWS_TILING_H
#define ASCSIM_TILING_ROWS_TILING_H

#endif
