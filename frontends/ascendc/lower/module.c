#include "frontends/ascendc/lower/module.h"

#include "base/map.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <string.h>

/* The default handler ends the process. */
static void keep_diagnostic(LLVMDiagnosticInfoRef info, void *context)
{
    Module *module = context;
    char *text = LLVMGetDiagInfoDescription(info);
    snprintf(module->complaint, sizeof module->complaint, "%s", text);
    LLVMDisposeMessage(text);
}

static void dispose_context(void *context)
{
    LLVMContextDispose(context);
}

static LLVMModuleRef parse(const Module *module, Bytes bitcode)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode.at, bitcode.len, "", false);
    LLVMModuleRef ir;
    bool failed = LLVMParseBitcodeInContext2(module->context, buffer, &ir);
    LLVMDisposeMemoryBuffer(buffer);
    if (failed)
        fail(ASC_BAD_INPUT, "cannot read what the compiler made: ascsim was built for clang %d",
             LLVM_VERSION_MAJOR);
    /* The compiler's own layout, but with every width native as on our scalar unit. */
    LLVMSetDataLayout(ir, "e-i64:64-i128:128-v16:16-v32:32-n8:16:32:64");
    return ir;
}

static void open_module(Module *module, Bytes bitcode)
{
    module->context = LLVMContextCreate();
    pool_defer(module->pool, dispose_context, module->context);
    LLVMContextSetDiagnosticHandler(module->context, keep_diagnostic, module);
    LLVMContextSetDiscardValueNames(module->context, true);
    module->ir = parse(module, bitcode);
    module->layout = LLVMGetModuleDataLayout(module->ir);
    size_t length;
    module->source = pool_string(module->pool, LLVMGetSourceFileName(module->ir, &length));
}

/* Up to version 19 clang lists the kernels; later it gives them a calling convention. */
static bool is_kernel(const Module *module, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return false;
    static const char list[] = "nvvm.annotations";
    unsigned count = LLVMGetNamedMetadataNumOperands(module->ir, list);
    LLVMValueRef *notes = NEW_ARRAY(module->pool, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module->ir, list, notes);
    bool listed = false;
    for (unsigned i = 0; i < count; i++)
        listed |= LLVMGetOperand(notes[i], 0) == function;
    pool_release(notes);
    return listed || LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
}

enum { TARGET, TEXT, FILE_NAME, LINE, ARGUMENTS }; /* of an annotation */

static KernelKind annotated_kind(const Module *module, LLVMValueRef annotations, const Entry *entry)
{
    KernelKind kind = KERNEL_KINDS;
    LLVMValueRef list = annotations ? LLVMGetInitializer(annotations) : NULL;
    for (int i = 0; list && i < LLVMGetNumOperands(list); i++) {
        LLVMValueRef note = LLVMGetOperand(list, i);
        const char *text = ir_string(LLVMGetOperand(note, TEXT));
        LLVMValueRef arguments = LLVMIsAGlobalVariable(LLVMGetOperand(note, ARGUMENTS));
        if (LLVMGetOperand(note, TARGET) != entry->function || !text || !arguments ||
            strcmp(text, KIND_MARKER) != 0)
            continue;
        uint64_t stated =
            LLVMConstIntGetZExtValue(LLVMGetAggregateElement(LLVMGetInitializer(arguments), 0));
        if (stated >= KERNEL_KINDS || (kind != KERNEL_KINDS && kind != stated))
            fail(ASC_BAD_INPUT, "%s:%llu: error: %s may have only one of %s",
                 module_origin(module, LLVMGetSubprogram(entry->function)).path,
                 LLVMConstIntGetZExtValue(LLVMGetOperand(note, LINE)), entry->name,
                 "__vector__, __cube__ and __mix__");
        kind = (KernelKind)stated;
    }
    return kind;
}

static void call_marker(const Module *module, const char *name, LLVMValueRef before)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(module->context), NULL, 0, false);
    LLVMValueRef marker = LLVMGetNamedFunction(module->ir, name);
    LLVMMetadataRef scope =
        LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInstructionParent(before)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(module->context);
    LLVMPositionBuilderBefore(builder, before);
    if (scope)
        LLVMSetCurrentDebugLocation2(
            builder, LLVMDIBuilderCreateDebugLocation(
                         module->context, LLVMDISubprogramGetLine(scope), 1, scope, NULL));
    LLVMBuildCall2(builder, type, marker ? marker : LLVMAddFunction(module->ir, name, type), NULL,
                   0, "");
    LLVMDisposeBuilder(builder);
}

/* The body of a __simd_vf__ function becomes what __VEC_SCOPE__ would make of it. */
static void enclose_vector_functions(const Module *module, LLVMValueRef annotations)
{
    LLVMValueRef list = annotations ? LLVMGetInitializer(annotations) : NULL;
    Map seen = {.pool = module->pool};
    for (int i = 0; list && i < LLVMGetNumOperands(list); i++) {
        LLVMValueRef note = LLVMGetOperand(list, i);
        LLVMValueRef function = LLVMIsAFunction(LLVMGetOperand(note, TARGET));
        const char *text = ir_string(LLVMGetOperand(note, TEXT));
        if (!function || LLVMIsDeclaration(function) || !text || strcmp(text, VF_ANNOTATION) != 0 ||
            (*map_slot(&seen, &function, sizeof function))++)
            continue;
        call_marker(module, VF_BEGIN_MARKER, ir_first_statement(function));
        each_block (block, function)
            if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
                call_marker(module, VF_END_MARKER, LLVMGetBasicBlockTerminator(block));
    }
}

