/* client.h - Matmul in mixed mode, as a vector core uses it. On the cube core the same object holds
 * the service, and its methods do nothing.
 *
 * Each method posts and waits as the vendor's does. On A2 a wait holds the scalar unit, and UB is
 * reached through GM. On the 950 it holds only the pipe that reads C: MTE2, or V if C is in UB. */
#ifndef ASCSIM_ADV_API_MATMUL_CLIENT_H
#define ASCSIM_ADV_API_MATMUL_CLIENT_H

#include "server.h"

namespace ascsim::mm {

template <typename T> class Client : public Setters<Client<T>, T> {
    using Out = typename T::Out;
    using Global = GlobalTensor<Out>;
    using Local = LocalTensor<Out>;

public:
    static constexpr bool is_dual = T::config.enableMixDualMaster;

    __aicore__ Client() {}

    /* For REGIST_MATMUL_OBJ. */
    __aicore__ void enrol(uint8_t object, const TCubeTiling *tiling)
    {
        if ASCEND_IS_AIC
            service.open(object, tiling);
        object_ = object;
        adopt(tiling);
    }

    std::conditional_t<on_cube, Service<T>, std::false_type> service;

    /* Settings that are posted at once */

    __aicore__ void Init(const TCubeTiling *tiling, TPipe * = nullptr)
    {
        adopt(tiling);
        HalfTiling halves[2];
        __builtin_memcpy(halves, &tiling_, sizeof halves);
        post(Ask::first_half, halves[0]);
        post(Ask::init, halves[1]);
    }

    __aicore__ void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k, n); }

    __aicore__ void SetOrgShape(int m, int n, int ka, int kb, int cColumns = 0)
    {
        post(Ask::origin,
             Origin{uint32_t(m), uint32_t(n), uint32_t(ka), uint32_t(kb), uint32_t(cColumns)});
    }

    __aicore__ void SetUserDefInfo(uint64_t info) { post(Ask::info, info); }

    __aicore__ void SetHF32(bool enable = false, int32_t rounding = 0)
    {
        post(Ask::hf32, Precision{enable, rounding});
    }

    template <typename U> __aicore__ void SetWorkspace(const __gm__ U *address, int)
    {
        workspace_ = (uint64_t)address;
    }

    template <typename U> __aicore__ void SetWorkspace(const GlobalTensor<U> &tensor)
    {
        workspace_ = at(tensor);
    }

    /* Tile by tile */

    template <bool Sync = true> __aicore__ bool Iterate(bool accumulate = false)
    {
        static_assert(!is_dual, "enableMixDualMaster allows only IterateAll");
        if (!on_vector || (T::paired && !on_950))
            return false;
        if (job_.fresh)
            begun_ = fetched_ = 0;
        else if (++begun_ >= tiles() || !Sync)
            return begun_ < tiles();
        if (!Sync && !workspace_ && !on_950)
            op("trap", Rule::illegal_operand, "Iterate<false> needs SetWorkspace");

        Work w = {};
        w.multiplies = true;
        w.accumulates = accumulates_ = accumulate;
        if (!Sync && workspace_) {
            w = whole({workspace_, TPosition::GM, 0, true}, Answers::each);
            w.accumulates = accumulate;
        }
        is_sync_ = Sync;
        ask(w, tiles());
        return true;
    }

    template <bool Sync = true, typename U> __aicore__ bool Iterate(bool, const LocalTensor<U> &)
    {
        op("trap", Rule::illegal_operand,
           "Iterate into the kernel's own L0C needs ASCENDC_CUBE_ONLY");
        return false;
    }

    template <bool Sync = true>
    __aicore__ void GetTensorC(const Global &c, uint8_t atomic = 0, bool sequential = false)
    {
        if (!is_sync_ && workspace_)
            op("trap", Rule::illegal_operand, "after Iterate<false>, C is in the workspace");
        take_tile(target_of(c, atomic, sequential), Sync || !is_sync_);
    }

    template <bool Sync = true, bool Pads = false>
    __aicore__ void GetTensorC(const Local &c, uint8_t = 0, bool sequential = false,
                               uint32_t height = 0, uint32_t width = 0, uint32_t srcGap = 0,
                               uint32_t dstGap = 0)
    {
        bool is_ready = !is_sync_ && workspace_;
        uint32_t bytes = is_ready || sequential ? fetched_bytes(c) : c.GetLength();
        uint64_t gm = is_ready ? next_ready(tile_bytes()) : 0;
        if (!is_ready) {
            Target target = target_for(c, bytes, sequential);
            take_tile(target, true);
            if (target.position != TPosition::GM)
                return;
            gm = target.address;
        }
        if constexpr (Pads)
            DataCopyPad(c, global_at<Out>(gm),
                        DataCopyParams(height, width * sizeof(Out), srcGap, dstGap),
                        DataCopyPadParams(true, 0, AlignUp(width, per_block<Out>) - width, 0));
        else
            fetch(c, gm, bytes);
        WaitGetTensorC();
    }

    template <bool Sync = true>
    __aicore__ void GetTensorC(const Global &gm, const Local &c, uint8_t atomic = 0,
                               bool sequential = false)
    {
        GetTensorC<Sync>(gm, atomic, sequential);
        fetch(c, at(gm), c.GetLength());
        WaitGetTensorC();
    }

    template <bool Sync = true> __aicore__ Global GetTensorC(uint8_t = 0, bool = false)
    {
        return global_at<Out>(next_ready(tile_bytes()), tile_bytes() / sizeof(Out));
    }

    __aicore__ void AsyncGetTensorC(const Local &c)
    {
        fetch(c, next_ready(tile_bytes()), fetched_bytes(c));
    }

    __aicore__ void WaitGetTensorC() { hand_over<HardEvent::MTE2_V>(); }

    __aicore__ void End()
    {
        Work w = {};
        w.ends = true;
        if (is_sync_ && !is_dual)
            ask(w);
    }

    /* All at once */

    template <bool Sync = true>
    __aicore__ void IterateAll(const Global &c, uint8_t atomic = 0, bool sequential = false,
                               bool waited = false, bool pretends = false)
    {
        Work w = whole(target_of(c, atomic, sequential), answered(Sync || waited));
        if (pretends && (T::A::ibShare || T::B::ibShare))
            w.multiplies = w.drains = w.goes_on = false;
        run<Sync>(w);
    }

    template <bool Sync = true>
    __aicore__ void IterateAll(const Local &c, uint8_t = 0, bool = false, bool waited = false)
    {
        static_assert(on_950 || Sync,
                      "on A2, IterateAll into a local tensor cannot be asynchronous");
        run_into<Sync>(c, whole(target_for(c, c.GetLength(), false), answered(Sync || waited)));
    }

    __aicore__ void WaitIterateAll() { await(on_950 && !PhyPosIsGM(T::C::pos)); }

    /* Batches */

    template <bool Sync = true, bool Waited = false>
    __aicore__ void IterateBatch(const Global &c, uint32_t batchA, uint32_t batchB, bool sequential,
                                 uint32_t strideA = 0, uint32_t strideB = 0, uint32_t = 0,
                                 bool accumulate = false, uint8_t atomic = 0)
    {
        run<Sync>(batches(target_of(c, atomic, sequential), answered(Sync || Waited), 1,
                          {batchA, batchB, strideA, strideB}, accumulate));
    }

    template <bool Sync = true>
    __aicore__ void IterateBatch(const Local &c, uint32_t batchA, uint32_t batchB, bool sequential,
                                 uint32_t strideA = 0, uint32_t strideB = 0, uint32_t = 0,
                                 bool accumulate = false, uint8_t = 0)
    {
        run_into<Sync>(c, batches(target_for(c, c.GetLength(), sequential), answered(Sync), 1,
                                  {batchA, batchB, strideA, strideB}, accumulate));
    }

    template <bool Sync = true, bool Waited = false>
    __aicore__ void IterateNBatch(uint32_t loops, uint32_t batchA, uint32_t batchB, bool sequential,
                                  uint32_t strideA = 0, uint32_t strideB = 0, uint32_t = 0,
                                  bool accumulate = false, uint8_t atomic = 0)
    {
        if (on_vector && (!T::config.isNBatch || !workspace_))
            op("trap", Rule::illegal_operand, "IterateNBatch needs isNBatch and SetWorkspace");
        fetched_ = 0;
        run<Sync>(batches({workspace_, TPosition::GM, atomic, sequential},
                          Sync || Waited ? Answers::last : Answers::each, loops,
                          {batchA, batchB, strideA, strideB}, accumulate));
    }

    __aicore__ void WaitIterateBatch() { await(false); }

    template <bool Sync = true>
    __aicore__ Global GetBatchTensorC(uint32_t batchA, uint32_t batchB, bool = false)
    {
        uint64_t size =
            uint64_t(Std::max(batchA, batchB)) * tiling_.singleCoreM * tiling_.singleCoreN;
        return global_at<Out>(next_ready(size * sizeof(Out)), size);
    }

    /* Interleaved results keep their pitch in UB. */
    template <bool Sync = true>
    __aicore__ void GetBatchTensorC(const Local &c, uint32_t batchA, uint32_t batchB, bool = false)
    {
        Layouts<T> layouts(tiling_);
        uint32_t results = layouts.results({batchA, batchB});
        uint32_t bytes = results * result_stride<T>(tiling_) * sizeof(Out);
        uint64_t offset = layouts.c.offset(uint64_t(fetched_) * results),
                 gm = next_ready(0) + offset;
        if constexpr (Axes<typename T::C>::interleaved) {
            uint32_t gap = (layouts.c.pitch() * sizeof(Out) - bytes) / block;
            DataCopy(c, global_at<Out>(gm),
                     DataCopyParams(tiling_.singleCoreM, bytes / block, gap, gap));
        } else {
            fetch(c, gm, bytes);
        }
        WaitGetTensorC();
    }

    template <bool Sync = true, typename... Args> __aicore__ auto GetBatchC(const Args &...args)
    {
        return GetBatchTensorC(args...);
    }

