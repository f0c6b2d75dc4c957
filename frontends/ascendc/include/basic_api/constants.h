/* constants.h - the numbers that the vendor's headers make public, in the types that they have. */
#ifndef ASCSIM_BASIC_API_CONSTANTS_H
#define ASCSIM_BASIC_API_CONSTANTS_H

#define QBUF_MAX_LEN 64
#define QBUFPOOL_MAX_LEN 16

namespace AscendC {

/* Memories */

constexpr uint32_t TOTAL_UB_SIZE = (ASCSIM_950 ? 248 : 192) * 1024, TMP_UB_SIZE = 8 * 1024;
constexpr uint32_t TMP_UB_OFFSET = (ASCSIM_950 ? 248 : 184) * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
constexpr uint32_t TOTAL_L1_SIZE = 512 * 1024 - 128; /* the rest is the Matmul library's */
constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024, TOTAL_L0B_SIZE = 64 * 1024;
constexpr uint32_t TOTAL_L0C_SIZE = (ASCSIM_950 ? 256 : 128) * 1024;
constexpr uint32_t CACHE_LINE_SIZE = 64, SINGLE_MSG_SIZE = 64;
constexpr size_t RESERVED_WORKSPACE = 16 * 1024 * 1024;

/* Elements, blocks and fractals */

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8, DEFAULT_C0_SIZE = 32, BLOCK_CUBE = 16;
constexpr int32_t CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512, K_MAX_DIM = 8;
constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4;
constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;

/* Repeats, strides and masks */

constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t MIN_REPEAT_TIMES = 0, MAX_REPEAT_TIMES = 255;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = 128 * 255, MAX_REPEAT_FLOAT_SIZE = 64 * 255;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_REDUCE_DST_REP_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr bool DEFAULT_REPEAT_STRIDE_MODE = false, STRIDE_SIZE_MODE = false;
constexpr uint64_t FULL_MASK = UINT64_MAX, CONST_MASK_VALUE = uint64_t(1) << 63;
constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
constexpr uint16_t MAX_HALF_MASK_LEN = 64, MASK_ARRAY_SIZE = 4;

/* Operands of single calls */

constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr int32_t MIN_BLOCK_LEN = 1;
constexpr uint16_t UINT12_MAX = 4095, UINT15_MAX = 32767;
constexpr uint8_t PAD_SIZE = 4, MRG_SORT_ELEMENT_LEN = 4;
constexpr uint8_t VDEQ_TENSOR_SIZE = 16, FIXPIPE_DEQ_TENSOR_SIZE = 16;
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16, VA_REG_ARRAY_LEN = 8, VREDUCE_PER_REP_OUTPUT = 2;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8, BRCB_MAX_REPEAT_SIZE = 8 * 255;
constexpr uint32_t REDUCEV2_MODE_ONE = 1, REDUCEV2_MODE_TWO = 2, REDUCEV2_MODE_THREE = 3;
constexpr uint32_t REDUCEV2_MODE_SEVEN = 7;
constexpr int32_t DEQ_SHIFT_LEFT_17_BIT = 1 << 17;
constexpr float DEQ_SHIFT_RIGHT_17_BIT = 1.0F / DEQ_SHIFT_LEFT_17_BIT;
constexpr uint32_t TWO_OF_STACK_BUFFER = 2, THREE_OF_STACK_BUFFER = 3;
constexpr uint16_t AIV_CORE_NUM = 50, ONE_PARAM_SIZE = 8;
constexpr int32_t HALF_FACTOR = 2, DOUBLE_FACTOR = 2;

/* Bits of CTRL */

constexpr int32_t CTRL_46_BIT = 46, CTRL_47_BIT = 47, CTRL_48_BIT = 48, CTRL_53_BIT = 53;
constexpr int32_t HF32_MODE_BIT = 46, HF32_TRANS_MODE_BIT = 47, LEAKY_RELU_MODE_BIT = 50;
constexpr int32_t MM_LAYOUT_MODE_BIT = 51, CAST_MODE_BIT = 59;

} // namespace AscendC

/* What a kernel may use of each memory */

constexpr uint64_t ASC_UB_SIZE = ASCSIM_950 ? 248 * 1024 : 192 * 1024 - 256;
constexpr uint64_t ASC_L1_SIZE = 512 * 1024 - (ASCSIM_950 ? 0 : 256);
constexpr uint64_t ASC_L0A_SIZE = AscendC::TOTAL_L0A_SIZE, ASC_L0B_SIZE = AscendC::TOTAL_L0B_SIZE;
constexpr uint64_t ASC_L0C_SIZE = AscendC::TOTAL_L0C_SIZE, ASC_BT_SIZE = ASCSIM_950 ? 4096 : 1024;

#endif
