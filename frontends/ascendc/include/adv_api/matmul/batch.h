/* batch.h - a batch of products, whose matrices are laid out as the tiling's B, S, N, G and D say.
 */
#ifndef ASCSIM_ADV_API_MATMUL_BATCH_H
#define ASCSIM_ADV_API_MATMUL_BATCH_H

#include "engine.h"

namespace ascsim::mm {

template <typename Matrix> struct Axes {
    static constexpr LayoutMode layout = Matrix::layout;
    static constexpr bool interleaved = layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD;

    int32_t b, s, n, g, d;

    __aicore__ static uint32_t padded(uint32_t width)
    {
        constexpr bool pads = Matrix::format == CubeFormat::ND_ALIGN;
        return AlignUp(width, pads ? per_block<typename Matrix::T> : 1);
    }

    /* Elements from one row of an interleaved matrix to its next. */
    __aicore__ uint32_t pitch() const
    {
        return padded(d) * n * g * (layout == LayoutMode::SBNGD ? b : 1);
    }

    /* Bytes to the matrix of that number in the whole tensor. */
    __aicore__ uint64_t offset(uint64_t matrix) const
    {
        if constexpr (layout == LayoutMode::BSNGD)
            matrix = matrix / (n * g) * s * n * g + matrix % (n * g);
        else if constexpr (!interleaved)
            matrix *= s;
        return bytes_of<typename Matrix::T>(matrix * padded(d));
    }

    /* Which of its `count` matrices goes into product `i` of `all`. It is broadcast along the
     * first of G, N and B that only the other operand has. */
    template <typename Other>
    __aicore__ uint32_t index(const Axes<Other> &other, uint32_t i, uint32_t count,
                              uint32_t all) const
    {
        if (layout == LayoutMode::NORMAL)
            return i / (all / count);
        uint32_t inner = 1, repeats = 1;
        if (g == 1 && other.g != 1)
            repeats = other.g;
        else if (n == 1 && other.n != 1)
            inner = other.g, repeats = other.n;
        else if (b == 1 && other.b != 1)
            inner = other.g * other.n, repeats = other.b;
        return i % inner + i / (inner * repeats) * inner;
    }

    /* Elements between the operands of a batch; the rows of each are `pitch` apart. */
    __aicore__ uint64_t operand_stride(uint32_t given, uint32_t rows, uint32_t columns) const
    {
        using Element = typename Matrix::T;
        constexpr bool in_fractals = Matrix::format == CubeFormat::NZ || !PhyPosIsGM(Matrix::pos);
        if (given && !PhyPosIsL1(Matrix::pos))
            return given;
        columns = AlignUp(columns, in_fractals ? per_block<Element> : 1);
        return interleaved ? columns : uint64_t(AlignUp(rows, in_fractals ? side : 1)) * columns;
    }
};

template <typename T> struct Layouts {
    Axes<typename T::A> a;
    Axes<typename T::B> b;
    Axes<typename T::C> c;

    __aicore__ Layouts(const TCubeTiling &t)
        : a{t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD},
          b{t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD},
          c{t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2}
    {}

    /* How many products are added up in each result, if C lacks the G axis. */
    __aicore__ uint32_t summed() const
    {
        return a.layout != LayoutMode::NORMAL && c.g == 1 ? Std::max(Std::max(a.g, b.g), 1) : 1;
    }

    __aicore__ uint32_t results(Batch batch) const { return Std::max(batch.a, batch.b) / summed(); }
};

/* Elements between the results of a batch. */
template <typename T> __aicore__ inline uint64_t result_stride(const TCubeTiling &t)
{
    using C = typename T::C;
    if constexpr (Axes<C>::interleaved)
        return Axes<C>::padded(t.singleCoreN);
    constexpr uint32_t unit = C::format == CubeFormat::NZ && sizeof(typename T::Out) == 4 ? side
                              : PhyPosIsGM(C::pos)                                        ? 1
                                                   : per_block<typename T::Out>;
    return uint64_t(t.singleCoreM) * Axes<C>::padded(AlignUp(t.singleCoreN, unit));
}

template <typename T>
__aicore__ inline void run_batch(Engine<T> &engine, Batch batch, Target target, bool accumulate)
{
    const Job job = engine.job;
    const Origin origin = engine.origin;
    const Layouts<T> layouts(engine.tiling);
    const auto &[a, b, c] = layouts;
    uint32_t all = Std::max(batch.a, batch.b), summed = layouts.summed();
    if (!batch.a || !batch.b || all % Std::min(batch.a, batch.b))
        op("trap", Rule::illegal_operand,
           "IterateBatch has {} of A and {} of B, but one must be a multiple of the other", batch.a,
           batch.b);

    bool ta = job.transposes_a, tb = job.transposes_b;
    uint64_t a_stride = a.operand_stride(batch.a_stride, ta ? job.k : job.m, ta ? job.m : job.k);
    uint64_t b_stride = b.operand_stride(batch.b_stride, tb ? job.n : job.k, tb ? job.k : job.n);
    engine.origin = {job.m, job.n, job.k, job.k,
                     c.interleaved      ? c.pitch()
                     : origin.c_columns ? origin.c_columns
                                        : origin.n};
    if (a.interleaved)
        engine.origin.m = engine.origin.ka = a.pitch();
    if (b.interleaved)
        engine.origin.n = engine.origin.kb = b.pitch();
    target.atomic = summed > 1 && !target.atomic ? 1 : target.atomic;

    for (uint32_t i = 0; i < all; i++) {
        using InA = typename T::A::T;
        using InB = typename T::B::T;
        uint64_t result = i / summed;
        engine.job.a = job.a + bytes_of<InA>(a.index(b, i, batch.a, all) * a_stride);
        engine.job.b = job.b + bytes_of<InB>(b.index(a, i, batch.b, all) * b_stride);
        engine.job.bias =
            job.bias + T::config.isBiasBatch * result * job.n * sizeof(typename T::Bias::T);
        engine.job.has_bias = job.has_bias && i % summed == 0;
        engine.job.fresh = true;
        Target to = target;
        to.address += result * result_stride<T>(engine.tiling) * sizeof(typename T::Out);
        while (engine.next(accumulate, true))
            engine.drain(to);
    }
    engine.job = job;
    engine.origin = origin;
}

} // namespace ascsim::mm

#endif
