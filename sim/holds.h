/* holds.h - keeps an access back until another has been made, as an inquiry asks.
 *
 * Mostly its pipe or scalar unit simply stands still, which is a timing that hardware could show.
 * That cannot let a later instruction of the same pipe pass, nor one that the same scalar unit has
 * yet to dispatch. There the access goes ahead, and only its effect is late (shuffle.h). */
#ifndef ASCSIM_SIM_HOLDS_H
#define ASCSIM_SIM_HOLDS_H

#include "sim/inquiry.h"
#include "sim/machine.h"

typedef struct Holds Holds;

/* NULL if the launch has none. The other calls are only for a launch that has. */
Holds *holds_new(Launch *launch);

/* Whether the access has to wait; whether its effect has to. */
bool holds_stop(Launch *launch, Deed access);
bool holds_delay(const Launch *launch, Deed access);

/* Tells the timing model what the access, which the core is about to time, waits for. */
void holds_time(Core *core, Deed access);

/* The access is about to take effect. */
void holds_pass(Core *core, Deed access);

/* Nothing else can go on, so one access stops waiting. False if none waits. */
bool holds_give_up(Launch *launch);

#endif
