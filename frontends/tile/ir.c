#include "frontends/tile/ir.h"

#include "frontends/tile/expr.h"

#include <inttypes.h>
#include <string.h>

bool tile_is_scheduled(const TileKernel *k)
{
    return k->options->auto_schedule || attr_number(k, &k->attrs, "schedule", 0);
}

const Loc *tile_user_loc(const TileKernel *k, uint32_t loc)
{
    const Loc *frame = loc ? &k->locs.at[loc - 1] : NULL;
    while (frame && frame->library && frame->caller)
        frame = &k->locs.at[frame->caller - 1];
    return frame;
}

static void put_place(Text *out, const TileKernel *k, uint32_t loc)
{
    const Loc *frame = tile_user_loc(k, loc);
    if (frame && frame->line)
        text_printf(out, "%s:%" PRIu32 ": ", frame->file, frame->line);
    else
        text_printf(out, "%s: ", k->origin);
}

#define PUT_FORMATTED(out, format)       \
    do {                                 \
        va_list args;                    \
        va_start(args, format);          \
        text_vprintf(out, format, args); \
        va_end(args);                    \
    } while (0)

void tile_error(const TileKernel *k, uint32_t loc, const char *format, ...)
{
    Text message = {.pool = k->pool};
    put_place(&message, k, loc);
    PUT_FORMATTED(&message, format);
    fail(ASC_BAD_INPUT, "%s", message.at);
}

void tile_unsupported(const TileKernel *k, uint32_t loc, const char *format, ...)
{
    Text message = {.pool = k->pool};
    put_place(&message, k, loc);
    PUT_FORMATTED(&message, format);
    fail(ASC_UNSUPPORTED, "%s is not supported", message.at);
}

void tile_remark(const TileKernel *k, uint32_t loc, const char *format, ...)
{
    Text message = {.pool = k->pool};
    put_place(&message, k, loc);
    text_puts(&message, "note: ");
    PUT_FORMATTED(&message, format);
    text_put_clean_lines(k->remarks, message.at);
    text_puts(k->remarks, "\n");
}

uint32_t tile_made_loc(TileKernel *k, uint32_t loc, const char *phrase)
{
    Loc last = k->locs.len ? *vec_last(&k->locs) : (Loc){0};
    if (!last.library || last.caller != loc || strcmp(last.function, phrase) != 0)
        vec_push(k->pool, &k->locs, (Loc){"", pool_string(k->pool, phrase), "", 0, 0, loc, true});
    return (uint32_t)k->locs.len;
}

const char *user_name(const TileKernel *k, const char *name)
{
    return pool_copy(k->pool, name, strcspn(name, "."));
}

/* The map holds, for each name that is taken, the next number to try after it. */
static const char *unique_name(TileKernel *k, const char *name)
{
    const char *stem = user_name(k, name);
    while (map_find(&k->names, name, strlen(name)))
        name = format(k->pool, "%s.%" PRIu64, stem, ++*map_slot(&k->names, stem, strlen(stem)));
    map_slot(&k->names, name, strlen(name));
    return pool_string(k->pool, name);
}

Var *var_new(TileKernel *k, const char *name, DType type)
{
    Var *var = NEW(k->pool, Var);
    *var = (Var){.name = unique_name(k, name), .id = k->ids++, .type = type};
    return var;
}

Array *array_new(TileKernel *k, const char *name, Space space, DType type, uint32_t loc)
{
    Array *array = NEW(k->pool, Array);
    *array = (Array){unique_name(k, name), k->ids++, loc, space, .type = type};
    return array;
}

Array *array_copy(TileKernel *k, const Array *array)
{
    Array *copy = pool_copy(k->pool, array, sizeof *array);
    copy->name = unique_name(k, array->name);
    copy->id = k->ids++;
    return copy;
}

const char *space_name(const TileKernel *k, Space space)
{
    int length;
    const char *word = word_at(SPACE_WORDS, space, &length);
    return pool_copy(k->pool, word, (size_t)length);
}

const Exprs *attr_find(const Attrs *attrs, const char *name)
{
    vec_each (attr, attrs)
        if (strcmp(attr->name, name) == 0)
            return &attr->values;
    return NULL;
}

int64_t attr_number(const TileKernel *k, const Attrs *attrs, const char *name, int64_t otherwise)
{
    const Exprs *values = attr_find(attrs, name);
    if (values && (values->len != 1 || !expr_is_number(values->at[0], &otherwise)))
        tile_error(k, 0, "%s must be a whole number that is known when compiling", name);
    return otherwise;
}

