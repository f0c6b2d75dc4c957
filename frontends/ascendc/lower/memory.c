/* memory.c - addresses, loads, stores and block copies. No access is wider than its alignment,
 * except in private memory, which asks for none. */
#include "frontends/ascendc/lower/translate.h"

enum { MAX_UNROLLED = 32 }; /* accesses of a block copy or fill; more make a loop */

/* Addresses */

static Value address_value(Translator *t, Address address)
{
    Value value = scalar(t, word_op(t, OP_add, address.base, constant(address.offset)));
    value.sum = address;
    return value;
}

static Address advance(Translator *t, Address address, Operand distance)
{
    if (distance.kind == OPERAND_CONSTANT)
        return (Address){address.base, address.offset + distance.value};
    if (address.base.kind == OPERAND_CONSTANT)
        return (Address){distance, address.base.value + address.offset};
    return (Address){word_op(t, OP_add, address.base, distance), address.offset};
}

Value translate_offset(Translator *t, LLVMValueRef ir)
{
    LLVMTargetDataRef layout = t->module->layout;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(ir);
    Address address = operand_value(t, ir, 0).sum;
    for (int i = 1; i < LLVMGetNumOperands(ir); i++) {
        Operand index = operand(t, ir, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            address.offset += LLVMOffsetOfElement(layout, type, (unsigned)index.value);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)index.value);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        index = extend_sign(t, index, MIN(scalar_bits(LLVMTypeOf(LLVMGetOperand(ir, i))), 64));
        Operand size = constant(LLVMABISizeOfType(layout, type));
        address = advance(t, address, word_op(t, OP_mul, index, size));
    }
    return address_value(t, address);
}

/* Only UB has a window among flat addresses. Other casts keep the bits, so that casting back
 * works and an access in between faults. */
Value translate_space_cast(Translator *t, LLVMValueRef ir)
{
    Memory to = ir_memory(LLVMTypeOf(ir)), from = ir_memory(LLVMTypeOf(LLVMGetOperand(ir, 0)));
    Value source = operand_value(t, ir, 0);
    if (to != MEM_GM && ir_is_private(ir))
        emit_unsupported(
            t, format(t->pool, "a pointer to a private variable, cast to %s", memory_name(to)));
    if (from == MEM_GM && to == MEM_UB)
        return scalar(t, extend_sign(t, source.parts[0], 32));
    if (from == MEM_UB && to == MEM_GM) {
        Operand offset = extend_sign(t, source.parts[0], 32);
        return address_value(t, (Address){offset, flat_address(REGION_UB, 0)});
    }
    return source;
}

Value translate_alloca(Translator *t, LLVMValueRef ir)
{
    Operand count = operand(t, ir, 0);
    if (count.kind != OPERAND_CONSTANT) {
        emit_unsupported(t, "an array of variable length");
        return scalar(t, constant(0));
    }
    uint64_t size = LLVMABISizeOfType(t->module->layout, LLVMGetAllocatedType(ir));
    if (__builtin_mul_overflow(size, count.value, &size))
        size = UINT64_MAX;
    return scalar(t, constant(builder_private(t->b, size, LLVMGetAlignment(ir))));
}

Pointer pointer_to(Translator *t, LLVMValueRef ir, unsigned alignment)
{
    /* Going back to the UB pointer keeps the buffer's name, which a flat address cannot hold. */
    if (ir_opcode(ir) == LLVMAddrSpaceCast && ir_memory(LLVMTypeOf(ir)) == MEM_GM)
        ir = LLVMGetOperand(ir, 0);
    Memory memory = ir_memory(LLVMTypeOf(ir));
    if (memory != MEM_GM && memory != MEM_UB && memory != MEM_SSB)
        reject(t, "scalar code cannot read or write %s", memory_name(memory));
    return (Pointer){memory, value_of(t, ir).sum, ir_is_private(ir) ? 8 : MAX(alignment, 1)};
}

static Pointer pointer_plus(Translator *t, Pointer pointer, Operand distance, uint64_t multiple)
{
    pointer.address = advance(t, pointer.address, distance);
    while (multiple % pointer.alignment)
        pointer.alignment /= 2;
    return pointer;
}

static Pointer pointer_at(Translator *t, Pointer pointer, uint64_t offset)
{
    return pointer_plus(t, pointer, constant(offset), offset);
}

/* Loads and stores */

/* The bytes of the first access when `size` remain. */
static unsigned access_size(unsigned alignment, uint64_t size)
{
    unsigned bytes = MIN(alignment, 8);
    while (bytes > size)
        bytes /= 2;
    return bytes;
}

static Address folded(Address address)
{
    if (address.base.kind == OPERAND_CONSTANT)
        return (Address){constant(address.base.value + address.offset), 0};
    return address;
}

static Operand load(Translator *t, Pointer from, DType type)
{
    Address at = folded(from.address);
    Opcode op = from.memory == MEM_UB ? OP_ld_ub : from.memory == MEM_SSB ? OP_ld_ssb : OP_ld;
    return COMPUTE(t, op, type, at.base, constant(at.offset));
}

static void store(Translator *t, Pointer to, DType type, Operand value)
{
    Address at = folded(to.address);
    if (value.kind == OPERAND_CONSTANT)
        value.value &= low_bits(dtypes[type].bits);
    Opcode op = to.memory == MEM_UB ? OP_st_ub : to.memory == MEM_SSB ? OP_st_ssb : OP_st;
    STEP(t, op, type, value, at.base, constant(at.offset));
}

static DType piece_type(LLVMTypeRef whole, unsigned bytes)
{
    DType number = float_type(whole);
    return dtype_size(number) == bytes ? number : integer_type(8 * bytes, false);
}

