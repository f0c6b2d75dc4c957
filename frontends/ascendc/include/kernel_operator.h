/* kernel_operator.h - the Ascend C basic API for Atlas A2 and A3, and the 950.
 *
 * Each call issues the instructions, flags and barriers that the vendor's library issues. One flag
 * more would hide a race and one fewer would invent one, so nothing here stands in for the vendor
 * compiler's automatic sync: the simulator models that, for whatever comes out of basic_api/.
 *
 * The public names are in namespace AscendC, and what they are built from is in ascsim. */
#ifndef ASCSIM_KERNEL_OPERATOR_H
#define ASCSIM_KERNEL_OPERATOR_H

#include "basic_api/allocator.h"
#include "basic_api/assertion.h"
#include "basic_api/buffers.h"
#include "basic_api/cast.h"
#include "basic_api/compound.h"
#include "basic_api/copy.h"
#include "basic_api/copy_layouts.h"
#include "basic_api/cross_core.h"
#include "basic_api/cube.h"
#include "basic_api/cube_image.h"
#include "basic_api/cube_inner.h"
#include "basic_api/elementwise.h"
#include "basic_api/fixpipe.h"
#include "basic_api/flags.h"
#include "basic_api/formats.h"
#include "basic_api/gather.h"
#include "basic_api/groups.h"
#include "basic_api/initialize.h"
#include "basic_api/inner.h"
#include "basic_api/layout.h"
#include "basic_api/mask.h"
#include "basic_api/message_queues.h"
#include "basic_api/mutex.h"
#include "basic_api/numeric_limits.h"
#include "basic_api/operators.h"
#include "basic_api/pipe.h"
#include "basic_api/print.h"
#include "basic_api/queue.h"
#include "basic_api/reduce.h"
#include "basic_api/scalar.h"
#include "basic_api/select.h"
#include "basic_api/sort.h"
#include "basic_api/std.h"
#include "basic_api/system.h"
#include "basic_api/tensor.h"
#include "basic_api/tensor_list.h"
#include "basic_api/transpose.h"
#include "basic_api/types.h"
#include "basic_api/utilities.h"
#include "basic_api/workspace.h"
#include "utils/debug/asc_dump.h"
#include "utils/debug/asc_time.h"

#if ASCSIM_950
#include "basic_api/atomic_950.h"
#include "basic_api/copy_950.h"
#include "basic_api/cube_950.h"
#include "basic_api/cube_bits_950.h"
#include "basic_api/fixpipe_950.h"
#include "basic_api/nddma_950.h"
#include "basic_api/permute_950.h"
#include "basic_api/vector_950.h"
#include "reg_api/arithmetic.h"
#include "reg_api/masks.h"
#include "reg_api/transfers.h"
#endif

#include "adv_api/math.h"
#include "adv_api/matmul.h"
#include "adv_api/rows.h"
#include "ascsim/tiling.h"

#endif
