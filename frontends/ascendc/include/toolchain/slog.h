/* slog.h - the vendor's log. Errors go to standard error, and the other levels are off. */
#ifndef ASCSIM_TOOLCHAIN_SLOG_H
#define ASCSIM_TOOLCHAIN_SLOG_H

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 16
#define RUN_LOG_MASK 0x01000000

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
enum { APP = 33, FE = 39, GE = 45, TBE = 57, OP = 63, ASCENDCKERNEL = 69 }; /* who is logging */

inline int32_t CheckLogLevel(int32_t, int32_t level)
{
    return level == DLOG_ERROR;
}

inline int32_t dlog_getlevel(int32_t, int32_t *)
{
    return DLOG_ERROR;
}

inline void DlogRecord(int32_t module, int32_t level, const char *format, ...)
{
    if (!CheckLogLevel(module, level))
        return;
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    if (!*format || format[strlen(format) - 1] != '\n')
        fputc('\n', stderr);
}

#define AlogCheckDebugLevel CheckLogLevel
#define AlogRecord(module, type, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define DlogInner DlogRecord
#define Dlog DlogRecord
#define DlogSub(module, part, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define dlog_error(module, ...) DlogRecord(module, DLOG_ERROR, __VA_ARGS__)
#define dlog_warn(...) ((void)0)
#define dlog_info(...) ((void)0)
#define dlog_debug(...) ((void)0)
#define dlog_event(...) ((void)0)
#define ASC_CPU_LOG_ERROR(...) dlog_error(ASCENDCKERNEL, __VA_ARGS__)
#define ASC_CPU_LOG_WARNING dlog_warn
#define ASC_CPU_LOG_INFO dlog_info
#define ASC_CPU_LOG_DEBUG dlog_debug

/* The error manager's copy of what is also logged. */
#define REPORT_INNER_ERROR(...) ((void)0)
#define REPORT_INNER_ERR_MSG(...) ((void)0)
#define REPORT_CALL_ERROR(...) ((void)0)
#define REPORT_INPUT_ERROR(...) ((void)0)
#define REPORT_PREDEFINED_ERR_MSG(...) ((void)0)

#endif
