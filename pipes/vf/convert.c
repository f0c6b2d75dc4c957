/* convert.c - the instructions whose source and result differ in type. They work in lanes of the
 * wider one, and the narrower lies in one part of each. Elements of 4 bits go in pairs. */
#include "pipes/convert.h"
#include "isa/number.h"
#include "pipes/vf/lanes.h"

#include <math.h>
#include <string.h>

/* In bytes: a lane, and the size and place within it of the source and of the result. */
typedef struct {
    unsigned lane, from_size, from_start, to_size, to_start;
    unsigned count; /* of elements */
} Spread;

static Spread spread_of(const VfStep *s)
{
    unsigned to = dtypes[s->insn->type].bits, from = dtypes[s->insn->from].bits;
    unsigned each = MIN(to, from) == 4 ? 2 : 1;
    Spread spread = {MAX(to, from) * each / 8,    from * each / 8, 0, to * each / 8, 0,
                     8 * VF_BYTES / MAX(to, from)};
    spread.from_start = from < to ? s->part * spread.from_size : 0;
    spread.to_start = to < from ? s->part * spread.to_size : 0;
    return spread;
}

/* The elements of a source side by side, in `room` if they are not so already. */
static const Vector *packed(const Spread *spread, const Vector *source, Vector *room)
{
    if (spread->from_size == spread->lane)
        return source;
    lanes_copy(room->u8, spread->from_size, source->u8 + spread->from_start, spread->lane,
               spread->from_size, VF_BYTES / spread->lane);
    return room;
}

static Flow *flow_of(VfUnit *unit, const VfStep *s, const Spread *spread)
{
    Flow *flow = flow_by_lanes(unit, s, spread->from_size);
    flow->size = (uint8_t)spread->lane;
    flow->reads =
        set_and(flow->reads, set_comb(spread->lane, spread->from_start, spread->from_size));
    flow->writes = set_and(set_widen(flow->reads, spread->lane),
                           set_comb(spread->lane, spread->to_start, spread->to_size));
    return flow;
}

static void commit_spread(VfUnit *unit, const Flow *flow, const Spread *spread,
                          const Vector *results)
{
    Vector room;
    if (spread->to_size < spread->lane) {
        memset(&room, 0, sizeof room);
        lanes_copy(room.u8 + spread->to_start, spread->lane, results->u8, spread->to_size,
                   spread->to_size, VF_BYTES / spread->lane);
        results = &room;
    }
    flow_commit(unit, flow, results);
}

static bool saturates(const VfUnit *unit, const VfStep *s)
{
    DType to = s->insn->type, from = s->insn->from;
    bool global = modes_flag(unit->modes, CTRL_GLOBAL_SATURATION);
    if (!dtype_is_float(to))
        return (dtypes[to].bits > dtypes[from].bits && from != DT_BF16 && from != DT_F32) ||
               (global ? !modes_flag(unit->modes, CTRL_CONVERSIONS_WRAP) : s->saturate);
    bool can_overflow = dtype_is_float(from) && to != DT_F32 && dtypes[from].bits > 8 &&
                        !(to == DT_BF16 && from == DT_F16) && to != DT_E8M0;
    return can_overflow && (global ? !modes_flag(unit->modes, CTRL_NO_SATURATION) : s->saturate);
}

static uint64_t saturated_float(const VfUnit *unit, const Conversion *how, uint64_t bits)
{
    double value = number_to_double(how->from, bits);
    if (isnan(value) && (how->to == DT_E4M3 || how->to == DT_E5M2) &&
        modes_flag(unit->modes, CTRL_KEEP_NAN))
        return number_from_double(how->to, value, how->rounding);
    return number_saturated(how->to, value, how->rounding);
}

static uint64_t converted(const VfUnit *unit, const Conversion *how, bool hybrid, uint64_t bits)
{
    if (hybrid) {
        bits = number_to_hif8_hybrid(how->from, bits);
        return how->saturate
                   ? number_saturated(DT_HIF8, number_to_double(DT_HIF8, bits), ROUND_AWAY)
                   : bits;
    }
    if (dtype_is_float(how->to) && how->saturate)
        return saturated_float(unit, how, bits);
    if (!dtype_is_float(how->to) && !how->saturate)
        return wrapped_integer(how, bits);
    return number_convert(how->to, how->from, bits, how->rounding);
}

static void convert_each(const VfUnit *unit, const Conversion *how, bool hybrid, Vector *results,
                         const Vector *sources, unsigned count)
{
    unsigned to = dtypes[how->to].bits, from = dtypes[how->from].bits;
    memset(results, 0, sizeof *results);
    for (unsigned i = 0; i < count; i++) {
        uint64_t bits = bit_field(sources->u64[i * from / 64], i * from % 64, from);
        results->u64[i * to / 64] |= (converted(unit, how, hybrid, bits) & low_bits(to))
                                     << i * to % 64;
    }
}

/* An 8-bit float keeps at most three digits of an f32, so it depends only on the four highest and
 * on whether any other is set. Each such case is worked out once. */
