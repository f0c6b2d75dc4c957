/* tracks.h - what every picture of a timeline shares: the order, names and colours of its tracks,
 * the steps of its time axis, and the part of it that the user asked for. */
#ifndef ASCSIM_TRACES_TRACKS_H
#define ASCSIM_TRACES_TRACKS_H

#include "base/text.h"
#include "isa/types.h"
#include "sim/ascsim.h"

#define SLICE_KIND_WORDS "work scalar set wait barrier"
const char *slice_kind_name(AscSliceKind kind);

static inline bool slice_is_busy(AscSliceKind kind)
{
    return kind == ASC_SLICE_WORK || kind == ASC_SLICE_SCALAR;
}

/* A core's number on a timeline, which is also its pid in a trace: aic3 is 1003, aiv0 is 2000. */
enum { CORES_OF_A_KIND = 1000, FIRST_CORE = 1000, END_OF_CORES = 3000 };

static inline unsigned core_number(unsigned kind, unsigned index)
{
    return FIRST_CORE + kind * CORES_OF_A_KIND + index;
}

static inline CoreKind core_number_kind(unsigned number)
{
    return (CoreKind)((number - FIRST_CORE) / CORES_OF_A_KIND);
}

const char *core_number_name(Pool *pool, unsigned number);

typedef struct {
    Pipe pipe;
    const char *role;  /* for those who do not know the pipes by name */
    uint32_t colour;   /* 0xRRGGBB */
    unsigned terminal; /* the nearest of a terminal's eight colours */
} TrackStyle;

/* In the order in which data flows through a core. A pipe's place here is its rank. */
extern const TrackStyle track_styles[PIPE_COUNT];
unsigned pipe_rank(unsigned pipe);

/* The least of 1, 2, 5, 10, 20 and so on that is no less than `least`. */
double axis_step(double least);

/* A whole number with commas between its thousands. */
const char *with_commas(Pool *pool, double number);

typedef struct {
    unsigned first, last;
} CoreRange;

typedef struct {
    double value;
    bool in_us; /* or else in cycles */
} Moment;

typedef struct {
    Vec(CoreRange) cores; /* none for all */
    Moment from, to;
} Excerpt;

/* From the values of --trace-cores and --trace-time, either of which may be NULL. */
Excerpt excerpt_parse(Pool *pool, const char *cores, const char *time);
bool excerpt_has_core(const Excerpt *excerpt, unsigned number);

static inline double moment_cycles(Moment moment, double mhz)
{
    return moment.in_us ? moment.value * mhz : moment.value;
}

#endif
