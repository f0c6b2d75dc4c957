/* trace.c - an interpreter for scalar code alone. Pipe instructions are recorded and not carried
 * out, so what a core loads from UB, or from GM that the launch writes, is unknown. */
#include "tests/model/trace.h"

#include "isa/alu.h"
#include "isa/footprint.h"
#include "tests/model/interpreter.h"

#include <stdlib.h>
#include <string.h>

enum { THROUGH_CACHE = 1 << MEM_COUNT }; /* among a step's memories */

typedef struct Tracer {
    Pool *pool;
    Trace *trace;
    Footprint footprint;
    bool trusts_gm;  /* to hold the stored tensors throughout */
    Extents trusted; /* the bytes for which that was assumed */
} Tracer;

_Noreturn void give_up(const Interpreter *in, const char *reason)
{
    fail(ASC_UNSUPPORTED, "the model cannot follow %s in %s: %s", ops[in->insn->op].name,
         in->kernel->name, reason);
}

static Value value(const Interpreter *in, unsigned operand)
{
    if (operand >= ops[in->insn->op].form->count)
        return (Value){0};
    Operand arg = in->insn->args[operand];
    return arg.kind == OPERAND_REGISTER ? in->registers[arg.value] : (Value){arg.value, false};
}

uint64_t known(const Interpreter *in, unsigned operand)
{
    if (value(in, operand).unknown)
        give_up(in, "an operand depends on data");
    return value(in, operand).bits;
}

static void yield(Interpreter *in, Value result)
{
    in->registers[in->insn->args[0].value] = result;
}

static void fault(Interpreter *in)
{
    in->tracer->trace->faults = in->stopped = true;
}

Step *add_step(Interpreter *in, StepKind kind, Pipe pipe)
{
    Trace *trace = in->tracer->trace;
    vec_push(in->pool, &trace->steps,
             (Step){.kind = kind, .insn = in->insn, .core = trace->cores.len, .pipe = pipe});
    return vec_last(&trace->steps);
}

static bool is_950(const Interpreter *in)
{
    return in->kernel->family == &family_950;
}

/* On-chip memories take the region numbers above those of GM. In a trace, a cube core is followed
 * by its vector cores. */
uint64_t on_chip(const Interpreter *in, Memory memory)
{
    size_t core = in->tracer->trace->cores.len;
    if (in->core.kind == CORE_AIC)
        core += memory == MEM_UB ? 1 : memory == MEM_UB1 ? 2 : 0;
    else if ((memory == MEM_L1 || memory == MEM_SSB) && kernel_cores(in->kernel->kind, CORE_AIC))
        core -= 1 + in->core.sub;
    return flat_address(REGION_LIMIT + core * MEM_COUNT + memory_at_home(memory), 0);
}

static int by_start(const void *a, const void *b)
{
    const Extent *x = a, *y = b;
    return (x->start > y->start) - (x->start < y->start);
}

void sort_extents(Extents *extents)
{
    if (extents->len > 1)
        qsort(extents->at, extents->len, sizeof(Extent), by_start);
}

bool extents_meet(const Extents *a, const Extents *b)
{
    for (size_t i = 0, j = 0; i < a->len && j < b->len;) {
        if (a->at[i].end <= b->at[j].start)
            i++;
        else if (b->at[j].end <= a->at[i].start)
            j++;
        else
            return true;
    }
    return false;
}

static void add_span(Pool *pool, Extents *extents, uint64_t base, const Span *span)
{
    for (uint64_t k = 0; k < span->count[2]; k++) {
        for (uint64_t j = 0; j < span->count[1]; j++) {
            for (uint64_t i = 0; i < span->count[0]; i++) {
                uint64_t start = base + span->start + i * span->stride[0] + j * span->stride[1] +
                                 k * span->stride[2];
                vec_push(pool, extents, (Extent){start, start + span->length});
            }
        }
    }
}

