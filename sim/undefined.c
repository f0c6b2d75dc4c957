#include "sim/undefined.h"

#include "sim/findings.h"
#include "sim/flow.h"
#include "sim/races.h"
#include "sim/storage.h"
#include "sim/wording.h"

static uint32_t origin_number(Launch *launch, Origin origin)
{
    /* One atomic can be both kinds of origin, with bytes and without. */
    uint32_t key[] = {id_kind(origin.place.core), origin.place.pc,
                      2 * origin.memory + (origin.bytes.start < origin.bytes.end)};
    uint64_t *number = map_slot(&launch->origin_numbers, key, sizeof key);
    if (!*number) {
        vec_push(launch->pool, &launch->origins, origin);
        *number = launch->origins.len;
    }
    return (uint32_t)*number;
}

static bool is_counter(const Launch *launch, uint32_t origin)
{
    const Range *bytes = &launch->origins.at[origin - 1].bytes;
    return bytes->start == bytes->end;
}

/* Bytes that an instruction left undefined pass on its origin; others start one. */
static uint32_t origin_of_span(Core *core, uint32_t pc, const Span *span, RegionUse *gm,
                               uint32_t handle)
{
    gm = span->memory == MEM_GM ? gm : NULL;
    Range gap = defined_first_gap(storage_defined(core, gm, span->memory), span);
    uint64_t end;
    Records past = history_at(gm ? gm->history : core->history[span->memory], gap.start, &end);
    for (size_t i = past.len; i-- > 0;)
        if (past.at[i].origin && past.at[i].kind != RECORD_CLOBBERED)
            return past.at[i].origin;
    return origin_number(core->launch, (Origin){{core->id, pc, 0}, span->memory, gm, handle, gap});
}

uint32_t undefined_read(Core *core, uint32_t pc, const Span *span, uint32_t handle)
{
    if (!defined_all(&core->defined[span->memory], span))
        return origin_of_span(core, pc, span, NULL, handle);
    Range past_buffer = {(uint64_t)span->start, (uint64_t)span_end(span)};
    return origin_number(core->launch,
                         (Origin){{core->id, pc, 0}, span->memory, NULL, handle, past_buffer});
}

uint32_t undefined_register(Core *core, uint32_t pc)
{
    return origin_number(core->launch, (Origin){{core->id, pc, 0}, MEM_COUNT, .bytes = {0, 1}});
}

uint32_t undefined_scalar_register(const Core *core, uint32_t reg)
{
    uint32_t origin = core->taints[reg].origin;
    return origin && !is_counter(core->launch, origin) ? origin : 0;
}

static bool is_input(const Work *work, const Span *span)
{
    return span->access & ACCESS_READ ||
           (span->memory == MEM_GM && modes_atomic_type(&work->task.modes));
}

uint32_t undefined_origin(Core *core, const Order *order, const Work *work)
{
    vec_each (span, &core->launch->footprint.spans)
        if (is_input(work, span) &&
            !defined_all(storage_defined(core, work->gm, span->memory), span))
            return origin_of_span(core, order->pc, span, work->gm, work_handle(work, span));
    return work->origin;
}

static void spread_undefined(Core *core, const Work *work, const Memories *memories)
{
    const Footprint *footprint = &core->launch->footprint;
    Memories shadows = {0};
    vec_each (span, &footprint->spans) {
        Defined *defined = storage_defined(core, work->gm, span->memory);
        defined_expose(defined, span);
        shadows.base[span->memory] = defined->shadow;
    }
    effect_propagate(core->launch->device->workspace, &work->task, memories, &shadows);
    vec_each (span, &footprint->spans) {
        if (!(span->access & ACCESS_WRITE))
            continue;
        span_each_run (at, span)
            memset(shadows.base[span->memory] + at, 0xff, work->origin ? span->length : 0);
        defined_absorb(storage_defined(core, work->gm, span->memory), span);
        if (span->memory == MEM_GM)
            work->gm->has_garbage = true;
    }
}

