/* impl.h - MatmulImpl, the object that a cube core drives itself. Vector cores skip its work. */
#ifndef ASCSIM_ADV_API_MATMUL_IMPL_H
#define ASCSIM_ADV_API_MATMUL_IMPL_H

#include "batch.h"
#include "helpers.h"

namespace ascsim::mm {

__aicore__ inline void set_hf32(bool enable, int32_t rounding)
{
    SetHF32Mode(enable);
    SetHF32TransMode(rounding == 1);
}

__aicore__ inline void report_no_inputs()
{
    op("trap", Rule::illegal_operand,
       "this product has no inputs: SetTensorA or SetTensorB must come after the last product, and "
       "on a vector core of A2 after SetOrgShape");
}

template <typename T> class Direct : public Setters<Direct<T>, T> {
    using Out = typename T::Out;

public:
    __aicore__ Direct() {}

    __aicore__ void Init(const TCubeTiling *tiling, TPipe * = nullptr)
    {
        if ASCEND_IS_AIC {
            engine_.init(T::tiling(tiling));
            const TCubeTiling &t = engine_.tiling;
            bool whole = T::A::layout == LayoutMode::NORMAL &&
                         T::config.batchMode != BatchMode::BATCH_LESS_THAN_L1;
            SetBatchNum(whole ? t.ALayoutInfoB : t.BatchNum, whole ? t.BLayoutInfoB : t.BatchNum);
        }
    }

    __aicore__ void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }

    __aicore__ void SetOrgShape(int m, int n, int ka, int kb, int cColumns = 0)
    {
        engine_.origin = {uint32_t(m), uint32_t(n), uint32_t(ka), uint32_t(kb), uint32_t(cColumns)};
    }

    __aicore__ void SetBatchNum(int32_t a, int32_t b) { batch_ = {uint32_t(a), uint32_t(b)}; }
    __aicore__ void SetUserDefInfo(uint64_t info) { engine_.info = info; }
    __aicore__ void SetSubBlockIdx(uint8_t index) { engine_.subblock = index; }
    __aicore__ uint8_t GetSubBlockIdx() { return engine_.subblock; }
    __aicore__ void SetHF32(bool enable = false, int32_t rounding = 0)
    {
        set_hf32(enable, rounding);
    }

    /* Results are written one by one, and never wait in GM. */
    __aicore__ void SetNBatchOutNum(int32_t) {}
    template <typename U> __aicore__ void SetWorkspace(const __gm__ U *, int) {}
    template <typename U> __aicore__ void SetWorkspace(GlobalTensor<U> &) {}

    template <bool Sync = true> __aicore__ bool Iterate(bool accumulate = false)
    {
        if ASCEND_IS_AIC
            return engine_.next(accumulate, false);
        return false;
    }

    template <bool Sync = true, typename U>
    __aicore__ bool Iterate(bool accumulate, const LocalTensor<U> &sums)
    {
        if constexpr (PhyPosIsL0C(T::C::pos))
            engine_.use_sums(at(sums));
        return Iterate(accumulate);
    }

    template <bool Sync = true, template <typename> class Tensor>
    __aicore__ void GetTensorC(const Tensor<Out> &c, uint8_t atomic = 0, bool sequential = false)
    {
        if ASCEND_IS_AIC
            engine_.drain(target_of(c, atomic, sequential));
    }

    /* As in the vendor's class, the last three matter only when a vector core asks. */
    template <bool Sync = true, template <typename> class Tensor>
    __aicore__ void IterateAll(const Tensor<Out> &c, uint8_t atomic = 0, bool = false, bool = false,
                               bool = false)
    {
        if constexpr (on_cube && PhyPosIsL0C(T::C::pos)) {
            for (uint32_t offset = 0; Iterate(false, c[offset]);)
                offset += engine_.tile_area();
        } else if ASCEND_IS_AIC {
            if (engine_.is_finished())
                report_no_inputs();
            while (engine_.next(false, true))
                engine_.drain(target_of(c, atomic, false));
        }
    }

    template <template <typename> class Tensor>
    __aicore__ void IterateBatch(const Tensor<Out> &c, bool accumulate, uint8_t atomic,
                                 bool sequential, uint32_t strideA = 0, uint32_t strideB = 0,
                                 uint32_t = 0)
    {
        static_assert(T::batched, "IterateBatch needs matrix types with a layout");
        if ASCEND_IS_AIC
            run_batch(engine_, {batch_.a, batch_.b, strideA, strideB},
                      target_of(c, atomic, sequential), accumulate);
    }

    __aicore__ void End()
    {
        if ASCEND_IS_AIC
            engine_.end();
    }

private:
    friend Setters<Direct, T>;

    __aicore__ Job &job() { return engine_.job; }

    template <typename U> __aicore__ uint64_t accept(const LocalTensor<U> &tensor)
    {
        if (on_cube && memory_of(tensor) != Hardware::L1)
            op("trap", Rule::illegal_operand, "on a cube core, Matmul's inputs are in GM or L1");
        return at(tensor);
    }

    Engine<T> engine_;
    Batch batch_ = {};
};

} // namespace ascsim::mm

#define ASCSIM_MATMUL_PARAMETERS                                                            \
    typename A, typename B, typename C, typename Bias = C, const auto &Config = CFG_NORM,   \
                                                 typename Callbacks = MatmulCallBackFunc<>, \
                                                 MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)
#define ASCSIM_MATMUL_TRAITS \
    ascsim::mm::Traits<A, B, C, Bias, Config, Callbacks, MATMUL_POLICY<Config, void, A, B, C, Bias>>

namespace AscendC {

template <ASCSIM_MATMUL_PARAMETERS>
class MatmulImpl : public ascsim::mm::Direct<ASCSIM_MATMUL_TRAITS> {
public:
    __aicore__ MatmulImpl() {}
};

template <typename A, typename B, typename C, typename Bias, const auto &Given>
struct MatmulApiConfig {
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = Bias;
    static constexpr MatmulConfig Config = ToMatmulConfig(Given);
};

} // namespace AscendC

#endif
