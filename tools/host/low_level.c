/* low_level.c - the runtime below AscendCL, which here is the one on top. */
#include "frontends/ascendc/include/runtime/rt.h"
#include "tools/host/runtime.h"

rtError_t rtSetDevice(int32_t device)
{
    return aclrtSetDevice(device);
}

rtError_t rtDeviceReset(int32_t device)
{
    return aclrtResetDevice(device);
}

rtError_t rtGetAiCoreCount(uint32_t *count)
{
    REQUIRE_POINTER(count);
    int64_t value = 0;
    aclError error = aclrtGetDeviceInfo(0, ACL_DEV_ATTR_AICORE_CORE_NUM, &value);
    *count = (uint32_t)value;
    return error;
}

rtError_t rtStreamCreate(rtStream_t *stream, int32_t priority)
{
    return aclrtCreateStreamWithConfig(stream, (uint32_t)priority, 0);
}

rtError_t rtStreamDestroy(rtStream_t stream)
{
    return aclrtDestroyStream(stream);
}

rtError_t rtStreamSynchronize(rtStream_t stream)
{
    return aclrtSynchronizeStream(stream);
}

rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *size)
{
    REQUIRE_POINTER(address);
    REQUIRE_POINTER(size);
    void *area = NULL;
    aclError error = aclrtGetHardwareSyncAddr(&area);
    *address = (uintptr_t)area;
    *size = SYNC_AREA_SIZE;
    return error;
}
