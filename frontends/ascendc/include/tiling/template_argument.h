/* template_argument.h - tiling keys that stand for the template arguments of a kernel.
 *
 * The host reads the declaration, to encode and decode keys. The kernel reads the selection, which
 * may depend on its DTYPE_ macros, to check that it holds the key and to find the kernel's kind. */
#ifndef ASCSIM_TILING_TEMPLATE_ARGUMENT_H
#define ASCSIM_TILING_TEMPLATE_ARGUMENT_H

#include "graph/c_types.h"

#include <initializer_list>
#include <stdint.h>

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

/* In place of a list: whatever type or format that input or output has. */
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace ascsim::tpl {

using Numbers = std::initializer_list<uint64_t>;

/* A list of UINT values is its mode; unless that is UI_LIST, a count of ranges and the ends of
 * each; and then single values. Calls visit(first, last) for each range or value. */
template <typename Visit> constexpr void each_range(Numbers list, Visit visit)
{
    const uint64_t *at = list.begin() + 1;
    uint64_t ranges = at < list.end() && at[-1] != ASCENDC_TPL_UI_LIST ? *at++ : 0;
    for (; ranges > 0 && list.end() - at >= 2; ranges--, at += 2)
        visit(at[0], at[1]);
    for (; at < list.end(); at++)
        visit(*at, *at);
}

} // namespace ascsim::tpl

#if defined(ASCSIM_HAS_TEMPLATE) /* the kernel, with a constant ascsim_tpl_NAME for each argument \
                                  */

namespace ascsim::tpl {

/* Lists of these are joined with +, because the vendor's reader forgives a missing comma. */
template <bool IsAlternative> struct Match {
    bool holds;
    int kind = -1;

    constexpr Match operator+() const { return *this; }
    constexpr Match operator+(Match other) const
    {
        if (IsAlternative)
            return holds ? *this : other;
        return {holds && other.holds, kind < 0 ? other.kind : kind};
    }
};

using Condition = Match<false>;
using Alternative = Match<true>;

template <typename M> constexpr M join(M sum, std::initializer_list<M> matches)
{
    for (M match : matches)
        sum = sum + match;
    return sum;
}

constexpr Alternative all_of(std::initializer_list<Condition> conditions)
{
    Condition all = join(Condition{true}, conditions);
    return {all.holds, all.kind};
}

constexpr Condition among(uint64_t value, Numbers list, int kind = -1)
{
    bool holds = false;
    for (uint64_t listed : list)
        holds |= listed == value || listed >= ASCENDC_TPL_INPUT(0);
    return {holds, kind};
}

constexpr Condition within(uint64_t value, Numbers list)
{
    bool holds = false;
    each_range(list,
               [&](uint64_t first, uint64_t last) { holds |= first <= value && value <= last; });
    return {holds};
}

} // namespace ascsim::tpl

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) +::ascsim::tpl::among(ascsim_tpl_##name, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DTYPE_SEL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_SEL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_DTYPE_SEL
#define ASCENDC_TPL_UINT_SEL(name, ...) +::ascsim::tpl::within(ascsim_tpl_##name, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_SEL(kind) \
    +::ascsim::tpl::Condition             \
    {                                     \
        true, kind                        \
    }
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) \
    +::ascsim::tpl::among(ascsim_tpl_##name, {__VA_ARGS__}, ascsim_tpl_##name)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) \
    +::ascsim::tpl::Condition              \
    {                                      \
        true                               \
    }
#define ASCENDC_TPL_DETERMINISTIC_SEL ASCENDC_TPL_TILING_STRUCT_SEL
#define ASCENDC_TPL_ARGS_SEL(...) +::ascsim::tpl::all_of({__VA_ARGS__})

/* The numbers of the mixed kinds are 2 more than KernelMetaType's, and the 8 is tiling.h's. */
#define ASCENDC_TPL_SEL(...)                                                                       \
    extern "C" __core inline void ascsim_state_selected_kind()                                     \
    {                                                                                              \
        constexpr auto match = ::ascsim::tpl::join<::ascsim::tpl::Alternative>({}, {__VA_ARGS__}); \
        static_assert(                                                                             \
            match.holds,                                                                           \
            "no ASCENDC_TPL_ARGS_SEL has the tiling's arguments: " ASCSIM_TEMPLATE_TEXT);          \
        if constexpr (match.kind >= 0 && match.kind < ASCENDC_TPL_AICORE)                          \
            ::ascsim::state_kind(                                                                  \
                (KernelMetaType)((match.kind < 2 ? match.kind : match.kind - 2) | 8));             \
    }

#elif defined(ASCSIM_IN_PROJECT) /* a kernel whose host makes its keys in another way */

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else /* the host */

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <vector>

namespace AscendC {} // namespace AscendC

namespace ascsim::tpl {

struct Parameter {
    const char *name;
    enum { PLAIN, TYPE, INDEXED } sort;
    unsigned bits;
    std::vector<uint64_t> values = {}; /* the key holds a position among these, if it is INDEXED */
};

inline Parameter indexed(const char *name, unsigned bits, Numbers list)
{
    Parameter parameter{name, Parameter::INDEXED, bits};
    each_range(list, [&](uint64_t first, uint64_t last) {
        for (uint64_t value = first; value <= last; value++)
            parameter.values.push_back(value);
    });
    return parameter;
}

struct Declaration {
    static inline const Declaration *in_use; /* the last to encode a key, or else the first made */
    static inline bool has_encoded;

    Declaration(std::initializer_list<Parameter> list) : parameters(list)
    {
        in_use = in_use ? in_use : this;
    }

    template <typename... Values> uint64_t encode(Values... given) const
    {
        in_use = this;
        has_encoded = true;
        const std::vector<uint64_t> values = {(uint64_t)given...};
        uint64_t key = 0;
        for (size_t i = 0, shift = 0; i < std::min(values.size(), parameters.size()); i++) {
            const Parameter &p = parameters[i];
            uint64_t code = values[i];
            if (p.sort == Parameter::INDEXED)
                code = std::find(p.values.begin(), p.values.end(), code) - p.values.begin();
            if ((p.sort == Parameter::INDEXED && code == p.values.size()) || shift + p.bits > 64) {
                fprintf(stderr, "ascsim: a tiling key cannot hold %s = %llu\n", p.name,
                        (unsigned long long)values[i]);
                return INVALID_TILING_KEY;
            }
            key |= code << shift;
            shift += p.bits;
        }
        return key;
    }

    std::vector<Parameter> parameters;
};

} // namespace ascsim::tpl

#define ASCSIM_TPL_PARAMETER(name, sort, bits) {name, ::ascsim::tpl::Parameter::sort, bits}
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCSIM_TPL_PARAMETER(#name, PLAIN, 8)
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCSIM_TPL_PARAMETER(#name, TYPE, 8)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCSIM_TPL_PARAMETER(#name, PLAIN, 1)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ::ascsim::tpl::indexed(#name, bits, {__VA_ARGS__})
#define ASCENDC_TPL_ARGS_DECL(type, ...)                          \
    static const ::ascsim::tpl::Declaration g_tilingDeclareParams \
    {                                                             \
        __VA_ARGS__                                               \
    }
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) g_tilingDeclareParams.encode(__VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
#endif
