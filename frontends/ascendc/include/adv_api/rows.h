/* rows.h - the row-wise calls of the high-level API. Each checks its types and passes its tensors
 * to a routine of frontends/lib/row_routines.h, with the flags to and from the scalar unit that the
 * vendor's version has. */
#ifndef ASCSIM_ADV_API_ROWS_H
#define ASCSIM_ADV_API_ROWS_H

#include "broadcast.h"
#include "filter.h"
#include "normalization.h"
#include "reduction.h"
#include "softmax.h"
#include "softmax_flash.h"
#include "topk.h"
#include "transposition.h"
#include "welford.h"

#endif
