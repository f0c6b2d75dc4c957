#include "frontends/ascendc/lower/lower.h"

#include "frontends/ascendc/lower/translate.h"
#include "isa/container.h"

#include <string.h>

/* What a kernel's code in one pass says about its kind. */
typedef struct {
    KernelKind stated; /* or KERNEL_KINDS */
    bool is_firm;      /* by KERNEL_TASK_TYPE, which wins over the default */
    bool acts;         /* does anything at all */
    bool stops;        /* may end in a finding of our headers', or at what is not supported */
    bool copies;       /* between GM and this kind of core */
    bool computes;     /* uses a pipe that only this kind of core has */
    bool syncs_cores, syncs_kinds;
    Map seen; /* functions */
} Evidence;

static void note_op(Evidence *evidence, CoreKind core, LLVMValueRef call, Opcode op)
{
    enum { BETWEEN_KINDS = 2 };
    if (ops[op].cores == 1U << core) {
        bool is_copy = ops[op].pipe == PIPE_MTE2 || ops[op].pipe == PIPE_MTE3;
        *(is_copy ? &evidence->copies : &evidence->computes) = true;
    }
    evidence->stops |= op == OP_trap || op == OP_unsupported;
    evidence->syncs_kinds |= op == OP_set_intra_block;
    if (op == OP_ffts_cross_core_sync && LLVMGetNumArgOperands(call) > EMIT_OPERANDS + 1) {
        LLVMValueRef mode = LLVMIsAConstantInt(LLVMGetOperand(call, EMIT_OPERANDS + 1));
        evidence->syncs_cores = true;
        evidence->syncs_kinds |= mode && LLVMConstIntGetZExtValue(mode) == BETWEEN_KINDS;
    }
}

static void note_kind(Evidence *evidence, const Module *module, LLVMValueRef call)
{
    enum { FIRM = 8 };
    LLVMValueRef kind = LLVMIsAConstantInt(LLVMGetOperand(call, 0));
    uint64_t value = kind ? LLVMConstIntGetZExtValue(kind) : KERNEL_KINDS;
    if ((value & ~FIRM) >= KERNEL_KINDS)
        fail(ASC_BAD_INPUT, "%s:%u: error: KERNEL_TASK_TYPE_DEFAULT takes a KERNEL_TYPE_ constant",
             module->source, LLVMGetDebugLocLine(call));
    if (!evidence->is_firm)
        evidence->stated = (KernelKind)(value & ~FIRM);
    evidence->is_firm |= (value & FIRM) != 0;
}

static void gather(Evidence *evidence, const Module *module, CoreKind core, LLVMValueRef function)
{
    if ((*map_slot(&evidence->seen, &function, sizeof function))++)
        return;
    each_block (block, function)
        each_instruction (call, block) {
            LLVMValueRef callee = ir_callee(call);
            evidence->acts |= callee || LLVMIsAStoreInst(call);
            if (!callee)
                continue;
            Opcode op = ir_machine_op(call);
            if (op != OP_COUNT)
                note_op(evidence, core, call, op);
            else if (strcmp(ir_name(callee), KIND_MARKER) == 0)
                note_kind(evidence, module, call);
            else
                gather(evidence, module, core, callee);
        }
}

static KernelKind kind_on(CoreKind core, const Evidence *evidence)
{
    if (core == CORE_AIC)
        return evidence->syncs_cores ? KERNEL_MIX_1_0 : KERNEL_AIC;
    return evidence->syncs_cores ? KERNEL_MIX_0_1 : KERNEL_AIV;
}

/* Copies alone do not make a cube kernel of a vector one: a copy whose target is only known at run
 * time leaves code for both kinds. What follows a certain stop is gone, and may have been the work.
 */
static KernelKind infer_kind(const Evidence *cube, const Evidence *vector)
{
    bool needs_vector = vector->computes || vector->copies;
    bool only_cube = (cube->acts && !vector->acts) || (cube->stops && !vector->stops);
    bool needs_cube = cube->computes || (!needs_vector && (cube->copies || only_cube));
    if ((needs_cube && needs_vector) || cube->syncs_kinds || vector->syncs_kinds)
        return KERNEL_MIX_1_2;
    return needs_cube ? kind_on(CORE_AIC, cube) : kind_on(CORE_AIV, vector);
}

static KernelKind kind_of_halves(Module *const *modules, const Entry *entry)
{
    if (!modules[CORE_AIC] || !modules[CORE_AIV])
        return KERNEL_KINDS;
    if (!module_entry(modules[CORE_AIC], entry->symbol))
        return KERNEL_MIX_0_1;
    return module_entry(modules[CORE_AIV], entry->symbol) ? KERNEL_MIX_1_2 : KERNEL_MIX_1_0;
}

