#include "tiling_base/platform_facts.h"

void library::PlatformFacts::Read(fe::PlatFormInfos *info)
{
    platform_ascendc::PlatformAscendC platform(info);
    cubes = platform.GetCoreNumAic();
    vectors = platform.GetCoreNumAiv();
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
}
