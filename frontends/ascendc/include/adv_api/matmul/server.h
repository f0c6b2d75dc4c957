/* server.h - the cube core's end of mixed mode: it does what its vector cores ask until they quit.
 *
 * They take turns, but one that steps through a product tile by tile keeps the core until it asks
 * for something else. Answers are cross-core flags on FIX. */
#ifndef ASCSIM_ADV_API_MATMUL_SERVER_H
#define ASCSIM_ADV_API_MATMUL_SERVER_H

#include "impl.h"

namespace ascsim::mm {

/* Which tiles or batches are answered. A counter holds 15, so of many only the first 13 are. */
enum class Answers : uint8_t { none, last, each };
inline constexpr uint32_t most_answers = 14;

/* The body of Ask::work. */
struct Work {
    Job job;
    Batch batch;
    uint64_t c;
    uint32_t batches;
    TPosition position;
    uint8_t atomic;
    Answers answers;
    bool drains : 1, multiplies : 1; /* a tile, in that order unless it goes on */
    bool goes_on : 1, ends : 1;
    bool accumulates : 1, sequential : 1;
    bool waits_for_ub : 1, releases_l1 : 1; /* on the 950 */
};

struct Precision {
    bool hf32;
    int32_t rounding;
};

struct HalfTiling {
    int32_t fields[sizeof(TCubeTiling) / sizeof(int32_t) / 2];
};

/* The flags that an object has to itself. */
constexpr uint16_t answer_flag(uint32_t object, uint32_t who)
{
    return on_950 ? 1 + object : 2 * object + who;
}

constexpr uint16_t ub_free_flag(uint32_t object)
{
    return 2 + object;
}

/* Whether a vector core of the 950 writes that input to this memory, and so must say when. */
template <typename Matrix> constexpr bool is_filled(Hardware memory)
{
    auto fills = [&](TPosition position, TPosition source) {
        return GetPhyType(position) == memory && (memory == Hardware::UB || PhyPosIsUB(source));
    };
    if constexpr (HasScalePosition<Matrix>::value)
        if (fills(Matrix::scalePosition, Matrix::srcScalePos))
            return true;
    return on_950 && fills(Matrix::pos, Matrix::srcPos);
}

template <typename T> constexpr bool has_filled(Hardware memory)
{
    return is_filled<typename T::A>(memory) || is_filled<typename T::B>(memory) ||
           is_filled<typename T::Bias>(memory);
}

template <typename T> struct Inputs {
    static constexpr bool in_gm = has_filled<T>(Hardware::GM), in_l1 = has_filled<T>(Hardware::L1);
    static constexpr bool in_ub = has_filled<T>(Hardware::UB), on_chip = in_l1 || in_ub;
};

inline constexpr uint32_t both = 2; /* vector cores */

template <pipe_t Pipe> __aicore__ inline void signal_vector(uint16_t id, uint32_t who)
{
    if (on_950 && vector_cores() == 2) {
        if constexpr (on_950 && has_pipe(Pipe)) {
            if (who == both) {
                op("set_intra_block", Pipe, id);
                op("set_intra_block", Pipe, id + 16);
            } else {
                op("set_intra_block", Pipe, id + 16 * who, Pipe == PIPE_FIX);
            }
        }
    } else if (who == both) {
        op("ffts_cross_core_sync", Pipe, 2, id);
    } else if (who == 0) {
        op("ffts_cross_core_sync", Pipe, 2, id, 1);
    } else {
        op("ffts_cross_core_sync", Pipe, 2, id, 2);
    }
}

template <pipe_t Pipe> __aicore__ inline void await_vector(uint16_t id, uint32_t who)
{
    await_signal<Pipe>(id, who % both);
    if (on_950 && who == both && vector_cores() == 2)
        await_signal<Pipe>(id, 1);
}

/* One object, with an engine for each vector core. */
template <typename T> class Service {
public:
    __aicore__ void open(uint8_t object, const TCubeTiling *tiling)
    {
        object_ = object;
#pragma nounroll
        for (uint32_t who = 0; who < 2; who++) {
            engines_[who].subblock = who;
            if (tiling || T::is_static)
                engines_[who].init(T::tiling(tiling));
        }
    }

    /* Whether that vector core keeps the cube core. */
    __aicore__ bool serve(const Message &message, uint32_t who)
    {
        Engine<T> &engine = engines_[who];
        switch (message.ask) {
        case Ask::first_half:
        case Ask::init:
            __builtin_memcpy((HalfTiling *)&engine.tiling + (message.ask == Ask::init),
                             message.body, sizeof(HalfTiling));
            if (message.ask == Ask::init)
                engine.init(engine.tiling);
            return false;
        case Ask::origin:
            engine.origin = message.as<Origin>();
            return false;
        case Ask::info:
            engine.info = message.body[0];
            return false;
        case Ask::hf32:
            set_hf32(message.as<Precision>().hf32, message.as<Precision>().rounding);
            return false;
        default:
            return work(engine, message.as<Work>(), T::paired ? both : who);
        }
    }

private:
    __aicore__ void answer(uint32_t who) const
    {
        signal_vector<PIPE_FIX>(answer_flag(object_, who % both), who);
    }

    __aicore__ void await_inputs(uint32_t who) const
    {
        if constexpr (T::paired)
            await_vector<PIPE_S>(met_flag, both);
        if constexpr (Inputs<T>::in_gm)
            await_vector<PIPE_MTE2>(gm_flag, who);
        if constexpr (Inputs<T>::on_chip) {
            await_vector<PIPE_MTE2>(l1_flag, who);
            hand_over<HardEvent::MTE2_MTE1>();
        }
    }

    __aicore__ bool work(Engine<T> &engine, const Work &w, uint32_t who)
    {
        if (w.job.fresh && w.multiplies) {
            await_inputs(who);
            if (unfinished_ && unfinished_ != &engine)
                unfinished_->end();
            engine.job = w.job;
            if (!on_950 && !T::config.enableReuse && w.job.data)
                dcci((__gm__ void *)w.job.data, SINGLE_CACHE_LINE);
        }
        if (w.waits_for_ub)
            await_vector<PIPE_FIX>(ub_free_flag(object_), who);
        uint32_t count = T::batched ? run_batches(engine, w, who) : run_tiles(engine, w, who);
        if (w.answers == Answers::last || (w.answers == Answers::each && count >= most_answers))
            answer(who);
        if (on_950 && PhyPosIsL1(T::C::pos) && w.drains)
            hand_over<HardEvent::FIX_MTE1>();
        if (w.ends)
            engine.end();
        if (w.releases_l1)
            signal_vector<PIPE_MTE1>(l1_flag, who);
        unfinished_ = w.ends ? nullptr : &engine;
        return !w.ends;
    }

    __aicore__ void count_one(uint32_t &count, const Work &w, uint32_t who) const
    {
        if (++count < most_answers && w.answers == Answers::each)
            answer(who);
    }

    __aicore__ uint32_t run_tiles(Engine<T> &engine, const Work &w, uint32_t who)
    {
        uint32_t count = 0;
        if constexpr (!T::batched) {
            Target target = {w.c, w.position, w.atomic, w.sequential};
            uint64_t bytes = engine.tiling.baseM * engine.tiling.baseN * sizeof(typename T::Out);
            for (bool drains = w.drains && !w.goes_on;; drains = true) {
                if (drains) {
                    engine.drain(target);
                    count_one(count, w, who);
                    target.address += w.sequential ? bytes : 0;
                }
                if (!w.multiplies || !engine.next(w.accumulates, w.goes_on) || !w.goes_on)
                    break;
            }
        }
        return count;
    }

    __aicore__ uint32_t run_batches(Engine<T> &engine, const Work &w, uint32_t who)
    {
        uint32_t count = 0;
        if constexpr (T::batched) {
            Layouts<T> layouts(engine.tiling);
            while (count < w.batches) {
                uint64_t results = uint64_t(count) * layouts.results(w.batch);
                engine.job = w.job;
                engine.job.a += count ? layouts.a.offset(uint64_t(count) * w.batch.a) : 0;
                engine.job.b += count ? layouts.b.offset(uint64_t(count) * w.batch.b) : 0;
                engine.job.bias += results * layouts.c.d * sizeof(typename T::Bias::T);
                uint64_t c = w.c + (count ? layouts.c.offset(results) : 0);
                run_batch(engine, w.batch, {c, w.position, w.atomic, w.sequential}, w.accumulates);
                count_one(count, w, who);
            }
        }
        return count;
    }

    Engine<T> engines_[2], *unfinished_ = nullptr;
    uint8_t object_;
};

__aicore__ inline void serve_copy(const Message &message, uint32_t who)
{
    CopyToL1 c = message.as<CopyToL1>();
    auto as = [&](auto element, const auto &params) {
        using Element = decltype(element);
        DataCopy(local_at<Element>(c.dst, TPosition::A1), global_at<Element>(c.src), params);
    };
    if constexpr (on_950)
        await_vector<PIPE_MTE2>(gm_flag, who);
    if (message.ask == Ask::copy)
        as(int8_t(), c.bursts);
    else if (c.element_bytes == 1)
        as(int8_t(), c.matrices);
    else if (c.element_bytes == 2)
        as(half(), c.matrices);
    else
        as(float(), c.matrices);
    hand_over<HardEvent::MTE2_MTE1>();
}

/* Hands out the messages of both mailboxes. */
class Receiver {
public:
    __aicore__ Receiver(uint64_t workspace) : workspace_(workspace), clients_(vector_cores())
    {
        if (clients_ == 0)
            op("trap", Rule::illegal_operand,
               "Matmul waits for vector cores, but this kernel has none; define ASCENDC_CUBE_ONLY");
        for (uint32_t who = 0; who < clients_; who++) {
            box(who).write(Mailbox::sent, 0);
            box(who).write(Mailbox::taken, 0);
        }
        dsb(DSB_ALL);
        signal_vector<on_950 ? PIPE_FIX : PIPE_MTE3>(opened_flag, both);
    }

