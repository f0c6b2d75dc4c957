/* optimize.c - inlines everything and simplifies, while keeping what the checker reports on: the
 * user's loops, and each instruction and access to GM or UB with its own line.
 *
 * That is why the passes are listed by hand. The standard pipelines would rotate loops, which takes
 * the first read of a poll out of its loop, and would merge and sink the tails of branches. */
#include "frontends/ascendc/lower/arrays.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

enum { WHOLE = LLVMAttributeFunctionIndex };

#define COMBINE "instcombine<no-verify-fixpoint>"
#define UNROLL "loop-unroll<O2;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=32>"
#define SIMPLIFY "sroa,early-cse<memssa>," COMBINE ",simplifycfg," UNROLL ",sroa,gvn<no-pre>,sccp"

/* Instructions are annotated afresh between rounds, as more becomes known about their pointers. */
static const char *const rounds[] = {
    /* Simplifying each function before it is inlined keeps large kernels quick to compile. */
    "globaldce,"
    "cgscc(inline<only-mandatory>,function(lower-expect,sroa,early-cse,simplifycfg,sroa)),"
    "globaldce,function(lower-constant-intrinsics)",

    "ipsccp,globalopt,function(" SIMPLIFY "," COMBINE ",simplifycfg),always-inline",

    "globalopt,function(" SIMPLIFY ",jump-threading,simplifycfg),always-inline",

    "globalopt,function(" SIMPLIFY ",reassociate,loop-mssa(licm),dse,adce," COMBINE ",simplifycfg),"
    "globaldce",
};

static void run_passes(const Module *module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module->ir, passes, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return;
    char *message = LLVMGetErrorMessage(error);
    const char *cause = pool_string(module->pool, message);
    LLVMDisposeErrorMessage(message);
    fail(ASC_UNSUPPORTED, "this version of LLVM is not supported: %s", cause);
}

static LLVMMetadataRef string_node(const Module *module, const char *text)
{
    return LLVMMDStringInContext2(module->context, text, strlen(text));
}

#define NODE(module, ...)                                                     \
    LLVMMDNodeInContext2((module)->context, (LLVMMetadataRef[]){__VA_ARGS__}, \
                         COUNT_OF(((LLVMMetadataRef[]){__VA_ARGS__})))

static unsigned metadata_kind(const Module *module, const char *name)
{
    return LLVMGetMDKindIDInContext(module->context, name, (unsigned)strlen(name));
}

static void attach(const Module *module, LLVMValueRef instruction, const char *kind,
                   LLVMMetadataRef node)
{
    LLVMSetMetadata(instruction, metadata_kind(module, kind),
                    LLVMMetadataAsValue(module->context, node));
}

static LLVMAttributeRef attribute(const Module *module, const char *name)
{
    return LLVMCreateEnumAttribute(module->context, ir_attribute_kind(name), 0);
}

static void keep_loops(const Module *module, LLVMValueRef function)
{
    each_block (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!LLVMGetMetadata(branch, metadata_kind(module, "llvm.loop")))
            continue;
        LLVMMetadataRef self = LLVMTemporaryMDNode(module->context, NULL, 0);
        LLVMMetadataRef rule = NODE(module, string_node(module, "llvm.loop.unroll.disable"));
        attach(module, branch, "llvm.loop", NODE(module, self, rule));
        LLVMValueRef loop = LLVMGetMetadata(branch, metadata_kind(module, "llvm.loop"));
        LLVMMetadataReplaceAllUsesWith(self, LLVMValueAsMetadata(loop));
    }
}

static void internalize(LLVMValueRef global)
{
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetComdat(global, NULL);
}

static bool holds_register(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return holds_register(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return false;
    bool holds = LLVMGetStructName(type) && starts_with(LLVMGetStructName(type), REGISTER_TYPE);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        holds |= holds_register(LLVMStructGetTypeAtIndex(type, i));
    return holds;
}

/* A vector register is known by its address, so the caller's copy must not be copied again. */
static void pass_registers_in_place(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef record = ir_byval_type(function, i);
        if (!record || !holds_register(record))
            continue;
        LLVMRemoveEnumAttributeAtIndex(function, i + 1, ir_attribute_kind("byval"));
        for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
            if (ir_callee(LLVMGetUser(use)) == function)
                LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), i + 1,
                                                ir_attribute_kind("byval"));
    }
}

static void prepare_function(const Module *module, LLVMValueRef function)
{
    LLVMRemoveEnumAttributeAtIndex(function, WHOLE, ir_attribute_kind("convergent"));
    if (ir_is_emit(function) || ir_is_routine(function))
        LLVMAddAttributeAtIndex(function, WHOLE, attribute(module, "nomerge"));
    if (LLVMIsDeclaration(function))
        return;
    each_block (block, function)
        each_instruction (call, block)
            if (LLVMIsACallInst(call))
                LLVMRemoveCallSiteEnumAttribute(call, WHOLE, ir_attribute_kind("convergent"));
    if (!module_origin(module, LLVMGetSubprogram(function)).library)
        keep_loops(module, function);
    if (module_entry(module, ir_name(function))) {
        LLVMSetLinkage(function, LLVMExternalLinkage);
        return;
    }
    internalize(function);
    pass_registers_in_place(function);
    if (!LLVMGetEnumAttributeAtIndex(function, WHOLE, ir_attribute_kind("noinline")))
        LLVMAddAttributeAtIndex(function, WHOLE, attribute(module, "alwaysinline"));
}

/* Nothing outside the module can reach its functions or variables. */
static void prepare(const Module *module)
{
    each_function (function, module->ir)
        prepare_function(module, function);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module->ir); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMSetExternallyInitialized(global, false);
        if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMAppendingLinkage)
            internalize(global);
    }
}

