/* function.c - follows a vector function's scalar code, and the masks that come from no data.
 *
 * Each of its loads and stores becomes one step of V with all the bytes that it touches, so that a
 * race is on its own line. Order within the function is not judged. A load is taken to read all
 * that it can reach of its named buffer, which can be more than the checker finds to be used. */
#include "isa/vf_modes.h"
#include "tests/model/interpreter.h"

#include <string.h>

/* The first `lanes` of a mask, every `nth` of them, for lanes of `size` bytes. */
typedef struct {
    uint64_t lanes;
    unsigned nth, size; /* with no size, it comes from data */
} Mask;

typedef struct {
    Interpreter *in;
    const Insn *first;
    Extents *touched; /* by instruction */
    Mask *masks;      /* by register */
} Function;

/* The position of an operand, or the number of operands if there is none of that name. */
static unsigned position(const Insn *insn, const char *name)
{
    const Form *form = ops[insn->op].form;
    unsigned i = 0;
    while (i < form->count && strcmp(form->args[i].name, name) != 0)
        i++;
    return i;
}

static uint64_t named(const Interpreter *in, const char *name)
{
    return known(in, position(in->insn, name));
}

static uint64_t register_named(const Interpreter *in, const char *name)
{
    return in->insn->args[position(in->insn, name)].value;
}

static bool stores(const Insn *insn)
{
    return !arg_is_written(ops[insn->op].form->args[0].kind) || insn->op == OP_vf_vstas;
}

static void touch(const Function *f, uint64_t address, uint64_t length)
{
    const Interpreter *in = f->in;
    uint64_t start = (uint64_t)local_offset(address), end = start + length;
    uint32_t handle = local_handle(address);
    if (handle && !stores(in->insn))
        end = MIN(end, in->buffers.at[handle - 1].offset + in->buffers.at[handle - 1].size);
    Extents *extents = &f->touched[in->insn - f->first];
    Extent extent = {on_chip(in, MEM_UB) + start, on_chip(in, MEM_UB) + end};
    if (start >= end)
        return;
    if (extents->len && vec_last(extents)->start <= extent.start &&
        extent.start <= vec_last(extents)->end)
        vec_last(extents)->end = MAX(vec_last(extents)->end, extent.end);
    else
        vec_push(in->pool, extents, extent);
}

static Mask mask_of(const Function *f)
{
    Operand mask = f->in->insn->args[position(f->in->insn, "mask")];
    if (mask.kind == OPERAND_CONSTANT)
        return (Mask){VF_BYTES, 1, 1};
    if (!f->masks[mask.value].size)
        give_up(f->in, "its mask depends on data");
    return f->masks[mask.value];
}

static bool has_bit(Mask mask, unsigned bit)
{
    return bit % (mask.size * mask.nth) == 0 && bit / mask.size < mask.lanes;
}

/* Each active lane touches `kept` bytes. In memory, blocks are `stride` blocks apart. */
static void touch_lanes(const Function *f, uint64_t address, unsigned kept, uint64_t stride)
{
    unsigned size = dtype_size(f->in->insn->type);
    Mask mask = mask_of(f);
    for (unsigned lane = 0; lane < VF_BYTES / size; lane++) {
        uint64_t at = (uint64_t)lane * kept, block = address + at / BLOCK * stride * BLOCK;
        if (has_bit(mask, lane * size) && stores(f->in->insn))
            touch(f, block + at % BLOCK, kept);
        else if (has_bit(mask, lane * size))
            touch(f, block, BLOCK);
    }
}

/* The unaligned register's scalar counts the bytes that it holds back. */
static void store_unaligned(const Function *f, uint64_t address, uint64_t length)
{
    uint64_t *held = &f->in->registers[register_named(f->in, "ureg")].bits;
    uint64_t kept =
        f->in->insn->op == OP_vf_vstas ? 0 : MIN((address + length) % BLOCK, *held + length);
    touch(f, address - *held, *held + length - kept);
    *held = kept;
}

