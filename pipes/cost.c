/* cost.c - each instruction pays a fixed start, which the next one can overlap, and then occupies
 * its pipe in proportion to its size. */
#include "pipes/cost.h"

#include "isa/image.h"
#include "isa/permute.h"
#include "memory/banks.h"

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

static Path path_on_chip(const Rates *rates, const Task *task)
{
    const OpInfo *op = &ops[task->op];
    bool transposes = task->op == OP_load_cbuf_to_cb_v2 && task->args.LoadWindow.transpose;
    switch (op->memories[0]) {
    case MEM_UB:
        return op->pipe == PIPE_V ? (Path){rates->vector_start, REPEAT_SIZE}
                                  : (Path){rates->from_l1_start, rates->l1_to_ub_rate};
    case MEM_L0B:
        return (Path){rates->from_l1_start,
                      transposes ? rates->l1_transpose_rate : rates->l1_to_l0b_rate};
    case MEM_BT:
        return (Path){rates->from_l1_start, rates->l1_to_table_rate};
    case MEM_FB:
        return (Path){rates->l1_to_fb_start, rates->l1_to_table_rate};
    case MEM_MXA:
    case MEM_MXB:
        return (Path){rates->from_l1_start, rates->l1_to_mx_rate};
    default:
        return op->pipe == PIPE_MTE3 ? (Path){rates->ub_to_l1_start, rates->ub_to_l1_rate}
                                     : (Path){rates->from_l1_start, rates->l1_to_l0a_rate};
    }
}

static Cost on_chip(const Rates *rates, const Task *task, uint64_t bytes)
{
    Path path = path_on_chip(rates, task);
    return pipelined(path.start, 1, (double)bytes / path.rate);
}

static Cost through_gm(const Rates *rates, Path path)
{
    return (Cost){.gap = rates->gm_copy_gap, .latency = path.start, .gm_rate = path.rate};
}

static Cost cost_copy(const Rates *rates, const Task *task)
{
    const Memory *memories = ops[task->op].memories;
    if (memories[0] == MEM_GM)
        return through_gm(rates, (Path){rates->to_gm_start, rates->to_gm_rate});
    if (memories[1] == MEM_GM)
        return through_gm(rates, path_from_gm(rates, memories[0]));
    Bursts bursts = bursts_of(task);
    return on_chip(rates, task, bursts.count * bursts.src.length);
}

static Cost cost_fill(const Rates *rates, const Task *task)
{
    Bursts bursts = bursts_of(task);
    return on_chip(rates, task, bursts.count * bursts.dst.length);
}

/* The published slowdown of strided filters is not modelled. */
static Cost cost_load3d(const Rates *rates, const Task *task)
{
    Image image = image_of(task);
    return on_chip(rates, task, image_size(&image));
}

static Cost cost_nd2nz(const Rates *rates, const Task *task)
{
    (void)task;
    return through_gm(rates, (Path){rates->gm_to_l1_start, rates->nd2nz_rate});
}

static Cost cost_mad(const Rates *rates, const Task *task)
{
    Fractals shape = fractals_of(task);
    bool full_f32 = task->from == DT_F32 && !modes_flag(&task->modes, CTRL_HF32);
    double busy = (double)shape.m * shape.k * shape.n * (full_f32 ? rates->mad_f32_passes : 1);
    Cost cost = pipelined(rates->mad_start, rates->mad_gap + busy, busy);
    cost.computing = busy;
    return cost;
}

/* By the vendor's tables, DN from rows that lie apart takes four times as long, and 32-bit results
 * to L1 twice. */
static Cost cost_fixpipe(const Rates *rates, const Task *task)
{
    Drain drain = drain_of(task);
    double elements = (double)drain.matrices * drain.rows * drain.columns;
    double converting = elements / rates->fixpipe_rate * (drain.src_row == L0C_ROW ? 1 : 4);
    if (task->op == OP_copy_matrix_cc_to_ub) /* the halves of a dual mode go side by side */
        return pipelined(rates->fixpipe_ub_start, 1,
                         MAX(converting, elements * drain.size / rates->fixpipe_ub_rate));
    if (task->op == OP_copy_matrix_cc_to_cbuf)
        return pipelined(rates->fixpipe_start, 1,
                         converting * (drain.size == sizeof(float) ? 2 : 1));
    Cost cost = through_gm(rates, (Path){rates->fixpipe_start, rates->fixpipe_gm_rate});
    cost.gap = MAX(1, converting);
    return cost;
}

