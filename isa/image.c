#include "isa/image.h"

/* How many places a filter has along one side. */
static uint64_t places_along(int64_t padded, uint64_t taps, uint64_t dilation, uint64_t stride)
{
    int64_t room = padded - (int64_t)((taps - 1) * dilation + 1);
    return room < 0 || stride == 0 ? 0 : (uint64_t)room / stride + 1;
}

static void take_windows(Image *image, const Task *task)
{
    const Load3dArgs *a = image->args;
    uint64_t rpt = task->modes.l3d_rpt, repeats = bit_field(rpt, 16, 8);
    uint64_t each = 8 * BLOCK / dtypes[task->type].bits, step = bit_field(rpt, 0, 16);
    bool along_k = bit_field(rpt, 24, 1), to_b = task->op == OP_img2colv2_cbuf_to_cb;
    image->transposed = to_b || a->transpose;
    image->window_rows = round_up(a->m, to_b                ? each
                                        : image->transposed ? MAX(each, FRACTAL_ROWS)
                                                            : FRACTAL_ROWS);
    image->window_blocks = ceil_div(a->k, each);
    image->rows = image->window_rows * (along_k ? 1 : repeats);
    image->blocks = image->window_blocks * (along_k ? repeats : 1);
    image->row_step = step * FRACTAL_ROWS;
    image->block_step = step;
    image->lines = ceil_div(image->transposed ? image->blocks * each : image->rows, FRACTAL_ROWS);
    image->depth = image->transposed ? image->rows / each : image->blocks;
}

/* A is Zz on A2. Otherwise the fractals of the same terms follow one another. */
static void lay_out_result(Image *image, const Task *task)
{
    bool is_950 = task->family == FAMILY_950, zz = !is_950 && task->op == OP_img2colv2_cbuf_to_ca;
    uint64_t apart = is_950 ? bit_field(task->modes.l3d_rpt, 32, 16) : image->lines;
    image->line_step = zz ? (uint64_t)image->depth * FRACTAL : FRACTAL;
    image->depth_step = zz ? FRACTAL : apart * FRACTAL;
}

Image image_of(const Task *task)
{
    const Load3dArgs *a = &task->args.Load3d;
    uint64_t fmatrix = task->modes.fmatrix[a->fmatrix_b];
    uint64_t pixel = ceil_div(a->channels * dtypes[task->type].bits, 8);
    Image image = {.args = a,
                   .width = (int64_t)bit_field(fmatrix, 0, 16),
                   .height = (int64_t)bit_field(fmatrix, 16, 16),
                   .left = (int64_t)bit_field(fmatrix, 32, 8),
                   .top = (int64_t)bit_field(fmatrix, 48, 8),
                   .planes = pixel / BLOCK,
                   .narrow = pixel % BLOCK,
                   .boundary = task->family == FAMILY_A2 ? task->modes.l1_3d_size : 0,
                   .first_byte = a->k_start * dtypes[task->type].bits / 8};
    if (!image.width || !image.height || !pixel || !a->filter_w || !a->filter_h || !a->k)
        return image;
    int64_t right = (int64_t)bit_field(fmatrix, 40, 8), bottom = (int64_t)bit_field(fmatrix, 56, 8);
    image.across =
        places_along(image.left + image.width + right, a->filter_w, a->dilation_w, a->stride_w);
    image.places = image.across * places_along(image.top + image.height + bottom, a->filter_h,
                                               a->dilation_h, a->stride_h);
    take_windows(&image, task);
    lay_out_result(&image, task);
    if (image.blocks == 0)
        image.rows = 0;
    return image;
}

/* The number of the pixel under a tap within its plane; -1 outside the image. */
static int64_t pixel_under(const Image *image, uint64_t place, uint64_t tap)
{
    const Load3dArgs *a = image->args;
    int64_t x = (int64_t)(place % image->across * a->stride_w + tap % a->filter_w * a->dilation_w) -
                image->left;
    int64_t y = (int64_t)(place / image->across * a->stride_h + tap / a->filter_w * a->dilation_h) -
                image->top;
    return x < 0 || x >= image->width || y < 0 || y >= image->height ? -1 : y * image->width + x;
}

/* How many places from this one, which is over the image, have consecutive pixels under a tap. */
static uint64_t places_in_a_row(const Image *image, uint64_t place, uint64_t pixel)
{
    const Load3dArgs *a = image->args;
    uint64_t width = (uint64_t)image->width;
    if (a->stride_w != 1)
        return 1;
    if (a->stride_h == 1 && a->filter_w == 1 && image->across == width)
        return MIN(image->places - place, width * (uint64_t)image->height - pixel);
    return MIN(image->across - place % image->across, width - pixel % width);
}

Patch image_patch(const Image *image, uint32_t row, uint32_t byte)
{
    const Load3dArgs *a = image->args;
    uint64_t taps = a->filter_w * a->filter_h, window = (uint64_t)image->window_blocks * BLOCK;
    uint64_t column = image->first_byte + byte / window * image->block_step * BLOCK + byte % window;
    uint64_t plane = MIN(column / (taps * BLOCK), image->planes);
    uint32_t length = plane < image->planes ? BLOCK : image->narrow;
    uint64_t tap = length ? (column - plane * taps * BLOCK) / length : taps;
    if (tap >= taps)
        return (Patch){PATCH_ZERO, 0, BLOCK - byte % BLOCK, image->rows - row};

    uint64_t in_window = row % image->window_rows;
    uint64_t place = a->m_start + row / image->window_rows * image->row_step + in_window;
    int64_t pixel = in_window < a->m && place < image->places ? pixel_under(image, place, tap) : -1;
    if (pixel < 0)
        return (Patch){PATCH_PAD, 0, length, 1};
    int64_t earlier_planes = (int64_t)plane * image->height * image->width * BLOCK;
    uint64_t address = a->src + (uint64_t)(earlier_planes + pixel * length);
    uint64_t rows = MIN(places_in_a_row(image, place, (uint64_t)pixel), a->m - in_window);
    if (image->boundary) {
        address %= image->boundary;
        rows = MIN(rows, ceil_div(image->boundary - address, length));
    }
    return (Patch){PATCH_PIXEL, (int64_t)address, length, rows};
}
