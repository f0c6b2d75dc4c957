/* undefined.h - follows bytes that were never written, and the system counter, to where they
 * matter.
 *
 * Reading such bytes is no mistake: kernels compute on padding all the time. It becomes one when
 * they decide a branch, an address or an operand, or are left in GM as a result. */
#ifndef ASCSIM_SIM_UNDEFINED_H
#define ASCSIM_SIM_UNDEFINED_H

#include "sim/machine.h"

/* For the task whose footprint the launch holds. The origin is 0 if all its inputs are defined;
 * ask for it before the task enters the history. */
uint32_t undefined_origin(Core *core, const Order *order, const Work *work);
void undefined_propagate(Core *core, const Work *work, const Memories *memories, uint32_t origin);

/* Notes a gather whose offsets are undefined. */
void undefined_check_offsets(Core *core, const Order *order, const Work *work);

Taint undefined_load(Core *core, const Span *span, RegionUse *gm, uint32_t handle);
void undefined_store(Core *core, const Span *span, RegionUse *gm, Taint taint);

/* For vector functions: the origin of the undefined bytes of a read, and that of a register that
 * the instruction reads before any has written it. */
uint32_t undefined_read(Core *core, uint32_t pc, const Span *span, uint32_t handle);
uint32_t undefined_register(Core *core, uint32_t pc);

/* The origin of the register's undefined bits, or 0. Call only once core->taints exists. */
uint32_t undefined_scalar_register(const Core *core, uint32_t reg);

/* A value of that origin has decided `use`, such as "an address". */
void undefined_decides(Core *core, uint32_t pc, uint32_t origin, const char *use);

/* The rest concern the instruction that the scalar unit is at. */
Taint operand_taint(const Core *core, unsigned i);
void taint_result(Core *core, Taint taint);
Taint counter_taint(Core *core);

/* Call before each instruction once core->taints exists. */
void undefined_step(Core *core);

/* The origin of the number that a pipe instruction computes with, or 0. */
uint32_t undefined_scalar_operand(const Core *core);

/* Reports once the launch is over, when it is known what was merely the work of a race. */
void undefined_finish(Launch *launch);

#endif
