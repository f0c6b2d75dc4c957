/* engine.h - works through a product on the cube core, one tile of C at a time.
 *
 * The buffers and flags are laid out as the vendor's are, as far as a kernel can tell. All objects
 * of a core use the same part of L1 and L0C, so one must End before the next begins. L0A and L0B
 * are used in halves, with the flags that the TPipe has set for that. Nothing holds up the scalar
 * unit, and nothing orders the writing of C before later loads. */
#ifndef ASCSIM_ADV_API_MATMUL_ENGINE_H
#define ASCSIM_ADV_API_MATMUL_ENGINE_H

#include "drain.h"

namespace ascsim::mm {

/* The order of the tiles: a band of `step` tiles of one axis is swept along the whole of the other,
 * and is crossed at each place. */
struct Sweep {
    uint32_t along, across, band, step;
    uint32_t length, width; /* in tiles */

    __aicore__ bool advance()
    {
        if (++across < Std::min(band + step, width))
            return true;
        if (++along >= length) {
            along = 0;
            band = Std::min(band + step, width);
        }
        across = band;
        return band < width;
    }
};

/* What the steps along K of one tile share. */
struct Step {
    Tile tile;
    uint64_t sums, l0a, l0b;
    uint32_t half, halves;
    bool unit_flag, biased, zeroed;
};

/* A buffer of L0C. */
struct Sums {
    uint64_t address = 0;
    Release<HardEvent::FIX_M> release;
};

__aicore__ inline uint32_t shared_start(Hardware memory)
{
    uint32_t &start = pipe_state.shared_start[memory == Hardware::L0C];
    if (!start)
        start = pipe_state.next_offset[int(memory)] + 1;
    return start - 1;
}

/* Keeps the TPipe from handing these bytes out. */
__aicore__ inline void claim(Hardware memory, uint32_t offset, uint32_t bytes)
{
    check_fits(memory, offset, bytes);
    uint32_t &next = pipe_state.next_offset[int(memory)];
    next = Std::max(next, offset + bytes);
}

template <typename T> class Engine {
    using A = typename T::A;
    using B = typename T::B;
    using BiasT = typename T::Bias::T;
    using Sum = typename T::Sum;
    static constexpr bool by_panels = T::config.doMultiDataLoad || T::config.doSpecialMDL;
    static constexpr bool scaled = HasScalePosition<A>::value;
    static constexpr bool keeps_sums = PhyPosIsL0C(T::C::pos); /* in the user's own L0C */
    static constexpr bool has_unit_flag = T::config.enUnitFlag && !keeps_sums &&
                                          !TileDrain<T>::splits_channels &&
                                          !TileDrain<T>::ub_halves && !T::config.isPartialOutput;
    static constexpr TEventID table_flag = 2;
    using FeedA = Feed<A, true, T::Callbacks::CopyA1Ptr, by_panels>;
    using FeedB = Feed<B, false, T::Callbacks::CopyB1Ptr, by_panels>;

public:
    Job job = {};
    Origin origin = {};
    TCubeTiling tiling;
    uint64_t info = 0;
    uint8_t subblock = 0;

    __aicore__ void init(const TCubeTiling &given)
    {
        T::check();
        end();
        tiling = given;
        const TCubeTiling &t = tiling;
        if (t.baseM <= 0 || t.baseN <= 0 || t.baseK <= 0 || (t.baseM | t.baseN) % side)
            op("trap", Rule::illegal_operand,
               "the tiling's baseM, baseN and baseK are {}, {} and {}, and not whole fractals",
               t.baseM, t.baseN, t.baseK);
        job.m = t.singleCoreM, job.n = t.singleCoreN, job.k = t.singleCoreK;
        job.fresh = true;
        origin = {uint32_t(t.M), uint32_t(t.N), uint32_t(t.Ka), uint32_t(t.Kb), 0};
        plan_l0();
        plan_l1();
        if constexpr (!keeps_sums)
            plan_sums();
    }

    __aicore__ void use_sums(uint64_t address) { sums_.address = address; }

    /* Multiplies for the next tile, if there is one. If that is sure to be drained before the next,
     * unit flags can order the two. */
    __aicore__ bool next(bool accumulate, bool will_drain)
    {
        if (job.fresh ? !start() : !advance())
            return false;
        uint32_t row = tiling.iterateOrder ? sweep_.across : sweep_.along;
        uint32_t column = tiling.iterateOrder ? sweep_.along : sweep_.across;
        tile_ = {row * tiling.baseM, column * tiling.baseN};
        tile_.rows = Std::min<uint32_t>(tiling.baseM, job.m - tile_.row);
        tile_.columns = Std::min<uint32_t>(tiling.baseN, job.n - tile_.column);
        skipped_ =
            T::policy == Policy::upper ? row > column : T::policy == Policy::lower && row < column;
        if (!skipped_) {
            take_sums(accumulate, has_unit_flag && (will_drain || T::Callbacks::DataCopyOutPtr));
            multiply(accumulate);
        }
        return true;
    }

    __aicore__ void drain(Target target)
    {
        if constexpr (!keeps_sums) {
            if (skipped_)
                return;
            if (!unit_flag_)
                hand_over<HardEvent::M_FIX>();
            TileDrain<T>{job,
                         target,
                         tile_,
                         origin.m ? origin.m : job.m,
                         c_columns(),
                         sums_.address,
                         scales_,
                         unit_flag_,
                         subblock,
                         tile_.row / tiling.baseM,
                         tile_.column / tiling.baseN}
                .run({info, job.data});
            drained_ = true;
            if (!unit_flag_) {
                sums_.release.wait();
                sums_.release.set();
            }
        }
    }

    __aicore__ bool is_finished() const { return !job.fresh && sweep_.band >= sweep_.width; }

    __aicore__ uint32_t tile_area() const
    {
        return AlignUp(tile_.rows, side) * AlignUp(tile_.columns, side);
    }

    __aicore__ void end()
    {
        a_.end();
        b_.end();
        bias_released_.wait();
        leave_unit_flags();
        sums_.release.wait();
        other_sums_.release.wait();
    }

private:
    /* Planning */

    /* How deep a tile is shows only in callbacks and partial results, so it is rounded to what the
     * loads can do. */
    __aicore__ void plan_l0()
    {
        constexpr uint32_t unit = Std::max(FeedA::term_unit, FeedB::term_unit),
                           size = TOTAL_L0A_SIZE;
        const TCubeTiling &t = tiling;
        auto bytes = [&] {
            return Std::max(FeedA::tile_bytes(t.baseM, depth_), FeedB::tile_bytes(t.baseN, depth_));
        };
        check_fits(Hardware::L0A, 0, bytes_of<typename A::T>(uint64_t(t.baseM) * t.baseK));
        check_fits(Hardware::L0B, 0,
                   bytes_of<typename B::T>(uint64_t(t.baseN) * t.baseK) >>
                       HasSparseIndex<B>::value);
        for (depth_ = AlignUp(t.baseK, unit); bytes() > size && depth_ > unit;)
            depth_ -= unit;
        if ((T::config.isPartialOutput || T::Callbacks::CopyA1Ptr || T::Callbacks::CopyB1Ptr) &&
            depth_ != uint32_t(t.baseK))
            op("unsupported", "Matmul with callbacks or partial output, and a baseK that is not "
                              "a multiple of 16 elements and 32 bytes");
        halves_ = t.dbL0A != 1 && t.dbL0B != 1 && bytes() <= size / 2;
        half_ = 0;
        l0a_ = op("buffer", Hardware::L0A, 0, size, "Matmul's L0A");
        l0b_ = op("buffer", Hardware::L0B, 0, size, "Matmul's L0B");
    }

    __aicore__ void plan_l1()
    {
        const TCubeTiling &t = tiling;
        uint32_t start = shared_start(Hardware::L1);
        uint32_t bias = t.isBias > 0 ? AlignUp(t.baseN * sizeof(BiasT), 2 * block) : 0;
        uint32_t scales = TileDrain<T>::scaled != NoQuant ? t.baseN * sizeof(uint64_t) : 0;
        if constexpr (!T::batched)
            check_fits(Hardware::L1, start,
                       uint64_t(Std::max(t.depthA1, 0)) * nominal<A>(t.baseM) +
                           uint64_t(Std::max(t.depthB1, 0)) * nominal<B>(t.baseN));
        a_.plan(t.baseM, depth_, T::batched ? batch_depth(t.depthA1) : t.depthA1, t.stepM,
                t.stepKa);
        b_.plan(t.baseN, depth_, T::batched ? batch_depth(t.depthB1) : t.depthB1, t.stepN,
                t.stepKb);
        while (start + a_.bytes() + b_.bytes() + bias + scales > capacity(Hardware::L1))
            if (!(a_.bytes() > b_.bytes() ? a_.shrink() || b_.shrink()
                                          : b_.shrink() || a_.shrink()))
                break;

        uint32_t bytes = a_.bytes() + b_.bytes() + bias + scales;
        claim(Hardware::L1, start, bytes);
        uint64_t address = op("buffer", Hardware::L1, start, bytes, "Matmul's L1");
        a_.place(address);
        b_.place(address += a_.bytes());
        bias_ = address += b_.bytes();
        scales_ = address + bias;
    }

    template <typename Matrix> __aicore__ uint32_t nominal(uint32_t lines) const
    {
        uint32_t bytes = tile_bytes<Matrix>(lines, tiling.baseK) >> HasSparseIndex<Matrix>::value;
        return PhyPosIsGM(Matrix::pos) || (!on_950 && PhyPosIsUB(Matrix::pos)) ? bytes : 0;
    }

    /* The vendor loads whole batches whatever the depth, so that may be anything. */
    __aicore__ static int32_t batch_depth(int32_t depth)
    {
        return Std::min(Std::max(depth, 2), 64);
    }

    __aicore__ void plan_sums()
    {
        uint32_t start = shared_start(Hardware::L0C),
                 bytes = tiling.baseM * tiling.baseN * sizeof(Sum);
        two_sums_ = tiling.dbL0C == 2 && start + 2 * bytes <= TOTAL_L0C_SIZE;
        claim(Hardware::L0C, start, bytes << two_sums_);
        sums_.address = op("buffer", Hardware::L0C, start, bytes << two_sums_, "Matmul's L0C");
        other_sums_.address = sums_.address + bytes;
    }

    /* Walking */

    __aicore__ uint32_t c_columns() const
    {
        return origin.c_columns ? origin.c_columns : origin.n ? origin.n : job.n;
    }

    /* A matrix on chip is packed, but for those forms that heed SetOrgShape there. */
    static constexpr bool is_part(Hardware memory)
    {
        return memory == Hardware::L1 ? by_panels && (on_950 || T::is_static)
                                      : memory != Hardware::UB || !on_950;
    }

    template <typename Matrix>
    __aicore__ Source source_of(uint64_t address, uint64_t extra, uint32_t lines,
                                uint32_t all_lines, uint32_t all_terms, bool across,
                                bool extra_across) const
    {
        constexpr bool data_is_part = is_part(GetPhyType(Matrix::pos));
        constexpr bool extra_is_part = is_part(extra_memory<Matrix>());
        all_lines = all_lines ? all_lines : lines;
        all_terms = all_terms ? all_terms : job.k;
        Source s = {address, extra, lines, job.k};
        s.terms_across = across != (Matrix::format == CubeFormat::COLUMN_MAJOR);
        s.all_lines = data_is_part ? all_lines : lines;
        s.all_terms = data_is_part ? all_terms : job.k;
        s.extra_terms_across = extra_across;
        s.extra_lines = extra_is_part ? all_lines : lines;
        s.extra_terms = extra_is_part ? all_terms : job.k;
        if (on_950 && PhyPosIsUB(Matrix::pos)) {
            s.all_lines = AlignUp(lines, s.terms_across ? 1 : per_block<typename Matrix::T>);
            s.all_terms = AlignUp(job.k, s.terms_across ? per_block<typename Matrix::T> : 1);
        }
        return s;
    }

    __aicore__ bool start()
    {
        job.fresh = false;
        if (int32_t(job.m) <= 0 || int32_t(job.n) <= 0 || int32_t(job.k) <= 0)
            op("trap", Rule::illegal_operand,
               "Matmul is to multiply {} by {} by {}, but each must be positive", int32_t(job.m),
               int32_t(job.k), int32_t(job.n));
        if (!depth_)
            op("trap", Rule::illegal_operand, "a Matmul object is used before it has a tiling");
        a_.start(source_of<A>(job.a, job.a_extra, job.m, origin.m, origin.ka, !job.transposes_a,
                              !job.transposes_scale_a));
        b_.start(source_of<B>(job.b, job.b_extra, job.n, origin.n, origin.kb, job.transposes_b,
                              job.transposes_scale_b));
        uint32_t down = DivCeil(job.m, tiling.baseM), across = DivCeil(job.n, tiling.baseN);
        bool rows_first = tiling.iterateOrder == 0;
        sweep_ = {0,
                  0,
                  0,
                  uint32_t(Std::max(rows_first ? tiling.stepN : tiling.stepM, 1)),
                  rows_first ? down : across,
                  rows_first ? across : down};
        first_term_ = 0;
        return true;
    }

    /* With partial output, each run of terms is a tile of its own. */
    __aicore__ bool advance()
    {
        if (is_finished())
            return false;
        if (T::config.isPartialOutput && (first_term_ += depth_) < job.k)
            return true;
        first_term_ = 0;
        return sweep_.advance();
    }

    /* Multiplying */

    __aicore__ void leave_unit_flags()
    {
        if (unit_flag_)
            hand_over<HardEvent::FIX_M>();
        unit_flag_ = false;
    }

    __aicore__ void take_sums(bool accumulate, bool unit_flag)
    {
        if (drained_ && !accumulate && two_sums_)
            exchange(sums_, other_sums_);
        drained_ = false;
        if (!unit_flag)
            leave_unit_flags();
        unit_flag_ = unit_flag;
        sums_.release.wait();
    }

    __aicore__ void load_bias()
    {
        constexpr int widens = __is_same(BiasT, half) ? 1 : __is_same(BiasT, bfloat16_t) ? 2 : 0;
        constexpr bool in_l1 = PhyPosIsL1(T::Bias::pos);
        uint64_t first = job.bias + tile_.column * sizeof(BiasT);
        if constexpr (!in_l1) {
            if (tiling.isBias <= 0)
                op("trap", Rule::illegal_operand, "SetBias needs a tiling whose isBias is 1");
            bias_released_.wait();
            copy_rows<BiasT>({bias_, 1}, first, 1, tile_.columns, tile_.columns);
            hand_over<HardEvent::MTE2_MTE1>();
        }
        WaitFlag<HardEvent::M_MTE1>(table_flag);
        uint32_t units = DivCeil(AlignUp(tile_.columns, side) * sizeof(BiasT), block << !on_950);
        op("copy_cbuf_to_bt", 0, in_l1 ? first : bias_, widens, 1, units, 0, 0);
        if constexpr (!in_l1)
            bias_released_.set();
    }

    __aicore__ void multiply(bool accumulate)
    {
        const uint32_t depth = depth_;
        const uint32_t end =
            T::config.isPartialOutput ? Std::min(first_term_ + depth, job.k) : job.k;
        bool biased = T::config.enableSetBias && job.has_bias && !accumulate && first_term_ == 0;
        if (biased)
            load_bias();
        Step step = {tile_,  sums_.address,         l0a_, l0b_, half_, halves_, unit_flag_,
                     biased, !biased && !accumulate};
        Run a = {}, b = {};
        for (uint32_t term = first_term_; term < end; term += depth) {
            if (term >= a.end)
                a = a_.fetch(step.tile.row, term, {info, job.data});
            if (term >= b.end)
                b = b_.fetch(step.tile.column, term, {info, job.data});
            take_step(step, a, b, term, Std::min(depth, end - term), end - term <= depth);
        }
        half_ = step.half;
    }

    __aicore__ void take_step(Step &s, Run &a, Run &b, uint32_t term, uint32_t terms, bool is_last)
    {
        uint32_t offset = s.half * (TOTAL_L0A_SIZE / 2);
        WaitFlag<HardEvent::M_MTE1>(s.half);
        if (!s.halves)
            WaitFlag<HardEvent::M_MTE1>(1);
        a_.load(s.l0a + offset, a, {s.tile.row, term, s.tile.rows, terms});
        b_.load(s.l0b + offset, b, {s.tile.column, term, s.tile.columns, terms});
        SetFlag<HardEvent::MTE1_M>(s.half);
        WaitFlag<HardEvent::MTE1_M>(s.half);
        mad(s, offset, terms, s.unit_flag ? 2 + is_last : 0, a.transposes);
        SetFlag<HardEvent::M_MTE1>(s.half);
        if (!s.halves)
            SetFlag<HardEvent::M_MTE1>(1);
        if (s.biased)
            SetFlag<HardEvent::M_MTE1>(table_flag);
        s.half ^= s.halves;
        s.biased = s.zeroed = false;
    }

    /* With one row, A2's mad would not take A to be in fractals. */
    __aicore__ static void mad(const Step &s, uint32_t offset, uint32_t terms, uint8_t unit_flag,
                               bool transposed)
    {
        using In = typename A::T;
        constexpr uint32_t ordered_by_hardware = 10; /* fractals */
        uint32_t rows = FeedA::is_flat || on_950 ? s.tile.rows : Std::max(s.tile.rows, 2U);
#if ASCSIM_950
        op<Sum, In>(scaled ? "mad_mx" : "mad", s.sums, s.l0a + offset, s.l0b + offset, rows,
                    scaled ? AlignUp(terms, scaled_terms) : terms, s.tile.columns, unit_flag, false,
                    s.biased, s.zeroed, 0, !FeedA::is_flat, b_type<In, typename B::T>());
#else
        static_assert(__is_same(In, typename B::T), "A and B must have the same element type");
        op<Sum, In>(HasSparseIndex<B>::value ? "mad_sp"
                    : __is_same(In, int4b_t) ? "mad_s4"
                                             : "mad",
                    s.sums, s.l0a + offset, s.l0b + offset, rows, terms, s.tile.columns, unit_flag,
                    __is_same(In, float) && transposed, s.biased, s.zeroed, 0);
#endif
        if (rows / side * (s.tile.columns / side) < ordered_by_hardware)
            pipe_barrier(PIPE_M);
    }

    FeedA a_;
    FeedB b_;
    Sweep sweep_ = {};
    Tile tile_;
    Sums sums_, other_sums_;
    uint64_t l0a_, l0b_, bias_, scales_;
    uint32_t depth_ = 0, first_term_, half_;
    bool halves_, two_sums_ = false, skipped_ = false, drained_ = false, unit_flag_ = false;
    Release<HardEvent::MTE1_MTE2> bias_released_;
};

} // namespace ascsim::mm

#endif
