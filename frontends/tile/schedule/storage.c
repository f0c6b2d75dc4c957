/* storage.c - groups the buffers that share bytes. The scheduler lays memory out afresh, so of the
 * user's addresses only the overlaps remain. */
#include "frontends/tile/passes.h"
#include "frontends/tile/schedule/model.h"

Storage *storage_of(const Scheduler *s, uint32_t id)
{
    const uint64_t *storage = map_find(&s->storage_by_id, &id, sizeof id);
    return storage ? (Storage *)(uintptr_t)*storage : NULL;
}

Storage *storage_new(Scheduler *s, const char *name, Space space)
{
    Storage *storage = NEW(s->pool, Storage);
    *storage = (Storage){user_name(s->k, name), space, .versions = 1};
    vec_push(s->pool, &s->storages, storage);
    return storage;
}

int64_t array_offset(const Array *array)
{
    int64_t offset = 0;
    return array->address && expr_is_number(array->address, &offset) ? offset : 0;
}

static void add_array(Scheduler *s, Storage *storage, Array *array)
{
    const TileKernel *k = s->k;
    vec_push(s->pool, &storage->arrays, array);
    *map_slot(&s->storage_by_id, &array->id, sizeof array->id) = (uintptr_t)storage;
    int64_t fixed = attr_number(k, &array->attrs, "versions", 0);
    int64_t most = fixed ? fixed : attr_number(k, &array->attrs, "max_versions", 0);
    if (most < 0 || most > MAX_VERSIONS)
        tile_error(k, array->loc, "%s can have 1 to %d versions", user_name(k, array->name),
                   MAX_VERSIONS);
    storage->most = MAX(storage->most, (int)most);
    storage->is_fixed |= fixed > 0;
}

/* The buffers that are used, and the memories in which some address is a bare number. */
static Arrays used_arrays(TileKernel *k, bool pinned[MEM_COUNT])
{
    const bool *is_used = kernel_mentions(k);
    Block all = block_all(k, &k->body);
    vec_each (stmt, &all) {
        Array *view = (*stmt)->array;
        if (view && view->space < MEM_COUNT && array_roots(k, view).len == 0)
            pinned[view->space] = true;
    }
    Arrays declared = kernel_storage(k), used = {0};
    vec_each (array, &declared) {
        if (is_used[(*array)->id])
            vec_push(k->pool, &used, *array);
        if (is_used[(*array)->id] && ((*array)->space == MEM_MXA || (*array)->space == MEM_MXB))
            pinned[MEM_L0A] = pinned[MEM_L0B] = pinned[MEM_MXA] = pinned[MEM_MXB] = true;
    }
    pinned[MEM_SSB] = true;
    return used;
}

static void sort_by_address(Arrays *arrays)
{
    for (size_t i = 1; i < arrays->len; i++) {
        Array *array = arrays->at[i];
        size_t at = i;
        for (; at > 0 && array_offset(arrays->at[at - 1]) > array_offset(array); at--)
            arrays->at[at] = arrays->at[at - 1];
        arrays->at[at] = array;
    }
}

/* A buffer's address becomes its offset within its storage, unless that is pinned. */
static void group_placed(Scheduler *s, Arrays placed, bool is_pinned)
{
    Storage *storage = NULL;
    int64_t base = 0;
    sort_by_address(&placed);
    vec_each (at, &placed) {
        Array *array = *at;
        int64_t offset = array_offset(array);
        if (offset < 0 || offset > INT32_MAX)
            tile_error(s->k, array->loc, "%s has no valid address", user_name(s->k, array->name));
        if (!storage || (!is_pinned && offset >= base + storage->bytes)) {
            storage = storage_new(s, array->name, array->space);
            storage->is_pinned = is_pinned;
            base = is_pinned ? 0 : offset;
        }
        array->address = expr_int(s->k, offset - base);
        int64_t end = offset - base + array_bytes(s->k, array);
        storage->bytes = MAX(storage->bytes, end);
        add_array(s, storage, array);
    }
}

static int64_t padded_bytes(const Storage *storage)
{
    return (int64_t)round_up((uint64_t)storage->bytes, (uint64_t)space_alignment(storage->space));
}

static void group_space(Scheduler *s, const Arrays *used, Memory space, bool is_pinned)
{
    Arrays placed = {0}, loose = {0};
    vec_each (array, used) {
        if ((*array)->space == space)
            vec_push(s->pool, (*array)->address ? &placed : &loose, *array);
    }
    if (is_pinned || !fit_side_by_side(s->k, &placed, &loose))
        share_memory(s, &placed, &loose, !is_pinned);
    group_placed(s, placed, is_pinned);
    vec_each (array, &loose)
        group_placed(s, (Arrays){array, 1, 1}, false);
}

void find_storages(Scheduler *s)
{
    TileKernel *k = s->k;
    bool pinned[MEM_COUNT] = {0};
    Arrays used = used_arrays(k, pinned);
    vec_each (param, &k->params)
        if (param->array)
            add_array(s, storage_new(s, param->array->name, MEM_GM), param->array);
    for (Memory space = MEM_GM + 1; space < MEM_COUNT; space++)
        group_space(s, &used, space, pinned[space]);
    vec_each (array, &used)
        if ((*array)->space >= MEM_COUNT || (*array)->space == MEM_GM)
            add_array(s, storage_new(s, (*array)->name, (*array)->space), *array);
    for (Memory space = 0; space < MEM_COUNT; space++)
        if (pinned[space])
            storage_new(s, "elsewhere", space); /* for bare addresses to meet in */
    vec_each (storage, &s->storages)
        (*storage)->bytes = padded_bytes(*storage);
}
