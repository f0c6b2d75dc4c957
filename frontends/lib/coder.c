#include "frontends/lib/coder.h"

#include "isa/alu.h"

#include <string.h>

enum { CHANGING = -1 };

Coder *coder_new(Pool *pool, Builder *b)
{
    Coder *c = NEW(pool, Coder);
    *c = (Coder){pool, b, builder_kernel(b)->family, .homes.pool = pool, .results.pool = pool};
    code_enter(c);
    return c;
}

void code_enter(Coder *c)
{
    vec_push(c->pool, &c->scopes, (CodeScope){.serial = ++c->serials});
}

void code_leave(Coder *c)
{
    c->scopes.len--;
}

static Operand pinned_in(Coder *c, Operand value, size_t depth)
{
    *map_slot(&c->homes, &value.value, sizeof value.value) =
        (uint64_t)c->scopes.at[depth].serial << 32 | depth;
    return value;
}

Operand code_pin(Coder *c, Operand value)
{
    return is_known(value) ? value : pinned_in(c, value, c->scopes.len - 1);
}

/* The outermost open scope in which the value is at hand and stays the same, or CHANGING. */
static int64_t depth_of(const Coder *c, Operand value)
{
    if (is_known(value))
        return 0;
    const uint64_t *home = map_find(&c->homes, &value.value, sizeof value.value);
    size_t depth = home ? (uint32_t)*home : SIZE_MAX;
    bool is_open = depth < c->scopes.len && c->scopes.at[depth].serial == *home >> 32;
    return is_open ? (int64_t)depth : CHANGING;
}

/* Moves the last instruction ahead of the outermost loop within scope `depth`. */
static size_t hoist(Coder *c, size_t depth)
{
    while (depth + 1 < c->scopes.len && !c->scopes.at[depth + 1].is_loop)
        depth++;
    if (depth + 1 < c->scopes.len)
        builder_move_last(c->b, c->scopes.at[depth + 1].start);
    for (size_t inner = depth + 1; inner < c->scopes.len; inner++)
        c->scopes.at[inner].start++;
    return depth;
}

Operand code_compute(Coder *c, Opcode op, DType type, DType from, Operand x, Operand y, Operand z)
{
    unsigned count = ops[op].form->count;
    Operand args[] = {constant(0), x, count > 2 ? y : constant(0), count > 3 ? z : constant(0)};
    uint64_t key[] = {op, type, from, 0, 0, 0, 0}, bits;
    int64_t depth = 0;
    for (unsigned i = 1; i < COUNT_OF(args); i++) {
        int64_t own = depth_of(c, args[i]);
        depth = own == CHANGING || depth == CHANGING ? CHANGING : MAX(depth, own);
        key[3] |= (uint64_t)!is_known(args[i]) << i;
        key[3 + i] = args[i].value;
    }
    Insn insn = {op, type, .from = from};
    if (key[3] == 0 && alu_compute(&insn, key[4], key[5], key[6], &bits))
        return constant(bits);
    const uint64_t *known = map_find(&c->results, key, sizeof key);
    Operand result = {OPERAND_REGISTER, known ? *known : 0};
    if (known && depth != CHANGING && depth_of(c, result) != CHANGING)
        return result;

    args[0] = result = builder_register(c->b);
    builder_emit(c->b, op, type, from, args, count);
    bool may_fault = (op == OP_div || op == OP_rem) && (!is_known(y) || y.value == 0);
    if (depth == CHANGING)
        return code_pin(c, result);
    *map_slot(&c->results, key, sizeof key) = result.value;
    return may_fault ? code_pin(c, result) : pinned_in(c, result, hoist(c, (size_t)depth));
}

Operand code_binary(Coder *c, Opcode op, Operand x, Operand y)
{
    if ((op == OP_add || op == OP_mul || op == OP_or || op == OP_and) && is_known(x)) {
        Operand first = x;
        x = y;
        y = first;
    }
    bool keeps_zero = op == OP_add || op == OP_sub || op == OP_or || op == OP_shl || op == OP_shr;
    if ((keeps_zero && is_known_as(y, 0)) || ((op == OP_mul || op == OP_div) && is_known_as(y, 1)))
        return code_snapshot(c, x);
    if (((op == OP_mul || op == OP_and) && is_known_as(y, 0)) ||
        (op == OP_rem && is_known_as(y, 1)))
        return constant(0);
    return code_compute(c, op, DT_S64, DT_S64, x, y, y);
}

Operand code_select(Coder *c, Operand condition, Operand x, Operand y)
{
    if (is_known(condition) || (x.kind == y.kind && x.value == y.value))
        return code_snapshot(c, condition.value ? x : y);
    return code_compute(c, OP_sel, DT_S64, DT_S64, condition, x, y);
}

Operand code_ceil_div(Coder *c, Operand x, int64_t unit)
{
    return code_div(c, code_add(c, x, number(unit - 1)), number(unit));
}

Operand code_round_up(Coder *c, Operand x, int64_t unit)
{
    return code_mul(c, code_ceil_div(c, x, unit), number(unit));
}

Operand code_round_down(Coder *c, Operand x, int64_t unit)
{
    return code_mul(c, code_div(c, x, number(unit)), number(unit));
}

Operand code_bit_width(Coder *c, Operand x)
{
    return code_sub(c, number(64), code_compute(c, OP_clz, DT_S64, DT_S64, x, x, x));
}

