/* launch.c - the calls that clang makes of kernel<<<blocks, option, stream>>>(...). Their names and
 * shapes are CUDA's. Before main, each source registers the host stub of each of its kernels; a
 * launch pushes its configuration and calls the stub, which pops it and calls cudaLaunchKernel. */
#include "frontends/ascendc/lower/lower.h"
#include "isa/container.h"
#include "tools/host/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTED_LAUNCHES = 16 }; /* an argument of one may make another */

typedef struct {
    unsigned x, y, z;
} LaunchShape;

/* object.c puts the kernels of a source where CUDA has a GPU binary. */
typedef struct {
    int32_t magic, version;
    const void *kernels;
} SourceWrapper;

uint32_t ascsim_host_launch(const char *symbol, uint32_t blocks, void *stream,
                            const void *const *args);

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__cudaRegisterFatBinary(SourceWrapper *source);
void __cudaRegisterFatBinaryEnd(const SourceWrapper *source);
void __cudaUnregisterFatBinary(const SourceWrapper *source);
void __cudaRegisterVar(const SourceWrapper *source);
int __cudaRegisterFunction(const SourceWrapper *source, const void *stub, const char *symbol);
int __cudaPushCallConfiguration(uint32_t blocks, uint64_t option, void *stream);
int __cudaPopCallConfiguration(LaunchShape *blocks, LaunchShape *unused, size_t *option,
                               void **stream);
int cudaLaunchKernel(const void *stub, LaunchShape blocks, LaunchShape unused, void **args,
                     size_t option, void *stream);

/* Registration. Arguments that are of no use here are left off the ends. */

void *__cudaRegisterFatBinary(SourceWrapper *source)
{
    return source;
}

void __cudaRegisterFatBinaryEnd(const SourceWrapper *source)
{
    (void)source;
}

/* Its library may be about to be unloaded. */
void __cudaUnregisterFatBinary(const SourceWrapper *source)
{
    HOLD_RUNTIME(runtime);
    for (Object *object = runtime->objects, *next; object; object = next) {
        next = object->next;
        if (object->kind == OBJECT_KERNEL && object->kernel.source == source->kernels)
            object_free(runtime, object);
    }
}

void __cudaRegisterVar(const SourceWrapper *source)
{
    (void)source;
}

int __cudaRegisterFunction(const SourceWrapper *source, const void *stub, const char *symbol)
{
    HOLD_RUNTIME(runtime);
    Object *object = object_new(runtime, OBJECT_KERNEL, stub);
    if (object) {
        object->kernel.source = source->kernels;
        object->kernel.symbol = symbol;
    }
    return 0;
}

const char *runtime_chip(const Runtime *runtime)
{
    for (const Object *object = runtime->objects; object; object = object->next) {
        if (object->kind != OBJECT_KERNEL)
            continue;
        Bundle source = bundle_decode(runtime->pool, bundle_at(object->kernel.source));
        DeviceSettings settings;
        if (settings_read(&source, &settings))
            return pool_string(runtime->pool, settings.chip);
    }
    return runtime->family ? runtime->family->name : NULL;
}

/* Configuration */

