/* vec.h - growable arrays in a pool. A zeroed Vec is empty. */
#ifndef ASCSIM_BASE_VEC_H
#define ASCSIM_BASE_VEC_H

#include "base/pool.h"

#define Vec(Type)        \
    struct {             \
        Type *at;        \
        size_t len, cap; \
    }

#define vec_reserve(pool, v, wanted)                                                      \
    ((wanted) > (v)->cap                                                                  \
         ? (void)((v)->at = vec_grow(pool, (v)->at, &(v)->cap, wanted, sizeof(*(v)->at))) \
         : (void)0)

/* The item must not refer to the vector itself. */
#define vec_push(pool, v, ...) \
    (vec_reserve(pool, v, (v)->len + 1), (v)->at[(v)->len] = (__VA_ARGS__), (void)(v)->len++)

#define vec_last(v) (&(v)->at[(v)->len - 1])

/* `item` points at each element in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name to declare
#define vec_each(item, v) \
    for (__typeof__((v)->at + 0) item = (v)->at; item && item < (v)->at + (v)->len; item++)
// NOLINTEND(bugprone-macro-parentheses)

static inline void *vec_grow(Pool *pool, void *items, size_t *cap, size_t wanted, size_t size)
{
    size_t grown = wanted > 2 * *cap + 4 ? wanted : 2 * *cap + 4;
    items = pool_resize(pool, items, grown, size);
    *cap = grown;
    return items;
}

#endif
