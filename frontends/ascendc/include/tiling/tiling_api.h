/* tiling_api.h - the host's side of the high-level API. */
#ifndef ASCSIM_TILING_TILING_API_H
#define ASCSIM_TILING_TILING_API_H

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/math_tiling.h"
#include "tiling/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/rows_tiling.h"

#include <iostream> /* which host code expects from here */

#endif
