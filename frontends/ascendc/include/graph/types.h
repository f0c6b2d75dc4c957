/* types.h - the statuses, element types and formats of the graph engine. */
#ifndef ASCSIM_GRAPH_TYPES_H
#define ASCSIM_GRAPH_TYPES_H

#include "graph/ascend_string.h"
#include "graph/c_types.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649,
                      GRAPH_NOT_CHANGED = 1343242304, GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr Status SUCCESS = 0, FAILED = 0xFFFFFFFF, PARAM_INVALID = 1343225857;

constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM}, UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

#define ASCSIM_ROW(name, number, ...) DT_##name = number,
enum DataType { ASCSIM_DATA_TYPES(ASCSIM_ROW) DT_MAX };
#undef ASCSIM_ROW

#define ASCSIM_ROW(name) FORMAT_##name,
enum Format { ASCSIM_FORMATS(ASCSIM_ROW) FORMAT_END, FORMAT_MAX = 0xff };
#undef ASCSIM_ROW

enum Placement { kPlacementHost, kPlacementDevice, kPlacementEnd };

constexpr int32_t kDataTypeSizeBitOffset = 1000;
constexpr uint32_t kBitNumOfOneByte = 8;

/* In bytes; for less than a byte, kDataTypeSizeBitOffset and the bits; -1 if it has no size. */
inline int GetSizeByDataType(DataType type)
{
#define ASCSIM_ROW(name, number, size, ...) type == number ? size:
    int bits = ASCSIM_DATA_TYPES(ASCSIM_ROW) 0;
#undef ASCSIM_ROW
    return bits == 0 ? -1 : bits % 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

inline int64_t GetSizeInBytes(int64_t count, DataType type)
{
    int size = GetSizeByDataType(type);
    int64_t bits = size > kDataTypeSizeBitOffset ? size - kDataTypeSizeBitOffset : size * 8;
    return count < 0 || size < 0 || __builtin_mul_overflow(count, bits, &bits)
               ? -1
               : bits / 8 + (bits % 8 != 0);
}

/* A format may carry a sub-format in bits 8 to 23, and 1 + log2(C0) in bits 24 to 27. */
inline int32_t GetPrimaryFormat(int32_t format)
{
    return format & 0xff;
}

inline int32_t GetSubFormat(int32_t format)
{
    return format >> 8 & 0xffff;
}

inline int32_t GetC0Format(int32_t format)
{
    return format >> 24 & 0xf;
}

inline bool HasSubFormat(int32_t format)
{
    return GetSubFormat(format) != 0;
}

inline bool HasC0Format(int32_t format)
{
    return GetC0Format(format) != 0;
}

inline int64_t GetC0Value(int32_t format)
{
    return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1;
}

inline int32_t GetFormatFromSub(int32_t primary, int32_t sub)
{
    return (primary & 0xff) | (sub & 0xffff) << 8;
}

inline const char *GetFormatName(Format format)
{
#define ASCSIM_ROW(name) #name,
    static const char *const names[] = {ASCSIM_FORMATS(ASCSIM_ROW)};
#undef ASCSIM_ROW
    return GetPrimaryFormat(format) < FORMAT_END ? names[GetPrimaryFormat(format)] : "UNKNOWN";
}

struct TypeUtils {
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static std::string DataTypeToSerialString(DataType type)
    {
#define ASCSIM_ROW(name, number, ...) type == number ? "DT_" #name:
        return ASCSIM_DATA_TYPES(ASCSIM_ROW) "UNDEFINED";
#undef ASCSIM_ROW
    }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
    static AscendString DataTypeToAscendString(DataType type)
    {
        return DataTypeToSerialString(type).c_str();
    }
    static bool GetDataTypeLength(DataType type, uint32_t &length)
    {
        length = (uint32_t)GetSizeByDataType(type);
        return GetSizeByDataType(type) > 0;
    }
};

} // namespace ge

#endif
