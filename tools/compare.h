/* compare.h - whether two tensors agree, within --rtol and --atol. */
#ifndef ASCSIM_TOOLS_COMPARE_H
#define ASCSIM_TOOLS_COMPARE_H

#include "isa/kernel.h"
#include "tools/options.h"

/* NumPy has no bf16, so 16-bit integers stand for it where that is what is declared. */
DType type_meant(DType held, DType declared);

/* NULL if two tensors agree, or else how they differ. A side that is mere bytes takes the other's
 * type. */
const char *tensor_difference(Pool *pool, const Options *options, const char *name, Tensor actual,
                              Tensor expected);

/* Returns how many elements differ at all from those in `changed`, and adds which and by how much.
 * At least one must. */
uint64_t tensor_changes(Text *out, const char *name, Tensor usual, const uint8_t *changed);

#endif
