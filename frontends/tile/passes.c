#include "frontends/tile/passes.h"

#include "base/file.h"
#include "frontends/tile/text.h"

#include <inttypes.h>
#include <string.h>

/* A script often builds several kernels of one name. */
static const char *dump_stem(const TileKernel *k)
{
    const char *name = path_basename(k->name);
    if (!k->options->dumped)
        return name;
    uint64_t *count = map_slot(k->options->dumped, name, strlen(name));
    *count += k->passes == 0;
    return *count > 1 ? format(k->pool, "%s-%" PRIu64, name, *count) : name;
}

void tile_pass_done(TileKernel *k, const char *name)
{
    const char *directory = k->options->dump_passes;
    if (directory) {
        Text text = {.pool = k->pool};
        tile_print(&text, k);
        directory_make(directory);
        const char *file = format(k->pool, "%s.%02u.%s.tile", dump_stem(k), k->passes, name);
        file_write(path_join(k->pool, directory, file), text_bytes(&text));
    }
    k->passes++;
    tile_verify(k);
}

static void add_scratch(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    (void)context;
    TileOperand operand;
    for (size_t i = 0; stmt->kind == STMT_CALL && stmt->op->scratch && i < stmt->args.len; i++) {
        if (stmt->args.at[i] || !tile_operand(stmt->op, i, &operand) || operand.role != 't')
            continue;
        int64_t bytes = stmt->op->scratch(k, stmt);
        if (bytes > 0) {
            Array *scratch = block_buffer(k, out, stmt->loc, "scratch", MEM_UB, DT_U8,
                                          EXPRS(k, expr_int(k, bytes)));
            stmt->args.at[i] = region_whole(k, scratch);
        }
    }
    block_add(k, out, stmt);
}

void tile_add_scratch(TileKernel *k)
{
    block_rewrite(k, &k->body, add_scratch, NULL);
}

int64_t space_capacity(const TileKernel *k, Space space)
{
    enum { RESERVED_UB_950 = 8 << 10 }; /* where the vendor's compiler spills registers */
    int64_t size = MAX(k->family->memory[CORE_AIC][space], k->family->memory[CORE_AIV][space]);
    return size - (space == MEM_UB && k->family->id == FAMILY_950 ? RESERVED_UB_950 : 0);
}

void tile_place_buffers(TileKernel *k)
{
    Arrays storage = kernel_storage(k);
    int64_t used[MEM_COUNT] = {0}, address;
    vec_each (at, &storage)
        if ((*at)->space < MEM_COUNT && (*at)->address && expr_is_number((*at)->address, &address))
            used[(*at)->space] =
                MAX(used[(*at)->space], MIN(address, INT32_MAX) + array_bytes(k, *at));
    vec_each (at, &storage) {
        Array *array = *at;
        if (array->address || !array_is_on_chip(array) || array->space >= MEM_COUNT)
            continue;
        address = (int64_t)round_up((uint64_t)used[array->space],
                                    (uint64_t)space_alignment(array->space));
        array->address = expr_int(k, address);
        used[array->space] = address + array_bytes(k, array);
        if (used[array->space] > space_capacity(k, array->space))
            tile_error(k, array->loc,
                       "%s is exceeded: with %s its buffers take %" PRId64 " bytes of %" PRId64,
                       space_name(k, array->space), user_name(k, array->name), used[array->space],
                       space_capacity(k, array->space));
    }
}
