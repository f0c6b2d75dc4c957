/* bundle.h - named byte strings in one checksummed file, which knows its own size. It is what
 * ascsim-lower reads and writes, what an object holds its kernels in, and an entry of the cache. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_BUNDLE_H
#define ASCSIM_FRONTENDS_ASCENDC_BUNDLE_H

#include "base/text.h"

typedef struct {
    const char *name;
    Bytes content;
} Member;

typedef Vec(Member) Bundle;

Bytes bundle_encode(Pool *pool, const Bundle *bundle);

/* Of the bundle that the bytes start with, into which the members point. Empty if there is none or
 * it is damaged. */
Bundle bundle_decode(Pool *pool, Bytes bytes);

/* The bytes of a bundle that is known to start there. */
Bytes bundle_at(const void *start);

/* The next bundle anywhere in `rest`, which moves past it; no bytes if there is none. */
Bytes bundle_search(Pool *pool, Bytes *rest);

/* A member's content; `at` is NULL if there is no such member. */
Bytes bundle_member(const Bundle *bundle, const char *name);

#endif
