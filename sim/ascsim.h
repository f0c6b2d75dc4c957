/* ascsim.h - the simulator as a library: load or build a kernel, give it memory, launch it, read
 * the verdict.
 *
 * No function prints or exits. One that can fail returns a status and fills in an AscError.
 * A device and what belongs to it may be used by one thread at a time. Structs only ever grow at
 * the end; zero them before use. */
#ifndef ASCSIM_H
#define ASCSIM_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ASC_VERSION "0.1.0"

/* Kernels */

typedef struct AscKernel AscKernel;

/* Reads kernel.bin or assembly. `name` stands for the file in messages. */
AscStatus asc_kernel_parse(const void *bytes, size_t size, const char *name, AscKernel **kernel,
                           AscError *error);
void asc_kernel_free(AscKernel *kernel);

/* Writes it as a kernel.bin. */
AscStatus asc_kernel_save(const AscKernel *kernel, const char *path, AscError *error);

/* Building a kernel, in the words of the assembly language. After a call that fails the others do
 * nothing, and asc_builder_finish reports it. */

typedef struct AscBuilder AscBuilder;

typedef struct {
    unsigned kind;
    uint64_t value;
    const char *word;
} AscOperand;

/* A float is given as its bits. */
static inline AscOperand asc_constant(uint64_t bits)
{
    AscOperand operand = {0, bits, NULL};
    return operand;
}

/* A choice such as "MTE2", or the text of an instruction that takes one. */
static inline AscOperand asc_word(const char *word)
{
    AscOperand operand = {0, 0, word};
    return operand;
}

/* `family` is "a2" or "950", and `kind` is "aiv", "aic", "mix_1_2" and so on. */
AscBuilder *asc_builder_new(const char *name, const char *family, const char *kind);

/* `type` is such as "s32", or "f16*" for a tensor. Parameters come before any code. */
AscOperand asc_builder_param(AscBuilder *builder, const char *name, const char *type);

/* Names a range of "UB", "L1" or another memory on chip, and returns its address. */
AscOperand asc_builder_buffer(AscBuilder *builder, const char *name, const char *memory,
                              uint32_t offset, uint32_t size);

/* What follows is code for "aic" or "aiv". Each has registers and labels of its own. */
void asc_builder_core(AscBuilder *builder, const char *core);

/* The source line that findings will cite for what follows. `text` may be NULL. */
void asc_builder_at(AscBuilder *builder, const char *file, uint32_t line, const char *text);

AscOperand asc_builder_register(AscBuilder *builder); /* it starts at 0 */
AscOperand asc_builder_label(AscBuilder *builder);
void asc_builder_place(AscBuilder *builder, AscOperand label);

/* The mnemonic has its suffixes, as in "vadd.f16". Operands past `count` take their defaults. */
void asc_builder_emit(AscBuilder *builder, const char *mnemonic, const AscOperand *operands,
                      size_t count);

/* Frees the builder in any case. */
AscStatus asc_builder_finish(AscBuilder *builder, AscKernel **kernel, AscError *error);

/* Devices: a chip and its global memory. Device addresses are not host pointers. */

typedef struct AscDevice AscDevice;

/* `chip` is a name such as "a2" or "910B4", a chip file that ends in .json, or NULL for the
 * default. */
AscStatus asc_device_new(const char *chip, AscDevice **device, AscError *error);
void asc_device_free(AscDevice *device);

/* The memory reads as zero but counts as never written. */
AscStatus asc_malloc(AscDevice *device, uint64_t size, uint64_t *address, AscError *error);

/* Makes host memory part of GM, with no copy, until asc_free. */
AscStatus asc_attach(AscDevice *device, void *host, uint64_t size, uint64_t *address,
                     AscError *error);

/* Returns false unless an allocation starts at the address. */
bool asc_free(AscDevice *device, uint64_t address);

/* Host access to GM; NULL unless the range lies within one allocation. Mapping a range for writing
 * counts as writing it. */
const void *asc_map_read(AscDevice *device, uint64_t address, uint64_t size);
void *asc_map_write(AscDevice *device, uint64_t address, uint64_t size);

/* Launches */

typedef struct {
    const char *file, *function, *text;
    uint32_t line, column;
} AscFrame;

typedef enum {
    ASC_SLICE_WORK,    /* a pipe instruction, from its start until it has finished */
    ASC_SLICE_SCALAR,  /* the scalar instructions between two dispatches */
    ASC_SLICE_SET,     /* the moment at which a flag is raised */
    ASC_SLICE_WAIT,    /* a pipe held by a flag, a poll or a full queue */
    ASC_SLICE_BARRIER, /* a pipe held until earlier work has finished */
} AscSliceKind;

/* A stretch of the timeline. Work on one pipe may overlap, as one instruction can start before the
 * last has finished. The pointers are good only during the call that hands it over. */
typedef struct {
    uint64_t id;    /* unique within the launch, and never 0 */
    uint64_t cause; /* what decided when it could go on, or 0; for a wait, its set */
    AscSliceKind kind;
    unsigned core_kind, core, pipe; /* the core is a physical one, counted within its kind */
    uint32_t block;
    double start, end; /* cycles from the start of the launch */
    const char *name, *operands;
    const AscFrame *frame; /* the user's line, or NULL */
} AscSlice;

/* Slices come soon after they end: on each pipe in program order, and each after its cause. */
typedef void AscObserver(void *context, const AscSlice *slice);