/* KERNEL_KINDS if a skipped pass is needed to tell. */
static KernelKind kind_of(Pool *pool, unsigned cores, Module *const *modules, const Entry *entry)
{
    if (entry->kind != KERNEL_KINDS)
        return entry->kind;
    if (entry->is_half)
        return kind_of_halves(modules, entry);
    Evidence evidence[CORE_KINDS];
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        evidence[core] = (Evidence){.stated = KERNEL_KINDS, .seen.pool = pool};
        const Entry *twin = modules[core] ? module_entry(modules[core], entry->symbol) : NULL;
        if (twin)
            gather(&evidence[core], modules[core], core, twin->function);
        if (evidence[core].stated != KERNEL_KINDS)
            return evidence[core].stated;
    }
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        if (cores == 1U << core && modules[core])
            return kind_on(core, &evidence[core]);
    if (!modules[CORE_AIC] || !modules[CORE_AIV])
        return KERNEL_KINDS;
    /* A kernel that #if shows to one kind of core only is of that kind. */
    if (!module_entry(modules[CORE_AIV], entry->symbol))
        return kind_on(CORE_AIC, &evidence[CORE_AIC]);
    if (cores && module_entry(modules[CORE_AIC], entry->symbol))
        return KERNEL_MIX_1_2;
    return infer_kind(&evidence[CORE_AIC], &evidence[CORE_AIV]);
}

static void translate_for(Builder *b, const Module *module, CoreKind core, const Entry *entry)
{
    const Entry *twin = module_entry(module, entry->symbol);
    if (!twin || twin->params.len != entry->params.len)
        fail(ASC_BAD_INPUT, "%s: error: %s runs on %s cores, but is not defined alike for them",
             module->source, entry->name, core == CORE_AIC ? "cube" : "vector");
    translate_kernel(module, twin, core, b);
}

/* NULL if it needs a pass that was skipped. */
static Kernel *lower_kernel(Pool *pool, const LowerJob *job, Module *const *modules,
                            const Module *home, const Entry *entry)
{
    KernelKind kind = kind_of(pool, job->settings.cores, modules, entry);
    if (kind == KERNEL_KINDS)
        return NULL;
    const Family *family = chip_named(job->settings.chip)->family;
    Builder *b = builder_new(pool, entry->name, family);
    builder_kernel(b)->kind = kind;
    builder_kernel(b)->auto_sync = !job->settings.no_auto_sync;
    builder_kernel(b)->dcache_flush = !job->settings.no_dcache_flush;
    builder_kernel(b)->language = LANGUAGE_ASCENDC;
    /* On A2 the runtime itself passes such halves the address of the cross-core counters. */
    for (size_t i = entry->is_half && family->id == FAMILY_A2; i < entry->params.len; i++)
        builder_param(b, entry->params.at[i]);
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        if (kernel_cores(kind, core) == 0)
            continue;
        if (!modules[core])
            return NULL;
        translate_for(b, modules[core], core, entry);
    }
    return builder_finish(b, home->source);
}

static bool calls_other_sources(const Module *module)
{
    each_function (function, module->ir)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            !LLVMGetIntrinsicID(function) && !strstr(ir_name(function), "ascsim"))
            return true;
    return false;
}

/* Returns false if one of them needs a pass that was skipped. */
static bool add_kernels(Pool *pool, const LowerJob *job, Module *const *modules, const Module *home,
                        Bundle *out)
{
    vec_each (entry, &home->entries) {
        if (bundle_member(out, entry->symbol).at)
            continue;
        const Kernel *kernel = lower_kernel(pool, job, modules, home, entry);
        if (!kernel)
            return false;
        vec_push(pool, out, (Member){entry->symbol, kernel_encode(pool, kernel)});
    }
    return true;
}

Bundle lower_kernels(Pool *pool, const LowerJob *job)
{
    Bundle out = {0};
    vec_push(pool, &out, (Member){SETTINGS_MEMBER, bundle_member(job->codes.at, SETTINGS_MEMBER)});
    Module *modules[CORE_KINDS] = {0};
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        if (bundle_member(job->codes.at, BITCODE_MEMBER(core)).at)
            modules[core] = module_load(pool, job, core);
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        if (!modules[core])
            continue;
        vec_each (name, &modules[core]->names)
            vec_push(pool, &out, *name);
        if (calls_other_sources(modules[core]))
            vec_push(pool, &out, (Member){.name = CALLS_OTHER_SOURCES});
        if (!add_kernels(pool, job, modules, modules[core], &out))
            vec_push(pool, &out, (Member){.name = NEEDS_BOTH_PASSES});
    }
    return out;
}
