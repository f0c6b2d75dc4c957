/* cases.h - for programs that compare vector calls with plain loops. A case turns x and y into z,
 * with flags only from the copies in to V and from V to the copy out, so any other order must be
 * the call's own. */
#ifndef TESTS_ASCENDC_CASES_H
#define TESTS_ASCENDC_CASES_H

#include "check.h"

constexpr int LENGTH = 1024; /* of y and z, and usually of x */
constexpr int N = 300;       /* the usual count: whole repeats and a rest */

/* The inputs are whole numbers or quarters, which every type holds exactly. */
template <typename T> struct Inputs {
    static constexpr double unit = std::is_integral_v<T> ? 1 : 0.25;
    static constexpr int bias = std::is_unsigned_v<T> ? 0 : 50;

    static double x(int i) { return (i * 37 % 101 - bias) * unit; }
    static double y(int i) { return (i * 53 % 89 + 1) * unit; }
    static double z(int i) { return i % 7; }
};

template <typename Case, typename To, typename From>
__global__ __vector__ void apply(__gm__ From *xGm, __gm__ From *yGm, __gm__ To *zGm, int length)
{
    LocalMemAllocator<> ub;
    LocalTensor<From> x = ub.Alloc<From>(length);
    LocalTensor<From> y = ub.Alloc<From>(LENGTH);
    LocalTensor<To> z = ub.Alloc<To>(LENGTH);
    LocalTensor<uint8_t> bits = ub.Alloc<uint8_t>(LENGTH / 8);
    DataCopy(x, global(xGm), length);
    DataCopy(y, global(yGm), LENGTH);
    DataCopy(z, global(zGm), LENGTH);
    order<HardEvent::MTE2_V>();
    Case::run(z, x, y, bits);
    order<HardEvent::V_MTE3>();
    DataCopy(global(zGm), z, LENGTH);
}

/* UB beyond the operands. */
template <typename T> __aicore__ inline LocalTensor<T> spare(uint32_t slot)
{
    return LocalTensor<T>(TPosition::VECCALC, (slot + 4) * 16384, 16384 / sizeof(T));
}

/* Element i is value(i), written by the scalar unit. */
template <typename T, typename Value>
__aicore__ inline LocalTensor<T> table(uint32_t slot, int count, Value value)
{
    LocalTensor<T> tensor = spare<T>(slot);
    for (int i = 0; i < count; i++)
        tensor.SetValue(i, value(i));
    order<HardEvent::S_V>();
    return tensor;
}

struct Entry {
    Entry(void (*check)()) : check(check), next(first) { first = this; }

    static inline Entry *first;
    void (*check)();
    Entry *next;
};

/* `expected` gives element i of z where `written` holds; the others must keep their values. */
#define GENERAL_CASE(name, To, From, Source, length, tolerance, written, expected, ...)            \
    struct name : Source<From> {                                                                   \
        __aicore__ static void run(LocalTensor<To> &z, LocalTensor<From> &x, LocalTensor<From> &y, \
                                   LocalTensor<uint8_t> &bits)                                     \
        {                                                                                          \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        static void check()                                                                        \
        {                                                                                          \
            Array<From> xs(length, x), ys(LENGTH, y);                                              \
            Array<To> zs(LENGTH, z);                                                               \
            apply<name><<<1, nullptr, nullptr>>>(xs.gm, ys.gm, zs.gm, length);                     \
            zs.expect(                                                                             \
                #name, [](int i) { return (written) ? double(expected) : z(i); }, tolerance);      \
        }                                                                                          \
    };                                                                                             \
    static Entry name##_entry(name::check)
#define PART(name, To, From, written, expected, ...) \
    GENERAL_CASE(name, To, From, Inputs, LENGTH, 0, written, expected, __VA_ARGS__)
#define EXACT(name, T, expected, ...) PART(name, T, T, i < N, expected, __VA_ARGS__)
#define CLOSE(name, T, expected, ...) \
    GENERAL_CASE(name, T, T, Inputs, LENGTH, 4e-3, i < N, expected, __VA_ARGS__)

#define BYTE_OF(condition)                             \
    [](int byte) {                                     \
        int packed = 0;                                \
        for (int j = 8 * byte + 7; j >= 8 * byte; j--) \
            packed = packed << 1 | (condition);        \
        return packed;                                 \
    }(i)

int main()
{
    start_checks();
    for (Entry *entry = Entry::first; entry; entry = entry->next)
        entry->check();
    return finish_checks();
}

#endif
