/* passes.c - the order of the passes, and what they share. */
#include "frontends/tile/pypto/passes.h"

#include "frontends/tile/languages.h"

#include <string.h>

static Pipe move_pipe(Space to, Space from)
{
    if (from == MEM_L0C || to == MEM_FB)
        return PIPE_FIX;
    return from == MEM_L1 ? PIPE_MTE1 : to == MEM_L1 ? PIPE_MTE3 : PIPE_V;
}

Pipe pypto_call_pipe(const TileKernel *k, const Stmt *scope)
{
    static const struct {
        const char *start;
        Pipe pipe;
    } pipes[] = {{"load", PIPE_MTE2}, {"matmul", PIPE_M}, {"getval", PIPE_S}, {"setval", PIPE_S}};
    const char *call = attr_word(k, &scope->attrs, "call", "");
    const Exprs *tiles = attr_find(&scope->attrs, "tiles");
    bool valid = tiles && tiles->len > (strcmp(call, "move") == 0);
    for (size_t i = 0; valid && i < tiles->len; i++)
        valid = tiles->at[i]->array;
    if (!valid)
        tile_error(k, scope->loc, "the scope of %s must list its tiles", call);
    if (strcmp(call, "move") == 0)
        return move_pipe(tiles->at[0]->array->space, tiles->at[1]->array->space);
    if (starts_with(call, "store") || strcmp(call, "insert") == 0)
        return (*vec_last(tiles))->array->space == MEM_L0C ? PIPE_FIX : PIPE_MTE3;
    for (size_t i = 0; i < COUNT_OF(pipes); i++)
        if (starts_with(call, pipes[i].start))
            return pipes[i].pipe;
    return PIPE_V;
}

int64_t pypto_tile_bytes(const TileKernel *k, const Array *tile)
{
    Array dense = *tile;
    dense.layout = LAYOUT_ND;
    return array_bytes(k, &dense);
}

uint32_t pypto_id_set(const TileKernel *k, const Array *tile, const char *name)
{
    const Exprs *ids = attr_find(&tile->attrs, name);
    uint32_t set = 0;
    for (size_t i = 0; ids && i < ids->len; i++) {
        int64_t id;
        if (!expr_is_number(ids->at[i], &id) || id < 0 || id > 31)
            tile_error(k, tile->loc, "%s must be numbers from 0 to 31", name);
        set |= 1U << id;
    }
    return set;
}

static void drop_marks(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    (void)context;
    if (stmt->array) {
        attr_remove(k, &stmt->array->attrs, "mutex");
        attr_remove(k, &stmt->array->attrs, "group_mutexes");
    }
    if (is_scope(stmt, "pl") || is_scope(stmt, "stage") || is_scope(stmt, "pipeline"))
        block_append(k, out, &stmt->body);
    else
        block_add(k, out, stmt);
}

static bool has_any_ids(TileKernel *k)
{
    vec_each (stmt, &k->body)
        if ((*stmt)->array && attr_find(&(*stmt)->array->attrs, "mutex"))
            return true;
    return false;
}

/* The code of the two kinds of core is written apart, so even the scheduler needs the flags between
 * them. Findings do not blame auto_mutex where it has nothing to lock. */
void pypto_passes(TileKernel *k)
{
    bool locks =
        !tile_is_scheduled(k) && attr_number(k, &k->attrs, "auto_mutex", 0) && has_any_ids(k);
    if (attr_number(k, &k->attrs, "pipeline", 0)) {
        pypto_add_stage_flags(k);
        tile_pass_done(k, "StageFlags");
    }
    if (locks) {
        pypto_add_mutexes(k);
        attr_set(k, &k->attrs, "sync_pass", expr_word(k, "auto_mutex"));
        tile_pass_done(k, "AutoMutex");
    }
    pypto_share_aliases(k);
    block_rewrite(k, &k->body, drop_marks, NULL);
    tile_pass_done(k, "ShareAliases");
}
