/* Reductions, running sums and sorts. */
#include "bench.h"

#include <numeric>

using AR = Pattern::Reduce::AR;
using RA = Pattern::Reduce::RA;

#define REDUCTION(name, call, value, step, is_mean)                                               \
    template <typename T, typename Axes, bool Reuse> CALL(name##Call, call<T, Axes, Reuse>);      \
    struct name {                                                                                 \
        template <typename T, typename Axes, bool Reuse> using Call = name##Call<T, Axes, Reuse>; \
        static constexpr auto sizes = Get##call##MaxMinTmpSize;                                   \
        static constexpr const char *text = #call;                                                \
        static constexpr bool divides = is_mean;                                                  \
        template <typename T> static double term(int i)                                           \
        {                                                                                         \
            return value;                                                                         \
        }                                                                                         \
        static double combine(double x, double y)                                                 \
        {                                                                                         \
            return step;                                                                          \
        }                                                                                         \
    }
REDUCTION(Sums, ReduceSum, sample<T>(i), x + y, false);
REDUCTION(Means, ReduceMean, sample<T>(i), x + y, true);
REDUCTION(Products, ReduceProd, 1 + sample<T>(i) / 64, x *y, false);
REDUCTION(Maxima, ReduceMax, sample<T>(i) + i % 61 + i / 90 % 9, std::max(x, y), false);
REDUCTION(Minima, ReduceMin, sample<T>(i) + i % 61 + i / 90 % 9, std::min(x, y), false);
REDUCTION(Anys, ReduceAny, i % 97 == 3, std::max(x, y), false);
REDUCTION(Alls, ReduceAll, i % 97 != 3, std::min(x, y), false);

template <typename Kind, typename T, typename Axes, bool Reuse>
void reduce(uint32_t rows, uint32_t columns)
{
    constexpr bool of_rows = std::is_same_v<Axes, AR>;
    constexpr ge::DataType type = sizeof(T) == 1   ? ge::DT_UINT8
                                  : sizeof(T) == 2 ? ge::DT_FLOAT16
                                                   : ge::DT_FLOAT;
    uint32_t pitch = ASCSIM_950 ? columns : padded(columns, sizeof(T));
    Bench b(Kind::text, rows, columns);
    auto src = b.input<T>(rows * pitch, Kind::template term<T>),
         dst = b.result<T>(of_rows ? rows : columns);
    auto x = b.values(src);
    Range r;
    Kind::sizes(shape_of({rows, columns}), type, of_rows ? ReducePattern::AR : ReducePattern::RA,
                true, Reuse, r.most, r.least);
    b.run<typename Kind::template Call<T, Axes, Reuse>>(dst, src, b.scratch(r.bytes()),
                                                        Sizes{{rows, columns}}, true);
    b.expect(
        of_rows ? "rows" : "columns", dst,
        [&](int i) {
            int count = of_rows ? columns : rows, step = of_rows ? 1 : pitch,
                first = of_rows ? i * pitch : i;
            double total = x[first];
            for (int j = 1; j < count; j++)
                total = Kind::combine(total, x[first + j * step]);
            return Kind::divides ? total / count : total;
        },
        2e-5);
    if (!Reuse)
        b.expect("src", src, [&](int i) { return x[i]; });
}

template <typename Kind, typename T, bool Reuse = false> void reduce_both_ways()
{
    for (auto [rows, columns] : {std::pair{1, 5}, {13, 50}, {270, 65}, {2, 1100}}) {
        reduce<Kind, T, AR, Reuse>(rows, columns);
        reduce<Kind, T, RA, Reuse>(rows, columns);
    }
}

CALL(Total, Sum);
template <typename T, typename Wide> CALL(Average, Mean<T, Wide>);
CALL(XorTotal, ReduceXorSum);

template <typename T, typename Wide> void sum_and_mean(uint32_t rows, uint32_t used)
{
    uint32_t width = padded(used, sizeof(T));
    Bench b("Sum and Mean", rows, used);
    auto src = b.input<T>(rows * width), dst = b.result<T>(rows);
    auto x = b.values(src);
    auto sum = [&](int row) { return sum_of(used, [&](int i) { return x[row * width + i]; }); };
    Range r;
    GetSumMaxMinTmpSize(used, sizeof(T), false, r.most, r.least);
    b.run<Total>(dst, src, b.scratch(r.bytes()), SumParams{rows, width, used});
    b.expect("sum", dst, sum);
    GetMeanMaxMinTmpSize(used, sizeof(T), sizeof(Wide), false, r.most, r.least);
    b.run<Average<T, Wide>>(dst, src, b.scratch(r.bytes()), MeanParams{rows, width, used});
    b.expect("mean", dst, [&](int row) { return sum(row) / used; }, tolerance<T>, 1e-3);
}

inline void xor_sum(uint32_t count, int scale)
{
    Bench b("ReduceXorSum", 1, count);
    auto left = b.input<int16_t>(count), dst = b.result<int16_t>(1);
    auto right = b.input<int16_t>(count, [&](int i) {
        return scale == 1 ? i % 19 - 9 : sample<int16_t>(i) < 0 ? -scale : scale;
    });
    auto x = b.values(left), y = b.values(right);
    Range r;
    GetReduceXorSumMaxMinTmpSize(shape_of({count}), 2, true, r.most, r.least);
    b.run<XorTotal>(dst, left, right, b.scratch(r.bytes()), count);
    b.expect("dst", dst, [&](int) {
        return std::min(sum_of(count, [&](int i) { return int(x[i]) ^ int(y[i]); }), 32767.0);
    });
}

constexpr CumSumConfig DOWNWARDS = {false, false, true};
template <typename T, const CumSumConfig &Config> CALL(Running, CumSum<T, Config>);

template <typename T, const CumSumConfig &Config> void running_sum(uint32_t rows, uint32_t width)
{
    Bench b("CumSum", rows, width);
    auto src = b.input<T>(rows * width), dst = b.result<T>(rows * width), last = b.result<T>(width);
    auto x = b.values(src);
    for (uint32_t i = 0; i < x.size(); i++)
        if (Config.isLastAxis ? i % width : i / width)
            x[i] += x[i - (Config.isLastAxis ? 1 : width)];
    Range r;
    GetCumSumMaxMinTmpSize(shape_of({rows, width}), sizeof(T), Config.isLastAxis, false, r.most,
                           r.least);
    b.run<Running<T, Config>>(dst, last, src, b.scratch(r.bytes()), CumSumInfo{rows, width});
    b.expect("dst", dst, [&](int i) { return x[i]; }, tolerance<T>);
    b.expect("last row", last, [&](int i) { return x[(rows - 1) * width + i]; }, tolerance<T>);
}

inline std::vector<int> order_of(const double *values, int count, bool descends)
{
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int i, int j) {
        return values[i] == values[j] ? i < j : (values[i] > values[j]) == descends;
    });
    return order;
}

