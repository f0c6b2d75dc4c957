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

/* Streams are set in place: copying one just after its narrow fields are stored stalls the host. */
static inline void set_stream(Stream *stream, Memory memory, int64_t start, unsigned size,
                              unsigned fold)
{
    stream->start = start;
    stream->block = stream->filled = BLOCK;
    stream->repeat = stream->pass = 0;
    stream->size = size;
    stream->fold = fold;
    stream->operand = NO_OPERAND;
    stream->alignment = 1;
    stream->forced = 0;
    stream->memory = memory;
}

static inline void set_operand(Stream *stream, const Task *task, unsigned operand, unsigned size,
                               unsigned fold)
{
    set_stream(stream, MEM_UB, (int64_t)task->args.at[operand], size, fold);
    stream->operand = operand;
    stream->alignment = BLOCK;
}

static inline void set_elements(Stream *stream, const Task *task, unsigned operand, DType type,
                                uint64_t blk, uint64_t rep)
{
    set_operand(stream, task, operand, dtype_size(type), type == DT_S4);
    stream->block = blk * BLOCK;
    stream->repeat = rep * BLOCK;
}

static Stream *new_source(Sweep *sweep)
{
    return &sweep->src[sweep->sources++];
}

/* The forms put their operands at different positions, but under the same names. */
#define SET_ELEMENTS(stream, task, Form, name, type)                                     \
    set_elements(stream, task, POSITION(Form, name), type, (task)->args.Form.name##_blk, \
                 (task)->args.Form.name##_rep)
#define TAKE_DST(sweep, task, Form) SET_ELEMENTS(&(sweep)->dst, task, Form, dst, (task)->type)
#define TAKE_SOURCE(sweep, task, Form, name) \
    SET_ELEMENTS(new_source(sweep), task, Form, name, (task)->from)
#define TAKE_UNARY(sweep, task, Form) \
    (TAKE_DST(sweep, task, Form), TAKE_SOURCE(sweep, task, Form, src), (task)->args.Form.repeat)

/* Sets the streams of an instruction whose operands are all elements. Returns its repeat. */
static uint64_t take_operands(Sweep *sweep, const Task *task)
{
    switch (ops[task->op].form->id) {
    case FORM_ID_VecBinary:
        TAKE_DST(sweep, task, VecBinary);
        TAKE_SOURCE(sweep, task, VecBinary, src0);
        TAKE_SOURCE(sweep, task, VecBinary, src1);
        return task->args.VecBinary.repeat;
    case FORM_ID_VecDup:
        TAKE_DST(sweep, task, VecDup);
        return task->args.VecDup.repeat;
    case FORM_ID_VecScalar:
        return TAKE_UNARY(sweep, task, VecScalar);
    case FORM_ID_VecShift:
        return TAKE_UNARY(sweep, task, VecShift);
    default: /* the conversions' forms begin as this one */
        return TAKE_UNARY(sweep, task, VecUnary);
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
    if (op == OP_vconv_deq) {
        sweep->dst.filled = BLOCK / 2;
        sweep->dst.start += (int64_t)task->args.VecDequantise.high * sweep->dst.filled;
    }
}

/* Results are packed within a repeat, and dst_rep counts in all that one repeat gives. */
static void take_results(Sweep *sweep, const Task *task, unsigned size, unsigned lanes_each)
{
    Stream *dst = &sweep->dst;
    set_operand(dst, task, POSITION(VecReduce, dst), size, log2_of(lanes_each));
    size_t bytes = stream_bytes(dst, sweep->lanes);
    dst->repeat = task->args.VecReduce.dst_rep * bytes;
    dst->alignment = MIN(bytes, BLOCK);
    if (task->family == FAMILY_950 && lanes_each < sweep->lanes)
        dst->forced = sweep->lanes; /* there a group with no enabled lane has a result too */
}

static unsigned result_size(const Task *task)
{
    unsigned size = dtype_size(task->type);
    const unsigned by_order[] = {2 * size, 2 * size, size, sizeof(uint32_t)};
    return task->op == OP_vcmax || task->op == OP_vcmin ? by_order[task->args.VecExtreme.order]
                                                        : size;
}

static unsigned lanes_per_result(const Sweep *sweep, const Task *task)
{
    if (ops[task->op].form->id != FORM_ID_VecReduce)
        return sweep->lanes;
    return task->op == OP_vcpadd ? 2 : sweep->lanes / (REPEAT_SIZE / BLOCK);
}

void sweep_reduce(Sweep *sweep, const Task *task)
{
    begin(sweep, task);
    enable(sweep, task, task->args.VecReduce.repeat);
    TAKE_SOURCE(sweep, task, VecReduce, src);
    if (task->op == OP_vcadd && task->args.VecSum.accumulate)
        set_stream(&sweep->dst, MEM_SPR, SPR_ACC_VAL, sizeof(uint64_t), log2_of(sweep->lanes));
    else
        take_results(sweep, task, result_size(task), lanes_per_result(sweep, task));
    sweep->reduces = true;
}

/* Each repeat's bits follow the last one's, whatever the strides say. */
static void pack_bits(Stream *bits, const Sweep *sweep)
{
    bits->block = BLOCK;
    bits->repeat = sweep->lanes >> BIT_FOLD;
    bits->size = 1;
    bits->fold = BIT_FOLD;
}

/* One repeat at most. The bits of disabled lanes keep their value. */
static void compare_into_cmpmask(Sweep *sweep, const Task *task)
{
    if (is_counted(task))
        enable_counted(sweep, MIN(task->modes.mask[0], sweep->lanes));
    else
        enable(sweep, task, task->args.VecCompare.repeat != 0);
    TAKE_SOURCE(sweep, task, VecCompare, src0);
    TAKE_SOURCE(sweep, task, VecCompare, src1);
    set_stream(&sweep->dst, MEM_SPR, SPR_CMPMASK, 1, BIT_FOLD);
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
    pack_bits(&sweep->dst, sweep);
}

static void take_selection_bits(Sweep *sweep, const Task *task, const Memories *memories)
{
    Stream *bits = new_source(sweep);
    uint32_t address = 0;
    switch ((SelectMode)task->args.VecSelect.mode) {
    case SELECT_CMPMASK:
        set_stream(bits, MEM_SPR, SPR_CMPMASK, 1, BIT_FOLD);
        return;
    case SELECT_SCALAR:
        set_operand(bits, task, POSITION(VecSelect, src1), 1, BIT_FOLD);
        break;
    case SELECT_TENSOR:
        if (memories)
            memcpy(&address, memories->base[MEM_SPR] + SPR_CMPMASK, sizeof address);
        set_stream(bits, MEM_UB, address, 1, BIT_FOLD);
        break;
    }
    pack_bits(bits, sweep);
}

void sweep_select(Sweep *sweep, const Task *task, const Memories *memories)
{
    begin(sweep, task);
    enable(sweep, task, task->args.VecSelect.repeat);
    TAKE_DST(sweep, task, VecSelect);
    take_selection_bits(sweep, task, memories);
    TAKE_SOURCE(sweep, task, VecSelect, src0);
    if (task->args.VecSelect.mode != SELECT_SCALAR)
        TAKE_SOURCE(sweep, task, VecSelect, src1);
}

static void enable_all(Sweep *sweep, unsigned lanes, uint64_t repeat)
{
    sweep->lanes = lanes;
    enable_masked(sweep, first_lanes(lanes), repeat);
}

/* An operand whose repeats follow one another. */
static void set_packed(Stream *stream, const Sweep *sweep, const Task *task, unsigned operand,
                       unsigned size)
{
    set_operand(stream, task, operand, size, 0);
    stream->repeat = sweep->lanes * size;
}

/* A block for each lane. The vendor's formulas take a block stride of 0 as 1. */
static void take_blocks(Sweep *sweep, const Task *task, uint64_t blk, uint64_t rep, uint64_t repeat)
{
    enable_all(sweep, REPEAT_SIZE / BLOCK, repeat);
    set_elements(&sweep->dst, task, 0, task->type, MAX(blk, 1), rep);
    sweep->dst.size = BLOCK;
}

void sweep_broadcast(Sweep *sweep, const Task *task)
{
    const BroadcastArgs *a = &task->args.Broadcast;
    begin(sweep, task);
    take_blocks(sweep, task, a->dst_blk, a->dst_rep, a->repeat);
    set_packed(new_source(sweep), sweep, task, POSITION(Broadcast, src), dtype_size(task->type));
}

void sweep_gather(Sweep *sweep, const Task *task)
{
    const GatherBlocksArgs *a = &task->args.GatherBlocks;
    begin(sweep, task);
    if (task->op == OP_vgatherb) {
        take_blocks(sweep, task, a->dst_blk, a->dst_rep, a->repeat);
    } else {
        enable(sweep, task, task->args.Gather.repeat);
        set_elements(&sweep->dst, task, 0, task->type, 1, task->args.Gather.dst_rep);
    }
    set_packed(new_source(sweep), sweep, task, POSITION(Gather, offsets), sizeof(uint32_t));
}

void sweep_sort(Sweep *sweep, const Task *task)
{
    begin(sweep, task);
    enable_all(sweep, REPEAT_SIZE / sizeof(uint64_t), task->args.Sort.repeat);
    set_packed(&sweep->dst, sweep, task, POSITION(Sort, dst), sizeof(uint64_t));
    set_packed(new_source(sweep), sweep, task, POSITION(Sort, scores), dtype_size(task->type));
    set_packed(new_source(sweep), sweep, task, POSITION(Sort, indices), sizeof(uint32_t));
    sweep->reduces = true; /* it too has read its repeat before it has a result */
}

/* Adds the packed bytes from..to, cut wherever the stream's blocks are not adjacent. */
static void add_pieces(Pieces *pieces, const Stream *stream, unsigned from, unsigned to)
{
    while (from < to) {
        unsigned filled = stream->filled, block = from >> log2_of(filled);
        unsigned end = stream->block == filled ? to : MIN(to, (block + 1) * filled);
        pieces->at[pieces->count++] =
            (Piece){block * stream->block + from - block * filled, from, end - from};
        from = end;
    }
}

void stream_pieces(Pieces *pieces, const Stream *stream, LaneMask mask)
{
    unsigned from = 0, to = 0; /* runs of lanes that share or adjoin units are one run of bytes */
    pieces->count = 0;
    mask |= first_lanes(stream->forced);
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
