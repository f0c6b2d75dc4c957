/* memory.c - allocations and copies. As on hardware, the host cannot follow a device pointer. */
#include "tools/host/runtime.h"

#include <stdlib.h>
#include <string.h>

enum { HOST_ALIGNMENT = 64 };

aclError aclrtMalloc(void **address, size_t size, aclrtMemMallocPolicy policy)
{
    (void)policy; /* page sizes are not simulated */
    REQUIRE_POINTER(address);
    REQUIRE(size > 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    AscDevice *device = session_device(runtime->session);
    uint64_t start;
    AscError error;
    REQUIRE(asc_malloc(device, size, &start, &error) == ASC_OK, ACL_ERROR_RT_MEMORY_ALLOCATION,
            "%s", error.message);
    Object *object = object_new(runtime, OBJECT_DEVICE_MEMORY, (void *)(uintptr_t)start);
    if (!object) {
        asc_free(device, start);
        return REFUSE(ACL_ERROR_BAD_ALLOC, "out of memory");
    }
    object->size = size;
    *address = (void *)(uintptr_t)start;
    return ACL_SUCCESS;
}

aclError aclrtMallocAlign32(void **address, size_t size, aclrtMemMallocPolicy policy)
{
    return aclrtMalloc(address, MAX(size, round_up(size, 32)), policy);
}

aclError aclrtMallocHost(void **address, size_t size)
{
    REQUIRE_POINTER(address);
    REQUIRE(size > 0, ACL_ERROR_INVALID_PARAM, "the size is 0");
    HOLD_RUNTIME(runtime);
    void *block = NULL;
    bool allocated = posix_memalign(&block, HOST_ALIGNMENT, size) == 0;
    Object *object = allocated ? object_new(runtime, OBJECT_HOST_MEMORY, block) : NULL;
    if (!object) {
        free(block);
        return REFUSE(ACL_ERROR_RT_MEMORY_ALLOCATION, "the host cannot spare %zu bytes", size);
    }
    object->size = size;
    *address = memset(block, 0, size); /* so that runs are repeatable */
    return ACL_SUCCESS;
}

static bool release(ObjectKind kind, const void *address)
{
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, kind, address);
    if (!object)
        return false;
    object_free(runtime, object);
    return true;
}

aclError aclrtFree(void *address)
{
    REQUIRE_POINTER(address);
    REQUIRE(release(OBJECT_DEVICE_MEMORY, address), ACL_ERROR_RT_PARAM_INVALID,
            "%p is not from aclrtMalloc, or has been freed", address);
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void *address)
{
    REQUIRE_POINTER(address);
    REQUIRE(release(OBJECT_HOST_MEMORY, address), ACL_ERROR_RT_PARAM_INVALID,
            "%p is not from aclrtMallocHost, or has been freed", address);
    return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr attribute, size_t *unused, size_t *total)
{
    (void)attribute; /* there is one kind of GM */
    REQUIRE_POINTER(unused);
    REQUIRE_POINTER(total);
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    *unused = *total = GIB(session_chip(runtime->session)->gm_gib);
    for (const Object *object = runtime->objects; object; object = object->next)
        if (object->kind == OBJECT_DEVICE_MEMORY)
            *unused -= MIN(object->size, *unused);
    return ACL_SUCCESS;
}

/* Simulated cross-core flags need no memory, but kernels pass this address around. */
aclError aclrtGetHardwareSyncAddr(void **address)
{
    REQUIRE_POINTER(address);
    HOLD_RUNTIME(runtime);
    aclError error = ACL_SUCCESS;
    if (!runtime->sync_area)
        error = aclrtMalloc(&runtime->sync_area, SYNC_AREA_SIZE, ACL_MEM_MALLOC_HUGE_FIRST);
    *address = runtime->sync_area;
    return error;
}

/* Copies */

/* The real runtime goes by the address, whatever kind of copy is claimed. */
static bool is_on_device(const Runtime *runtime, const void *address)
{
    return asc_map_read(session_device(runtime->session), (uintptr_t)address, 1) != NULL;
}

#define REQUIRE_MAPPED(bytes, address, size)   \
    REQUIRE(bytes, ACL_ERROR_RT_PARAM_INVALID, \
            "%zu bytes at %p do not lie within one allocation on the device", size, address)