constexpr TopKConfig RADIX = {TopKAlgo::RADIX_SELECT};
template <typename T, bool Indexed, bool Finishes, TopKMode Mode, const TopKConfig &Config>
GENERAL_CALL(Top, Finishes, TopK<T, Indexed, Finishes, false, Mode, Config>);

template <typename T, bool Indexed, bool Finishes, TopKMode Mode,
          const TopKConfig &Config = defaultTopKConfig>
void top(int rows, int width, int k, bool descends)
{
    constexpr bool is_small = Mode == TopKMode::TOPK_NSMALL;
    int pitch = is_small ? k : padded(k, sizeof(T)), index_pitch = is_small ? k : padded(k, 4);
    Bench b("TopK", rows, width);
    auto src = b.input<T>(rows * width), values = b.result<T>(rows * pitch);
    auto given =
        b.input<int32_t>((is_small ? rows : 1) * width, [&](int i) { return 5000 + i % width; });
    auto indices = b.result<int32_t>(rows * index_pitch);
    auto x = b.values(src);
    std::vector<std::vector<int>> orders;
    for (int row = 0; row < rows; row++)
        orders.push_back(order_of(&x[row * width], width, descends));
    Range r;
    TopkTiling tiling;
    GetTopKMaxMinTmpSize(platform(), width, rows, false, Indexed, Mode, descends, sizeof(T), r.most,
                         r.least);
    TopKTilingFunc(platform(), width, rows, k, sizeof(T), Indexed, Mode, descends, tiling);
    b.run<Top<T, Indexed, Finishes, Mode, Config>>(
        values, indices, src, given, b.input<bool>(rows, [](int i) { return i % 2; }),
        b.scratch(r.bytes()), k, tiling, TopKInfo{rows, width, width}, descends);
    b.expect("values", values, [&](int i) {
        return i % pitch < k ? x[i / pitch * width + orders[i / pitch][i % pitch]] : UNTOUCHED;
    });
    b.expect("indices", indices, [&](int i) {
        int row = i / index_pitch, rank = i % index_pitch;
        return rank >= k             ? UNTOUCHED
               : Finishes && row % 2 ? width
                                     : orders[row][rank] + 5000 * Indexed;
    });
}

