/* banks.h - conflicts between the blocks that a vector instruction touches in UB.
 *
 * Consecutive blocks lie in 16 groups in turn, and each group has a bank for every 64 KiB. In one
 * cycle a group serves one read and one write, but not both from the same bank. */
#ifndef ASCSIM_MEMORY_BANKS_H
#define ASCSIM_MEMORY_BANKS_H

#include "isa/sweep.h"

/* Means over the repeats. */
typedef struct {
    double turns; /* that the busiest group needs; 1 without conflicts */
    double
        clashes; /* the share of repeats that read a bank while the one before is written to it */
} BankUse;

BankUse banks_of(const Sweep *sweep);

#endif