    __aicore__ bool is_open() const { return clients_ > 0; }

    /* Waits for a message, and says whose it is. */
    __aicore__ uint32_t receive(Message &message)
    {
        uint32_t first = turn_, second = kept_ || clients_ == 1 ? first : 1 - first;
        Mailbox first_box = box(first), second_box = box(second);
        uint32_t first_taken = taken(first), second_taken = taken(second);
        bool from_first, from_second;
        do {
            from_first = first_box.read(Mailbox::sent) != first_taken;
            from_second = second_box.read(Mailbox::sent) != second_taken;
        } while (!(from_first | from_second));
        turn_ = from_first ? first : second;
        read(message, box(turn_).slot(taken(turn_)));
        return turn_;
    }

    /* Ends the turn of the message last received. */
    __aicore__ void finish(Ask ask, bool keeps)
    {
        taken_ += uint64_t(1) << 32 * turn_;
        if (ask == Ask::fence)
            hand_over<HardEvent::MTE2_S>();
        if (ask == Ask::fence || taken(turn_) % (Mailbox::slots / 4) == 0 || on_950) {
            if constexpr (!on_950)
                dsb(DSB_DDR);
            box(turn_).write(Mailbox::taken, taken(turn_));
        }
        kept_ = keeps || (kept_ && ask == Ask::fence);
        if (!kept_ && clients_ == 2)
            turn_ = 1 - turn_;
        clients_ -= ask == Ask::quit;
    }

private:
    __aicore__ Mailbox box(uint32_t who) const { return Mailbox::of(workspace_, who); }
    __aicore__ uint32_t taken(uint32_t who) const { return taken_ >> 32 * who; }

