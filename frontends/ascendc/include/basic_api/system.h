/* system.h - where a core is in the launch, its modes, and its data cache. */
#ifndef ASCSIM_BASIC_API_SYSTEM_H
#define ASCSIM_BASIC_API_SYSTEM_H

#include "mask.h"

namespace AscendC {

/* The launch */

__aicore__ inline int64_t GetBlockNum()
{
    return get_block_num();
}

__aicore__ inline int64_t GetSubBlockNum()
{
    return ascsim::on_vector ? get_subblockdim() : 1;
}

__aicore__ inline int64_t GetSubBlockIdx()
{
    return get_subblockid();
}

/* Unlike block_idx, this tells the two vector cores of a block apart. */
__aicore__ inline int64_t GetBlockIdx()
{
    if ASCEND_IS_AIV
        return get_block_idx() * GetSubBlockNum() + GetSubBlockIdx();
    return get_block_idx();
}

__aicore__ inline int64_t GetTaskRatio()
{
    return GetSubBlockNum();
}

__aicore__ inline int64_t GetTaskRation()
{
    return GetTaskRatio();
}

#if ASCSIM_950
__aicore__ inline __ssbuf__ void *GetSsbufBaseAddr()
{
    return (__ssbuf__ void *)0;
}
#endif

__aicore__ inline int64_t GetSystemCycle()
{
    return get_sys_cnt();
}

__aicore__ inline void GetArchVersion(uint32_t &version)
{
    version = ascsim::on_950 ? 0x310 : 0x220;
}

constexpr uint32_t GetUBSizeInBytes()
{
    return ascsim::on_950 ? TOTAL_UB_SIZE : 0;
}

__aicore__ inline uint32_t GetRuntimeUBSize()
{
    return GetUBSizeInBytes();
}

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

/* Calls the function on one kind of core. */
template <EngineType Engine, auto Function, typename... Arguments>
__aicore__ inline void Async(Arguments... arguments)
{
    if constexpr (int32_t(Engine) == g_coreType)
        Function(arguments...);
}

/* These let the kernels of a SuperKernel overlap. A kernel launched alone is not affected. */

template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool Force = false>
__aicore__ inline void SetNextTaskStart()
{
    if constexpr (Force)
        ascsim::op("unsupported", "SetNextTaskStart in a SuperKernel");
}

template <bool Force = false> __aicore__ inline void WaitPreTaskEnd()
{
    if constexpr (Force)
        ascsim::op("unsupported", "WaitPreTaskEnd in a SuperKernel");
}

template <int Count = 1> __aicore__ inline void Nop()
{
    if constexpr (ascsim::on_950 && Count > 0)
        pipe_barrier(PIPE_ALL);
}

__aicore__ inline void Trap()
{
    trap();
}

__aicore__ inline void InitSocState()
{
    set_atomic_none();
    set_mask_norm();
    ResetMask();
#if ASCSIM_950
    if ASCEND_IS_AIV {
        constexpr uint64_t once = 1 << 21 | 1;
        set_loop_size_ubtoout(once);
        set_loop_size_outtoub(once);
    }
#endif
}

/* Atomic writes to GM */

template <typename T> __aicore__ inline void SetAtomicType()
{
    if constexpr (ascsim::is_any<T, float, half, bfloat16_t, int32_t, int16_t, int8_t>)
        ascsim::op<T>("set_atomic");
    else
        ASCSIM_REFUSE(an atomic write, "float, half, bfloat16_t, int32_t, int16_t and int8_t");
}

template <typename T> __aicore__ inline void SetAtomicAdd()
{
    set_atomic_add();
    SetAtomicType<T>();
}

template <typename T> __aicore__ inline void SetAtomicMax()
{
    set_atomic_max();
    SetAtomicType<T>();
}

template <typename T> __aicore__ inline void SetAtomicMin()
{
    set_atomic_min();
    SetAtomicType<T>();
}

__aicore__ inline void DisableDmaAtomic()
{
    set_atomic_none();
}

__aicore__ inline void SetAtomicNone()
{
    DisableDmaAtomic();
}

/* The same for the scalar unit's st_atomic. */

enum class AtomicDtype {
    ATOMIC_NONE,
    ATOMIC_F32,
    ATOMIC_F16,
    ATOMIC_S16,
    ATOMIC_S32,
    ATOMIC_S8,
    ATOMIC_BF16
};
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype Type, AtomicOp Operation> __aicore__ inline void SetStoreAtomicConfig()
{
    ascsim::op("set_st_atomic_cfg", int(Operation) << 3 | int(Type));
}

__aicore__ inline int64_t GetStoreAtomicConfig()
{
    return ascsim::op("get_st_atomic_cfg");
}

__aicore__ inline void GetStoreAtomicConfig(uint16_t &type, uint16_t &operation)
{
    int64_t both = GetStoreAtomicConfig();
    type = both & 0x7;
    operation = both >> 3 & 0x3;
}

} // namespace AscendC

/* CTRL */

