#include "frontends/tile/lower.h"

#include "frontends/tile/walk.h"

static uint32_t built_loc(Lowering *l, uint32_t loc)
{
    for (size_t next = l->locs.len; next <= loc; next++) {
        Loc frame = l->k->locs.at[next - 1];
        frame.caller = l->locs.at[frame.caller];
        vec_push(l->k->pool, &l->locs, builder_loc(l->b, frame));
    }
    return l->locs.at[loc];
}

static void move_to(Lowering *l, uint32_t loc)
{
    l->loc = loc;
    builder_at(l->b, built_loc(l, loc), INSN_TENSOR_API);
}

static Operand storage_address(Lowering *l, const Array *array)
{
    uint64_t bytes = (uint64_t)array_bytes(l->k, array);
    if (array->space == SPACE_PRIVATE)
        return constant(builder_private(l->b, bytes, sizeof(uint64_t)));
    int64_t offset;
    if (array->space > SPACE_PRIVATE || !array->address ||
        !expr_is_number(array->address, &offset) || offset < 0 || offset > INT32_MAX)
        tile_error(l->k, array->loc, "%s has no valid address", user_name(l->k, array->name));
    if (array->space == MEM_GM || array->space == MEM_SSB)
        return number(offset);
    uint64_t *address = map_slot(&l->buffers, &array->id, sizeof array->id);
    if (!*address)
        *address =
            builder_buffer(l->b, (Buffer){user_name(l->k, array->name), (Memory)array->space,
                                          (uint32_t)offset, (uint32_t)round_up(bytes, BLOCK)})
                .value;
    return constant(*address);
}

/* The shape of a view is fixed where it is declared, whatever happens to its variables later. */
static void freeze(Lowering *l, Exprs *sizes)
{
    *sizes = exprs_of(l->k, sizes->at, sizes->len);
    vec_each (size, sizes) {
        if (!expr_is_pure(*size)) {
            Var *var = var_new(l->k, "size", (*size)->type);
            lower_bind(l, var->id, code_snapshot(l->c, lower_value(l, *size)));
            *size = expr_var(l->k, var);
        }
    }
}

static void declare(Lowering *l, Array *array)
{
    if (array_is_view(array)) {
        lower_bind(l, array->id, code_snapshot(l->c, lower_index(l, array->address)));
        freeze(l, &array->shape);
        freeze(l, &array->strides);
    } else if (!map_find(&l->values, &array->id, sizeof array->id)) {
        lower_bind(l, array->id, storage_address(l, array));
    }
}

/* A loop's counter moves once more as the loop ends, and a name may outlive the loop. */
static Operand lasting(Lowering *l, Operand value)
{
    vec_each (loop, &l->loops)
        if (!is_known(value) && !is_known((*loop)->index) && (*loop)->index.value == value.value)
            return code_pin(l->c, code_variable(l->c, value));
    return code_snapshot(l->c, value);
}

static void define(Lowering *l, const Stmt *stmt)
{
    const Var *var = stmt->var;
    if (!var->is_mutable) {
        lower_bind(l, var->id, lasting(l, lower_as(l, stmt->args.at[0], var->type)));
        return;
    }
    if (!map_find(&l->values, &var->id, sizeof var->id))
        lower_bind(l, var->id, builder_register(l->b));
    if (stmt->args.len)
        code_assign(l->c, lower_value(l, expr_var(l->k, var)),
                    lower_as(l, stmt->args.at[0], var->type));
}

static void lower_block(Lowering *l, const Block *block);

static bool jumps_out(const Block *block)
{
    vec_each (at, block) {
        const Stmt *stmt = *at;
        bool is_loop = stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE;
        if (stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE ||
            (!is_loop && (jumps_out(&stmt->body) || jumps_out(&stmt->other))))
            return true;
    }
    return false;
}

static void lower_body(Lowering *l, const Stmt *loop, CodeBlock *block)
{
    vec_push(l->k->pool, &l->loops, block);
    lower_block(l, &loop->body);
    l->loops.len--;
    move_to(l, loop->loc);
}

/* Code that is known never to run still declares its names, for later code that is as dead. */
static void skip(Lowering *l, const Block *block)
{
    Block all = block_all(l->k, block);
    vec_each (stmt, &all) {
        Array *array = (*stmt)->array;
        if (array && !array_is_view(array))
            declare(l, array);
        const uint32_t *id = array ? &array->id : (*stmt)->var ? &(*stmt)->var->id : NULL;
        if (id && !map_find(&l->values, id, sizeof *id))
            lower_bind(l, *id, builder_register(l->b));
    }
}

static void lower_for(Lowering *l, const Stmt *stmt)
{
    Operand range[3];
    for (size_t i = 0; i < COUNT_OF(range); i++)
        range[i] = code_snapshot(l->c, lower_as(l, stmt->args.at[i], stmt->var->type));
    CodeBlock loop =
        code_loop(l->c, stmt->var->type, range[0], range[1], range[2], jumps_out(&stmt->body));
    lower_bind(l, stmt->var->id, loop.index);
    if (loop.open)
        lower_body(l, stmt, &loop);
    else
        skip(l, &stmt->body);
    code_close(l->c, &loop);
}

static Operand lower_condition(Lowering *l, const Expr *condition)
{
    bool is_real = dtype_is_float(condition->type);
    return lower_value(l, is_real ? OP_INT(l->k, sne, condition, 0) : condition);
}

