/* cross.h - flags between cores. Each core has a counter for each id. The k-th sets of all who take
 * part form a round, which raises the counters of all who receive it. */
#ifndef ASCSIM_SIM_CROSS_H
#define ASCSIM_SIM_CROSS_H

#include "sim/machine.h"

void cross_send(Core *core, const Order *order);
bool cross_try_wait(Core *core, const Order *order);

/* Whether a set by `sender` in this mode is part of a round that `receiver` receives. */
bool cross_reaches(uint32_t sender, uint32_t receiver, unsigned mode);

/* Call when no other core can signal this one any more. */
void cross_check_end(Core *core);
void cross_reset(Core *core);

#endif
