/* bench.h - runs one high-level call on tensors of exactly their size, with run-time shapes and
 * with flags only around it, and compares each tensor with a plain loop. */
#ifndef TESTS_ROWS_BENCH_H
#define TESTS_ROWS_BENCH_H

#include "../ascendc/check.h"
#include "tiling/tiling_api.h"

#include <algorithm>
#include <cmath>
#include <vector>

#ifdef __NPU_HOST__
#pragma clang optimize off /* the plain loops take far longer to optimise than to run */
#endif

constexpr uint32_t ARENA = 184 * 1024;
constexpr double UNTOUCHED = 77; /* what results hold beforehand */

/* The operands that are not passed as they are. A tensor lies at the same offset in GM and UB. */
template <typename T> struct Tensor {
    uint32_t offset, count;
};

struct Temporary {
    uint32_t offset, bytes;
};

struct Sizes {
    uint32_t at[4];
};

template <typename T> __aicore__ inline const T &bring(GM_ADDR, const T &operand)
{
    return operand;
}

__aicore__ inline const uint32_t *bring(GM_ADDR, const Sizes &sizes)
{
    return sizes.at;
}

__aicore__ inline LocalTensor<uint8_t> bring(GM_ADDR, const Temporary &scratch)
{
    return LocalTensor<uint8_t>(TPosition::VECCALC, scratch.offset, scratch.bytes);
}

template <typename T> __aicore__ inline LocalTensor<T> bring(GM_ADDR arena, const Tensor<T> &t)
{
    LocalTensor<uint8_t> tensor(TPosition::VECCALC, t.offset, AlignUp(t.count * sizeof(T), 32));
    DataCopy(tensor, global(arena + t.offset), tensor.GetSize());
    return tensor.ReinterpretCast<T>();
}

template <typename T, typename U> __aicore__ inline void put_back(GM_ADDR, const T &, const U &) {}

template <typename T>
__aicore__ inline void put_back(GM_ADDR arena, const Tensor<T> &t, const LocalTensor<T> &tensor)
{
    DataCopy(global(arena + t.offset), tensor.template ReinterpretCast<uint8_t>(),
             tensor.GetLength());
}

template <typename Call, typename... Operands>
__global__ __vector__ void perform(GM_ADDR arena, Operands... operands)
{
    [&](const auto &...brought) {
        order<HardEvent::MTE2_V>();
        if constexpr (Call::uses_scalar_unit)
            order<HardEvent::MTE2_S>();
        Call::run(brought...);
        order<HardEvent::V_MTE3>();
        (put_back(arena, operands, brought), ...);
    }(bring(arena, operands)...);
}

#define GENERAL_CALL(name, scalar, ...)                                                         \
    struct name {                                                                               \
        static constexpr bool uses_scalar_unit = scalar;                                        \
        template <typename... Operands> __aicore__ static void run(const Operands &...operands) \
        {                                                                                       \
            __VA_ARGS__(operands...);                                                           \
        }                                                                                       \
    }
#define CALL(name, ...) GENERAL_CALL(name, false, __VA_ARGS__)

/* Quarters, which every float type holds exactly; whole numbers for the others. */
template <typename T> double sample(int i, int seed = 0)
{
    int number = (i * 37 + i / 64 * 11 + seed * 29) % 53;
    return std::is_unsigned_v<T>   ? number
           : std::is_integral_v<T> ? number - 26
                                   : (number - 26) / 4.0;
}

template <typename T>
constexpr double tolerance = std::is_same_v<T, half>         ? 2e-3
                             : std::is_same_v<T, bfloat16_t> ? 1e-2
                                                             : 2e-5;

inline uint32_t padded(uint32_t count, uint32_t size)
{
    return (count * size + 31) / 32 * 32 / size;
}

inline ge::Shape shape_of(std::vector<int64_t> sizes)
{
    return ge::Shape(sizes);
}

inline const platform_ascendc::PlatformAscendC &platform()
{
    return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

template <typename Term> double sum_of(int count, Term term)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += term(i);
    return sum;
}

template <typename Term> std::vector<double> table_of(int count, Term term)
{
    std::vector<double> table(count);
    for (int i = 0; i < count; i++)
        table[i] = term(i);
    return table;
}

class Bench {
public:
    Bench(const char *name, int rows, int columns) : name_(name), rows_(rows), columns_(columns) {}

    template <typename T, typename Value> Tensor<T> input(uint32_t count, Value value)
    {
        Tensor<T> tensor = {take(count * sizeof(T)), count};
        for (uint32_t i = 0; i < padded(count, sizeof(T)); i++)
            data(tensor)[i] = T(i < count ? value(i) : UNTOUCHED);
        return tensor;
    }

    template <typename T> Tensor<T> input(uint32_t count)
    {
        return input<T>(count, [seed = seeds_++](int i) { return sample<T>(i, seed); });
    }

    template <typename T> Tensor<T> result(uint32_t count)
    {
        return input<T>(count, [](int) { return UNTOUCHED; });
    }

    Temporary scratch(uint32_t bytes) { return {take(bytes), bytes}; }

    /* As it is now, so before the run for an input. */
    template <typename T> std::vector<double> values(Tensor<T> tensor)
    {
        return table_of(tensor.count, [&](int i) { return double(data(tensor)[i]); });
    }

    template <typename Call, typename... Operands> void run(Operands... operands)
    {
        uint8_t *arena;
        aclrtMalloc((void **)&arena, used_, ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(arena, used_, bytes_.data(), used_, ACL_MEMCPY_HOST_TO_DEVICE);
        perform<Call><<<1, nullptr, nullptr>>>(arena, operands...);
        aclrtSynchronizeDevice();
        aclrtMemcpy(bytes_.data(), used_, arena, used_, ACL_MEMCPY_DEVICE_TO_HOST);
        aclrtFree(arena);
    }

    /* A reference of NaN accepts anything. An error counts against the value or `floor`. */
    template <typename T, typename Reference>
    void expect(const char *what, Tensor<T> tensor, Reference reference, double error = 0,
                double floor = 1)
    {
        checks++;
        for (uint32_t i = 0; i < tensor.count; i++) {
            double got = double(data(tensor)[i]), wanted = reference(i);
            if (std::isnan(wanted) ||
                std::fabs(got - wanted) <= error * std::max(std::fabs(wanted), floor))
                continue;
            fprintf(stderr, "%s of %d by %d, %zu bytes each: %s[%u] is %g, not %g\n", name_, rows_,
                    columns_, sizeof(T), what, i, got, wanted);
            failures++;
            return;
        }
    }

private:
    uint32_t take(uint32_t bytes)
    {
        uint32_t offset = used_;
        used_ += padded(bytes, 1);
        if (used_ > ARENA)
            abort();
        return offset;
    }

    template <typename T> T *data(Tensor<T> tensor) { return (T *)&bytes_[tensor.offset]; }

    const char *name_;
    int rows_, columns_, seeds_ = 0;
    uint32_t used_ = 0;
    std::vector<uint8_t> bytes_ = std::vector<uint8_t>(ARENA);
};

/* Each case runs in the least scratch memory that the host's functions allow, and in the most. */
inline bool is_roomy;

struct Range {
    uint32_t most, least;
    uint32_t bytes() const { return is_roomy ? most : least; }
};

#endif
