/* aliases.c - tiles that overlap on purpose.
 *
 * The language has no cast of a tile: the way to see bytes in another shape or type is to make a
 * second tile there. So a tile that lies wholly inside another becomes a view of it, unless both
 * have mutex ids and share none, which says that their author takes them to be apart. Nor is a
 * tile a cast of its twin: one of its own type and shape. Tiles that stay apart are still checked
 * for overwriting each other. */
#include "frontends/tile/pypto/passes.h"

typedef struct {
    Array *array;
    int64_t start, end;
    uint32_t ids;
    bool is_inside; /* another */
    bool is_recast; /* a tile lies in it that is not its twin */
} Extent;

static bool may_host(const Extent *host, const Extent *guest)
{
    bool is_larger = host->end - host->start > guest->end - guest->start;
    return host->array->space == guest->array->space && host->start <= guest->start &&
           guest->end <= host->end && (is_larger || host < guest) &&
           (!host->ids || !guest->ids || host->ids & guest->ids);
}

static bool are_twins(const Extent *a, const Extent *b)
{
    const Array *x = a->array, *y = b->array;
    return a->start == b->start && a->end == b->end && x->type == y->type &&
           x->layout == y->layout && exprs_equal(&x->shape, &y->shape);
}

/* Hosts must be declared first, and the package declares all storage together at the top. */
static void move_views_last(TileKernel *k)
{
    Block ordered = {0}, rest = {0};
    vec_each (stmt, &k->body)
        block_add(k, (*stmt)->array && !array_is_view((*stmt)->array) ? &ordered : &rest, *stmt);
    block_append(k, &ordered, &rest);
    k->body = ordered;
}

void pypto_share_aliases(TileKernel *k)
{
    Vec(Extent) extents = {0};
    vec_each (stmt, &k->body) {
        Array *array = (*stmt)->array;
        int64_t start;
        if (array && array->address && expr_is_number(array->address, &start) && start < INT32_MAX)
            vec_push(k->pool, &extents,
                     (Extent){array, start, start + pypto_tile_bytes(k, array),
                              pypto_id_set(k, array, "mutex"), false, false});
    }
    vec_each (guest, &extents)
        vec_each (host, &extents)
            if (may_host(host, guest)) {
                guest->is_inside = true;
                if (!are_twins(host, guest))
                    host->is_recast = true;
            }
    vec_each (guest, &extents)
        vec_each (host, &extents)
            if (!host->is_inside && host->is_recast && may_host(host, guest))
                guest->array->address =
                    OP_INT(k, add, region_address(k, region_whole(k, host->array)),
                           guest->start - host->start);
    move_views_last(k);
}
