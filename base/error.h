/* error.h - failure without error codes on every line.
 *
 * Library code that cannot go on calls fail(), which unwinds to the innermost guard() of the
 * thread. Nothing leaks on the way, because everything is owned by a Pool (pool.h) that the
 * guard's caller holds. A fault in a simulated kernel is not a failure: it is a finding. */
#ifndef ASCSIM_BASE_ERROR_H
#define ASCSIM_BASE_ERROR_H

#include "base/status.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, (at), (at) + 1)))

/* Runs body(context). Returns ASC_OK, or the status given to fail() with `error` filled in. */
AscStatus guard(AscError *error, void (*body)(void *), void *context);

_Noreturn void fail(AscStatus status, const char *format, ...) PRINTF_LIKE(2);

/* Passes on a failure that an inner guard caught. */
_Noreturn void fail_with(const AscError *error);

#endif