namespace ascsim {

enum class Ctrl {
    hf32 = 46,
    hf32_rounding,
    no_saturation,
    keep_nan = 50,
    row_major,
    saturate_integers = 53,
    wrap_casts = 59,
};

__aicore__ inline void set_ctrl_bit(Ctrl bit, bool value)
{
    put_ctrl_bit(int(bit), value);
}

template <int First, int Last> constexpr uint64_t ctrl_field()
{
    static_assert(on_950 ? 0 <= First && First <= Last && Last < 64 : First == 48 && Last == 48,
                  "these bits of CTRL cannot be reached; on A2 only bit 48 can");
    return ~uint64_t(0) >> (63 - Last + First) << First;
}

__aicore__ inline bool ctrl_bit(Ctrl bit)
{
    return get_ctrl() >> int(bit) & 1;
}

} // namespace ascsim

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

template <int8_t First, int8_t Last> __aicore__ inline void SetCtrlSpr(int64_t value)
{
    constexpr uint64_t field = ascsim::ctrl_field<First, Last>();
    set_ctrl((get_ctrl() & ~field) | (uint64_t(value) << First & field));
}

template <int8_t First, int8_t Last> __aicore__ inline int64_t GetCtrlSpr()
{
    return (get_ctrl() & ascsim::ctrl_field<First, Last>()) >> First;
}

#if ASCSIM_950
template <int8_t First, int8_t Last> __aicore__ inline void ResetCtrlSpr()
{
    constexpr uint64_t at_reset = uint64_t(1) << 60 | 1 << 3;
    SetCtrlSpr<First, Last>(at_reset >> First);
}
#endif

} // namespace AscendC

namespace ascsim {

/* Only the bit for integers is set when they saturate. */
template <SaturationMode Mode> __aicore__ inline Ctrl saturation_bit()
{
    static_assert(Mode != SaturationMode::FLOAT8 || on_950, "this chip has no 8-bit floats");
    if constexpr (Mode == SaturationMode::INT && !on_950)
        op("unsupported", "SaturationMode::INT on A2");
    constexpr Ctrl bits[] = {Ctrl::no_saturation, Ctrl::keep_nan, Ctrl::saturate_integers,
                             Ctrl::wrap_casts};
    return bits[int(Mode)];
}

} // namespace ascsim

namespace AscendC {

template <SaturationMode Mode> __aicore__ inline void SetSaturationFlag(bool saturate)
{
    ascsim::set_ctrl_bit(ascsim::saturation_bit<Mode>(), saturate == (Mode == SaturationMode::INT));
}

template <SaturationMode Mode> __aicore__ inline bool GetSaturationFlag()
{
    return ascsim::ctrl_bit(ascsim::saturation_bit<Mode>()) == (Mode == SaturationMode::INT);
}

template <bool Wrap> __aicore__ inline void SetCastOverflowMode()
{
    ascsim::set_ctrl_bit(ascsim::Ctrl::wrap_casts, Wrap);
}

__aicore__ inline void SetHF32Mode(bool enable)
{
    ascsim::set_ctrl_bit(ascsim::Ctrl::hf32, enable);
}

__aicore__ inline void SetHF32Mode(HF32Mode mode)
{
    SetHF32Mode(mode == HF32Mode::ENABLE);
}

__aicore__ inline void SetHF32TransMode(bool nearestZero)
{
    ascsim::set_ctrl_bit(ascsim::Ctrl::hf32_rounding, nearestZero);
}

__aicore__ inline void SetHF32TransMode(HF32TransMode mode)
{
    SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO);
}

/* The order in which Mmad produces the fractals of its result; their places stay the same. */
__aicore__ inline void SetMMLayoutTransform(bool rowMajor)
{
    ascsim::set_ctrl_bit(ascsim::Ctrl::row_major, rowMajor);
}

__aicore__ inline void SetMMRowMajor()
{
    SetMMLayoutTransform(true);
}

__aicore__ inline void SetMMColumnMajor()
{
    SetMMLayoutTransform(false);
}

/* The data cache */

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine Extent, DcciDst Kind = DcciDst::CACHELINE_OUT>
__aicore__ inline void DataCacheCleanAndInvalid(const GlobalTensor<T> &tensor)
{
    dcci(tensor.GetPhyAddr(), uint64_t(Extent), uint64_t(Kind));
}

template <typename T, CacheLine Extent, DcciDst Kind>
__aicore__ inline void DataCacheCleanAndInvalid(const LocalTensor<T> &)
{
    /* Scalar accesses to UB are not cached, so only the whole cache has anything to give up. */
    if constexpr (Extent == CacheLine::ENTIRE_DATA_CACHE)
        dcci(nullptr, uint64_t(Extent), uint64_t(Kind));
}

template <typename T>
__aicore__ inline void DataCachePreload(const GlobalTensor<uint64_t> &src, T offset)
{
    ASCSIM_TAKES(the offset of DataCachePreload, T, int16_t, int64_t);
    dc_preload((const __gm__ void *)ascsim::at(src), offset);
}

/* The simulated cores fetch code for free. */
__aicore__ inline void ICachePreLoad(int64_t) {}

__aicore__ inline int64_t GetICachePreloadStatus()
{
    return 0; /* idle */
}

template <typename T> __aicore__ inline T ReadGmByPassDCache(__gm__ T *address)
{
    static_assert(std::is_integral_v<T>, "ReadGmByPassDCache takes only integers");
    return ld_dev(address, 0);
}

template <typename T> __aicore__ inline void WriteGmByPassDCache(__gm__ T *address, T value)
{
    static_assert(std::is_integral_v<T>, "WriteGmByPassDCache takes only integers");
    st_dev(value, address, 0);
}

} // namespace AscendC

#endif