/* `gm` receives the start of the region that the task addresses, if any. */
static Task task_of(const Interpreter *in, uint64_t *gm)
{
    const Insn *insn = in->insn;
    const Form *form = ops[insn->op].form;
    Task task = {.op = insn->op,
                 .type = insn->type,
                 .from = insn->from,
                 .family = in->kernel->family->id,
                 .modes = in->modes};
    for (unsigned i = 0; i < form->count; i++) {
        ArgKind kind = form->args[i].kind;
        uint64_t bits = kind == ARG_TYPED || kind == ARG_SOURCE ? 0 : known(in, i);
        if (kind == ARG_ADDRESS && op_memory(insn->op, i) == MEM_GM) {
            *gm = flat_address(flat_region(bits), 0);
            bits = flat_offset(bits);
        } else if (kind == ARG_ADDRESS) {
            bits = local_offset(bits);
        }
        task.args.at[i] = bits;
    }
    return task;
}

static void run_pipe(Interpreter *in)
{
    Tracer *tracer = in->tracer;
    uint64_t gm = 0;
    Task task = task_of(in, &gm);
    if (footprint_depends_on_data(&task))
        give_up(in, "its footprint depends on data");
    footprint_of(&tracer->footprint, &task, NULL);

    Step *step = add_step(in, STEP_WORK, ops[task.op].pipe);
    step->serial = is_950(in) && step->pipe == PIPE_V;
    DType atomic = modes_atomic_type(&task.modes);
    vec_each (span, &tracer->footprint.spans) {
        bool writes = span->access & ACCESS_WRITE, in_gm = span->memory == MEM_GM;
        add_span(tracer->pool, writes ? &step->writes : &step->reads,
                 in_gm ? gm : on_chip(in, span->memory), span);
        if (writes && in_gm && atomic)
            step->atomic = modes_atomic_op(&task.modes) * DT_COUNT + atomic;
    }
    sort_extents(&step->reads);
    sort_extents(&step->writes);
    if (ops[task.op].form->id == FORM_ID_Mad) {
        step->large_mad = task.args.Mad.m / 16 * (task.args.Mad.n / 16) >= 10;
        step->unit_flag = task.args.Mad.unit_flag != 0;
    } else if (ops[task.op].form->id == FORM_ID_Fixpipe) {
        step->unit_flag = task.args.Fixpipe.unit_flag != 0;
    }
}

static Step *add_scalar_access(Interpreter *in, Memory memory, uint64_t start, unsigned size,
                               bool writes)
{
    Step *step = add_step(in, STEP_WORK, PIPE_S);
    step->memories = 1U << memory;
    vec_push(in->pool, writes ? &step->writes : &step->reads, (Extent){start, start + size});
    return step;
}

static Value load_gm(Interpreter *in, uint64_t address, unsigned size)
{
    uint64_t offset = flat_offset(address), bits = 0;
    vec_each (tensor, &in->kernel->preset.tensors) {
        if (in->tracer->trusts_gm && tensor->region == flat_region(address) &&
            offset < tensor->bytes.len && size <= tensor->bytes.len - offset) {
            memcpy(&bits, tensor->bytes.at + offset, size);
            vec_push(in->pool, &in->tracer->trusted, (Extent){address, address + size});
            return (Value){bits, false};
        }
    }
    return (Value){.unknown = true};
}

static void access_private(Interpreter *in, uint64_t offset, unsigned size, bool writes)
{
    if (offset > in->private.len || size > in->private.len - offset) {
        fault(in);
        return;
    }
    Value *bytes = in->private.at + offset, word = writes ? value(in, 0) : (Value){0};
    for (unsigned i = 0; i < size; i++) {
        if (writes)
            bytes[i] = (Value){bit_field(word.bits, 8 * i, 8), word.unknown};
        else
            word = (Value){word.bits | bytes[i].bits << 8 * i, word.unknown || bytes[i].unknown};
    }
    if (!writes)
        yield(in, word);
}

