#include "traces/report.h"

#include "base/util.h"
#include "isa/types.h"
#include "sim/rules.h"

#include <inttypes.h>
#include <string.h>

Report *report_new(Pool *pool, const Policy *policy)
{
    Report *report = NEW(pool, Report);
    report->pool = report->entry_numbers.pool = pool;
    report->policy = policy;
    return report;
}

const AscFrame *site_frame(const AscSite *site)
{
    return site->frame_count > 0 && site->frames->line > 0 ? site->frames : NULL;
}

/* One call of CATLASS is most of a kernel, so the sites stay within it, where a fix would go. The
 * finding is still filed under the user's line, if the kernel has one. */
const AscFrame *finding_frame(const AscFinding *finding)
{
    if (finding->primary >= finding->site_count)
        return NULL;
    const AscSite *site = &finding->sites[finding->primary];
    for (const AscFrame *frame = site_frame(site);
         frame && frame < site->frames + site->frame_count; frame++)
        if (!strstr(frame->file, "include/catlass/") && !strstr(frame->file, "include/tla/"))
            return frame;
    return site_frame(site);
}

static Text identity(Pool *pool, const AscFinding *finding)
{
    Text key = {.pool = pool};
    text_printf(&key, "%s %d %s", finding->rule, finding->severity, finding->message);
    for (size_t i = 0; i < finding->site_count; i++) {
        const AscFrame *frame = site_frame(&finding->sites[i]);
        text_printf(&key, "\n%s:%" PRIu32, frame ? frame->file : "", frame ? frame->line : 0);
    }
    return key;
}

void report_add_finding(Report *report, const AscFinding *finding, size_t launch)
{
    Text key = identity(report->pool, finding);
    uint64_t *number = map_slot(&report->entry_numbers, key.at, key.len);
    pool_release(key.at);
    if (*number && report->entries.at[*number - 1].launch != launch) {
        Entry *known = &report->entries.at[*number - 1];
        known->finding.count += finding->count;
        known->finding.cores = MAX(known->finding.cores, finding->cores);
        if (finding->witness_changes > 0 && known->finding.witness_changes == 0) {
            known->finding.witness = pool_string(report->pool, finding->witness);
            known->finding.witness_changes = finding->witness_changes;
        }
        vec_push(report->pool, &known->again, launch);
        return;
    }
    Entry entry = {.finding = *finding, .launch = launch};
    if (report->policy)
        entry.suppressed =
            policy_apply(report->policy, report->pool, &entry.finding, &entry.in_source);
    vec_push(report->pool, &report->entries, entry);
    *number = report->entries.len;
}

void report_add_reason(Report *report, const char *reason)
{
    vec_each (known, &report->reasons)
        if (strcmp(*known, reason) == 0)
            return;
    vec_push(report->pool, &report->reasons, pool_string(report->pool, reason));
}

void report_limit_cycles(Report *report, uint64_t max_cycles)
{
    report->max_cycles = max_cycles;
}

/* It is filed under the line that has the largest share of the critical path. */
static AscFinding too_slow(Pool *pool, const AscResult *result, uint64_t limit)
{
    const AscCosts *path = &result->performance.critical_path;
    AscSite *site = NEW(pool, AscSite);
    if (path->count > 0)
        *site = (AscSite){&path->at->frame,
                          1,
                          "",
                          pipe_name((Pipe)path->at->pipe),
                          "",
                          format(pool, "%.0f cycles of the critical path", path->at->cycles),
                          0};
    return (AscFinding){rule_name(RULE_TOO_SLOW),
                        ASC_ERROR,
                        format(pool, "%s takes %" PRIu64 " cycles, more than the limit of %" PRIu64,
                               result->kernel, result->cycles, limit),
                        "see the summary for what holds it back, or raise --max-cycles",
                        "",
                        "",
                        "",
                        "",
                        .count = 1,
                        .sites = site,
                        .site_count = path->count > 0};
}

void report_add_launch(Report *report, const AscResult *result)
{
    vec_push(report->pool, &report->launches, *result);
    for (size_t i = 0; i < result->finding_count; i++)
        report_add_finding(report, &result->findings[i], report->launches.len - 1);
    if (report->max_cycles && result->cycles > report->max_cycles &&
        result->ending == ASC_FINISHED) {
        AscFinding finding = too_slow(report->pool, result, report->max_cycles);
        report_add_finding(report, &finding, report->launches.len - 1);
    }
    if (result->ending == ASC_INCOMPLETE)
        report_add_reason(report, result->reason);
    else if (result->ending != ASC_FINISHED && report_tally(report).of[ASC_ERROR] == 0)
        report_add_reason(report,
                          "a launch did not finish; suppressing the cause does not make it clean");
}

bool entry_seen_in(const Entry *entry, size_t launch)
{
    vec_each (later, &entry->again)
        if (*later == launch)
            return true;
    return entry->launch == launch;
}

Tally report_tally(const Report *report)
{
    Tally tally = {0};
    vec_each (entry, &report->entries)
        ++*(entry->suppressed ? &tally.suppressed : &tally.of[entry->finding.severity]);
    return tally;
}

ExitStatus report_status(const Report *report)
{
    if (report_tally(report).of[ASC_ERROR] > 0)
        return STATUS_ERRORS;
    if (report->reasons.len > 0)
        return STATUS_NO_VERDICT;
    if (report->program.status != 0 || report->program.signal != 0)
        return STATUS_PROGRAM_FAILED;
    return report->launches.len > 0 ? STATUS_CLEAN : STATUS_NO_VERDICT;
}

const char *report_verdict(const Report *report)
{
    if (report_status(report) == STATUS_ERRORS)
        return "errors";
    return report->reasons.len > 0 || report->launches.len == 0 ? "incomplete" : "clean";
}