/* The vendor's runtime makes one mixed kernel of NAME_mix_aic and NAME_mix_aiv. */
static void rename_half(const Module *module, Entry *entry, CoreKind core)
{
    const char *ending = core == CORE_AIC ? "_mix_aic" : "_mix_aiv";
    size_t length = strlen(entry->symbol);
    if (length <= strlen(ending) || !ends_with(entry->symbol, ending))
        return;
    const char *name = pool_copy(module->pool, entry->symbol, length - strlen(ending));
    LLVMSetValueName2(entry->function, name, strlen(name));
    entry->name = name;
    entry->symbol = pool_string(module->pool, ir_name(entry->function));
    entry->is_half = true;
}

/* Returns the names of the kernels that are the module's own. */
static Map link_others(Module *module, const LowerJob *job, CoreKind core)
{
    Map own = {.pool = module->pool};
    each_function (function, module->ir)
        if (is_kernel(module, function))
            map_slot(&own, ir_name(function), strlen(ir_name(function)));
    for (size_t i = 1; i < job->codes.len; i++) {
        Bytes bitcode = bundle_member(&job->codes.at[i], BITCODE_MEMBER(core));
        if (LLVMLinkModules2(module->ir, parse(module, bitcode)))
            fail(ASC_BAD_INPUT, "%s: error: %s", module->source, module->complaint);
    }
    return own;
}

static void find_entries(Module *module, const LowerJob *job, CoreKind core)
{
    Map own = link_others(module, job, core);
    LLVMValueRef annotations = LLVMGetNamedGlobal(module->ir, "llvm.global.annotations");
    enclose_vector_functions(module, annotations);
    each_function (function, module->ir) {
        if (!map_find(&own, ir_name(function), strlen(ir_name(function))))
            continue;
        Entry entry = {.function = function,
                       .symbol = pool_string(module->pool, ir_name(function))};
        entry.name =
            scope_function_name(module->pool, module->context, LLVMGetSubprogram(function));
        entry.name = entry.name[0] ? entry.name : entry.symbol;
        rename_half(module, &entry, core);
        entry.kind = annotated_kind(module, annotations, &entry);
        signature_read(module, &entry);
        workspace_divide(module, &entry, job->settings.workspace);
        vec_push(module->pool, &module->entries, entry);
    }
    if (annotations)
        LLVMDeleteGlobal(annotations);
}

static void find_names(Module *module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module->ir); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMValueRef target = LLVMIsAFunction(LLVMGetInitializer(global));
        const Entry *entry = target ? module_entry(module, ir_name(target)) : NULL;
        if (entry && starts_with(ir_name(global), NAME_MEMBER))
            vec_push(module->pool, &module->names,
                     (Member){pool_string(module->pool, ir_name(global)),
                              {(const uint8_t *)entry->symbol, strlen(entry->symbol)}});
    }
}

Module *module_load(Pool *pool, const LowerJob *job, CoreKind core)
{
    Module *module = NEW(pool, Module);
    module->pool = pool;
    module->code = job->codes.at;
    module->include_directory = format(pool, "%s/", job->include_directory);
    open_module(module, bundle_member(job->codes.at, BITCODE_MEMBER(core)));
    find_entries(module, job, core);
    find_names(module);
    optimize(module);
    return module;
}

const Entry *module_entry(const Module *module, const char *symbol)
{
    vec_each (entry, &module->entries)
        if (strcmp(entry->symbol, symbol) == 0)
            return entry;
    return NULL;
}

static const char *past_dots(const char *path)
{
    while (starts_with(path, "./"))
        path += 1 + strspn(path + 1, "/");
    return path;
}

Origin module_origin(const Module *module, LLVMMetadataRef scope)
{
    static const char *const system_folders[] = {"/include/c++/", "/lib/clang/", "/usr/include/"};
    LLVMMetadataRef file = scope ? LLVMDIScopeGetFile(scope) : NULL;
    if (!file)
        return (Origin){.path = module->source};
    unsigned length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    const char *path = past_dots(pool_copy(module->pool, name, length));
    if (strcmp(path, past_dots(module->source)) == 0)
        return (Origin){.path = module->source};
    const char *ours = past_dots(module->include_directory);
    if (starts_with(path, ours)) {
        path += strlen(ours);
        bool on_tensors = starts_with(path, "basic_api/") || starts_with(path, "adv_api/");
        return (Origin){path, .library = true, .tensor_api = on_tensors};
    }
    for (size_t i = 0; i < COUNT_OF(system_folders); i++) {
        const char *folder = strstr(path, system_folders[i]);
        if (folder)
            return (Origin){.path = folder + strlen(system_folders[i]), .library = true};
    }
    bool of_tiles = strstr(path, "include/pto/") || strstr(path, "tl_templates/");
    return (Origin){.path = path, .tile_library = of_tiles};
}
