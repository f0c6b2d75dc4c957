#include "sim/flow.h"

#include "base/util.h"

unsigned flow_successors(const Program *program, uint32_t pc, uint32_t next[2])
{
    const Insn *insn = &program->insns[pc];
    if (insn->op == OP_ret || insn->op == OP_trap || insn->op == OP_unsupported)
        return 0;
    next[0] =
        insn->op == OP_jmp || insn->op == OP_vf_begin ? (uint32_t)insn->args[0].value : pc + 1;
    if (insn->op == OP_call)
        next[1] = (uint32_t)insn->args[0].value;
    else if (ops[insn->op].form->id == FORM_ID_Branch)
        next[1] = (uint32_t)insn->args[2].value;
    else
        return 1;
    return 2;
}

static bool reads_any(const Insn *insn, const bool *registers)
{
    if (insn->op == OP_vf_begin)
        while ((++insn)->op != OP_vf_end)
            if (reads_any(insn, registers))
                return true;
    for (unsigned i = insn_has_result(insn); i < ops[insn->op].form->count; i++)
        if (insn->args[i].kind == OPERAND_REGISTER && registers[insn->args[i].value])
            return true;
    return false;
}

/* Whether the function that starts at `entry` has the instruction, leaving its callees aside. */
static bool function_has(const Program *program, Pool *pool, uint32_t entry, uint32_t wanted)
{
    bool *seen = NEW_ARRAY(pool, bool, program->length);
    Vec(uint32_t) stack = {0};
    vec_push(pool, &stack, entry);
    while (stack.len > 0 && !seen[wanted]) {
        uint32_t pc = stack.at[--stack.len], next[2];
        unsigned n = seen[pc] ? 0 : flow_successors(program, pc, next);
        seen[pc] = true;
        for (n = program->insns[pc].op == OP_call ? MIN(n, 1) : n; n-- > 0;)
            vec_push(pool, &stack, next[n]);
    }
    bool has = seen[wanted];
    pool_release(seen);
    return has;
}

/* A point on a way from a load. The way back from a call that it has entered is the step over. */
typedef struct {
    uint32_t pc;
    bool in_callee;
} Stop;

typedef Vec(Stop) Stops;

static void add_next_stops(const Program *program, Pool *pool, Stops *stops, Stop from)
{
    Opcode op = program->insns[from.pc].op;
    uint32_t next[2];
    for (unsigned n = flow_successors(program, from.pc, next); n-- > 0;)
        vec_push(pool, stops, ((Stop){next[n], from.in_callee || (op == OP_call && n == 1)}));
    if (op != OP_ret || from.in_callee)
        return;
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const Insn *call = &program->insns[pc];
        if (call->op == OP_call &&
            function_has(program, pool, (uint32_t)call->args[0].value, from.pc))
            vec_push(pool, stops, ((Stop){pc + 1, false}));
    }
}

bool flow_load_is_consumed(const Program *program, Pool *pool, uint32_t load, uint32_t later)
{
    Pool *scope = pool_new(pool);
    bool *derived = NEW_ARRAY(scope, bool, program->registers);
    bool *seen = NEW_ARRAY(scope, bool, 2 * (size_t)program->length);
    Stops stops = {0};
    derived[program->insns[load].args[0].value] = true;
    vec_push(scope, &stops, ((Stop){load + 1, false}));

    bool consumed = true;
    for (size_t i = 0; i < stops.len && consumed; i++) {
        Stop stop = stops.at[i];
        const Insn *insn = &program->insns[stop.pc];
        if (seen[2 * stop.pc + stop.in_callee])
            continue;
        seen[2 * stop.pc + stop.in_callee] = true;
        if (reads_any(insn, derived)) {
            if (ops[insn->op].group != GROUP_ARITHMETIC)
                continue;
            derived[insn->args[0].value] = true;
        }
        consumed = stop.pc != later;
        add_next_stops(program, scope, &stops, stop);
    }
    pool_free(scope);
    return consumed;
}
