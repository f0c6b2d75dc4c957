#include "frontends/ascendc/lower/module.h"

#include "base/file.h"
#include "base/map.h"

#include <llvm-c/BitReader.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

/* The default handler ends the process. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef info, void *context)
{
    (void)info;
    (void)context;
}

static void dispose_context(void *context)
{
    LLVMContextDispose(context);
}

static void parse(Module *module, const char *path)
{
    Bytes bytes = file_read(module->pool, path);
    module->context = LLVMContextCreate();
    pool_defer(module->pool, dispose_context, module->context);
    LLVMContextSetDiagnosticHandler(module->context, ignore_diagnostic, NULL);
    LLVMContextSetDiscardValueNames(module->context, true);

    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange((const char *)bytes.at, bytes.len, path, false);
    bool failed = LLVMParseBitcodeInContext2(module->context, buffer, &module->ir);
    LLVMDisposeMemoryBuffer(buffer);
    if (failed)
        fail(ASC_BAD_INPUT, "cannot read what the compiler made: ascsim was built for clang %d",
             LLVM_VERSION_MAJOR);

    /* The compiler's own layout, but with every width native as on our scalar unit. */
    LLVMSetDataLayout(module->ir, "e-i64:64-i128:128-v16:16-v32:32-n8:16:32:64");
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
        LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
        while (LLVMIsAAllocaInst(first))
            first = LLVMGetNextInstruction(first);
        call_marker(module, VF_BEGIN_MARKER, first);
        each_block (block, function)
            if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
                call_marker(module, VF_END_MARKER, LLVMGetBasicBlockTerminator(block));
    }
}

/* A parameter marked __kfc_workspace__ becomes the system workspace, if anything asks for that. */
static void store_workspace(const Module *module, LLVMValueRef function)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(module->ir, WORKSPACE_ANNOTATION);
    each_instruction (note, LLVMGetEntryBasicBlock(function)) {
        LLVMValueRef callee = ir_callee(note);
        if (!variable || !callee || !starts_with(ir_name(callee), "llvm.var.annotation"))
            continue;
        const char *text = ir_string(LLVMGetOperand(note, TEXT));
        if (!text || strcmp(text, WORKSPACE_ANNOTATION) != 0)
            continue;
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(module->context);
        LLVMPositionBuilderBefore(builder, note);
        LLVMBuildStore(builder,
                       LLVMBuildLoad2(builder, LLVMGlobalGetValueType(variable),
                                      LLVMGetOperand(note, TARGET), ""),
                       variable);
        LLVMDisposeBuilder(builder);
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

static void find_entries(Module *module, CoreKind core)
{
    LLVMValueRef annotations = LLVMGetNamedGlobal(module->ir, "llvm.global.annotations");
    enclose_vector_functions(module, annotations);
    each_function (function, module->ir) {
        if (!is_kernel(module, function))
            continue;
        Entry entry = {.function = function,
                       .symbol = pool_string(module->pool, ir_name(function))};
        entry.name =
            scope_function_name(module->pool, module->context, LLVMGetSubprogram(function));
        entry.name = entry.name[0] ? entry.name : entry.symbol;
        rename_half(module, &entry, core);
        entry.kind = annotated_kind(module, annotations, &entry);
        signature_read(module, &entry);
        store_workspace(module, function);
        vec_push(module->pool, &module->entries, entry);
    }
    if (annotations)
        LLVMDeleteGlobal(annotations);
}

Module *module_load(Pool *pool, const char *path, const char *include_directory, CoreKind core)
{
    Module *module = NEW(pool, Module);
    module->pool = pool;
    module->include_directory = format(pool, "%s/", include_directory);
    parse(module, path);
    find_entries(module, core);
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
        return (Origin){path, true, on_tensors};
    }
    for (size_t i = 0; i < COUNT_OF(system_folders); i++) {
        const char *folder = strstr(path, system_folders[i]);
        if (folder)
            return (Origin){.path = folder + strlen(system_folders[i]), .library = true};
    }
    return (Origin){.path = path};
}
