/* Every vector instruction against a lane-by-lane loop written from the vendor's description. */
#include "tests/support/arithmetic.h"

typedef struct {
    uint64_t address, blk, rep;
    unsigned bits;
} Operand;

/* An instruction taken apart by the names of its operands. */
typedef struct {
    const Task *task;
    Rig *rig;
    Operand dst, src0, src1;
    bool binary;
    uint64_t lanes, repeats;
    uint64_t repeat;    /* the one in hand */
    uint64_t words[16]; /* of vconv_deq, which it reads before it writes */
} Walk;

static const uint64_t *find(const Task *task, const char *name, const char *suffix)
{
    const Form *form = ops[task->op].form;
    for (unsigned i = 0; i < form->count; i++)
        if (starts_with(form->args[i].name, name) &&
            !strcmp(form->args[i].name + strlen(name), suffix))
            return &task->args.at[i];
    return NULL;
}

static uint64_t field(const Task *task, const char *name, const char *suffix)
{
    const uint64_t *value = find(task, name, suffix);
    return value ? *value : 0;
}

static Operand operand(const Task *task, const char *name, DType type)
{
    return (Operand){field(task, name, ""), field(task, name, "_blk"), field(task, name, "_rep"),
                     dtypes[type].bits};
}

static bool is_named(const Task *task, const char *prefix)
{
    return starts_with(ops[task->op].name, prefix);
}

static bool is_counted(const Task *task)
{
    return modes_flag(&task->modes, CTRL_MASK_COUNT) && !is_named(task, "vcmpv");
}

static Walk walk_of(Rig *rig, const Task *task)
{
    bool binary = find(task, "src1", "");
    Walk walk = {task,
                 rig,
                 operand(task, "dst", task->type),
                 operand(task, binary ? "src0" : "src", task->from),
                 operand(task, "src1", task->from),
                 binary,
                 .lanes = 2048 / MAX(dtypes[task->type].bits, dtypes[task->from].bits),
                 .repeats = field(task, "repeat", "")};
    if (is_counted(task) && task->op != OP_vcopy)
        walk.repeats = ceil_div(task->modes.mask[0], walk.lanes);
    if (is_named(task, "vcmp_"))
        walk.repeats = 1;
    return walk;
}

static bool enabled(const Walk *walk, uint64_t lane)
{
    const uint64_t *mask = walk->task->modes.mask;
    if (is_counted(walk->task))
        return walk->repeat * walk->lanes + lane < mask[0];
    return is_named(walk->task, "vcmpv") || mask[lane / 64] >> lane % 64 & 1;
}

static uint64_t bit_address(const Walk *walk, const Operand *of, uint64_t lane)
{
    uint64_t bit = lane * of->bits;
    return 8 * (of->address + 32 * (walk->repeat * of->rep + bit / 256 * of->blk)) + bit % 256;
}

static uint64_t get(const Walk *walk, const Operand *of, uint64_t lane)
{
    return element_get(walk->rig, MEM_UB, bit_address(walk, of, lane), of->bits);
}

static uint64_t second_input(const Walk *walk, uint64_t lane)
{
    return walk->binary ? get(walk, &walk->src1, lane) : field(walk->task, "scalar", "");
}

static double float_result(const Task *task, double a, double b, double dst)
{
    bool saturate = saturates(task);
    switch (task->op) {
        // clang-format off
    case OP_vadd: case OP_vadds: return a + b;
    case OP_vmul: case OP_vmuls: return a * b;
    case OP_vmax: case OP_vmaxs: return maximum(a, b);
    case OP_vmin: case OP_vmins: return minimum(a, b);
    case OP_vmla: case OP_vaxpy: return rounded_to(task->type, a * b, saturate) + dst;
    case OP_vsub:      return a - b;
    case OP_vdiv:      return a / b;
    case OP_vaddrelu:  return maximum(a + b, 0);
    case OP_vsubrelu:  return maximum(a - b, 0);
    case OP_vmadd:     return rounded_to(task->type, a * dst, saturate) + b;
    case OP_vmaddrelu: return maximum(rounded_to(task->type, a * dst, saturate) + b, 0);
    case OP_vlrelu:    return signbit(a) ? a * b : a;
    case OP_vsqrt:     return sqrt(a);
    case OP_vrsqrt:    return 1.0F / sqrtf((float)a);
    case OP_vrec:      return 1 / a;
    case OP_vabs:      return fabs(a);
    case OP_vrelu:     return maximum(a, 0);
    // clang-format on
    default:
        ck_abort_msg("no reference for %s", ops[task->op].name);
    }
}

