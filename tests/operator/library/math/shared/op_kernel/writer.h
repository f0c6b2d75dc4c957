#include "kernel_operator.h"

struct Writer {
    __aicore__ void Put(int64_t value) { *to++ = value; }
    __gm__ int64_t *to;
};
