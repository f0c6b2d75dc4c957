/* planning.c - gives buffers their addresses, in the order of their first uses. Without
 * TL_ASCEND_MEMORY_PLANNING each follows the last, and nothing checks that they fit. With it, a
 * buffer that no longer fits takes the place of one that looks dead. */
#include "frontends/tile/tilelang/passes.h"

#include <inttypes.h>
#include <string.h>

static const int64_t limits[MEM_COUNT] = {
    [MEM_UB] = 196352, [MEM_L1] = 524032, [MEM_L0A] = 65536, [MEM_L0B] = 65536, [MEM_L0C] = 131072,
};

static int64_t aligned(int64_t bytes)
{
    return (int64_t)round_up((uint64_t)bytes, BLOCK);
}

/* In UB each row has whole blocks, unless it is a single element. */
int64_t tl_room(const TileKernel *k, const Array *buffer)
{
    int64_t bytes = array_bytes(k, buffer), width, row;
    if (buffer->space == MEM_UB && buffer->layout == LAYOUT_ND &&
        expr_is_number(tl_last(k, &buffer->shape, 0), &width) && width > 1 &&
        expr_is_number(tl_bytes(k, buffer->type, expr_int(k, width)), &row) && row > 0)
        bytes = bytes / row * aligned(row);
    return aligned(bytes);
}

/* A statement that touches a buffer, and how many loops are around it. */
typedef struct {
    size_t time;
    int depth;
} Moment;

typedef struct {
    Array *buffer;
    Moment first, last;
    size_t end; /* the time that it is taken to live to */
    int64_t address, size;
    bool is_fixed, is_live;
} Life;

typedef struct {
    int64_t start, end;
} Gap;

typedef struct {
    TileKernel *k;
    Vec(Life) lives; /* by first use */
    size_t time;
    Space space; /* the one in hand, with what is free of it */
    Vec(Gap) gaps;
    int64_t top;
} Planner;

static bool is_planned(const Array *array)
{
    return array->space < MEM_COUNT && limits[array->space] && !array_is_view(array);
}

static void touch(Planner *p, Array *buffer, Moment now)
{
    if (!is_planned(buffer))
        return;
    vec_each (life, &p->lives) {
        if (life->buffer == buffer) {
            life->last = now;
            return;
        }
    }
    Life life = {buffer, now, now, .size = tl_room(p->k, buffer)};
    life.is_fixed = buffer->address && expr_is_number(buffer->address, &life.address);
    vec_push(p->k->pool, &p->lives, life);
}

static void find_lives(Planner *p, const Block *block, int depth)
{
    vec_each (stmt, block) {
        Exprs nodes = (*stmt)->array ? (Exprs){0} : stmt_nodes(p->k, *stmt);
        p->time++;
        vec_each (node, &nodes)
            if ((*node)->array)
                touch(p, tl_root(p->k, (*node)->array), (Moment){p->time, depth});
        find_lives(p, &(*stmt)->body, depth + ((*stmt)->kind == STMT_FOR));
        find_lives(p, &(*stmt)->other, depth);
    }
}

/* A life that ends in a deeper loop than it began goes on until another begins or ends one level
 * further out than its own beginning. Loops are not allowed for in any other way. */
static size_t end_of(const Planner *p, const Life *life)
{
    size_t end = SIZE_MAX;
    if (life->last.depth <= life->first.depth)
        return life->last.time;
    vec_each (other, &p->lives) {
        const Moment moments[] = {other->first, other->last};
        for (size_t i = 0; i < COUNT_OF(moments); i++)
            if (moments[i].depth == life->first.depth - 1 && moments[i].time > life->last.time)
                end = MIN(end, moments[i].time - 1);
    }
    return end;
}

static bool overlaps(const Life *life, int64_t address, int64_t size)
{
    return address < life->address + life->size && life->address < address + size;
}

static bool is_reserved(const Planner *p, const Life *life, int64_t address)
{
    vec_each (other, &p->lives)
        if (other->is_fixed && other->buffer->space == p->space && life->first.time < other->end &&
            other->first.time < life->end && overlaps(other, address, life->size))
            return true;
    return false;
}

/* The gaps stay in order, and none touches another. */
static void add_gap(Planner *p, Gap gap)
{
    Planner old = *p;
    p->gaps.at = NULL;
    p->gaps.len = p->gaps.cap = 0;
    vec_each (known, &old.gaps) {
        if (known->end < gap.start)
            vec_push(p->k->pool, &p->gaps, *known);
        else if (known->start <= gap.end)
            gap = (Gap){MIN(gap.start, known->start), MAX(gap.end, known->end)};
    }
    vec_push(p->k->pool, &p->gaps, gap);
    vec_each (known, &old.gaps)
        if (known->start > gap.end)
            vec_push(p->k->pool, &p->gaps, *known);
}