aclError aclrtMemcpy(void *to, size_t room, const void *from, size_t size, aclrtMemcpyKind kind)
{
    if (size == 0)
        return ACL_SUCCESS;
    REQUIRE_POINTER(to);
    REQUIRE_POINTER(from);
    REQUIRE(kind <= ACL_MEMCPY_DEFAULT, ACL_ERROR_INVALID_PARAM, "there is no kind %d", kind);
    REQUIRE(size <= room, ACL_ERROR_RT_PARAM_INVALID, "%zu bytes do not fit in %zu", size, room);
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    AscDevice *device = session_device(runtime->session);
    bool from_device = is_on_device(runtime, from), to_device = is_on_device(runtime, to);
    if (!from_device && !to_device) { /* a stale pointer must not be followed */
        from_device = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
        to_device = kind == ACL_MEMCPY_HOST_TO_DEVICE;
    } else if (kind == ACL_MEMCPY_DEVICE_TO_DEVICE) {
        from_device = to_device = true;
    }
    const void *source = from_device ? asc_map_read(device, (uintptr_t)from, size) : from;
    REQUIRE_MAPPED(source, from, size);
    void *target = to_device ? asc_map_write(device, (uintptr_t)to, size) : to;
    REQUIRE_MAPPED(target, to, size);
    memmove(target, source, size);
    return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void *to, size_t room, const void *from, size_t size,
                          aclrtMemcpyKind kind, aclrtStream stream)
{
    HOLD_RUNTIME(runtime);
    const Object *queue = stream_find(runtime, stream);
    REQUIRE_STREAM(queue);
    if (queue->capture && from)
        return graph_add(queue->capture,
                         (Work){.to = to, .from = from, .room = room, .size = size, .kind = kind});
    return aclrtMemcpy(to, room, from, size, kind);
}

aclError aclrtMemcpy2dAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, aclrtMemcpyKind kind, aclrtStream stream)
{
    REQUIRE_POINTER(to);
    REQUIRE_POINTER(from);
    REQUIRE(width <= MIN(to_pitch, from_pitch), ACL_ERROR_INVALID_PARAM,
            "rows of %zu bytes are longer than their pitch", width);
    aclError error = ACL_SUCCESS;
    for (size_t row = 0; row < height && !error; row++)
        error = aclrtMemcpyAsync((char *)to + row * to_pitch, width,
                                 (const char *)from + row * from_pitch, width, kind, stream);
    return error;
}

aclError aclrtMemcpy2d(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, aclrtMemcpyKind kind)
{
    return aclrtMemcpy2dAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL);
}

static bool is_pinned(const Runtime *runtime, const void *address, size_t size)
{
    for (const Object *object = runtime->objects; object; object = object->next) {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)object->handle;
        if (object->kind == OBJECT_HOST_MEMORY && offset < object->size)
            return size <= object->size - offset;
    }
    return false;
}

aclError aclrtMemset(void *to, size_t room, int32_t value, size_t size)
{
    if (size == 0)
        return ACL_SUCCESS;
    REQUIRE_POINTER(to);
    REQUIRE(size <= room, ACL_ERROR_RT_PARAM_INVALID, "%zu bytes do not fit in %zu", size, room);
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    void *target = is_pinned(runtime, to, size)
                       ? to
                       : asc_map_write(session_device(runtime->session), (uintptr_t)to, size);
    REQUIRE(target, ACL_ERROR_RT_PARAM_INVALID,
            "%zu bytes at %p do not lie within one block from aclrtMalloc or aclrtMallocHost", size,
            to);
    memset(target, value, size);
    return ACL_SUCCESS;
}

aclError aclrtMemsetAsync(void *to, size_t room, int32_t value, size_t size, aclrtStream stream)
{
    HOLD_RUNTIME(runtime);
    const Object *queue = stream_find(runtime, stream);
    REQUIRE_STREAM(queue);
    if (queue->capture)
        return graph_add(queue->capture,
                         (Work){.to = to, .room = room, .size = size, .value = value});
    return aclrtMemset(to, room, value, size);
}
