#include "pipes/simd.h"

#include "base/text.h"

#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>

static bool has_f16c(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx & bit_F16C;
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && has_f16c();
}

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}
#endif

const Simd *simd_available(unsigned index)
{
#ifdef __x86_64__
    if (has_avx512() && index-- == 0)
        return &simd_avx512;
    if (has_avx2() && index-- == 0)
        return &simd_avx2;
#elif defined(__aarch64__)
    if (index-- == 0)
        return &simd_neon;
#endif
    return index == 0 ? &simd_portable : NULL;
}

const Simd *simd_named(const char *name)
{
    const Simd *simd;
    for (unsigned i = 0; (simd = simd_available(i)); i++)
        if (!name || strcmp(name, simd->name) == 0)
            return simd;
    if (word_index("avx2 avx512 neon", name, strlen(name)) >= 0)
        fail(ASC_BAD_INPUT, "ASCSIM_SIMD asks for %s, which this host does not have", name);
    fail(ASC_BAD_INPUT, "ASCSIM_SIMD is '%s': give portable, avx2, avx512 or neon", name);
}
