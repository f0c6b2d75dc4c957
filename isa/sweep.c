#include "isa/sweep.h"

#include <string.h>

enum { BIT_FOLD = 3 };

static unsigned log2_of(unsigned power)
{
    return (unsigned)__builtin_ctz(power);
}

static void enable_masked(Sweep *sweep, LaneMask mask, uint64_t repeats)
{
    LaneMask whole = first_lanes(sweep->lanes);
    mask &= whole;
    sweep->mask = sweep->last_mask = mask;
    sweep->repeats = mask ? repeats : 0;
    if (mask == whole)
        sweep->total = sweep->repeats * sweep->lanes;
    else
        sweep->total = sweep->repeats == 1 && (mask & (mask + 1)) == 0 ? lanes_end(mask) : 0;
}

static void enable_counted(Sweep *sweep, uint64_t count)
{
    sweep->too_long = count > MAX_COUNTED;
    sweep->total = sweep->too_long ? 0 : count;
    sweep->repeats = (sweep->total + sweep->lanes - 1) >> log2_of(sweep->lanes);
    sweep->last_mask = first_lanes(((sweep->total - 1) & (sweep->lanes - 1)) + 1);
    sweep->mask = sweep->repeats > 1 ? first_lanes(sweep->lanes) : sweep->last_mask;
}

static bool is_counted(const Task *task)
{
    return modes_flag(&task->modes, CTRL_MASK_COUNT);
}

/* The wider type sets the lanes of a repeat. */
static void begin(Sweep *sweep, const Task *task)
{
    sweep->lanes =
        8 * REPEAT_SIZE >> log2_of(MAX(dtypes[task->type].bits, dtypes[task->from].bits));
    sweep->passes = 1;
    sweep->too_long = sweep->reads_dst = sweep->reduces = false;
    sweep->sources = 0;
}

static void enable(Sweep *sweep, const Task *task, uint64_t repeat)
{
    const uint64_t *mask = task->modes.mask;
    if (is_counted(task))
        enable_counted(sweep, mask[0]);
    else
        enable_masked(sweep, (LaneMask)mask[1] << 64 | mask[0], repeat);
}

static Stream elements(const Task *task, unsigned operand, DType type, uint64_t blk, uint64_t rep)
{
    return (Stream){.start = (int64_t)task->args.at[operand],
                    .block = blk * BLOCK,
                    .repeat = rep * BLOCK,
                    .size = dtype_size(type),
                    .fold = type == DT_S4,
                    .operand = operand,
                    .alignment = BLOCK,
                    .memory = MEM_UB};
}

/* Each repeat's bits follow the last one's, whatever the strides say. */
static Stream packed_bits(const Sweep *sweep, const Task *task, unsigned operand)
{
    Stream bits = elements(task, operand, DT_B8, 1, 0);
    bits.fold = BIT_FOLD;
    bits.repeat = sweep->lanes >> BIT_FOLD;
    return bits;
}

/* Every repeat meets the same bytes. */
static Stream in_register(unsigned offset, unsigned size, unsigned fold)
{
    return (Stream){.start = offset,
                    .block = BLOCK,
                    .size = size,
                    .fold = fold,
                    .operand = NO_OPERAND,
                    .alignment = 1,
                    .memory = MEM_SPR};
}

static void add_source(Sweep *sweep, Stream stream)
{
    sweep->src[sweep->sources++] = stream;
}

