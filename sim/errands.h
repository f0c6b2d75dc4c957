/* errands.h - work that a cube core does because a vector core has asked, as Matmul's server does.
 * It is charged to the line that asked, since the server's own line says nothing to the user. */
#ifndef ASCSIM_SIM_ERRANDS_H
#define ASCSIM_SIM_ERRANDS_H

#include "sim/machine.h"

/* From now on the core acts for the vector cores' instruction that get_place gave this mark for,
 * or with 0 for itself. */
void errand_begin(Core *core, uint64_t mark);

/* The vector cores' instruction that asked for what happens at this place, or NULL. A place with no
 * number is taken to be where its core is now. */
const Insn *errand_source(const Launch *launch, Place place);

#endif
