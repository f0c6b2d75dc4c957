/* rows_tiling.h - tilings and scratch sizes of the row-wise calls, for the host.
 *
 * The sizes are the vendor's figures, so that a tiling function divides UB here as it does for a
 * device. Fields that only steer the inner loops of the vendor's library may be left at 0. */
#ifndef ASCSIM_TILING_ROWS_TILING_H
#define ASCSIM_TILING_ROWS_TILING_H

#include "tiling/rows/layouts.h"
#include "tiling/rows/norms.h"
#include "tiling/rows/reductions.h"
#include "tiling/rows/softmax.h"

#endif
