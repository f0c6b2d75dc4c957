/* rig_random.c - the random tasks of rig.h. */
#include "isa/sweep.h"
#include "tests/support/arithmetic.h"

static uint64_t random_word_index(const char *words)
{
    uint64_t count = 1;
    for (; *words; words++)
        count += *words == ' ';
    return random_below(count);
}

static uint64_t random_field(const ArgInfo *info, bool plain)
{
    static const uint64_t limits[] = {4, 4, 18, 18, 18, 70, 70, 70};
    if (info->preset != REQUIRED && random_below(10) < (plain ? 9 : 3))
        return (uint64_t)info->preset;
    if (random_below(40) == 0)
        return info->greatest;
    return random_below(MIN(limits[random_below(COUNT_OF(limits))], info->greatest + 1));
}

/* Often at or near the previous address, so that operands overlap. */
static uint64_t random_address(uint64_t previous)
{
    uint64_t kind = random_below(40);
    if (kind == 0)
        return (uint64_t)sign_extend(random_bits(), 40);
    if (kind < 3)
        return random_below(RIG_SIZE / 2);
    if (kind < 12)
        return previous + (kind < 8 ? 0 : BLOCK * random_below(12));
    return BLOCK * random_below(RIG_SIZE / 2 / BLOCK);
}

static void randomise_mask(Modes *modes)
{
    LaneMask prefix = first_lanes(random_below(MAX_LANES));
    uint64_t kind = random_below(8);
    for (int i = 0; i < 2 && kind < 4; i++) {
        const uint64_t masks[] = {(uint64_t)(prefix >> 64 * i), random_bits(),
                                  random_bits() % 256 * 0x0101010101010101,
                                  low_bits(random_below(65)) << random_below(64)};
        modes->mask[i] = masks[kind];
    }
    if (kind == 4 || kind == 5) {
        modes->ctrl |= (uint64_t)1 << CTRL_MASK_COUNT;
        modes->mask[0] = random_below(20) ? random_below(kind == 4 ? 700 : 40) << random_below(5)
                                          : random_bits() >> random_below(64);
    }
}

static uint64_t random_quant_word(void)
{
    uint64_t scale = random_bits() & 0x807fffff;
    return random_bits() << 32 | scale | (112 + random_below(20)) << 23;
}

static uint64_t random_blocks(uint64_t limit)
{
    return BLOCK * random_below(limit);
}

static LoopMode random_loop(void)
{
    LoopMode loop = {
        random_below(3) ? LOOP_ONCE : random_below(4) << LOOP_SIZE_BITS | random_below(4), {0}};
    for (int i = 0; i < 2; i++)
        loop.stride[i] = random_blocks(60 << i) << 40 | random_below(2000 << i);
    return random_below(30) ? loop : (LoopMode){random_bits(), {random_bits(), random_bits()}};
}

static uint64_t random_fmatrix(void)
{
    return random_below(20)
               ? random_below(12) | random_below(12) << 16 | (random_bits() & 0x03030303) << 32
               : random_bits();
}

/* Each list is blocks at an even distance, but for a stray one. */
static void randomise_addresses(uint16_t *entries)
{
    for (size_t list = 0; list < VA_REGISTERS / 2; list++) {
        uint64_t first = random_blocks(RIG_SIZE / 2 / BLOCK), step = BLOCK + random_blocks(4);
        for (size_t i = 0; i < FRACTAL_ROWS; i++)
            *entries++ = va_entry((int64_t)(random_below(100) ? first + i * step : i * i * 8));
    }
}

static Modes random_modes(void)
{
    Modes modes = MODES_AT_RESET;
    modes.ctrl ^= (uint64_t)(random_below(4) == 0) << CTRL_NO_SATURATION;
    modes.ctrl |= random_below(4) << CTRL_HF32;
    if (random_below(3) == 0)
        modes.ctrl |= random_below(32) << CTRL_ATOMIC_TYPE;
    randomise_mask(&modes);
    modes.deqscale = random_element(DT_F16);
    modes.mov_pad_val = random_bits();
    modes.nd_para = random_below(20)
                        ? random_below(4) | random_below(4) << 16 | random_below(2000) << 32
                        : random_bits();
    modes.quant_pre = random_quant_word();
    modes.fpc = random_bits() & ~(uint64_t)0xf000;
    modes.ctrl |= (uint64_t)(random_below(8) == 0) << CTRL_HIF8 | random_below(2) << CTRL_KEEP_NAN |
                  random_below(2) << CTRL_SATURATE_INTEGERS;
    modes.channel_para = random_below(3) << 48;
    modes.nz_para = random_below(20) ? random_below(3) | (1 + random_below(2)) << 16 |
                                           random_below(70) << 32 | random_below(200) << 48
                                     : random_bits();
    modes.fmatrix[0] = random_fmatrix();
    modes.fmatrix[1] = random_fmatrix();
    modes.padding = random_bits();
    if (random_below(3) == 0)
        modes.l3d_rpt = random_below(3) | random_below(4) << 16 | random_below(2) << 24;
    modes.l3d_rpt |= random_below(8) << 32;
    modes.l1_3d_size = random_below(4) ? 0 : random_blocks(RIG_SIZE / BLOCK);
    modes.ctrl |= (uint64_t)(random_below(4) == 0) << CTRL_CONVERSIONS_WRAP;
    for (int i = 0; i < LATTICE_LOOPS; i++)
        modes.lattice_stride[i] = random_bits() >> random_below(64);
    modes.lattice_pads = random_bits() & 0x0101010101010101 >> 16 * random_below(4);
    modes.lattice_pad_val = random_bits();
    modes.loop_to_ub = random_loop();
    modes.loop_to_l1 = random_loop();
    modes.loop_to_gm = random_loop();
    return modes;
}

