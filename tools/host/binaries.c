/* binaries.c - kernels that a program loads. A binary is a kernel.bin, or the bundle that
 * ascsim-lower makes of a source. */
#include "base/file.h"
#include "frontends/ascendc/bundle.h"
#include "isa/container.h"
#include "tools/host/runtime.h"

#include <string.h>

#define REQUIRE_HANDLE(object, name) \
    REQUIRE(object, ACL_ERROR_RT_PARAM_INVALID, "the " name " was never made, or was unloaded")

typedef struct {
    Runtime *runtime;
    Object *binary;
    const char *path; /* or NULL for the data */
    Bytes data;
} Loading;

/* A function has one list of arguments at a time, so the two handles are the same. */
static void add_function(const Loading *l, const char *symbol, Bytes file)
{
    Pool *pool = l->binary->pool;
    const Kernel *kernel = kernel_decode(pool, file, l->path ? l->path : "the data");
    void **args = NEW_ARRAY(pool, void *, kernel->params.len);
    for (size_t i = 0; i < kernel->params.len; i++)
        args[i] = pool_alloc(pool, 1, param_size(&kernel->params.at[i]));
    Object *object = object_new(l->runtime, OBJECT_FUNCTION, NULL);
    if (!object)
        fail(ASC_LIMIT, "out of memory");
    object->function.binary = l->binary;
    object->function.symbol = symbol ? symbol : kernel->name;
    object->function.kernel = kernel;
    object->function.args = args;
}

static void load(void *context)
{
    const Loading *l = context;
    Pool *pool = l->binary->pool = pool_new(NULL);
    Bytes file = l->path ? file_read(pool, l->path)
                         : (Bytes){pool_copy(pool, l->data.at, l->data.len), l->data.len};
    Bundle bundle = bundle_decode(pool, file);
    if (bundle.len == 0)
        add_function(l, NULL, file);
    vec_each (member, &bundle)
        if (member->name[0] != '.')
            add_function(l, member->name, member->content);
}

/* A kernel says for itself what cores it runs on, so the options are of no use. */
static aclError load_binary(const char *call, const char *path, Bytes data, aclrtBinHandle *binary)
{
    HOLD_RUNTIME(runtime);
    if (!runtime->device_users)
        return runtime_error(call, ACL_ERROR_RT_CONTEXT_NULL, NO_DEVICE);
    Loading loading = {runtime, object_new(runtime, OBJECT_BINARY, NULL), path, data};
    if (!loading.binary)
        return runtime_error(call, ACL_ERROR_BAD_ALLOC, "out of memory");
    AscError error;
    if (guard(&error, load, &loading) != ASC_OK) {
        aclrtBinaryUnLoad(loading.binary);
        return runtime_error(call, ACL_ERROR_INVALID_FILE, "%s", error.message);
    }
    *binary = loading.binary;
    return ACL_SUCCESS;
}

aclError aclrtBinaryLoadFromFile(const char *path, aclrtBinaryLoadOptions *options,
                                 aclrtBinHandle *binary)
{
    (void)options;
    REQUIRE_POINTER(path);
    REQUIRE_POINTER(binary);
    return load_binary(__func__, path, (Bytes){0}, binary);
}

aclError aclrtBinaryLoadFromData(const void *data, size_t size,
                                 const aclrtBinaryLoadOptions *options, aclrtBinHandle *binary)
{
    (void)options;
    REQUIRE_POINTER(data);
    REQUIRE_POINTER(binary);
    return load_binary(__func__, NULL, (Bytes){data, size}, binary);
}

