#ifndef PLATFORM_FACTS_H
#define PLATFORM_FACTS_H

#include "tiling/platform/platform_ascendc.h"

namespace library {

struct PlatformFacts {
    void Read(fe::PlatFormInfos *info);
    uint64_t cubes, vectors, ub;
};

} // namespace library

#endif
