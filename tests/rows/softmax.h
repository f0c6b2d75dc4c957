/* SoftMax and its relatives. */
#include "bench.h"

constexpr SoftmaxConfig PACKED = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

/* m rows of k, of which `used` count. */
struct Matrix {
    uint32_t m, k, used;
    bool is_nz = false;

    int place(int row, int column) const
    {
        return is_nz ? (column / 16 * m + row) * 16 + column % 16 : row * k + column;
    }
    int row(int place) const { return is_nz ? place / 16 % m : place / k; }
    SoftMaxShapeInfo info() const { return {m, k, m, used}; }
    ge::Shape shape() const { return shape_of({m, k}); }

    std::vector<double> maxima(const std::vector<double> &x) const
    {
        return table_of(m, [&](int r) {
            double max = -INFINITY;
            for (uint32_t c = 0; c < used; c++)
                max = std::max(max, x[place(r, c)]);
            return max;
        });
    }

    std::vector<double> sums(const std::vector<double> &x, const std::vector<double> &max) const
    {
        return table_of(m, [&](int r) {
            return sum_of(used, [&](int c) { return exp(x[place(r, c)] - max[r]); });
        });
    }
};

template <typename T, bool Nz> CALL(Full, SoftMax<T, false, false, Nz>);
template <typename T, bool Nz> CALL(Simple, SimpleSoftMax<T, false, false, Nz>);
CALL(Bare, SoftMax);
CALL(Logarithm, LogSoftMax);

template <typename T, typename S, bool Nz> void softmax(Matrix a)
{
    Bench b("SoftMax", a.m, a.k);
    constexpr int each = 32 / sizeof(S);
    Range r = {GetSoftMaxMaxTmpSize(a.shape(), sizeof(T), false),
               GetSoftMaxMinTmpSize(a.shape(), sizeof(T), false)};
    SoftMaxTiling tiling;
    SoftMaxTilingFunc(a.shape(), sizeof(T), r.bytes(), tiling);
    auto src = b.input<T>(a.m * a.k), dst = b.result<T>(a.m * a.k), again = b.result<T>(a.m * a.k);
    auto sum = b.result<S>(a.m * each), max = b.result<S>(a.m * each);
    auto x = b.values(src), maxima = a.maxima(x), sums = a.sums(x, maxima);
    auto share = [&](int i) { return exp(x[i] - maxima[a.row(i)]) / sums[a.row(i)]; };
    Temporary scratch = b.scratch(r.bytes());
    b.run<Full<T, Nz>>(dst, sum, max, src, scratch, tiling, a.info());
    b.expect("dst", dst, share, tolerance<T>, 1e-4);
    b.expect("max", max, [&](int i) { return maxima[i / each]; });
    b.expect("sum", sum, [&](int i) { return sums[i / each]; }, tolerance<S>);
    b.run<Simple<T, Nz>>(again, sum, max, src, scratch, SoftMaxTiling(), a.info());
    b.expect("simple", again, share, tolerance<T>, 1e-4);
    if constexpr (std::is_same_v<T, S> && !Nz) {
        b.run<Logarithm>(dst, sum, max, src, scratch, LogSoftMaxTiling(), a.info());
        b.expect("logarithm", dst, [&](int i) { return log10(share(i)); }, tolerance<T>);
        b.run<Bare>(dst, src, scratch, tiling, a.info());
        b.expect("bare", dst, share, tolerance<T>, 1e-4);
    }
    b.expect("src", src, [&](int i) { return x[i]; });
}

/* Attention kernels update the data and both statistics in place. */
template <bool Update, const SoftmaxConfig &Config> struct InPlace {
    static constexpr bool uses_scalar_unit = false;

    template <typename T, typename S, typename... Rest>
    __aicore__ static void run(const LocalTensor<T> &data, const LocalTensor<S> &sum,
                               const LocalTensor<S> &max, const LocalTensor<T> &rescale,
                               const Rest &...rest)
    {
        SoftmaxFlashV2<T, Update, false, false, false, Config>(data, sum, max, data, rescale, sum,
                                                               max, rest...);
    }
};