void undefined_propagate(Core *core, const Work *work, const Memories *memories, uint32_t origin)
{
    if (origin) {
        spread_undefined(core, work, memories);
        return;
    }
    vec_each (span, &core->launch->footprint.spans)
        if (span->access & ACCESS_WRITE)
            defined_set(storage_defined(core, work->gm, span->memory), span);
}

Taint undefined_load(Core *core, const Span *span, RegionUse *gm, uint32_t handle)
{
    Defined *defined = storage_defined(core, gm, span->memory);
    Taint taint = {0};
    if (defined_all(defined, span))
        return taint;
    defined_expose(defined, span);
    memcpy(&taint.bits, defined->shadow + span->start, span->length);
    taint.origin = origin_of_span(core, core->pc, span, gm, handle);
    return taint;
}

void undefined_store(Core *core, const Span *span, RegionUse *gm, Taint taint)
{
    Defined *defined = storage_defined(core, gm, span->memory);
    if (!taint.bits || is_counter(core->launch, taint.origin)) {
        defined_set(defined, span);
        return;
    }
    defined_expose(defined, span);
    memcpy(defined->shadow + span->start, &taint.bits, span->length);
    defined_absorb(defined, span);
    if (gm)
        gm->has_garbage = true;
}

Taint operand_taint(const Core *core, unsigned i)
{
    const Insn *insn = &core->program->insns[core->pc];
    bool is_register = i < ops[insn->op].form->count && insn->args[i].kind == OPERAND_REGISTER;
    return core->taints && is_register ? core->taints[insn->args[i].value] : (Taint){0};
}

void taint_result(Core *core, Taint taint)
{
    if (!core->taints && taint.bits)
        core->taints = NEW_ARRAY(core->pool, Taint, core->program->registers);
    if (core->taints)
        core->taints[core->program->insns[core->pc].args[0].value] =
            taint.bits ? taint : (Taint){0};
}

Taint counter_taint(Core *core)
{
    return (Taint){UINT64_MAX, origin_number(core->launch, (Origin){.place = here(core)})};
}

void undefined_decides(Core *core, uint32_t pc, uint32_t origin, const char *use)
{
    Launch *launch = core->launch;
    uint32_t key[] = {origin, core->kind, pc, core->id};
    if ((*map_slot(&launch->origin_numbers, key, sizeof key))++ == 0)
        vec_push(launch->pool, &launch->doubts, (Doubt){origin, {core->id, pc, 0}, use});
}

static void note_use(Core *core, Taint taint, const char *use)
{
    if (taint.bits)
        undefined_decides(core, core->pc, taint.origin, use);
}

void undefined_check_offsets(Core *core, const Order *order, const Work *work)
{
    if (work->task.op != OP_vgather && work->task.op != OP_vgatherb)
        return;
    vec_each (span, &core->launch->footprint.spans)
        if (span_steers(span, &work->task) && !defined_all(&core->defined[MEM_UB], span))
            undefined_decides(core, order->pc,
                              undefined_read(core, order->pc, span, work->handles[span->operand]),
                              "an address");
}

