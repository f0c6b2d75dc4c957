/* evaluate.h - writes the instructions that compute a term for each element of a grid. */
#ifndef ASCSIM_FRONTENDS_LIB_EVALUATE_H
#define ASCSIM_FRONTENDS_LIB_EVALUATE_H

#include "frontends/lib/term.h"

/* Where the values of a formula lie that is not in registers. The grid is taken a piece at a time,
 * and scratch memory is cut into slots that each hold one value of a piece. */
typedef struct {
    Nodes steps;
    int *places;   /* of each step: its slot, or -1 for dst */
    int64_t slots; /* with none, there is no need for scratch memory */
    int64_t size;  /* of an element of a slot */
    int64_t grain; /* the elements that keep every operand aligned */
} Plan;

/* dst serves as a slot once the sources have been read, so it may be one of them; or from the
 * start, if it is `apart` from them. Otherwise the first step of several leaves dst alone, as the
 * vendor's calls do, and so needs no barrier after an earlier reader of it. */
Plan plan_term(Term result, bool apart);

/* The scratch memory in which so many elements go in one piece. For 1, it is the least. */
int64_t plan_scratch(const Plan *plan, int64_t count);

/* As scratch_suffices. */
Operand plan_fits(Coder *c, const Plan *plan, Scratch scratch);

void evaluate_in_slots(Coder *c, const Plan *plan, Grid grid, Rows dst, Scratch scratch);

/* As one vector function. Only rows of 4-bit elements need not be aligned. */
void evaluate_in_registers(Term result, Grid grid, Rows dst);

#endif
