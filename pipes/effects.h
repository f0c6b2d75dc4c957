/* effects.h - what each pipe instruction computes. This module knows nothing of order or time. */
#ifndef ASCSIM_PIPES_EFFECTS_H
#define ASCSIM_PIPES_EFFECTS_H

#include "base/pool.h"
#include "isa/task.h"

/* Scratch memory and the SIMD kernels chosen for this host. One for each host thread. */
typedef struct Workspace Workspace;

/* Uses the widest SIMD that the host has, or the path that ASCSIM_SIMD names: portable, avx2,
 * avx512 or neon. Every path gives the same bits. */
Workspace *workspace_new(Pool *pool);
const char *workspace_simd(const Workspace *workspace);

/* The task's footprint must be legal and lie inside the memories. It may be misaligned. */
void effect_apply(Workspace *workspace, const Task *task, const Memories *memories);

/* Carries "never written" along with the data. `undefined` has a byte for each byte of memory,
 * 0xff if it is undefined and otherwise 0. Each byte that the task writes becomes undefined if it
 * depends on an undefined byte. Call it before effect_apply: `memories` holds the task's inputs. */
void effect_propagate(Workspace *workspace, const Task *task, const Memories *memories,
                      const Memories *undefined);

/* Whether effect_propagate() looks at the values of the inputs too. */
bool effect_propagation_needs_values(const Task *task);

#endif