const char *attr_word(const TileKernel *k, const Attrs *attrs, const char *name,
                      const char *otherwise)
{
    const Exprs *values = attr_find(attrs, name);
    if (values && (values->len != 1 || values->at[0]->kind != EXPR_WORD))
        tile_error(k, 0, "%s must be a string", name);
    return values ? values->at[0]->word : otherwise;
}

/* Copies of a statement share their list, so a change makes a new one. */
void attr_remove(TileKernel *k, Attrs *attrs, const char *name)
{
    Attrs kept = {0};
    vec_each (attr, attrs)
        if (strcmp(attr->name, name) != 0)
            vec_push(k->pool, &kept, *attr);
    *attrs = kept;
}

void attr_set(TileKernel *k, Attrs *attrs, const char *name, const Expr *value)
{
    attr_remove(k, attrs, name);
    vec_push(k->pool, attrs, (Attr){name, EXPRS(k, value)});
}

Exprs exprs_of(const TileKernel *k, const Expr *const *items, size_t count)
{
    Exprs exprs = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(k->pool, &exprs, items[i]);
    return exprs;
}

Stmt *stmt_new(TileKernel *k, StmtKind kind, uint32_t loc)
{
    Stmt *stmt = NEW(k->pool, Stmt);
    stmt->kind = kind;
    stmt->loc = loc;
    return stmt;
}

Stmt *stmt_let(TileKernel *k, uint32_t loc, const char *name, const Expr *value)
{
    Stmt *stmt = stmt_var(k, loc, name, value);
    stmt->var->is_mutable = false;
    stmt->var->value = value;
    return stmt;
}

Stmt *stmt_var(TileKernel *k, uint32_t loc, const char *name, const Expr *value)
{
    Stmt *stmt = stmt_new(k, STMT_LET, loc);
    stmt->var = var_new(k, name, value->type);
    stmt->var->is_mutable = true;
    stmt->args = EXPRS(k, value);
    return stmt;
}

Stmt *stmt_set(TileKernel *k, uint32_t loc, Var *var, const Expr *value)
{
    Stmt *stmt = stmt_new(k, STMT_SET, loc);
    stmt->var = var;
    stmt->args = EXPRS(k, expr_cast(k, var->type, value));
    return stmt;
}

Stmt *stmt_buffer(TileKernel *k, Array *array)
{
    Stmt *stmt = stmt_new(k, STMT_BUFFER, array->loc);
    stmt->array = array;
    return stmt;
}

Stmt *stmt_for(TileKernel *k, uint32_t loc, const char *name, const Expr *trips)
{
    Stmt *stmt = stmt_new(k, STMT_FOR, loc);
    stmt->var = var_new(k, name, trips->type);
    stmt->args = EXPRS(k, expr_int(k, 0), trips, expr_int(k, 1));
    return stmt;
}

Stmt *stmt_if(TileKernel *k, uint32_t loc, const Expr *condition)
{
    Stmt *stmt = stmt_new(k, STMT_IF, loc);
    stmt->args = EXPRS(k, condition);
    return stmt;
}

Stmt *stmt_scope(TileKernel *k, uint32_t loc, const char *word)
{
    Stmt *stmt = stmt_new(k, STMT_SCOPE, loc);
    stmt->word = word;
    return stmt;
}

bool is_scope(const Stmt *stmt, const char *word)
{
    return stmt->kind == STMT_SCOPE && strcmp(stmt->word, word) == 0;
}

Stmt *block_add(TileKernel *k, Block *block, Stmt *stmt)
{
    vec_push(k->pool, block, stmt);
    return stmt;
}

void block_append(TileKernel *k, Block *block, const Block *more)
{
    vec_each (stmt, more)
        vec_push(k->pool, block, *stmt);
}

const Expr *block_let(TileKernel *k, Block *block, uint32_t loc, const char *name,
                      const Expr *value)
{
    return expr_var(k, block_add(k, block, stmt_let(k, loc, name, value))->var);
}

Array *block_buffer(TileKernel *k, Block *block, uint32_t loc, const char *name, Space space,
                    DType type, Exprs shape)
{
    Array *array = array_new(k, name, space, type, loc);
    array->shape = shape;
    block_add(k, block, stmt_buffer(k, array));
    return array;
}
