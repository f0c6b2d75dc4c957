#include "tools/rehearsal.h"

#include "sim/device.h"

#include <inttypes.h>
#include <string.h>

static void copy_region(Gm *gm, const Region *region)
{
    if (region->unbounded) {
        Region *copy = gm_unbounded(gm, region->id, region->type, 0);
        copy->seed = region->seed;
        copy->filled = region->filled;
        memcpy(copy->bytes, region->bytes, round_up(region->filled, sizeof(uint64_t)));
        return;
    }
    /* A view of the host's memory may be overrun far beyond its size. */
    Region *copy = gm_allocate(gm, region->id, region->capacity);
    copy->size = region->size;
    memcpy(copy->bytes, region->bytes, region->capacity);
    copy->type = region->type;
    copy->shape = region->shape;
    copy->lacks_values = region->lacks_values;
    copy->capacity = region->capacity;
    defined_init(&copy->defined, copy->pool, region->defined.size);
    defined_copy(&copy->defined, &region->defined);
}

AscDevice *device_copy(Pool *pool, const AscDevice *device)
{
    AscDevice *twin = device_new(pool, device->chip);
    vec_each (region, &device->gm.regions)
        if (*region)
            copy_region(&twin->gm, *region);
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
        memcpy(twin->leftovers[kind], device->leftovers[kind],
               chip_cores(device->chip, kind) * sizeof(Modes));
    return twin;
}

const AscResult *rehearse(Pool *pool, const AscDevice *device, const Kernel *kernel,
                          uint32_t blocks, const void *const *args, const AscOptions *options)
{
    Pool *scope = pool_new(pool);
    const AscResult *result =
        device_launch(pool, device_copy(scope, device), kernel, blocks, args, options);
    pool_free(scope);
    return result;
}

void print_gain(Text *out, const AscResult *written, const AscResult *scheduled)
{
    if (scheduled->cycles == 0 || scheduled->ending != ASC_FINISHED)
        return;
    bool has_errors = false;
    for (size_t i = 0; i < written->finding_count; i++)
        has_errors |= written->findings[i].severity == ASC_ERROR;
    text_put_clean(out, scheduled->kernel);
    if (written->ending != ASC_FINISHED)
        text_printf(out,
                    ": does not finish as written, and takes %" PRIu64 " cycles as scheduled\n",
                    scheduled->cycles);
    else
        text_printf(out,
                    ": %" PRIu64 " cycles as written%s, %" PRIu64
                    " as scheduled (%.2f times as fast)\n",
                    written->cycles, has_errors ? " (with errors)" : "", scheduled->cycles,
                    (double)written->cycles / (double)scheduled->cycles);
}
