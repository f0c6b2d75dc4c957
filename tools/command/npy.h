/* npy.h - NumPy's .npy files. bf16 travels as two-byte records, as ml_dtypes writes it. */
#ifndef ASCSIM_TOOLS_NPY_H
#define ASCSIM_TOOLS_NPY_H

#include "isa/kernel.h"

/* The result is little-endian and row-major, whatever the file is. */
Tensor npy_read(Pool *pool, const char *path);

void npy_write(Pool *pool, const char *path, const Tensor *tensor);

#endif