/* Bit-exact where programs pick fields out of a word that is partly padding. */
static uint64_t result_bits(const Core *core, const Insn *insn)
{
    uint64_t a = operand_taint(core, 1).bits, b = operand_taint(core, 2).bits;
    bool is_signed = dtypes[insn->from].class == CLASS_SIGNED;
    uint64_t extended = is_signed ? (uint64_t)sign_extend(a, dtypes[insn->from].bits)
                                  : a & low_bits(dtypes[insn->from].bits);
    bool integers = !dtype_is_float(insn->type) && !dtype_is_float(insn->from);
    switch (insn->op) {
    case OP_mov:
    case OP_xor:
        return a | b;
    case OP_and:
        return (a & b) | (a & operand(core, 2)) | (b & operand(core, 1));
    case OP_or:
        return (a & b) | (a & ~operand(core, 2)) | (b & ~operand(core, 1));
    case OP_shl:
        return b ? UINT64_MAX : a << operand(core, 2) % 64;
    case OP_shr:
        return b           ? UINT64_MAX
               : is_signed ? (uint64_t)((int64_t)extended >> operand(core, 2) % 64)
                           : extended >> operand(core, 2) % 64;
    case OP_sel:
        return a ? UINT64_MAX : operand_taint(core, operand(core, 1) ? 2 : 3).bits;
    case OP_cvt:
        return integers ? extended : extended ? UINT64_MAX : 0;
    case OP_add:
    case OP_sub:
    case OP_mul:
        if (integers)
            return (a | b) | -(a | b); /* a carry only goes up */
        /* fall through */
    default:
        if (!(extended | (b & low_bits(dtypes[insn->type].bits)) | operand_taint(core, 3).bits))
            return 0;
        return ops[insn->op].form->id == FORM_ID_Compare ? 1 : UINT64_MAX;
    }
}

void undefined_step(Core *core)
{
    const Insn *insn = &core->program->insns[core->pc];
    const OpInfo *op = &ops[insn->op];
    uint32_t origin = 0;
    for (unsigned i = insn_has_result(insn); i < op->form->count; i++) {
        Taint taint = operand_taint(core, i);
        ArgKind kind = op->form->args[i].kind;
        origin = origin && !is_counter(core->launch, origin) ? origin
                 : taint.origin                              ? taint.origin
                                                             : origin;
        if (op->form->id == FORM_ID_Branch)
            note_use(core, (Taint){taint.bits & low_bits(dtypes[insn->type].bits), taint.origin},
                     "a branch");
        else if (op->group != GROUP_ARITHMETIC && insn->op != OP_print && kind != ARG_TYPED &&
                 kind != ARG_SOURCE)
            note_use(core, taint,
                     kind == ARG_ADDRESS || op->group == GROUP_MEMORY ? "an address"
                                                                      : "an operand");
    }
    if (op->group == GROUP_ARITHMETIC)
        taint_result(core,
                     (Taint){result_bits(core, insn) & low_bits(dtypes[insn->type].bits), origin});
    else if (insn_has_result(insn) && op->form->id != FORM_ID_Load)
        taint_result(core, (Taint){0});
}

uint32_t undefined_scalar_operand(const Core *core)
{
    const Insn *insn = &core->program->insns[core->pc];
    const Form *form = ops[insn->op].form;
    for (unsigned i = 0; i < form->count; i++) {
        Taint taint = operand_taint(core, i);
        bool is_number = form->args[i].kind == ARG_TYPED || form->args[i].kind == ARG_SOURCE;
        if (is_number && taint.bits & low_bits(dtypes[insn->from].bits) &&
            !is_counter(core->launch, taint.origin))
            return taint.origin;
    }
    return 0;
}

static Pipe pipe_at(const Launch *launch, Place place)
{
    return ops[place_insn(launch, place)->op].pipe;
}

/* Returns the finding if it is new, for the caller to finish. */
static Finding *report_undefined(Launch *launch, uint32_t number, Place use)
{
    const Origin *origin = &launch->origins.at[number - 1];
    if (findings_has_race(launch, origin->place))
        return NULL;
    launch->tick++;
    Finding *f = finding_open(launch, RULE_UNINITIALIZED_READ, ASC_ERROR, use, origin->place, 0);
    if (!f)
        return NULL;
    if (origin->memory == MEM_COUNT) {
        finding_say(f, "lanes of a register that were never written ");
        finding_site(f, origin->place, PIPE_V, "read", "reads a register that holds no value");
        finding_advise(f, "set the register earlier in the same vector function");
        return f;
    }
    f->memory = memory_name(origin->memory);
    f->buffer = storage_name(launch, origin->gm, origin->handle);
    finding_say(f, "bytes of %s that were never written ",
                name_or_memory(f->buffer, origin->memory));
    finding_site(f, origin->place, pipe_at(launch, origin->place), "read",
                 "%s reads %s, which holds no value", pipe_name(pipe_at(launch, origin->place)),
                 bytes_name(launch, origin->memory, origin->gm, (int64_t)origin->bytes.start,
                            (int64_t)origin->bytes.end));
    finding_advise(
        f, origin->gm
               ? "initialise the tensor before the launch, or write it first"
               : "write those bytes first, or shorten the access so that it leaves them out");
    return f;
}

