#include "frontends/tile/op.h"

#include "frontends/tile/languages.h"
#include "frontends/tile/lower.h"
#include "frontends/tile/schedule/schedule.h"

#include <assert.h>
#include <string.h>

#define ISA_PREFIX "isa."

static const TileOp *find_in(const TileOp *const *tables, const char *name)
{
    for (; tables && *tables; tables++)
        for (const TileOp *op = *tables; op->name; op++)
            if (strcmp(op->name, name) == 0)
                return op;
    return NULL;
}

/* A pipe instruction writes through its first address, unless its form calls that a source; a
 * register instruction does unless it fills a register. How much it writes is not known. */
static char instruction_role(const OpInfo *op, unsigned i)
{
    const ArgInfo *first = op->form->args, *info = first + i;
    bool stores = op->group == GROUP_REGISTER
                      ? first->kind != ARG_DATA_OUT && first->kind != ARG_MASK_OUT
                      : i == 0 && !starts_with(info->name, "src");
    if (info->kind == ARG_ADDRESS && stores)
        return 'a';
    if (info->kind == ARG_ADDRESS || strcmp(info->name, "address") == 0)
        return 'x';
    return info->kind == ARG_CHOICE ? 'a' : info->kind == ARG_STRING ? 'k' : 'v';
}

static const TileOp *instruction_op(TileKernel *k, const char *name)
{
    const char *mnemonic = name + strlen(ISA_PREFIX);
    Opcode code = op_named(mnemonic, strlen(mnemonic));
    if (code == OP_COUNT || code == OP_ret)
        return NULL;
    Text operands = {.pool = k->pool};
    const Form *form = ops[code].form;
    for (unsigned i = 0; i < form->count; i++) {
        if (form->args[i].kind == ARG_LABEL)
            return NULL;
        text_printf(&operands, "%s:%c%s ", form->args[i].name, instruction_role(&ops[code], i),
                    form->args[i].preset == REQUIRED ? "" : "?");
    }
    text_puts(&operands, "type:k? source_type:k?");
    TileOp op = {pool_string(k->pool, name), operands.at, ops[code].pipe,
                 lower_instruction,          code,        NULL};
    return pool_copy(k->pool, &op, sizeof op);
}

/* NULL if neither the kernel's language nor its family has the operation. */
static const TileOp *tile_op_named(TileKernel *k, const char *name)
{
    const uint64_t *known = map_find(&k->ops, name, strlen(name));
    if (known)
        return (const TileOp *)(uintptr_t)*known;
    const TileOp *op = starts_with(name, ISA_PREFIX)
                           ? instruction_op(k, name)
                           : find_in(tile_languages[k->language].tables, name);
    if (!op)
        op = find_in(k->family->id == FAMILY_A2 ? a2_tables : a950_tables, name);
    if (!op)
        op = find_in((const TileOp *[]){hint_ops, NULL}, name);
    *map_slot(&k->ops, name, strlen(name)) = (uintptr_t)op;
    return op;
}

bool tile_operand(const TileOp *op, size_t index, TileOperand *operand)
{
    const char *at = op->operands;
    for (size_t i = 0; *at; i++) {
        size_t length = strcspn(at, ":");
        char mark = at[length + 2];
        *operand =
            (TileOperand){at, (int)length, at[length + 1], mark == '?' || mark == '*', mark == '*'};
        if (i == index || operand->repeats)
            return true;
        at += strcspn(at, " ");
        at += strspn(at, " ");
    }
    return false;
}

int tile_operand_index(const TileOp *op, const char *name)
{
    TileOperand operand = {0};
    for (size_t i = 0; !operand.repeats && tile_operand(op, i, &operand); i++)
        if ((size_t)operand.length == strlen(name) && starts_with(operand.name, name))
            return (int)i;
    return -1;
}

Stmt *stmt_call(TileKernel *k, uint32_t loc, const char *name, Exprs args)
{
    Stmt *call = stmt_new(k, STMT_CALL, loc);
    call->op = tile_op_named(k, name);
    if (!call->op)
        tile_unsupported(k, loc, "the operation %s on the %s", name, k->family->name);
    call->args = exprs_of(k, args.at, args.len);
    TileOperand operand;
    while (tile_operand(call->op, call->args.len, &operand) && !operand.repeats)
        vec_push(k->pool, &call->args, NULL);
    return call;
}

Stmt *stmt_flag(TileKernel *k, uint32_t loc, Opcode op, Pipe from, Pipe to, const Expr *id)
{
    return CALL(k, loc, op == OP_set_flag ? "isa.set_flag" : "isa.wait_flag",
                expr_word(k, pipe_name(from)), expr_word(k, pipe_name(to)), id);
}

Stmt *stmt_barrier(TileKernel *k, uint32_t loc, Pipe pipe)
{
    return CALL(k, loc, "isa.pipe_barrier", expr_word(k, pipe_name(pipe)));
}

bool is_call(const Stmt *stmt, const char *name)
{
    return stmt->kind == STMT_CALL && strcmp(stmt->op->name, name) == 0;
}

