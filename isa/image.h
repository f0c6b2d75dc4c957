/* image.h - what load3d copies.
 *
 * An image in L1 is planes of [height][width][C0], the last perhaps with fewer channels. It stands
 * for a matrix with a row for each place of the filter, and a column for each plane, tap and
 * channel. The instruction takes a window of that matrix, or with repeats several that make one. */
#ifndef ASCSIM_ISA_IMAGE_H
#define ASCSIM_ISA_IMAGE_H

#include "isa/layout.h"

typedef struct {
    const Load3dArgs *args;
    int64_t width, height, left, top; /* pixels */
    uint64_t across, places;          /* of the filter: in one row, and in all */
    uint32_t planes, narrow; /* the whole planes, and the bytes of a pixel in the last one, or 0 */
    uint32_t rows, blocks;   /* of all the windows, padded; rows is 0 if nothing is copied */
    uint32_t window_rows, window_blocks;
    uint64_t row_step, block_step;  /* from one window to the next */
    uint64_t first_byte;            /* of the first window, within a row */
    uint64_t boundary;              /* where addresses wrap, or 0 */
    uint32_t lines, depth;          /* the result in fractals: along m or n, and along k */
    uint64_t line_step, depth_step; /* bytes from one of those to the next */
    bool transposed;
} Image;

Image image_of(const Task *task);

static inline uint64_t image_size(const Image *image)
{
    return (uint64_t)image->lines * image->depth * FRACTAL;
}

/* Some of a block, in each of several rows: bytes of L1 that follow one another, the pad value, or
 * zeros after the last column. The length is the same all the way down. */
typedef struct {
    enum { PATCH_PIXEL, PATCH_PAD, PATCH_ZERO } kind;
    int64_t address;
    uint32_t length, rows;
} Patch;

/* The patch that starts at that byte of a row. */
Patch image_patch(const Image *image, uint32_t row, uint32_t byte);

#endif
