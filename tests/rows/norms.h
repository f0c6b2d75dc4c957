/* The normalisations. */
#include "bench.h"

constexpr double EPSILON = 0.125;

/* Of `groups` sets of `count` values. */
struct Moments {
    template <typename Value> Moments(int groups, int count, Value value)
    {
        mean = table_of(groups, [&](int g) {
            return sum_of(count, [&](int i) { return value(g, i); }) / count;
        });
        variance = table_of(groups, [&](int g) {
            return sum_of(count, [&](int i) { return pow(value(g, i) - mean[g], 2); }) / count;
        });
    }

    double rstd(int group) const { return 1 / sqrt(variance[group] + EPSILON); }
    double normal(int group, double value) const { return (value - mean[group]) * rstd(group); }

    template <typename T> void expect(Bench &b, Tensor<T> means, Tensor<T> variances) const
    {
        b.expect("mean", means, [&](int i) { return mean[i]; }, tolerance<T>);
        b.expect("variance", variances, [&](int i) { return variance[i]; }, tolerance<T>);
    }

    std::vector<double> mean, variance;
};

CALL(Rms, RmsNorm);
CALL(Layer, LayerNorm);
CALL(Deep, DeepNorm);
CALL(Group, GroupNorm);
CALL(Batch, BatchNorm);
CALL(Given, Normalize);
CALL(LayerGradient, LayerNormGrad);
CALL(WeightGradient, LayerNormGradBeta);

template <typename T> void padded_norms(int rows, int used)
{
    int width = padded(used, sizeof(T));
    Bench b("a norm", rows, used);
    ge::Shape shape = shape_of({1, rows, width}), original = shape_of({1, rows, used}),
              both = shape_of({1, rows, width, used});
    auto src = b.input<T>(rows * width), other = b.input<T>(rows * width),
         dst = b.result<T>(rows * width);
    auto gamma = b.input<T>(width), beta = b.input<T>(width), mean = b.result<T>(rows),
         variance = b.result<T>(rows);
    auto x = b.values(src), y = b.values(other), g = b.values(gamma), offsets = b.values(beta);
    Moments m(rows, used, [&](int r, int c) { return x[r * width + c]; });
    Range r;

    RmsNormTiling rms;
    GetRmsNormMaxMinTmpSize(shape, sizeof(T), r.most, r.least);
    failures += !GetRmsNormTilingInfo(shape, original, r.bytes(), sizeof(T), rms);
    b.run<Rms>(dst, src, gamma, b.scratch(r.bytes()), T(EPSILON), rms);
    b.expect(
        "RmsNorm", dst,
        [&](int i) {
            return x[i] * g[i % width] /
                   sqrt(m.variance[i / width] + pow(m.mean[i / width], 2) + EPSILON);
        },
        tolerance<T>);

    LayerNormTiling layer;
    GetLayerNormMaxMinTmpSize(both, sizeof(T), true, r.most, r.least);
    GetLayerNormNDTilingInfo(both, r.bytes(), sizeof(T), true, layer);
    Temporary scratch = b.scratch(r.bytes());
    b.run<Layer>(dst, mean, variance, src, gamma, beta, scratch, T(EPSILON), layer);
    b.expect(
        "LayerNorm", dst,
        [&](int i) { return m.normal(i / width, x[i]) * g[i % width] + offsets[i % width]; },
        tolerance<T>);
    m.expect(b, mean, variance);

    DeepNormTiling deep;
    failures += !GetDeepNormTilingInfo(shape, original, r.bytes(), sizeof(T), true, false, deep);
    Moments d(rows, used, [&](int r, int c) { return 1.5 * x[r * width + c] + y[r * width + c]; });
    b.run<Deep>(dst, mean, variance, src, other, beta, gamma, scratch, T(1.5), T(EPSILON), deep);
    b.expect(
        "DeepNorm", dst,
        [&](int i) {
            return d.normal(i / width, 1.5 * x[i] + y[i]) * g[i % width] + offsets[i % width];
        },
        tolerance<T>);
    d.expect(b, mean, variance);
}

