/* mutate.h - small damage to the sync instructions of a kernel. */
#ifndef ASCSIM_TESTS_MODEL_MUTATE_H
#define ASCSIM_TESTS_MODEL_MUTATE_H

#include "tests/model/trace.h"

typedef enum {
    MUTATE_DELETE,
    MUTATE_MOVE,      /* past the nearest work, or the nearest of its own pipe, either way */
    MUTATE_RENUMBER,  /* to the neighbouring id */
    MUTATE_MISDIRECT, /* to another pipe, mode or memory */
    MUTATION_KINDS
} MutationKind;

#define MUTATION_WORDS "delete move renumber misdirect"

typedef struct {
    MutationKind kind;
    CoreKind core;
    size_t insn;
    size_t past;      /* the instruction that it moves past */
    unsigned operand; /* that changes */
    uint64_t value;   /* of a misdirected operand */
} Mutation;

typedef Vec(Mutation) Mutations;

/* Every mutation of every sync instruction that the trace executes. */
Mutations mutations_of(Pool *pool, const Trace *trace);

/* The mutant shares all but its code with the kernel. */
Kernel *mutate(Pool *pool, const Kernel *kernel, const Mutation *mutation);

const char *mutation_describe(Pool *pool, const Kernel *kernel, const Mutation *mutation);

#endif
