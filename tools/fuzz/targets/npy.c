/* npy.c - .npy files: read, and written again. */
#include "tools/command/npy.h"
#include "base/file.h"
#include "tools/fuzz/fuzz.h"

#include <string.h>

void fuzz(Pool *pool, Bytes input)
{
    file_write("in.npy", input);
    Tensor tensor = npy_read(pool, "in.npy");
    expect_no_failure();
    require(tensor.bytes.len == shape_bytes(&tensor.shape, tensor.type),
            "the data fills the shape");
    npy_write(pool, "out.npy", &tensor);
    Tensor again = npy_read(pool, "out.npy");
    require(again.type == tensor.type && again.shape.rank == tensor.shape.rank &&
                memcmp(again.shape.dims, tensor.shape.dims, sizeof tensor.shape.dims) == 0 &&
                same_bytes(again.bytes, tensor.bytes),
            "what is written reads back");
}
