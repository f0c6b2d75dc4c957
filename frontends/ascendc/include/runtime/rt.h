/* rt.h - the few calls of the runtime below AscendCL that programs with kernels make. */
#ifndef ASCSIM_RUNTIME_RT_H
#define ASCSIM_RUNTIME_RT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t rtError_t;
typedef void *rtStream_t;

static const rtError_t RT_ERROR_NONE = 0;

rtError_t rtSetDevice(int32_t device);
rtError_t rtDeviceReset(int32_t device);
rtError_t rtGetAiCoreCount(uint32_t *count);
rtError_t rtStreamCreate(rtStream_t *stream, int32_t priority);
rtError_t rtStreamDestroy(rtStream_t stream);
rtError_t rtStreamSynchronize(rtStream_t stream);

/* What a kernel gives set_ffts_base_addr. */
rtError_t rtGetC2cCtrlAddr(uint64_t *address, uint32_t *size);

#ifdef __cplusplus
}
#endif

#endif
