#include "tools/preset.h"

#include "sim/device.h"

#include <inttypes.h>

static uint64_t make_up_memory(const Kernel *kernel, size_t index, Gm *gm)
{
    const Param *param = &kernel->params.at[index];
    uint32_t preferred = REGION_FIRST_GM + (uint32_t)index,
             id = gm_region(gm, flat_address(preferred, 0)) ? 0 : preferred;
    Tensor tensor = {
        id, dtypes[param->type].bits >= 8 ? param->type : DT_U8, param->shape, FILL_RANDOM, {0}};
    uint64_t seed = kernel->preset.seed;
    const Region *region =
        param->shape.rank ? gm_tensor(gm, &tensor, seed) : gm_unbounded(gm, id, param->type, seed);
    return flat_address(region->id, 0);
}

const void *const *preset_load(Pool *pool, const Kernel *kernel, AscDevice *device)
{
    vec_each (tensor, &kernel->preset.tensors)
        gm_tensor(&device->gm, tensor, kernel->preset.seed);
    const void **args = NEW_ARRAY(pool, const void *, kernel->params.len);
    for (size_t i = 0; i < kernel->params.len; i++) {
        const Param *param = &kernel->params.at[i];
        if (kernel->preset.args[i].len > 0)
            args[i] = kernel->preset.args[i].at;
        else if (param->kind == PARAM_POINTER)
            args[i] = pool_copy(pool, &(uint64_t){make_up_memory(kernel, i, &device->gm)},
                                sizeof(uint64_t));
        else if (param->kind == PARAM_SCALAR)
            fail(ASC_BAD_INPUT, "%s needs a value for %s, a %s: give --arg %s=NUMBER", kernel->name,
                 param->name, dtypes[param->type].name, param->name);
        else if (param->fields.len > 0)
            fail(ASC_BAD_INPUT, "%s needs the struct %s: give its fields, as in --arg %s.%s=NUMBER",
                 kernel->name, param->name, param->name, param->fields.at[0].name);
        else
            fail(ASC_BAD_INPUT,
                 "%s needs the %" PRIu32 " bytes of the struct %s: give --arg %s=u32[%" PRIu32
                 "]:1,2,... or a file",
                 kernel->name, param->size, param->name, param->name, param->size / 4);
    }
    return args;
}
