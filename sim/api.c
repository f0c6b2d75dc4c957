/* api.c - the public interface: the edge at which failures become statuses. */
#include "isa/assembly.h"
#include "isa/container.h"
#include "sim/device.h"

Kernel *kernel_parse(Pool *pool, Bytes file, const char *name)
{
    return looks_like_binary(file) ? kernel_decode(pool, file, name)
                                   : assemble(pool, file, name, NULL);
}

AscDevice *device_new(Pool *pool, const Chip *chip)
{
    AscDevice *device = NEW(pool, AscDevice);
    *device = (AscDevice){
        pool, chip, {.pool = pool, .limit = GIB(chip->gm_gib)}, workspace_new(pool), {0}};
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++) {
        device->leftovers[kind] = NEW_ARRAY(pool, Modes, chip_cores(chip, kind));
        for (unsigned i = 0; i < chip_cores(chip, kind); i++)
            device->leftovers[kind][i] = MODES_AT_RESET;
    }
    return device;
}

/* The arguments and the result of any one call. */
typedef struct {
    Pool *pool;
    AscDevice *device;
    const Kernel *kernel;
    const char *name;
    const void *bytes;
    uint64_t size;
    const void *const *args;
    const AscOptions *options;
    void *made;
} Call;

/* What a call makes lives in a pool of its own, which is freed if the call fails. */
static AscStatus run(void (*body)(void *), Call *call, AscError *error)
{
    if (guard(error, body, call) != ASC_OK) {
        pool_free(call->pool);
        call->made = NULL;
    }
    return error->status;
}

static void parse_kernel(void *context)
{
    Call *call = context;
    call->pool = pool_new(NULL);
    call->made = kernel_parse(call->pool, (Bytes){call->bytes, call->size}, call->name);
}

AscStatus asc_kernel_parse(const void *bytes, size_t size, const char *name, AscKernel **kernel,
                           AscError *error)
{
    Call call = {.bytes = bytes, .size = size, .name = name};
    AscStatus status = run(parse_kernel, &call, error);
    *kernel = call.made;
    return status;
}

void asc_kernel_free(AscKernel *kernel)
{
    pool_free(kernel ? kernel->pool : NULL);
}

static void make_device(void *context)
{
    Call *call = context;
    call->pool = pool_new(NULL);
    call->made = device_new(call->pool, chip_load(call->pool, call->name));
}

AscStatus asc_device_new(const char *chip, AscDevice **device, AscError *error)
{
    Call call = {.name = chip};
    AscStatus status = run(make_device, &call, error);
    *device = call.made;
    return status;
}

void asc_device_free(AscDevice *device)
{
    pool_free(device ? device->pool : NULL);
}

static void make_region(void *context)
{
    Call *call = context;
    Gm *gm = &call->device->gm;
    call->made = call->bytes ? gm_attach(gm, (void *)call->bytes, call->size)
                             : gm_allocate(gm, 0, call->size);
}

AscStatus asc_attach(AscDevice *device, void *host, uint64_t size, uint64_t *address,
                     AscError *error)
{
    Call call = {.device = device, .bytes = host, .size = size};
    AscStatus status = run(make_region, &call, error);
    *address = call.made ? flat_address(((Region *)call.made)->id, 0) : 0;
    return status;
}

AscStatus asc_malloc(AscDevice *device, uint64_t size, uint64_t *address, AscError *error)
{
    return asc_attach(device, NULL, size, address, error);
}

bool asc_free(AscDevice *device, uint64_t address)
{
    Region *region = gm_region(&device->gm, address);
    if (!region || flat_offset(address) != 0)
        return false;
    gm_free(&device->gm, region);
    return true;
}

const void *asc_map_read(AscDevice *device, uint64_t address, uint64_t size)
{
    Region *region = gm_region(&device->gm, address);
    uint64_t offset = (uint64_t)flat_offset(address);
    if (!region || offset > region->size || size > region->size - offset)
        return NULL;
    region_reach(region, offset + size);
    return region->bytes + offset;
}

void *asc_map_write(AscDevice *device, uint64_t address, uint64_t size)
{
    void *bytes = (void *)asc_map_read(device, address, size);
    if (bytes && size > 0) {
        Region *region = gm_region(&device->gm, address);
        Span span = span_of(MEM_GM, ACCESS_WRITE, (uint64_t)flat_offset(address), size);
        region->defined.all |= size == region->size;
        region->lacks_values &= size < region->size;
        defined_set(&region->defined, &span);
    }
    return bytes;
}

typedef struct {
    AscResult result;
    Pool *pool;
} OwnedResult;

static void launch(void *context)
{
    Call *call = context;
    for (size_t i = 0; i < call->kernel->params.len; i++)
        if (!call->args || !call->args[i])
            fail(ASC_BAD_INPUT, "%s is launched with no value for %s", call->kernel->name,
                 call->kernel->params.at[i].name);
    call->pool = pool_new(NULL);
    OwnedResult *owned = NEW(call->pool, OwnedResult);
    owned->pool = call->pool;
    owned->result = *device_launch(call->pool, call->device, call->kernel, (uint32_t)call->size,
                                   call->args, call->options ? call->options : &(AscOptions){0});
    call->made = owned;
}

AscStatus asc_launch(AscDevice *device, const AscKernel *kernel, uint32_t blocks,
                     const void *const *args, const AscOptions *options, AscResult **result,
                     AscError *error)
{
    Call call = {
        .device = device, .kernel = kernel, .size = blocks, .args = args, .options = options};
    AscStatus status = run(launch, &call, error);
    *result = call.made;
    return status;
}

void asc_result_free(AscResult *result)
{
    pool_free(result ? ((OwnedResult *)result)->pool : NULL);
}
