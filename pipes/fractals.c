/* fractals.c - the loads that shape fractals for mad. */
#include "isa/image.h"
#include "pipes/job.h"

/* A square, whose fractals are `pitch` bytes apart. */
typedef struct {
    uint8_t *at;
    int64_t pitch;
} Square;

static inline uint8_t *square_at(Square square, unsigned row, unsigned byte)
{
    return square.at + (row / FRACTAL_ROWS + byte / BLOCK) * square.pitch +
           row % FRACTAL_ROWS * BLOCK + byte % BLOCK;
}

static void transpose_nibbles(Square dst, Square src)
{
    for (unsigned y = 0; y < 2 * BLOCK; y++)
        for (unsigned x = 0; x < BLOCK; x++)
            *square_at(dst, y, x) = (*square_at(src, 2 * x, y / 2) >> y % 2 * 4 & 0xf) |
                                    *square_at(src, 2 * x + 1, y / 2) >> y % 2 * 4 << 4;
}

static void transpose_square(const Job *job, Square dst, Square src)
{
    switch (dtypes[job->task->type].bits) {
    case 4:
        transpose_nibbles(dst, src);
        break;
    case 8:
        for (unsigned y = 0; y < BLOCK; y += FRACTAL_ROWS)
            for (unsigned x = 0; x < BLOCK; x += FRACTAL_ROWS)
                job->simd->transpose_bytes(square_at(dst, y, x), BLOCK, square_at(src, x, y));
        break;
    case 16:
        job->simd->transpose(dst.at, src.at);
        break;
    default:
        for (unsigned y = 0; y < FRACTAL_ROWS; y++)
            for (unsigned x = 0; x < FRACTAL_ROWS; x++)
                memcpy(square_at(dst, y, 4 * x), square_at(src, x, 4 * y), 4);
    }
}

/* The gaps are between the fractals of one square. */
static void transpose_squares(const Job *job, int64_t dst_gap, int64_t src_gap)
{
    Bursts bursts = bursts_of(job->task);
    for (uint32_t i = 0; i < bursts.count; i++)
        transpose_square(
            job, (Square){job_dst(job, burst_start(&bursts.dst, i)), (dst_gap + 1) * FRACTAL},
            (Square){job_at(job, MEM_L1, burst_start(&bursts.src, i)), (src_gap + 1) * FRACTAL});
}

void run_load2d(const Job *job)
{
    if (job->task->args.Load2d.transpose)
        transpose_squares(job, 0, 0);
    else
        run_copy(job);
}

void run_load_transpose(const Job *job)
{
    const LoadTransposeArgs *a = &job->task->args.LoadTranspose;
    transpose_squares(job, (int64_t)a->dst_frac_gap, (int64_t)a->src_frac_gap);
}

/* The square that starts at a fractal of an NZ matrix, whose columns of fractals are bursts. */
static Square square_in(const Job *job, Memory memory, const Side *side, uint32_t column,
                        uint32_t down)
{
    return (Square){job_at(job, memory, burst_start(side, column) + (int64_t)down * FRACTAL),
                    square_across(job->task->type) > 1 ? side->stride : FRACTAL};
}

void run_load_window(const Job *job)
{
    const Task *task = job->task;
    if (!task->args.LoadWindow.transpose) {
        run_copy(job);
        return;
    }
    Bursts from = bursts_of(task), to = transposed_window(task);
    uint32_t down = square_down(task->type), across = square_across(task->type);
    for (uint32_t x = 0; x < from.count / across; x++)
        for (uint32_t y = 0; y < to.count / across; y++)
            transpose_square(job, square_in(job, job->target, &to.dst, y * across, x * down),
                             square_in(job, MEM_L1, &from.src, x * across, y * down));
}

void run_load_sparse(const Job *job)
{
    Bursts indices = index_bursts(job->task);
    if (indices.count == 0)
        return;
    run_copy(job);
    memcpy(job_at(job, MEM_MXB, indices.dst.start), job_src(job, indices.src.start),
           indices.src.length);
}

static void read_patch(const Job *job, const Patch *patch, uint8_t *to)
{
    bool pads = patch->kind == PATCH_PAD && !job->shadow;
    uint64_t filler = pads ? pattern_of(job->task->modes.padding, dtype_size(job->task->type)) : 0;
    size_t runs = patch->length == BLOCK ? 1 : patch->rows,
           length = (size_t)patch->length * patch->rows / runs;
    for (size_t i = 0; i < runs; i++, to += BLOCK)
        if (patch->kind == PATCH_PIXEL)
            memcpy(to, job_src(job, patch->address) + i * length, length);
        else
            fill_pattern(to, length, filler);
}

/* One block of every row of the window. */
static const uint8_t *read_column(const Job *job, const Image *image, uint32_t block)
{
    uint8_t *column = job_scratch(job, SCRATCH_PACKED, (size_t)image->rows * BLOCK);
    Patch patch = {0};
    for (uint32_t byte = 0; byte < BLOCK; byte += patch.length)
        for (uint32_t row = 0; row < image->rows; row += patch.rows) {
            patch = image_patch(image, row, block * BLOCK + byte);
            read_patch(job, &patch, column + (size_t)row * BLOCK + byte);
        }
    return column;
}

/* The rows of the window are terms, and each element of a block is in a line of its own. A block
 * of b32 fills only half the lines of a fractal, and the first half clears the second. */
static void transpose_column(const Job *job, const Image *image, uint8_t *dst,
                             const uint8_t *column, size_t block)
{
    size_t size = dtype_size(job->task->type), each = BLOCK / size, line = block * each;
    dst += line / FRACTAL_ROWS * image->line_step + line % FRACTAL_ROWS * BLOCK;
    for (size_t k = 0; k < image->depth; k++, dst += image->depth_step, column += each * BLOCK) {
        if (size < sizeof(float)) {
            transpose_square(job, (Square){dst, (int64_t)image->line_step},
                             (Square){(uint8_t *)column, FRACTAL});
            continue;
        }
        memset(dst, 0, block % 2 ? FRACTAL / 2 : FRACTAL);
        for (size_t i = 0; i < each * each; i++)
            memcpy(dst + i * size, column + i % each * BLOCK + i / each * size, sizeof(float));
    }
}

void run_load3d(const Job *job)
{
    Image image = image_of(job->task);
    for (uint32_t block = 0; image.rows > 0 && block < image.blocks; block++) {
        uint8_t *dst = job_dst(job, (int64_t)image.args->dst);
        const uint8_t *column = read_column(job, &image, block);
        if (image.transposed)
            transpose_column(job, &image, dst, column, block);
        for (size_t i = 0; !image.transposed && i < image.lines; i++)
            memcpy(dst + block * image.depth_step + i * image.line_step, column + i * FRACTAL,
                   FRACTAL);
    }
}