/* Published sweeps show conflicts multiplying the time of a repeat of one or two cycles, and hidden
 * behind a longer one. */
static Cost swept(const Rates *rates, const Task *task, const Sweep *sweep, double each_repeat)
{
    BankUse banks = banks_of(task->family, sweep);
    each_repeat = MAX(each_repeat, banks.least);
    double repeats = (double)sweep->passes * sweep->repeats;
    double reading = banks.turns / banks.least * MIN(each_repeat, 2);
    double each = MAX(each_repeat, MAX(reading, 1 + banks.clashes * rates->bank_read_write));
    Cost cost = pipelined(rates->vector_start, rates->vector_gap, repeats * each);
    cost.computing = repeats * each_repeat;
    cost.conflicts = repeats * (each - each_repeat);
    return cost;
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
    bool quick = task->op == OP_vcadd && task->type == DT_F32;
    return swept(rates, task, &sweep,
                 shallow ? 1
                 : quick ? rates->vector_sum_f32
                         : rates->vector_reduce);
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

/* For the vector instructions of which no bank conflicts are published. */
static Cost on_vector(const Rates *rates, double busy)
{
    Cost cost = pipelined(rates->vector_start, rates->vector_gap, busy);
    cost.computing = busy;
    return cost;
}

static Cost cost_move_cmpmask(const Rates *rates, const Task *task)
{
    (void)task;
    return pipelined(rates->vector_start, rates->vector_gap, 1);
}

static Cost cost_broadcast(const Rates *rates, const Task *task)
{
    return on_vector(rates, (double)task->args.Broadcast.repeat);
}

static Cost cost_gather(const Rates *rates, const Task *task)
{
    Sweep sweep;
    sweep_gather(&sweep, task);
    return on_vector(rates, (double)sweep.repeats * sweep.lanes / rates->vector_gather);
}

static Cost cost_pack(const Rates *rates, const Task *task)
{
    Packing packing = packing_of(task);
    uint64_t each = ceil_div((uint64_t)packing.lanes * packing.src.size, REPEAT_SIZE);
    return on_vector(rates, (double)(packing.repeats * each) * rates->vector_pack);
}

static Cost cost_sort(const Rates *rates, const Task *task)
{
    return on_vector(rates, (double)(task->args.Sort.repeat * SORTED_LANES) / rates->vector_sort);
}

/* A merge that suspends is charged in full, because a cost may not depend on data. */
static Cost cost_merge(const Rates *rates, const Task *task)
{
    uint64_t records = task->args.Merge.repeat * merge_of(task, 0).total;
    return on_vector(rates, (double)records / rates->vector_sort);
}

static Cost cost_transpose(const Rates *rates, const Task *task)
{
    uint64_t repeats = task->op == OP_vtranspose ? 1 : task->args.TransposeLists.repeat;
    return on_vector(rates, (double)repeats * rates->vector_transpose);
}

/* Padding, transposing and converting on the way cost nothing extra. */
#define cost_copy_padded cost_copy
#define cost_load2d cost_copy
#define cost_load_transpose cost_copy
#define cost_bias cost_copy
#define cost_load_window cost_copy
#define cost_load_sparse cost_copy
#define cost_lattice cost_copy
#define cost_convert cost_elementwise
#define cost_fused cost_elementwise
#define cost_dequantise cost_elementwise
#define cost_transpose_lists cost_transpose

static Cost (*const costs[OP_COUNT])(const Rates *, const Task *) = {
#define PIPE_OP(name, pipe, cores, form, memories, types, effect, description) \
    [OP_##name] = cost_##effect,
#include "isa/pipe_ops.def"
};

Cost cost_of(const Rates *rates, const Task *task)
{
    return costs[task->op](rates, task);
}