/* The forms put their strides at different positions, but under the same names. */
#define ELEMENTS(task, a, name, type) \
    elements(task, &(a)->name - (task)->args.at, type, (a)->name##_blk, (a)->name##_rep)

#define TAKE_UNARY(sweep, task, a)                        \
    ((sweep)->dst = ELEMENTS(task, a, dst, (task)->type), \
     add_source(sweep, ELEMENTS(task, a, src, (task)->from)), (a)->repeat)

/* Sets the streams of an instruction whose operands are all elements. Returns its repeat. */
static uint64_t take_operands(Sweep *sweep, const Task *task)
{
    const Args *args = &task->args;
    const VecBinaryArgs *binary = &args->VecBinary;
    switch (ops[task->op].form->id) {
    case FORM_ID_VecBinary:
        sweep->dst = ELEMENTS(task, binary, dst, task->type);
        add_source(sweep, ELEMENTS(task, binary, src0, task->from));
        add_source(sweep, ELEMENTS(task, binary, src1, task->from));
        return binary->repeat;
    case FORM_ID_VecDup:
        sweep->dst = ELEMENTS(task, &args->VecDup, dst, task->type);
        return args->VecDup.repeat;
    case FORM_ID_VecScalar:
        return TAKE_UNARY(sweep, task, &args->VecScalar);
    case FORM_ID_VecShift:
        return TAKE_UNARY(sweep, task, &args->VecShift);
    case FORM_ID_VecConvert:
        return TAKE_UNARY(sweep, task, &args->VecConvert);
    default:
        return TAKE_UNARY(sweep, task, &args->VecUnary);
    }
}

static void stride_by_pass(Stream *stream)
{
    stream->pass = stream->repeat;
    stream->repeat = REPEAT_SIZE / BLOCK * stream->block;
}

/* For vcopy the count is that of each repeat, which may therefore have more than 8 blocks. */
static void count_each_repeat(Sweep *sweep, uint64_t repeat)
{
    sweep->passes = repeat;
    if (repeat == 0)
        enable_counted(sweep, 0);
    stride_by_pass(&sweep->dst);
    stride_by_pass(&sweep->src[0]);
}

void sweep_elementwise(Sweep *sweep, const Task *task)
{
    Opcode op = task->op;
    begin(sweep, task);
    uint64_t repeat = take_operands(sweep, task);
    enable(sweep, task, repeat);
    sweep->reads_dst = op == OP_vmla || op == OP_vmadd || op == OP_vmaddrelu || op == OP_vaxpy;
    if (op == OP_vcopy && is_counted(task))
        count_each_repeat(sweep, repeat);
}

/* Results are packed within a repeat, and dst_rep counts in all that one repeat gives. */
static Stream results(const Sweep *sweep, const Task *task, unsigned size, unsigned lanes_each)
{
    Stream dst = elements(task, 0, task->type, 1, 0);
    dst.size = size;
    dst.fold = log2_of(lanes_each);
    size_t bytes = stream_bytes(&dst, sweep->lanes);
    dst.repeat = task->args.VecReduce.dst_rep * bytes;
    dst.alignment = MIN(bytes, BLOCK);
    return dst;
}

static Stream reduce_destination(const Sweep *sweep, const Task *task)
{
    unsigned size = dtype_size(task->type);
    const unsigned size_by_order[] = {2 * size, 2 * size, size, sizeof(uint32_t)};
    switch (task->op) {
    case OP_vcadd:
        if (task->args.VecSum.accumulate)
            return in_register(SPR_ACC_VAL, sizeof(uint64_t), log2_of(sweep->lanes));
        return results(sweep, task, size, sweep->lanes);
    case OP_vcmax:
    case OP_vcmin:
        return results(sweep, task, size_by_order[task->args.VecExtreme.order], sweep->lanes);
    case OP_vcpadd:
        return results(sweep, task, size, 2);
    default:
        return results(sweep, task, size, BLOCK / size);
    }
}

void sweep_reduce(Sweep *sweep, const Task *task)
{
    begin(sweep, task);
    enable(sweep, task, task->args.VecReduce.repeat);
    add_source(sweep, ELEMENTS(task, &task->args.VecReduce, src, task->type));
    sweep->dst = reduce_destination(sweep, task);
    sweep->reduces = true;
}

/* One repeat at most. The bits of disabled lanes keep their value. */
static void compare_into_cmpmask(Sweep *sweep, const Task *task)
{
    const VecCompareArgs *a = &task->args.VecCompare;
    if (is_counted(task))
        enable_counted(sweep, MIN(task->modes.mask[0], sweep->lanes));
    else
        enable(sweep, task, a->repeat != 0);
    add_source(sweep, ELEMENTS(task, a, src0, task->type));
    add_source(sweep, ELEMENTS(task, a, src1, task->type));
    sweep->dst = in_register(SPR_CMPMASK, 1, BIT_FOLD);
    sweep->reads_dst = stream_splits_units(&sweep->dst, sweep->mask);
}

void sweep_compare(Sweep *sweep, const Task *task)
{
    begin(sweep, task);
    if (ops[task->op].form->id == FORM_ID_VecCompare) {
        compare_into_cmpmask(sweep, task);
        return;
    }
    enable_masked(sweep, first_lanes(MAX_LANES), take_operands(sweep, task));
    sweep->dst = packed_bits(sweep, task, 0);
}

static Stream select_bits(const Sweep *sweep, const Task *task, const Memories *memories)
{
    const VecSelectArgs *a = &task->args.VecSelect;
    if (a->mode == SELECT_CMPMASK)
        return in_register(SPR_CMPMASK, 1, BIT_FOLD);
    Stream bits = packed_bits(sweep, task, &a->src1 - task->args.at);
    if (a->mode == SELECT_TENSOR) {
        uint32_t address = 0;
        if (memories)
            memcpy(&address, memories->base[MEM_SPR] + SPR_CMPMASK, sizeof address);
        bits.start = address;
        bits.operand = NO_OPERAND;
        bits.alignment = 1;
    }
    return bits;
}

void sweep_select(Sweep *sweep, const Task *task, const Memories *memories)
{
    const VecSelectArgs *a = &task->args.VecSelect;
    begin(sweep, task);
    enable(sweep, task, a->repeat);
    sweep->dst = ELEMENTS(task, a, dst, task->type);
    add_source(sweep, select_bits(sweep, task, memories));
    add_source(sweep, ELEMENTS(task, a, src0, task->type));
    if (a->mode != SELECT_SCALAR)
        add_source(sweep, ELEMENTS(task, a, src1, task->type));
}

static unsigned lowest_lane(LaneMask mask)
{
    uint64_t low = (uint64_t)mask;
    return low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(mask >> 64));
}