template <typename T, typename S, const SoftmaxConfig &Config> void flash(Matrix a)
{
    Bench b("SoftmaxFlashV2", a.m, a.k);
    constexpr bool packs = Config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    constexpr int each = packs ? 1 : 32 / sizeof(S), each_rescale = packs ? 1 : 32 / sizeof(T);
    Range r = {GetSoftMaxFlashV2MaxTmpSize(a.shape(), sizeof(T), sizeof(S), true, false, packs),
               GetSoftMaxFlashV2MinTmpSize(a.shape(), sizeof(T), sizeof(S), true, false, packs)};
    SoftMaxTiling tiling = SoftMaxFlashV2TilingFunc(a.info(), sizeof(T), sizeof(S), r.bytes(), true,
                                                    false, false, packs);
    auto first = b.input<T>(a.m * a.k);
    auto second = b.input<T>(a.m * a.k, [&](int i) { return sample<T>(i, 1) + a.row(i) % 3 - 1; });
    auto sum = b.result<S>(a.m * each), max = b.result<S>(a.m * each);
    auto rescale = b.result<T>(a.m * each_rescale);
    auto x = b.values(first), y = b.values(second), old = a.maxima(x), own = a.maxima(y);
    auto maxima = table_of(a.m, [&](int i) { return std::max(old[i], own[i]); });
    auto earlier = a.sums(x, maxima), later = a.sums(y, maxima);
    Temporary scratch = b.scratch(r.bytes());
    b.run<InPlace<false, Config>>(first, sum, max, rescale, scratch, tiling, a.info());
    b.expect("first", first, [&](int i) { return exp(x[i] - old[a.row(i)]); }, tolerance<T>, 1e-4);
    b.expect("rescale", rescale, [](int) { return UNTOUCHED; });
    b.run<InPlace<true, Config>>(second, sum, max, rescale, scratch, tiling, a.info());
    b.expect(
        "second", second, [&](int i) { return exp(y[i] - maxima[a.row(i)]); }, tolerance<T>, 1e-4);
    b.expect("max", max, [&](int i) { return maxima[i / each]; });
    b.expect("sum", sum, [&](int i) { return earlier[i / each] + later[i / each]; }, tolerance<S>);
    b.expect(
        "rescale", rescale,
        [&](int i) { return exp(old[i / each_rescale] - maxima[i / each_rescale]); }, tolerance<T>);
}

CALL(FirstFlash, SoftmaxFlash);
CALL(OwnMax, SoftmaxFlashV2<float, true, false, false, false, PACKED>);

inline void other_flashes(Matrix a)
{
    Bench b("SoftmaxFlash", a.m, a.k);
    Range r = {GetSoftMaxFlashMaxTmpSize(a.shape(), 4, true, false),
               GetSoftMaxFlashMinTmpSize(a.shape(), 4, true, false)};
    auto src = b.input<float>(a.m * a.k), dst = b.result<float>(a.m * a.k);
    auto old_sum = b.input<float>(a.m * 8, [](int) { return 3; }),
         old_max = b.input<float>(a.m * 8, [](int) { return 8; });
    auto sum = b.result<float>(a.m * 8), max = b.result<float>(a.m * 8),
         rescale = b.result<float>(a.m * 8);
    auto own = b.result<float>(a.m);
    auto x = b.values(src), sums = a.sums(x, std::vector<double>(a.m, 8));
    Temporary scratch = b.scratch(r.bytes());
    b.run<FirstFlash>(dst, sum, max, src, rescale, old_sum, old_max, scratch, SoftMaxTiling(), true,
                      a.info());
    b.expect("dst", dst, [&](int i) { return exp(x[i] - 8) / (3 + sums[a.row(i)]); }, 2e-5, 1e-9);
    b.expect("rescale", rescale, [&](int i) { return 3 / (3 + sums[i / 8]); }, 2e-5);
    b.run<OwnMax>(dst, own, sum, max, src, rescale, old_sum, old_max, scratch, SoftMaxTiling(),
                  a.info());
    b.expect("own maximum", own, [maxima = a.maxima(x)](int i) { return maxima[i]; });
}

template <bool Update> CALL(Shifted, SoftmaxFlashV3<half, float, Update>);

