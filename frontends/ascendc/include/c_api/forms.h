/* forms.h - the types of the C API, and the macros by which one line defines a call. */
#ifndef ASCSIM_C_API_FORMS_H
#define ASCSIM_C_API_FORMS_H

#include "../basic_api/types.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC

using AscendC::int4b_t;
using order_t = Order_t;

enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP,
};

enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4,
};

/* A register, as a whole or by field. */
#define ASCSIM_C_WORD(name, initial, ...) \
    union name {                          \
        uint64_t config = initial;        \
        struct {                          \
            uint64_t __VA_ARGS__;         \
        };                                \
    };
// clang-format off
ASCSIM_C_WORD(asc_fill_value_config, 0, repeat : 15, : 1, blk_num : 15, : 1, dst_gap : 15)
ASCSIM_C_WORD(asc_store_atomic_config, 0, atomic_type : 3, atomic_op : 2)
ASCSIM_C_WORD(asc_set_l0c_copy_params_config, 0, nd_num : 16, src_nd_stride : 16, dst_nd_stride : 16)
ASCSIM_C_WORD(asc_load3d_v2_config, 1 << 16, rpt_stride : 16, rpt_time : 8, rpt_mode : 1)
ASCSIM_C_WORD(asc_l13d_fmatrix_config, 0, l1_height : 16, l1_width : 16, padding_left_size : 8,
              padding_right_size : 8, padding_top_size : 8, padding_bottom_size : 8)
ASCSIM_C_WORD(asc_ndim_pad_count_config, 0, loop1_lp_count : 8, loop1_rp_count : 8, loop2_lp_count : 8,
              loop2_rp_count : 8, loop3_lp_count : 8, loop3_rp_count : 8, loop4_lp_count : 8, loop4_rp_count : 8)
// clang-format on
#undef ASCSIM_C_WORD

constexpr asc_fill_value_config ASC_FILL_VALUE_DEFAULT_CFG{};
constexpr asc_store_atomic_config ASC_STORE_ATOMIC_DEFAULT_CFG{};
constexpr asc_set_l0c_copy_params_config ASC_DEFAULT_SET_L0C_COPY_PARAMS_CFG{};
constexpr asc_load3d_v2_config ASC_DEFAULT_LOAD3D_V2_CONFIG{};
constexpr asc_l13d_fmatrix_config ASC_DEFAULT_L13D_FMATRIX_CONFIG{};
constexpr asc_ndim_pad_count_config ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG{};

constexpr uint16_t ASC_C_API_DATABLOCK_NUM = 8, ASC_C_API_ONE_DATABLOCK_SIZE = 32;
constexpr uint8_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4, ASC_VDEQ_SIZE = 16;

namespace ascsim {
inline constexpr bool on_any = true;
}

/* The parameters may use the types T, U and W. The instruction refuses those that it lacks. */
#define ASCSIM_C_HEAD(Result, name) \
    template <typename T = void, typename U = T, typename W = U> __aicore__ inline Result name

/* A call that does the rest on `core`, which is vector, cube or any. */
#define ASCSIM_C_CALL(core, name, parameters, ...) \
    ASCSIM_C_HEAD(void, name) parameters           \
    {                                              \
        if constexpr (ascsim::on_##core) {         \
            __VA_ARGS__;                           \
        }                                          \
    }

/* The same, and its twin that ends in _sync. */
#define ASCSIM_C_TWINS(core, name, parameters, ...)    \
    ASCSIM_C_CALL(core, name, parameters, __VA_ARGS__) \
    ASCSIM_C_CALL(                                     \
        any, name##_sync, parameters,                  \
        if constexpr (ascsim::on_##core) { __VA_ARGS__; } pipe_barrier(PIPE_ALL))

#define ASCSIM_C_VALUE(Result, name, parameters, ...) \
    ASCSIM_C_HEAD(Result, name) parameters            \
    {                                                 \
        return __VA_ARGS__;                           \
    }

#endif
