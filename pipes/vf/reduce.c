/* reduce.c - the instructions that sum up lanes: reductions and histograms. */
#include "pipes/vf/lanes.h"

#include <math.h>
#include <string.h>

typedef struct {
    Opcode combine; /* OP_vadd, OP_vmax or OP_vmin */
    DType from;
    unsigned size;  /* of a source element */
    unsigned group; /* the elements that make one result */
    unsigned count; /* of source elements */
    ByteSet active;
} Reduction;

static Reduction reduction_of(const VfUnit *unit, const VfStep *s)
{
    Opcode op = s->insn->op;
    unsigned size = dtype_size(s->insn->from);
    bool by_block = op == OP_vf_vcgadd || op == OP_vf_vcgmax || op == OP_vf_vcgmin;
    return (Reduction){op == OP_vf_vcmax || op == OP_vf_vcgmax   ? OP_vmax
                       : op == OP_vf_vcmin || op == OP_vf_vcgmin ? OP_vmin
                                                                 : OP_vadd,
                       s->insn->from,
                       size,
                       op == OP_vf_vcpadd ? 2 : (by_block ? BLOCK : VF_BYTES) / size,
                       VF_BYTES / size,
                       active_bytes(unit, s, size)};
}

static bool is_active(const Reduction *r, unsigned lane)
{
    return set_has(&r->active, lane * r->size);
}

/* Each of these two returns the first active lane that equals the first result, or 0. */

static unsigned reduce_floats(const VfUnit *unit, const Reduction *r, Vector *result,
                              const Vector *source)
{
    float neutral = r->combine == OP_vadd ? 0 : r->combine == OP_vmax ? -INFINITY : INFINITY;
    float given[MAX_FLOATS] = {0}, values[MAX_FLOATS];
    lanes_to_floats(unit, given, source, r->from);
    for (unsigned i = 0; i < r->count && !set_is_all(r->active); i++)
        given[i] = is_active(r, i) ? given[i] : neutral;
    memcpy(values, given, sizeof values);
    unit->simd->fold(&(Arithmetic){.op = r->combine, .type = DT_F32, .from = DT_F32}, values,
                     r->count, (unsigned)__builtin_ctz(r->group));
    unsigned results = r->count / r->group;
    memset(values + results, 0, (MAX_FLOATS - results) * sizeof *values);
    lanes_from_floats(unit, result, values, r->from);
    for (unsigned i = 0; i < r->count && r->combine != OP_vadd; i++)
        if ((isnan(given[i]) || (given[i] == *values && signbit(given[i]) == signbit(*values))) &&
            is_active(r, i))
            return i;
    return 0;
}

static unsigned reduce_integers(const Reduction *r, Vector *result, unsigned size,
                                const Vector *source)
{
    uint64_t given[VF_BYTES / 2], values[VF_BYTES / BLOCK];
    bool sign = dtype_is_signed(r->from);
    uint64_t greatest = low_bits(8 * r->size - sign), least = sign ? ~greatest : 0;
    lanes_to_words(given, source, r->from);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = r->combine == OP_vadd ? 0 : r->combine == OP_vmax ? least : greatest;
    for (unsigned i = 0; i < r->count; i++) {
        uint64_t *value = &values[i / r->group];
        if (is_active(r, i) && r->combine == OP_vadd)
            *value += given[i];
        else if (is_active(r, i) && word_is_less(*value, given[i], sign) == (r->combine == OP_vmax))
            *value = given[i];
    }
    memset(result, 0, sizeof *result);
    lanes_from_words(result, values, size, r->count / r->group);
    for (unsigned i = 0; i < r->count; i++)
        if (is_active(r, i) && given[i] == *values)
            return i;
    return 0;
}

void vf_reduce(VfUnit *unit, const VfStep *s)
{
    Reduction r = reduction_of(unit, s);
    bool with_position = s->insn->op == OP_vf_vcmax || s->insn->op == OP_vf_vcmin;
    Route route = route_of(r.count / r.group, s->size << with_position, 0, r.group * r.size);
    route.span = route.step;
    Flow *flow = flow_by_route(unit, s, s->dst, s->a, SLOT_ZERO, route);
    flow->reads = r.active;
    flow->mask = s->mask;
    if (unit->skips_values) {
        flow_follow(unit, flow);
        return;
    }
    Vector result;
    uint64_t position = dtype_is_float(r.from)
                            ? reduce_floats(unit, &r, &result, vector_at(unit, s->a))
                            : reduce_integers(&r, &result, s->size, vector_at(unit, s->a));
    if (with_position)
        memcpy(result.u8 + s->size, &position, s->size);
    flow_commit(unit, flow, &result);
}

void vf_histogram(VfUnit *unit, const VfStep *s)
{
    ByteSet active = active_bytes(unit, s, 1);
    uint16_t counts[UINT8_MAX + 1] = {0};
    for (unsigned i = 0; i < VF_BYTES; i++)
        counts[vector_at(unit, s->a)->u8[i]] += set_has(&active, i);
    for (unsigned i = 1; i <= UINT8_MAX && s->insn->op == OP_vf_chistv2; i++)
        counts[i] += counts[i - 1];
    Flow *flow = flow_by_route(unit, s, SLOT_TEMP, s->a, SLOT_ZERO, ROUTE_MIX);
    flow->reads = active;
    flow->mask = s->mask;
    flow_follow(unit, flow);

    Vector result = *vector_at(unit, s->dst);
    for (unsigned i = 0; i < COUNT_OF(result.u16); i++)
        result.u16[i] += counts[s->choice * COUNT_OF(result.u16) + i];
    flow = flow_new(unit, s, FLOW_LANES, s->dst);
    flow->in[0] = SLOT_TEMP;
    flow->in[1] = s->dst;
    flow->size = sizeof *counts;
    flow_commit(unit, flow, &result);
}
