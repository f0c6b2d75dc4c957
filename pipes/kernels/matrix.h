/* matrix.h - the inner loop of mad, and the transpose of a fractal. */
#ifndef ASCSIM_PIPES_KERNELS_MATRIX_H
#define ASCSIM_PIPES_KERNELS_MATRIX_H

#include "pipes/kernels/elements.h"

#ifndef VECTOR_REGISTERS
#define VECTOR_REGISTERS 16
#endif

/* Sums in flight hide the latency of multiply-add, and leave a quarter of the registers free. */
enum { ROW_VECTORS = SIMD_GRAIN / LANES, TILE_ROWS = VECTOR_REGISTERS * 3 / 4 / ROW_VECTORS };

#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

INLINE void multiply_tile(const Product *product, size_t first, int rows, bool exact)
{
    uint8_t *c = product->c + first * SIMD_GRAIN * sizeof(float);
    const float *a = product->a + first * product->a_stride, *b = product->b;
    size_t stride = product->a_stride, terms = product->terms;
    Floats sums[TILE_ROWS * ROW_VECTORS] = {0};
    UNROLLED
    for (int i = 0; i < rows * ROW_VECTORS; i++)
        sums[i] = LOAD(Floats, c + i * sizeof(Floats));
    for (size_t k = 0; k < terms; k++, b += SIMD_GRAIN) {
        UNROLLED
        for (int i = 0; i < rows * ROW_VECTORS; i++)
            sums[i] = multiply_add(all_floats(a[i / ROW_VECTORS * stride + k]),
                                   LOAD(Floats, b + i % ROW_VECTORS * LANES), sums[i], exact);
    }
    UNROLLED
    for (int i = 0; i < rows * ROW_VECTORS; i++)
        STORE(Floats, c + i * sizeof(Floats), canonical(sums[i]));
}

INLINE void multiply_rows(const Product *product, bool exact)
{
    enum { THIRD = TILE_ROWS / 3 };
    size_t row = 0, rows = product->rows;
    for (; row + TILE_ROWS <= rows; row += TILE_ROWS)
        multiply_tile(product, row, TILE_ROWS, exact);
    if (row + 2 * THIRD <= rows) {
        multiply_tile(product, row, 2 * THIRD, exact);
        row += 2 * THIRD;
    } else if (row + THIRD <= rows) {
        multiply_tile(product, row, THIRD, exact);
        row += THIRD;
    }
    for (; row < rows; row++)
        multiply_tile(product, row, 1, exact);
}

KERNEL void multiply(const Product *product)
{
    if (product->exact)
        multiply_rows(product, true);
    else
        multiply_rows(product, false);
}

/* Half a row of a fractal. Every host interleaves vectors of this size in one instruction. */
typedef uint16_t Eight __attribute__((vector_size(16)));

/* Three perfect shuffles of eight rows transpose them. */
INLINE void transpose_quarter(uint8_t *dst, const uint8_t *src)
{
    Eight rows[8], mixed[8];
    UNROLLED
    for (int i = 0; i < 8; i++)
        rows[i] = LOAD(Eight, src + i * 2 * sizeof(Eight));
    UNROLLED
    for (int round = 0; round < 3; round++) {
        UNROLLED
        for (int i = 0; i < 4; i++) {
            mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            mixed[2 * i + 1] =
                __builtin_shufflevector(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        UNROLLED
        for (int i = 0; i < 8; i++)
            rows[i] = mixed[i];
    }
    UNROLLED
    for (int i = 0; i < 8; i++)
        STORE(Eight, dst + i * 2 * sizeof(Eight), rows[i]);
}

KERNEL void transpose(uint8_t *dst, const uint8_t *src)
{
    const size_t across = sizeof(Eight), down = 16 * sizeof(Eight);
    for (size_t y = 0; y < 2; y++)
        for (size_t x = 0; x < 2; x++)
            transpose_quarter(dst + x * down + y * across, src + y * down + x * across);
}

typedef uint8_t Sixteen __attribute__((vector_size(16)));

/* And four of sixteen rows. */
KERNEL void transpose_bytes(uint8_t *dst, size_t pitch, const uint8_t *src)
{
    Sixteen rows[16], mixed[16];
    UNROLLED
    for (int i = 0; i < 16; i++)
        rows[i] = LOAD(Sixteen, src + i * 2 * sizeof(Sixteen));
    UNROLLED
    for (int round = 0; round < 4; round++) {
        UNROLLED
        for (int i = 0; i < 8; i++) {
            mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + 8], 0, 16, 1, 17, 2, 18, 3, 19,
                                                   4, 20, 5, 21, 6, 22, 7, 23);
            mixed[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + 8], 8, 24, 9, 25, 10, 26,
                                                       11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
        UNROLLED
        for (int i = 0; i < 16; i++)
            rows[i] = mixed[i];
    }
    UNROLLED
    for (int i = 0; i < 16; i++)
        STORE(Sixteen, dst + i * pitch, rows[i]);
}

#endif
