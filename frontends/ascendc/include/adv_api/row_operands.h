/* row_operands.h - what the row-wise calls share. */
#ifndef ASCSIM_ADV_API_ROW_OPERANDS_H
#define ASCSIM_ADV_API_ROW_OPERANDS_H

#include "../kernel_tiling/rows.h"
#include "scratch.h"

/* Ends a list of ASCSIM_ONLY with the types that the 950 adds. */
#if ASCSIM_950
#define ASCSIM_OR_950(...) , __VA_ARGS__
#else
#define ASCSIM_OR_950(...)
#endif

namespace ascsim {

/* Cube cores skip these calls, whatever their arguments. The text is a literal. */
template <typename... Values>
__aicore__ ASCSIM_TRANSPARENT void refuse_call(const char *text, Values... values)
{
    if ASCEND_IS_AIV
        op("report", Rule::illegal_operand, text, values...);
}

/* A tiling may plan for less than the tensor holds, and the kernel may then use the rest. */
__aicore__ inline Scratch planned_part(Scratch scratch, uint32_t floats)
{
    uint32_t bytes = floats * sizeof(float), length = scratch.GetLength();
    if (bytes != 0 && (bytes < length || length == 0))
        scratch.SetBufferLen(bytes);
    return scratch;
}

/* Where the vendor's call reads UB with the scalar unit on A2, and so waits for pipe V. */
__aicore__ inline void scalar_turn_on_a2()
{
    if constexpr (!on_950)
        hand_over<HardEvent::V_S>();
}

/* Where the elements of a matrix lie, in elements. */
struct Walk {
    uint32_t start, down, across = 1;
};

/* Any matrix, into rows. On A2 its elements have 16 or 32 bits. */
template <typename T>
__aicore__ inline void move_rows(const Scratch &scratch, uint32_t rows, uint32_t columns,
                                 const LocalTensor<T> &dst, Walk to, const LocalTensor<T> &src,
                                 Walk from)
{
    routine_in<word_for<T>>(scratch, "move", rows, columns, at(dst[to.start]), to.down * sizeof(T),
                            at(src[from.start]), from.down * sizeof(T), from.across * sizeof(T));
}

template <typename T>
__aicore__ inline void fill_with(const LocalTensor<T> &dst, uint32_t count, T value)
{
    routine<word_for<T>>("fill", count, at(dst), to_bits(value));
}

} // namespace ascsim

#endif
