/* control.c - functions, blocks, branches and calls. */
#include "frontends/ascendc/lower/translate.h"

#include <string.h>

struct Function {
    LLVMValueRef ir;
    Operand label;
    Value *params, result;
    bool finished; /* a call of one that is not would be recursion */
    Steps steps;
};

static Function *translated(Translator *t, LLVMValueRef ir);

static Operand block_label(Translator *t, LLVMBasicBlockRef block)
{
    uint64_t *slot = map_slot(&t->labels, &block, sizeof block);
    if (!*slot)
        *slot = builder_label(t->b).value + 1;
    return (Operand){OPERAND_LABEL, *slot - 1};
}

/* Edges */

typedef struct {
    Operand to, from;
} Move;
typedef Vec(Move) Moves;

static bool is_read(const Moves *moves, Operand reg)
{
    vec_each (move, moves)
        if (same_operand(move->from, reg))
            return true;
    return false;
}

/* Makes the moves as if at once. When only cycles remain, one source is set aside. */
static void emit_parallel_moves(Translator *t, Moves *moves)
{
    while (moves->len) {
        size_t ready = 0;
        while (ready < moves->len && is_read(moves, moves->at[ready].to))
            ready++;
        if (ready < moves->len) {
            emit_move(t, moves->at[ready].to, moves->at[ready].from);
            moves->at[ready] = moves->at[--moves->len];
        } else {
            moves->at[0].from = COMPUTE(t, OP_mov, DT_S64, moves->at[0].from);
        }
    }
}

static void emit_edge(Translator *t, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    Moves moves = {0};
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned edge = 0;
        while (LLVMGetIncomingBlock(phi, edge) != from)
            edge++;
        Value target = value_of(t, phi), source = value_of(t, LLVMGetIncomingValue(phi, edge));
        for (size_t i = 0; i < target.count; i++)
            if (!same_operand(target.parts[i], source.parts[i]))
                vec_push(t->pool, &moves, (Move){target.parts[i], source.parts[i]});
    }
    emit_parallel_moves(t, &moves);
    pool_release(moves.at);
    STEP(t, OP_jmp, DT_NONE, block_label(t, to));
}

static Test branch_test(Translator *t, LLVMValueRef ir, unsigned successor)
{
    if (LLVMIsASwitchInst(ir))
        return (Test){OP_beq, DT_U64, operand(t, ir, 0), operand(t, ir, 2 * successor)};
    Value condition = value_of(t, LLVMGetCondition(ir));
    return condition.test.type ? condition.test
                               : (Test){OP_bne, DT_U64, condition.parts[0], constant(0)};
}

/* A br or switch tests for each successor but one. Edges with moves get code of their own. */
static void translate_branch(Translator *t, LLVMValueRef ir)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(ir);
    unsigned count = LLVMGetNumSuccessors(ir), otherwise = LLVMIsASwitchInst(ir) ? 0 : count - 1;
    Operand *edges = NEW_ARRAY(t->pool, Operand, count);
    for (unsigned i = 0; i < count; i++) {
        if (i == otherwise)
            continue;
        LLVMBasicBlockRef to = LLVMGetSuccessor(ir, i);
        if (LLVMIsAPHINode(LLVMGetFirstInstruction(to)))
            edges[i] = builder_label(t->b);
        Test test = branch_test(t, ir, i);
        STEP(t, test.branch, test.type, test.a, test.b,
             edges[i].kind == OPERAND_LABEL ? edges[i] : block_label(t, to));
    }
    emit_edge(t, block, LLVMGetSuccessor(ir, otherwise));
    for (unsigned i = 0; i < count; i++)
        if (edges[i].kind == OPERAND_LABEL) {
            emit_label(t, edges[i]);
            emit_edge(t, block, LLVMGetSuccessor(ir, i));
        }
}

/* Calls */

static void assign(Translator *t, Value to, Value from)
{
    for (size_t i = 0; i < to.count; i++)
        emit_move(t, to.parts[i], from.parts[i]);
}