static bool take_gap(Planner *p, Life *life)
{
    vec_each (gap, &p->gaps) {
        if (gap->end - gap->start >= life->size && !is_reserved(p, life, gap->start)) {
            life->address = gap->start;
            gap->start += life->size;
            return true;
        }
    }
    return false;
}

static void place_freely(Planner *p, Life *life)
{
    int64_t limit = limits[p->space];
    if (p->top + life->size <= limit && !is_reserved(p, life, p->top)) {
        life->address = p->top;
        p->top += life->size;
        return;
    }
    if (take_gap(p, life))
        return;
    if (p->gaps.len > 0 && vec_last(&p->gaps)->end == p->top)
        vec_last(&p->gaps)->end = p->top = MAX(limit, p->top);
    if (!take_gap(p, life))
        tile_error(p->k, life->buffer->loc,
                   "%s is exceeded: TL_ASCEND_MEMORY_PLANNING finds no room for the %" PRId64
                   " bytes of %s in %" PRId64,
                   space_name(p->k, p->space), life->size, user_name(p->k, life->buffer->name),
                   limit);
}

static void place_as_annotated(Planner *p, Life *life)
{
    life->address = aligned(life->address);
    vec_each (other, &p->lives)
        if (other->is_live && overlaps(other, life->address, life->size))
            tile_error(p->k, life->buffer->loc,
                       "TL_ASCEND_MEMORY_PLANNING finds %s still in use at the address of %s",
                       user_name(p->k, other->buffer->name), user_name(p->k, life->buffer->name));
    if (life->address > p->top)
        add_gap(p, (Gap){p->top, life->address});
    p->top = MAX(p->top, life->address + life->size);
}

static void plan_with_reuse(Planner *p)
{
    vec_each (life, &p->lives) {
        if (life->buffer->space != p->space)
            continue;
        vec_each (other, &p->lives) {
            if (other->is_live && other->end < life->first.time) {
                other->is_live = false;
                add_gap(p, (Gap){other->address, other->address + other->size});
            }
        }
        if (life->is_fixed)
            place_as_annotated(p, life);
        else
            place_freely(p, life);
        life->is_live = true;
    }
    vec_each (life, &p->lives)
        life->is_live = false;
}

/* Only in UB are the annotated buffers stepped over. */
static void plan_in_turn(Planner *p)
{
    vec_each (life, &p->lives)
        if (life->is_fixed && life->buffer->space == MEM_UB && p->space == MEM_UB)
            p->top = MAX(p->top, life->address + life->size);
    vec_each (life, &p->lives) {
        if (!life->is_fixed && life->buffer->space == p->space) {
            life->address = p->top;
            p->top = aligned(p->top + life->size);
        }
    }
}

static void drop_if_unused(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    const Planner *p = context;
    bool stays = !stmt->array || !is_planned(stmt->array);
    vec_each (life, &p->lives)
        stays |= life->buffer == stmt->array;
    if (stays)
        block_add(k, out, stmt);
}

/* The real planner knows buffers by name. */
static void refuse_namesakes(const Planner *p)
{
    vec_each (life, &p->lives) {
        const char *name = user_name(p->k, life->buffer->name);
        for (const Life *other = p->lives.at; other < life; other++)
            if (!attr_find(&life->buffer->attrs, "added") &&
                !attr_find(&other->buffer->attrs, "added") &&
                strcmp(name, user_name(p->k, other->buffer->name)) == 0)
                tile_error(p->k, life->buffer->loc, "two buffers have the name %s", name);
    }
}

void tl_plan_memory(TileKernel *k)
{
    Planner p = {.k = k};
    find_lives(&p, &k->body, 0);
    refuse_namesakes(&p);
    vec_each (life, &p.lives)
        life->end = end_of(&p, life);
    for (p.space = 0; p.space < MEM_COUNT; p.space++) {
        p.gaps.len = 0;
        p.top = 0;
        if (attr_number(k, &k->attrs, "memory_planning", 0))
            plan_with_reuse(&p);
        else
            plan_in_turn(&p);
    }
    vec_each (life, &p.lives)
        life->buffer->address = expr_int(k, life->address);
    block_rewrite(k, &k->body, drop_if_unused, &p);
}

static bool is_reshaped(const TileKernel *k, const Array *a, const Array *b)
{
    return attr_find(&a->attrs, "annotated") && attr_find(&b->attrs, "annotated") &&
           a->space == b->space && a->type == b->type && expr_equal(a->address, b->address) &&
           array_bytes(k, a) == array_bytes(k, b) && !exprs_equal(&a->shape, &b->shape);
}

void tl_join_reshaped(TileKernel *k)
{
    Arrays storage = kernel_storage(k);
    vec_each (later, &storage)
        for (Array **first = storage.at; first < later && !array_is_view(*later); first++)
            if (!array_is_view(*first) && is_reshaped(k, *first, *later))
                (*later)->address = region_address(k, region_whole(k, *first));
}
