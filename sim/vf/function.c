#include "sim/vf/function.h"

#include "isa/alu.h"
#include "sim/output.h"
#include "sim/vf/state.h"

#include <assert.h>
#include <stddef.h>

static void vf_print(VfUnit *unit, const VfStep *s)
{
    output_print(vf_of(unit)->core, s->pc, unit->scalars, s->at);
}

static VfEffect *const effects[OP_COUNT] = {
    [OP_print] = vf_print,     [OP_ld] = vf_load_scalar,     [OP_ld_ub] = vf_load_scalar,
    [OP_st] = vf_store_scalar, [OP_st_ub] = vf_store_scalar,
#define VF_OP(name, unit, form, types, effect, description) [OP_vf_##name] = vf_##effect,
#include "isa/vf_ops.def"
};

bool *vf_outer_registers(Pool *pool, const Program *program, size_t params)
{
    bool *outer = NEW_ARRAY(pool, bool, program->registers);
    memset(outer, true, params);
    for (uint32_t pc = 0; pc < program->length;) {
        const Insn *insn = &program->insns[pc];
        if (insn_has_result(insn))
            outer[insn->args[0].value] = true;
        pc = insn->op == OP_vf_begin ? (uint32_t)insn->args[0].value : pc + 1;
    }
    return outer;
}

typedef struct {
    Pool *pool;
    VfFunction *function;
    const bool *outer;
    uint32_t first_pc;
    Map slots;
} Preparation;

static uint32_t add_slot(const Preparation *p, RegisterFile file, uint64_t preset)
{
    vec_push(p->pool, &p->function->presets, preset);
    vec_push(p->pool, &p->function->files, file);
    return (uint32_t)p->function->files.len - 1;
}

static uint32_t slot_for(Preparation *p, RegisterFile file, Operand operand)
{
    bool is_constant = operand.kind != OPERAND_REGISTER;
    if (operand.kind == OPERAND_LABEL)
        return (uint32_t)operand.value - p->first_pc;
    if (is_constant && file == FILE_MASK)
        return SLOT_ALL;
    uint64_t key[] = {is_constant, operand.value}, *slot = map_slot(&p->slots, key, sizeof key);
    if (*slot)
        return (uint32_t)*slot;
    *slot = add_slot(p, file, is_constant ? operand.value : 0);
    if (!is_constant && p->outer[operand.value])
        vec_push(p->pool, &p->function->inputs,
                 (VfInput){(uint32_t)*slot, (uint32_t)operand.value, false});
    return (uint32_t)*slot;
}

/* The member of the step for an operand of this name; NULL if it goes only by position. */
static uint32_t *role_of(VfStep *s, const ArgInfo *info)
{
#define ROLE(member, names) {offsetof(VfStep, member), names}
    static const struct {
        size_t offset;
        const char *names;
    } roles[] = {
        ROLE(dst, "dst dst0 result"),
        ROLE(dst1, "dst1"),
        ROLE(carry, "carry"),
        ROLE(a, "a"),
        ROLE(b, "b index"),
        ROLE(carry_in, "carry_in"),
        ROLE(mask, "mask"),
        ROLE(ureg, "ureg"),
        ROLE(address, "address"),
        ROLE(offset, "offset"),
        ROLE(block_stride, "block_stride"),
        ROLE(repeat_stride, "repeat_stride"),
        ROLE(scalar, "scalar count size value"),
        ROLE(merging, "mode"),
        ROLE(post, "post"),
        ROLE(saturate, "saturate"),
        ROLE(part, "part"),
    };
#undef ROLE
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (word_index(roles[i].names, info->name, strlen(info->name)) >= 0)
            return (uint32_t *)((char *)s + roles[i].offset);
    return info->kind == ARG_CHOICE ? &s->choice : NULL;
}

static void prepare_step(Preparation *p, VfStep *s, const Insn *insn, uint32_t pc)
{
    const Form *form = ops[insn->op].form;
    assert(form->count <= VF_MAX_OPERANDS);
    *s = (VfStep){effects[insn->op], insn, pc, MAX(dtype_size(insn->type), 1), .mask = SLOT_ALL};
    for (unsigned i = 0; i < form->count; i++) {
        const ArgInfo *info = &form->args[i];
        uint32_t *role = role_of(s, info);
        s->at[i] = slot_for(p, arg_file(info->kind), insn->args[i]);
        if (role)
            *role = info->kind == ARG_CHOICE || role == &s->part ? (uint32_t)insn->args[i].value
                                                                 : s->at[i];
    }
}