#if ASCSIM_950
constexpr SortConfig DESCENDING = {SortType::RADIX_SORT, true};
template <typename T, typename U> CALL(SortGiven, Sort<T, U, false, DESCENDING>);
template <typename T> CALL(SortAlone, Sort<T>);

template <typename T, typename U> void sort(uint32_t count, uint32_t scratch)
{
    Bench b("Sort", 1, count);
    auto src = b.input<T>(count), dst = b.result<T>(count);
    auto given = b.input<U>(count, [](int i) { return 3 * i; }), indices = b.result<U>(count);
    auto numbers = b.result<uint32_t>(count);
    auto x = b.values(src);
    auto down = order_of(x.data(), count, true), up = order_of(x.data(), count, false);
    b.run<SortGiven<T, U>>(dst, indices, src, given, b.scratch(scratch), count);
    b.expect("descending", dst, [&](int i) { return x[down[i]]; });
    b.expect("given indices", indices, [&](int i) { return 3 * down[i]; });
    b.run<SortAlone<T>>(dst, numbers, src, b.scratch(scratch), count);
    b.expect("ascending", dst, [&](int i) { return x[up[i]]; });
    b.expect("indices", numbers, [&](int i) { return up[i]; });
}

inline void reductions_of_the_950()
{
    reduce<Sums, int64_t, AR, false>(13, 50);
    reduce<Sums, uint32_t, RA, false>(13, 150);
    reduce<Maxima, int8_t, AR, false>(13, 300);
    reduce<Minima, bfloat16_t, AR, false>(13, 50);
    reduce<Minima, uint16_t, AR, false>(13, 50);
    top<int16_t, false, false, TopKMode::TOPK_NORMAL, RADIX>(2, 96, 20, false);
    top<float, true, false, TopKMode::TOPK_NSMALL, RADIX>(3, 32, 5, true);
    sort<float, uint32_t>(96, 96 * 20);
    sort<half, int64_t>(70, 0);
    sort<int8_t, int32_t>(70, 0);
    sort<uint64_t, uint32_t>(70, 0);
}
#endif

inline void reductions()
{
    reduce_both_ways<Sums, float>();
    reduce_both_ways<Means, float, true>();
    reduce_both_ways<Products, float>();
    reduce<Products, float, AR, true>(13, 50);
    reduce_both_ways<Maxima, half>();
    reduce_both_ways<Minima, float, true>();
    reduce_both_ways<Anys, uint8_t>();
    reduce_both_ways<Alls, uint8_t, true>();
    for (auto [rows, width] : {std::pair{1, 16}, {21, 48}, {2, 1104}}) {
        sum_and_mean<float, float>(rows, width - 3);
        sum_and_mean<half, float>(rows, width - 3);
        running_sum<float, defaultCumSumConfig>(rows, std::min(width, 144));
        running_sum<half, defaultCumSumConfig>(rows, std::min(width, 144));
        running_sum<half, DOWNWARDS>(rows, width);
    }
    xor_sum(30, 1);
    xor_sum(333, 1);
    xor_sum(333, 1000);
    top<float, false, false, TopKMode::TOPK_NORMAL>(2, 32, 32, true);
    top<float, false, false, TopKMode::TOPK_NORMAL>(1, 4096, 100, false);
    top<half, true, true, TopKMode::TOPK_NORMAL>(3, 160, 9, false);
    top<float, false, false, TopKMode::TOPK_NSMALL>(5, 32, 7, false);
    top<half, true, false, TopKMode::TOPK_NSMALL>(5, 32, 19, true);
    top<half, true, false, TopKMode::TOPK_NSMALL>(5, 32, 3, false);
#if ASCSIM_950
    reductions_of_the_950();
#endif
}
