/* device.c - initialisation, the one device, and contexts. All threads and contexts share that
 * device's memory and streams, which is more lenient than the real runtime. */
#include "tools/host/runtime.h"

#include <stdio.h>

#define REQUIRE_DEVICE_ID(device)                                                         \
    REQUIRE((device) == 0, ACL_ERROR_RT_INVALID_DEVICEID, "the only device is 0, not %d", \
            (int)(device))

static _Thread_local aclrtContext current_context; /* NULL for the device's own */

aclError aclInit(const char *config_path)
{
    (void)config_path; /* it sets up dumps and profiling */
    HOLD_RUNTIME(runtime);
    REQUIRE(!runtime->initialised, ACL_ERROR_REPEAT_INITIALIZE, "it has been called before");
    runtime->initialised = true;
    runtime->finalised = false;
    return ACL_SUCCESS;
}

aclError aclFinalize(void)
{
    HOLD_RUNTIME(runtime);
    REQUIRE(!runtime->finalised, ACL_ERROR_REPEAT_FINALIZE, "it has been called before");
    runtime->initialised = false;
    runtime->finalised = true;
    return ACL_SUCCESS;
}

/* The device */

aclError aclrtGetDeviceCount(uint32_t *count)
{
    REQUIRE_POINTER(count);
    *count = 1;
    return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t device)
{
    REQUIRE_DEVICE_ID(device);
    HOLD_RUNTIME(runtime);
    runtime_session(runtime);
    runtime->device_users++;
    current_context = NULL;
    return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t *device)
{
    REQUIRE_POINTER(device);
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    *device = 0;
    return ACL_SUCCESS;
}

static void release_device(Runtime *runtime)
{
    for (Object *object = runtime->objects, *next; object; object = next) {
        next = object->next;
        if (object->kind != OBJECT_KERNEL && object->kind != OBJECT_HOST_MEMORY &&
            object->kind != OBJECT_PROGRAM)
            object_free(runtime, object);
    }
    runtime->default_stream.pending = ACL_SUCCESS;
    runtime->device_users = 0;
    runtime->sync_area = NULL;
}

aclError aclrtResetDevice(int32_t device)
{
    REQUIRE_DEVICE_ID(device);
    HOLD_RUNTIME(runtime);
    if (runtime->device_users > 1)
        runtime->device_users--;
    else
        release_device(runtime);
    return ACL_SUCCESS;
}

aclError aclrtResetDeviceForce(int32_t device)
{
    REQUIRE_DEVICE_ID(device);
    HOLD_RUNTIME(runtime);
    release_device(runtime);
    return ACL_SUCCESS;
}

/* -1 if there is no such attribute. */
static int64_t attribute_of(const Chip *chip, aclrtDevAttr attribute)
{
    switch (attribute) { // clang-format off
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:         return chip_cores(chip, CORE_AIC);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:       return chip_cores(chip, CORE_AIV);
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:  return chip->family->memory[CORE_AIV][MEM_UB];
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return GIB(chip->gm_gib);
    case ACL_DEV_ATTR_L2_CACHE_SIZE:         return MIB(chip->l2_mib);
    case ACL_DEV_ATTR_NPU_ARCH:              return chip->family->arch;
    } // clang-format on
    return -1;
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value)
{
    REQUIRE_POINTER(value);
    REQUIRE_DEVICE_ID(device);
    HOLD_RUNTIME(runtime);
    int64_t found = attribute_of(session_chip(runtime_session(runtime)), attribute);
    REQUIRE(found >= 0, ACL_ERROR_RT_PARAM_INVALID, "there is no attribute %d", attribute);
    *value = found;
    return ACL_SUCCESS;
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t *value)
{
    static const aclrtDevAttr attributes[] = {
        ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM, ACL_DEV_ATTR_L2_CACHE_SIZE};
    REQUIRE((size_t)info < COUNT_OF(attributes), ACL_ERROR_INVALID_PARAM, "there is no item %d",
            info);
    return aclrtGetDeviceInfo(device, attributes[info], value);
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t *value)
{
    REQUIRE_POINTER(value);
    REQUIRE(type <= ACL_RT_DEV_RES_VECTOR_CORE, ACL_ERROR_RT_PARAM_INVALID, "there is no type %d",
            type);
    int64_t count = 0;
    aclrtDevAttr attribute = type == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEV_ATTR_CUBE_CORE_NUM
                                                              : ACL_DEV_ATTR_VECTOR_CORE_NUM;
    aclError error = aclrtGetDeviceInfo((uint32_t)device, attribute, &count);
    *value = (uint32_t)count;
    return error;
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t *value)
{
    return aclrtGetDeviceResLimit(0, type, value);
}

const char *aclrtGetSocName(void)
{
    static char name[32];
    HOLD_RUNTIME(runtime);
    if (!name[0])
        snprintf(name, sizeof name, "Ascend%s", session_chip(runtime_session(runtime))->name);
    return name;
}

aclError aclrtGetRunMode(aclrtRunMode *mode)
{
    REQUIRE_POINTER(mode);
    *mode = ACL_HOST;
    return ACL_SUCCESS;
}

aclError aclrtSetOpExecuteTimeOut(uint32_t seconds)
{
    uint64_t actual;
    return aclrtSetOpExecuteTimeOutV2(seconds * UINT64_C(1000000), &actual);
}

aclError aclrtSetOpExecuteTimeOutV2(uint64_t microseconds, uint64_t *actual)
{
    REQUIRE_POINTER(actual);
    *actual = microseconds;
    return ACL_SUCCESS;
}

/* Contexts. The runtime's address stands for the one that aclrtSetDevice makes. */

aclError aclrtCreateContext(aclrtContext *context, int32_t device)
{
    REQUIRE_POINTER(context);
    REQUIRE_DEVICE_ID(device);
    HOLD_RUNTIME(runtime);
    runtime_session(runtime);
    Object *object = object_new(runtime, OBJECT_CONTEXT, NULL);
    REQUIRE(object, ACL_ERROR_BAD_ALLOC, "out of memory");
    runtime->device_users++;
    *context = current_context = object;
    return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context)
{
    REQUIRE_POINTER(context);
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_CONTEXT, context);
    REQUIRE(object, ACL_ERROR_RT_CONTEXT_NULL, "the context is not from aclrtCreateContext");
    current_context = context == current_context ? NULL : current_context;
    object_free(runtime, object);
    return aclrtResetDevice(0);
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    REQUIRE_POINTER(context);
    HOLD_RUNTIME(runtime);
    REQUIRE(context == runtime || object_find(runtime, OBJECT_CONTEXT, context),
            ACL_ERROR_RT_CONTEXT_NULL, "the context was never created, or was destroyed");
    current_context = context;
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext *context)
{
    REQUIRE_POINTER(context);
    HOLD_RUNTIME(runtime);
    REQUIRE_DEVICE(runtime);
    *context = object_find(runtime, OBJECT_CONTEXT, current_context) ? current_context : runtime;
    return ACL_SUCCESS;
}