static bool is_scalar_load(const VfStep *s)
{
    return s->effect == vf_load_scalar;
}

static bool heeds_values(const VfStep *s)
{
    FormId form = ops[s->insn->op].form->id;
    return is_scalar_load(s) || s->carry || form == FORM_ID_VfCompare ||
           form == FORM_ID_VfCompareScalar || form == FORM_ID_VfMaskLoad ||
           form == FORM_ID_VfMaskFromData || form == FORM_ID_VfGather ||
           form == FORM_ID_VfScatter || form == FORM_ID_VfPermute;
}

/* Marks what the step must read to steer, or to compute what does. Returns whether any is new. */
static bool mark_steering(const VfStep *s, bool *steers)
{
    const Form *form = ops[s->insn->op].form;
    bool matters = form->id == FORM_ID_Branch || (insn_has_result(s->insn) && steers[s->dst]) ||
                   (s->post && steers[s->address ? s->address : s->scalar]);
    bool grew = false;
    for (unsigned i = 0; i < form->count; i++) {
        if (form->args[i].kind != ARG_LABEL && (matters || s->at[i] == s->block_stride)) {
            grew |= !steers[s->at[i]];
            steers[s->at[i]] = true;
        }
    }
    return grew;
}

static void find_steering(VfFunction *function, Pool *scope)
{
    bool *steers = NEW_ARRAY(scope, bool, function->files.len);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = function->length; i-- > 0;)
            grew |= mark_steering(&function->steps[i], steers);
    }
    vec_each (input, &function->inputs)
        input->steers = steers[input->slot];
    for (const VfStep *s = function->steps; s < function->steps + function->length; s++)
        function->steered_by_loads |= is_scalar_load(s) && steers[s->dst];
}

VfFunction *vf_function_new(Pool *pool, const Program *program, const bool *outer, uint32_t begin)
{
    VfFunction *function = NEW(pool, VfFunction);
    Preparation p = {pool, function, outer, begin + 1, {.pool = pool_new(pool)}};
    function->length = (uint32_t)program->insns[begin].args[0].value - p.first_pc;
    function->steps = NEW_ARRAY(pool, VfStep, function->length);
    function->cost_numbers.pool = pool;
    while (function->files.len < FIRST_SLOT)
        add_slot(&p, FILE_SCALAR, 0);
    for (uint32_t i = 0; i < function->length; i++) {
        VfStep *s = &function->steps[i];
        prepare_step(&p, s, &program->insns[p.first_pc + i], p.first_pc + i);
        function->loads_scalars |= is_scalar_load(s);
        function->heeds_values |= heeds_values(s);
    }
    find_steering(function, p.slots.pool);
    pool_free(p.slots.pool);
    return function;
}

const VfStep *vf_scalar_step(const VfFunction *function, const VfStep *s, uint64_t *scalars)
{
    const Insn *insn = s->insn;
    const uint32_t *at = s->at;
    if (ops[insn->op].group == GROUP_ARITHMETIC)
        return alu_compute(insn, scalars[at[1]], scalars[at[2]], scalars[at[3]], &scalars[at[0]])
                   ? s + 1
                   : NULL;
    if (ops[insn->op].form->id == FORM_ID_Branch)
        return alu_branches(insn, scalars[at[0]], scalars[at[1]]) ? &function->steps[at[2]] : s + 1;
    return insn->op == OP_jmp ? &function->steps[at[0]] : NULL;
}

void vf_post_update(const VfStep *s, uint64_t *scalars)
{
    uint64_t count = scalars[s->scalar] & UINT32_MAX;
    if (s->insn->op == OP_vf_plt)
        scalars[s->scalar] = count - MIN(count, VF_BYTES / s->size);
    else if (s->insn->op == OP_vf_pstu)
        scalars[s->address] += VF_BYTES / 8 / s->size;
    else if (s->insn->op != OP_vf_vstur) /* the others have one of the three */
        scalars[s->address] += scalars[s->offset] + 32 * scalars[s->repeat_stride] + count;
}
