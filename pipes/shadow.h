/* shadow.h - arithmetic on "undefined": a result is undefined if any bit of an input is. */
#ifndef ASCSIM_PIPES_SHADOW_H
#define ASCSIM_PIPES_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool shadow_any(const uint8_t *shadow, size_t size);

/* Elements of 1, 4, 8, 16, 32 or 64 bits. */
typedef struct {
    const uint8_t *at;
    unsigned bits;
} Shadow;

bool shadow_get(Shadow shadow, size_t index);
void shadow_set(uint8_t *shadow, unsigned bits, size_t index, bool undefined);

/* Each of `count` results, which fill whole bytes, depends on that element of every input. */
void shadow_combine(uint8_t *dst, unsigned bits, const Shadow *inputs, unsigned input_count,
                    size_t count);

#endif
