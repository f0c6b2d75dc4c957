/* client.h - Matmul in mixed mode, as a vector core uses it. On the cube core the same object holds
 * the service, and its methods do nothing.
 *
 * Each method posts and waits as the vendor's does. On A2, C reaches UB by way of GM. */
#ifndef ASCSIM_ADV_API_MATMUL_CLIENT_H
#define ASCSIM_ADV_API_MATMUL_CLIENT_H

#include "channel.h"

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
        channel_.object = object;
        adopt(tiling);
    }

    std::conditional_t<on_cube, Service<T>, std::false_type> service;

    /* Settings that are posted at once */

    __aicore__ void Init(const TCubeTiling *tiling, TPipe * = nullptr)
    {
        adopt(tiling);
        HalfTiling halves[2];
        __builtin_memcpy(halves, &tiling_, sizeof halves);
        channel_.post(Ask::first_half, halves[0]);
        channel_.post(Ask::init, halves[1]);
    }

    __aicore__ void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k, n); }

    __aicore__ void SetOrgShape(int m, int n, int ka, int kb, int cColumns = 0)
    {
        channel_.post(Ask::origin, Origin{uint32_t(m), uint32_t(n), uint32_t(ka), uint32_t(kb),
                                          uint32_t(cColumns)});
    }

    __aicore__ void SetUserDefInfo(uint64_t info) { channel_.post(Ask::info, info); }

    __aicore__ void SetHF32(bool enable = false, int32_t rounding = 0)
    {
        channel_.post(Ask::hf32, Precision{enable, rounding});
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
        if (channel_.job.fresh)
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
        channel_.ask(w, tiles());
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
            channel_.ask(w);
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

    __aicore__ void WaitIterateAll() { channel_.await(on_950 && !PhyPosIsGM(T::C::pos)); }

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

    __aicore__ void WaitIterateBatch() { channel_.await(false); }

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

    __aicore__ Job &job() { return channel_.job; }

    __aicore__ void adopt(const TCubeTiling *tiling)
    {
        tiling_ = T::tiling(tiling);
        channel_.job = {};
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
            channel_.meet_master(w);
        } else if ASCEND_IS_AIV {
            if (!channel_.job.fresh && w.multiplies)
                report_no_inputs();
            if (T::batched && w.multiplies && !w.batches)
                op("unsupported", "IterateAll in mixed mode on matrices with a layout");
            channel_.ask(w, w.batches);
        }
        is_sync_ = Sync;
        if constexpr (Sync)
            channel_.await(w.position != TPosition::GM);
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
        channel_.ask(w);
        if (waits)
            channel_.await(target.position != TPosition::GM);
    }

    /* Waits for the next piece of the workspace, and gives its address. */
    __aicore__ uint64_t next_ready(uint64_t bytes)
    {
        if (fetched_ < most_answers)
            channel_.await(false);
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
        uint32_t deep = T::config.isPartialOutput ? DivCeil(channel_.job.k, tiling_.baseK) : 1;
        return DivCeil(channel_.job.m, tiling_.baseM) * DivCeil(channel_.job.n, tiling_.baseN) *
               deep;
    }

    TCubeTiling tiling_;
    Channel<T> channel_;
    uint64_t workspace_ = 0;
    uint32_t begun_ = 0, fetched_ = 0; /* tiles or batches of this product */
    bool is_sync_ = false, accumulates_ = false;
};

} // namespace ascsim::mm

#endif