static Operand load_scalar(Translator *t, Pointer from, LLVMTypeRef type)
{
    Operand value = constant(0);
    unsigned size = (scalar_bits(type) + 7) / 8;
    for (unsigned done = 0, bytes; done < size; done += bytes) {
        Pointer at = pointer_at(t, from, done);
        bytes = access_size(at.alignment, size - done);
        Operand piece = load(t, at, piece_type(type, bytes));
        value = word_op(t, OP_or, value, word_op(t, OP_shl, piece, constant(8 * done)));
    }
    return cut(t, value, scalar_bits(type));
}

static void store_scalar(Translator *t, Pointer to, LLVMTypeRef type, Operand value)
{
    unsigned size = (scalar_bits(type) + 7) / 8;
    for (unsigned done = 0, bytes; done < size; done += bytes) {
        Pointer at = pointer_at(t, to, done);
        bytes = access_size(at.alignment, size - done);
        store(t, at, piece_type(type, bytes), word_op(t, OP_shr, value, constant(8 * done)));
    }
}

Value translate_load(Translator *t, LLVMValueRef ir)
{
    Opcode builtin = ir_machine_op(ir);
    if (builtin != OP_COUNT)
        return scalar(t, emit_result(t, builtin, DT_NONE, DT_NONE, NULL, 0));
    Pointer from = pointer_to(t, LLVMGetOperand(ir, 0), LLVMGetAlignment(ir));
    Parts parts = type_parts(t, LLVMTypeOf(ir));
    Value value = zeros(t, LLVMTypeOf(ir));
    for (size_t i = 0; i < parts.len; i++)
        value.parts[i] = load_scalar(t, pointer_at(t, from, parts.at[i].offset), parts.at[i].type);
    value.sum.base = value.parts[0];
    return value;
}

void translate_store(Translator *t, LLVMValueRef ir)
{
    Pointer to = pointer_to(t, LLVMGetOperand(ir, 1), LLVMGetAlignment(ir));
    Parts parts = type_parts(t, LLVMTypeOf(LLVMGetOperand(ir, 0)));
    Value value = operand_value(t, ir, 0);
    for (size_t i = 0; i < parts.len; i++)
        store_scalar(t, pointer_at(t, to, parts.at[i].offset), parts.at[i].type, value.parts[i]);
}

/* Blocks */

typedef struct {
    Pointer to;
    const Pointer *from; /* NULL to fill with the pattern */
    Operand pattern;
} Transfer;

static unsigned transfer_alignment(const Transfer *transfer)
{
    return MIN(transfer->to.alignment, transfer->from ? transfer->from->alignment : 8);
}

static void move_piece(Translator *t, const Transfer *transfer, Operand offset, unsigned bytes)
{
    DType type = integer_type(8 * bytes, false);
    Operand value = transfer->from ? load(t, pointer_plus(t, *transfer->from, offset, bytes), type)
                                   : transfer->pattern;
    store(t, pointer_plus(t, transfer->to, offset, bytes), type, value);
}

static void move_in_loop(Translator *t, const Transfer *transfer, Operand size, unsigned bytes,
                         bool backwards)
{
    Operand offset = builder_register(t->b), last = backwards ? constant(0) : size;
    Operand again = builder_label(t->b), done = builder_label(t->b);
    if (size.kind != OPERAND_CONSTANT || size.value == 0)
        STEP(t, OP_beq, DT_U64, size, constant(0), done);
    emit_move(t, offset, backwards ? size : constant(0));
    emit_label(t, again);
    if (backwards)
        STEP(t, OP_sub, DT_S64, offset, offset, constant(bytes));
    move_piece(t, transfer, offset, bytes);
    if (!backwards)
        STEP(t, OP_add, DT_S64, offset, offset, constant(bytes));
    STEP(t, OP_bne, DT_U64, offset, last, again);
    emit_label(t, done);
}

static void move_forwards(Translator *t, const Transfer *transfer, Operand size)
{
    if (size.kind != OPERAND_CONSTANT) {
        move_in_loop(t, transfer, size, 1, false);
        return;
    }
    unsigned bytes = access_size(transfer_alignment(transfer), 8);
    uint64_t done = size.value / bytes > MAX_UNROLLED ? size.value / bytes * bytes : 0;
    if (done)
        move_in_loop(t, transfer, constant(done), bytes, false);
    for (; done < size.value; done += bytes) {
        bytes = access_size(bytes, size.value - done);
        move_piece(t, transfer, constant(done), bytes);
    }
}

void emit_copy(Translator *t, Pointer to, Pointer from, Operand size, bool may_overlap)
{
    Transfer transfer = {.to = to, .from = &from};
    if (!may_overlap) {
        move_forwards(t, &transfer, size);
        return;
    }
    /* The low 32 bits give the distance whichever handle or window each address has. */
    Operand target = address_value(t, to.address).parts[0];
    Operand distance = COMPUTE(t, OP_sub, DT_S32, target, address_value(t, from.address).parts[0]);
    Operand forwards = builder_label(t->b), done = builder_label(t->b);
    STEP(t, OP_ble, DT_S32, distance, constant(0), forwards);
    move_in_loop(t, &transfer, size, 1, true);
    STEP(t, OP_jmp, DT_NONE, done);
    emit_label(t, forwards);
    move_forwards(t, &transfer, size);
    emit_label(t, done);
}

void emit_fill(Translator *t, Pointer to, Operand byte, Operand size)
{
    Operand pattern = word_op(t, OP_mul, byte, constant(UINT64_MAX / UINT8_MAX));
    move_forwards(t, &(Transfer){.to = to, .pattern = pattern}, size);
}
