/* intrinsics.h - what the vendor's compiler knows without any #include: its enumerations, and the
 * CCE intrinsics. This file has those of sync, caches and registers.
 *
 * Nothing under ascsim/ counts as the tensor API, so automatic sync leaves these calls alone. */
#ifndef ASCSIM_INTRINSICS_H
#define ASCSIM_INTRINSICS_H

/* Kernels use these by name only, so the values are those of the instruction set. */
enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };
enum event_t : int {
    EVENT_ID0,
    EVENT_ID1,
    EVENT_ID2,
    EVENT_ID3,
    EVENT_ID4,
    EVENT_ID5,
    EVENT_ID6,
    EVENT_ID7,
};
enum QuantMode_t {
    NoQuant,
    F322F16,
    F322BF16,
    DEQF16,
    VDEQF16,
    REQ8,
    VREQ8,
    QF322B8_PRE,
    VQF322B8_PRE,
    QF322FP8_PRE,
    VQF322FP8_PRE,
    QF322HIF8_PRE,
    VQF322HIF8_PRE,
    QF322HIF8_PRE_HYBRID,
    VQF322HIF8_PRE_HYBRID,
    QS322BF16_PRE,
    VQS322BF16_PRE,
    QF322F16_PRE,
    VQF322F16_PRE,
    QF322BF16_PRE,
    VQF322BF16_PRE,
    QF322F32_PRE,
    VQF322F32_PRE,
    SHIFTS322S16,
    VSHIFTS322S16,
};
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
enum addr_cal_mode_t { inc, dec };
enum pad_t : int {
    PAD_NONE,
    PAD_MODE1,
    PAD_MODE2,
    PAD_MODE3,
    PAD_MODE4,
    PAD_MODE5,
    PAD_MODE6,
    PAD_MODE7,
    PAD_MODE8,
};
enum vpart_t { L128, H128 };
enum mem_t : int;
enum atomic_type_t {
    ATOMIC_NONE,
    ATOMIC_F32,
    ATOMIC_F16,
    ATOMIC_S16,
    ATOMIC_S32,
    ATOMIC_S8,
    ATOMIC_BF16
};
enum atomic_op_t { ATOMIC_SUM };
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

#define __fp16 _Float16 /* which is half for the vendor's compiler too */
typedef half float16_t;
typedef float float32_t;

/* Where the vendor's compiler declares them. */
namespace __cce_scalar {
using ::addr_cal_mode_t;
using ::QuantMode_t;
} // namespace __cce_scalar

/* Marks on the functions of tile libraries. They matter only to a compiler that places the tiles
 * itself; otherwise a tile's data is a pointer already. */
#define __tf__
#define __in__
#define __out__
#define __cce_get_tile_ptr

/* Those libraries call templates before declaring them, of which the vendor's compiler is silent.
 */
#pragma clang diagnostic ignored "-Wc++20-extensions"

namespace ascsim {

/* The kind of core that this pass compiles for; in the host pass, neither. */
#ifdef __DAV_VEC__
inline constexpr bool on_vector = true;
#else
inline constexpr bool on_vector = false;
#endif
#ifdef __DAV_CUBE__
inline constexpr bool on_cube = true;
#else
inline constexpr bool on_cube = false;
#endif

inline constexpr bool on_950 = ASCSIM_950;

constexpr bool has_pipe(pipe_t pipe)
{
    if (pipe == PIPE_S || pipe == PIPE_MTE2)
        return true;
    return pipe == PIPE_V ? on_vector : pipe == PIPE_MTE3 ? on_vector || !on_950 : on_cube;
}

/* The first operand of report and trap. */
enum class Rule {
    assertion,
    scalar_fault,
    queue_misuse,
    illegal_operand,
    out_of_bounds,
    illegal_sync,
    misaligned,
    rounded, /* the same rule, as a warning */
};

/* The last operand of cvt and vconv. */
enum class Rounding { none, rint, floor, ceil, away, trunc, odd };

template <typename T, typename... Allowed>
inline constexpr bool is_any = (__is_same(T, Allowed) || ...);

/* For instructions that only move elements. */
template <typename T> using bits_of = bits<8 * sizeof(T)>;

/* A scalar operand converts to the type that the pointers give. */
template <typename T> struct Identity {
    using type = T;
};
template <typename T> using scalar = typename Identity<T>::type;

/* One operand out of a packed word. */
constexpr uint64_t bit_field(uint64_t word, unsigned low, unsigned count)
{
    return word >> low & ((uint64_t(1) << count) - 1);
}

} // namespace ascsim