static const char *source_name(const Translator *t, LLVMValueRef function)
{
    const char *name =
        scope_function_name(t->pool, t->module->context, LLVMGetSubprogram(function));
    return name[0] ? name : ir_name(function);
}

static void emit_call(Translator *t, LLVMValueRef call, LLVMValueRef ir, Value result)
{
    const Function *callee = translated(t, ir);
    if (!callee->finished) {
        emit_unsupported(t, format(t->pool, "recursion, in a call of %s", source_name(t, ir)));
        return;
    }
    for (unsigned i = 0; i < LLVMCountParams(ir); i++)
        assign(t, callee->params[i], operand_value(t, call, i));
    STEP(t, OP_call, DT_NONE, callee->label);
    assign(t, result, callee->result);
}

static bool address_is_taken(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsACallInst(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
            return true;
    }
    return false;
}

/* Tries each function that the pointer could hold. */
static void emit_indirect_call(Translator *t, LLVMValueRef call, Value result)
{
    Operand pointer = value_of(t, LLVMGetCalledValue(call)).parts[0], done = builder_label(t->b);
    each_function (function, t->module->ir) {
        if (LLVMIsDeclaration(function) || !address_is_taken(function) ||
            LLVMGlobalGetValueType(function) != LLVMGetCalledFunctionType(call))
            continue;
        Operand next = builder_label(t->b);
        STEP(t, OP_bne, DT_U64, pointer, value_of(t, function).parts[0], next);
        emit_call(t, call, function, result);
        STEP(t, OP_jmp, DT_NONE, done);
        emit_label(t, next);
    }
    emit_fault(t, "a call goes through a pointer that holds no function of its type");
    emit_label(t, done);
}

/* Kernels use it only as a barrier to the compiler, and to read the counter. */
static Value translate_assembly(Translator *t, LLVMValueRef call)
{
    size_t length;
    const char *start = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    const char *text =
        pool_copy(t->pool, start, length - (length > 0 && start[length - 1] == '\n'));
    Value result = zeros(t, LLVMTypeOf(call));
    if (result.count == 1 && strcmp(text, "MOV $0, SYS_CNT") == 0)
        return scalar(t, emit_result(t, OP_get_sys_cnt, DT_NONE, DT_NONE, NULL, 0));
    if (length > 0 || result.count > 0)
        emit_unsupported(t, "inline assembly");
    return result;
}

static Value translate_call(Translator *t, LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    if (ir_is_routine(callee))
        return translate_routine(t, call);
    if (ir_is_emit(callee))
        return translate_machine_op(t, call);
    if (ir_machine_op(call) != OP_COUNT)
        return translate_marker(t, call);
    if (callee && strcmp(ir_name(callee), VECTOR_CORES_QUERY) == 0)
        return scalar(t, constant(kernel_cores(builder_kernel(t->b)->kind, CORE_AIV)));
    if (callee && starts_with(ir_name(callee), "llvm."))
        return translate_intrinsic(t, call);
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return translate_assembly(t, call);
    Value result = new_registers(t, LLVMTypeOf(call));
    if (!callee || LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call))
        emit_indirect_call(t, call, result);
    else if (!LLVMIsDeclaration(callee))
        emit_call(t, call, callee, result);
    else if (word_index("malloc free", ir_name(callee), strlen(ir_name(callee))) >= 0)
        reject(t, "device code cannot allocate or free memory");
    else if (strcmp(ir_name(callee), KIND_MARKER) != 0)
        emit_unsupported(t, format(t->pool, "a call of %s, which this file does not define",
                                   source_name(t, callee)));
    return result;
}

/* Instructions */

static bool types_are_supported(LLVMValueRef ir)
{
    for (int i = 0; i < LLVMGetNumOperands(ir); i++)
        if (!type_is_supported(LLVMTypeOf(LLVMGetOperand(ir, i))))
            return false;
    bool is_wide_switch =
        LLVMIsASwitchInst(ir) && scalar_bits(LLVMTypeOf(LLVMGetOperand(ir, 0))) > 64;
    return !is_wide_switch && type_is_supported(LLVMTypeOf(ir));
}

