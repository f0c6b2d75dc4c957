/* translate.h - LLVM instructions to ours, for one kernel on one kind of core.
 *
 * Every SSA value gets registers of its own, and casts that change no bits share their source's.
 * There is no stack: without recursion, each function's variables can have fixed addresses. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_TRANSLATE_H
#define ASCSIM_FRONTENDS_ASCENDC_TRANSLATE_H

#include "base/map.h"
#include "frontends/ascendc/lower/places.h"
#include "frontends/ascendc/lower/steps.h"

void translate_kernel(const Module *module, const Entry *entry, CoreKind core, Builder *b);

/* The rest is shared by the files of the translation. */

/* A comparison that a branch can make itself. */
typedef struct {
    Opcode branch;
    DType type; /* DT_NONE if there is none */
    Operand a, b;
} Test;

typedef struct {
    Operand base;
    uint64_t offset;
} Address;

typedef struct {
    Operand *parts; /* one for each scalar of an aggregate, two for an i128; never NULL */
    size_t count;
    Address sum; /* what a scalar is the sum of, for loads and stores to fold in */
    Test test;   /* what a boolean is the outcome of */
} Value;

typedef struct Function Function;

typedef struct {
    Pool *pool;
    const Module *module;
    LLVMValueRef kernel;
    CoreKind core;
    Builder *b;
    Places *places;
    Map values, labels, addresses; /* of LLVM's values, blocks, and globals or functions */
    Map widths;                    /* of registers whose upper bits are known to be zero */
    Map cuts;                      /* of registers made by cut(), the register that was cut */
    Map vector_registers;          /* of the private addresses that stand for them */
    Vec(Function *) functions;     /* the kernel first */
    Function *function;
    Steps *out;
    uint32_t loc;
    unsigned flags;
} Translator;

/* emit.c: steps, and the integer arithmetic that every other file needs */

void emit_step(Translator *t, Opcode op, DType type, DType from, const Operand *args, size_t count);
#define STEP(t, op, type, ...)                                   \
    emit_step(t, op, type, type, (const Operand[]){__VA_ARGS__}, \
              COUNT_OF(((const Operand[]){__VA_ARGS__})))

/* As emit_step, but puts a new register before the operands and returns it. */
Operand emit_result(Translator *t, Opcode op, DType type, DType from, const Operand *args,
                    size_t count);
#define COMPUTE(t, op, type, ...)                                  \
    emit_result(t, op, type, type, (const Operand[]){__VA_ARGS__}, \
                COUNT_OF(((const Operand[]){__VA_ARGS__})))

void emit_label(Translator *t, Operand label);
void emit_move(Translator *t, Operand to, Operand from);
void emit_fault(Translator *t, const char *text);
void emit_unsupported(Translator *t, const char *what);

/* Fails with a compile error at the user's line. */
_Noreturn void reject(const Translator *t, const char *format, ...) PRINTF_LIKE(2);

/* An operation on unsigned 64-bit words, left out where constants allow. */
Operand word_op(Translator *t, Opcode op, Operand a, Operand b);

Operand cut(Translator *t, Operand a, unsigned bits);
Operand extend_sign(Translator *t, Operand a, unsigned bits); /* to 64 */
Operand convert(Translator *t, DType to, DType from, Operand a, Rounding rounding);

/* DT_NONE for a width that the machine lacks. */
DType integer_type(unsigned bits, bool is_signed);

/* values.c */

typedef struct {
    LLVMTypeRef type;
    uint64_t offset;
} Part;
typedef Vec(Part) Parts;

/* Whether registers can hold the type; and its scalars, which are none if they cannot. */
bool type_is_supported(LLVMTypeRef type);
size_t type_part_count(LLVMTypeRef type);
Parts type_parts(Translator *t, LLVMTypeRef type);

unsigned scalar_bits(LLVMTypeRef type); /* 0 if it is no scalar */
DType float_type(LLVMTypeRef type);     /* DT_NONE if it is none */

Value scalar(Translator *t, Operand operand);
Value pair(Translator *t, Operand first, Operand second);
Value zeros(Translator *t, LLVMTypeRef type);
Value new_registers(Translator *t, LLVMTypeRef type);

void define(Translator *t, LLVMValueRef ir, Value value);
Value value_of(Translator *t, LLVMValueRef ir);
Value operand_value(Translator *t, LLVMValueRef user, unsigned index);
Operand operand(Translator *t, LLVMValueRef user, unsigned index); /* a scalar one */

/* Emits `unsupported`, naming the instruction, and gives its result a value. */
Value refuse(Translator *t, LLVMValueRef ir);

/* arithmetic.c: an instruction or constant expression that neither touches memory nor branches */

Value translate_expression(Translator *t, LLVMValueRef ir);
Operand integer_op(Translator *t, Opcode op, unsigned bits, bool is_signed, Operand a, Operand b);
Value compare_integers(Translator *t, LLVMIntPredicate predicate, unsigned bits, Operand a,
                       Operand b);

/* wide.c: the same, where i128 is involved */

Value translate_wide(Translator *t, LLVMValueRef ir);

/* memory.c */

typedef struct {
    Memory memory;
    Address address;
    unsigned alignment;
} Pointer;

Pointer pointer_to(Translator *t, LLVMValueRef ir, unsigned alignment);
Value translate_alloca(Translator *t, LLVMValueRef ir);
Value translate_load(Translator *t, LLVMValueRef ir);
void translate_store(Translator *t, LLVMValueRef ir);
Value translate_offset(Translator *t, LLVMValueRef ir);
Value translate_space_cast(Translator *t, LLVMValueRef ir);
void emit_copy(Translator *t, Pointer to, Pointer from, Operand size, bool may_overlap);
void emit_fill(Translator *t, Pointer to, Operand byte, Operand size);

/* intrinsics.c: a call of llvm.*; machine.c: of ascsim::emit, a routine or a marker */

Value translate_intrinsic(Translator *t, LLVMValueRef call);
Value translate_machine_op(Translator *t, LLVMValueRef call);
Value translate_routine(Translator *t, LLVMValueRef call);
Value translate_marker(Translator *t, LLVMValueRef call);

/* functions.c: turns the markers vf_begin and vf_end, and the code between them, into functions */

void gather_vector_functions(Translator *t, Steps *all);

#endif
