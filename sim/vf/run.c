/* run.c - from the dispatch of a vector function to its last instruction. */
#include "pipes/job.h"
#include "pipes/vf/cost.h"
#include "sim/core.h"
#include "sim/findings.h"
#include "sim/shuffle.h"
#include "sim/undefined.h"
#include "sim/values.h"
#include "sim/vf/state.h"
#include "sim/wording.h"

#include <inttypes.h>

enum {
    EFFECT_WEIGHT = 32,       /* against the instruction limit, in scalar instructions */
    MAX_FLOWS = 1 << 15,      /* that are kept before the accesses so far are judged */
    MAX_COSTS = 1 << 12,      /* that are kept for one function */
    MAX_TIMED_STEPS = 1 << 24 /* so that timing an endless function ends */
};

typedef struct {
    uint64_t value;
    uint32_t origin;
} Argument;

struct VfCall {
    VfFunction *function;
    Modes modes;
    bool tainted;
    Argument arguments[]; /* one for each input */
};

static Vf *engine_of(Core *core)
{
    Launch *launch = core->launch;
    Program *program = core->program;
    if (program->vf)
        return program->vf;
    Vf *vf = NEW(launch->pool, Vf);
    vf->unit.pool = launch->pool;
    vf->unit.simd = launch->device->workspace->simd;
    vf->outer = vf_outer_registers(launch->pool, program, launch->kernel->params.len);
    vf->functions = NEW_ARRAY(launch->pool, VfFunction *, program->length);
    vf->ledger = ledger_new(launch->pool, core->defined[MEM_UB].size);
    return program->vf = vf;
}

VfCall *vf_capture(Core *core)
{
    Vf *vf = engine_of(core);
    VfFunction *function = vf->functions[core->pc];
    if (!function)
        function = vf->functions[core->pc] =
            vf_function_new(core->pool, core->program, vf->outer, core->pc);
    VfCall *call =
        function->spare_calls.len
            ? function->spare_calls.at[--function->spare_calls.len]
            : pool_alloc(core->pool, 1, sizeof *call + function->inputs.len * sizeof(Argument));
    *call = (VfCall){function, core->modes, false};
    for (size_t i = 0; i < function->inputs.len; i++) {
        uint32_t reg = function->inputs.at[i].reg;
        call->arguments[i] =
            (Argument){core->slots[reg], core->taints ? undefined_scalar_register(core, reg) : 0};
        call->tainted |= call->arguments[i].origin != 0;
    }
    return call;
}

static uint64_t *load_scalars(Vf *vf, const VfCall *call)
{
    const VfFunction *function = call->function;
    vec_reserve(vf->unit.pool, &vf->scalars, function->presets.len);
    memcpy(vf->scalars.at, function->presets.at, function->presets.len * sizeof(uint64_t));
    for (size_t i = 0; i < function->inputs.len; i++)
        vf->scalars.at[function->inputs.at[i].slot] = call->arguments[i].value;
    return vf->scalars.at;
}

/* What a scalar load would give now; 0 outside UB. */
static uint64_t peek(const Core *core, const VfStep *s, const uint64_t *scalars)
{
    uint64_t address = vf_address(s, scalars), value = 0;
    uint64_t offset =
        (uint64_t)(s->insn->op == OP_ld ? flat_offset(address) : local_offset(address));
    if (offset <= core->defined[MEM_UB].size - s->size)
        memcpy(&value, core->memories.base[MEM_UB] + offset, s->size);
    return value;
}

/* Follows only the scalar instructions, as timing must know the cost before V gets to run it. */
static Cost rehearse(const Core *core, const VfCall *call)
{
    const VfFunction *function = call->function;
    uint64_t *scalars = load_scalars(core->program->vf, call);
    Pool *scope = pool_new(core->pool);
    Scoreboard *board =
        scoreboard_new(scope, core->launch->device->chip->rates, function->presets.len);
    const VfStep *s = function->steps;
    for (unsigned steps = 0; s && steps < MAX_TIMED_STEPS; steps++) {
        if (!s->effect) {
            s = vf_scalar_step(function, s, scalars);
            continue;
        }
        if (s->insn->op != OP_print)
            scoreboard_issue(board, s, scalars);
        if (s->effect == vf_load_scalar)
            scalars[s->dst] = peek(core, s, scalars);
        if (s->post)
            vf_post_update(s, scalars);
        s++;
    }
    Cost cost = scoreboard_cost(board);
    pool_free(scope);
    return cost;
}

Cost vf_cost(const Core *core, const VfCall *call)
{
    VfFunction *function = call->function;
    uint64_t key = 0;
    for (size_t i = 0; i < function->inputs.len; i++)
        if (function->inputs.at[i].steers)
            key = mix64(key ^ call->arguments[i].value);
    const uint64_t *number = map_find(&function->cost_numbers, &key, sizeof key);
    if (number)
        return function->costs.at[*number];
    Cost cost = rehearse(core, call);
    if (!function->steered_by_loads && function->costs.len < MAX_COSTS) {
        *map_slot(&function->cost_numbers, &key, sizeof key) = function->costs.len;
        vec_push(core->pool, &function->costs, cost);
    }
    return cost;
}

static bool values_are_needed(const Vf *vf)
{
    const Values *values = vf->core->launch->values;
    bool needed = !values || vf->function->heeds_values;
    for (uint32_t i = 0; i < vf->function->length && !needed; i++)
        needed = values_needed(values, step_place(vf, &vf->function->steps[i]));
    return needed;
}

