/* prelude.h - the language extensions of Ascend C, for stock clang. It is force-included.
 *
 * CUDA mode gives clang host and device functions and the <<<>>> launch. Every pass has
 *
 *     clang -x cuda -std=c++17 -nocudainc -nocudalib --offload-arch=sm_80
 *           -Wno-unknown-cuda-version -Xclang -target-sdk-version=11.0
 *           -I INCLUDE -include ascsim/prelude.h -D__ASCSIM_ARCH__=2201
 *
 * and then one of
 *
 *     --cuda-device-only -D__DAV_VEC__  -D__NPU_ARCH__=2201 -emit-llvm    for vector cores
 *     --cuda-device-only -D__DAV_CUBE__ -D__NPU_ARCH__=2201 -emit-llvm    for cube cores
 *     --cuda-host-only                                                    for the host
 *
 * Device functions are parsed in the host pass too. No NVIDIA code is ever generated: ascsim-lower
 * translates the LLVM IR. Clang refuses `[aicore]`, and __aicore__ on a kernel, so the driver
 * respells those first. */
#ifndef ASCSIM_PRELUDE_H
#define ASCSIM_PRELUDE_H

#include <stddef.h>
#include <stdint.h>

/* Predefined macros */

#define __ASCSIM__ 1
#define __CCE__ 1
#define ASCSIM_950 (__ASCSIM_ARCH__ == 3510) /* unlike __NPU_ARCH__, the host pass has this */
#if defined(__DAV_VEC__) || defined(__DAV_CUBE__)
#define __NPU_DEVICE__ 1
#define __CCE_AICORE__ (ASCSIM_950 ? 310 : 220)
#else
#define __NPU_HOST__ 1
#endif
#if defined(__NPU_DEVICE__) && ASCSIM_950
#define __DAV_C310__ 1
#endif
#if defined(__DAV_VEC__) && ASCSIM_950
#define __DAV_C310_VEC__ 1
#elif defined(__DAV_VEC__)
#define __DAV_C220_VEC__ 1
#elif defined(__DAV_CUBE__) && ASCSIM_950
#define __DAV_C310_CUBE__ 1
#elif defined(__DAV_CUBE__)
#define __DAV_C220_CUBE__ 1
#endif

/* Where a function runs. The driver writes the first two names in place of [aicore] and
 * [host, aicore], and they are short enough that columns stay as they were. */

#define __core __attribute__((device))
#define __hostcore __attribute__((host, device))
#define __anytime constexpr __attribute__((host)) /* for constexpr on a device function */
#define __aicore__ __core
#define __host_aicore__ __hostcore
#define __host__ __attribute__((host))
#define __global__ __attribute__((global))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __BLOCK_LOCAL__ __attribute__((device))

/* Clang's wrappers of <new> and <algorithm> need these. Nothing defines the functions. */
#define __device__ __attribute__((device))
extern "C" __device__ void *malloc(size_t size);
extern "C" __device__ void free(void *block);

/* Memories. GM is the default address space because hosts pass kernels plain pointers; the
 * others are 10 plus the Memory of isa/types.h. */

#define __gm__
#define __ubuf__ __attribute__((address_space(11)))
#define __cbuf__ __attribute__((address_space(12)))
#define __ca__ __attribute__((address_space(13)))
#define __cb__ __attribute__((address_space(14)))
#define __cc__ __attribute__((address_space(15)))
#define __biasbuf__ __attribute__((address_space(16)))
#define __fbuf__ __attribute__((address_space(17)))

/* What dialect.c writes in their place: on a type, an extern variable and any other variable. */
#define _Qq(memory) __attribute__((address_space(10 + memory)))
#define _Qx(memory) __device__ _Qq(memory)
#define _Qv(memory) static __attribute__((loader_uninitialized)) _Qx(memory)

/* Built-in types and variables */

typedef _Float16 half;
typedef __bf16 bfloat16_t;

extern __device__ const int64_t block_idx __asm__("ascsim.get_block_idx");
extern __device__ const int64_t block_num __asm__("ascsim.get_block_num");

/* Kinds of kernel, in the order of KernelKind in isa/kernel.h */

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
};

#define ASCSIM_KIND(kind) __attribute__((annotate("ascsim.kind", (int)(kind))))
#define __vector__ ASCSIM_KIND(KERNEL_TYPE_AIV_ONLY)
#define __cube__ ASCSIM_KIND(KERNEL_TYPE_AIC_ONLY)
#define __mix__(cubes, vectors) ASCSIM_KIND((::ascsim::Mix<(cubes), (vectors)>::kind))
#define KERNEL_TASK_TYPE_DEFAULT(kind) ::ascsim::state_kind(kind)

/* Simulated cores always start together. */
#define __schedmode__(mode)