static void make_merge_regular(MergeArgs *a)
{
    a->len1 = a->len2 = a->len3 = a->len0;
    a->src1 = a->src0 + 8 * a->len0;
    a->src2 = a->src1 + 8 * a->len0;
    a->src3 = a->src2 + 8 * a->len0;
    a->suspend = 0;
    a->valid = 15;
}

/* Loops that nest in UB in any order, perhaps with gaps. */
static void make_lattice_nest(Task *task)
{
    LatticeArgs *a = &task->args.Lattice;
    a->left_pad %= 3;
    a->right_pad %= 3;
    for (uint64_t i = 0, loop = random_below(LATTICE_LOOPS), step = 1 + random_below(4), stride = 1;
         i < LATTICE_LOOPS; i++, loop = (loop + step) % LATTICE_LOOPS) {
        uint64_t size = task->args.at[POSITION(Lattice, size0) + loop] = 1 + random_below(3);
        task->modes.lattice_stride[loop] = random_below(2 * stride) << 20 | stride;
        stride *= size + (loop ? 2 : 4) - random_below(2);
    }
}

/* Gives a chance to what operands drawn one by one would hardly ever make legal. */
static void make_plausible(Task *task)
{
    Args *args = &task->args;
    uint64_t each = 8 * BLOCK / MAX(dtypes[task->type].bits, 1);
    switch (ops[task->op].form->id) {
    case FORM_ID_CopyInStrided:
        args->CopyInStrided.dst_stride =
            random_below(3) ? random_blocks(8) : args->CopyInStrided.len_burst;
        break;
    case FORM_ID_CopyOutStrided:
        args->CopyOutStrided.src_stride =
            random_below(3) ? random_blocks(8) : args->CopyOutStrided.len_burst;
        break;
    case FORM_ID_Lattice:
        make_lattice_nest(task);
        break;
    case FORM_ID_VecDequantise:
        task->modes.deqscale =
            args->VecDequantise.per_lane ? RIG_SIZE / BLOCK - 4 : random_quant_word();
        break;
    case FORM_ID_LoadWindow:
        args->LoadWindow.src_stride = (uint16_t)(random_below(10) - 2);
        args->LoadWindow.transpose = random_below(2);
        break;
    case FORM_ID_Load3d:
        args->Load3d.channels =
            each * random_below(3) + (random_below(2) << 2 << random_below(4)) % MAX(each, 1);
        args->Load3d.k_start = each * random_below(4);
        break;
    case FORM_ID_Mad:
        args->Mad.k = task->op == OP_mad_mx ? 64 * random_below(4) : args->Mad.k << random_below(2);
        args->Mad.b_type *= task->from >= DT_E4M3;
        break;
    case FORM_ID_Fixpipe:
        args->Fixpipe.n = random_below(2) ? args->Fixpipe.n : 32 * random_below(3);
        args->Fixpipe.dst_stride <<= 4 * random_below(2);
        args->Fixpipe.dual *= task->op == OP_copy_matrix_cc_to_ub;
        args->Fixpipe.subblock *= task->op == OP_copy_matrix_cc_to_ub;
        break;
    case FORM_ID_Merge:
        args->Merge.valid = low_bits(2 + random_below(3));
        if (args->Merge.repeat > 1 && random_below(4) == 0)
            make_merge_regular(&args->Merge);
        break;
    case FORM_ID_TransposeLists:
        randomise_addresses(task->modes.va);
        break;
    default:
        break;
    }
}

