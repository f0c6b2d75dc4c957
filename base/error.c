#include "base/error.h"

#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct Guard {
    jmp_buf landing;
    AscError *error;
    struct Guard *outer;
} Guard;

static _Thread_local Guard *innermost;

AscStatus guard(AscError *error, void (*body)(void *), void *context)
{
    Guard self;
    self.error = error;
    self.outer = innermost;
    error->status = ASC_OK;
    error->message[0] = '\0';
    innermost = &self;
    if (setjmp(self.landing) == 0)
        body(context);
    innermost = self.outer;
    return error->status;
}

void fail_with(const AscError *error)
{
    assert(innermost && "fail() outside guard()");
    *innermost->error = *error;
    longjmp(innermost->landing, 1);
}

void fail(AscStatus status, const char *format, ...)
{
    AscError error = {.status = status};
    va_list args;
    va_start(args, format);
    vsnprintf(error.message, sizeof error.message, format, args);
    va_end(args);
    fail_with(&error);
}
