/* tiling_api.h - the host's side of the high-level API. */
#ifndef ASCSIM_TILING_TILING_API_H
#define ASCSIM_TILING_TILING_API_H

#include "tiling/math_tiling.h"
#include "tiling/matmul_tiling.h"
#include "tiling/rows_tiling.h"

#endif
