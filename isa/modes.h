/* modes.h - the mode registers. The scalar unit sets them, and each pipe instruction takes a copy
 * when it is dispatched, so they need no synchronisation. */
#ifndef ASCSIM_ISA_MODES_H
#define ASCSIM_ISA_MODES_H

#include "base/util.h"
#include "isa/ops.h"

/* The two loops that the 950 puts around a copy to or from GM. */
typedef struct {
    uint64_t size, stride[2];
} LoopMode;

enum { LOOP_SIZE_BITS = 21, VA_REGISTERS = 8, VA_ENTRIES = 8, LATTICE_LOOPS = 5 };

typedef struct {
    uint64_t mask[2]; /* lanes 0-63 and 64-127; in counter mode mask[0] counts elements */
    uint64_t ctrl;
    uint64_t deqscale, mov_pad_val, nd_para, quant_pre, fpc;
    uint64_t channel_para, nz_para;
    uint64_t fmatrix[2], padding, l3d_rpt, l1_3d_size;
    uint64_t st_atomic_cfg;
    uint64_t lattice_stride[LATTICE_LOOPS], lattice_pads, lattice_pad_val;
    uint64_t lattice_drops; /* how often nddma's cache has been emptied */
    LoopMode loop_to_ub, loop_to_l1, loop_to_gm;
    uint16_t va[VA_REGISTERS * VA_ENTRIES];
} Modes;

/* An entry of a VA register counts blocks from 1. It is 0 if it is unset or names no block. */
static inline uint16_t va_entry(int64_t address)
{
    return address >= 0 && address % 32 == 0 && address / 32 < UINT16_MAX ? address / 32 + 1 : 0;
}

static inline int64_t va_address(uint16_t entry)
{
    return ((int64_t)entry - 1) * 32;
}

/* Bit positions in CTRL. */
enum {
    CTRL_ATOMIC_TYPE = 6, /* 3 bits; 0 switches atomics off */
    CTRL_ATOMIC_OP = 9,   /* 2 bits */
    CTRL_HIF8 = 45,       /* a mad of e4m3 takes it as hif8 */
    CTRL_HF32 = 46,
    CTRL_HF32_ROUNDING = 47,
    CTRL_NO_SATURATION = 48,
    CTRL_KEEP_NAN = 50,          /* in an 8-bit float, though it saturates */
    CTRL_SATURATE_INTEGERS = 53, /* the 950's; on A2 integers follow bit 48 */
    CTRL_MASK_COUNT = 56,
    CTRL_CONVERSIONS_WRAP = 59, /* those to integers */
};

typedef enum { ATOMIC_ADD, ATOMIC_MAX, ATOMIC_MIN, ATOMIC_SWAP } AtomicOp;

enum { LOOP_ONCE = 1 << LOOP_SIZE_BITS | 1 };

/* What a core starts with. */
#define MODES_AT_RESET                                  \
    ((Modes){.mask = {UINT64_MAX, UINT64_MAX},          \
             .ctrl = (uint64_t)1 << CTRL_NO_SATURATION, \
             .l3d_rpt = 1 << 16,                        \
             .loop_to_ub.size = LOOP_ONCE,              \
             .loop_to_l1.size = LOOP_ONCE,              \
             .loop_to_gm.size = LOOP_ONCE})

/* What the instruction sets, if it takes a whole register; otherwise NULL. */
uint64_t *modes_register(Modes *modes, Opcode op);

static inline bool modes_flag(const Modes *modes, unsigned ctrl_bit)
{
    return bit_field(modes->ctrl, ctrl_bit, 1);
}

static inline DType atomic_type_at(uint64_t word, unsigned bit)
{
    static const uint8_t types[8] = {DT_NONE, DT_F32, DT_F16, DT_S16, DT_S32, DT_S8, DT_BF16};
    return (DType)types[bit_field(word, bit, 3)];
}

/* DT_NONE while writes to GM are plain. */
static inline DType modes_atomic_type(const Modes *modes)
{
    return atomic_type_at(modes->ctrl, CTRL_ATOMIC_TYPE);
}

static inline AtomicOp modes_atomic_op(const Modes *modes)
{
    return (AtomicOp)MIN(bit_field(modes->ctrl, CTRL_ATOMIC_OP, 2), ATOMIC_MIN);
}

/* The registers that pipe V writes are not modes: they are bytes of MEM_SPR, so that reading one
 * too early is a race like any other. Reading either of the last two waits for pipe V. */
enum {
    SPR_CMPMASK = 0,
    SPR_ACC_VAL = 16,
    SPR_MAX_MIN_CNT = 24,
    SPR_RSVD_CNT = 32,
    SPR_VMS4_SR = 40,
    SPR_SIZE = 64
};

#endif
