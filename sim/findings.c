#include "sim/findings.h"

#include "sim/errands.h"
#include "sim/logbook.h"
#include "sim/wording.h"

#include <string.h>

struct Findings {
    Pool *result_pool;
    Vec(Finding *) all;
    Map by_instruction, by_line, cores;
    size_t latest;
};

Findings *findings_new(Launch *launch, Pool *result_pool)
{
    Findings *findings = NEW(launch->pool, Findings);
    findings->result_pool = result_pool;
    findings->by_instruction.pool = findings->by_line.pool = findings->cores.pool = launch->pool;
    return findings;
}

static uint64_t pc_key(Place place)
{
    return 2 * (uint64_t)place.pc + id_kind(place.core);
}

/* Stands for the user's line; an instruction with none stands for itself. */
static uint64_t line_key(const Launch *launch, Place place)
{
    const Loc *loc = place_loc(launch, place);
    return loc && loc->line ? mix64((uintptr_t)loc->file) + loc->line : pc_key(place);
}

static void count(Finding *finding, uint32_t core)
{
    Launch *launch = finding->launch;
    finding->count += finding->last_tick != launch->tick || finding->last_core != core;
    if (finding->last_core != core) {
        uint64_t key[] = {(uintptr_t)finding, core};
        finding->cores += (*map_slot(&launch->findings->cores, key, sizeof key))++ == 0;
    }
    finding->last_tick = launch->tick;
    finding->last_core = core;
}

static Finding *finding_new(Launch *launch, Rule rule, AscSeverity severity, Place place,
                            Place other)
{
    Pool *pool = launch->findings->result_pool;
    Finding *finding = NEW(launch->pool, Finding);
    *finding = (Finding){launch,       pool,           rule,
                         severity,     {place, other}, .hazard = "",
                         .memory = "", .buffer = "",   .last_core = UINT32_MAX};
    finding->message.pool = finding->advice.pool = finding->detail.pool = pool;
    vec_push(launch->pool, &launch->findings->all, finding);
    if (launch->inquiry)
        logbook_finding(launch->inquiry, place, other);
    return finding;
}

Finding *finding_open(Launch *launch, Rule rule, AscSeverity severity, Place place, Place other,
                      uint32_t variant)
{
    Findings *findings = launch->findings;
    uint64_t kind = (uint64_t)variant << 32 | rule << 8 | severity;
    uint64_t instructions[] = {kind, pc_key(place), pc_key(other),
                               (uintptr_t)errand_source(launch, place),
                               (uintptr_t)errand_source(launch, other)};
    uint64_t *number = map_slot(&findings->by_instruction, instructions, sizeof instructions);
    Finding *fresh = NULL;
    if (!*number) {
        uint64_t lines[] = {kind, line_key(launch, place), line_key(launch, other)};
        uint64_t *same = map_slot(&findings->by_line, lines, sizeof lines);
        if (!*same) {
            fresh = finding_new(launch, rule, severity, place, other);
            *same = findings->all.len;
        }
        *number = *same;
    }
    findings->latest = *number - 1;
    count(findings->all.at[findings->latest], place.core);
    return fresh;
}

size_t findings_latest(const Launch *launch)
{
    return launch->findings->latest;
}

static AscSite site_at(const Launch *launch, Pool *pool, Place place, Pipe pipe)
{
    Vec(AscFrame) frames = {0};
    const Loc *user = place_loc(launch, place);
    for (const Loc *loc = user; loc; loc = kernel_loc(launch->kernel, loc->caller))
        if (loc == user || !loc->library)
            vec_push(pool, &frames,
                     (AscFrame){pool_string(pool, loc->file), pool_string(pool, loc->function),
                                pool_string(pool, loc->text), loc->line, loc->column});
    bool scalar = ops[place_insn(launch, place)->op].group < GROUP_SYNC;
    uint64_t slice = place.seq ? slice_id(place.core, place.seq, scalar) : 0;
    return (AscSite){frames.at,
                     frames.len,
                     pool_string(pool, core_name(launch, place.core)),
                     pipe_name(pipe),
                     "",
                     "",
                     slice};
}

/* Of the libraries, only those that the user supplies have their lines kept. */
static void quote_library(Finding *finding, Place place)
{
    const Kernel *kernel = finding->launch->kernel;
    const Loc *loc = kernel_loc(kernel, place_insn(finding->launch, place)->loc);
    while (loc && loc->library && !*loc->text)
        loc = kernel_loc(kernel, loc->caller);
    if (loc && loc->library)
        finding_detail(finding, "%s does that at %s:%u: %s\n",
                       place_name(finding->launch, place, finding->places[0]), loc->file, loc->line,
                       loc->text + strspn(loc->text, " \t"));
}

