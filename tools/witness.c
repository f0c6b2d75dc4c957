#include "tools/witness.h"

#include "sim/inquiry.h"
#include "tools/compare.h"
#include "tools/rehearsal.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Pool *pool;
    const AscDevice *before, *after; /* the ordinary run */
    const Kernel *kernel;
    uint32_t blocks;
    const void *const *args;
    AscOptions options; /* with no observer */
    AscEnding ending;
    Precedences shown; /* on the timeline */
    bool shows_damage;
} Case;

/* Naming what changed */

static const Param *param_of(const Case *c, const Region *region)
{
    for (size_t i = 0; i < c->kernel->params.len; i++) {
        uint64_t address = 0;
        if (c->kernel->params.at[i].kind == PARAM_POINTER)
            memcpy(&address, c->args[i], sizeof address);
        if (flat_region(address) == region->id)
            return &c->kernel->params.at[i];
    }
    return NULL;
}

/* A host program's memory has no type, but the kernel's last result is most likely what it holds.
 */
static DType likely_type(const Kernel *kernel)
{
    DType type = DT_U8;
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        vec_each (insn, &kernel->code[core].insns)
            if (ops[insn->op].group >= GROUP_PIPE && insn->type >= DT_S8 && insn->type <= DT_F32)
                type = insn->type;
    return type;
}

static uint64_t describe_region(const Case *c, const Region *usual, Region *changed, Text *out)
{
    uint64_t size = usual->unbounded ? usual->filled : usual->size;
    region_reach(changed, size);
    if (memcmp(usual->bytes, changed->bytes, size) == 0)
        return 0;
    const Param *param = param_of(c, usual);
    DType stated = usual->shape.rank > 0 ? usual->type : param ? param->type : DT_NONE;
    bool is_guess = dtypes[stated].bits < 8 || (stated == DT_U8 && usual->shape.rank == 0);
    DType type = is_guess ? likely_type(c->kernel) : stated;
    type = size % dtype_size(type) == 0 ? type : DT_U8;
    Shape shape =
        usual->shape.rank > 0 && !is_guess ? usual->shape : (Shape){1, {size / dtype_size(type)}};
    const char *name =
        param ? param->name : format(out->pool, "GM 0x%" PRIx64, flat_address(usual->id, 0));
    text_puts(out, out->len ? "; " : "");
    uint64_t count = tensor_changes(
        out, name, (Tensor){0, type, shape, FILL_BYTES, {usual->bytes, size}}, changed->bytes);
    if (is_guess)
        text_printf(out, " (read as %s)", dtypes[type].name);
    return count;
}

/* Reruns */

static AscResult *rerun(Pool *scope, const Case *c, AscDevice *twin, const AscOptions *options,
                        Inquiry *inquiry)
{
    return device_inquire(scope, twin, c->kernel, c->blocks, c->args, options, inquiry);
}

static Precedences reversed(Pool *pool, const Precedences *pairs)
{
    Precedences all = {0};
    vec_each (pair, pairs)
        vec_push(pool, &all, (Precedence){pair->second, pair->first});
    return all;
}

/* The timeline is to agree with the values, so the other races are pinned as they fell too. */
static void show_on_timeline(Case *c, const Inquiry *inquiry)
{
    c->shown.len = 0;
    vec_each (pair, &inquiry->imposed)
        vec_push(c->pool, &c->shown, *pair);
    vec_each (grounds, &inquiry->grounds)
        vec_each (pair, &grounds->pairs)
            if (pair->first.core != pair->second.core || pair->first.pipe != pair->second.pipe)
                vec_push(c->pool, &c->shown, *pair);
}

static const char *outcome(Pool *pool, const Inquiry *inquiry, const char *damage,
                           const char *new_ending)
{
    if (new_ending)
        return format(pool, "in the other order, the launch %s", new_ending);
    if (inquiry->obeyed == 0)
        return "none; ascsim found no timing that reverses these two, though nothing orders them";
    if (*damage)
        return format(pool, "in the other order, %s", damage);
    return "in the other order, no output changes with these inputs";
}

static void find_witness(Pool *pool, Case *c, AscFinding *finding, const Precedences *pairs)
{
    Pool *scope = pool_new(c->pool);
    AscDevice *twin = device_copy(scope, c->before);
    Inquiry inquiry = {scope, .imposed = reversed(scope, pairs)};
    AscEnding ending = rerun(scope, c, twin, &c->options, &inquiry)->ending;

    Text damage = {.pool = scope};
    vec_each (region, &c->after->gm.regions)
        if (*region && inquiry.obeyed > 0)
            finding->witness_changes +=
                describe_region(c, *region, twin->gm.regions.at[(*region)->id], &damage);
    static const char *const endings[] = {"finishes", "hangs", "faults", "cannot be simulated"};
    finding->witness =
        outcome(pool, &inquiry, text_string(&damage), ending == c->ending ? NULL : endings[ending]);
    if (inquiry.obeyed > 0 && !c->shows_damage && (damage.len > 0 || c->shown.len == 0)) {
        show_on_timeline(c, &inquiry);
        c->shows_damage = damage.len > 0;
    }
    pool_free(scope);
}

AscResult *launch_with_witnesses(Pool *pool, AscDevice *device, const Kernel *kernel,
                                 uint32_t blocks, const void *const *args,
                                 const AscOptions *options)
{
    Pool *scope = pool_new(pool);
    Case c = {scope, device_copy(scope, device), device, kernel, blocks, args, .options = *options};
    c.options.observer = NULL;
    Inquiry ordinary = {.pool = scope};
    AscResult *result = device_inquire(pool, device, kernel, blocks, args, &c.options, &ordinary);
    c.ending = result->ending;
    for (size_t i = 0; i < ordinary.grounds.len; i++) {
        AscFinding *finding = (AscFinding *)&result->findings[i];
        if (starts_with(finding->rule, "race"))
            find_witness(pool, &c, finding, &ordinary.grounds.at[i].pairs);
    }
    if (options->observer)
        rerun(scope, &c, device_copy(scope, c.before), options,
              &(Inquiry){scope, .imposed = c.shown});
    pool_free(scope);
    return result;
}