static void report_doubt(Launch *launch, const Doubt *doubt)
{
    Place source = launch->origins.at[doubt->origin - 1].place;
    Finding *f;
    if (!is_counter(launch, doubt->origin)) {
        if ((f = report_undefined(launch, doubt->origin, doubt->place)))
            finding_say(f, "decide %s", doubt->use);
    } else if ((f = finding_open(launch, RULE_ONE_OUTCOME, ASC_NOTE, doubt->place, source, 0))) {
        bool is_clock = place_insn(launch, source)->op == OP_get_sys_cnt;
        finding_say(f, "%s decides %s, so only one outcome was checked",
                    is_clock ? "the system counter" : "the result of an atomic", doubt->use);
        finding_site(f, source, PIPE_S, "read", "reads %s",
                     is_clock ? "the counter" : "whatever other cores have left");
    }
    if (f)
        finding_site(f, doubt->place, pipe_at(launch, doubt->place), "", "%s depends on it",
                     doubt->use);
}

/* The last write of undefined bytes in this past, if any; and whether it was read back. */
static const Record *garbage_writer(Records past, bool *read_back)
{
    const Record *writer = NULL;
    for (const Record *record = past.at; record < past.at + past.len; record++) {
        writer = record->origin ? record : writer;
        *read_back = record->kind == RECORD_READ || (*read_back && !record->origin);
    }
    return writer;
}

/* Nonzero once the instruction is known to write scratch, which the launch reads back. */
static uint64_t *scratch_mark(Map *scratch, const Record *writer)
{
    uint32_t key[] = {id_kind(writer->core), writer->pc};
    return map_slot(scratch, key, sizeof key);
}

static void check_output(Launch *launch, RegionUse *gm)
{
    Map scratch = {.pool = launch->pool};
    bool read_back = false;
    for (uint64_t at = 0, end; at < gm->region->size; at = end) {
        const Record *writer = garbage_writer(history_at(gm->history, at, &end), &read_back);
        if (writer)
            *scratch_mark(&scratch, writer) |= read_back;
    }
    for (uint64_t at = 0, end; at < gm->region->size; at = end) {
        const Record *writer = garbage_writer(history_at(gm->history, at, &end), &read_back);
        if (!writer || *scratch_mark(&scratch, writer))
            continue;
        Span span = span_of(MEM_GM, ACCESS_READ, at, MIN(end, gm->region->size) - at);
        Range gap = defined_first_gap(&gm->region->defined, &span);
        Finding *f = gap.end > gap.start
                         ? report_undefined(launch, writer->origin, record_place(writer))
                         : NULL;
        if (!f)
            continue;
        finding_say(f, "reach the output %s", name_or_memory(gm->name, MEM_GM));
        finding_site(f, record_place(writer), lane_pipe(writer->lane), "write",
                     "leaves %s undefined",
                     bytes_name(launch, MEM_GM, gm, (int64_t)gap.start, (int64_t)gap.end));
    }
}

void undefined_finish(Launch *launch)
{
    if (launch->ending == ASC_HUNG) /* what a blocked pipe should have written is missing */
        return;
    vec_each (doubt, &launch->doubts)
        report_doubt(launch, doubt);
    vec_each (gm, &launch->regions)
        if ((*gm)->has_garbage && !strcasestr((*gm)->name, "workspace"))
            check_output(launch, *gm);
}
