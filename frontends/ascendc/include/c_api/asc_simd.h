/* asc_simd.h - the C API of Ascend C: the intrinsics under other names, on plain pointers.
 *
 * The vendor's compiler adds no sync to these calls, and nor does the simulator. A name that ends
 * in _sync is followed by a barrier on all pipes. A call for the other kind of core does nothing.
 */
#ifndef ASCSIM_C_API_ASC_SIMD_H
#define ASCSIM_C_API_ASC_SIMD_H

#include "copy.h"
#include "cube.h"
#include "system.h"
#include "vector.h"

#if ASCSIM_950
#include "conversions_950.h"
#include "registers_950.h"
#include "transfers_950.h"
#endif

#endif
