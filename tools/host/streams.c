/* streams.c - streams and events. Nothing is ever waited for: work is done as it is submitted. */
#include "tools/host/runtime.h"

#define REQUIRE_EVENT(object) \
    REQUIRE(object, ACL_ERROR_RT_PARAM_INVALID, "the event was never created, or was destroyed")

static aclError create(const char *call, ObjectKind kind, void **handle)
{
    HOLD_RUNTIME(runtime);
    if (!handle)
        return runtime_error(call, ACL_ERROR_INVALID_PARAM, "the pointer is null");
    if (!runtime->device_users)
        return runtime_error(call, ACL_ERROR_RT_CONTEXT_NULL, NO_DEVICE);
    *handle = object_new(runtime, kind, NULL);
    return *handle ? ACL_SUCCESS : runtime_error(call, ACL_ERROR_BAD_ALLOC, "out of memory");
}

static aclError collect(const char *call, Object *object)
{
    aclError error = object->pending;
    object->pending = ACL_SUCCESS;
    return error ? runtime_error(call, error, "a launch did not finish") : ACL_SUCCESS;
}

/* Streams */

aclError aclrtCreateStream(aclrtStream *stream)
{
    return create(__func__, OBJECT_STREAM, stream);
}

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flags)
{
    (void)priority;
    (void)flags;
    return create(__func__, OBJECT_STREAM, stream);
}

aclError aclrtDestroyStream(aclrtStream stream)
{
    REQUIRE_POINTER(stream);
    HOLD_RUNTIME(runtime);
    Object *object = stream_find(runtime, stream);
    REQUIRE_STREAM(object);
    object_free(runtime, object);
    return ACL_SUCCESS;
}

aclError aclrtDestroyStreamForce(aclrtStream stream)
{
    return aclrtDestroyStream(stream);
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    Object *object = stream_find(runtime, stream);
    REQUIRE_STREAM(object);
    REQUIRE_UNCAPTURED(object);
    return collect(__func__, object);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds)
{
    REQUIRE(milliseconds >= -1, ACL_ERROR_RT_PARAM_INVALID, "the timeout is below -1");
    return aclrtSynchronizeStream(stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status)
{
    REQUIRE_POINTER(status);
    HOLD_RUNTIME(runtime);
    REQUIRE_STREAM(stream_find(runtime, stream));
    *status = ACL_STREAM_STATUS_COMPLETE;
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice(void)
{
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    aclError error = collect(__func__, &runtime->default_stream);
    for (Object *object = runtime->objects; object; object = object->next)
        if (object->kind == OBJECT_STREAM && object->pending)
            error = collect(__func__, object);
    return error;
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds)
{
    REQUIRE(milliseconds >= -1, ACL_ERROR_RT_PARAM_INVALID, "the timeout is below -1");
    return aclrtSynchronizeDevice();
}

/* Events. Each can do what any flag asks for. */

aclError aclrtCreateEvent(aclrtEvent *event)
{
    return create(__func__, OBJECT_EVENT, event);
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags)
{
    (void)flags;
    return create(__func__, OBJECT_EVENT, event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags)
{
    return aclrtCreateEventWithFlag(event, flags);
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    REQUIRE_POINTER(event);
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_EVENT, event);
    REQUIRE_EVENT(object);
    object_free(runtime, object);
    return ACL_SUCCESS;
}

static double simulated_time_us(const Runtime *runtime)
{
    double total = 0;
    vec_each (launch, &session_report(runtime->session)->launches)
        total += launch->time_us;
    return total;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_EVENT, event);
    const Object *queue = stream_find(runtime, stream);
    REQUIRE_EVENT(object);
    REQUIRE_STREAM(queue);
    object->pending = queue->pending;
    object->capture = queue->capture;
    object->event.recorded = true;
    object->event.time_us = simulated_time_us(runtime);
    return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_EVENT, event);
    REQUIRE_EVENT(object);
    REQUIRE_STREAM(stream_find(runtime, stream));
    object->event.recorded = false;
    return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status)
{
    REQUIRE_POINTER(status);
    HOLD_RUNTIME(runtime);
    REQUIRE_EVENT(object_find(runtime, OBJECT_EVENT, event));
    *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_EVENT, event);
    REQUIRE_EVENT(object);
    return collect(__func__, object);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    HOLD_RUNTIME(runtime);
    Object *queue = stream_find(runtime, stream);
    const Object *object = object_find(runtime, OBJECT_EVENT, event);
    REQUIRE_STREAM(queue);
    REQUIRE_EVENT(object);
    REQUIRE(stream || !object->capture, ACL_ERROR_RT_STREAM_CAPTURED,
            "the default stream cannot join a capture");
    queue->capture = queue->capture ? queue->capture : object->capture;
    return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end)
{
    REQUIRE_POINTER(milliseconds);
    HOLD_RUNTIME(runtime);
    const Object *first = object_find(runtime, OBJECT_EVENT, start);
    const Object *last = object_find(runtime, OBJECT_EVENT, end);
    REQUIRE_EVENT(first && last);
    REQUIRE(first->event.recorded && last->event.recorded, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
            "an event has not been recorded");
    REQUIRE(first->event.time_us <= last->event.time_us, ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL,
            "the end was recorded before the start");
    *milliseconds = (float)((last->event.time_us - first->event.time_us) / 1000);
    return ACL_SUCCESS;
}
