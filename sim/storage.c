#include "sim/storage.h"

#include "sim/findings.h"
#include "sim/wording.h"

#include <inttypes.h>

/* Beyond this many distinct buffers, further ones go unnamed and only their memory bounds them. */
enum { MAX_NAMED_BUFFERS = 1 << 20 };

static void forget_use(void *region)
{
    ((Region *)region)->use = NULL;
}

RegionUse *storage_region(Launch *launch, uint64_t address)
{
    Region *region = gm_region(&launch->device->gm, address);
    if (!region || region->use)
        return region ? region->use : NULL;
    RegionUse *use = NEW(launch->pool, RegionUse);
    *use = (RegionUse){region, history_new(launch->pool, region->capacity), .name = ""};
    vec_push(launch->pool, &launch->regions, use);
    pool_defer(launch->pool, forget_use, region);
    return region->use = use;
}

void storage_begin(Launch *launch)
{
    const Kernel *kernel = launch->kernel;
    launch->buffer_handles.pool = launch->pool;
    vec_each (buffer, &kernel->buffers)
        vec_push(launch->pool, &launch->buffers, (NamedBuffer){*buffer, false});
    for (size_t i = 0; i < kernel->params.len; i++) {
        uint64_t address = 0;
        if (kernel->params.at[i].kind == PARAM_POINTER)
            memcpy(&address, launch->args[i], sizeof address);
        RegionUse *use = storage_region(launch, address);
        if (use && !*use->name)
            use->name = kernel->params.at[i].name;
    }
}

uint64_t storage_name_buffer(Launch *launch, Buffer buffer)
{
    uint64_t key[] = {(uintptr_t)buffer.name, (uint64_t)buffer.offset << 32 | buffer.size,
                      buffer.memory};
    const uint64_t *known = map_find(&launch->buffer_handles, key, sizeof key);
    if (known)
        return buffer_address((uint32_t)*known, buffer.offset);
    if (launch->buffers.len >= MAX_NAMED_BUFFERS)
        return buffer.offset;
    vec_push(launch->pool, &launch->buffers, (NamedBuffer){buffer, false});
    *map_slot(&launch->buffer_handles, key, sizeof key) = launch->buffers.len;
    return buffer_address((uint32_t)launch->buffers.len, buffer.offset);
}

static void show_access(Finding *f, Launch *launch, Place place, Pipe pipe, const Span *span,
                        const RegionUse *gm)
{
    bool reads = span->access == ACCESS_READ;
    finding_site(f, place, pipe, reads ? "read" : "write", "%s %s %s%s", pipe_name(pipe),
                 reads ? "reads" : "writes", span_runs(span) > 1 ? "within " : "",
                 bytes_name(launch, span->memory, gm, span->start, span_end(span)));
}

RARE static void report_overrun(Core *core, Place place, Pipe pipe, const Span *span,
                                const RegionUse *gm, uint32_t handle, Range bounds, bool of_buffer)
{
    Launch *launch = core->launch;
    bool reads = span->access == ACCESS_READ, below = span->start < (int64_t)bounds.start;
    Finding *f = finding_open(launch, RULE_OUT_OF_BOUNDS, ASC_ERROR, place, place,
                              span->operand << 8 | span->memory);
    if (!f)
        return;
    f->memory = memory_name(span->memory);
    f->buffer = storage_name(launch, gm, handle);
    const char *name = gm || of_buffer ? (*f->buffer ? f->buffer
                                          : gm       ? "its GM allocation"
                                                     : "its buffer")
                                       : f->memory;
    int64_t excess =
        below ? (int64_t)bounds.start - span->start : span_end(span) - (int64_t)bounds.end;
    finding_say(f, "%s %s %" PRId64 " byte%s %s %s, which has %" PRIu64 " bytes", pipe_name(pipe),
                reads ? "reads" : "writes", excess, plural((uint64_t)excess),
                below ? "before the start of" : "past the end of", name, bounds.end - bounds.start);
    show_access(f, launch, place, pipe, span, gm);
    if (handle) {
        const Buffer *buffer = &launch->buffers.at[handle - 1].buffer;
        finding_detail(f, "%s is %s", *buffer->name ? buffer->name : "the buffer",
                       bytes_name(launch, span->memory, NULL, buffer->offset,
                                  (int64_t)buffer->offset + buffer->size));
    }
    if (span_runs(span) > 1)
        finding_advise(f,
                       "check the count and the strides: the access is %" PRIu64
                       " pieces of %" PRIu64 " bytes, %" PRIu64 " bytes apart",
                       span_runs(span), span->length,
                       span->stride[span->count[0] > 1   ? 0
                                    : span->count[1] > 1 ? 1
                                                         : 2]);
    else
        finding_advise(f, "check the offset and the length, above all for a short last tile");
}

