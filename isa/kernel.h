/* kernel.h - a program for the AI Core, as kernel.bin holds it. A finished kernel never changes. */
#ifndef ASCSIM_ISA_KERNEL_H
#define ASCSIM_ISA_KERNEL_H

#include "base/text.h"
#include "base/vec.h"
#include "isa/address.h"
#include "isa/chip.h"
#include "isa/ops.h"

enum {
    MAX_BLOCKS = 65535,
    MAX_REGISTERS = 1 << 22,
    MAX_PRIVATE_SIZE = 1 << 30,
    MAX_STRUCT_SIZE = 1 << 16,
    MAX_PARAMS = 256,
    MAX_RANK = 8,
};

typedef struct {
    enum { OPERAND_CONSTANT, OPERAND_REGISTER, OPERAND_LABEL, OPERAND_STRING } kind;
    uint64_t value; /* the bits, or the index of a register, an instruction or a string */
} Operand;

static inline bool is_known(Operand value)
{
    return value.kind == OPERAND_CONSTANT;
}

static inline bool is_known_as(Operand value, int64_t wanted)
{
    return is_known(value) && value.value == (uint64_t)wanted;
}

static inline bool same_operand(Operand a, Operand b)
{
    return a.kind == b.kind && a.value == b.value;
}

/* The instruction came from a tensor API call, which the vendor's automatic sync looks at. */
enum { INSN_TENSOR_API = 1 };

typedef struct {
    Opcode op;
    DType type, from;
    unsigned flags;
    uint32_t loc;
    Operand *args; /* one for each operand of the form */
} Insn;

/* A place in the source. Locations count from 1, and 0 is none. What a compiler adds of its own
 * has a library location with no file, whose function is a phrase such as "inside T.gemm_v0". */
typedef struct {
    const char *file, *function, *text; /* text is the source line; each may be "" */
    uint32_t line, column;
    uint32_t caller; /* where this was inlined, always an earlier location; or 0 */
    bool library;    /* not the user's own code, so findings look past it */
} Loc;

/* What one kind of core runs, from its first instruction. Registers start at zero, except that
 * register i holds parameter i: a pointer, a scalar's bits, or the flat address of a struct. */
typedef struct {
    Vec(Insn) insns;
    uint32_t registers;
    uint32_t private_size; /* bytes in REGION_PRIVATE, zero past the data */
    Vec(uint8_t) data;
} Code;

typedef struct {
    unsigned rank; /* 0 if not stated */
    uint64_t dims[MAX_RANK];
} Shape;

typedef enum { PARAM_POINTER, PARAM_SCALAR, PARAM_STRUCT } ParamKind;

/* A number in a struct, or an array of them. */
typedef struct {
    const char *name; /* a path, such as cube.baseM or steps[2].length */
    DType type;
    uint32_t offset, count;
} StructField;

typedef struct {
    const char *name;
    ParamKind kind;
    DType type;              /* of the scalar or the elements; DT_NONE for GM_ADDR and the like */
    Shape shape;             /* of the tensor */
    uint32_t size;           /* of a struct, passed by value or pointed at */
    Vec(StructField) fields; /* of that struct, if they are known */
} Param;

typedef struct {
    const char *name;
    Memory memory;
    uint32_t offset, size;
} Buffer;

typedef enum {
    KERNEL_AIV,
    KERNEL_AIC,
    KERNEL_MIX_0_1,
    KERNEL_MIX_1_0,
    KERNEL_MIX_1_1,
    KERNEL_MIX_1_2,
    KERNEL_KINDS
} KernelKind;

#define KERNEL_KIND_WORDS "aiv aic mix_0_1 mix_1_0 mix_1_1 mix_1_2"

/* What the source was written in, so that advice can be spelled in it. */
typedef enum {
    LANGUAGE_ASSEMBLY,
    LANGUAGE_ASCENDC,
    LANGUAGE_TILELANG,
    LANGUAGE_TILELANG_950,
    LANGUAGE_PYPTO,
    LANGUAGE_TBE,
    LANGUAGES
} Language;

#define LANGUAGE_WORDS "assembly ascendc tilelang tilelang950 pypto tbe"

/* What a tensor holds before a launch. */
typedef enum { FILL_RANDOM, FILL_ZEROS, FILL_IOTA, FILL_UNDEF, FILL_BYTES } FillKind;

#define FILL_WORDS "random zeros iota undef bytes"

typedef struct {
    uint32_t region;
    DType type;
    Shape shape;
    FillKind fill;
    Bytes bytes; /* for FILL_BYTES */
} Tensor;

/* The default launch, whole or in part. */
typedef struct {
    uint32_t blocks;  /* 0 if not given */
    const char *chip; /* or "" */
    uint64_t seed;    /* of the random tensors */
    Vec(Tensor) tensors;
    Bytes *args; /* for each parameter, param_size() bytes or none */
} Preset;

typedef struct AscKernel {
    Pool *pool;
    const char *name;
    const Family *family;
    KernelKind kind;
    Language language;
    /* The compiler passes that were to order the pipes, to order the cores and to place the
     * buffers: up to three words, with "-" for none. */
    const char *sync_pass;
    bool auto_sync;    /* the vendor compiler's automatic sync is still owed */
    bool dcache_flush; /* the kernel ends with the vendor compiler's cache flush */
    Code code[CORE_KINDS];
    Vec(Param) params;
    Vec(Buffer) buffers; /* buffer i has handle i + 1 */
    Vec(Loc) locs;       /* location i is at[i - 1] */
    Vec(const char *) strings;
    Preset preset;
    const struct AscKernel
        *as_written; /* what it was before it was scheduled, or NULL; not stored */
} Kernel;

/* An empty kernel, for the builder and the decoder to fill in. */
Kernel *kernel_new(Pool *pool);

/* The cores of one kind in a block. */
unsigned kernel_cores(KernelKind kernel, CoreKind core);

/* Only mixed kernels have the hardware for cross-core flags switched on. */
static inline bool kernel_is_mixed(KernelKind kind)
{
    return kind != KERNEL_AIV && kind != KERNEL_AIC;
}

/* NULL for location 0. */
const Loc *kernel_loc(const Kernel *kernel, uint32_t loc);

/* The innermost frame that is the user's own code, or else the outermost; NULL for location 0. */
const Loc *kernel_user_loc(const Kernel *kernel, uint32_t loc);

/* What the default launch passes for a pointer; 0 for another parameter, or if nothing. */
uint64_t preset_address(const Kernel *kernel, size_t param);

/* The region for one more tensor. */
uint32_t preset_free_region(const Preset *preset);

/* The bytes that a launch passes for the parameter. */
size_t param_size(const Param *param);

/* A tensor must fit in a GM region; shape_bytes fails on one that does not. */
bool shape_fits(const Shape *shape, DType type);
uint64_t shape_bytes(const Shape *shape, DType type);

/* Adds a spelling such as f16[64,32]. */
void shape_print(Text *out, DType type, const Shape *shape);

/* Fails unless the kernel is well formed, so that the simulator need check none of it again.
 * `origin` names the file in the message. */
void kernel_verify(const Kernel *kernel, const char *origin);

#endif