    __aicore__ static void read(Message &message, uint64_t slot)
    {
        constexpr uint32_t line_words = 8;
        uint64_t words[Mailbox::words];
#pragma unroll
        for (uint32_t i = 0; i < Mailbox::words; i++) {
            if (!on_950 && i % line_words == 0)
                dcci((__gm__ void *)(slot + 8 * i), SINGLE_CACHE_LINE);
            words[i] = op<uint64_t>(on_950 ? "ld_ssb" : "ld", slot + 8 * i);
        }
        __builtin_memcpy(&message, words, sizeof message);
    }

    uint64_t workspace_, taken_ = 0; /* a count in each half */
    uint32_t clients_, turn_ = 0;
    bool kept_ = false;
};

/* With enableMixDualMaster the cube core runs the kernel's own code, and meets its vector cores
 * only around IterateAll. */
template <typename T> class DualMaster : public Direct<T> {
public:
    static constexpr bool is_dual = true;

    __aicore__ void enrol(uint8_t object, const TCubeTiling *tiling)
    {
        object_ = object;
        if (tiling || T::is_static)
            this->Init(tiling);
    }

    template <bool Sync = true, template <typename> class Tensor>
    __aicore__ void IterateAll(const Tensor<typename T::Out> &c, uint8_t atomic = 0, bool = false,
                               bool waited = false, bool = false)
    {
        if constexpr (!on_950)
            await_vector<PIPE_S>(met_flag, both);
        else if constexpr (!__is_same(Tensor<half>, GlobalTensor<half>))
            await_vector<PIPE_FIX>(ub_free_flag(object_), both);
        if constexpr (Inputs<T>::in_gm)
            await_vector<PIPE_MTE2>(gm_flag, both);
        Direct<T>::IterateAll(c, atomic);
        if (Sync || waited)
            signal_vector<PIPE_FIX>(on_950 ? answer_flag(object_, 0) : object_, both);
        this->End();
    }

    __aicore__ void WaitIterateAll() {}

private:
    uint8_t object_;
};

} // namespace ascsim::mm

#endif
