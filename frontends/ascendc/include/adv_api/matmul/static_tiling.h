/* static_tiling.h - tilings that are worked out at compile time, and their use at run time. */
#ifndef ASCSIM_ADV_API_MATMUL_STATIC_TILING_H
#define ASCSIM_ADV_API_MATMUL_STATIC_TILING_H

#include "config.h"

namespace AscendC::Impl {
constexpr int32_t L1_SIZE = 512 * 1024, DB_ON = 2, DB_OFF = 1, QUEUE_DEPTH = 1;
}

namespace ascsim::mm {

template <typename Matrix> constexpr int32_t tile_bytes(int32_t lines, int32_t terms)
{
    return bytes_of<typename Matrix::T>(uint64_t(lines) * terms);
}

/* The same in L1, with its scales. */
template <typename Matrix> constexpr int32_t cached_bytes(int32_t lines, int32_t terms)
{
    int32_t scales = HasScalePosition<Matrix>::value ? lines * terms / 32 : 0;
    return PhyPosIsL1(Matrix::pos) ? 0 : tile_bytes<Matrix>(lines, terms) + scales;
}

template <typename A, typename B>
constexpr MatmulApiStaticTiling with_base(const MatmulConfig &config, int32_t m, int32_t n,
                                          int32_t k)
{
    MatmulApiStaticTiling t;
    t.cfg = config;
    t.baseM = m, t.baseN = n, t.baseK = k;
    t.dbL0A = 2 * tile_bytes<A>(m, k) <= int32_t(TOTAL_L0A_SIZE) ? 2 : 1;
    t.dbL0B = 2 * tile_bytes<B>(n, k) <= int32_t(TOTAL_L0B_SIZE) ? 2 : 1;
    t.isBias = config.enableSetBias;
    return t;
}

template <typename A, typename B>
constexpr void complete(MatmulApiStaticTiling &t, int32_t m, int32_t n, int32_t ka, int32_t kb)
{
    t.M = t.singleCoreM = m, t.N = t.singleCoreN = n, t.Ka = t.singleCoreK = ka, t.Kb = kb;
    t.iterateOrder = t.shareMode = t.shareUbSize = t.transLength = 0;
    t.dbL0C = 1;
    t.shareL0CSize = t.baseM * t.baseN * sizeof(float);
    t.shareL1Size = t.depthA1 * cached_bytes<A>(t.baseM, t.baseK) +
                    t.depthB1 * cached_bytes<B>(t.baseN, t.baseK);
}

template <size_t Index, typename Shape> constexpr int32_t extent()
{
    return Std::tuple_element<Std::min(Index, Std::tuple_size_v<Shape> - 1), Shape>::type::value;
}

/* The tiling that an object works by: what is static, and otherwise what it was given. */
template <const auto &Config> __aicore__ inline TCubeTiling merged(const TCubeTiling *given)
{
    TCubeTiling t = given ? *given : TCubeTiling();
    if constexpr (__is_same(std::decay_t<decltype(Config)>, MatmulApiStaticTiling)) {
#define ASCSIM_AS_OVERRIDE(name)     \
    if constexpr (Config.name != -1) \
        t.name = std::integral_constant<int32_t, Config.name>::value;
        ASCSIM_CUBE_TILING_FIELDS(ASCSIM_AS_OVERRIDE)
#undef ASCSIM_AS_OVERRIDE
    }
    constexpr IterateOrder order = ToMatmulConfig(Config).iterateOrder;
    if constexpr (order != IterateOrder::UNDEF)
        t.iterateOrder = int32_t(order);
    return t;
}

} // namespace ascsim::mm

namespace AscendC {

/* L1 holds two runs of tiles of each matrix, as long as fit. */
template <typename A, typename B, typename C, typename Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig &config,
                                                   int32_t l1Size = Impl::L1_SIZE)
{
    using namespace ascsim::mm;
    MatmulApiStaticTiling t;
    t.cfg = config;
    if (!config.basicM || !config.basicN || !config.basicK)
        return t;
    t = with_base<A, B>(config, config.basicM, config.basicN, config.basicK);
    if (!config.singleCoreM || !config.singleCoreN || !config.singleCoreK)
        return t;

    int32_t pair = cached_bytes<A>(t.baseM, t.baseK) + cached_bytes<B>(t.baseN, t.baseK);
    int32_t room = l1Size - t.baseN * int32_t(t.isBias * sizeof(float));
    int32_t all = DivCeil(config.singleCoreK, t.baseK), step = 1;
    while (step < all && 4 * step * pair <= room)
        step *= 2;
    t.stepM = t.stepN = 1;
    t.stepKa = t.stepKb = Std::min(step, all);
    t.depthA1 = t.depthB1 = t.stepKa * (2 * pair <= room ? 2 : 1);
    complete<A, B>(t, config.singleCoreM, config.singleCoreN, config.singleCoreK,
                   config.singleCoreK);
    return t;
}

/* Each shape is a tuple of constants: M, N, K, and perhaps another K for B. */
template <typename A, typename B, typename C, typename Bias, typename Single, typename InL1,
          typename Base>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig &config,
                                                   int32_t l1Size = Impl::L1_SIZE)
{
    using namespace ascsim::mm;
    if (!extent<0, InL1>() || !extent<1, InL1>() || !extent<2, InL1>() || !extent<3, InL1>())
        return GetMatmulApiTiling<A, B, C, Bias>(config, l1Size);
    MatmulApiStaticTiling t =
        with_base<A, B>(config, extent<0, Base>(), extent<1, Base>(), extent<2, Base>());
    t.stepM = DivCeil(extent<0, InL1>(), t.baseM), t.stepKa = DivCeil(extent<2, InL1>(), t.baseK);
    t.stepN = DivCeil(extent<1, InL1>(), t.baseN), t.stepKb = DivCeil(extent<3, InL1>(), t.baseK);
    t.depthA1 = 2 * t.stepM * t.stepKa, t.depthB1 = 2 * t.stepN * t.stepKb;
    complete<A, B>(t, extent<0, Single>(), extent<1, Single>(), extent<2, Single>(),
                   extent<3, Single>());
    return t;
}

} // namespace AscendC

#endif
