/* print.h - text from a kernel. Unlike the vendor's, these calls order nothing, so adding one never
 * hides a race. A tensor is shown as the core's earlier instructions leave it. */
#ifndef ASCSIM_BASIC_API_PRINT_H
#define ASCSIM_BASIC_API_PRINT_H

#include "system.h"

namespace ascsim {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
inline constexpr bool dumps = false;
#else
inline constexpr bool dumps = true;
#endif

template <typename T> constexpr const char *type_name()
{
    constexpr const char *names[] = {
        "",       "int8",    "uint8",      "int16",    "uint16",   "int32",    "uint32", "int64",
        "uint64", "float16", "bfloat16",   "float32",  "float64",  "",         "",       "",
        "",       "",        "fp8_e4m3fn", "fp8_e5m2", "hifloat8", "fp8_e8m0", "",       ""};
    return names[type_code<T>];
}

constexpr const char *memory_name(Hardware memory)
{
    return memory == Hardware::GM     ? "GM"
           : memory == Hardware::UB   ? "UB"
           : memory == Hardware::L1   ? "L1"
           : memory == Hardware::L0C  ? "L0C"
           : memory == Hardware::BIAS ? "BIAS"
                                      : "FIXBUF";
}

template <typename T>
__aicore__ inline void dump(Hardware memory, uint64_t address, uint32_t tag, uint32_t count,
                            uint32_t columns)
{
    constexpr const char *type = type_name<T>();
    if constexpr (!dumps)
        return;
    else if constexpr (!type[0])
        op("unsupported", "DumpTensor of this element type");
    else if (memory == Hardware::L0A || memory == Hardware::L0B ||
             (!on_950 && memory > Hardware::L0C))
        op("report", Rule::illegal_operand, "DumpTensor cannot show this memory");
    else if (memory == Hardware::GM || capacity(memory)) {
        builtins::printf("DumpTensor: desc=%u, addr=%x, data_type=%s, position=%s, dump_size=%u\n",
                         tag, memory == Hardware::GM ? address : uint32_t(address), type,
                         memory_name(memory), count);
        op<T>("dump", memory, address, count, columns);
    }
}

} // namespace ascsim

namespace AscendC {

using ascsim::builtins::printf;

template <typename... Values> __aicore__ inline void PRINTF(const char *format, Values... values)
{
    printf(format, values...);
}

template <typename T, template <typename> class Tensor>
__aicore__ inline void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t count)
{
    ascsim::dump<T>(ascsim::memory_of(tensor), ascsim::at(tensor), desc, count, 0);
}

/* A line for each row of the shape. */
template <typename T, template <typename> class Tensor>
__aicore__ inline void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t count,
                                  const ShapeInfo &shape)
{
    ascsim::dump<T>(ascsim::memory_of(tensor), ascsim::at(tensor), desc, count,
                    shape.shapeDim ? shape.shape[shape.shapeDim - 1] : 0);
}

template <typename T, template <typename> class Tensor>
__aicore__ inline void DumpAccChkPoint(const Tensor<T> &tensor, uint32_t desc, uint32_t offset,
                                       uint32_t count)
{
    DumpTensor(tensor[offset], desc, count);
}

__aicore__ inline void PrintTimeStamp(uint32_t desc)
{
    printf("desc_id is %u, timestamp is %d\n", desc, GetSystemCycle());
}

/* Marks for the vendor's profiler. ascsim times every instruction as it is. */

__aicore__ inline void MetricsProfStart() {}
__aicore__ inline void MetricsProfStop() {}
template <pipe_t = PIPE_S, uint16_t Index> __aicore__ inline void MarkStamp() {}
template <pipe_t = PIPE_S> __aicore__ inline void MarkStamp(uint16_t) {}

} // namespace AscendC

#endif