/* The body of an intrinsic that only cube cores, or only vector cores, have. */
#define ASCSIM_ONLY_ON(core, name, ...) \
    if constexpr (ascsim::on_##core)    \
        __VA_ARGS__;                    \
    else                                \
        ascsim::op("report", ascsim::Rule::illegal_operand, #name " exists only on " #core " cores")

/* What stands before an intrinsic that the 950 lacks. */
#if ASCSIM_950
#define ASCSIM_A2_ONLY __aicore__ inline __attribute__((unavailable("the 950 lacks it")))
#else
#define ASCSIM_A2_ONLY __aicore__ inline
#endif

/* An intrinsic that ascsim lacks: a core that reaches it ends the launch with no verdict. */
#define ASCSIM_LACKING(name)                                                     \
    template <typename... Operands> __aicore__ inline uint64_t name(Operands...) \
    {                                                                            \
        ascsim::op("unsupported", #name);                                        \
        return 0;                                                                \
    }

namespace ascsim {

/* Registers that a kernel can read back, though no instruction of ours does. */
inline __BLOCK_LOCAL__ uint64_t ffts_base, fpc;

} // namespace ascsim

/* Synchronisation */

__aicore__ inline void set_flag(pipe_t from, pipe_t to, uint64_t id)
{
    ascsim::op("set_flag", from, to, id);
}

__aicore__ inline void wait_flag(pipe_t from, pipe_t to, uint64_t id)
{
    ascsim::op("wait_flag", from, to, id);
}

__aicore__ inline void pipe_barrier(pipe_t pipe)
{
    ascsim::op("pipe_barrier", pipe);
}

__aicore__ inline void dsb(mem_dsb_t memory)
{
    ascsim::op("dsb", memory);
}

__aicore__ inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message)
{
    ascsim::op("ffts_cross_core_sync", pipe, message >> 4 & 0x3, message >> 8 & 0xf);
}

__aicore__ inline void wait_flag_dev(int64_t id)
{
    ascsim::op("wait_flag_dev", id);
}

#if !ASCSIM_950 /* Headers for both chips name these. The lowering refuses a use. */
template <typename = void> __aicore__ inline void set_intra_block(pipe_t pipe, uint64_t id)
{
    ascsim::op("set_intra_block", pipe, id);
}

template <typename = void> __aicore__ inline void wait_intra_block(pipe_t pipe, uint64_t id)
{
    ascsim::op("wait_intra_block", pipe, id);
}
#endif

ASCSIM_LACKING(hset_flag)
ASCSIM_LACKING(hwait_flag)

__aicore__ inline void trap()
{
    ascsim::op("trap", ascsim::Rule::assertion, "the kernel trapped");
}

/* The data cache */

__aicore__ inline void dcci(const volatile __gm__ void *address, uint64_t extent,
                            uint64_t kind = CACHELINE_OUT)
{
    ascsim::op("dcci", address, extent, kind);
}

template <typename T>
__aicore__ inline void dcci(__ubuf__ T *address, uint64_t extent, uint64_t kind = CACHELINE_UB)
{
    dcci((const volatile void *)address, extent, kind);
}

template <typename T> __aicore__ inline T ld_dev(__gm__ T *address, int16_t offset)
{
    return ascsim::from_bits<T>(ascsim::op<T>("ld_dev", address, offset));
}

/* A store to the base address of the cross-core counters is a message to them. */
template <typename T>
__aicore__ inline void st_dev(ascsim::scalar<T> value, __gm__ T *address, int16_t offset)
{
    if (ascsim::ffts_base && (uint64_t)address + offset == ascsim::ffts_base)
        ascsim::op("unsupported", "signalling another core with st_dev");
    else
        ascsim::op<T>("st_dev", value, address, offset);
}

__aicore__ inline void dc_preload(const __gm__ void *address, int64_t offset)
{
    ascsim::op("dc_preload", (uint64_t)address + offset);
}

/* The simulated cores fetch code for free. */
__aicore__ inline void preload(const void *, int64_t = 1) {}
__aicore__ inline void icache_preload(int64_t) {}

__aicore__ inline int64_t get_icache_prl_st()
{
    return 0;
}

/* Registers */

template <typename T> __aicore__ inline void st_atomic(T value, __gm__ T *address)
{
    ascsim::op<T>("st_atomic", value, address);
}

#define ASCSIM_GETTER(name)          \
    __aicore__ inline int64_t name() \
    {                                \
        return ascsim::op(#name);    \
    }
ASCSIM_GETTER(get_block_idx)
ASCSIM_GETTER(get_block_num)
ASCSIM_GETTER(get_subblockid)
ASCSIM_GETTER(get_subblockdim)
ASCSIM_GETTER(get_coreid)
ASCSIM_GETTER(get_sys_cnt)
ASCSIM_GETTER(get_ctrl)
ASCSIM_GETTER(get_st_atomic_cfg)
ASCSIM_GETTER(get_acc_val)
ASCSIM_GETTER(get_max_min_cnt)
ASCSIM_GETTER(get_rsvd_cnt)
ASCSIM_GETTER(get_vms4_sr)
#undef ASCSIM_GETTER

#define ASCSIM_SETTER(name)                     \
    __aicore__ inline void name(uint64_t value) \
    {                                           \
        ascsim::op(#name, value);               \
    }
ASCSIM_SETTER(set_ctrl)
ASCSIM_SETTER(set_mov_pad_val)
ASCSIM_SETTER(set_nd_para)
ASCSIM_SETTER(set_quant_pre)
ASCSIM_SETTER(set_fmatrix)
ASCSIM_SETTER(set_fmatrix_b)
ASCSIM_SETTER(set_padding)
ASCSIM_SETTER(set_l3d_rpt)
ASCSIM_SETTER(set_st_atomic_cfg)
#if ASCSIM_950
ASCSIM_SETTER(set_loop3_para)
ASCSIM_SETTER(set_channel_para)
ASCSIM_SETTER(set_mte2_nz_para)
ASCSIM_SETTER(set_loop_size_outtoub)
ASCSIM_SETTER(set_loop1_stride_outtoub)
ASCSIM_SETTER(set_loop2_stride_outtoub)
ASCSIM_SETTER(set_loop_size_ubtoout)
ASCSIM_SETTER(set_loop1_stride_ubtoout)
ASCSIM_SETTER(set_loop2_stride_ubtoout)
ASCSIM_SETTER(set_loop_size_outtol1)
ASCSIM_SETTER(set_loop1_stride_outtol1)
ASCSIM_SETTER(set_loop2_stride_outtol1)
ASCSIM_SETTER(set_loop0_stride_nddma)
ASCSIM_SETTER(set_loop1_stride_nddma)
ASCSIM_SETTER(set_loop2_stride_nddma)
ASCSIM_SETTER(set_loop3_stride_nddma)
ASCSIM_SETTER(set_loop4_stride_nddma)
ASCSIM_SETTER(set_pad_cnt_nddma)
ASCSIM_SETTER(set_pad_val_nddma)

__aicore__ inline void nd_dma_dci()
{
    ascsim::op("nd_dma_dci");
}
#else
ASCSIM_SETTER(set_l1_3d_size)
#endif
#undef ASCSIM_SETTER

__aicore__ inline void set_st_atomic_cfg(atomic_type_t type, atomic_op_t operation)
{
    set_st_atomic_cfg(uint64_t(type) | uint64_t(operation) << 3);
}

/* The simulator's cross-core counters need no memory. */
__aicore__ inline void set_ffts_base_addr(uint64_t address)
{
    ascsim::ffts_base = address;
}

__aicore__ inline int64_t get_ffts_base_addr()
{
    return ascsim::ffts_base;
}

__aicore__ inline void set_fpc(uint64_t value)
{
    ascsim::op("set_fpc", ascsim::fpc = value);
}

__aicore__ inline int64_t get_fpc()
{
    return ascsim::fpc;
}

ASCSIM_LACKING(get_arch_ver)
ASCSIM_LACKING(get_overflow_status)
ASCSIM_LACKING(get_pc)
ASCSIM_LACKING(get_smmu_tag_ver)
ASCSIM_LACKING(get_stack_phy_base)
ASCSIM_LACKING(get_status)
ASCSIM_LACKING(get_sys_va_base)
ASCSIM_LACKING(set_lrelu_alpha)

#define ASCSIM_SWITCH(name, mnemonic, Type) \
    __aicore__ inline void name()           \
    {                                       \
        ascsim::op<Type>(#mnemonic);        \
    }
ASCSIM_SWITCH(set_mask_norm, set_mask_norm, void)
ASCSIM_SWITCH(set_mask_count, set_mask_count, void)
ASCSIM_SWITCH(set_atomic_none, set_atomic_none, void)
ASCSIM_SWITCH(set_atomic_add, set_atomic_add, void)
ASCSIM_SWITCH(set_atomic_max, set_atomic_max, void)
ASCSIM_SWITCH(set_atomic_min, set_atomic_min, void)
ASCSIM_SWITCH(set_atomic_f32, set_atomic, float)
ASCSIM_SWITCH(set_atomic_f16, set_atomic, half)
ASCSIM_SWITCH(set_atomic_bf16, set_atomic, bfloat16_t)
ASCSIM_SWITCH(set_atomic_s32, set_atomic, int32_t)
ASCSIM_SWITCH(set_atomic_s16, set_atomic, int16_t)
ASCSIM_SWITCH(set_atomic_s8, set_atomic, int8_t)
#undef ASCSIM_SWITCH

__aicore__ inline void set_vector_mask(uint64_t high, uint64_t low)
{
    ascsim::op("set_vector_mask", high, low);
}

__aicore__ inline void set_va_reg_sb(ub_addr8_t reg, const uint64_t a[8])
{
    ascsim::op("set_va_reg_sb", reg, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

/* A half, or a packed word. */
template <typename T> __aicore__ inline void set_deqscale(T scale)
{
    ascsim::op("set_deqscale", scale);
}

#include "intrinsics_scalar.h"

namespace ascsim {

constexpr uint64_t deq_word(float scale, int16_t offset, bool is_signed)
{
    return __builtin_bit_cast(uint32_t, scale) | uint64_t(offset & 0x1ff) << 37 |
           uint64_t(is_signed) << 46;
}

__aicore__ inline void put_ctrl_bit(int bit, bool on)
{
    set_ctrl(sbitset0(get_ctrl(), bit) | uint64_t(on) << bit);
}

} // namespace ascsim

#include "intrinsics_cube.h"
#include "intrinsics_dma.h"
#include "intrinsics_vector.h"
#if ASCSIM_950
#include "intrinsics_950.h"
#include "intrinsics_registers.h"
#else
#include "intrinsics_packed.h"
#endif

#undef ASCSIM_A2_ONLY
#undef ASCSIM_ONLY_ON

#endif