template <typename T, typename U> void exact_norms(uint32_t rows, uint32_t used)
{
    uint32_t width = padded(used, sizeof(T));
    Bench b("a norm with rstd", rows, used);
    auto src = b.input<T>(rows * width), dst = b.result<T>(rows * width),
         again = b.result<T>(rows * width);
    auto gamma = b.input<U>(used), beta = b.input<U>(used);
    auto mean = b.result<float>(rows), rstd = b.result<float>(rows),
         rstd_again = b.result<float>(rows);
    auto x = b.values(src), g = b.values(gamma), offsets = b.values(beta);
    Moments m(rows, used, [&](int r, int c) { return x[r * width + c]; });
    auto normal = [&](uint32_t i) {
        return i % width < used ? m.normal(i / width, x[i]) * g[i % width] + offsets[i % width]
                                : UNTOUCHED;
    };
    Range r;
    LayerNormSeparateTiling tiling;
    GetLayerNormMaxMinTmpSize(shape_of({rows, used}), sizeof(T), false, true, false, r.most,
                              r.least);
    GetLayerNormNDTilingInfo(shape_of({rows, used}), r.bytes(), sizeof(T), false, true, tiling);
    b.run<Layer>(dst, mean, rstd, src, gamma, beta, float(EPSILON), b.scratch(r.bytes()),
                 LayerNormPara{rows, used, width}, tiling);
    b.expect("LayerNorm", dst, normal, tolerance<T>);
    b.expect("mean", mean, [&](int i) { return m.mean[i]; }, 2e-5);
    b.expect("rstd", rstd, [&](int i) { return m.rstd(i); }, 2e-5);

    auto variance = b.input<float>(rows, [&](int i) { return m.variance[i]; });
    GetNormalizeMaxMinTmpSize(shape_of({rows, used}), sizeof(U), sizeof(T), false, true, false,
                              r.most, r.least);
    b.run<Given>(again, rstd_again, mean, variance, src, gamma, beta, b.scratch(r.bytes()),
                 float(EPSILON), NormalizePara{rows, used, width});
    b.expect("Normalize", again, normal, tolerance<T>);
    b.expect("its rstd", rstd_again, [&](int i) { return m.rstd(i); }, 2e-5);
}

template <typename T> void norm_gradients(int rows, int width)
{
    Bench b("LayerNormGrad", rows, width);
    ge::Shape shape = shape_of({1, rows, width, width});
    auto slopes = b.input<T>(rows * width), src = b.input<T>(rows * width),
         gamma = b.input<T>(width), mean = b.input<T>(rows);
    auto variance = b.input<T>(rows, [](int i) { return 9 + i; });
    auto dst = b.result<T>(rows * width), normal = b.result<T>(rows * width),
         gammas = b.result<T>(width), betas = b.result<T>(width);
    auto dy = b.values(slopes), x = b.values(src), g = b.values(gamma), means = b.values(mean);
    auto weighted = [&](int i) { return dy[i] * g[i % width]; };
    auto centred = [&](int i) { return x[i] - means[i / width]; };
    auto rstd = [&](int row) { return 1 / sqrt(9 + row + EPSILON); };
    auto by_variance = table_of(rows, [&](int r) {
        return sum_of(width, [&](int c) {
            return -0.5 * weighted(r * width + c) * centred(r * width + c) * pow(rstd(r), 3);
        });
    });
    auto by_mean = table_of(rows, [&](int r) {
        return sum_of(width, [&](int c) {
            return -weighted(r * width + c) * rstd(r) -
                   2 * by_variance[r] * centred(r * width + c) / width;
        });
    });
    Range r;
    LayerNormGradTiling tiling;
    GetLayerNormGradMaxMinTmpSize(shape, sizeof(T), false, r.most, r.least);
    GetLayerNormGradNDTilingInfo(shape, r.bytes(), sizeof(T), false, tiling);
    b.run<LayerGradient>(dst, normal, slopes, src, variance, mean, gamma, b.scratch(r.bytes()),
                         T(EPSILON), tiling);
    b.expect(
        "dx", dst,
        [&](int i) {
            return weighted(i) * rstd(i / width) +
                   (2 * by_variance[i / width] * centred(i) + by_mean[i / width]) / width;
        },
        tolerance<T>);
    b.expect(
        "normalised", normal, [&](int i) { return centred(i) * rstd(i / width); }, tolerance<T>);

    LayerNormGradBetaTiling weights;
    GetLayerNormGradBetaMaxMinTmpSize(shape, sizeof(T), false, r.most, r.least);
    GetLayerNormGradBetaNDTilingInfo(shape, r.bytes(), sizeof(T), false, weights);
    b.run<WeightGradient>(gammas, betas, src, slopes, b.scratch(r.bytes()), weights);
    b.expect(
        "gamma", gammas,
        [&](int c) {
            return sum_of(rows, [&](int r) { return dy[r * width + c] * x[r * width + c]; });
        },
        tolerance<T>);
    b.expect(
        "beta", betas,
        [&](int c) { return sum_of(rows, [&](int r) { return dy[r * width + c]; }); },
        tolerance<T>);
}