static void run_access(Interpreter *in)
{
    Opcode op = in->insn->op;
    bool writes = ops[op].form->id == FORM_ID_Store, in_ssb = op == OP_ld_ssb || op == OP_st_ssb;
    bool local = in_ssb || op == OP_ld_ub || op == OP_st_ub;
    unsigned size = dtype_size(in->insn->type);
    uint64_t address = known(in, 1) + known(in, 2);
    uint32_t region = local ? REGION_UB : flat_region(address);
    int64_t offset = local ? local_offset(address) : flat_offset(address);
    if (region == REGION_PRIVATE) {
        access_private(in, offset, size, writes);
        return;
    }
    Memory memory = in_ssb ? MEM_SSB : region == REGION_UB ? MEM_UB : MEM_GM;
    address = (memory == MEM_GM ? flat_address(region, 0) : on_chip(in, memory)) + offset;
    Step *step = add_scalar_access(in, memory, address, size, writes);
    if (memory == MEM_GM && (op == OP_ld || op == OP_st))
        step->memories |= THROUGH_CACHE;
    if (!writes)
        yield(in, memory == MEM_GM ? load_gm(in, address, size) : (Value){.unknown = true});
}

static uint64_t name_buffer(Interpreter *in)
{
    uint32_t offset = (uint32_t)local_offset(known(in, 2)), size = (uint32_t)known(in, 3), i = 0;
    while (i < in->buffers.len &&
           (in->buffers.at[i].offset != offset || in->buffers.at[i].size != size))
        i++;
    if (i == in->buffers.len)
        vec_push(in->pool, &in->buffers, (Buffer){.offset = offset, .size = size});
    return buffer_address(i + 1, offset);
}

static void run_memory(Interpreter *in)
{
    if (in->insn->op == OP_buffer)
        yield(in, (Value){name_buffer(in), false});
    else if (in->insn->op ==
             OP_dcci) /* of the cache, the model knows only that this ends its use */
        add_step(in, STEP_DSB, PIPE_S)->memories = THROUGH_CACHE;
    else if (in->insn->op != OP_dump)
        run_access(in);
}

void run_arithmetic(Interpreter *in)
{
    Value a = value(in, 1), b = value(in, 2), c = value(in, 3);
    Value result = {.unknown = a.unknown || b.unknown || c.unknown};
    if (!result.unknown && !alu_compute(in->insn, a.bits, b.bits, c.bits, &result.bits))
        fault(in);
    yield(in, result);
}

void run_control(Interpreter *in)
{
    switch (in->insn->op) {
    case OP_call:
        vec_push(in->pool, &in->callers, in->next);
        in->next = known(in, 0);
        break;
    case OP_jmp:
        in->next = known(in, 0);
        break;
    case OP_ret:
        in->stopped = in->callers.len == 0;
        if (!in->stopped)
            in->next = in->callers.at[--in->callers.len];
        break;
    case OP_print:
        break;
    case OP_report:
    case OP_trap:
    case OP_unsupported:
        fault(in);
        break;
    default:
        if (alu_branches(in->insn, known(in, 0), known(in, 1)))
            in->next = known(in, 2);
    }
}

static Value read_result_register(Interpreter *in, unsigned offset)
{
    add_scalar_access(in, MEM_SPR, on_chip(in, MEM_SPR) + offset, sizeof(uint64_t), false);
    return (Value){.unknown = true};
}

static Value system_value(Interpreter *in)
{
    switch (in->insn->op) {
    case OP_get_block_idx:
        return (Value){in->core.block, false};
    case OP_get_block_num:
        return (Value){in->kernel->preset.blocks, false};
    case OP_get_subblockid:
        return (Value){in->core.sub, false};
    case OP_get_subblockdim:
        return (Value){kernel_cores(in->kernel->kind, in->core.kind), false};
    case OP_get_ctrl:
        return (Value){in->modes.ctrl, false};
    case OP_get_acc_val:
        return read_result_register(in, SPR_ACC_VAL);
    case OP_get_max_min_cnt:
        return read_result_register(in, SPR_MAX_MIN_CNT);
    default: /* get_rsvd_cnt too, whose read the hardware keeps in order */
        return (Value){.unknown = true};
    }
}

