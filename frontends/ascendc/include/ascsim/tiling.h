/* tiling.h - how an operator's kernel reads its tiling and tests its tiling key.
 *
 * The vendor's build generates these macros for each operator. Here it is enough that
 * TILING_KEY_VAR is defined as the key, and that the default struct has been registered. In an
 * operator project, frontends/operator/entry.c defines ASCSIM_DEFAULT_TILING as that struct. */
#ifndef ASCSIM_TILING_H
#define ASCSIM_TILING_H

namespace ascsim {

/* The vendor's copy ends in the same barrier. Both functions take a Whole so that the lowering sees
 * which struct the kernel's parameter points to. */
template <typename Whole, typename Part>
__aicore__ inline void read_tiling(const Whole *whole, size_t offset, Part &part)
{
    __builtin_memcpy((void *)&part, (const Part *)((const char *)whole + offset), sizeof part);
    pipe_barrier(PIPE_ALL);
}

template <typename Whole> __aicore__ inline const Whole *view_tiling(const Whole *whole)
{
    return whole;
}

template <typename... Keys> __host_aicore__ constexpr bool is_among(uint64_t key, Keys... keys)
{
    return ((key == (uint64_t)keys) || ...);
}

} // namespace ascsim

/* What the vendor's macros copy with, and kernels' own versions of those macros too. */
#define ASCSIM_COPY_FROM(space)                                                      \
    __aicore__ inline void copy_data_align64(uint8_t *to, const space uint8_t *from, \
                                             uint64_t size)                          \
    {                                                                                \
        for (uint64_t i = 0; i < size / 8; i++)                                      \
            ((uint64_t *)to)[i] = ((const space uint64_t *)from)[i];                 \
        for (uint64_t i = size / 8 * 8; i < size; i++)                               \
            to[i] = from[i];                                                         \
    }
ASCSIM_COPY_FROM(__gm__)
ASCSIM_COPY_FROM(__ubuf__)
#undef ASCSIM_COPY_FROM

#ifndef ASCSIM_IN_PROJECT
#define ASCSIM_DEFAULT_TILING registered_default_tiling
#endif

#define REGISTER_TILING_DEFAULT(...) using registered_default_tiling [[maybe_unused]] = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_assert(sizeof(__VA_ARGS__) > 0)
#define REGISTER_NONE_TILING
#define ENABLE_DETERMINISTIC()

#define GET_TILING_DATA(name, from) GET_TILING_DATA_WITH_STRUCT(ASCSIM_DEFAULT_TILING, name, from)

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, from) \
    Struct name;                                        \
    ::ascsim::read_tiling((const Struct *)(from), 0, name);

#define GET_TILING_DATA_MEMBER(Struct, member, name, from) \
    decltype(((Struct *)0)->member) name;                  \
    ::ascsim::read_tiling((const Struct *)(from), (size_t)&((Struct *)0)->member, name);

#define __tiling_data_ptr__ const
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, from) \
    const Struct *name = ::ascsim::view_tiling((const Struct *)(from));

#define COPY_TILING_WITH_STRUCT(Struct, from, name)                                 \
    Struct name##_copy;                                                             \
    __builtin_memcpy((void *)&name##_copy, (const Struct *)(from), sizeof(Struct)); \
    const Struct *name = &name##_copy;

#define COPY_TILING_WITH_ARRAY(Element, count, from, name)                      \
    Element name##_copy[count];                                                 \
    __builtin_memcpy(name##_copy, (const Element *)(from), sizeof name##_copy); \
    const Element(*name)[count] = &name##_copy;

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...) (::ascsim::is_among(TILING_KEY_VAR, __VA_ARGS__))

/* The 8 makes it win over KERNEL_TASK_TYPE_DEFAULT. */
#define ASCSIM_FIRM_KIND(kind) ::ascsim::state_kind((KernelMetaType)((kind) | 8))
#define KERNEL_TASK_TYPE(key, kind) (TILING_KEY_IS(key) ? ASCSIM_FIRM_KIND(kind) : (void)0)

#endif
