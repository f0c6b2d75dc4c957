#include <stdint.h>

struct EchoTiling {
    int64_t told[12];
};