static int64_t in_range(const Task *task, int64_t exact)
{
    unsigned bits = dtypes[task->type].bits;
    int64_t greatest = (int64_t)low_bits(bits - 1);
    bool saturate = task->family == FAMILY_950 ? task->modes.ctrl >> 53 & 1 : saturates(task);
    return saturate ? MAX(MIN(exact, greatest), -greatest - 1) : sign_extend(exact, bits);
}

static int64_t shifted(const Task *task, int64_t a)
{
    const VecShiftArgs *args = &task->args.VecShift;
    bool is_signed = dtypes[task->type].class == CLASS_SIGNED;
    if (task->op == OP_vshl)
        return (int64_t)((uint64_t)a << args->shift);
    bool rounds = args->round && is_signed && args->shift > 0;
    return (a >> args->shift) + (rounds ? a >> (args->shift - 1) & 1 : 0);
}

static int64_t integer_result(const Task *task, int64_t a, int64_t b)
{
    switch (task->op) {
        // clang-format off
    case OP_vadd: case OP_vadds: return in_range(task, a + b);
    case OP_vmul: case OP_vmuls: return in_range(task, a * b);
    case OP_vmax: case OP_vmaxs: return MAX(a, b);
    case OP_vmin: case OP_vmins: return MIN(a, b);
    case OP_vshl: case OP_vshr:  return shifted(task, a);
    case OP_vsub:     return in_range(task, a - b);
    case OP_vaddrelu: return MAX(in_range(task, a + b), 0);
    case OP_vsubrelu: return MAX(in_range(task, a - b), 0);
    case OP_vrelu:    return MAX(a, 0);
    case OP_vand:     return a & b;
    case OP_vor:      return a | b;
    case OP_vnot:     return ~a;
    // clang-format on
    default:
        ck_abort_msg("no reference for %s", ops[task->op].name);
    }
}

static uint64_t converted(const Task *task, uint64_t bits)
{
    Rounding rounding = (Rounding)task->args.VecConvert.round;
    double value = number_to_double(task->from, bits);
    if (task->type == task->from)
        return float_bits(DT_F32, number_round(value, rounding) + 0.0, false);
    if (task->type == DT_F16 && task->from == DT_S32) {
        float scale = (float)number_to_double(DT_F16, task->modes.deqscale & 0xffff);
        return float_bits(DT_F16, (float)value * scale, saturates(task));
    }
    if (!dtype_is_float(task->type) && task->modes.ctrl >> 59 & 1 && isfinite(value)) {
        __int128 whole = dtype_is_float(task->from)
                             ? (__int128)fmod(number_round(value, rounding), 0x1p100)
                             : sign_extend(bits, dtypes[task->from].bits);
        return (uint64_t)whole;
    }
    bits = number_convert(task->type, task->from, bits, rounding);
    return saturates(task) ? saturated(task->type, bits) : bits;
}

static uint64_t fused(const Task *task, double a, double b)
{
    double value =
        task->op == OP_vmulconv ? a * b : maximum(task->op == OP_vaddreluconv ? a + b : a - b, 0);
    if (dtype_is_float(task->from))
        value = rounded_to(task->from, value, saturates(task));
    return dtype_is_float(task->type) ? float_bits(task->type, value, saturates(task))
                                      : number_from_double(task->type, value, ROUND_RINT);
}

static uint64_t dequantised(const Walk *walk, uint64_t lane, double value)
{
    uint64_t word = walk->task->args.VecDequantise.per_lane ? walk->words[lane % 16]
                                                            : walk->task->modes.deqscale;
    value = rounded_to(DT_F32, value * number_to_double(DT_F32, word & 0xffffe000), false);
    return number_from_double(bit_field(word, 46, 1) ? DT_S8 : DT_U8,
                              (isnan(value) ? 0 : nearbyint(fmax(fmin(value, 255), -256))) +
                                  (double)sign_extend(word >> 37, 9),
                              ROUND_RINT);
}

static uint64_t selected(const Walk *walk, uint64_t lane)
{
    uint64_t mode = walk->task->args.VecSelect.mode, index = walk->repeat * walk->lanes + lane;
    uint64_t cmpmask = rig_get(walk->rig, MEM_SPR, SPR_CMPMASK, 4);
    uint64_t stream = mode == 1 ? walk->src1.address : cmpmask;
    if (mode == 0 ? element_get(walk->rig, MEM_SPR, 8 * SPR_CMPMASK + lane, 1)
                  : element_get(walk->rig, MEM_UB, 8 * stream + index, 1))
        return get(walk, &walk->src0, lane);
    return mode == 1 ? cmpmask : get(walk, &walk->src1, lane);
}

