/* program.h - one core's code, prepared for the interpreter.
 *
 * Constants get slots after the registers, so that every operand is read in the same way. */
#ifndef ASCSIM_SIM_PROGRAM_H
#define ASCSIM_SIM_PROGRAM_H

#include "isa/kernel.h"

/* The commonest scalar instructions, with their types resolved. All others are QUICK_NONE. */
// clang-format off
#define QUICKS(X) \
    X(NONE) X(MOV) X(SEXT) X(ADD) X(SUB) X(MUL) X(AND) X(OR) X(XOR) X(SHL) X(SHR) X(SAR) X(SEQ) \
    X(SNE) X(SLT) X(SLTU) X(SEL) X(ALU) X(JMP) X(BEQ) X(BNE) X(BLT) X(BLTU) X(BLE) X(BLEU) X(LD) X(ST)
// clang-format on

#define AS_QUICK(name) QUICK_##name,
typedef enum { QUICKS(AS_QUICK) } Quick;

typedef struct {
    uint8_t quick;
    uint8_t unused_bits, unused_source_bits; /* 64 minus the width of the type */
    bool polls;                              /* reads a word that a poll loop waits on */
    bool reached;                            /* by any core; not kept for quick steps */
    bool has_open_choice;                    /* an operand that may be none of its words */
    uint32_t poll_loop;                      /* that it is part of, from 1 */
    uint64_t mask;                           /* of the bits of the result */
    uint32_t slot[MAX_OPERANDS];             /* for a label or a string, its index */
} Step;

/* A loop whose exit depends on a GM word that every trip reads anew. */
typedef struct {
    uint32_t header;
    bool endless;     /* only a change to GM can end it */
    bool counts;      /* it can also end after some number of trips */
    bool computes;    /* vector instructions may stand between a copy and the test */
    bool moves;       /* to other words; only one that it reads twice is polled */
    bool exact;       /* it ends on one value of the word, and on no other */
    bool invalidates; /* it has a dcci */
} PollLoop;

typedef struct {
    const Insn *insns;
    Step *steps;
    uint32_t length;
    uint32_t registers;
    Vec(uint64_t) constants;
    Vec(PollLoop) poll_loops;
    struct Vf *vf; /* the interpreter of its vector functions, once one is reached */
} Program;

void program_prepare(Program *program, Pool *pool, const Code *code);

#endif
