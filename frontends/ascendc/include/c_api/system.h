/* system.h - the C API of the scalar unit: sync, registers, caches, atomic modes and bits. */
#ifndef ASCSIM_C_API_SYSTEM_H
#define ASCSIM_C_API_SYSTEM_H

#include "forms.h"

namespace ascsim {

/* The flags to both other pipes of a vector core, and a barrier. */
__aicore__ inline void finish_copies(pipe_t pipe, pipe_t opposite, int id)
{
    set_flag(pipe, opposite, id);
    set_flag(pipe, PIPE_V, id);
    wait_flag(pipe, opposite, id);
    wait_flag(pipe, PIPE_V, id);
    pipe_barrier(pipe);
}

__aicore__ inline void arrive(pipe_t pipe, unsigned mode, uint16_t id)
{
    ffts_cross_core_sync(pipe, 1 | mode << 4 | (id & 0xf) << 8);
}

__aicore__ inline void await_arrival(pipe_t pipe, int64_t id)
{
    op("wait_flag_dev", id, on_950 ? pipe : PIPE_S);
}

} // namespace ascsim

// clang-format off
ASCSIM_C_CALL(vector, asc_init, (), set_atomic_none(), set_mask_norm(), set_vector_mask(-1, -1))

/* Sync */

ASCSIM_C_CALL(any, asc_sync,              (),                                    pipe_barrier(PIPE_ALL))
ASCSIM_C_CALL(any, asc_sync_vec,          (),                                    pipe_barrier(PIPE_ALL))
ASCSIM_C_CALL(any, asc_sync_pipe,         (pipe_t pipe),                         pipe_barrier(pipe))
ASCSIM_C_CALL(any, asc_sync_notify,       (pipe_t from, pipe_t to, uint64_t id), set_flag(from, to, id))
ASCSIM_C_CALL(any, asc_sync_wait,         (pipe_t from, pipe_t to, uint64_t id), wait_flag(from, to, id))
ASCSIM_C_CALL(any, asc_sync_mte2,         (int id),                              ascsim::finish_copies(PIPE_MTE2, PIPE_MTE3, id))
ASCSIM_C_CALL(any, asc_sync_mte3,         (int id),                              ascsim::finish_copies(PIPE_MTE3, PIPE_MTE2, id))
ASCSIM_C_CALL(any, asc_sync_data_barrier, (mem_dsb_t memory),                    dsb(memory))

