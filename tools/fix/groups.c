#include "tools/fix/groups.h"

enum { IDS = 8 };

Unit *leader_of(Unit *unit)
{
    while (unit->leader != unit)
        unit = unit->leader;
    return unit;
}

/* NULL stands for sync that cannot be removed. */
static void join(Unit *a, Unit *b)
{
    if (a && b)
        leader_of(b)->leader = leader_of(a);
    else if (a || b)
        (a ? a : b)->must_stay = true;
}

static Unit *unit_for(Pruner *p, const Statement *statement)
{
    uint64_t *known = map_slot(&p->by_statement, &statement, sizeof(const Statement *));
    if (!*known) {
        Unit *unit = NEW(p->pool, Unit);
        *unit = (Unit){.statement = statement, .leader = unit};
        *known = (uintptr_t)unit;
        vec_push(p->pool, &p->units, unit);
    }
    return (Unit *)(uintptr_t)*known;
}

static void list_units(Pruner *p, size_t index, CoreKind core)
{
    Subject *launch = &p->launches.at[index];
    const Code *code = &launch->replay->kernel->code[core];
    launch->units[core] = NEW_ARRAY(p->pool, Unit *, code->insns.len);
    for (uint32_t pc = 0; pc < code->insns.len; pc++) {
        Opcode op = code->insns.at[pc].op;
        const Statement *statement =
            is_sync_in_core(op) ? sync_statement(launch->replay, core, pc) : NULL;
        if (!statement)
            continue;
        Unit *unit = launch->units[core][pc] = unit_for(p, statement);
        unit->must_stay |= ops[op].form->id == FORM_ID_Mutex;
        vec_push(p->pool, &unit->uses, (Use){index, core, pc});
    }
}

/* In a clean launch, a flag's sets and waits alternate, whichever comes first. */
static void pair_up(const Subject *launch, const Deeds *deeds)
{
    const Deed *unpaired[PIPE_COUNT][PIPE_COUNT][IDS] = {0};
    vec_each (deed, deeds) {
        Unit **units = launch->units[deed->core_kind], *unit = units[deed->pc];
        if (unit) {
            unit->has_run = true;
            unit->drains |= deed->kind == DEED_DRAIN;
        }
        if (deed->kind != DEED_SET && deed->kind != DEED_WAIT)
            continue;
        const Deed **other = &unpaired[deed->from][deed->to][deed->id];
        if (*other)
            join(units[(*other)->pc], unit);
        *other = *other ? NULL : deed;
    }
}

/* That the end of a kernel drains its pipes is only our assumption, so a last barrier stays, unless
 * it also stands between accesses. */
static void keep_last_barrier(const Subject *launch, const Deeds *deeds)
{
    size_t end = deeds->len;
    while (end > 0 && deeds->at[end - 1].kind != DEED_ACCESS)
        end--;
    for (size_t i = end; i < deeds->len; i++) {
        Unit *unit = launch->units[deeds->at[i].core_kind][deeds->at[i].pc];
        bool ran_before = false;
        for (size_t j = 0; unit && j < end && !ran_before; j++)
            ran_before = deeds->at[j].pc == deeds->at[i].pc;
        if (unit && unit->drains && !ran_before) {
            unit->must_stay = true;
            return;
        }
    }
}

const Insn *insn_of(const Pruner *p, const Use *use)
{
    return &p->launches.at[use->launch].replay->kernel->code[use->core].insns.at[use->pc];
}

static bool may_share_a_flag(const Insn *a, const Insn *b)
{
    bool may = ops[a->op].form->id == FORM_ID_Flag && ops[b->op].form->id == FORM_ID_Flag;
    for (unsigned i = 0; may && i < ops[a->op].form->count; i++)
        may = a->args[i].kind != OPERAND_CONSTANT || b->args[i].kind != OPERAND_CONSTANT ||
              a->args[i].value == b->args[i].value;
    return may;
}

/* A flag that never ran may be the partner of one that did, in some other launch. */
static void keep_partners_of(const Pruner *p, const Unit *idle)
{
    vec_each (unit, &p->units)
        (*unit)->must_stay |=
            may_share_a_flag(insn_of(p, idle->uses.at), insn_of(p, (*unit)->uses.at));
}

Measure measure_of(const AscResult *result, const Inquiry *inquiry)
{
    Measure measure = {result->cycles, inquiry->automatic_syncs, result->ending != ASC_FINISHED};
    for (size_t i = 0; i < result->finding_count; i++)
        measure.findings += result->findings[i].count;
    return measure;
}

Pruner pruner_of(Pool *pool, const Trials *trials)
{
    Pruner p = {pool, .by_statement.pool = pool};
    vec_each (trial, trials)
        for (size_t i = 0; i < (*trial)->launches.len; i++) {
            Replay *replay = replay_new(pool, *trial, i);
            Measure measure = measure_of(replay->result, &replay->inquiry);
            vec_push(pool, &p.launches, (Subject){replay, {0}, measure, measure});
            for (CoreKind core = 0; core < CORE_KINDS; core++)
                list_units(&p, p.launches.len - 1, core);
            vec_each (deeds, &replay->inquiry.deeds) {
                pair_up(vec_last(&p.launches), deeds);
                keep_last_barrier(vec_last(&p.launches), deeds);
            }
        }
    vec_each (unit, &p.units)
        if (!(*unit)->has_run)
            keep_partners_of(&p, *unit);
    return p;
}
