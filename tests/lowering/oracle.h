// Runs each CASE natively and in a kernel over the same inputs, and compares the results.
#include "acl/acl.h"

#include <cstdio>
#include <cstring>
#include <vector>

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using s8 = int8_t;
using s16 = int16_t;
using s32 = int32_t;
using s64 = int64_t;

#define BOTH __host_aicore__ inline
#define NOINLINE __attribute__((noinline))

// Mixes results into one word.
template <typename... Words> BOTH u64 all(Words... words)
{
    u64 hash = 0;
    ((hash = (hash ^ (u64)words) * 0x9e3779b97f4a7c15 + (hash >> 29)), ...);
    return hash;
}

template <typename T> BOTH T as(u64 word)
{
    return ascsim::from_bits<T>(word);
}

// Which NaN an operation gives is not specified.
template <typename T> BOTH u64 bits(T value)
{
    return value != value ? 1 : ascsim::to_bits(value);
}

template <typename Case> __global__ __vector__ void apply(const u64 *in, u64 *out, u32 count)
{
    for (u32 i = 0; i < count; i++)
        out[i] = Case::run(in[2 * i], in[2 * i + 1]);
}

inline std::vector<u64> make_inputs()
{
    const u64 edges[] = {0,
                         1,
                         2,
                         7,
                         31,
                         63,
                         64,
                         0x7f,
                         0x80,
                         0xff,
                         0x3c00,
                         0x7c00,
                         0x7e00,
                         0x7f80,
                         0x7fff,
                         0x8000,
                         0xffff,
                         0x3fc00000,
                         0x40200000,
                         0x7f800000,
                         0x7fc00000,
                         0x7fffffff,
                         0x80000000,
                         0xc0200000,
                         0xff800000,
                         0xffffffff,
                         0x4004000000000000,
                         0x7ff0000000000000,
                         0x7fffffffffffffff,
                         0x8000000000000000,
                         0xfffffffffffffffe,
                         0xffffffffffffffff};
    std::vector<u64> inputs;
    for (u64 a : edges)
        for (u64 b : edges)
            inputs.insert(inputs.end(), {a, b});
    u64 state = 1;
    for (int i = 0; i < 1000; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        inputs.push_back((state ^ state >> 32) >> (i % 3 ? 0 : i % 61));
    }
    return inputs;
}

struct Entry {
    const char *name;
    u64 (*native)(u64, u64);
    void (*launch)(const u64 *, u64 *, u32);
};
inline std::vector<Entry> entries;

template <typename Case> void launch(const u64 *in, u64 *out, u32 count)
{
    apply<Case><<<1, 0, nullptr>>>(in, out, count);
}

#define CASE(name)                                                                   \
    struct name {                                                                    \
        static BOTH u64 run(u64 a, u64 b);                                           \
    };                                                                               \
    bool name##_added = (entries.push_back({#name, name::run, launch<name>}), true); \
    BOTH u64 name::run(u64 a, u64 b)

int main()
{
    std::vector<u64> inputs = make_inputs(), results(inputs.size() / 2);
    size_t size = inputs.size() * sizeof(u64), wrong = 0;
    u64 *in, *out;
    aclrtSetDevice(0);
    aclrtMalloc((void **)&in, size, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void **)&out, size / 2, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(in, size, inputs.data(), size, ACL_MEMCPY_HOST_TO_DEVICE);
    for (const Entry &entry : entries) {
        entry.launch(in, out, results.size());
        wrong += aclrtSynchronizeDevice() != ACL_SUCCESS;
        aclrtMemcpy(results.data(), size / 2, out, size / 2, ACL_MEMCPY_DEVICE_TO_HOST);
        for (size_t i = 0; i < results.size(); i++) {
            u64 a = inputs[2 * i], b = inputs[2 * i + 1], expected = entry.native(a, b);
            if (results[i] != expected) {
                fprintf(stderr, "%s(%#lx, %#lx) is %#lx, not %#lx\n", entry.name, a, b, results[i],
                        expected);
                wrong++;
                break;
            }
        }
    }
    printf("%zu cases, %zu wrong\n", entries.size(), wrong);
    return wrong != 0;
}