/* The documented steps, for rows of 512, where the eighths are plain. */
template <bool Update> void shifted()
{
    Matrix a = {8, 512, 512};
    Bench b("SoftmaxFlashV3", a.m, a.k);
    Range r;
    GetSoftMaxFlashV3MaxMinTmpSize(a.shape(), 2, 4, r.most, r.least, Update);
    auto src = b.input<half>(a.m * a.k), dst = b.result<half>(a.m * a.k),
         rescale = b.result<half>(a.m * 16);
    auto mean = b.result<float>(64), sum = b.result<float>(64), max = b.result<float>(64);
    auto old_mean = b.input<float>(64, [](int) { return 0.125; });
    auto old_sum = b.input<float>(64, [](int) { return 5; }),
         old_max = b.input<float>(64, [](int) { return 5; });
    auto x = b.values(src);
    auto parts =
        table_of(64, [&](int p) { return sum_of(64, [&](int i) { return x[p * 64 + i]; }) / 64; });
    auto whole = table_of(
        8, [&](int row) { return sum_of(8, [&](int p) { return parts[row * 8 + p]; }) / 8; });
    x = table_of(x.size(), [&](int i) { return x[i] - 15 * (whole[i / 512] - parts[i / 64]); });
    auto means =
        table_of(8, [&](int row) { return Update ? (whole[row] + 2 * 0.125) / 3 : whole[row]; });
    x = table_of(x.size(), [&](int i) { return x[i] + 15 * (whole[i / 512] - means[i / 512]); });
    auto moved =
        table_of(8, [&](int row) { return Update ? 5 + 15 * (0.125 - means[row]) : -INFINITY; });
    auto own = a.maxima(x),
         maxima = table_of(8, [&](int row) { return std::max(own[row], moved[row]); });
    auto sums = a.sums(x, maxima);
    b.run<Shifted<Update>>(dst, mean, sum, max, src, rescale, old_mean, old_sum, old_max,
                           b.scratch(r.bytes()), SoftMaxTiling(), SoftMaxParams{8, 512, 8, 512, 3});
    b.expect("dst", dst, [&](int i) { return exp(x[i] - maxima[i / 512]); }, 2e-3, 1e-4);
    b.expect("mean", mean, [&](int i) { return means[i / 8]; }, 2e-5);
    b.expect("max", max, [&](int i) { return maxima[i / 8]; }, 2e-5);
    b.expect(
        "sum", sum, [&](int i) { return sums[i / 8] + 5 * exp(moved[i / 8] - maxima[i / 8]); },
        2e-5);
    b.expect(
        "rescale", rescale,
        [&](int i) { return Update ? exp(moved[i / 16] - maxima[i / 16]) : UNTOUCHED; }, 2e-3);
}

template <typename T, bool Nz> CALL(Gradient, SoftmaxGrad<T, false, Nz>);

template <typename T, bool Nz> void gradient(Matrix a, bool is_front)
{
    Bench b("SoftmaxGrad", a.m, a.k);
    constexpr int each = 32 / sizeof(T);
    Range r = {GetSoftMaxGradMaxTmpSize(a.shape(), sizeof(T), is_front, false),
               GetSoftMaxGradMinTmpSize(a.shape(), sizeof(T), is_front, false)};
    SoftMaxTiling tiling;
    SoftMaxGradTilingFunc(a.shape(), sizeof(T), r.bytes(), tiling, is_front);
    auto slopes = b.input<T>(a.m * a.k), src = b.input<T>(a.m * a.k),
         dst = b.result<T>(a.m * (is_front ? each : a.k));
    auto g = b.values(slopes), y = b.values(src);
    auto dots = table_of(a.m, [&](int row) {
        return sum_of(a.used, [&](int c) { return g[a.place(row, c)] * y[a.place(row, c)]; });
    });
    b.run<Gradient<T, Nz>>(dst, slopes, src, b.scratch(r.bytes()), tiling, is_front, a.info());
    b.expect(
        "dst", dst,
        [&](int i) { return is_front ? dots[i / each] : (g[i] - dots[a.row(i)]) * y[i]; },
        tolerance<T>);
}

template <bool Nz> CALL(Adjust, AdjustSoftMaxRes<half, float, Nz>);

template <bool Nz> void adjust()
{
    Matrix a = {6, 48, 48, Nz};
    Bench b("AdjustSoftMaxRes", a.m, a.k);
    auto data = b.result<half>(a.m * a.k);
    b.run<Adjust<Nz>>(data, b.input<float>(a.m * 8, [](int i) { return i / 8 % 3; }), 0x3f800000U,
                      half(-2), a.info());
    b.expect("data", data, [&](int i) { return a.row(i) % 3 == 1 ? -2 : UNTOUCHED; });
}

inline void softmaxes()
{
    for (Matrix a : {Matrix{1, 16, 3}, {19, 80, 75}, {3, 1040, 1040}}) {
        softmax<float, float, false>(a);
        softmax<half, half, false>(a);
        softmax<half, float, false>(a);
        flash<float, float, SOFTMAX_DEFAULT_CFG>(a);
        flash<half, float, SOFTMAX_DEFAULT_CFG>(a);
        flash<half, half, PACKED>(a);
        flash<float, float, PACKED>(a);
        other_flashes(a);
        gradient<float, false>(a, a.m == 19);
        gradient<half, false>(a, a.m == 3);
    }
    softmax<float, float, false>({300, 8, 8});
    softmax<half, float, true>({32, 144, 140, true});
    softmax<float, float, true>({16, 80, 80, true});
    gradient<float, true>({16, 144, 130, true}, false);
    shifted<false>();
    shifted<true>();
    adjust<false>();
    adjust<true>();
}
