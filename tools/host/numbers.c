/* numbers.c - 16-bit floats on the host. */
#include "frontends/ascendc/include/acl/acl.h"
#include "isa/number.h"

#include <math.h>
#include <string.h>

enum { F16_MAX = 65504, F16_EXPONENT = 0x7c00, F16_EXPONENT_ONE = 0x400 };

size_t aclDataTypeSize(aclDataType type)
{
    static const uint8_t sizes[] = {
        [ACL_INT8] = 1,   [ACL_UINT8] = 1,   [ACL_BOOL] = 1,   [ACL_INT16] = 2, [ACL_UINT16] = 2,
        [ACL_BF16] = 2,   [ACL_FLOAT16] = 2, [ACL_FLOAT] = 4,  [ACL_INT32] = 4, [ACL_UINT32] = 4,
        [ACL_DOUBLE] = 8, [ACL_INT64] = 8,   [ACL_UINT64] = 8,
    };
    return (size_t)type < sizeof sizes ? sizes[type] : 0;
}

aclFloat16 aclFloatToFloat16(float value)
{
    float limited = fabsf(value) <= F16_MAX ? value : copysignf(F16_MAX, value);
    return (aclFloat16)number_from_double(DT_F16, limited, ROUND_RINT);
}

float aclFloat16ToFloat(aclFloat16 value)
{
    if ((value & F16_EXPONENT) == F16_EXPONENT)
        return 2 * aclFloat16ToFloat(value - F16_EXPONENT_ONE);
    return (float)number_to_double(DT_F16, value);
}

/* Clang calls these to make a bfloat16_t, and libgcc has them only from version 13. The result is
 * expected in the low bits of the register that returns a float. */
// NOLINTBEGIN(bugprone-reserved-identifier)
float __truncdfbf2(double value);
float __truncsfbf2(float value);

float __truncdfbf2(double value)
{
    uint32_t bits = (uint32_t)number_from_double(DT_BF16, value, ROUND_RINT);
    float carrier;
    memcpy(&carrier, &bits, sizeof carrier);
    return carrier;
}

float __truncsfbf2(float value)
{
    return __truncdfbf2(value);
}
// NOLINTEND(bugprone-reserved-identifier)
