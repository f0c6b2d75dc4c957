/* util.h - arithmetic that every module needs. */
#ifndef ASCSIM_BASE_UTIL_H
#define ASCSIM_BASE_UTIL_H

#include <stdbool.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "simulated memory is host memory, so the host must be little-endian as the AI Core is"
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KIB(n) ((uint64_t)(n) << 10)
#define MIB(n) ((uint64_t)(n) << 20)
#define GIB(n) ((uint64_t)(n) << 30)

static inline uint64_t ceil_div(uint64_t n, uint64_t unit)
{
    return n / unit + (n % unit != 0);
}

static inline uint64_t round_up(uint64_t n, uint64_t unit)
{
    return ceil_div(n, unit) * unit;
}

/* The low `count` bits set, for 0 to 64. */
static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

/* In a set of bits kept as words: those of the word that holds `first`, from there up to `end`. */
static inline uint64_t word_mask(uint64_t first, uint64_t end)
{
    return low_bits((unsigned)MIN(end - first, 64)) << first % 64;
}

static inline uint64_t bit_field(uint64_t word, unsigned first, unsigned count)
{
    return word >> first & low_bits(count);
}

/* The low `bits` bits, 1 to 64, as a signed number. */
static inline int64_t sign_extend(uint64_t word, unsigned bits)
{
    return (int64_t)(word << (64 - bits)) >> (64 - bits);
}

/* The SplitMix64 finaliser: a hash of one word, and over a counter a random generator. */
static inline uint64_t mix64(uint64_t x)
{
    x += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

#endif