/* As an alias scope, this lets variables stay in registers across instructions and GM accesses. */
static LLVMMetadataRef private_memory(const Module *module)
{
    LLVMMetadataRef domain = NODE(module, string_node(module, "memories"));
    return NODE(module, NODE(module, string_node(module, "private"), domain));
}

static void mark_call(const Module *module, LLVMValueRef call, const char *name)
{
    LLVMAddCallSiteAttribute(call, WHOLE, attribute(module, name));
}

/* Knowing it spares a mask between a poll's read and its test, which would hide the test. */
static unsigned result_bits(LLVMValueRef instruction, Opcode op)
{
    if (op_is_invariant(op))
        return INVARIANT_BITS;
    LLVMValueRef type = ops[op].form->id == FORM_ID_Load
                            ? LLVMIsAConstantInt(LLVMGetOperand(instruction, EMIT_TYPE))
                            : NULL;
    uint64_t code = type ? LLVMConstIntGetZExtValue(type) : DT_NONE;
    return code > DT_NONE && code < DT_COUNT ? dtypes[code].bits : 64;
}

static void annotate_op(const Module *module, LLVMValueRef instruction, Opcode op)
{
    unsigned bits = result_bits(instruction, op);
    if (bits < 64) {
        LLVMTypeRef word = LLVMTypeOf(instruction);
        attach(module, instruction, "range",
               NODE(module, LLVMValueAsMetadata(LLVMConstInt(word, 0, false)),
                    LLVMValueAsMetadata(LLVMConstInt(word, (uint64_t)1 << bits, false))));
    }
    if (!LLVMIsACallInst(instruction))
        return;
    if (op_is_invariant(op) || ops[op].group == GROUP_ARITHMETIC) {
        mark_call(module, instruction, "memory"); /* with the value 0, which is none */
        mark_call(module, instruction, "willreturn");
    } else if (op == OP_trap || op == OP_unsupported) {
        mark_call(module, instruction, "noreturn");
    } else if (op != OP_ld && op != OP_st) {
        attach(module, instruction, "noalias", private_memory(module));
    }
    if (ops[op].group == GROUP_FUNCTION) {
        mark_call(module, instruction, "noduplicate");
        mark_call(module, instruction, "nomerge");
    }
}

/* A volatile access stays where it is, and only an atomic one is never merged with another. */
static void pin(const Module *module, LLVMValueRef access, LLVMTypeRef type)
{
    LLVMSetVolatile(access, true);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool is_scalar =
        kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind;
    uint64_t bits = LLVMSizeOfTypeInBits(module->layout, type);
    if (is_scalar && bits >= 8 && !(bits & (bits - 1)) &&
        LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic)
        LLVMSetOrdering(access, LLVMAtomicOrderingUnordered);
}

static void annotate_access(const Module *module, LLVMValueRef access, bool in_kernel)
{
    bool is_load = LLVMIsALoadInst(access) != NULL;
    LLVMValueRef pointer = LLVMGetOperand(access, is_load ? 0 : 1), root = ir_root(pointer);
    if (ir_is_private(pointer)) {
        attach(module, access, "alias.scope", private_memory(module));
        return;
    }
    bool is_shared = ir_memory(LLVMTypeOf(root)) != MEM_GM || (in_kernel && LLVMIsAArgument(root));
    if (is_shared)
        attach(module, access, "noalias", private_memory(module));
    if (is_shared || ir_opcode(root) == LLVMIntToPtr)
        pin(module, access, LLVMTypeOf(is_load ? access : LLVMGetOperand(access, 0)));
}

/* The simulator sees a poll only if the read is in the loop itself, so such a function is inlined
 * even if it is marked noinline. */
static bool may_read_for_a_poll(LLVMValueRef function, Opcode op)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    return LLVMGetTypeKind(result) != LLVMVoidTypeKind &&
           (op == OP_ld_dev || op == OP_dcci || op == OP_copy_gm_to_ubuf ||
            op == OP_copy_gm_to_ubuf_align || op == OP_copy_gm_to_ubuf_align_v2);
}

static void force_inline(const Module *module, LLVMValueRef function)
{
    LLVMRemoveEnumAttributeAtIndex(function, WHOLE, ir_attribute_kind("noinline"));
    LLVMAddAttributeAtIndex(function, WHOLE, attribute(module, "alwaysinline"));
}

static void annotate(const Module *module, LLVMValueRef function)
{
    bool in_kernel = module_entry(module, ir_name(function)) != NULL;
    each_block (block, function)
        each_instruction (instruction, block) {
            Opcode op = ir_machine_op(instruction);
            bool uses_registers = op != OP_COUNT && ops[op].group == GROUP_REGISTER;
            if (may_read_for_a_poll(function, op) || (uses_registers && !in_kernel))
                force_inline(module, function);
            if (op != OP_COUNT)
                annotate_op(module, instruction, op);
            else if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
                annotate_access(module, instruction, in_kernel);
        }
}

/* Whether #line or #include changes the file within a function, which stripping would forget. */
static bool changes_file(const Module *module)
{
    each_function (function, module->ir)
        each_block (block, function)
            each_instruction (instruction, block) {
                LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
                if (location && LLVMGetMetadataKind(LLVMDILocationGetScope(location)) ==
                                    LLVMDILexicalBlockFileMetadataKind)
                    return true;
            }
    return false;
}

void optimize(const Module *module)
{
    expose_arrays(module);
    prepare(module);
    if (!changes_file(module))
        run_passes(module, "strip-nonlinetable-debuginfo");
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        run_passes(module, rounds[i]);
        each_function (function, module->ir) {
            annotate(module, function);
            if (i == 0)
                divisions_sink(module, function);
        }
    }
}