static void translate_return(Translator *t, LLVMValueRef ir)
{
    if (LLVMGetNumOperands(ir))
        assign(t, t->function->result, operand_value(t, ir, 0));
    emit_step(t, OP_ret, DT_NONE, DT_NONE, NULL, 0);
}

static void translate_instruction(Translator *t, LLVMValueRef ir)
{
    if (!types_are_supported(ir)) {
        define(t, ir, refuse(t, ir));
        return;
    }
    switch (LLVMGetInstructionOpcode(ir)) { // clang-format off
    case LLVMPHI:    break;
    case LLVMBr:
    case LLVMSwitch: translate_branch(t, ir); break;
    case LLVMRet:    translate_return(t, ir); break;
    case LLVMStore:  translate_store(t, ir); break;
    case LLVMLoad:   define(t, ir, translate_load(t, ir)); break;
    case LLVMAlloca: define(t, ir, translate_alloca(t, ir)); break;
    case LLVMCall:   define(t, ir, translate_call(t, ir)); break;
    case LLVMUnreachable:
        emit_fault(t, "what the code does here is undefined; is a variable used before it is set?");
        break;
    default:         define(t, ir, translate_expression(t, ir));
    } // clang-format on
}

/* tensor(i) returns a reference: the access is in the user's code, but its address is the API's.
 * The API's own plain accesses, but for those to UB, are to its variables. */
static bool is_tensor_api(Translator *t, LLVMValueRef ir, Place place)
{
    if (!LLVMIsALoadInst(ir) && !LLVMIsAStoreInst(ir))
        return place.tensor_api;
    LLVMValueRef address = LLVMGetOperand(ir, LLVMIsAStoreInst(ir) ? 1 : 0);
    if (place.tensor_api)
        return ir_memory(LLVMTypeOf(ir_root(address))) == MEM_UB;
    return LLVMIsAInstruction(address) && place_of_instruction(t->places, address).tensor_api;
}

/* An instruction that has lost its line takes the one before it, or at first the one after. */
static void translate_block(Translator *t, LLVMBasicBlockRef block)
{
    emit_label(t, block_label(t, block));
    uint32_t first = 0;
    for (LLVMValueRef ir = LLVMGetFirstInstruction(block); ir && !first;
         ir = LLVMGetNextInstruction(ir))
        first = LLVMIsAPHINode(ir) ? 0 : place_of_instruction(t->places, ir).loc;
    t->loc = first ? first : t->loc;
    each_instruction (ir, block) {
        Place place = LLVMIsAPHINode(ir) ? (Place){0} : place_of_instruction(t->places, ir);
        t->loc = place.loc ? place.loc : t->loc;
        bool tensor_api = is_tensor_api(t, ir, place);
        t->flags = tensor_api && t->function == t->functions.at[0] ? INSN_TENSOR_API : 0;
        translate_instruction(t, ir);
    }
}

/* Functions */

/* In LLVM's order, which follows the source; blocks that end in a fault are kept apart. */
static void lay_out(Translator *t, Function *function, const Map *code, bool faults)
{
    each_block (block, function->ir) {
        const uint64_t *slot = map_find(code, &block, sizeof block);
        bool is_fault = LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)) &&
                        block != LLVMGetEntryBasicBlock(function->ir);
        if (slot && is_fault == faults)
            vec_each (step, (const Steps *)(uintptr_t)*slot)
                vec_push(t->pool, &function->steps, *step);
    }
}

