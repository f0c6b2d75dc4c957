/* machine.c - ascsim::op of prelude.h, through which the headers emit any instruction. */
#include "frontends/ascendc/lower/translate.h"

#include <string.h>

static Opcode checked_op(const Translator *t, LLVMValueRef call)
{
    const char *mnemonic = ir_string(LLVMGetOperand(call, EMIT_MNEMONIC));
    Opcode op = ir_machine_op(call);
    if (!mnemonic)
        reject(t, "the mnemonic of ascsim::op must be a string literal");
    if (op == OP_COUNT)
        reject(t, "there is no instruction %s", mnemonic);
    if (!(ops[op].cores >> t->core & 1))
        reject(t, "this needs the instruction %s, which a %s core does not have", mnemonic,
               t->core == CORE_AIC ? "cube" : "vector");
    const Family *family = builder_kernel(t->b)->family;
    if (!(ops[op].families >> family->id & 1))
        reject(t, "this needs the instruction %s, which the %s does not have", mnemonic,
               family->name);
    return op;
}

static DType type_argument(Translator *t, LLVMValueRef call, unsigned index)
{
    Operand code = operand(t, call, index);
    if (code.kind != OPERAND_CONSTANT || code.value >= DT_COUNT)
        reject(t, "an element type has a bad ascsim::type_code");
    return (DType)code.value;
}

static void check_types(const Translator *t, Opcode op, DType type, DType from)
{
    if (op_takes_types(op, type, from))
        return;
    const char *given = type == from
                            ? dtypes[type].name
                            : format(t->pool, "%s.%s", dtypes[type].name, dtypes[from].name);
    reject(t, "this needs the instruction %s on %s, but its types are: %s", ops[op].name,
           type ? given : "no type", ops[op].types[0] ? ops[op].types : "none");
}

static Operand string_argument(Translator *t, Opcode op, LLVMValueRef word)
{
    const char *text = ir_string(word);
    if (!text)
        reject(t, "the text of %s must be a string literal", ops[op].name);
    if (op == OP_buffer && !text[0])
        text = place_buffer_name(t->places, t->loc);
    return builder_string(t->b, text);
}

/* Integers arrive with their sign extended, but a value of a type has no upper bits. */
static Operand typed_argument(Translator *t, DType type, LLVMValueRef word)
{
    unsigned bits = type ? dtypes[type].bits : 64;
    bool is_extension = ir_opcode(word) == LLVMSExt || ir_opcode(word) == LLVMZExt;
    if (is_extension && scalar_bits(LLVMTypeOf(LLVMGetOperand(word, 0))) == bits)
        return operand(t, word, 0);
    return cut(t, value_of(t, word).parts[0], bits);
}

/* A register of a vector function is a variable, given by its address. Null is the default. */
static Operand vector_register(Translator *t, LLVMValueRef word)
{
    Operand address = value_of(t, word).parts[0];
    if (address.kind != OPERAND_CONSTANT) {
        emit_unsupported(t, "choosing a vector register at run time, as in a loop over an array");
        return builder_register(t->b);
    }
    if (address.value == 0)
        return address;
    uint64_t *slot = map_slot(&t->vector_registers, &address.value, sizeof address.value);
    *slot = *slot ? *slot : builder_register(t->b).value + 1;
    return (Operand){OPERAND_REGISTER, *slot - 1};
}

/* The headers advance their pointers themselves, so the instruction gets a copy to update. */
static void protect_updated_address(Translator *t, const ArgInfo *infos, Operand *args,
                                    unsigned count)
{
    if (count == 0 || strcmp(infos[count - 1].name, "post") != 0 || !args[count - 1].value)
        return;
    for (unsigned i = 0; i < count; i++)
        if (infos[i].kind == ARG_ADDRESS)
            args[i] = COMPUTE(t, OP_mov, DT_U64, args[i]);
}

/* Where the conversion after the first `count` starts. */
static const char *past_conversions(const char *format, unsigned count)
{
    for (; *format; format++)
        if (format[0] == '%' && format[1] == '%')
            format++;
        else if (format[0] == '%' && count-- == 0)
            break;
    return format;
}