template <typename T> void group_norm(int depth, int points)
{
    constexpr int batches = 2, groups = 3;
    int plane = padded(points, sizeof(T)), channels = groups * depth;
    Bench b("GroupNorm", depth, points);
    ge::Shape shape = shape_of({batches, channels, 1, points});
    auto src = b.input<T>(batches * channels * plane), dst = b.result<T>(src.count);
    auto gamma = b.input<T>(channels), beta = b.input<T>(channels), mean = b.result<T>(6),
         variance = b.result<T>(6);
    auto x = b.values(src), g = b.values(gamma), offsets = b.values(beta);
    Moments m(6, depth * points, [&](int group, int i) {
        return x[(group * depth + i / points) * plane + i % points];
    });
    Range r;
    GroupNormTiling tiling;
    GetGroupNormMaxMinTmpSize(shape, sizeof(T), true, groups, r.most, r.least);
    GetGroupNormNDTilingInfo(shape, r.bytes(), sizeof(T), true, groups, tiling);
    b.run<Group>(dst, mean, variance, src, gamma, beta, b.scratch(r.bytes()), T(EPSILON), tiling);
    b.expect(
        "dst", dst,
        [&](int i) {
            return m.normal(i / plane / depth, x[i]) * g[i / plane % channels] +
                   offsets[i / plane % channels];
        },
        tolerance<T>);
    m.expect(b, mean, variance);
}

template <typename T> void batch_norm(int rows, int width)
{
    Bench b("BatchNorm", rows, width);
    ge::Shape shape = shape_of({rows, 2, width / 2});
    auto src = b.input<T>(rows * width), dst = b.result<T>(rows * width), gamma = b.input<T>(rows),
         beta = b.input<T>(rows);
    auto mean = b.result<T>(width), variance = b.result<T>(width);
    auto x = b.values(src), g = b.values(gamma), offsets = b.values(beta);
    Moments m(width, rows, [&](int c, int r) { return x[r * width + c]; });
    Range r;
    BatchNormTiling tiling;
    GetBatchNormMaxMinTmpSize(shape, shape, sizeof(T), false, r.most, r.least);
    failures += !GetBatchNormNDTilingInfo(shape, shape, r.bytes(), sizeof(T), false, tiling);
    b.run<Batch>(dst, mean, variance, src, gamma, beta, b.scratch(r.bytes()), T(EPSILON), tiling);
    b.expect(
        "dst", dst,
        [&](int i) { return m.normal(i % width, x[i]) * g[i / width] + offsets[i / width]; },
        tolerance<T>);
    m.expect(b, mean, variance);
}

constexpr WelfordUpdateConfig KEEPS_REST = {true};
template <typename T> CALL(Update, WelfordUpdate<T, float, false, KEEPS_REST>);
CALL(Finalize, WelfordFinalize);

/* Three parts of `width`, of which the last has only `tail`. */
template <typename T> void welford(uint32_t width, uint32_t tail)
{
    Bench b("Welford", width, tail);
    uint32_t total = 2 * width + tail;
    Moments m(1, total, [](int, int i) { return sample<T>(i); });
    auto zeros = [](int) { return 0; };
    auto means = b.input<float>(width, zeros), squares = b.input<float>(width, zeros);
    Range r;
    GetWelfordUpdateMaxMinTmpSize(shape_of({1, width}), sizeof(T), 4, true, true, r.most, r.least);
    for (uint32_t part = 0; part < 3; part++) {
        auto src = b.input<T>(width, [&](int i) { return sample<T>(part * width + i); });
        auto next_means = b.result<float>(width), next_squares = b.result<float>(width);
        b.run<Update<T>>(
            next_means, next_squares, means, squares, src, b.scratch(r.bytes()),
            WelfordUpdateParam{1, width, part == 2 ? tail : width, 1 / float(part + 1)});
        means = next_means, squares = next_squares;
    }
    GetWelfordFinalizeMaxMinTmpSize(shape_of({width}), 4, false, r.most, r.least);
    WelfordFinalizePara para = {3,
                                width,
                                3,
                                tail,
                                tail < width ? 2U : 0U,
                                width - tail,
                                1 / float(width),
                                1 / float(total)};
    auto counts = b.input<int32_t>(width, [&](uint32_t i) { return i < tail ? 3 : 2; });
    for (bool has_counts : {false, true}) {
        auto mean = b.result<float>(1), variance = b.result<float>(1);
        if (has_counts)
            b.run<Finalize>(mean, variance, means, squares, counts, b.scratch(r.bytes()), para);
        else
            b.run<Finalize>(mean, variance, means, squares, b.scratch(r.bytes()), para);
        m.expect(b, mean, variance);
    }
}

template <typename T> void norms_of()
{
    for (auto [rows, width] : {std::pair{1, 5}, {21, 72}, {2, 700}}) {
        padded_norms<T>(rows, width);
        exact_norms<T, T>(rows, width);
        group_norm<T>(rows, width);
    }
    norm_gradients<T>(1, 16);
    norm_gradients<T>(19, 64);
    batch_norm<T>(1, 16);
    batch_norm<T>(21, 144);
    welford<T>(16, 16);
    welford<T>(400, 150);
}

inline void norms()
{
    norms_of<float>();
    norms_of<half>();
    exact_norms<half, float>(9, 100);
#if ASCSIM_950
    exact_norms<bfloat16_t, bfloat16_t>(9, 100);
#endif
}