static _Thread_local struct {
    uint32_t blocks;
    void *stream;
} configurations[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned depth;

/* The option is a size of dynamic UB, which these chips do not have. */
int __cudaPushCallConfiguration(uint32_t blocks, uint64_t option, void *stream)
{
    (void)option;
    unsigned top = depth++ % MAX_NESTED_LAUNCHES;
    configurations[top].blocks = blocks;
    configurations[top].stream = stream;
    return 0;
}

int __cudaPopCallConfiguration(LaunchShape *blocks, LaunchShape *unused, size_t *option,
                               void **stream)
{
    unsigned top = --depth % MAX_NESTED_LAUNCHES;
    *blocks = *unused = (LaunchShape){configurations[top].blocks, 1, 1};
    *option = 0;
    *stream = configurations[top].stream;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

/* Launching */

typedef struct {
    Runtime *runtime;
    const void *stub; /* one of these three says which kernel */
    const char *symbol;
    const Kernel *kernel;
    uint32_t blocks;
    const void *const *args;
    Object *stream;
    aclError outcome;
    AscError error;
} Launch;

static aclError error_of(KernelKind kind, AscEnding ending)
{
    bool hung = ending == ASC_HUNG;
    if (ending == ASC_FINISHED)
        return ACL_SUCCESS;
    if (ending == ASC_INCOMPLETE)
        return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
    if (kernel_is_mixed(kind))
        return hung ? ACL_ERROR_RT_FFTS_PLUS_TIMEOUT : ACL_ERROR_RT_FFTS_PLUS_EXCEPTION;
    if (kind == KERNEL_AIC)
        return hung ? ACL_ERROR_RT_AICORE_TIMEOUT : ACL_ERROR_RT_AICORE_EXCEPTION;
    return hung ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

/* NULL if the source has a stub and no kernel. */
static const Kernel *decoded(Pool *pool, Object *object)
{
    if (object->kernel.decoded)
        return object->kernel.decoded;
    Bundle source = bundle_decode(pool, bundle_at(object->kernel.source));
    Bytes file = bundle_member(&source, object->kernel.symbol);
    return object->kernel.decoded =
               file.at ? kernel_decode(pool, file, object->kernel.symbol) : NULL;
}

/* Several sources may have registered one template's stub. */
static const Kernel *kernel_of(Launch *launch)
{
    launch->outcome = ACL_ERROR_RT_KERNEL_LOOKUP;
    for (Object *object = launch->runtime->objects; object; object = object->next) {
        bool matches = object->kind == OBJECT_KERNEL &&
                       (launch->symbol ? strcmp(object->kernel.symbol, launch->symbol) == 0
                                       : object->handle == launch->stub);
        if (matches && decoded(launch->runtime->pool, object))
            return object->kernel.decoded;
    }
    fail(ASC_BAD_INPUT, "a kernel is launched that was only compiled for the host; is it under an "
                        "#if that the device passes do not take?");
}

/* The outcome is kept at what the real runtime would say if the next step failed. */
static void run(void *context)
{
    Launch *launch = context;
    const Kernel *kernel = launch->kernel ? launch->kernel : kernel_of(launch);
    launch->outcome = ACL_ERROR_RT_CONTEXT_NULL;
    if (!launch->runtime->device_users)
        fail(ASC_BAD_INPUT, "cannot launch %s: " NO_DEVICE, kernel->name);
    launch->outcome = ACL_ERROR_RT_PARAM_INVALID;
    if (!launch->stream)
        fail(ASC_BAD_INPUT, "cannot launch %s: its stream was never created, or was destroyed",
             kernel->name);
    if (launch->stream->capture) {
        launch->outcome = graph_add(launch->stream->capture,
                                    (Work){kernel, launch->blocks, .args = launch->args});
        return;
    }
    AscEnding ending =
        session_launch(launch->runtime->session, kernel, launch->blocks, launch->args);
    session_pass_on_interrupt(launch->runtime->session);
    launch->outcome = error_of(kernel->kind, ending);
}

static aclError submit(Launch launch, aclrtStream stream)
{
    fflush(stdout); /* so that findings follow what the program has said */
    runtime_session(launch.runtime);
    launch.stream = stream_find(launch.runtime, stream);
    if (guard(&launch.error, run, &launch) != ASC_OK)
        runtime_give_up(launch.runtime, launch.error.message);
    if (launch.stream && !launch.stream->pending)
        launch.stream->pending = launch.outcome;
    return launch.outcome;
}

aclError runtime_launch(Runtime *runtime, const Kernel *kernel, uint32_t blocks,
                        const void *const *args, aclrtStream stream)
{
    return submit((Launch){runtime, .kernel = kernel, .blocks = blocks, .args = args}, stream);
}

int cudaLaunchKernel(const void *stub, LaunchShape blocks, LaunchShape unused, void **args,
                     size_t option, void *stream)
{
    (void)unused;
    (void)option;
    HOLD_RUNTIME(runtime);
    return submit((Launch){runtime, stub, .blocks = blocks.x, .args = (const void *const *)args},
                  stream);
}

/* As on a card, what goes wrong in the kernel itself is for the next synchronisation to say. */
uint32_t ascsim_host_launch(const char *symbol, uint32_t blocks, void *stream,
                            const void *const *args)
{
    HOLD_RUNTIME(runtime);
    aclError outcome =
        submit((Launch){runtime, .symbol = symbol, .blocks = blocks, .args = args}, stream);
    bool was_refused = outcome == ACL_ERROR_RT_KERNEL_LOOKUP ||
                       outcome == ACL_ERROR_RT_CONTEXT_NULL ||
                       outcome == ACL_ERROR_RT_PARAM_INVALID;
    return was_refused ? (uint32_t)outcome : 0;
}