Opcode call_opcode(const Stmt *stmt)
{
    bool is_instruction = stmt->kind == STMT_CALL && stmt->op->lower == lower_instruction;
    return is_instruction ? (Opcode)stmt->op->variant : OP_COUNT;
}

bool is_sync(const Stmt *stmt)
{
    return call_opcode(stmt) != OP_COUNT && ops[call_opcode(stmt)].group == GROUP_SYNC;
}

const Expr *call_arg(const Stmt *call, const char *name)
{
    int i = tile_operand_index(call->op, name);
    return i >= 0 && (size_t)i < call->args.len ? call->args.at[i] : NULL;
}

void call_set_arg(Stmt *call, const char *name, const Expr *value)
{
    int i = tile_operand_index(call->op, name);
    assert(i >= 0 && (size_t)i < call->args.len);
    call->args.at[i] = value;
}

int64_t call_number(const TileKernel *k, const Stmt *call, const char *name, int64_t otherwise)
{
    const Expr *arg = call_arg(call, name);
    if (arg && !expr_is_number(arg, &otherwise))
        tile_error(k, call->loc, "%s of %s must be a whole number that is known when compiling",
                   name, call->op->name);
    return otherwise;
}

static int choice_of(const Expr *arg, const char *words)
{
    return arg && arg->kind == EXPR_WORD ? word_index(words, arg->word, strlen(arg->word)) : -1;
}

int call_choice(const TileKernel *k, const Stmt *call, const char *name, const char *words,
                int otherwise)
{
    const Expr *arg = call_arg(call, name);
    if (arg && choice_of(arg, words) < 0)
        tile_error(k, call->loc, "%s of %s must be one of: %s", name, call->op->name, words);
    return arg ? choice_of(arg, words) : otherwise;
}

char call_access(const Stmt *call, size_t i)
{
    const Expr *arg = call->args.at[i];
    TileOperand operand;
    if (!arg || !tile_operand(call->op, i, &operand))
        return 0;
    if (strchr("rwut", operand.role))
        return operand.role;
    if (arg->kind != EXPR_REGION)
        return 0;
    return operand.role == 'x' ? 'r' : 'u';
}

Pipe call_pipe(const Stmt *call)
{
    if (call->op->pipe != PIPE_BY_PATH)
        return call->op->pipe;
    Space to = call->args.at[0]->array->space;
    if (!call_access(call, 1))
        return to == MEM_UB ? PIPE_V : to == MEM_L1 ? PIPE_MTE2 : PIPE_MTE1;
    Space from = call->args.at[1]->array->space;
    if (from == MEM_GM)
        return PIPE_MTE2;
    if (from == MEM_L0C || to == MEM_FB)
        return PIPE_FIX;
    if (from == MEM_L1)
        return to == MEM_GM ? PIPE_MTE3 : PIPE_MTE1;
    return to == MEM_UB ? PIPE_V : PIPE_MTE3;
}

static unsigned pipe_cores(const Family *family, Pipe pipe)
{
    return pipe == PIPE_ALL ? BOTH_CORES
                            : family_has_pipe(family, CORE_AIC, pipe) << CORE_AIC |
                                  family_has_pipe(family, CORE_AIV, pipe) << CORE_AIV;
}

static unsigned space_cores(Space space)
{
    if (space == MEM_GM || space == MEM_SSB || space >= SPACE_PRIVATE)
        return BOTH_CORES;
    return space == MEM_UB ? 1 << CORE_AIV : 1 << CORE_AIC;
}

static unsigned instruction_cores(const TileKernel *k, const Stmt *call)
{
    const OpInfo *op = &ops[call_opcode(call)];
    unsigned cores = op->cores;
    for (unsigned i = 0; i < op->form->count && op->group == GROUP_SYNC; i++) {
        int pipe = strcmp(op->form->args[i].unit, PIPE_WORDS) == 0
                       ? choice_of(call->args.at[i], PIPE_WORDS)
                       : -1;
        if (pipe >= 0)
            cores &= pipe_cores(k->family, (Pipe)pipe);
    }
    return cores;
}

unsigned stmt_cores(const TileKernel *k, const Stmt *stmt)
{
    if (stmt->kind == STMT_STORE)
        return space_cores(stmt->args.at[0]->array->space);
    if (is_scope(stmt, "aic") || is_scope(stmt, "aiv") || is_scope(stmt, "vf"))
        return is_scope(stmt, "aic") ? 1 << CORE_AIC : 1 << CORE_AIV;
    if (stmt->kind != STMT_CALL)
        return BOTH_CORES;
    if (call_opcode(stmt) != OP_COUNT)
        return instruction_cores(k, stmt);
    /* A copy between the cores belongs to the one that has its source, which comes last. */
    unsigned cores = pipe_cores(k->family, call_pipe(stmt));
    for (size_t i = stmt->args.len; i-- > 0 && cores == BOTH_CORES;)
        if (call_access(stmt, i))
            cores = space_cores(stmt->args.at[i]->array->space);
    return cores;
}
