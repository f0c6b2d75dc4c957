/* footprint.h - exactly which bytes a task reads and writes, after masks and strides.
 *
 * The checker sees a task only through its footprint, and bounds are checked on it before the
 * effect runs. So an effect must touch no byte outside its footprint, whatever the operands. */
#ifndef ASCSIM_ISA_FOOTPRINT_H
#define ASCSIM_ISA_FOOTPRINT_H

#include "base/vec.h"
#include "isa/task.h"

typedef enum {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_UPDATE = ACCESS_READ | ACCESS_WRITE
} Access;

enum { SPAN_DIMS = 3, NO_OPERAND = 0xff };

/* Runs of `length` bytes at start + i * stride[0] + j * stride[1] + k * stride[2].
 * A span is never empty, an unused dimension has count 1, and strides rise. Neighbouring runs that
 * touch are one run, but dimensions that interleave unevenly may still name a byte twice. */
typedef struct {
    int64_t start;
    uint64_t length;
    uint32_t count[SPAN_DIMS]; /* innermost first */
    uint64_t stride[SPAN_DIMS];
    Memory memory;
    Access access;
    uint8_t operand;    /* the address that it hangs from, or NO_OPERAND for an implicit access */
    uint16_t alignment; /* that the operand's address must have */
} Span;

/* One past the last byte. */
static inline int64_t span_end(const Span *span)
{
    _Static_assert(SPAN_DIMS == 3, "written out, as compilers leave the loop rolled");
    return span->start + (int64_t)(span->length + (span->count[0] - 1) * span->stride[0] +
                                   (span->count[1] - 1) * span->stride[1] +
                                   (span->count[2] - 1) * span->stride[2]);
}

/* How grave it is that a task is illegal. All but the last can be carried out. */
typedef enum { GRAVITY_NONE, GRAVITY_TOLERATED, GRAVITY_UNDEFINED, GRAVITY_IMPOSSIBLE } Gravity;

typedef struct {
    Pool *pool;        /* the only field to initialise */
    Vec(Span) spans;   /* reads come before writes */
    char illegal[200]; /* why the hardware does not define this task, or empty */
    Gravity gravity;
} Footprint;

/* Replaces the footprint's content. Each field of the task must lie in its form's range, and each
 * address within 2^40 of zero; addresses may still be misaligned or outside their memory.
 * `memories` is read only where the task is steered. If it is NULL, what depends on that is wrong
 * or left out. */
void footprint_of(Footprint *footprint, const Task *task, const Memories *memories);

/* Whether the footprint depends on data; and whether this span of it holds that data. */
bool footprint_depends_on_data(const Task *task);
bool span_steers(const Span *span, const Task *task);

#endif
