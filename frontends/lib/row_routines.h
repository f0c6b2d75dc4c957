/* row_routines.h - the row-wise calls of the high-level API, and their operands in the order in
 * which the headers of adv_api/ pass them.
 *
 * Tensors are addresses. A pitch counts elements, and a stride bytes. `options` is a constant, and
 * the headers repeat its bits. Unless a line says otherwise, the first type is the data's, and
 * factors are f32. */
#ifndef ASCSIM_FRONTENDS_LIB_ROW_ROUTINES_H
#define ASCSIM_FRONTENDS_LIB_ROW_ROUTINES_H

#include "frontends/lib/routines.h"
#include "frontends/lib/rows.h"

static inline const void *operands_of(const RoutineCall *call)
{
    return call->args;
}

static inline bool has_option(Operand options, unsigned option)
{
    return (options.value & option) != 0;
}

/* softmax.c: the second type is that of the maximum and the sum. */

enum {
    SOFTMAX_NZ = 1,
    SOFTMAX_STATISTICS = 2, /* writes the maximum and the sum */
    SOFTMAX_PACKED = 4,     /* an element of them for each row, not a block */
    SOFTMAX_DIVIDES = 8,
    SOFTMAX_LOGARITHM = 16,
    SOFTMAX_UPDATES = 32, /* goes on from an earlier maximum and sum */
    SOFTMAX_OWN_MAX = 64, /* also writes the maximum of these columns alone */
    SOFTMAX_FRONT = 128,  /* of a gradient, only the sums */
};

typedef struct {
    Scratch scratch;
    Operand options;
    Grid grid;
    Operand counted, nz_rows, dst, src;
} SoftmaxOperands;

typedef struct {
    SoftmaxOperands of;
    Operand sum, max, rescale, old_sum, old_max, own_max;
} FlashOperands;

typedef struct {
    FlashOperands flash;
    Operand mean, old_mean, rounds, alpha;
} ShiftedOperands;

typedef struct {
    SoftmaxOperands of;
    Operand sum, max;
} SimpleSoftmaxOperands;

typedef struct {
    SoftmaxOperands of;
    Operand gradient;
} SoftmaxGradientOperands;

void write_softmax(const RoutineCall *call);
void write_shifted_softmax(const RoutineCall *call);
void write_simple_softmax(const RoutineCall *call);
void write_softmax_gradient(const RoutineCall *call);

/* norms.c: the second type is that of gamma and beta. */

enum {
    NORM_GAMMA = 1,
    NORM_BETA = 2,
    NORM_WIDE = 4,      /* the statistics are f32 */
    NORM_RSTD = 8,      /* writes 1 / sqrt(variance + epsilon), and not the variance */
    NORM_RESIDUAL = 16, /* of alpha * src + other */
};

typedef struct {
    Scratch scratch;
    Operand options;
    Grid grid;
    Operand pitch, counted, dst, src, gamma, beta, epsilon, mean, variance;
    Operand other; /* the residual, or the rstd that follows from a given variance */
    Operand alpha;
} NormOperands;

typedef struct {
    Scratch scratch;
    Grid grid;
    Operand counted, dst, normalised, gradient, src, variance, mean, gamma, epsilon;
} NormGradientOperands;

void write_rms_norm(const RoutineCall *call);
void write_layer_norm(const RoutineCall *call);
void write_normalize(const RoutineCall *call);
void write_norm_gradient(const RoutineCall *call);

/* welford.c */

typedef struct {
    Scratch scratch;
    Operand count, mean, squares, old_mean, old_squares, src, weight;
} WelfordUpdateOperands;

typedef struct {
    Scratch scratch;
    Operand has_counts, count, mean, variance, means, squares, counts;
    Operand head_length, head_count, tail_count; /* in place of `counts` */
    Operand mean_factor, variance_factor;
} WelfordFinalOperands;

void write_welford_update(const RoutineCall *call);
void write_welford_final(const RoutineCall *call);

/* group_norms.c: statistics that are not those of a row. Gamma and beta go by rows. */

typedef struct {
    Scratch scratch;
    Grid grid;
    Operand dst, src, gamma, beta, epsilon, mean, variance;
} BatchNormOperands;

typedef struct {
    BatchNormOperands of; /* the grid is that of one group, whose rows are padded to blocks */
    Operand batches, groups;
} GroupNormOperands;

typedef struct {
    Scratch scratch;
    Grid grid;
    Operand gamma, beta, normalised, gradient;
} WeightGradientOperands;

void write_batch_norm(const RoutineCall *call);
void write_group_norm(const RoutineCall *call);
void write_weight_gradient(const RoutineCall *call);

/* totals.c */

enum { REDUCE_ROWS = 1, REDUCE_IN_PLACE = 2, REDUCE_MEAN = 4 };

typedef struct {
    Scratch scratch;
    Operand options;
    Grid grid;
    Operand pitch, dst, src;
} ReduceOperands;

typedef struct {
    Scratch scratch;
    Operand count, dst, src0, src1;
} XorSumOperands;

void write_reduce(const RoutineCall *call); /* the variant is vadd, vmul, vmax or vmin */
void write_sum(const RoutineCall *call);    /* the second type is the one to add in */
void write_xor_sum(const RoutineCall *call);

/* running_sums.c */

void write_running_sum(const RoutineCall *call);

/* layouts.c */

typedef struct {
    Scratch scratch;
    Grid grid;
    Operand dst, dst_stride, src, src_stride;
    Operand apart; /* bytes between the elements of a row of the source */
} MoveOperands;

typedef struct {
    Scratch scratch;
    Grid grid, src_grid;
    Operand dst, src;
} BroadcastOperands;

typedef struct {
    Scratch scratch;
    Grid grid;
    Operand dst, src, used, left, right, value;
} PadOperands;

typedef struct {
    Grid grid;
    Operand dst, src;
    Operand pitch; /* of the source */
} PlainOperands;

typedef struct {
    Operand count, dst, value;
} FillOperands;

typedef struct {
    FillOperands of; /* on A2 the first block is already written */
    Operand step;
} ProgressionOperands;

void write_move(const RoutineCall *call);
void write_broadcast(const RoutineCall *call);
void write_pad(const RoutineCall *call);
void write_unpad(const RoutineCall *call);
void write_transpose(const RoutineCall *call);
void write_fill(const RoutineCall *call);
void write_progression(const RoutineCall *call);

/* filters.c: the second type is the mask's. */

enum { FILTER_BITS = 1, FILTER_KEEPS_ZERO = 2, FILTER_SCALES = 4 };

typedef struct {
    Scratch scratch;
    Operand options;
    Grid grid;
    Operand dst, src, mask, mask_stride;
    Operand other, factor; /* both of the data's type */
} FilterOperands;

void write_filter(const RoutineCall *call);

/* ranks.c: the second type is that of the indices. */

enum { RANK_READS_INDICES = 1, RANK_WRITES_INDICES = 2, RANK_SHORT_ROWS = 4 };

typedef struct {
    Scratch scratch;
    Operand options;
    Grid grid;
    Operand kept, descends, values, indices, src, src_indices;
} RankOperands;

void write_top(const RoutineCall *call);  /* f16 and f32, in whole runs */
void write_rank(const RoutineCall *call); /* one row of any type and length, on the 950 */

#endif
