/* types.h - the nouns of the machine: element types, pipes, memories and kinds of core. */
#ifndef ASCSIM_ISA_TYPES_H
#define ASCSIM_ISA_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLOCK = 32,        /* bytes: the unit of on-chip addresses, and a row of a fractal */
    FRACTAL_ROWS = 16, /* also the columns of a fractal of L0C */
};

typedef enum { CLASS_BITS, CLASS_SIGNED, CLASS_UNSIGNED, CLASS_FLOAT } TypeClass;

/* id, name, NumPy's name, bits, class. Ascend C headers mirror these positions: only append. */
#define DTYPES(X)                                     \
    X(NONE, "", NULL, 0, CLASS_BITS)                  \
    X(S8, "s8", "int8", 8, CLASS_SIGNED)              \
    X(U8, "u8", "uint8", 8, CLASS_UNSIGNED)           \
    X(S16, "s16", "int16", 16, CLASS_SIGNED)          \
    X(U16, "u16", "uint16", 16, CLASS_UNSIGNED)       \
    X(S32, "s32", "int32", 32, CLASS_SIGNED)          \
    X(U32, "u32", "uint32", 32, CLASS_UNSIGNED)       \
    X(S64, "s64", "int64", 64, CLASS_SIGNED)          \
    X(U64, "u64", "uint64", 64, CLASS_UNSIGNED)       \
    X(F16, "f16", "float16", 16, CLASS_FLOAT)         \
    X(BF16, "bf16", "bfloat16", 16, CLASS_FLOAT)      \
    X(F32, "f32", "float32", 32, CLASS_FLOAT)         \
    X(F64, "f64", "float64", 64, CLASS_FLOAT)         \
    X(B8, "b8", NULL, 8, CLASS_BITS)                  \
    X(B16, "b16", NULL, 16, CLASS_BITS)               \
    X(B32, "b32", NULL, 32, CLASS_BITS)               \
    X(S4, "s4", NULL, 4, CLASS_SIGNED)                \
    X(B64, "b64", NULL, 64, CLASS_BITS)               \
    X(E4M3, "e4m3", "float8_e4m3fn", 8, CLASS_FLOAT)  \
    X(E5M2, "e5m2", "float8_e5m2", 8, CLASS_FLOAT)    \
    X(HIF8, "hif8", "hifloat8", 8, CLASS_FLOAT)       \
    X(E8M0, "e8m0", "float8_e8m0fnu", 8, CLASS_FLOAT) \
    X(E2M1, "e2m1", "float4_e2m1fn", 4, CLASS_FLOAT)  \
    X(E1M2, "e1m2", "float4_e1m2fn", 4, CLASS_FLOAT)

#define AS_DTYPE(id, ...) DT_##id,
typedef enum { DTYPES(AS_DTYPE) DT_COUNT } DType;

typedef struct {
    const char *name, *numpy_name;
    uint8_t bits;
    TypeClass class;
} TypeInfo;

extern const TypeInfo dtypes[DT_COUNT];

/* By our name or NumPy's; DT_NONE if there is no such type. */
DType dtype_named(const char *name, size_t length);

static inline unsigned dtype_size(DType type)
{
    return (dtypes[type].bits + 7U) / 8;
}

static inline bool dtype_is_signed(DType type)
{
    return dtypes[type].class == CLASS_SIGNED;
}

static inline bool dtype_is_float(DType type)
{
    return dtypes[type].class == CLASS_FLOAT;
}

typedef enum {
    PIPE_S,
    PIPE_V,
    PIPE_M,
    PIPE_MTE1,
    PIPE_MTE2,
    PIPE_MTE3,
    PIPE_FIX,
    PIPE_COUNT,
    PIPE_ALL = PIPE_COUNT, /* only as an operand */
} Pipe;

#define PIPE_WORDS "S V M MTE1 MTE2 MTE3 FIX ALL"
const char *pipe_name(Pipe pipe);

typedef enum {
    MEM_GM,
    MEM_UB,
    MEM_L1,
    MEM_L0A,
    MEM_L0B,
    MEM_L0C,
    MEM_BT,  /* bias table */
    MEM_FB,  /* fixpipe buffer */
    MEM_MXA, /* the block scales of L0A */
    MEM_MXB, /* and of L0B; on A2, the indices of a sparse B */
    MEM_SSB, /* what the scalar units of a block share */
    MEM_SPR, /* the registers that pipe V writes, laid out as in modes.h */
    MEM_UB1, /* to a cube core, its second vector core's UB; MEM_UB is then the first one's */
    MEM_COUNT
} Memory;

#define MEMORY_WORDS "GM UB L1 L0A L0B L0C BT FB MXA MXB SSB SPR"
const char *memory_name(Memory memory);

/* What the core that holds a memory calls it. */
static inline Memory memory_at_home(Memory memory)
{
    return memory == MEM_UB1 ? MEM_UB : memory;
}

typedef enum { CORE_AIC, CORE_AIV, CORE_KINDS } CoreKind;

const char *core_kind_name(CoreKind kind); /* "aic" or "aiv" */

typedef enum { FAMILY_A2, FAMILY_950, FAMILY_COUNT } FamilyId;

/* How a conversion rounds. ROUND_NONE is to nearest even where precision is lost. */
typedef enum {
    ROUND_NONE,
    ROUND_RINT,
    ROUND_FLOOR,
    ROUND_CEIL,
    ROUND_AWAY,
    ROUND_TRUNC,
    ROUND_ODD
} Rounding;

#define ROUNDING_WORDS "none rint floor ceil away trunc odd"

#endif