static bool is_function_of(const Object *object, aclrtBinHandle binary)
{
    return object->kind == OBJECT_FUNCTION && object->function.binary == binary;
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binary)
{
    HOLD_RUNTIME(runtime);
    REQUIRE_HANDLE(object_find(runtime, OBJECT_BINARY, binary), "binary");
    for (Object *object = runtime->objects, *next; object; object = next) {
        next = object->next;
        if (is_function_of(object, binary))
            object_free(runtime, object);
    }
    object_free(runtime, binary);
    return ACL_SUCCESS;
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char *name, aclrtFuncHandle *function)
{
    REQUIRE_POINTER(name);
    REQUIRE_POINTER(function);
    HOLD_RUNTIME(runtime);
    REQUIRE_HANDLE(object_find(runtime, OBJECT_BINARY, binary), "binary");
    const char *other = "none";
    for (Object *object = runtime->objects; object; object = object->next)
        if (is_function_of(object, binary) && strcmp(other = object->function.symbol, name) == 0) {
            *function = object;
            return ACL_SUCCESS;
        }
    return REFUSE(ACL_ERROR_RT_KERNEL_LOOKUP, "the binary has no kernel %s, but %s", name, other);
}

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle *args)
{
    REQUIRE_POINTER(args);
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_FUNCTION, function);
    REQUIRE_HANDLE(object, "function");
    object->function.given = 0;
    object->function.is_final = false;
    *args = object;
    return ACL_SUCCESS;
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle args, void *value, size_t size,
                               aclrtParamHandle *param)
{
    REQUIRE_POINTER(value);
    REQUIRE_POINTER(param);
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_FUNCTION, args);
    REQUIRE_HANDLE(object, "list of arguments");
    const Kernel *kernel = object->function.kernel;
    size_t i = object->function.given;
    REQUIRE(i < kernel->params.len, ACL_ERROR_RT_PARAM_INVALID, "%s has only %zu parameters",
            kernel->name, i);
    REQUIRE(size == param_size(&kernel->params.at[i]), ACL_ERROR_RT_PARAM_INVALID,
            "%s takes %zu bytes, not %zu", kernel->params.at[i].name,
            param_size(&kernel->params.at[i]), size);
    *param = memcpy(object->function.args[object->function.given++], value, size);
    return ACL_SUCCESS;
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle args)
{
    HOLD_RUNTIME(runtime);
    Object *object = object_find(runtime, OBJECT_FUNCTION, args);
    REQUIRE_HANDLE(object, "list of arguments");
    const Kernel *kernel = object->function.kernel;
    REQUIRE(object->function.given == kernel->params.len, ACL_ERROR_RT_PARAM_INVALID,
            "%s has %zu parameters, not %zu", kernel->name, kernel->params.len,
            object->function.given);
    object->function.is_final = true;
    return ACL_SUCCESS;
}

aclError aclrtLaunchKernelWithArgsArray(void *function, uint32_t blocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg *config, void **args)
{
    REQUIRE(!config, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a launch cannot be configured");
    HOLD_RUNTIME(runtime);
    const Object *object = object_find(runtime, OBJECT_FUNCTION, function);
    REQUIRE_HANDLE(object, "function");
    const Kernel *kernel = object->function.kernel;
    for (size_t i = 0; i < kernel->params.len; i++)
        REQUIRE(args && args[i], ACL_ERROR_INVALID_PARAM, "%s is not given",
                kernel->params.at[i].name);
    REQUIRE_STREAM(stream_find(runtime, stream));
    runtime_launch(runtime, kernel, blocks, (const void *const *)args, stream);
    return ACL_SUCCESS;
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg *config, aclrtArgsHandle args,
                                     void *reserved)
{
    REQUIRE(!reserved, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the last argument must be null");
    HOLD_RUNTIME(runtime);
    const Object *object = object_find(runtime, OBJECT_FUNCTION, function);
    REQUIRE_HANDLE(object, "function");
    REQUIRE(args == object && object->function.is_final, ACL_ERROR_RT_PARAM_INVALID,
            "the arguments are not this function's, or were not finalised");
    return aclrtLaunchKernelWithArgsArray(function, blocks, stream, config, object->function.args);
}
