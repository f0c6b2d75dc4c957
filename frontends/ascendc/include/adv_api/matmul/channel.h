/* channel.h - the requests, flags and answers of one Matmul object on a vector core.
 *
 * On A2 a wait holds the scalar unit. On the 950 it holds only the pipe that reads C, and flags
 * order what the message cannot: the writing of inputs by MTE3, and the reading of UB by V. */
#ifndef ASCSIM_ADV_API_MATMUL_CHANNEL_H
#define ASCSIM_ADV_API_MATMUL_CHANNEL_H

#include "server.h"

namespace ascsim::mm {

template <typename T> class Channel {
    static constexpr bool is_dual = T::config.enableMixDualMaster;

public:
    Job job = {};
    uint8_t object = 0;

    /* Of two that ask as one, the first posts. A post forgets the bias, and that inputs were set.
     */
    template <typename Body> __aicore__ void post(Ask what, const Body &body)
    {
        if constexpr (on_vector && !is_dual) {
            if (!T::paired || get_subblockid() == 0)
                sender.post(what, object, body);
            if (!on_950 || what != Ask::origin)
                job.fresh = job.has_bias = false;
        }
    }

    /* `pieces` are the tiles or batches that may each be answered. */
    __aicore__ void ask(Work w, uint32_t pieces = 1)
    {
        if ASCEND_IS_AIV {
            w.job = job;
            promise(w.answers == Answers::each ? Std::min(pieces, most_answers)
                                               : uint32_t(w.answers));
            if (job.fresh && w.multiplies) {
                supply_inputs(w.job);
                lent_l1_ = Inputs<T>::in_l1;
            }
            w.waits_for_ub = on_950 && w.drains && PhyPosIsUB(w.position);
            if (w.waits_for_ub)
                signal_cube<PIPE_V>(ub_free_flag(object));
            w.releases_l1 = w.ends && lent_l1_;
            if (w.releases_l1)
                sender.expect_l1_release();
            lent_l1_ &= !w.ends;
            post(Ask::work, w);
        }
    }

    __aicore__ void await(bool on_v)
    {
        if ASCEND_IS_AIV {
            uint16_t id =
                is_dual && !on_950 ? object : answer_flag(object, T::paired ? 0 : get_subblockid());
            if (on_950 && on_v)
                await_signal<PIPE_V>(id);
            else
                await_signal<PIPE_MTE2>(id);
            awaited_++;
            awaited_on_v_ = on_v;
        }
    }

    __aicore__ void meet_master(const Work &w)
    {
        promise(uint32_t(w.answers));
        if constexpr (!on_950)
            signal_cube<PIPE_MTE3>(met_flag);
        else if (w.position != TPosition::GM)
            signal_cube<PIPE_V>(ub_free_flag(object));
        if constexpr (Inputs<T>::in_gm)
            signal_cube<PIPE_MTE3>(gm_flag);
    }

private:
    template <typename Matrix>
    static constexpr bool is_in_ub =
        PhyPosIsUB(Matrix::pos) || extra_memory<Matrix>() == Hardware::UB;

    template <typename Matrix>
    __aicore__ static void stage(uint64_t &data, uint64_t &scales, uint32_t lines, uint32_t terms,
                                 bool terms_across)
    {
        using In = typename Matrix::T;
        uint32_t rows = terms_across ? lines : terms, columns = terms_across ? terms : lines;
        if constexpr (PhyPosIsUB(Matrix::pos))
            data = sender.stage(
                data, bytes_of<In>(AlignUp(columns, per_block<In>) *
                                   AlignUp(rows, Matrix::format == CubeFormat::NZ ? side : 1)));
        if constexpr (extra_memory<Matrix>() == Hardware::UB) {
            if (Matrix::scaleFormat != CubeFormat::NZ)
                op("unsupported", "Matmul with scales in UB that are not NZ");
            scales =
                sender.stage(scales, DivCeil(lines, side) * DivCeil(terms, scaled_terms) * block);
        }
    }

    /* The 950 reads its inputs in UB only now. */
    __aicore__ void supply_inputs(Job &sent) const
    {
        if constexpr (T::paired)
            signal_cube<on_950 ? PIPE_S : PIPE_MTE3>(met_flag);
        if constexpr (Inputs<T>::in_gm)
            signal_cube<PIPE_MTE3>(gm_flag);
        if constexpr (Inputs<T>::on_chip) {
            bool bias_in_ub = PhyPosIsUB(T::Bias::pos) && sent.has_bias;
            if ((is_in_ub<typename T::A> || is_in_ub<typename T::B> || bias_in_ub) &&
                (T::batched || T::paired))
                op("unsupported", "Matmul on the 950 with batched or shared inputs from UB");
            stage<typename T::A>(sent.a, sent.a_extra, sent.m, sent.k, !sent.transposes_a);
            stage<typename T::B>(sent.b, sent.b_extra, sent.n, sent.k, sent.transposes_b);
            if (bias_in_ub)
                sent.bias = sender.stage(sent.bias, sent.n * sizeof(typename T::Bias::T));
            signal_cube<PIPE_MTE3>(l1_flag);
        }
        sender.end_group();
    }

    /* The 950's scalar unit does not wait for answers, so only the depth of its queues keeps their
     * counter from running over. This stands in for that. */
    __aicore__ void promise(uint32_t answers)
    {
        if (on_950 && answers && awaited_ && unknown_ + answers > most_answers) {
            if (awaited_on_v_)
                hand_over<HardEvent::V_S>();
            else
                hand_over<HardEvent::MTE2_S>();
            unknown_ -= Std::min(awaited_, unknown_);
            awaited_ = 0;
        }
        unknown_ += answers;
    }

    uint32_t unknown_ = 0, awaited_ = 0; /* answers that S has not seen, and the waits for them */
    bool lent_l1_ = false, awaited_on_v_ = false;
};

} // namespace ascsim::mm

#endif
