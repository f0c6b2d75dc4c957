/* forms.h - each tiling has two forms: the plain structure of kernels, and a class of optiling. A
 * tiling function fills the first, and hands it over as either. */
#ifndef ASCSIM_TILING_ROWS_FORMS_H
#define ASCSIM_TILING_ROWS_FORMS_H

#include "kernel_tiling/rows.h"
#include "register/tilingdata_base.h"
#include "securec.h" /* which programs count on getting from here */
#include "tiling/math_tiling.h"

#define ASCSIM_SET_FIELD(type, name) to.set_##name(from.name);
#define ASCSIM_BOTH_FORMS(name)                                     \
    namespace optiling {                                            \
    BEGIN_TILING_DATA_DEF(name)                                     \
    ASCSIM_FIELDS_##name(TILING_DATA_FIELD_DEF) END_TILING_DATA_DEF \
    }                                                               \
    namespace ascsim::sizes {                                       \
    inline void give(::name &to, const ::name &from)                \
    {                                                               \
        to = from;                                                  \
    }                                                               \
    inline void give(optiling::name &to, const ::name &from)        \
    {                                                               \
        ASCSIM_FIELDS_##name(ASCSIM_SET_FIELD)                      \
    }                                                               \
    }
ASCSIM_ROW_TILINGS(ASCSIM_BOTH_FORMS)
#undef ASCSIM_BOTH_FORMS
#undef ASCSIM_SET_FIELD

namespace ascsim::sizes {

/* A shape or a size of 0 gives 0. */
inline uint32_t over(uint32_t value, uint32_t divisor)
{
    return divisor ? value / divisor : 0;
}

inline uint32_t up(uint32_t value, uint32_t unit)
{
    return over(value + unit - 1, unit) * unit;
}

inline uint32_t down(uint32_t value, uint32_t unit)
{
    return over(value, unit) * unit;
}

inline uint32_t block_of(uint32_t size)
{
    return over(32, size);
}

/* Negative axes count from the end. */
inline uint32_t axis(const ge::Shape &shape, int index)
{
    size_t at = index < 0 ? shape.GetDimNum() + index : index;
    return at < shape.GetDimNum() ? uint32_t(shape.GetDim(at)) : 0;
}

} // namespace ascsim::sizes

#endif
