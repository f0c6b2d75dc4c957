#include "sim/values.h"

#include "sim/wording.h"

/* A region as it was before the launch. */
typedef struct {
    Region *region;
    Defined defined;
    uint8_t *bytes; /* NULL while only skipped effects have written it */
    uint64_t size;
    bool lacked_values;
} Backup;

struct Values {
    Pool *pool;
    AscDevice *device;
    bool *needed[CORE_KINDS];
    bool missing;
    Vec(Backup) backups;
    Map backup_numbers;
    Modes *leftovers[CORE_KINDS];
};

static size_t leftovers_size(const AscDevice *device, CoreKind kind)
{
    return chip_cores(device->chip, kind) * sizeof(Modes);
}

Values *values_new(Pool *pool, AscDevice *device, const Kernel *kernel)
{
    Values *values = NEW(pool, Values);
    values->pool = values->backup_numbers.pool = pool;
    values->device = device;
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++) {
        values->needed[kind] = NEW_ARRAY(pool, bool, kernel->code[kind].insns.len);
        values->leftovers[kind] =
            pool_copy(pool, device->leftovers[kind], leftovers_size(device, kind));
    }
    return values;
}

bool values_needed(const Values *values, Place place)
{
    return values->needed[id_kind(place.core)][place.pc];
}

void values_require(Values *values, Place place)
{
    values->needed[id_kind(place.core)][place.pc] = values->missing = true;
    fail(ASC_LIMIT, "a value that was skipped is needed");
}

static Backup *backup_of(const Values *values, const Region *region)
{
    const uint64_t *number = map_find(&values->backup_numbers, &region->id, sizeof region->id);
    return number ? &values->backups.at[*number] : NULL;
}

static void make_up(Region *region)
{
    if (!region->unbounded)
        region_reach(region, region->size);
}

void values_check_input(const Launch *launch, const RegionUse *gm, Place place)
{
    make_up(gm->region);
    const Backup *backup = backup_of(launch->values, gm->region);
    if (backup ? backup->lacked_values : gm->region->lacks_values)
        fail_at(launch, place, ASC_UNSUPPORTED,
                "this needs values of %s that an earlier launch skipped; run without --no-values",
                name_or_memory(gm->name, MEM_GM));
}

void values_before_write(Values *values, Region *region, bool skipped)
{
    Backup *backup = backup_of(values, region);
    if (!backup) {
        *map_slot(&values->backup_numbers, &region->id, sizeof region->id) = values->backups.len;
        vec_push(values->pool, &values->backups,
                 (Backup){.region = region, .lacked_values = region->lacks_values});
        backup = vec_last(&values->backups);
        defined_init(&backup->defined, values->pool, region->defined.size);
        defined_copy(&backup->defined, &region->defined);
    }
    region->lacks_values |= skipped;
    if (!skipped && !backup->bytes) {
        make_up(region);
        backup->size = region->unbounded ? 0 : region->capacity; /* made-up memory is made again */
        backup->bytes = pool_copy(values->pool, region->bytes, backup->size);
    }
}

bool values_were_missing(const Values *values)
{
    return values->missing;
}

void values_undo(Values *values)
{
    values->missing = false;
    vec_each (backup, &values->backups) {
        Region *region = backup->region;
        defined_copy(&region->defined, &backup->defined);
        region->lacks_values = backup->lacked_values;
        if (backup->bytes) {
            memcpy(region->bytes, backup->bytes, backup->size);
            region->filled = region->unbounded ? 0 : region->filled;
        }
    }
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
        memcpy(values->device->leftovers[kind], values->leftovers[kind],
               leftovers_size(values->device, kind));
}