private:
    friend Setters<Client, T>;

    __aicore__ Job &job() { return job_; }

    __aicore__ void adopt(const TCubeTiling *tiling)
    {
        tiling_ = T::tiling(tiling);
        job_ = {};
        this->SetSingleShape(tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK);
        workspace_ = 0;
    }

    template <typename U> __aicore__ uint64_t accept(const LocalTensor<U> &tensor)
    {
        if (is_dual)
            op("trap", Rule::illegal_operand, "enableMixDualMaster allows only inputs in GM");
        if (!on_vector || on_950 || memory_of(tensor) != Hardware::UB)
            return at(tensor);
        hand_over<HardEvent::V_MTE3>();
        return sender.stage(at(tensor), tensor.GetLength());
    }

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
    __aicore__ void supply_inputs(Job &job) const
    {
        if constexpr (T::paired)
            signal_cube<on_950 ? PIPE_S : PIPE_MTE3>(met_flag);
        if constexpr (Inputs<T>::in_gm)
            signal_cube<PIPE_MTE3>(gm_flag);
        if constexpr (Inputs<T>::on_chip) {
            if (Inputs<T>::in_ub && (T::batched || T::paired))
                op("unsupported", "Matmul on the 950 with batched or shared inputs from UB");
            stage<typename T::A>(job.a, job.a_extra, job.m, job.k, !job.transposes_a);
            stage<typename T::B>(job.b, job.b_extra, job.n, job.k, job.transposes_b);
            if (PhyPosIsUB(T::Bias::pos) && job.has_bias)
                job.bias = sender.stage(job.bias, job.n * sizeof(typename T::Bias::T));
            signal_cube<PIPE_MTE3>(l1_flag);
        }
        sender.end_group();
    }

    /* Of two that ask as one, the first posts. A post forgets the bias, and that inputs were set.
     */
    template <typename Body> __aicore__ void post(Ask what, const Body &body)
    {
        if constexpr (on_vector && !is_dual) {
            if (!T::paired || get_subblockid() == 0)
                sender.post(what, object_, body);
            if (!on_950 || what != Ask::origin)
                job_.fresh = job_.has_bias = false;
        }
    }

    /* `pieces` are the tiles or batches that may each be answered. */
    __aicore__ void ask(Work w, uint32_t pieces = 1)
    {
        if ASCEND_IS_AIV {
            w.job = job_;
            promise(w.answers == Answers::each ? Std::min(pieces, most_answers)
                                               : uint32_t(w.answers));
            if (job_.fresh && w.multiplies) {
                supply_inputs(w.job);
                lent_l1_ = Inputs<T>::in_l1;
            }
            w.waits_for_ub = on_950 && w.drains && PhyPosIsUB(w.position);
            if (w.waits_for_ub)
                signal_cube<PIPE_V>(ub_free_flag(object_));
            w.releases_l1 = w.ends && lent_l1_;
            if (w.releases_l1)
                sender.expect_l1_release();
            lent_l1_ &= !w.ends;
            post(Ask::work, w);
        }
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

    __aicore__ void await(bool on_v)
    {
        if ASCEND_IS_AIV {
            uint16_t id = is_dual && !on_950
                              ? object_
                              : answer_flag(object_, T::paired ? 0 : get_subblockid());
            if (on_950 && on_v)
                await_signal<PIPE_V>(id);
            else
                await_signal<PIPE_MTE2>(id);
            awaited_++;
            awaited_on_v_ = on_v;
        }
    }

    static constexpr Answers answered(bool is) { return is ? Answers::last : Answers::none; }

    __aicore__ static Work towards(Target target, Answers answers)
    {
        Work w = {};
        w.c = target.address, w.position = target.position;
        w.atomic = target.atomic, w.sequential = target.sequential;
        w.answers = answers;
        w.drains = true;
        return w;
    }

    __aicore__ static Work whole(Target target, Answers answers)
    {
        Work w = towards(target, answers);
        w.multiplies = w.goes_on = w.ends = true;
        return w;
    }

    __aicore__ static Work batches(Target target, Answers answers, uint32_t count, Batch batch,
                                   bool accumulate)
    {
        static_assert(T::batched, "batches need matrix types with a layout");
        Work w = whole(target, answers);
        w.batches = count, w.batch = batch, w.accumulates = accumulate;
        return w;
    }

    __aicore__ Target target_for(const Local &c, uint32_t bytes, bool sequential) const
    {
        if (!on_vector || on_950 || memory_of(c) != Hardware::UB)
            return {c.GetPhyAddr(), TPosition(c.GetPosition()), 0, sequential};
        return {sender.make_room(bytes), TPosition::GM, 0, sequential};
    }

    template <bool Sync> __aicore__ void run(const Work &w)
    {
        if constexpr (on_vector && is_dual) {
            meet_master(w);
        } else if ASCEND_IS_AIV {
            if (!job_.fresh && w.multiplies)
                op("trap", Rule::illegal_operand,
                   "this product has no inputs: SetTensorA or SetTensorB must come after the last "
                   "product, and after SetOrgShape");
            if (T::batched && w.multiplies && !w.batches)
                op("unsupported", "IterateAll in mixed mode on matrices with a layout");
            ask(w, w.batches);
        }
        is_sync_ = Sync;
        if constexpr (Sync)
            await(w.position != TPosition::GM);
    }

    __aicore__ void meet_master(const Work &w)
    {
        promise(uint32_t(w.answers));
        if constexpr (!on_950)
            signal_cube<PIPE_MTE3>(met_flag);
        else if (w.position != TPosition::GM)
            signal_cube<PIPE_V>(ub_free_flag(object_));
        if constexpr (Inputs<T>::in_gm)
            signal_cube<PIPE_MTE3>(gm_flag);
    }

    template <bool Sync> __aicore__ void run_into(const Local &c, const Work &w)
    {
        run<Sync>(w);
        if (Sync && w.position == TPosition::GM) {
            fetch(c, w.c, c.GetLength());
            WaitGetTensorC();
        }
    }

    /* Without a workspace, the 950's Iterate<false> has the cube core stay one tile ahead. */
    __aicore__ void take_tile(Target target, bool waits)
    {
        Work w = towards(target, answered(waits));
        if (!is_sync_) {
            w.ends = ++fetched_ >= tiles();
            w.multiplies = !w.ends;
            w.accumulates = accumulates_;
        }
        ask(w);
        if (waits)
            await(target.position != TPosition::GM);
    }

    /* Waits for the next piece of the workspace, and gives its address. */
    __aicore__ uint64_t next_ready(uint64_t bytes)
    {
        if (fetched_ < most_answers)
            await(false);
        return workspace_ + fetched_++ * bytes;
    }

    __aicore__ static void fetch(const Local &c, uint64_t gm, uint32_t bytes)
    {
        DataCopy(c, global_at<Out>(gm), DataCopyParams(1, bytes / block, 0, 0));
    }

    __aicore__ uint32_t tile_bytes() const { return tiling_.baseM * tiling_.baseN * sizeof(Out); }
    __aicore__ uint32_t fetched_bytes(const Local &c) const
    {
        return Std::min(c.GetLength(), tile_bytes());
    }

    __aicore__ uint32_t tiles() const
    {
        uint32_t deep = T::config.isPartialOutput ? DivCeil(job_.k, tiling_.baseK) : 1;
        return DivCeil(job_.m, tiling_.baseM) * DivCeil(job_.n, tiling_.baseN) * deep;
    }

    TCubeTiling tiling_;
    Job job_ = {};
    uint64_t workspace_ = 0;
    uint32_t begun_ = 0, fetched_ = 0; /* tiles or batches of this product */
    uint32_t unknown_ = 0,
             awaited_ = 0; /* answers that the scalar unit has not seen, and of those */
    uint8_t object_ = 0;
    bool is_sync_ = false, accumulates_ = false, lent_l1_ = false, awaited_on_v_ = false;
};

} // namespace ascsim::mm

#endif
