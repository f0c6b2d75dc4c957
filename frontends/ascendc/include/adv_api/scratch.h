/* scratch.h - the temporary memory of the high-level API, as routines are given it.
 *
 * Most calls come in two forms: one takes a sharedTmpBuffer, and the other passes free_stack() to
 * it. */
#ifndef ASCSIM_ADV_API_SCRATCH_H
#define ASCSIM_ADV_API_SCRATCH_H

#include "../basic_api/pipe.h"

namespace ascsim {

/* What the TPipe has left of UB. */
__aicore__ inline LocalTensor<uint8_t> free_stack()
{
    LocalTensor<uint8_t> rest;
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
