/* product.h - matrices of small whole numbers in each format, and their product by a plain loop. */
#ifndef TESTS_MATMUL_PRODUCT_H
#define TESTS_MATMUL_PRODUCT_H

#include "../ascendc/check.h"
#include "lib/matmul_intf.h"

template <typename T, CubeFormat F = CubeFormat::ND, TPosition P = TPosition::GM>
using Matrix = MatmulType<P, F, T, true>;

inline int a_at(int row, int term)
{
    return (row * 7 + term * 3 + row * term / 5) % 7 - 3;
}

inline int b_at(int term, int column)
{
    return (term * 5 + column * 11 + term * column / 3) % 5 - 2;
}

inline int bias_at(int column)
{
    return column % 9 - 4;
}

inline int product_at(int row, int column, int k)
{
    int sum = 0;
    for (int term = 0; term < k; term++)
        sum += a_at(row, term) * b_at(term, column);
    return sum;
}

/* A matrix as it is stored. `group` is the width of NZ's column groups, or 0 for ND. */
struct Stored {
    int rows, columns, group;

    int height() const { return group ? (rows + 15) / 16 * 16 : rows; }
    int width() const { return group ? (columns + group - 1) / group * group : columns; }
    int size() const { return height() * width(); }

    /* Element i, given those of the matrix or of its transpose. Padding is 0. */
    template <typename At> int at(int i, At element, bool transposed = false) const
    {
        int row = group ? i / group % height() : i / columns;
        int column = group ? i / group / height() * group + i % group : i % columns;
        if (row >= rows || column >= columns)
            return 0;
        return transposed ? element(column, row) : element(row, column);
    }
};

template <typename T> using Packed = std::conditional_t<__is_same(T, int4b_t), uint8_t, T>;

template <typename Type, typename At>
Array<Packed<typename Type::T>> operand(int rows, int columns, bool transposed, At element)
{
    using T = typename Type::T;
    constexpr int each = __is_same(T, int4b_t) ? 2 : 1;
    transposed ^= Type::format == CubeFormat::COLUMN_MAJOR;
    Stored s = {transposed ? columns : rows, transposed ? rows : columns,
                Type::format == CubeFormat::NZ ? 32 * each / int(sizeof(T)) : 0};
    return {s.size() / each, [=](int i) {
                if (each == 1)
                    return s.at(i, element, transposed);
                return (s.at(2 * i, element, transposed) & 15) |
                       (s.at(2 * i + 1, element, transposed) & 15) << 4;
            }};
}

/* A tiling as kernels fill it in by hand. */
inline TCubeTiling tiling_of(int m, int n, int k, int base_m, int base_n, int base_k, int depth = 2,
                             int step = 1, int step_k = 1, int order = 0, int copies = 2)
{
    TCubeTiling t;
    t.usedCoreNum = t.isBias = 1;
    t.M = t.singleCoreM = m, t.N = t.singleCoreN = n, t.Ka = t.Kb = t.singleCoreK = k;
    t.baseM = base_m, t.baseN = base_n, t.baseK = base_k;
    t.depthA1 = t.depthB1 = depth;
    t.stepM = t.stepN = step, t.stepKa = t.stepKb = step_k;
    t.iterateOrder = order;
    t.dbL0A = t.dbL0B = t.dbL0C = copies;
    return t;
}

template <typename T> __aicore__ inline GlobalTensor<T> global_of(__gm__ void *address)
{
    return global((__gm__ T *)address);
}

inline int zero(int)
{
    return 0;
}

#endif