static void run_transfer(const Function *f)
{
    Interpreter *in = f->in;
    unsigned size = dtype_size(in->insn->type);
    uint64_t dist = named(in, "dist"), length = named(in, "size"), address = named(in, "address");
    uint64_t step = named(in, "offset") + BLOCK * named(in, "repeat_stride");
    if (named(in, "post"))
        in->registers[register_named(in, "address")].bits += step + length;
    else
        address += step;
    switch (in->insn->op) {
    case OP_vf_vlds:
        touch(f, address, (unsigned[]){256, size, 128, 512, 128, 64, 32, 8 * size}[dist]);
        break;
    case OP_vf_vlds2:
    case OP_vf_vsts2:
        touch(f, address, 512);
        break;
    case OP_vf_vldus:
        touch(f, address, 256);
        break;
    case OP_vf_plds:
    case OP_vf_psts:
        touch(f, address, (unsigned[]){32, 16, 64}[dist]);
        break;
    case OP_vf_vsts:
        if (dist == VF_STORE_FIRST)
            touch(f, address, size);
        else
            touch_lanes(f, address, size / (unsigned[]){1, 1, 2, 4}[dist], 1);
        break;
    case OP_vf_vsldb:
    case OP_vf_vsstb:
        touch_lanes(f, address, size, named(in, "block_stride"));
        break;
    case OP_vf_vstus:
    case OP_vf_vstas:
        store_unaligned(f, address, length);
        break;
    case OP_ld_ub:
    case OP_st_ub:
        touch(f, address, size);
        break;
    case OP_vf_vgather2: /* an index only counts upwards */
        if (!local_handle(address))
            give_up(in, "no named buffer bounds what it gathers");
        touch(f, address, UINT32_MAX);
        break;
    case OP_vf_vldas:
        break;
    default:
        give_up(in, "which bytes it touches depends on data");
    }
}

static Mask mask_made(Interpreter *in)
{
    unsigned size = dtype_size(in->insn->type);
    if (in->insn->op != OP_vf_pset && in->insn->op != OP_vf_plt)
        return (Mask){0};
    uint64_t all = VF_BYTES / size, given = known(in, 1) & UINT32_MAX;
    if (in->insn->op == OP_vf_pset) {
        uint64_t lanes[] = {all, 1, 2, 3, 4, 8, 16, 32, 64, 128, all, all, all / 2, all / 4, 0};
        return (Mask){lanes[given], given == VF_PAT_M3 ? 3 : given == VF_PAT_M4 ? 4 : 1, size};
    }
    if (named(in, "post"))
        in->registers[register_named(in, "count")].bits = given - MIN(given, all);
    return (Mask){given, 1, size};
}

static void run_inside(const Function *f)
{
    Interpreter *in = f->in;
    const Insn *insn = in->insn;
    const Form *form = ops[insn->op].form;
    if (position(insn, "address") < form->count)
        run_transfer(f);
    for (unsigned i = 0; i < form->count; i++) {
        if (form->args[i].kind == ARG_MASK_OUT)
            f->masks[insn->args[i].value] = mask_made(in);
        else if (form->args[i].kind == ARG_RESULT)
            in->registers[insn->args[i].value].unknown = true;
    }
}

void run_function(Interpreter *in)
{
    Pool *scope = pool_new(in->pool);
    size_t after = known(in, 0), length = after - in->next;
    Function f = {in, in->insn + 1, NEW_ARRAY(scope, Extents, length),
                  NEW_ARRAY(scope, Mask, in->code->registers)};
    Value *outer = in->registers;
    in->registers = pool_copy(scope, outer, in->code->registers * sizeof *outer);
    for (unsigned count = 0; in->next != after && !in->stopped; count++) {
        in->insn = &in->code->insns.at[in->next++];
        if (count == MAX_INSTRUCTIONS)
            give_up(in, "the vector function runs too long");
        if (ops[in->insn->op].group == GROUP_ARITHMETIC)
            run_arithmetic(in);
        else if (ops[in->insn->op].group == GROUP_CONTROL)
            run_control(in);
        else
            run_inside(&f);
    }
    in->registers = outer;
    for (size_t i = 0; i < length; i++) {
        in->insn = f.first + i;
        if (f.touched[i].len == 0)
            continue;
        sort_extents(&f.touched[i]);
        Step *step = add_step(in, STEP_WORK, PIPE_V);
        step->serial = true;
        *(stores(in->insn) ? &step->writes : &step->reads) = f.touched[i];
    }
    pool_free(scope);
}
