/* scratch.h - the temporary memory of the high-level API, as routines are given it.
 *
 * Most calls come in two forms: one takes a sharedTmpBuffer, and the other passes free_stack() to
 * it. */
#ifndef ASCSIM_ADV_API_SCRATCH_H
#define ASCSIM_ADV_API_SCRATCH_H

#include "../basic_api/pipe.h"

/* The first statement of a call: the element types that it takes. */
#define ASCSIM_ONLY(call, T, ...) \
    static_assert(ascsim::is_any<T, __VA_ARGS__>, #call " takes only " #__VA_ARGS__)

namespace ascsim {

using Scratch = LocalTensor<uint8_t>;

/* What the TPipe has left of UB. */
__aicore__ inline Scratch free_stack()
{
    Scratch rest;
    if ASCEND_IS_AIV
        PopStackBuffer<uint8_t, TPosition::LCM>(rest);
    return rest;
}

/* A routine whose first two operands are the Scratch of frontends/lib/rows.h. */
template <typename Type = void, typename From = Type, typename T, typename... Operands>
__aicore__ ASCSIM_TRANSPARENT void routine_in(const LocalTensor<T> &scratch, const char *name,
                                              Operands... operands)
{
    routine<Type, From>(name, at(scratch), int32_t(scratch.GetLength()), operands...);
}

} // namespace ascsim

#endif