Task random_task(Opcode op)
{
    Task task = {.op = op, .modes = random_modes()};
    int length;
    if (ops[op].types[0])
        task_set_types(&task, word_at(ops[op].types, random_word_index(ops[op].types), &length));
    task.family = task_needs_950(&task) || ops[op].families >> FAMILY_950 & random_below(2)
                      ? FAMILY_950
                      : FAMILY_A2;
    bool plain = random_below(2);
    uint64_t address = 0;
    for (unsigned i = 0; i < ops[op].form->count; i++) {
        const ArgInfo *info = &ops[op].form->args[i];
        if (info->kind == ARG_ADDRESS)
            task.args.at[i] = address = random_address(address);
        else if (info->kind == ARG_FIELD)
            task.args.at[i] = random_field(info, plain && strcmp(info->name, "repeat") != 0);
        else if (info->kind == ARG_CHOICE)
            task.args.at[i] = random_word_index(info->unit);
        else
            task.args.at[i] = random_element(task.from);
    }
    if (random_below(8))
        make_plausible(&task);
    /* The order in which DN is written is not defined, and only integer atomics cannot tell. */
    if (ops[op].form->id == FORM_ID_Fixpipe && task.args.Fixpipe.nz2dn &&
        (modes_atomic_type(&task.modes) != DT_S32 || task.type != DT_S32))
        task.modes.ctrl &= ~(low_bits(3) << CTRL_ATOMIC_TYPE);
    return task;
}

static void plant_offsets(Rig *rig, const Task *task, const Span *span)
{
    uint64_t size = task->op == OP_vgatherb ? BLOCK : dtype_size(task->type);
    uint64_t spread = (uint64_t)2 << random_below(7), step = random_below(4);
    for (int64_t at = span->start; at < span_end(span); at += 4)
        rig_put(rig, MEM_UB, at, 4, size * (step ? at / 4 * step % spread : random_below(spread)));
}

static void sort_records(Rig *rig, DType type, uint64_t start, uint64_t end)
{
    for (uint64_t next = start; next < end; next += 8) {
        uint64_t record = rig_get(rig, MEM_UB, next, 8), at = next;
        double score = value_at(rig, MEM_UB, next, type);
        for (; at > start && outranks(score, value_at(rig, MEM_UB, at - 8, type)); at -= 8)
            rig_put(rig, MEM_UB, at, 8, rig_get(rig, MEM_UB, at - 8, 8));
        rig_put(rig, MEM_UB, at, 8, record);
    }
}

/* False if lists that overlap spoil one another's order. */
static bool plant_lists(Rig *rig, const Task *task)
{
    const MergeArgs *a = &task->args.Merge;
    const uint64_t *starts = &task->args.at[POSITION(Merge, src0)];
    const uint64_t *lengths = &task->args.at[POSITION(Merge, len0)];
    for (unsigned i = 0; a->valid >> i & 1; i++) {
        for (unsigned j = 0; j < i; j++)
            if (starts[i] < starts[j] + 8 * lengths[j] && starts[j] < starts[i] + 8 * lengths[i])
                return false;
        for (uint64_t repeat = 0; repeat < a->repeat; repeat++) {
            uint64_t start = starts[i] + repeat * 4 * 8 * a->len0;
            sort_records(rig, task->type, start, start + 8 * lengths[i]);
        }
    }
    return true;
}

/* Data that the task can make sense of. The footprint is the part that does not depend on it. */
static bool plant(Rig *rig, const Task *task, const Footprint *footprint)
{
    rig_scramble(rig, task->from);
    for (size_t at = 0; ops[task->op].pipe == PIPE_FIX && at < RIG_SIZE / 4; at += 8)
        rig_put(rig, MEM_FB, at, 8, random_quant_word());
    for (size_t at = 0; task->op == OP_mad_mx && at < RIG_SIZE / 8; at++)
        for (Memory memory = MEM_MXA; memory <= MEM_MXB; memory++)
            rig_put(rig, memory, at, 1, random_below(200) ? 120 + random_below(16) : random_bits());
    for (size_t at = 8; task->op == OP_vconv_deq && at <= 128; at += 8)
        rig_put(rig, MEM_UB, RIG_SIZE - at, 8, random_quant_word());
    if (task->op == OP_vsel && footprint_depends_on_data(task))
        rig_put(rig, MEM_SPR, SPR_CMPMASK, 4, random_blocks(RIG_SIZE / BLOCK));
    vec_each (span, &footprint->spans)
        if ((task->op == OP_vgather || task->op == OP_vgatherb) && span_steers(span, task))
            plant_offsets(rig, task, span);
    return task->op != OP_vmrgsort4 || plant_lists(rig, task);
}

static bool is_runnable(Footprint *footprint, const Task *task, const Rig *rig,
                        const Memories *memories)
{
    footprint_of(footprint, task, memories);
    return footprint->spans.len > 0 && rig_admits(rig, footprint);
}

Task random_runnable_task(Opcode op, Rig *rig)
{
    Footprint footprint = {.pool = pool};
    Task task;
    do
        task = random_task(op);
    while (!is_runnable(&footprint, &task, rig, NULL) || !plant(rig, &task, &footprint) ||
           !is_runnable(&footprint, &task, rig, &rig->memories));
    return task;
}