#define ASCSIM_C_MEETING(name, mode) \
    ASCSIM_C_CALL(any, name##_arrive, (pipe_t pipe, uint16_t id), ascsim::arrive(pipe, mode, id)) \
    ASCSIM_C_CALL(any, name##_wait,   (pipe_t pipe, int64_t id),  ascsim::await_arrival(pipe, id))
ASCSIM_C_MEETING(asc_sync_inter, 0)
ASCSIM_C_MEETING(asc_sync_subblock, 1)
ASCSIM_C_MEETING(asc_sync_block, 2)

/* Registers */

ASCSIM_C_VALUE(int64_t,  asc_get_block_idx,        (), get_block_idx())
ASCSIM_C_VALUE(int64_t,  asc_get_block_num,        (), get_block_num())
ASCSIM_C_VALUE(int64_t,  asc_get_sub_block_id,     (), get_subblockid())
ASCSIM_C_VALUE(int64_t,  asc_get_sub_block_num,    (), get_subblockdim())
ASCSIM_C_VALUE(int64_t,  asc_get_core_id,          (), get_coreid())
ASCSIM_C_VALUE(int64_t,  asc_get_system_cycle,     (), get_sys_cnt())
ASCSIM_C_VALUE(int64_t,  asc_get_ctrl,             (), get_ctrl())
ASCSIM_C_VALUE(int64_t,  asc_get_ffts_base_addr,   (), get_ffts_base_addr())
ASCSIM_C_VALUE(int64_t,  asc_get_status,           (), get_status())
ASCSIM_C_VALUE(uint64_t, asc_get_overflow_status,  (), get_overflow_status())
ASCSIM_C_VALUE(int64_t,  asc_get_program_counter,  (), get_pc())
ASCSIM_C_VALUE(int64_t,  asc_get_phy_stack_base,   (), get_stack_phy_base())
ASCSIM_C_VALUE(int64_t,  asc_get_smmu_tag_version, (), get_smmu_tag_ver())
ASCSIM_C_VALUE(int64_t,  asc_get_sys_virtual_base, (), get_sys_va_base())
ASCSIM_C_VALUE(uint64_t, asc_get_phy_buf_addr,     (uint64_t offset), get_imm(offset))
ASCSIM_C_CALL(any, asc_get_arch_ver,       (uint32_t &version), version = ascsim::bit_field(get_arch_ver(), 32, 12))
ASCSIM_C_CALL(any, asc_set_ctrl,           (uint64_t word),     set_ctrl(word))
ASCSIM_C_CALL(any, asc_set_ffts_base_addr, (uint64_t address),  set_ffts_base_addr(address))

/* Caches */

ASCSIM_C_CALL(any, asc_dcci_single,        (__gm__ void *address),   dcci(address, SINGLE_CACHE_LINE))
ASCSIM_C_CALL(any, asc_ub_dcci_single,     (__ubuf__ void *address), dcci(address, SINGLE_CACHE_LINE))
ASCSIM_C_CALL(any, asc_dcci_entire_all,    (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ALL))
ASCSIM_C_CALL(any, asc_dcci_entire_out,    (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT))
ASCSIM_C_CALL(any, asc_dcci_entire_atomic, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC))
ASCSIM_C_CALL(any, asc_datacache_preload,  (__gm__ uint64_t *address, int64_t offset), dc_preload(address, offset))
ASCSIM_C_CALL(any, asc_icache_preload,     (const void *address, int64_t length),      preload(address, length))
ASCSIM_C_VALUE(int64_t, asc_get_icache_preload_status, (), get_icache_prl_st())

/* Atomic writes to GM */

#define ASCSIM_C_ATOMIC(name, type) \
    ASCSIM_C_CALL(any, asc_set_atomic_add_##name, (), set_atomic_add(), set_atomic_##type()) \
    ASCSIM_C_CALL(any, asc_set_atomic_max_##name, (), set_atomic_max(), set_atomic_##type()) \
    ASCSIM_C_CALL(any, asc_set_atomic_min_##name, (), set_atomic_min(), set_atomic_##type())
ASCSIM_C_ATOMIC(float, f32)  ASCSIM_C_ATOMIC(float16, f16)  ASCSIM_C_ATOMIC(bfloat, bf16)
ASCSIM_C_ATOMIC(int, s32)    ASCSIM_C_ATOMIC(int16, s16)    ASCSIM_C_ATOMIC(int8, s8)
ASCSIM_C_CALL(any, asc_set_atomic_none, (), set_atomic_none())
ASCSIM_C_CALL(any, asc_get_store_atomic_config, (asc_store_atomic_config &word), word.config = get_st_atomic_cfg())

/* Bits */

ASCSIM_C_VALUE(int64_t,  asc_clz,           (uint64_t word),              clz(word))
ASCSIM_C_VALUE(int64_t,  asc_ffs,           (uint64_t word),              sff1(word))
ASCSIM_C_VALUE(int64_t,  asc_ffz,           (uint64_t word),              sff0(word))
ASCSIM_C_VALUE(int64_t,  asc_popc,          (uint64_t word),              bcnt1(word))
ASCSIM_C_VALUE(int64_t,  asc_zero_bits_cnt, (uint64_t word),              bcnt0(word))
ASCSIM_C_VALUE(int64_t,  asc_sflbits,       (int64_t value),              sflbits(value))
ASCSIM_C_VALUE(uint64_t, asc_set_nthbit,    (uint64_t word, int64_t bit), sbitset1(word, bit))
ASCSIM_C_VALUE(uint64_t, asc_clear_nthbit,  (uint64_t word, int64_t bit), sbitset0(word, bit))

#if !ASCSIM_950

ASCSIM_C_CALL(any, asc_dcci_entire_ub, (), dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_UB))
ASCSIM_C_CALL(any, asc_set_store_atomic_config_v1, (uint16_t type, uint16_t operation),
              set_st_atomic_cfg((type & 7) | (operation & 3) << 3))

#else

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

ASCSIM_C_CALL(any, asc_lock,   (pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK), get_buf(pipe, id, mode))
ASCSIM_C_CALL(any, asc_unlock, (pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK), rls_buf(pipe, id, mode))
ASCSIM_C_CALL(any, asc_sync_intra_arrive, (pipe_t pipe, uint64_t id), set_intra_block(pipe, id))
ASCSIM_C_CALL(any, asc_sync_intra_wait,   (pipe_t pipe, uint64_t id), wait_intra_block(pipe, id))
ASCSIM_C_CALL(any, asc_store_dev, (__gm__ T *address, ascsim::scalar<T> value), st_dev(value, address, 0))

ASCSIM_C_VALUE(int64_t, asc_get_ar_spr,         (), get_ar())
ASCSIM_C_VALUE(int64_t, asc_get_squeeze_status, (), get_ar())
ASCSIM_C_VALUE(int32_t, asc_float2int32_rn,  (float x), conv_f322s32r(x))
ASCSIM_C_VALUE(int32_t, asc_float2int32_rna, (float x), conv_f322s32a(x))
ASCSIM_C_VALUE(int32_t, asc_float2int32_rd,  (float x), conv_f322s32f(x))
ASCSIM_C_VALUE(int32_t, asc_float2int32_ru,  (float x), conv_f322s32c(x))

constexpr int64_t asc_get_vf_len()
{
    return ascsim::register_bytes;
}

#define ASCSIM_C_UPDATE(name, ...) ASCSIM_C_VALUE(T, asc_atomic_##name, (__gm__ T *address, ascsim::scalar<T> value), __VA_ARGS__)
ASCSIM_C_UPDATE(add, atomicAdd(address, value))
ASCSIM_C_UPDATE(sub, atomicAdd(address, T(-value)))
ASCSIM_C_UPDATE(max, atomicMax(address, value))
ASCSIM_C_UPDATE(min, atomicMin(address, value))
ASCSIM_C_UPDATE(exch, ascsim::from_bits<T>(ascsim::op<ascsim::word_for<T>>("atom_exch", address, value)))
ASCSIM_C_VALUE(T, asc_atomic_cas, (__gm__ T *address, ascsim::scalar<T> expected, ascsim::scalar<T> value),
               ascsim::from_bits<T>(ascsim::op<ascsim::word_for<T>>("atom_cas", address, expected, value)))

ASCSIM_LACKING(asc_atomic_and)  ASCSIM_LACKING(asc_atomic_or)   ASCSIM_LACKING(asc_atomic_xor)
ASCSIM_LACKING(asc_atomic_inc)  ASCSIM_LACKING(asc_atomic_dec)
ASCSIM_LACKING(asc_dci)         ASCSIM_LACKING(asc_set_store_atomic_config_v2)

#endif
// clang-format on

#endif