static void lower_while(Lowering *l, const Stmt *stmt)
{
    CodeBlock loop = {.next = builder_label(l->b), .exit = builder_label(l->b)};
    builder_place(l->b, loop.next);
    code_enter(l->c);
    EMIT(l->b, OP_beq, DT_S64, lower_condition(l, stmt->args.at[0]), constant(0), loop.exit);
    lower_body(l, stmt, &loop);
    EMIT(l->b, OP_jmp, DT_NONE, loop.next);
    code_leave(l->c);
    builder_place(l->b, loop.exit);
}

static void lower_if(Lowering *l, const Stmt *stmt)
{
    Operand condition = lower_condition(l, stmt->args.at[0]);
    if (is_known(condition)) {
        skip(l, condition.value ? &stmt->other : &stmt->body);
        lower_block(l, condition.value ? &stmt->body : &stmt->other);
        return;
    }
    Operand end = builder_label(l->b);
    CODE_IF (l->c, condition) {
        lower_block(l, &stmt->body);
        if (stmt->other.len)
            EMIT(l->b, OP_jmp, DT_NONE, end);
    }
    code_enter(l->c);
    lower_block(l, &stmt->other);
    code_leave(l->c);
    builder_place(l->b, end);
}

static void lower_scope(Lowering *l, const Stmt *stmt)
{
    if (!is_scope(stmt, "vf")) {
        lower_block(l, &stmt->body);
        return;
    }
    CODE_VECTOR_FUNCTION (l->c) {
        lower_block(l, &stmt->body);
        move_to(l, stmt->loc);
    }
}

static void lower_jump(Lowering *l, const Stmt *stmt)
{
    if (l->loops.len == 0)
        tile_error(l->k, stmt->loc, "there is no loop to leave here");
    const CodeBlock *loop = *vec_last(&l->loops);
    EMIT(l->b, OP_jmp, DT_NONE, stmt->kind == STMT_BREAK ? loop->exit : loop->next);
}

static void lower_call(Lowering *l, const Stmt *call)
{
    if (!call->op->lower)
        tile_unsupported(l->k, call->loc, "%s in this place", call->op->name);
    call->op->lower(l, call);
}

static void lower_block(Lowering *l, const Block *block)
{
    vec_each (at, block) {
        const Stmt *stmt = *at;
        move_to(l, stmt->loc);
        // clang-format off
        switch (stmt->kind) {
        case STMT_LET:
        case STMT_SET:      define(l, stmt); break;
        case STMT_BUFFER:   declare(l, stmt->array); break;
        case STMT_STORE:    lower_store(l, stmt->args.at[0], stmt->args.at[1]); break;
        case STMT_CALL:     lower_call(l, stmt); break;
        case STMT_FOR:      lower_for(l, stmt); break;
        case STMT_WHILE:    lower_while(l, stmt); break;
        case STMT_IF:       lower_if(l, stmt); break;
        case STMT_SCOPE:    lower_scope(l, stmt); break;
        case STMT_BREAK:
        case STMT_CONTINUE: lower_jump(l, stmt); break;
        case STMT_RETURN:   builder_emit(l->b, OP_ret, DT_NONE, DT_NONE, NULL, 0); break;
        }
        // clang-format on
    }
}

/* A shape is stated only if all of it is known, and is no mere bound that no tensor could have. */
static Param param_of(const TileKernel *k, TileParam param)
{
    if (param.var)
        return (Param){user_name(k, param.var->name), PARAM_SCALAR, .type = param.var->type};
    const Array *array = param.array;
    Param result = {user_name(k, array->name), PARAM_POINTER, .type = array->type};
    bool known = array->shape.len <= MAX_RANK && dtypes[array->type].bits >= 8;
    for (size_t d = 0; d < array->shape.len && known; d++) {
        int64_t size;
        known = expr_is_number(array->shape.at[d], &size) && size > 0;
        result.shape.dims[d] = known ? (uint64_t)size : 0;
    }
    result.shape.rank = known ? (unsigned)array->shape.len : 0;
    if (!known || !shape_fits(&result.shape, array->type))
        result.shape = (Shape){0};
    return result;
}

static void lower_core(Lowering *l, CoreKind core)
{
    TileKernel *k = l->k;
    builder_begin(l->b, core);
    l->core = core;
    l->c = coder_new(k->pool, l->b);
    l->values = (Map){.pool = k->pool};
    for (size_t i = 0; i < k->params.len; i++) {
        const TileParam *param = &k->params.at[i];
        lower_bind(l, param->var ? param->var->id : param->array->id,
                   code_pin(l->c, (Operand){OPERAND_REGISTER, i}));
    }
    Arrays storage = kernel_storage(k);
    vec_each (array, &storage)
        if ((*array)->space != SPACE_PRIVATE)
            declare(l, *array);
    Block own = block_for_core(k, &k->body, core);
    lower_block(l, &own);
}

Kernel *tile_lower(TileKernel *k, Pool *pool)
{
    Lowering l = {k, builder_new(pool, k->name, k->family), .buffers.pool = k->pool};
    vec_push(k->pool, &l.locs, 0);
    Kernel *kernel = builder_kernel(l.b);
    kernel->kind = k->kind;
    kernel->language = k->language;
    kernel->auto_sync = attr_number(k, &k->attrs, "cce_auto_sync", 0) != 0;
    kernel->sync_pass = pool_string(pool, attr_word(k, &k->attrs, "sync_pass", ""));
    vec_each (param, &k->params)
        builder_param(l.b, param_of(k, *param));
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        if (kernel_cores(k->kind, core) > 0)
            lower_core(&l, core);
    return builder_finish(l.b, k->origin);
}