static void reset_registers(Vf *vf, const VfCall *call)
{
    const VfFunction *function = call->function;
    size_t slots = vf->unit.slots = function->files.len;
    vec_reserve(vf->unit.pool, &vf->registers, slots);
    vec_reserve(vf->unit.pool, &vf->unaligned, slots);
    VfRegister *registers = vf->unit.registers = vf->registers.at;
    for (size_t slot = 0; slot < slots; slot++) {
        VfRegister *r = &registers[slot];
        bool is_scalar = function->files.at[slot] == FILE_SCALAR;
        if (!is_scalar || slot < FIRST_SLOT)
            memset(&r->value, slot == SLOT_ALL ? 0xff : 0, sizeof r->value);
        r->undefined = is_scalar ? NO_BYTES : ALL_BYTES;
        r->origin = is_scalar ? 0 : ORIGIN_UNWRITTEN;
        r->ancestry = (Ancestry){0};
        vf->unaligned.at[slot] = (Unaligned){0};
    }
    for (size_t i = 0; i < function->inputs.len && call->tainted; i++) {
        VfRegister *r = &registers[function->inputs.at[i].slot];
        r->origin = call->arguments[i].origin;
        r->undefined = r->origin ? ALL_BYTES : NO_BYTES;
    }
}

static void begin(Vf *vf, Core *core, const Order *order, const VfCall *call)
{
    vf->core = core;
    vf->order = order;
    vf->function = call->function;
    vf->barrier = NULL;
    vf->wrote_ar = false;
    memset(vf->after_barriers, 0, sizeof vf->after_barriers);
    memset(vf->latest, 0, sizeof vf->latest);
    vec_reserve(vf->unit.pool, &vf->notes, call->function->length);
    memset(vf->notes.at, 0, call->function->length * sizeof *vf->notes.at);
    vf->unit.modes = &call->modes;
    vf->unit.skips_values = !values_are_needed(vf);
    vf->unit.scalars = load_scalars(vf, call);
    vf->unit.forgotten = 0;
    vf->unit.squeezed = UINT32_MAX;
    reset_registers(vf, call);
}

/* Scalars have flows only where one can be undefined, or come from a load. */
static void follow_scalars(Vf *vf, const VfStep *s)
{
    const OpInfo *op = &ops[s->insn->op];
    if (op->group == GROUP_ARITHMETIC) {
        Flow *flow = flow_new(&vf->unit, s, FLOW_LANES, s->at[0]);
        memcpy(flow->in, s->at + 1, sizeof flow->in);
        flow_follow(&vf->unit, flow);
        return;
    }
    for (unsigned i = 0; s->insn->op != OP_print && i < op->form->count; i++) {
        ArgKind kind = op->form->args[i].kind;
        bool branches = op->form->id == FORM_ID_Branch && kind == ARG_TYPED;
        if ((branches || kind == ARG_ADDRESS || kind == ARG_VALUE || kind == ARG_FIELD) &&
            vf->unit.registers[s->at[i]].origin)
            vf_doubt(vf, s, s->at[i],
                     branches     ? "a branch"
                     : s->address ? "an address"
                                  : "an operand");
    }
}

/* At the step that vf_scalar_step could not carry out. */
static void stop(Vf *vf, const VfStep *s)
{
    Launch *launch = vf->core->launch;
    if (s->insn->op == OP_unsupported)
        fail_at(launch, step_place(vf, s), ASC_UNSUPPORTED, "%s is not supported",
                launch->kernel->strings.at[s->insn->args[0].value]);
    if (s->insn->op != OP_vf_end) {
        report_error(launch, RULE_SCALAR_FAULT, step_place(vf, s), PIPE_V,
                     "integer division by zero");
        core_fault(vf->core);
    }
}

static void interpret(Vf *vf, bool follows_scalars)
{
    VfUnit *unit = &vf->unit;
    uint64_t effort = 0, steps = 0, limit = MIN(core_effort_left(vf->core), UINT32_MAX / 2);
    const VfStep *s, *next = vf->function->steps;
    do {
        s = next;
        steps++;
        if (unit->flows.len >= MAX_FLOWS)
            ledger_take(vf, true);
        if (follows_scalars)
            follow_scalars(vf, s);
        if (s->effect) {
            s->effect(unit, s);
            if (s->post)
                vf_post_update(s, unit->scalars);
            effort += EFFECT_WEIGHT;
            next = s + 1;
        } else if (++effort <= limit) {
            next = vf_scalar_step(vf->function, s, unit->scalars);
        } else {
            ledger_take(vf, true);
            ledger_close(vf); /* under --no-values, the loop may lack the value that ends it */
            fail_at(vf->core->launch, step_place(vf, s), ASC_LIMIT,
                    "a vector function of %s is still running after %" PRIu64
                    " instructions; if this is no endless loop, raise --max-instructions",
                    core_name(vf->core->launch, vf->core->id), steps);
        }
    } while (next);
    vf->core->pipe_effort += effort;
    vf->core->launch->instructions += steps;
    stop(vf, s);
}

void vf_run(Core *core, const Order *order, VfCall *call)
{
    Vf *vf = core->program->vf;
    core->launch->tick++;
    if (core->launch->shuffle)
        shuffle_settle_with_own(core, PIPE_V);
    begin(vf, core, order, call);
    interpret(vf, call->tainted || call->function->loads_scalars);
    vf_check_flushed(vf);
    ledger_take(vf, false);
    ledger_close(vf);
    vec_push(core->pool, &call->function->spare_calls, call);
}