static void set_ctrl_field(Modes *modes, unsigned first, unsigned count, uint64_t bits)
{
    modes->ctrl = (modes->ctrl & ~(low_bits(count) << first)) | bits << first;
}

static bool holds_data(Opcode op)
{
    return op == OP_set_deqscale || op == OP_set_mov_pad_val || op == OP_set_quant_pre ||
           op == OP_set_padding;
}

/* Only the modes that decide which bytes are touched, and how. */
static void run_mode(Interpreter *in)
{
    static const uint8_t atomic_codes[DT_COUNT] = {
        [DT_F32] = 1, [DT_F16] = 2, [DT_S16] = 3, [DT_S32] = 4, [DT_S8] = 5, [DT_BF16] = 6};
    Modes *modes = &in->modes;
    Opcode op = in->insn->op;
    if (op == OP_set_vector_mask) {
        modes->mask[1] = known(in, 0);
        modes->mask[0] = known(in, 1);
    } else if (op == OP_set_mask_norm || op == OP_set_mask_count) {
        set_ctrl_field(modes, CTRL_MASK_COUNT, 1, op == OP_set_mask_count);
    } else if (op == OP_set_atomic || op == OP_set_atomic_none) {
        set_ctrl_field(modes, CTRL_ATOMIC_TYPE, 3, atomic_codes[in->insn->type]);
    } else if (op >= OP_set_atomic_add && op <= OP_set_atomic_min) {
        set_ctrl_field(modes, CTRL_ATOMIC_OP, 2, op - OP_set_atomic_add);
    } else if (op == OP_set_ctrl) {
        modes->ctrl = known(in, 0);
    } else if (modes_register(modes, op) && !holds_data(op)) {
        *modes_register(modes, op) = known(in, 0);
    }
}

static void run_flag(Interpreter *in)
{
    Pipe from = (Pipe)known(in, 0), to = (Pipe)known(in, 1);
    Step *step =
        in->insn->op == OP_set_flag ? add_step(in, STEP_SET, from) : add_step(in, STEP_WAIT, to);
    step->from = from;
    step->to = to;
    step->id = known(in, 2) % 8;
}

static void run_intra_block(Interpreter *in)
{
    StepKind kind = in->insn->op == OP_set_intra_block ? STEP_SIGNAL : STEP_AWAIT;
    Step *step = add_step(in, kind, (Pipe)known(in, 0));
    unsigned vector = in->core.kind == CORE_AIC ? known(in, 1) / 16 % 2 : in->core.sub;
    step->mode = INTRA_BLOCK + vector;
    step->id = 16 + 16 * vector + known(in, 1) % 16;
}

static void run_mutex(Interpreter *in)
{
    Step *step =
        add_step(in, in->insn->op == OP_get_buf ? STEP_LOCK : STEP_UNLOCK, (Pipe)known(in, 0));
    step->id = (unsigned)known(in, 1);
    step->mode = (unsigned)known(in, 2);
}

static void run_sync(Interpreter *in)
{
    enum { ON_CHIP = 1 << MEM_UB | 1 << MEM_SSB };
    static const unsigned dsb_memories[4] = {1 << MEM_GM | ON_CHIP, 1 << MEM_GM, ON_CHIP};
    uint64_t first = known(in, 0);
    Step *step;
    switch (in->insn->op) {
    case OP_pipe_barrier:
        if (first == PIPE_ALL)
            add_step(in, STEP_DRAIN, PIPE_S);
        else
            add_step(in, STEP_BARRIER, (Pipe)first);
        break;
    case OP_dsb:
        add_step(in, STEP_DSB, PIPE_S)->memories = dsb_memories[first % 4];
        break;
    case OP_ffts_cross_core_sync:
        step = add_step(in, STEP_SIGNAL, (Pipe)first);
        step->mode = (unsigned)known(in, 1);
        step->id = known(in, 2) % 16;
        break;
    case OP_wait_flag_dev:
        add_step(in, STEP_AWAIT, is_950(in) ? (Pipe)known(in, 1) : PIPE_S)->id = first % 16;
        break;
    case OP_set_intra_block:
    case OP_wait_intra_block:
        run_intra_block(in);
        break;
    case OP_get_buf:
    case OP_rls_buf:
        run_mutex(in);
        break;
    default:
        run_flag(in);
    }
}