static bool compared(const Task *task, double a, double b)
{
    const char *relation = strchr(ops[task->op].name, '_') + 1;
    const bool results[] = {(a < b), (a > b), a == b, a <= b, a >= b, islessgreater(a, b)};
    return results[word_index("lt gt eq le ge ne", relation, 2)];
}

static uint64_t lane_result(const Walk *walk, uint64_t lane)
{
    const Task *task = walk->task;
    if (task->op == OP_vector_dup)
        return task->args.VecDup.scalar;
    if (task->op == OP_vsel)
        return selected(walk, lane);
    uint64_t bits = get(walk, &walk->src0, lane);
    if (task->op == OP_vcopy || task->op == OP_vconv)
        return task->op == OP_vcopy ? bits : converted(task, bits);
    double a = number_to_double(task->from, bits);
    double b = number_to_double(task->from, second_input(walk, lane));
    if (task->op == OP_vconv_deq)
        return dequantised(walk, lane, a);
    if (strstr(ops[task->op].name, "conv"))
        return fused(task, a, b);
    if (is_named(task, "vcmp"))
        return compared(task, a, b);
    if (!dtype_is_float(task->type))
        return (uint64_t)integer_result(task, (int64_t)a, (int64_t)b);
    double dst = number_to_double(task->type, get(walk, &walk->dst, lane));
    return float_bits(task->type, float_result(task, a, b, dst), saturates(task));
}

static void put_result(const Walk *walk, uint64_t lane, uint64_t bits)
{
    if (is_named(walk->task, "vcmp_"))
        element_put(walk->rig, MEM_SPR, 8 * SPR_CMPMASK + lane, 1, bits);
    else if (is_named(walk->task, "vcmpv"))
        element_put(walk->rig, MEM_UB, 8 * walk->dst.address + walk->repeat * walk->lanes + lane, 1,
                    bits);
    else
        element_put(
            walk->rig, MEM_UB,
            bit_address(walk, &walk->dst,
                        walk->task->op == OP_vconv_deq
                            ? lane / 16 * 32 + 16 * field(walk->task, "high", "") + lane % 16
                            : lane),
            walk->dst.bits, bits);
}

/* A repeat reads all its lanes before it writes any. */
static void run_lanes(const Walk *walk, uint64_t first, uint64_t count, bool masked)
{
    uint64_t results[128];
    for (int writing = 0; writing < 2; writing++)
        for (uint64_t i = 0; i < count; i++) {
            if (masked && !enabled(walk, i))
                continue;
            if (writing)
                put_result(walk, first + i, results[i]);
            else
                results[i] = lane_result(walk, first + i);
        }
}

static void lane_by_lane(Rig *rig, const Task *task)
{
    Walk walk = walk_of(rig, task);
    if (field(task, "per_lane", ""))
        memcpy(walk.words, rig->memories.base[MEM_UB] + 32 * (task->modes.deqscale & 0x3fff),
               sizeof walk.words);
    bool count_is_per_repeat = task->op == OP_vcopy && is_counted(task);
    for (; walk.repeat < walk.repeats; walk.repeat++) {
        if (!count_is_per_repeat)
            run_lanes(&walk, 0, walk.lanes, true);
        for (uint64_t at = 0; count_is_per_repeat && at < task->modes.mask[0]; at += walk.lanes)
            run_lanes(&walk, at, MIN(task->modes.mask[0] - at, walk.lanes), false);
    }
}

typedef struct {
    double value;
    uint64_t lane;
    bool present;
} Partial;

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && signbit(a) == signbit(b);
}

static Partial merged(const Task *task, Partial a, Partial b)
{
    if (strstr(ops[task->op].name, "add"))
        return (Partial){rounded_to(task->type, a.value + b.value, saturates(task)), 0,
                         a.present || b.present};
    if (!a.present || !b.present)
        return a.present ? a : b;
    double best = (strstr(ops[task->op].name, "max") ? maximum : minimum)(a.value, b.value);
    return is_same(a.value, best) ? a : b;
}