/* A block is translated after one that leads to it, and so after all that dominate it. */
static void translate_body(Translator *t, Function *function)
{
    Map code = {.pool = t->pool}; /* from block to Steps */
    Vec(LLVMBasicBlockRef) pending = {0};
    vec_push(t->pool, &pending, LLVMGetEntryBasicBlock(function->ir));
    while (pending.len) {
        LLVMBasicBlockRef block = pending.at[--pending.len];
        uint64_t *slot = map_slot(&code, &block, sizeof block);
        if (*slot)
            continue;
        t->out = NEW(t->pool, Steps);
        *slot = (uintptr_t)t->out;
        translate_block(t, block);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = LLVMGetNumSuccessors(last); i-- > 0;)
            vec_push(t->pool, &pending, LLVMGetSuccessor(last, i));
    }
    lay_out(t, function, &code, false);
    lay_out(t, function, &code, true);
}

static Value receive_argument(Translator *t, Function *function, unsigned index)
{
    Value given = new_registers(t, LLVMTypeOf(LLVMGetParam(function->ir, index)));
    function->params[index] = given;
    LLVMTypeRef record = ir_byval_type(function->ir, index);
    if (!record)
        return given;
    uint64_t size = LLVMABISizeOfType(t->module->layout, record);
    LLVMAttributeRef stated =
        LLVMGetEnumAttributeAtIndex(function->ir, index + 1, ir_attribute_kind("align"));
    unsigned alignment = stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : 1;
    Value copy = scalar(t, constant(builder_private(t->b, size, alignment)));
    emit_copy(t, (Pointer){MEM_GM, copy.sum, alignment}, (Pointer){MEM_GM, given.sum, alignment},
              constant(size), false);
    return copy;
}

static Value receive_launch_argument(Translator *t, const Function *kernel, unsigned index)
{
    size_t hidden = LLVMCountParams(kernel->ir) - builder_kernel(t->b)->params.len;
    if (index < hidden)
        return scalar(t, constant(0));
    Operand given = {OPERAND_REGISTER, index - hidden};
    bool is_bool = scalar_bits(LLVMTypeOf(LLVMGetParam(kernel->ir, index))) == 1;
    return is_bool ? compare_integers(t, LLVMIntNE, 8, given, constant(0)) : scalar(t, given);
}

static void translate_function(Translator *t, Function *function)
{
    t->function = function;
    t->out = &function->steps;
    t->loc = place_of_function(t->places, function->ir).loc;
    t->flags = 0;
    emit_label(t, function->label);
    for (unsigned i = 0; i < LLVMCountParams(function->ir); i++)
        define(t, LLVMGetParam(function->ir, i),
               function == t->functions.at[0] ? receive_launch_argument(t, function, i)
                                              : receive_argument(t, function, i));
    translate_body(t, function);
    function->finished = true;
}

static Function *translated(Translator *t, LLVMValueRef ir)
{
    vec_each (known, &t->functions)
        if ((*known)->ir == ir)
            return *known;
    Function *function = NEW(t->pool, Function);
    function->ir = ir;
    function->label = builder_label(t->b);
    function->params = NEW_ARRAY(t->pool, Value, LLVMCountParams(ir));
    function->result = new_registers(t, LLVMGetReturnType(LLVMGlobalGetValueType(ir)));
    vec_push(t->pool, &t->functions, function);

    Translator caller = *t;
    translate_function(t, function);
    t->function = caller.function;
    t->out = caller.out;
    t->loc = caller.loc;
    t->flags = caller.flags;
    return function;
}

void translate_kernel(const Module *module, const Entry *entry, CoreKind core, Builder *b)
{
    Pool *pool = pool_new(module->pool);
    Translator t = {
        .pool = pool, .module = module, .kernel = entry->function, .core = core, .b = b};
    t.places = places_new(pool, module, b);
    t.values.pool = t.labels.pool = t.addresses.pool = t.widths.pool = t.cuts.pool = pool;
    t.vector_registers.pool = pool;
    builder_begin(b, core);
    translated(&t, entry->function);

    Steps all = {0};
    vec_each (function, &t.functions)
        vec_each (step, &(*function)->steps)
            vec_push(pool, &all, *step);
    gather_vector_functions(&t, &all);
    steps_finish(pool, &all, b);
    pool_free(pool);
}