RARE static void report_absent(Core *core, Place place, Pipe pipe, Memory memory)
{
    report_error(core->launch, RULE_ILLEGAL_OPERAND, place, pipe,
                 "%s accesses the %s of a %s core, which the blocks of this kernel do not have",
                 pipe_name(pipe), memory_name(memory),
                 memory == MEM_UB1  ? "second vector"
                 : memory == MEM_UB ? "vector"
                                    : "cube");
}

/* The compiler spills registers there, and its library keeps scratch, which has no name. */
RARE static void check_reserved(Core *core, Place place, Pipe pipe, const Span *span,
                                const char *name)
{
    Launch *launch = core->launch;
    uint64_t reserved = launch->family->reserved_ub;
    uint64_t limit = launch->family->memory[CORE_AIV][MEM_UB] - reserved;
    if (memory_at_home(span->memory) != MEM_UB || !*name)
        return;
    Finding *f = finding_open(launch, RULE_OUT_OF_BOUNDS, ASC_WARNING, place, place, span->operand);
    if (!f)
        return;
    f->memory = memory_name(MEM_UB);
    f->buffer = name;
    finding_say(f, "%s reaches into the top %" PRIu64 " KiB of UB, which are reserved", name,
                reserved / KIB(1));
    show_access(f, launch, place, pipe, span, NULL);
    finding_advise(f,
                   "keep buffers below 0x%" PRIx64 ", or build with "
                   "--cce-disable-vf-stack-reserved-ubuf and --cce-disable-asc-reserved-ubuf",
                   limit);
}

static bool check_in_gm(Core *core, Place place, Pipe pipe, const Span *span, RegionUse *gm)
{
    Region *region = gm->region;
    int64_t end = span_end(span);
    if (span->start < 0 || end > (int64_t)region->size) {
        report_overrun(core, place, pipe, span, gm, 0, (Range){0, region->size}, false);
        return span->start >= 0 && end <= (int64_t)region->capacity;
    }
    if (region->unbounded || !core->launch->values) /* values.c reaches for what it needs */
        region_reach(region, (uint64_t)end);
    return true;
}

bool storage_check(Core *core, Place place, Pipe pipe, const Span *span, RegionUse *gm,
                   uint32_t handle)
{
    if (span->memory == MEM_GM)
        return check_in_gm(core, place, pipe, span, gm);
    Launch *launch = core->launch;
    Core *owner = core->owners[span->memory];
    if (!owner) {
        report_absent(core, place, pipe, span->memory);
        return false;
    }
    uint64_t size = storage_size(core, NULL, span->memory);
    int64_t end = span_end(span);
    if (span->start < 0 || end > (int64_t)size) {
        report_overrun(core, place, pipe, span, NULL, handle, (Range){0, size}, false);
        return false;
    }
    uint64_t *dirty_end = &owner->dirty_end[memory_at_home(span->memory)];
    if (span->access & ACCESS_WRITE)
        *dirty_end = MAX(*dirty_end, (uint64_t)end);
    if (handle) {
        NamedBuffer *named = &launch->buffers.at[handle - 1];
        Range bounds = {named->buffer.offset, (uint64_t)named->buffer.offset + named->buffer.size};
        named->was_read |= (span->access & ACCESS_READ) != 0;
        if ((uint64_t)span->start < bounds.start || (uint64_t)end > bounds.end)
            report_overrun(core, place, pipe, span, NULL, handle, bounds, true);
        if ((uint64_t)end + launch->family->reserved_ub > size)
            check_reserved(core, place, pipe, span, named->buffer.name);
    }
    return true;
}

void report_wild_address(Launch *launch, Place place, Pipe pipe, uint64_t address, Memory memory)
{
    const char *what = address == 0                             ? "a null pointer"
                       : flat_region(address) == REGION_PRIVATE ? "an address on the stack"
                       : memory == MEM_GM
                           ? "an address that is in no allocation: freed, on the host or made up"
                           : "an address far outside it";
    Finding *f = report_error(launch, RULE_OUT_OF_BOUNDS, place, pipe,
                              "%s accesses %s through %s (0x%" PRIx64 ")", pipe_name(pipe),
                              memory_name(memory), what, address);
    if (f)
        f->memory = memory_name(memory);
}
