/* program.h - one core's code, prepared for the interpreter.
 *
 * Constants get slots after the registers, so that every operand is read in the same way. */
#ifndef ASCSIM_SIM_PROGRAM_H
#define ASCSIM_SIM_PROGRAM_H

#include "isa/kernel.h"

/* The commonest scalar instructions, with their types resolved. All others are QUICK_NONE. */
// clang-format off
typedef enum {
    QUICK_NONE, QUICK_MOV, QUICK_SEXT, QUICK_ADD, QUICK_SUB, QUICK_MUL, QUICK_AND, QUICK_OR,
    QUICK_XOR, QUICK_SHL, QUICK_SHR, QUICK_SAR, QUICK_SEQ, QUICK_SNE, QUICK_SLT, QUICK_SLTU,
    QUICK_SEL, QUICK_ALU, QUICK_JMP, QUICK_BEQ, QUICK_BNE, QUICK_BLT, QUICK_BLTU, QUICK_BLE,
    QUICK_BLEU, QUICK_LD, QUICK_ST,
} Quick;
// clang-format on

typedef struct {
    uint8_t quick;
    uint8_t unused_bits, unused_source_bits; /* 64 minus the width of the type */
    bool polls;                              /* reads a word that a poll loop waits on */
    bool reached;                            /* by any core; not kept for quick steps */
    uint32_t poll_loop;                      /* that it is part of, from 1 */
    uint32_t slot[MAX_OPERANDS];             /* for a label or a string, its index */
} Step;

/* A loop whose exit depends on a GM word that every trip reads anew. */
typedef struct {
    uint32_t header;
    bool endless;     /* only a change to GM can end it */
    bool counts;      /* it can also end after some number of trips */
    bool computes;    /* vector instructions may stand between a copy and the test */
    bool invalidates; /* it has a dcci */
} PollLoop;

typedef struct {
    const Insn *insns;
    Step *steps;
    uint32_t length;
    uint32_t registers;
    Vec(uint64_t) constants;
    Vec(PollLoop) poll_loops;
} Program;

void program_prepare(Program *program, Pool *pool, const Code *code);

#endif