enum { MEMO_BITS = 14 };

typedef struct Memo {
    Conversion how;
    bool keeps_nan;
    uint16_t results[1 << MEMO_BITS]; /* one more than the bits, or 0 */
} Memo;

static Memo *memo_for(VfUnit *unit, const Conversion *how)
{
    bool keeps_nan = modes_flag(unit->modes, CTRL_KEEP_NAN);
    vec_each (memo, &unit->memos)
        if ((*memo)->how.to == how->to && (*memo)->how.rounding == how->rounding &&
            (*memo)->how.saturate == how->saturate && (*memo)->keeps_nan == keeps_nan)
            return *memo;
    Memo *memo = NEW(unit->pool, Memo);
    memo->how = *how;
    memo->keeps_nan = keeps_nan;
    vec_push(unit->pool, &unit->memos, memo);
    return memo;
}

static void convert_by_memo(VfUnit *unit, const Conversion *how, Vector *results,
                            const Vector *sources)
{
    Memo *memo = memo_for(unit, how);
    for (unsigned i = 0; i < COUNT_OF(sources->u32); i++) {
        uint32_t bits = sources->u32[i];
        uint16_t *known = &memo->results[bits >> (32 - MEMO_BITS) | (bits << MEMO_BITS != 0)];
        if (!*known)
            *known = (uint16_t)(converted(unit, how, false, bits) + 1);
        results->u8[i] = (uint8_t)(*known - 1);
    }
}

static bool is_wide_float(DType type)
{
    return type == DT_F16 || type == DT_BF16 || type == DT_F32;
}

/* Whether a SIMD kernel does just the same. */
static bool has_kernel(const Conversion *how)
{
    if (is_wide_float(how->to))
        return is_wide_float(how->from) || how->from == DT_E4M3 || how->from == DT_E5M2 ||
               (how->from >= DT_S8 && how->from <= DT_S32);
    return is_wide_float(how->from) && how->to >= DT_S8 && how->to <= DT_S32 && how->saturate;
}

void vf_convert(VfUnit *unit, const VfStep *s)
{
    Spread spread = spread_of(s);
    Flow *flow = flow_of(unit, s, &spread);
    if (unit->skips_values) {
        flow_follow(unit, flow);
        return;
    }
    Vector room, results;
    const Vector *sources = packed(&spread, vector_at(unit, s->a), &room);
    bool hybrid = s->choice == VF_ROUND_HYBRID;
    Conversion how = {s->insn->type, s->insn->from, hybrid ? ROUND_AWAY : (Rounding)s->choice,
                      saturates(unit, s)};
    if (!how.rounding && !dtype_is_float(how.to))
        how.rounding = ROUND_RINT;
    if (has_kernel(&how))
        unit->simd->convert(&how, &results, sources, spread.count);
    else if (how.from == DT_F32 && dtypes[how.to].bits == 8 && !hybrid)
        convert_by_memo(unit, &how, &results, sources);
    else
        convert_each(unit, &how, hybrid && how.to == DT_HIF8, &results, sources, spread.count);
    commit_spread(unit, flow, &spread, &results);
}

/* The active part of a source as f32. */
static const Vector *as_floats(const VfUnit *unit, const Spread *spread, uint32_t slot,
                               Vector *room)
{
    Vector halves;
    if (spread->from_size == spread->lane)
        return vector_at(unit, slot);
    unit->simd->convert(&(Conversion){.to = DT_F32, .from = DT_F16}, room,
                        packed(spread, vector_at(unit, slot), &halves), spread->count);
    return room;
}

void vf_exp_difference(VfUnit *unit, const VfStep *s)
{
    Spread spread = spread_of(s);
    Flow *flow = flow_of(unit, s, &spread);
    if (unit->skips_values) {
        flow_follow(unit, flow);
        return;
    }
    Vector a, b, result;
    Arithmetic how = {.op = OP_vsub, .type = DT_F32, .from = DT_F32};
    unit->simd->map(&how, result.u8, as_floats(unit, &spread, s->a, &a)->u8,
                    as_floats(unit, &spread, s->b, &b)->u8, spread.count);
    how.op = OP_vexp;
    unit->simd->map(&how, result.u8, result.u8, NULL, spread.count);
    lanes_flush(&result, DT_F32);
    flow_commit(unit, flow, &result);
}

void vf_scale_convert(VfUnit *unit, const VfStep *s)
{
    Spread spread = spread_of(s);
    Vector products, results;
    Arithmetic how = {OP_vmul, DT_F32, DT_F32, .scalar = (uint32_t)unit->scalars[s->scalar]};
    unit->simd->map(&how, products.u8, vector_at(unit, s->a)->u8, NULL, spread.count);
    unit->simd->convert(&(Conversion){DT_F16, DT_F32, ROUND_AWAY, saturates_floats(unit, DT_F16)},
                        &results, &products, spread.count);
    commit_spread(unit, flow_of(unit, s, &spread), &spread, &results);
}
