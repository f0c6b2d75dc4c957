#include "tools/host/runtime.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Runtime the_runtime;

static _Thread_local aclError last_error;
static _Thread_local char last_message[sizeof(AscError) + 64];
static _Thread_local bool message_is_unread;

Runtime *runtime_lock(void)
{
    pthread_mutex_lock(&lock);
    return &the_runtime;
}

void runtime_unlock(Runtime **held)
{
    (void)held;
    pthread_mutex_unlock(&lock);
}

static void open_session(void *context)
{
    Runtime *runtime = context;
    runtime->pool = pool_new(NULL);
    verdict_open_session(runtime);
}

Session *runtime_session(Runtime *runtime)
{
    AscError error;
    if (!runtime->session && guard(&error, open_session, runtime) != ASC_OK) {
        fprintf(stderr, "ascsim: %s\n", error.message);
        fflush(NULL);
        _Exit(STATUS_BAD_INPUT);
    }
    return runtime->session;
}

static void give_up(void *reason)
{
    session_give_up(the_runtime.session, reason);
}

void runtime_give_up(Runtime *runtime, const char *reason)
{
    runtime_session(runtime);
    AscError error;
    if (guard(&error, give_up, (void *)reason) != ASC_OK)
        fprintf(stderr, "ascsim: %s\n", error.message);
}

/* Errors */

aclError runtime_error(const char *call, aclError code, const char *format, ...)
{
    int length = snprintf(last_message, sizeof last_message, "%s returns %d: ", call, code);
    va_list args;
    va_start(args, format);
    vsnprintf(last_message + length, sizeof last_message - (size_t)length, format, args);
    va_end(args);
    fprintf(stderr, "ascsim: %s\n", last_message);
    message_is_unread = true;
    return last_error = code;
}

const char *aclGetRecentErrMsg(void)
{
    const char *message = message_is_unread ? last_message : NULL;
    message_is_unread = false;
    return message;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level)
{
    REQUIRE(level == ACL_RT_THREAD_LEVEL, ACL_ERROR_INVALID_PARAM, "there is no level %d", level);
    return last_error;
}

aclError aclrtGetLastError(aclrtLastErrLevel level)
{
    aclError error = aclrtPeekAtLastError(level);
    last_error = ACL_SUCCESS;
    return error;
}

/* Objects */

Object *object_new(Runtime *runtime, ObjectKind kind, const void *handle)
{
    Object *object = calloc(1, sizeof *object);
    if (!object)
        return NULL;
    object->next = runtime->objects;
    object->kind = kind;
    object->handle = handle ? handle : object;
    return runtime->objects = object;
}

Object *object_find(const Runtime *runtime, ObjectKind kind, const void *handle)
{
    Object *object = runtime->objects;
    while (object && (object->kind != kind || object->handle != handle))
        object = object->next;
    return object;
}

void object_free(Runtime *runtime, Object *object)
{
    Object **link = &runtime->objects;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    if (object->kind == OBJECT_HOST_MEMORY)
        free((void *)object->handle);
    pool_free(object->pool);
    if (object->kind == OBJECT_DEVICE_MEMORY)
        asc_free(session_device(runtime->session), (uintptr_t)object->handle);
    free(object);
}

Object *stream_find(Runtime *runtime, aclrtStream stream)
{
    return stream ? object_find(runtime, OBJECT_STREAM, stream) : &runtime->default_stream;
}