Operand code_step(Coder *c, Operand base, Operand count, Operand stride)
{
    return code_add(c, base, code_mul(c, count, stride));
}

Operand code_convert(Coder *c, DType to, DType from, Operand value)
{
    bool between_integers = !dtype_is_float(to) && !dtype_is_float(from);
    bool same_bits = dtypes[to].bits == dtypes[from].bits ||
                     (dtypes[to].bits > dtypes[from].bits && dtypes[from].class != CLASS_SIGNED);
    if (to == from || (between_integers && same_bits))
        return value;
    Operand rounding = constant(dtype_is_float(from) && !dtype_is_float(to) ? ROUND_TRUNC : 0);
    return code_compute(c, OP_cvt, to, from, value, rounding, rounding);
}

Operand code_variable(Coder *c, Operand initial)
{
    Operand variable = builder_register(c->b);
    code_assign(c, variable, initial);
    return variable;
}

void code_assign(Coder *c, Operand variable, Operand value)
{
    EMIT(c->b, OP_mov, DT_S64, variable, value);
}

Operand code_snapshot(Coder *c, Operand value)
{
    return depth_of(c, value) == CHANGING ? code_pin(c, code_variable(c, value)) : value;
}

/* Goes to `target` if the index has not passed the end, or with `inside` false if it has. */
static void test_index(Coder *c, const CodeBlock *loop, bool inside, Operand target)
{
    Operand low = loop->index, high = loop->end;
    bool is_signed = dtypes[loop->type].class == CLASS_SIGNED;
    if (is_signed && !is_known(loop->step)) {
        Operand zero = constant(0);
        Operand falls = code_compute(c, OP_slt, loop->type, loop->type, loop->step, zero, zero);
        low = code_select(c, falls, loop->end, loop->index);
        high = code_select(c, falls, loop->index, loop->end);
    } else if (is_signed && sign_extend(loop->step.value, dtypes[loop->type].bits) < 0) {
        low = loop->end;
        high = loop->index;
    }
    if (inside)
        EMIT(c->b, OP_blt, loop->type, low, high, target);
    else
        EMIT(c->b, OP_ble, loop->type, high, low, target);
}

/* 0 or 1 if the loop is known to run that often, 2 if more, and -1 if that is not known. */
static int few_trips(DType type, Operand start, Operand end, Operand step)
{
    if (!is_known(start) || !is_known(end) || !is_known(step) || dtypes[type].class != CLASS_SIGNED)
        return -1;
    unsigned bits = dtypes[type].bits;
    int64_t distance, stride = sign_extend(step.value, bits);
    if (__builtin_sub_overflow(sign_extend(end.value, bits), sign_extend(start.value, bits),
                               &distance))
        return -1;
    if (stride < 0)
        return distance >= 0 ? 0 : distance >= stride ? 1 : 2;
    return distance <= 0 ? 0 : distance <= stride ? 1 : 2;
}

CodeBlock code_loop(Coder *c, DType type, Operand start, Operand end, Operand step, bool jumped)
{
    int trips = few_trips(type, start, end, step);
    if (trips == 0 || (trips == 1 && !jumped))
        return (CodeBlock){.open = trips == 1, .index = start};
    size_t ahead = builder_position(c->b);
    CodeBlock loop = {true, true, code_variable(c, start), end, step, .type = type};
    loop.head = builder_label(c->b);
    loop.next = builder_label(c->b);
    loop.exit = builder_label(c->b);
    code_enter(c);
    vec_last(&c->scopes)->is_loop = true;
    vec_last(&c->scopes)->start = ahead;
    if (trips < 0)
        test_index(c, &loop, false, loop.exit);
    builder_place(c->b, loop.head);
    code_pin(c, loop.index);
    return loop;
}

CodeBlock code_branch(Coder *c, Operand condition, bool wanted)
{
    if (is_known(condition))
        return (CodeBlock){.open = (condition.value != 0) == wanted};
    CodeBlock branch = {true, true, .exit = builder_label(c->b)};
    EMIT(c->b, wanted ? OP_beq : OP_bne, DT_S64, condition, constant(0), branch.exit);
    code_enter(c);
    return branch;
}

CodeBlock code_function(Coder *c)
{
    CodeBlock function = {true, true, .next = builder_label(c->b), .exit = builder_label(c->b)};
    EMIT(c->b, OP_vf_begin, DT_NONE, function.exit);
    code_enter(c);
    return function;
}

void code_close(Coder *c, CodeBlock *block)
{
    block->open = false;
    if (!block->is_real)
        return;
    if (block->head.kind == OPERAND_LABEL) {
        builder_place(c->b, block->next);
        *map_slot(&c->homes, &block->index.value, sizeof block->index.value) = 0;
        EMIT(c->b, OP_add, block->type, block->index, block->index, block->step);
        test_index(c, block, true, block->head);
    } else if (block->next.kind == OPERAND_LABEL) {
        builder_emit(c->b, OP_vf_end, DT_NONE, DT_NONE, NULL, 0);
    }
    code_leave(c);
    builder_place(c->b, block->exit);
}

void code_report(Coder *c, const char *rule, const char *text, Operand x, Operand y)
{
    int choice = word_index(ops[OP_report].form->args[0].unit, rule, strlen(rule));
    EMIT(c->b, OP_report, DT_NONE, number(choice), builder_string(c->b, text), x, y);
}
