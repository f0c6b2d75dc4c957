/* limits.h - how much an input may ask of this process. Each limit is far above what real kernels
 * need, and is there so that a damaged or absurd file is refused at once. */
#ifndef ASCSIM_BASE_LIMITS_H
#define ASCSIM_BASE_LIMITS_H

#include <stdint.h>

typedef enum { LIMIT_FILE, LIMIT_UNPACKED, LIMIT_MEMORY, LIMIT_STACK, LIMITS } Limit;

/* In bytes. Set them before any other thread starts. */
uint64_t limit_of(Limit limit);
void limit_set(Limit limit, uint64_t bytes);

/* Fails with ASC_LIMIT if that is too much, and names the option that allows more. `who` is a file
 * or a kernel. */
void limit_require(Limit limit, uint64_t bytes, const char *who);

#endif