namespace ascsim {

template <int Cubes, int Vectors> struct Mix {
    static_assert((Cubes == 1 && Vectors >= 0 && Vectors <= 2) || (Cubes == 0 && Vectors == 1),
                  "__mix__ takes (0, 1), (1, 0), (1, 1) or (1, 2)");
    static constexpr int kind = Cubes ? KERNEL_TYPE_MIX_AIC_1_0 + Vectors : KERNEL_TYPE_MIX_AIV_1_0;
};

__aicore__ void state_kind(KernelMetaType kind) __asm__("ascsim.kind");

/* The vector cores in a block of this kernel. */
__aicore__ __attribute__((const)) uint64_t vector_cores() __asm__("ascsim.vector_cores");

/* Element types that C++ lacks */

template <unsigned Count> struct bits;
struct s4;

/* The DType of isa/types.h; 0 for a type that is none. It may be specialised. */
template <typename T> inline constexpr unsigned type_code = 0;
template <typename T> inline constexpr unsigned type_code<const T> = type_code<T>;
template <> inline constexpr unsigned type_code<signed char> = 1;
template <> inline constexpr unsigned type_code<char> = 1;
template <> inline constexpr unsigned type_code<unsigned char> = 2;
template <> inline constexpr unsigned type_code<bool> = 2;
template <> inline constexpr unsigned type_code<short> = 3;
template <> inline constexpr unsigned type_code<unsigned short> = 4;
template <> inline constexpr unsigned type_code<int> = 5;
template <> inline constexpr unsigned type_code<unsigned> = 6;
template <> inline constexpr unsigned type_code<long> = 7;
template <> inline constexpr unsigned type_code<long long> = 7;
template <> inline constexpr unsigned type_code<unsigned long> = 8;
template <> inline constexpr unsigned type_code<unsigned long long> = 8;
template <> inline constexpr unsigned type_code<half> = 9;
template <> inline constexpr unsigned type_code<bfloat16_t> = 10;
template <> inline constexpr unsigned type_code<float> = 11;
template <> inline constexpr unsigned type_code<double> = 12;
template <> inline constexpr unsigned type_code<bits<8>> = 13;
template <> inline constexpr unsigned type_code<bits<16>> = 14;
template <> inline constexpr unsigned type_code<bits<32>> = 15;
template <> inline constexpr unsigned type_code<s4> = 16;
template <> inline constexpr unsigned type_code<bits<64>> = 17;

/* Without debug information, what these functions do is charged to the line that calls them. */
#define ASCSIM_TRANSPARENT inline __attribute__((always_inline, nodebug))

/* The bits of a value, zero-extended; and the value that the low bits stand for. */
template <typename T> __host_aicore__ ASCSIM_TRANSPARENT uint64_t to_bits(T value)
{
    static_assert(sizeof(T) <= sizeof(uint64_t), "the value does not fit in a register");
    uint64_t word = 0;
    __builtin_memcpy(&word, &value, sizeof(T));
    return word;
}

template <typename T> __host_aicore__ ASCSIM_TRANSPARENT T from_bits(uint64_t word)
{
    static_assert(sizeof(T) <= sizeof(uint64_t), "the value does not fit in a register");
    struct Bytes {
        unsigned char at[sizeof(T)];
    } low;
    __builtin_memcpy(&low, &word, sizeof(T));
    return __builtin_bit_cast(T, low);
}

/* Signed integers keep their value, so that a negative stride is seen as one. */
template <typename T> __aicore__ ASCSIM_TRANSPARENT uint64_t to_operand(T value)
{
    if constexpr (__is_floating_point(T) || __is_class(T))
        return to_bits(value);
    else
        return (uint64_t)value;
}

/* Never defined: the lowering knows it by name. */
template <typename... Words>
__aicore__ uint64_t emit(const char *mnemonic, unsigned type, unsigned from, Words... operands);

/* One instruction of isa/scalar_ops.def or isa/pipe_ops.def, and its result if it has one.
 * The mnemonic and any STRING operand are literals. Operands are in the order of the form, without
 * the result; those at the end that have defaults may be left out. */
template <typename Type = void, typename From = Type, typename... Operands>
__aicore__ ASCSIM_TRANSPARENT uint64_t op(const char *mnemonic, Operands... operands)
{
    static_assert(__is_void(Type) || (type_code<Type> != 0 && type_code<From> != 0),
                  "the instruction does not take this element type");
    return emit(mnemonic, type_code<Type>, type_code<From>, to_operand(operands)...);
}

/* Never defined: the lowering knows it by name. */
template <typename... Words>
__aicore__ void emit_routine(const char *name, unsigned type, unsigned from, Words... operands);

/* The instructions of a routine of frontends/lib/routines.h; on a cube core, none. The name is a
 * literal. Pass a value of the element type through to_bits. */
template <typename Type = void, typename From = Type, typename... Operands>
__aicore__ ASCSIM_TRANSPARENT void routine(const char *name, Operands... operands)
{
#ifdef __DAV_VEC__
    emit_routine(name, type_code<Type>, type_code<From>, to_operand(operands)...);
#endif
}

/* The second argument of a launch: a size of dynamic UB, or in older code a null pointer. */
struct LaunchOption {
    template <typename T> LaunchOption(T value) : word((uint64_t)value) {}
    uint64_t word;
};

struct LaunchShape {
    unsigned x, y, z;
};

} // namespace ascsim

/* The vendor's compiler has this too, for tiling data that is known at compile time. */
template <typename T> __host_aicore__ constexpr T convert_from_bytes(const uint8_t *bytes)
{
    struct {
        uint8_t at[sizeof(T)];
    } copy = {};
    for (size_t i = 0; i < sizeof(T); i++)
        copy.at[i] = bytes[i];
    return __builtin_bit_cast(T, copy);
}

/* Clang turns kernel<<<blocks, option, stream>>>(...) into calls of these. */
extern "C" int __cudaPushCallConfiguration(uint32_t blocks, ascsim::LaunchOption option = 0,
                                           void *stream = nullptr);
extern "C" int cudaLaunchKernel(const void *stub, ascsim::LaunchShape blocks,
                                ascsim::LaunchShape unused, void **args, size_t option,
                                void *stream);

/* What aclrtlaunch_KERNEL calls. */
extern "C" uint32_t ascsim_host_launch(const char *symbol, uint32_t blocks, void *stream,
                                       const void *const *args);

#include "intrinsics.h"

#endif
