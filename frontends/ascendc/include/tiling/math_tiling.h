/* math_tiling.h - scratch sizes of the element-wise calls, for the host. */
#ifndef ASCSIM_TILING_MATH_TILING_H
#define ASCSIM_TILING_MATH_TILING_H

#endif
