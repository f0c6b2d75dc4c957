/* findings.h - collects what is wrong with a launch, one finding for each mistake in the source.
 *
 *     Finding *f = finding_open(launch, rule, severity, place, other, variant);
 *     if (f)      // the first time; later sightings are only counted
 *         finding_say(f, ...), finding_site(f, ...), finding_advise(f, ...); */
#ifndef ASCSIM_SIM_FINDINGS_H
#define ASCSIM_SIM_FINDINGS_H

#include "sim/machine.h"
#include "sim/rules.h"

typedef Vec(AscSite) Sites;

typedef struct {
    Launch *launch;
    Pool *pool; /* of the result */
    Rule rule;
    AscSeverity severity;
    Place places[2];
    Text message, advice, detail;
    const char *hazard, *memory, *buffer;
    Sites sites, between;
    size_t primary;
    uint64_t count, last_tick;
    uint32_t cores, last_core;
} Finding;

typedef struct Findings Findings;

typedef enum { HAZARD_WAR, HAZARD_RAW, HAZARD_WAW, HAZARDS } Hazard;

static inline Hazard hazard_of(bool first_writes, bool second_reads)
{
    return !first_writes ? HAZARD_WAR : second_reads ? HAZARD_RAW : HAZARD_WAW;
}

static inline const char *hazard_name(Hazard hazard)
{
    return (const char *[]){"WAR", "RAW", "WAW"}[hazard];
}

/* For a function that reports, to keep it out of the checks that run on every instruction. */
#define RARE __attribute__((cold, noinline))

/* What the findings say is allocated in `result_pool`. */
Findings *findings_new(Launch *launch, Pool *result_pool);

/* Sightings are the same mistake if the rule, the severity, the user's lines at both places and
 * the variant agree. `place` is on the core where it was seen. */
RARE Finding *finding_open(Launch *launch, Rule rule, AscSeverity severity, Place place,
                           Place other, uint32_t variant);

/* The position among all findings of the one that was last opened, new or not. */
size_t findings_latest(const Launch *launch);

#define finding_say(finding, ...) text_printf(&(finding)->message, __VA_ARGS__)
#define finding_advise(finding, ...) text_printf(&(finding)->advice, __VA_ARGS__)
#define finding_detail(finding, ...) text_printf(&(finding)->detail, __VA_ARGS__)

void finding_site(Finding *finding, Place place, Pipe pipe, const char *access, const char *remark,
                  ...) PRINTF_LIKE(5);
void finding_between(Finding *finding, Place place, Pipe pipe, const char *access,
                     const char *remark);

/* An error at one place that needs no more than a message. NULL if it was seen before. */
RARE Finding *report_error(Launch *launch, Rule rule, Place place, Pipe pipe, const char *message,
                           ...) PRINTF_LIKE(5);

/* Whether a race has been reported at this place's line. */
bool findings_has_race(const Launch *launch, Place place);

void findings_export(const Launch *launch, AscResult *result);

#endif