static Partial tree(const Walk *walk, uint64_t first, uint64_t count)
{
    if (count > 1)
        return merged(walk->task, tree(walk, first, count / 2),
                      tree(walk, first + count / 2, count / 2));
    if (!enabled(walk, first) && walk->task->family == FAMILY_950 &&
        ops[walk->task->op].form->id == FORM_ID_VecReduce)
        return (Partial){walk->task->op == OP_vcgmax   ? -INFINITY
                         : walk->task->op == OP_vcgmin ? INFINITY
                                                       : 0,
                         first, true};
    if (!enabled(walk, first))
        return (Partial){.value = -0.0};
    return (Partial){number_to_double(walk->task->type, get(walk, &walk->src0, first)), first,
                     true};
}

static void put_reduced(const Walk *walk, uint64_t groups, uint64_t group, Partial result)
{
    const Task *task = walk->task;
    uint64_t s = dtype_size(task->type),
             value = float_bits(task->type, result.value, saturates(task));
    uint64_t order = find(task, "order", "") ? task->args.VecExtreme.order : 2;
    uint64_t size = order < 2 ? 2 * s : order == 2 ? s : 4;
    uint64_t at = walk->dst.address + size * (walk->repeat * walk->dst.rep * groups + group);
    rig_put(walk->rig, MEM_UB, at, MIN(size, 4), order % 2 ? result.lane : value);
    if (order < 2)
        rig_put(walk->rig, MEM_UB, at + s, s, order % 2 ? value : result.lane);
}

static void reduction(Rig *rig, const Task *task)
{
    Walk walk = walk_of(rig, task);
    uint64_t groups = is_named(task, "vcg") ? 8 : task->op == OP_vcpadd ? walk.lanes / 2 : 1;
    bool accumulates = field(task, "accumulate", "");
    Partial results[64] = {0}, all = {.value = -0.0};
    for (; walk.repeat < walk.repeats; walk.repeat++) {
        for (uint64_t i = 0; i < groups; i++)
            results[i] = tree(&walk, i * walk.lanes / groups, walk.lanes / groups);
        for (uint64_t i = 0; i < groups && !accumulates; i++)
            if (results[i].present)
                put_reduced(&walk, groups, i, results[i]);
        results[0].lane += walk.repeat * walk.lanes;
        all = merged(task, all, results[0]);
    }
    uint64_t word = float_bits(task->type, all.value, saturates(task)) | all.lane << 32;
    if (accumulates || find(task, "order", ""))
        rig_put(rig, MEM_SPR, accumulates ? SPR_ACC_VAL : SPR_MAX_MIN_CNT, 8, word);
}

TEST(an_instruction_matches_its_description)
{
    FormId form = ops[_i].form->id;
    bool reduces =
        form == FORM_ID_VecSum || form == FORM_ID_VecExtreme || form == FORM_ID_VecReduce;
    check_against(reduces ? reduction : lane_by_lane, (Opcode)_i, _i == OP_vconv ? 3000 : 200);
}

/* The distance from the true value, in units of the result's last place. */
static double error_of(DType type, double result, double exact)
{
    if (!isfinite(rounded_to(type, exact, false)) || exact == 0)
        return is_same(result, rounded_to(type, exact, false)) ? 0 : INFINITY;
    int last_place = type == DT_F16 ? MAX(ilogb(exact), -14) - 10 : MAX(ilogb(exact), -126) - 23;
    return isnan(result) ? INFINITY : ldexp(fabs(result - exact), -last_place);
}

/* Every f16, and a spread of f32 over all exponents. */
static double worst_error(const char *text, double (*exact)(double), uint64_t step)
{
    enum { COUNT = 2048, DST = 4 * COUNT };
    Task task = task_of(format(pool, "%s dst=%d count=%d", text, DST, COUNT));
    Workspace *workspace = workspace_new(pool);
    Rig rig = rig_new(RIG_SIZE);
    size_t size = dtype_size(task.type);
    double worst = 0;
    for (uint64_t first = 0; first >> 8 * size == 0; first += COUNT * step) {
        for (size_t i = 0; i < COUNT; i++)
            rig_put(&rig, MEM_UB, i * size, size, first + i * step);
        effect_apply(workspace, &task, &rig.memories);
        for (size_t at = 0; at < COUNT * size; at += size)
            worst = fmax(worst, error_of(task.type, value_at(&rig, MEM_UB, DST + at, task.type),
                                         exact(value_at(&rig, MEM_UB, at, task.type))));
    }
    return worst;
}

TEST(exp_and_ln_are_within_one_last_place)
{
    ck_assert_double_lt(worst_error("vexp.f32", exp, 1531), 1);
    ck_assert_double_lt(worst_error("vln.f32", log, 1531), 1);
    ck_assert_double_lt(worst_error("vexp.f16", exp, 1), 0.501);
    ck_assert_double_lt(worst_error("vln.f16", log, 1), 0.501);
}

