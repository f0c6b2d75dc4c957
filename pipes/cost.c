/* cost.c - a first model: each instruction pays a fixed start, which the next one can overlap, and
 * then occupies its pipe in proportion to its size. There are no bank conflicts and no L2. */
#include "pipes/cost.h"

#include "isa/sweep.h"

static Cost pipelined(double start, double least_gap, double busy)
{
    double gap = MAX(least_gap, busy);
    return (Cost){.gap = gap, .latency = MAX(start + busy, gap)};
}

typedef struct {
    double start, rate; /* cycles, and bytes a cycle */
} Path;

static Path path_from_gm(const Rates *rates, Memory to)
{
    switch (to) {
    case MEM_UB:
        return (Path){rates->gm_to_ub_start, rates->gm_to_ub_rate};
    case MEM_L0A:
        return (Path){rates->gm_to_l1_start, rates->gm_to_l0a_rate};
    case MEM_L0B:
        return (Path){rates->gm_to_l1_start, rates->gm_to_l0b_rate};
    default:
        return (Path){rates->gm_to_l1_start, rates->gm_to_l1_rate};
    }
}

static Path path_on_chip(const Rates *rates, Memory to)
{
    switch (to) {
    case MEM_UB:
        return (Path){rates->vector_start, REPEAT_SIZE};
    case MEM_L0B:
        return (Path){rates->from_l1_start, rates->l1_to_l0b_rate};
    case MEM_BT:
        return (Path){rates->from_l1_start, rates->l1_to_table_rate};
    case MEM_FB:
        return (Path){rates->l1_to_fb_start, rates->l1_to_table_rate};
    default:
        return (Path){rates->from_l1_start, rates->l1_to_l0a_rate};
    }
}

static Cost on_chip(const Rates *rates, const Task *task, uint64_t bytes)
{
    Path path = path_on_chip(rates, ops[task->op].memories[0]);
    return pipelined(path.start, 1, (double)bytes / path.rate);
}

/* Bursts that adjoin in GM are one; each of the others is rounded up to whole requests. */
static Cost through_gm(const Rates *rates, Path path, uint64_t count, Side gm)
{
    uint64_t request = (uint64_t)rates->gm_request, bytes = count * gm.length;
    bool adjoin = count == 1 || gm.stride == (int64_t)gm.length;
    uint64_t requested = adjoin ? round_up(bytes, request) : count * round_up(gm.length, request);
    Cost cost = pipelined(path.start, rates->gm_copy_gap, (double)requested / path.rate);
    cost.gm_bytes = (double)bytes;
    return cost;
}

static Cost cost_copy(const Rates *rates, const Task *task)
{
    const Memory *memories = ops[task->op].memories;
    Bursts bursts = bursts_of(task);
    if (memories[0] == MEM_GM)
        return through_gm(rates, (Path){rates->to_gm_start, rates->to_gm_rate}, bursts.count,
                          bursts.dst);
    if (memories[1] == MEM_GM)
        return through_gm(rates, path_from_gm(rates, memories[0]), bursts.count, bursts.src);
    return on_chip(rates, task, bursts.count * bursts.src.length);
}

static Cost cost_fill(const Rates *rates, const Task *task)
{
    Bursts bursts = bursts_of(task);
    return on_chip(rates, task, bursts.count * bursts.dst.length);
}

static Cost cost_nd2nz(const Rates *rates, const Task *task)
{
    const Nd2NzArgs *a = &task->args.Nd2Nz;
    unsigned size = dtype_size(task->type);
    Side rows = {.stride = (int64_t)(a->src_d * size), .length = a->d * size};
    return through_gm(rates, path_from_gm(rates, MEM_L1), a->nd_num * a->n, rows);
}

static Cost cost_mad(const Rates *rates, const Task *task)
{
    Fractals shape = fractals_of(task);
    bool full_f32 = task->from == DT_F32 && !modes_flag(&task->modes, CTRL_HF32);
    double busy = (double)shape.m * shape.k * shape.n * (full_f32 ? rates->mad_f32_passes : 1);
    return pipelined(rates->mad_start, rates->mad_gap + busy, busy);
}

static Cost cost_fixpipe(const Rates *rates, const Task *task)
{
    Drain drain = drain_of(task);
    uint64_t rows = (uint64_t)drain.matrices * drain.rows;
    double converting = (double)(rows * drain.columns) / rates->fixpipe_rate;
    if (task->op != OP_copy_matrix_cc_to_gm)
        return pipelined(rates->fixpipe_start, 1, converting);
    Side row = {.length = drain.columns * drain.size};
    row.stride = (int64_t)drain_row_stride(&drain, drain.columns);
    Cost cost = through_gm(rates, (Path){rates->fixpipe_start, rates->fixpipe_gm_rate}, rows, row);
    cost.gap = MAX(cost.gap, converting);
    cost.latency = MAX(cost.latency, rates->fixpipe_start + converting);
    return cost;
}

static Cost swept(const Rates *rates, const Task *task, const Sweep *sweep, double each_repeat)
{
    double counting = modes_flag(&task->modes, CTRL_MASK_COUNT) ? rates->vector_counted : 0;
    return pipelined(rates->vector_start + counting, rates->vector_gap,
                     sweep->passes * sweep->repeats * each_repeat);
}

static double elementwise_cycles(const Rates *rates, const Task *task)
{
    switch (task->op) {
    case OP_vexp:
    case OP_vln:
    case OP_vsqrt:
    case OP_vdiv:
        return task->type == DT_F16 ? rates->vector_slow_f16 : rates->vector_slow_f32;
    case OP_vmla:
    case OP_vmadd:
    case OP_vmaddrelu:
        return rates->vector_three_reads;
    default:
        return 1;
    }
}

static Cost cost_elementwise(const Rates *rates, const Task *task)
{
    Sweep sweep;
    sweep_elementwise(&sweep, task);
    return swept(rates, task, &sweep, elementwise_cycles(rates, task));
}

static Cost cost_reduce(const Rates *rates, const Task *task)
{
    Sweep sweep;
    sweep_reduce(&sweep, task);
    bool shallow = sweep.dst.fold <= 3; /* pairs, and the blocks of f32 */
    return swept(rates, task, &sweep, shallow ? 1 : rates->vector_reduce);
}

static Cost cost_compare(const Rates *rates, const Task *task)
{
    Sweep sweep;
    sweep_compare(&sweep, task);
    return swept(rates, task, &sweep, 1);
}

static Cost cost_select(const Rates *rates, const Task *task)
{
    Sweep sweep;
    sweep_select(&sweep, task, NULL);
    return swept(rates, task, &sweep, 1);
}

static Cost cost_move_cmpmask(const Rates *rates, const Task *task)
{
    (void)task;
    return pipelined(rates->vector_start, rates->vector_gap, 1);
}

/* Padding, transposing and converting on the way cost nothing extra. */
#define cost_copy_padded cost_copy
#define cost_load2d cost_copy
#define cost_load_transpose cost_copy
#define cost_bias cost_copy
#define cost_convert cost_elementwise

static Cost (*const costs[OP_COUNT])(const Rates *, const Task *) = {
#define PIPE_OP(name, pipe, cores, form, memories, types, effect, description) \
    [OP_##name] = cost_##effect,
#include "isa/pipe_ops.def"
};

Cost cost_of(const Family *family, const Task *task)
{
    return costs[task->op](&family->rates, task);
}
