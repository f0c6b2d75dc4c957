/* matmul_problem.h - what the classes of matmul_tiling.h ask of the host library. It is also C. */
#ifndef ASCSIM_TILING_MATMUL_PROBLEM_H
#define ASCSIM_TILING_MATMUL_PROBLEM_H

#include "../kernel_tiling/matmul.h"

#include <stdbool.h>

typedef struct {
    int32_t bits;
    bool in_l1, in_ub, transposed;
} AscsimMatmulMatrix;

/* One of M, N and K. All but the first are left to the library if they are not positive. */
typedef struct {
    int32_t length;
    int32_t single, least_single, most_single, single_multiple;
    int32_t base, least_base, most_base;
} AscsimMatmulAxis;

typedef struct {
    AscsimMatmulMatrix a, b, c, bias; /* without a bias, that has no bits */
    AscsimMatmulAxis m, n, k;
    int32_t cores;
    int32_t l1, l0a, l0b, l0c, ub, bias_table; /* bytes that may be used */
    int32_t order;                             /* iterateOrder, or -1 */
    bool splits_k, scaled, sparse, quant_vector;
    bool three_by_three; /* for NBuffer33MatmulPolicy */
    bool outer_product;  /* two tiles share L0C */
} AscsimMatmulProblem;

#define ASCSIM_AS_MEMBER(name) int32_t name;
typedef struct {
    ASCSIM_CUBE_TILING_FIELDS(ASCSIM_AS_MEMBER)
} AscsimCubeTiling;
#undef ASCSIM_AS_MEMBER

/* Fills in the fields that describe how the problem is cut. Returns why it cannot be, or NULL. */
#ifdef __cplusplus
extern "C"
#endif
    const char *
    ascsim_host_matmul_tiling(const AscsimMatmulProblem *problem, AscsimCubeTiling *tiling);

#endif
