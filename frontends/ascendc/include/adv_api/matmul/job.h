/* job.h - what a Matmul object is asked to multiply, and the setters that say so. */
#ifndef ASCSIM_ADV_API_MATMUL_JOB_H
#define ASCSIM_ADV_API_MATMUL_JOB_H

#include "feed.h"
#include "static_tiling.h"

namespace ascsim::mm {

/* The template arguments of an object. */
template <typename A_, typename B_, typename C_, typename Bias_, const auto &Config,
          typename Callbacks_, typename Chosen>
struct Traits {
    using A = A_;
    using B = B_;
    using C = C_;
    using Bias = Bias_;
    using Callbacks = Callbacks_;
    using Sum = typename GetMmDstType<typename A::T>::Type;
    using Out = typename C::T;

    static constexpr MatmulConfig config = ToMatmulConfig(Config);
    static constexpr bool is_static = !__is_same(std::decay_t<decltype(Config)>, MatmulConfig);
    static constexpr bool batched = A::layout != LayoutMode::NONE;
    static constexpr bool paired = A::ibShare && B::ibShare; /* the vector cores ask as one */
    static constexpr Policy policy = Chosen::policy;

#define ASCSIM_AS_TEST(part) || !__is_void(typename Chosen::part)
    static constexpr bool has_own_parts = false ASCSIM_POLICY_PARTS(ASCSIM_AS_TEST);
#undef ASCSIM_AS_TEST

    __aicore__ static TCubeTiling tiling(const TCubeTiling *given) { return merged<Config>(given); }

    __aicore__ static void check()
    {
        if constexpr (has_own_parts)
            op("unsupported", "a MatmulPolicy that replaces parts of the library");
        if constexpr (config.intraBlockPartSum)
            op("unsupported", "Matmul with intraBlockPartSum");
        if constexpr (config.isCO1Shared)
            op("unsupported", "Matmul with isCO1Shared");
        if constexpr (A::format == CubeFormat::SCALAR || B::format == CubeFormat::SCALAR)
            op("unsupported", "Matmul with CubeFormat::SCALAR");
        if constexpr (config.enableStaticPadZeros && (PhyPosIsL1(A::pos) || PhyPosIsL1(B::pos)))
            op("unsupported", "Matmul with enableStaticPadZeros and a matrix in L1");
    }
};

enum class Quant : uint8_t { none, scalar, in_gm, in_l1 };

struct Job {
    uint64_t a, b, a_extra, b_extra, bias, quant, data;
    uint32_t m, n, k;
    bool transposes_a, transposes_b, transposes_scale_a, transposes_scale_b;
    bool has_bias;
    bool fresh; /* the next Iterate starts a product */
    Quant quant_kind;
};

/* The matrices that the operands are parts of. */
struct Origin {
    uint32_t m, n, ka, kb, c_columns;
};

/* The counts of matrices in a batch, and the elements between them if that is not the usual. */
struct Batch {
    uint32_t a, b, a_stride, b_stride;
};

/* Where results go, and how. */
struct Target {
    uint64_t address;
    TPosition position;
    uint8_t atomic;
    bool sequential; /* the tile is packed at that address, and not at its place in C */
};

template <typename T>
__aicore__ inline Target target_of(const GlobalTensor<T> &c, uint8_t atomic, bool sequential)
{
    return {at(c), TPosition::GM, atomic, sequential};
}

template <typename T>
__aicore__ inline Target target_of(const LocalTensor<T> &c, uint8_t, bool sequential)
{
    return {at(c), TPosition(c.GetPosition()), 0, sequential};
}

/* `Object` has a job(), and accept() turns a local tensor into the address that a job names. */
template <typename Object, typename T> class Setters {
public:
    using AType = typename T::A;
    using BType = typename T::B;
    using CType = typename T::C;
    using BiasType = typename T::Bias;
    using CallBack = typename T::Callbacks;

    __aicore__ void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }

    __aicore__ void SetTail(int m = -1, int n = -1, int k = -1)
    {
        job().m = m == -1 ? job().m : m;
        job().n = n == -1 ? job().n : n;
        job().k = k == -1 ? job().k : k;
    }

#define ASCSIM_OPERAND(name, Element, field, flag, preset)                              \
    __aicore__ void name(const GlobalTensor<Element> &tensor, bool transposed = preset) \
    {                                                                                   \
        set(&Job::field, at(tensor)).flag = transposed;                                 \
    }                                                                                   \
    __aicore__ void name(const LocalTensor<Element> &tensor, bool transposed = preset)  \
    {                                                                                   \
        set(&Job::field, object().accept(tensor)).flag = transposed;                    \
    }
    ASCSIM_OPERAND(SetTensorA, typename AType::T, a, transposes_a, false)
    ASCSIM_OPERAND(SetTensorB, typename BType::T, b, transposes_b, false)
#if ASCSIM_950
    ASCSIM_OPERAND(SetTensorScaleA, fp8_e8m0_t, a_extra, transposes_scale_a, false)
    ASCSIM_OPERAND(SetTensorScaleB, fp8_e8m0_t, b_extra, transposes_scale_b, true)
#endif
#undef ASCSIM_OPERAND

    __aicore__ void SetTensorA(typename AType::T) { op("unsupported", "SetTensorA of a scalar"); }
    __aicore__ void SetTensorB(typename BType::T) { op("unsupported", "SetTensorB of a scalar"); }
    __aicore__ void SetSparseIndex(const GlobalTensor<uint8_t> &index)
    {
        job().b_extra = at(index);
    }

    __aicore__ void SetBias(const GlobalTensor<typename BiasType::T> &bias)
    {
        set(&Job::bias, at(bias)).has_bias = true;
    }

    __aicore__ void SetBias(const LocalTensor<typename BiasType::T> &bias)
    {
        set(&Job::bias, object().accept(bias)).has_bias = true;
    }

    __aicore__ void DisableBias() { job().has_bias = false; }
    __aicore__ void ClearBias() { DisableBias(); }

    __aicore__ void SetQuantScalar(uint64_t word) { set_quant(Quant::scalar, word); }
    __aicore__ void SetQuantVector(const GlobalTensor<uint64_t> &t)
    {
        set_quant(Quant::in_gm, at(t));
    }
    __aicore__ void SetQuantVector(const LocalTensor<uint64_t> &t)
    {
        set_quant(Quant::in_l1, at(t));
    }

    template <typename Value> __aicore__ void SetAntiQuantScalar(Value, Value)
    {
        op("unsupported", "SetAntiQuantScalar, which is for other chips");
    }

    template <typename Tensor> __aicore__ void SetAntiQuantVector(const Tensor &, const Tensor &)
    {
        op("unsupported", "SetAntiQuantVector, which is for other chips");
    }

    template <typename Data> __aicore__ void SetSelfDefineData(Data data)
    {
        if constexpr (sizeof data > sizeof job().data)
            op("unsupported", "SetSelfDefineData of more than 8 bytes");
        else
            job().data = to_operand(data);
    }

    /* This library needs no scratch memory in UB. */
    __aicore__ void SetLocalWorkspace(const LocalTensor<uint8_t> &) {}

private:
    __aicore__ Object &object() { return static_cast<Object &>(*this); }
    __aicore__ Job &job() { return object().job(); }

    __aicore__ Job &set(uint64_t Job::*field, uint64_t address)
    {
        job().*field = address;
        job().fresh = true;
        return job();
    }

    __aicore__ void set_quant(Quant kind, uint64_t value)
    {
        job().quant_kind = kind;
        job().quant = value;
    }
};

} // namespace ascsim::mm

#endif
