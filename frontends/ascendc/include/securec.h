/* securec.h - the bounds-checked string functions of Huawei's secure C library. */
#ifndef ASCSIM_SECUREC_H
#define ASCSIM_SECUREC_H

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef int errno_t;

#define EOK 0
#define EINVAL_AND_RESET (EINVAL | 128)
#define ERANGE_AND_RESET (ERANGE | 128)
#define EOVERLAP_AND_RESET 182
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL
#define SECUREC_STRING_MAX_LEN 0x7fffffffUL

static inline errno_t memset_s(void *to, size_t room, int value, size_t size)
{
    if (room == 0 || room > SECUREC_MEM_MAX_LEN)
        return ERANGE;
    if (!to)
        return EINVAL;
    memset(to, value, size < room ? size : room);
    return size > room ? ERANGE_AND_RESET : EOK;
}

static inline errno_t ascsim_clear_s(void *to, size_t room, errno_t cause)
{
    errno_t error = memset_s(to, room, 0, room);
    return error ? error : cause;
}

static inline errno_t memmove_s(void *to, size_t room, const void *from, size_t size)
{
    if (!to || !from || room == 0 || room > SECUREC_MEM_MAX_LEN || size > room)
        return ascsim_clear_s(to, room, from ? ERANGE_AND_RESET : EINVAL_AND_RESET);
    memmove(to, from, size);
    return EOK;
}

static inline errno_t memcpy_s(void *to, size_t room, const void *from, size_t size)
{
    size_t a = (size_t)to, b = (size_t)from;
    if (from && size <= room && a != b && (a < b ? b - a : a - b) < size)
        return ascsim_clear_s(to, room, EOVERLAP_AND_RESET);
    return memmove_s(to, room, from, size);
}

static inline errno_t strncpy_s(char *to, size_t room, const char *from, size_t most)
{
    size_t length = 0;
    while (from && length < most && from[length])
        length++;
    errno_t error = memmove_s(to, room, from, length < room ? length : room + 1);
    if (!error)
        to[length] = 0;
    return error;
}

static inline errno_t strcpy_s(char *to, size_t room, const char *from)
{
    return strncpy_s(to, room, from, room);
}

static inline errno_t strncat_s(char *to, size_t room, const char *from, size_t most)
{
    const char *end = to ? (const char *)memchr(to, 0, room) : NULL;
    if (!end)
        return ascsim_clear_s(to, room, EINVAL_AND_RESET);
    errno_t error = strncpy_s(to + (end - to), room - (size_t)(end - to), from, most);
    return error ? ascsim_clear_s(to, room, error) : EOK;
}

static inline errno_t strcat_s(char *to, size_t room, const char *from)
{
    return strncat_s(to, room, from, room);
}

/* Each of these returns -1 if the text does not fit. The first two keep what does. */

static inline int vsnprintf_s(char *to, size_t room, size_t most, const char *format, va_list args)
{
    size_t size = most < room ? most + 1 : room;
    int length = to && format && room ? vsnprintf(to, size, format, args) : -1;
    return (size_t)length < size ? length : -1;
}

static inline int snprintf_s(char *to, size_t room, size_t most, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf_s(to, room, most, format, args);
    va_end(args);
    return length;
}

static inline int vsprintf_s(char *to, size_t room, const char *format, va_list args)
{
    int length = vsnprintf_s(to, room, room, format, args);
    if (length < 0 && to && room)
        to[0] = 0;
    return length;
}

static inline int sprintf_s(char *to, size_t room, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsprintf_s(to, room, format, args);
    va_end(args);
    return length;
}

#endif