/* One instruction holds only so many values. */
static void translate_print(Translator *t, LLVMValueRef call)
{
    const char *format = ir_string(LLVMGetOperand(call, EMIT_OPERANDS));
    if (!format) {
        emit_unsupported(t, "printf with a format that is not a string literal");
        return;
    }
    unsigned next = EMIT_OPERANDS + 1, end = LLVMGetNumArgOperands(call);
    do {
        Operand args[MAX_OPERANDS];
        unsigned count = MIN(end - next, ops[OP_print].form->count - 1);
        for (unsigned i = 0; i < count; i++)
            args[i + 1] = operand(t, call, next++);
        const char *rest = next < end ? past_conversions(format, count) : strchr(format, '\0');
        args[0] = builder_string(t->b, pool_copy(t->pool, format, (size_t)(rest - format)));
        emit_step(t, OP_print, DT_NONE, DT_NONE, args, count + 1);
        format = rest;
    } while (next < end);
}

static Operand argument(Translator *t, const Step *step, const ArgInfo *info, LLVMValueRef word)
{
    if (arg_file(info->kind) != FILE_SCALAR)
        return vector_register(t, word);
    switch (info->kind) {
    case ARG_LABEL:
        reject(t, "ascsim::op cannot emit %s", ops[step->op].name);
    case ARG_STRING:
        return string_argument(t, step->op, word);
    case ARG_TYPED:
        return typed_argument(t, step->type, word);
    case ARG_SOURCE:
        return typed_argument(t, step->from, word);
    default:
        return value_of(t, word).parts[0];
    }
}

Value translate_machine_op(Translator *t, LLVMValueRef call)
{
    Step step = {.op = checked_op(t, call)};
    if (step.op == OP_print && LLVMGetNumArgOperands(call) > EMIT_OPERANDS) {
        translate_print(t, call);
        return scalar(t, constant(0));
    }
    step.type = type_argument(t, call, EMIT_TYPE);
    step.from = type_argument(t, call, EMIT_FROM);
    step.type = step.type ? step.type : op_default_type(step.op);
    step.from = step.from ? step.from : step.type;
    check_types(t, step.op, step.type, step.from);

    const Form *form = ops[step.op].form;
    bool has_result = form->count > 0 && form->args[0].kind == ARG_RESULT;
    const ArgInfo *infos = form->args + has_result;
    unsigned most = form->count - has_result, given = LLVMGetNumArgOperands(call) - EMIT_OPERANDS;
    if (given > most)
        reject(t, "%s takes %u operands, not %u", ops[step.op].name, most, given);
    Operand args[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < most; i++)
        if (i < given)
            args[i] = argument(t, &step, &infos[i], LLVMGetOperand(call, EMIT_OPERANDS + i));
        else if (infos[i].preset == REQUIRED)
            reject(t, "%s lacks its operand %s", ops[step.op].name, infos[i].name);

    protect_updated_address(t, infos, args, given);
    if (has_result)
        return scalar(t, emit_result(t, step.op, step.type, step.from, args, given));
    emit_step(t, step.op, step.type, step.from, args, given);
    return scalar(t, constant(0));
}

Value translate_routine(Translator *t, LLVMValueRef call)
{
    const char *name = ir_string(LLVMGetOperand(call, EMIT_MNEMONIC));
    const Routine *routine = name ? routine_named(name) : NULL;
    unsigned given = LLVMGetNumArgOperands(call) - EMIT_OPERANDS;
    if (!routine || routine->operands != given)
        reject(t, "there is no routine %s of %u operands", name ? name : "with no name", given);
    Operand *args = NEW_ARRAY(t->pool, Operand, given);
    for (unsigned i = 0; i < given; i++)
        args[i] = operand(t, call, EMIT_OPERANDS + i);
    emit_step(t, ROUTINE_STAND_IN, type_argument(t, call, EMIT_TYPE),
              type_argument(t, call, EMIT_FROM), args, given);
    vec_last(t->out)->routine = routine;
    return scalar(t, constant(0));
}

Value translate_marker(Translator *t, LLVMValueRef call)
{
    if (t->core != CORE_AIV)
        reject(t, "a cube core cannot run a vector function");
    emit_step(t, ir_machine_op(call), DT_NONE, DT_NONE, NULL, 0);
    return scalar(t, constant(0));
}