static void run_system(Interpreter *in)
{
    yield(in, system_value(in));
}

static void add_private(Interpreter *in, const uint8_t *bytes, size_t given, size_t size)
{
    for (size_t i = 0; i < size; i++)
        vec_push(in->pool, &in->private, (Value){i < given ? bytes[i] : 0, false});
}

static void load_arguments(Interpreter *in)
{
    for (size_t i = 0; i < in->kernel->params.len; i++) {
        Bytes arg = in->kernel->preset.args[i];
        if (in->kernel->params.at[i].kind == PARAM_STRUCT) {
            in->registers[i].bits = flat_address(REGION_PRIVATE, in->private.len);
            add_private(in, arg.at, arg.len, arg.len);
        } else {
            memcpy(&in->registers[i].bits, arg.at, arg.len);
        }
    }
}

static void trace_core(Tracer *tracer, CoreKind kind, unsigned block, unsigned sub)
{
    static void (*const runners[])(Interpreter *) = {[GROUP_ARITHMETIC] = run_arithmetic,
                                                     [GROUP_CONTROL] = run_control,
                                                     [GROUP_MEMORY] = run_memory,
                                                     [GROUP_SYSTEM] = run_system,
                                                     [GROUP_MODE] = run_mode,
                                                     [GROUP_SYNC] = run_sync,
                                                     [GROUP_PIPE] = run_pipe,
                                                     [GROUP_FUNCTION] = run_function};
    Trace *trace = tracer->trace;
    const Code *code = &trace->kernel->code[kind];
    Interpreter in = {.pool = tracer->pool,
                      .tracer = tracer,
                      .kernel = trace->kernel,
                      .code = code,
                      .core = {kind, block, sub, trace->steps.len, 0},
                      .registers = NEW_ARRAY(tracer->pool, Value, code->registers),
                      .modes = MODES_AT_RESET};
    add_private(&in, code->data.at, code->data.len, code->private_size);
    load_arguments(&in);
    vec_each (buffer, &trace->kernel->buffers)
        vec_push(in.pool, &in.buffers, *buffer);
    for (unsigned count = 0; !in.stopped; count++) {
        in.insn = &code->insns.at[in.next++];
        if (count == MAX_INSTRUCTIONS)
            give_up(&in, "the core runs too long, perhaps because it polls");
        runners[ops[in.insn->op].group](&in);
    }
    in.core.end = trace->steps.len;
    vec_push(tracer->pool, &trace->cores, in.core);
}

static Trace *trace_launch(Tracer *tracer, const Kernel *kernel)
{
    tracer->trace = NEW(tracer->pool, Trace);
    tracer->trace->kernel = kernel;
    for (unsigned block = 0; block < kernel->preset.blocks; block++)
        for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
            for (unsigned sub = 0; sub < kernel_cores(kernel->kind, kind); sub++)
                trace_core(tracer, kind, block, sub);
    return tracer->trace;
}

Trace *trace_of(Pool *pool, const Kernel *kernel)
{
    Tracer tracer = {.pool = pool, .footprint.pool = pool, .trusts_gm = true};
    Trace *trace = trace_launch(&tracer, kernel);
    sort_extents(&tracer.trusted);
    vec_each (step, &trace->steps)
        if (extents_meet(&step->writes, &tracer.trusted))
            tracer.trusts_gm = false;
    return tracer.trusts_gm ? trace : trace_launch(&tracer, kernel);
}
