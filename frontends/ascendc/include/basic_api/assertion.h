/* assertion.h - assert and ascendc_assert, which in a kernel end the core with a finding.
 * The host code of the same file keeps the usual meaning. */
#ifndef ASCSIM_BASIC_API_ASSERTION_H
#define ASCSIM_BASIC_API_ASSERTION_H

#include <assert.h>

extern "C" __attribute__((noreturn)) void __assert_fail(const char *condition, const char *file,
                                                        unsigned line,
                                                        const char *function) noexcept;

/* What the C library's assert calls, should <cassert> come later and replace the macro below. */
__aicore__ inline void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
{
    ascsim::op("trap", ascsim::Rule::assertion, "assertion failed");
}

namespace ascsim {

template <typename... Message>
__aicore__ ASCSIM_TRANSPARENT void assertion_failed(const char *heading, const char *finding,
                                                    const char *, const char *, unsigned,
                                                    const char *, Message... message)
{
    op("print", heading);
    if constexpr (sizeof...(message) > 0)
        builtins::printf(message...);
    op("print", "\n");
    op("trap", Rule::assertion, finding);
}

template <typename... Message>
inline void assertion_failed(const char *, const char *, const char *condition, const char *file,
                             unsigned line, const char *function, Message...)
{
    __assert_fail(condition, file, line, function);
}

} // namespace ascsim

#define ASCSIM_QUOTED(text) #text
#define ASCSIM_TEXT_OF(macro) ASCSIM_QUOTED(macro)

/* A message and its values may follow the condition, and are printed. */
#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0)
#define ascendc_assert(...) ((void)0)
#else
#define ascendc_assert(condition, ...)                                                            \
    ((condition) ? (void)0                                                                        \
                 : ::ascsim::assertion_failed(                                                    \
                       "[ASSERT] " __FILE__                                                       \
                       ":" ASCSIM_TEXT_OF(__LINE__) ": Assertion `" #condition "' failed. ",      \
                       "assertion failed: " #condition, #condition, __FILE__, __LINE__, __func__, \
                       ##__VA_ARGS__))
#endif

#undef assert
#define assert ascendc_assert

/* These belong to the vendor's CPU mode. In a build for the NPU they are not even compiled. */
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define ASCENDC_DEBUG_WARNING(...)
#define ASCENDC_CHECK_VALUE_RANGE(...)
#define ASCENDC_REPORT_NOT_SUPPORT(...)
#define DEBUG_CODE(...)
#define KERNEL_LOG(...)
#define KERNEL_LOG_INTERNAL(...)

/* Hints to the vendor's compiler. ascsim sees what a function does instead. */
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__

#endif