/* Rows of the vendor's tables of special values, and its worked examples. */
static const struct {
    const char *task;
    double a, b, dst, expected;
} documented[] = {
    {"vadd.f16", 65504, 65504, 0, INFINITY},
    {"vadd.f16 saturate=1", 65504, INFINITY, 0, 65504},
    {"vadd.f16 saturate=1", 0, NAN, 0, 0},
    {"vadd.f32 saturate=1", 0, -INFINITY, 0, -INFINITY},
    {"vadd.s16", 32767, 32767, 0, -2},
    {"vadd.s32 saturate=1", INT32_MIN, INT32_MIN, 0, INT32_MIN},
    {"vmul.s32", INT32_MAX, INT32_MAX, 0, 1},
    {"vmul.s16 saturate=1", -32768, -32768, 0, 32767},
    {"vmax.f16", 0, NAN, 0, NAN},
    {"vmin.f16", 0, -0.0, 0, -0.0},
    {"vmla.f16", 65504, 65504, -INFINITY, NAN},
    {"vmla.f16 saturate=1", 65504, 65504, -65504, 0},
    {"vrelu.f32", -0.0, 0, 0, 0},
    {"vlrelu.f16 scalar=0x7c00", -0.0, 0, 0, NAN},
    {"vexp.f32", -INFINITY, 0, 0, 0},
    {"vexp.f16 saturate=1", 65504, 0, 0, 65504},
    {"vln.f32", -0.0, 0, 0, -INFINITY},
    {"vln.f32", INFINITY, 0, 0, INFINITY},
    {"vrsqrt.f32", -0.0, 0, 0, -INFINITY},
    {"vrec.f32", 0x1.fffffep127, 0, 0, 0x1p-128},
    {"vshl.s16 shift=3", (int16_t)0xaaaa, 0, 0, 0x5550},
    {"vshl.u16 shift=1", 0xaaaa, 0, 0, 0x5554},
    {"vshr.s16 shift=3", (int16_t)0xaaaa, 0, 0, (int16_t)0xf555},
    {"vshr.s16 shift=5 round=1", 17, 0, 0, 1},
    {"vconv.f32.f32 round=rint", -0.0, 0, 0, 0},
    {"vconv.bf16.f32 round=rint saturate=1", INFINITY, 0, 0, 0x1.fep127},
    {"vconv.s32.f16 round=floor", NAN, 0, 0, 0},
    {"vcmpv_ne.f32", NAN, 1, 0, 0},
};

TEST(special_values_are_as_documented)
{
    Task task = task_of(format(pool, "%s dst=512 count=1", documented[_i].task));
    Rig rig = rig_new(RIG_SIZE);
    if (find(&task, "src1", ""))
        task.args.VecBinary.src1 = 256;
    rig_put(&rig, MEM_UB, 0, 4, float_bits(task.from, documented[_i].a, false));
    rig_put(&rig, MEM_UB, 256, 4, float_bits(task.from, documented[_i].b, false));
    rig_put(&rig, MEM_UB, 512, 4, float_bits(task.type, documented[_i].dst, false));
    effect_apply(workspace_new(pool), &task, &rig.memories);
    double result = value_at(&rig, MEM_UB, 512, task.type);
    ck_assert_msg(is_same(result, documented[_i].expected), "%s gives %g", documented[_i].task,
                  result);
}

/* Each partial sum saturates, so a NaN costs only its own pair. */
TEST(a_saturating_sum_is_a_tree)
{
    Task task = task_of("vcgadd.f16 dst=256 count=16 saturate=1");
    Rig rig = rig_new(RIG_SIZE);
    for (uint64_t i = 0; i < 16; i++)
        rig_put(&rig, MEM_UB, 2 * i, 2, float_bits(DT_F16, i < 15 ? 1 : NAN, false));
    effect_apply(workspace_new(pool), &task, &rig.memories);
    ck_assert_double_eq(value_at(&rig, MEM_UB, 256, DT_F16), 14);
}

void test_cases(TCase *cases)
{
    for (int op = 0; op < OP_COUNT; op++)
        if (starts_with(ops[op].form->name, "Vec") && op != OP_vexp && op != OP_vln)
            tcase_add_loop_test(cases, an_instruction_matches_its_description, op, op + 1);
    tcase_add_test(cases, exp_and_ln_are_within_one_last_place);
    tcase_add_loop_test(cases, special_values_are_as_documented, 0, COUNT_OF(documented));
    tcase_add_test(cases, a_saturating_sum_is_a_tree);
}