static void add_site(Finding *finding, Sites *sites, Place place, Pipe pipe, const char *access,
                     const char *remark)
{
    if (sites == &finding->sites && place.core == finding->places[0].core &&
        place.pc == finding->places[0].pc)
        finding->primary = sites->len;
    AscSite site = site_at(finding->launch, finding->pool, place, pipe);
    site.access = access;
    const char *maker = place_maker(finding->launch, place);
    site.remark = format(finding->pool, *maker && *remark ? "%s (%s)" : "%s%s", remark, maker);
    vec_push(finding->pool, sites, site);
    if (sites == &finding->sites)
        quote_library(finding, place);
}

void finding_site(Finding *finding, Place place, Pipe pipe, const char *access, const char *remark,
                  ...)
{
    Text text = {.pool = finding->launch->pool};
    va_list args;
    va_start(args, remark);
    text_vprintf(&text, remark, args);
    va_end(args);
    add_site(finding, &finding->sites, place, pipe, access, text.at);
}

void finding_between(Finding *finding, Place place, Pipe pipe, const char *access,
                     const char *remark)
{
    add_site(finding, &finding->between, place, pipe, access, remark);
}

Finding *report_error(Launch *launch, Rule rule, Place place, Pipe pipe, const char *message, ...)
{
    /* Different complaints about one line are different findings. */
    uint32_t variant = 0;
    for (const char *c = message; *c; c++)
        variant = variant * 31 + (uint8_t)*c;
    Finding *finding = finding_open(launch, rule, ASC_ERROR, place, place, variant);
    if (finding) {
        va_list args;
        va_start(args, message);
        text_vprintf(&finding->message, message, args);
        va_end(args);
        add_site(finding, &finding->sites, place, pipe, "", "");
    }
    return finding;
}

bool findings_has_race(const Launch *launch, Place place)
{
    vec_each (finding, &launch->findings->all) {
        Rule rule = (*finding)->rule;
        bool race = rule == RULE_RACE || rule == RULE_RACE_IN_PIPE || rule == RULE_RACE_CROSS_CORE;
        for (int i = 0; i < 2 && race && (*finding)->severity == ASC_ERROR; i++)
            if (line_key(launch, (*finding)->places[i]) == line_key(launch, place))
                return true;
    }
    return false;
}

/* Sync cannot be added to an errand, so the usual advice about a race would not help. */
static const char *advice_of(const Finding *f)
{
    bool in_errand =
        errand_source(f->launch, f->places[0]) || errand_source(f->launch, f->places[1]);
    return *f->hazard && in_errand && f->rule != RULE_BUFFER_OVERLAP
               ? "the cube core does that for Matmul: write its inputs before the call, wait for "
                 "its result before using that or changing them, and End one object before the next"
               : text_string(&f->advice);
}

static AscFinding exported(const Finding *f)
{
    return (AscFinding){
        .rule = rule_name(f->rule),
        .severity = f->severity,
        .message = text_string(&f->message),
        .advice = advice_of(f),
        .hazard = f->hazard,
        .memory = f->memory,
        .buffer = pool_string(f->pool, f->buffer),
        .detail = text_string(&f->detail),
        .count = f->count,
        .cores = f->cores,
        .sites = f->sites.at,
        .site_count = f->sites.len,
        .between = f->between.at,
        .between_count = f->between.len,
        .primary = f->primary,
    };
}

/* A line counts as executed if any core reached any part of it: a queue call holds waits that
 * only some of its uses need. */
static Sites unexecuted_sync(const Launch *launch, Pool *pool)
{
    Sites sites = {0};
    Map accounted = {.pool = launch->pool};
    for (int listing = 0; listing < 2; listing++) {
        for (CoreKind kind = 0; kind < CORE_KINDS; kind++) {
            const Program *program = &launch->programs[kind];
            for (Place at = {kind == CORE_AIV, 0, 0}; at.pc < program->length; at.pc++) {
                const Loc *loc = place_loc(launch, at);
                bool is_sync = ops[program->insns[at.pc].op].group == GROUP_SYNC;
                if (!loc || !loc->line || !(listing ? is_sync : program->steps[at.pc].reached))
                    continue;
                uint64_t key[] = {(uintptr_t)loc->file, loc->line};
                if ((*map_slot(&accounted, key, sizeof key))++ == 0 && listing) {
                    vec_push(pool, &sites, site_at(launch, pool, at, PIPE_S));
                    vec_last(&sites)->core = vec_last(&sites)->pipe = "";
                }
            }
        }
    }
    return sites;
}

void findings_export(const Launch *launch, AscResult *result)
{
    const Findings *findings = launch->findings;
    AscFinding *all = NEW_ARRAY(findings->result_pool, AscFinding, findings->all.len);
    for (size_t i = 0; i < findings->all.len; i++)
        all[i] = exported(findings->all.at[i]);
    result->findings = all;
    result->finding_count = findings->all.len;
    if (launch->ending == ASC_FINISHED) {
        Sites sites = unexecuted_sync(launch, findings->result_pool);
        result->unexecuted = sites.at;
        result->unexecuted_count = sites.len;
    }
}
