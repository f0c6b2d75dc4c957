/* simd.h - the loops that run on the host's vector unit. pipes/kernels/ holds their one source,
 * which is compiled once for each instruction set. All give the same bits.
 *
 * Every count is a multiple of SIMD_GRAIN elements, and no pointer need be aligned. A kernel works
 * from the first element to the last, so its destination may trail its source. */
#ifndef ASCSIM_PIPES_SIMD_H
#define ASCSIM_PIPES_SIMD_H

#include "isa/ops.h"

enum { SIMD_GRAIN = 16 };

/* dst = op(a, b), as the vector instruction `op` defines it. */
typedef struct {
    Opcode op;
    DType type, from;
    bool saturate;
    bool round;      /* for vshr */
    uint32_t scalar; /* its bits stand in for `b` where that is NULL */
} Arithmetic;

/* As vconv, except that f32 to f32 with ROUND_NONE leaves the value as it is. */
typedef struct {
    DType to, from;
    Rounding rounding;
    bool saturate; /* a float result narrower than f32 has no infinity, and is 0 for NaN */
} Conversion;

/* Scaling on the way from f32 or s32 to f32, a 16-bit float or an 8-bit integer, with parameters
 * for each of 16 columns. */
typedef struct {
    DType to, from;
    bool relu, saturate;
    float scale[SIMD_GRAIN];
    int32_t shift[SIMD_GRAIN];  /* unless 0, an s32 is first shifted right and cut to 16 bits */
    int32_t offset[SIMD_GRAIN]; /* added to an 8-bit result */
    int32_t least[SIMD_GRAIN];  /* of an 8-bit result: -128 or 0 */
} Quantisation;

/* c += a x b for 16 columns, one term after another with fused multiply-add. */
typedef struct {
    uint8_t *c;     /* f32, [rows][16] */
    const float *a; /* [rows][a_stride] */
    const float *b; /* [terms][16] */
    size_t rows, terms, a_stride;
    bool exact; /* every product is exact in f32, so fusing changes nothing */
} Product;

typedef enum {
    RELATION_LT,
    RELATION_GT,
    RELATION_EQ,
    RELATION_LE,
    RELATION_GE,
    RELATION_NE
} Relation;

/* Where `b` is NULL, the kernels below use the bits of `scalar`. */
typedef struct {
    const char *name;
    void (*map)(const Arithmetic *how, uint8_t *dst, const uint8_t *a, const uint8_t *b,
                size_t count);
    /* Replaces neighbours by their vadd, vmax or vmin, `levels` times over. Any count will do, if
     * the array goes on to a multiple of 2 * SIMD_GRAIN. */
    void (*fold)(const Arithmetic *how, float *values, size_t count, unsigned levels);
    void (*convert)(const Conversion *how, void *dst, const void *src, size_t count);
    void (*quantise)(const Quantisation *how, uint8_t *dst, const uint8_t *src, size_t count);
    void (*compare)(Relation relation, DType type, uint8_t *bits, const uint8_t *a,
                    const uint8_t *b, uint32_t scalar, size_t count);
    void (*select)(DType type, uint8_t *dst, const uint8_t *bits, const uint8_t *a,
                   const uint8_t *b, uint32_t scalar, size_t count);
    void (*multiply)(const Product *product);
    void (*transpose)(uint8_t *dst, const uint8_t *src); /* a fractal of 16-bit elements */
    /* 16 x 16 bytes: the left or right half of a fractal, to rows that are `pitch` bytes apart. */
    void (*transpose_bytes)(uint8_t *dst, size_t pitch, const uint8_t *src);
} Simd;

extern const Simd simd_portable, simd_avx2, simd_avx512, simd_neon;

/* The paths that this host can run, widest first; NULL after the last. */
const Simd *simd_available(unsigned index);

/* The path of that name, or the widest for NULL. Fails if the host cannot run it. */
const Simd *simd_named(const char *name);

#endif
