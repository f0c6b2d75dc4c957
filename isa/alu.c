#include "isa/alu.h"

#include "isa/number.h"

#include <math.h>

__extension__ typedef __int128 Wide; /* holds any s64 or u64 */
__extension__ typedef unsigned __int128 UnsignedWide;

static Wide widened(DType type, uint64_t bits)
{
    unsigned width = dtypes[type].bits;
    return dtypes[type].class == CLASS_SIGNED ? (Wide)sign_extend(bits, width)
                                              : (Wide)(bits & low_bits(width));
}

static uint64_t integer_result(Opcode op, unsigned width, Wide a, Wide b, uint64_t raw_b)
{
    uint64_t bits = (uint64_t)a & low_bits(width);
    // clang-format off
    switch (op) {
    case OP_add:    return (uint64_t)(a + b);
    case OP_sub:    return (uint64_t)(a - b);
    case OP_mul:    return (uint64_t)a * (uint64_t)b;
    case OP_mulhi:  return (uint64_t)((UnsignedWide)a * (UnsignedWide)b >> width);
    case OP_div:    return (uint64_t)(a / b);
    case OP_rem:    return (uint64_t)(a % b);
    case OP_min:    return (uint64_t)MIN(a, b);
    case OP_max:    return (uint64_t)MAX(a, b);
    case OP_and:    return (uint64_t)(a & b);
    case OP_or:     return (uint64_t)(a | b);
    case OP_xor:    return (uint64_t)(a ^ b);
    case OP_shl:    return bits << raw_b % 64;
    case OP_shr:    return (uint64_t)(a >> raw_b % 64);
    case OP_neg:    return (uint64_t)-a;
    case OP_abs:    return (uint64_t)(a < 0 ? -a : a);
    case OP_clz:    return bits ? (unsigned)__builtin_clzll(bits) - (64 - width) : width;
    case OP_ctz:    return bits ? (unsigned)__builtin_ctzll(bits) : width;
    case OP_popcnt: return (unsigned)__builtin_popcountll(bits);
    case OP_seq: case OP_beq: return a == b;
    case OP_sne: case OP_bne: return a != b;
    case OP_slt: case OP_blt: return a < b;
    default:                  return a <= b;
    }
    // clang-format on
}

/* The product of narrower floats is exact in a double, but the sum may not be. Rounded to odd, it
 * can be rounded again without harm. */
static double narrow_fma(double a, double b, double c)
{
    double product = a * b, sum = product + c, taken = sum - product;
    double lost = (product - (sum - taken)) + (c - taken);
    bool is_odd = number_from_double(DT_F64, sum, ROUND_RINT) & 1;
    return isfinite(sum) && lost != 0 && !is_odd ? nextafter(sum, copysign(INFINITY, lost)) : sum;
}

/* Rounding first to double does no harm, as it has over twice the digits of the other types. */
static double float_result(Opcode op, DType type, double a, double b, double c, Rounding rounding)
{
    // clang-format off
    switch (op) {
    case OP_add:  return a + b;
    case OP_sub:  return a - b;
    case OP_mul:  return a * b;
    case OP_div:  return a / b;
    case OP_rem:  return fmod(a, b);
    case OP_min:  return isnan(a) || b < a || (b == a && signbit(b)) ? b : a;
    case OP_max:  return isnan(a) || b > a || (b == a && signbit(a)) ? b : a;
    case OP_sqrt: return sqrt(a);
    case OP_fma:  return type == DT_F64 ? fma(a, b, c) : narrow_fma(a, b, c);
    default:      return number_round(a, rounding);
    }
    // clang-format on
}

static uint64_t float_bits(const Insn *insn, uint64_t a, uint64_t b, uint64_t c)
{
    DType type = insn->type;
    uint64_t sign = (uint64_t)1 << (dtypes[type].bits - 1);
    double x = number_to_double(type, a), y = number_to_double(type, b);
    // clang-format off
    switch (insn->op) {
    case OP_neg: return a ^ sign;
    case OP_abs: return a & ~sign;
    case OP_seq: return x == y;
    case OP_sne: return x != y;
    case OP_slt: return x < y;
    case OP_sle: return x <= y;
    default: break;
    }
    // clang-format on
    double z = insn->op == OP_fma ? number_to_double(type, c) : 0;
    return number_from_double(
        type, float_result(insn->op, type, x, y, z, (Rounding)MIN(b, ROUND_ODD)), ROUND_RINT);
}

bool alu_compute(const Insn *insn, uint64_t a, uint64_t b, uint64_t c, uint64_t *result)
{
    DType type = insn->type;
    unsigned width = dtypes[type].bits;
    uint64_t bits;
    if (insn->op == OP_mov)
        bits = a;
    else if (insn->op == OP_sel)
        bits = a ? b : c;
    else if (insn->op == OP_cvt && (dtype_is_float(type) || dtype_is_float(insn->from)))
        bits = number_convert(type, insn->from, a, (Rounding)MIN(b, ROUND_ODD));
    else if (insn->op == OP_cvt)
        bits = (uint64_t)widened(insn->from, a);
    else if (dtype_is_float(type))
        bits = float_bits(insn, a, b, c);
    else if ((insn->op == OP_div || insn->op == OP_rem) && widened(type, b) == 0)
        return false;
    else
        bits = integer_result(insn->op, width, widened(type, a), widened(type, b), b);
    *result = bits & low_bits(width);
    return true;
}

bool alu_branches(const Insn *insn, uint64_t a, uint64_t b)
{
    return integer_result(insn->op, dtypes[insn->type].bits, widened(insn->type, a),
                          widened(insn->type, b), b);
}