typedef struct {
    uint32_t blocks, blocks_done;
    uint64_t instructions;
} AscProgress;

/* Is called many times a second. Returning false ends the launch as ASC_INCOMPLETE, with a reason
 * that says where each pipe was. */
typedef bool AscWatcher(void *context, const AscProgress *progress);

typedef enum { ASC_DEFAULT, ASC_ON, ASC_OFF } AscSwitch;

typedef struct {
    AscSwitch auto_sync, dcache_flush; /* by default, as the kernel was built */
    bool shuffle;                      /* apply effects in a random order that the sync allows */
    uint64_t shuffle_seed;
    uint64_t jitter_seed; /* if not 0, randomise latencies; only the cycles may change */
    bool no_timing;
    uint64_t max_instructions; /* for each core; 0 for the default */
    bool no_values;            /* compute only what an address or a branch depends on */
    AscObserver *observer;     /* may be NULL */
    void *observer_context;
    unsigned threads;    /* of the host, at most; 0 is one. They change no result */
    AscWatcher *watcher; /* may be NULL */
    void *watcher_context;
} AscOptions;

typedef enum { ASC_NOTE, ASC_WARNING, ASC_ERROR } AscSeverity;

/* A place that has a part in a finding. Strings are "" where they do not apply. */
typedef struct {
    const AscFrame *frames; /* the user's innermost line first, then its callers */
    size_t frame_count;
    const char *core, *pipe;
    const char *access; /* read, write, set, wait, barrier */
    const char *remark; /* what happens here, such as "MTE2 writes UB 0x0000..0x0fff" */
    uint64_t slice;     /* where it is on the timeline when first seen, or 0 */
} AscSite;

/* One mistake, however often it was seen. */
typedef struct {
    const char *rule;
    AscSeverity severity;
    const char *message, *advice;
    const char *hazard, *memory, *buffer; /* or "" */
    const char *detail;                   /* further lines, or "" */
    uint64_t count;
    uint32_t cores;       /* that it was seen on */
    const AscSite *sites; /* of a race: the earlier access, then the later */
    size_t site_count;
    const AscSite *between; /* the sync between the two, and why it does not help */
    size_t between_count;
    size_t primary;           /* the site to file it under */
    const char *witness;      /* what the other order of a race does to the outputs; may be NULL */
    uint64_t witness_changes; /* elements */
} AscFinding;

enum { ASC_CORE_KINDS = 2, ASC_PIPES = 7 }; /* aic, aiv; S, V, M, MTE1, MTE2, MTE3, FIX */

typedef enum {
    ASC_FINISHED,
    ASC_HUNG,       /* on hardware the launch would time out */
    ASC_FAULTED,    /* a core stopped on an error */
    ASC_INCOMPLETE, /* no verdict: see `reason` */
} AscEnding;

/* A physical core's part in a launch, in cycles. Pipes overlap, so their times do not add up. */
typedef struct {
    unsigned core_kind, core;
    double total; /* that blocks were on it */
    double busy[ASC_PIPES];
} AscCoreTime;

/* Cycles that are put down to one of the user's lines. */
typedef struct {
    AscFrame frame;   /* its line is 0 if there is none */
    const char *name; /* of the instruction, or "scalar" */
    unsigned core_kind, pipe;
    double cycles;
} AscCost;

typedef struct {
    const AscCost *at; /* the largest few, in falling order */
    size_t count;
} AscCosts;

typedef enum { ASC_BOUND_GM, ASC_BOUND_L2, ASC_BOUND_CUBE, ASC_BOUND_VECTOR, ASC_BOUNDS } AscBound;

/* Why a launch takes as long as it does. Costs off the critical path are means over the cores. */
typedef struct {
    unsigned core_kind, pipe; /* the bottleneck: the pipe that is busy for longest */
    AscCosts critical_path;
    AscCosts waits; /* that leave the bottleneck idle */
    AscCosts bank_conflicts, misaligned_copies;
    double bounds[ASC_BOUNDS]; /* the cycles that the whole chip needs for this traffic or work */
} AscPerformance;

typedef struct {
    const char *kernel, *chip;
    uint32_t blocks;
    uint32_t cores[ASC_CORE_KINDS]; /* physical cores used */
    AscEnding ending;
    const char *reason;
    uint64_t instructions; /* scalar and pipe, on all cores */
    uint64_t cycles;       /* 0 without timing */
    double time_us;
    double busy_us[ASC_CORE_KINDS][ASC_PIPES]; /* the mean over the cores of a kind */
    const AscFinding *findings;
    size_t finding_count;
    const AscSite *unexecuted; /* sync statements that no core reached */
    size_t unexecuted_count;
    unsigned mhz;
    const AscCoreTime *core_times; /* cube cores first; none without timing */
    size_t core_time_count;
    AscPerformance performance;
    const char *output; /* what the kernel printed, core by core; may be NULL */
} AscResult;

/* args[i] points at the value of parameter i: a device address, a scalar or a struct.
 * What is wrong with the kernel is in the result; the status is for what is wrong with the call. */
AscStatus asc_launch(AscDevice *device, const AscKernel *kernel, uint32_t blocks,
                     const void *const *args, const AscOptions *options, AscResult **result,
                     AscError *error);
void asc_result_free(AscResult *result);

#ifdef __cplusplus
}
#endif

#endif