/* Removes the lowest run of enabled lanes from a mask, and gives its bounds. */
static void take_run(LaneMask *mask, unsigned *first, unsigned *end)
{
    LaneMask carried = *mask + (*mask & -*mask);
    *first = lowest_lane(*mask);
    *end = carried ? lowest_lane(carried) : MAX_LANES;
    *mask &= carried;
}

/* Adds the packed bytes from..to, cut wherever the stream's blocks are not adjacent. */
static void add_pieces(Pieces *pieces, const Stream *stream, unsigned from, unsigned to)
{
    while (from < to) {
        unsigned block = from / BLOCK;
        unsigned end = stream->block == BLOCK ? to : MIN(to, (block + 1) * BLOCK);
        pieces->at[pieces->count++] =
            (Piece){block * stream->block + from % BLOCK, from, end - from};
        from = end;
    }
}

void stream_pieces(Pieces *pieces, const Stream *stream, LaneMask mask)
{
    unsigned from = 0, to = 0; /* runs of lanes that share or adjoin units are one run of bytes */
    pieces->count = 0;
    while (mask) {
        unsigned first, end;
        take_run(&mask, &first, &end);
        unsigned position = (first >> stream->fold) * stream->size;
        if (position > to) {
            add_pieces(pieces, stream, from, to);
            from = position;
        }
        to = stream_bytes(stream, end);
    }
    add_pieces(pieces, stream, from, to);
}

bool stream_splits_units(const Stream *stream, LaneMask mask)
{
    while (mask) {
        unsigned first, end;
        take_run(&mask, &first, &end);
        if ((first | end) & low_bits(stream->fold))
            return true;
    }
    return false;
}
