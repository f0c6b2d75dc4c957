/* race_report.c - turns a conflict into a finding that ends the hunt. */
#include "sim/findings.h"
#include "sim/flags.h"
#include "sim/logbook.h"
#include "sim/mutexes.h"
#include "sim/races.h"
#include "sim/wording.h"

#include <inttypes.h>

enum { MAX_BETWEEN = 4, DEEPEST_QUEUE = 32 };

static bool only_reads(const Record *record)
{
    return record->kind == RECORD_READ;
}

static const char *verb(const Record *record)
{
    return only_reads(record)              ? "reads"
           : record->kind == RECORD_ATOMIC ? "atomically updates"
                                           : "writes";
}

static Pipe pipe_of(const Record *record)
{
    return lane_pipe(record->lane);
}

static void add_access(Finding *f, const Conflict *c, const Record *record, const char *suffix)
{
    int64_t start = (int64_t)(record->length ? record->start : c->bytes.start);
    int64_t end = record->length ? start + record->length : (int64_t)c->bytes.end;
    bool strided = record->length && !(record->flags & IS_CONTIGUOUS);
    bool crosses = c->earlier.core != c->later.core;
    finding_site(f, record_place(record), pipe_of(record), only_reads(record) ? "read" : "write",
                 "%s%s%s %s %s%s%s", crosses ? core_name(f->launch, record->core) : "",
                 crosses ? " " : "", pipe_name(pipe_of(record)), verb(record),
                 strided ? "within " : "", bytes_name(f->launch, c->memory, c->gm, start, end),
                 suffix);
}

/* Returns what to call the bytes in the message. */
static const char *name_bytes(Finding *f, const Conflict *c, const Record *through)
{
    f->memory = memory_name(c->memory);
    f->buffer =
        storage_name(f->launch, c->gm,
                     through->buffer ? through->buffer : MAX(c->earlier.buffer, c->later.buffer));
    if (c->memory == MEM_SPR)
        return bytes_name(f->launch, c->memory, NULL, (int64_t)c->bytes.start, 0);
    return name_or_memory(f->buffer, c->memory);
}

/* Which access the programmer meant to come first. Between cores, a write is taken to come before
 * a read unless it replaces a value that the reader was told of, or the reader signalled the writer
 * after it. */
static bool meant_in_run_order(const Conflict *c)
{
    const Record *a = &c->earlier, *b = &c->later;
    if (a->core == b->core)
        return a->seq < b->seq || (a->seq == b->seq && record_is_scalar(a));
    if (only_reads(a))
        return a->flags & FOLLOWS_WRITE || lanes_dispatched(&c->heard) >= a->seq;
    if (!only_reads(b)) /* either way round, it is the same mistake */
        return id_kind(a->core) != id_kind(b->core) ? id_kind(a->core) == CORE_AIC : a->pc <= b->pc;
    return !(a->flags & FOLLOWS_WRITE && c->heard.at[a->lane] > 0);
}

static const char *why_flag_fails(const Launch *launch, const Order *sync, Pipe first, Pipe second)
{
    if (sync->from == first && sync->to == second)
        return sync->kind == ORDER_WAIT ? "its set comes before the first access"
                                        : "its wait does not come before the second access";
    if (sync->to == second)
        return format(launch->pool, "makes %s wait for %s, not for %s", pipe_name(second),
                      pipe_name(sync->from), pipe_name(first));
    if (sync->from == first)
        return format(launch->pool, "holds back %s, not %s", pipe_name(sync->to),
                      pipe_name(second));
    if (sync->from == second && sync->to == first)
        return format(launch->pool, "points the other way: %s waits for %s", pipe_name(first),
                      pipe_name(second));
    return NULL;
}

static const char *why_mutex_fails(const Launch *launch, const Order *sync, Pipe first, Pipe second)
{
    bool locks = sync->kind == ORDER_LOCK;
    if (sync->pipe != (locks ? second : first))
        return NULL;
    if (first == second)
        return locks ? "a mutex does not order a pipe against itself" : NULL;
    if (locks && sync->mode == MUTEX_PASSING)
        return format(launch->pool, "locks mutex %u in the mode that does not wait", sync->id);
    return format(launch->pool,
                  locks ? "locks mutex %u, which %s has not released since the first access"
                        : "releases mutex %u, which %s does not wait for before the second access",
                  sync->id, pipe_name(locks ? first : second));
}

/* NULL for sync that has nothing to do with either pipe. */
static const char *why_sync_fails(const Launch *launch, const Order *sync, Pipe first, Pipe second)
{
    if (sync->kind == ORDER_SET || sync->kind == ORDER_WAIT)
        return why_flag_fails(launch, sync, first, second);
    if (sync->kind == ORDER_LOCK || sync->kind == ORDER_UNLOCK)
        return why_mutex_fails(launch, sync, first, second);
    if (sync->kind != ORDER_BARRIER)
        return sync->kind == ORDER_CROSS_WAIT ? "waits for other cores, and drains no pipe" : NULL;
    if (sync->pipe == PIPE_S)
        return first == PIPE_S ? "finishes scalar accesses to the other memory only"
                               : "finishes scalar accesses only";
    return format(launch->pool, "orders %s against %s only", pipe_name(sync->pipe),
                  pipe_name(sync->pipe));
}

static bool has_line(const Sites *sites, const Loc *loc)
{
    vec_each (site, sites)
        if (loc && site->frame_count > 0 && site->frames->line == loc->line &&
            strcmp(site->frames->file, loc->file) == 0)
            return true;
    return false;
}

static void add_between(Finding *f, const Core *core, const Record *first, const Record *second)
{
    uint64_t oldest = core->recent_count - MIN(core->recent_count, RECENT_SYNCS);
    for (uint64_t i = oldest; i < core->recent_count && f->between.len < MAX_BETWEEN; i++) {
        const Order *sync = &core->recent[i % RECENT_SYNCS];
        Place place = order_place(core, sync);
        const Loc *loc = place_loc(f->launch, place);
        if (sync->seq < first->seq || sync->seq >= second->seq || has_line(&f->between, loc) ||
            (has_line(&f->sites, loc) && !*place_maker(f->launch, place)))
            continue;
        const char *why = why_sync_fails(f->launch, sync, pipe_of(first), pipe_of(second));
        if (why)
            finding_between(f, place, sync->pipe,
                            sync->kind == ORDER_SET || sync->kind == ORDER_UNLOCK ? "set"
                            : sync->kind == ORDER_BARRIER                         ? "barrier"
                                                                                  : "wait",
                            why);
    }
}

/* The words of a kernel's sync_pass, each of which may be missing or "-". */
typedef enum { PASS_FOR_PIPES, PASS_FOR_CORES, PASS_FOR_ADDRESSES } PassKind;

static bool blame_pass(Finding *f, PassKind kind, const char *fault)
{
    int length = 0;
    const char *name = word_at(f->launch->kernel->sync_pass, kind, &length);
    bool on = name && length > 0 && *name != '-';
    if (on)
        finding_detail(f, "%.*s is on, and %s\n", length, name, fault);
    return on;
}

static void advise_in_core(Finding *f, const Core *core, const Record *first, const Record *second)
{
    const Launch *launch = f->launch;
    Place place = record_place(second);
    Pipe from = pipe_of(first), to = pipe_of(second);
    finding_advise(f, "before %s, %s", place_name(launch, place, place),
                   from == to ? spell_barrier(launch, to) : spell_pair(launch, from, to));
    int id = core && from != to ? flag_free_id(core, from, to) : -1;
    if (id >= 0)
        finding_advise(f, " (id %d is free)", id);
    const char *mutex = from != to ? spell_mutex(launch, from, to) : NULL;
    if (mutex)
        finding_advise(f, "; or %s", mutex);
    blame_pass(f, PASS_FOR_PIPES, "leaves these two unordered");
    if ((first->flags ^ second->flags) & HAS_UNIT_FLAG && from != to &&
        strcmp(f->memory, "L0C") == 0)
        finding_detail(f, "only one of the two has a unit flag, which works only if both do\n");
    if (from == to && second->nth - first->nth > DEEPEST_QUEUE)
        finding_detail(f,
                       "the two are %" PRIu32
                       " instructions apart on the pipe, so hardware may rarely show this\n",
                       second->nth - first->nth);
}

static void advise_signal(Finding *f, const Conflict *c)
{
    const Launch *launch = f->launch;
    Place access = record_place(&c->earlier);
    bool late = c->earlier.seq > c->signal.seq;
    finding_between(f, c->signal, ops[place_insn(launch, c->signal)->op].pipe, "write",
                    late ? "the signal that ended the poll; it comes before the first access"
                         : "the signal that ended the poll; it can overtake the first access");
    const char *signal = place_name_apart(launch, c->signal, access, record_place(&c->later));
    if (late)
        finding_advise(
            f, "poll for a signal that is written after the access, not for the one at %s", signal);
    else
        finding_advise(f, "before %s, %s", signal,
                       record_is_scalar(&c->earlier) ? spell_dsb(launch)
                                                     : spell_barrier(launch, PIPE_ALL));
}

/* No cross-core flag can be set on S, so another pipe has to pass a scalar access on. */
static const char *spell_signal(const Launch *launch, const Record *access, unsigned mode)
{
    if (!record_is_scalar(access))
        return spell_cross_set(launch, mode, pipe_of(access));
    Pipe pipe =
        family_has_pipe(launch->family, id_kind(access->core), PIPE_MTE3) ? PIPE_MTE3 : PIPE_FIX;
    return format(launch->pool, "%s and then %s", spell_pair(launch, PIPE_S, pipe),
                  spell_cross_set(launch, mode, pipe));
}

/* The core's last wait for another before the access, if that held some other pipe. */
static void add_other_pipes_wait(Finding *f, const Record *access)
{
    const Core *core = launch_core(f->launch, access->core);
    uint64_t count = core ? core->recent_count : 0;
    for (uint64_t i = count; i-- > count - MIN(count, RECENT_SYNCS);) {
        const Order *wait = &core->recent[i % RECENT_SYNCS];
        if (wait->kind != ORDER_CROSS_WAIT || wait->seq >= access->seq)
            continue;
        if (wait->pipe != PIPE_S && wait->pipe != pipe_of(access))
            finding_between(f, order_place(core, wait), wait->pipe, "wait",
                            format(f->launch->pool, "holds back %s, not %s", pipe_name(wait->pipe),
                                   pipe_name(pipe_of(access))));
        return;
    }
}

static void advise_cross_core(Finding *f, const Conflict *c, const Record *first,
                              const Record *second)
{
    const Launch *launch = f->launch;
    Place set = record_place(first), wait = record_place(second);
    const Lanes *heard = &c->heard;
    if (c->signal.seq && first == &c->earlier) {
        advise_signal(f, c);
        return;
    }
    const Record *read = only_reads(first) ? first : second;
    Opcode reading = place_insn(launch, record_place(read))->op;
    if (reading == OP_ld_dev || reading == OP_ld_ssb)
        finding_detail(f, "the read is not in a loop that ascsim takes for a poll\n");
    const char *after = place_name_apart(launch, set, wait, wait),
               *before = place_name_apart(launch, wait, set, wait);
    for (Pipe pipe = 0; pipe < PIPE_COUNT && first == &c->earlier; pipe++)
        if (heard->at[pipe] == lanes_dispatched(heard) && heard->at[pipe] >= first->seq &&
            pipe != pipe_of(first))
            finding_detail(
                f, "%s signalled after this, but the signal covers its pipe %s and not %s\n",
                core_name(launch, first->core), pipe_name(pipe), pipe_name(pipe_of(first)));
    if (first->pc == second->pc && id_kind(first->core) == id_kind(second->core)) {
        finding_advise(f, "give each core its own part of the %s",
                       c->memory == MEM_GM ? "tensor, or make the write atomic" : "buffer");
        return;
    }
    add_other_pipes_wait(f, second);
    bool same_kind = id_kind(first->core) == id_kind(second->core);
    unsigned mode = same_kind ? 1 : 2;
    if (first->core / BLOCK_CORES != second->core / BLOCK_CORES)
        finding_advise(f, "put a barrier over all cores (%s) between %s and %s",
                       spell_sync_all(launch, !same_kind || id_kind(first->core) == CORE_AIC),
                       after, before);
    else
        finding_advise(f, "after %s, %s; before %s, %s", after, spell_signal(launch, first, mode),
                       before, spell_cross_wait(launch, mode, pipe_of(second)));
}

void report_race(Launch *launch, Core *core, const Conflict *c)
{
    bool in_order = meant_in_run_order(c);
    const Record *first = in_order ? &c->earlier : &c->later,
                 *second = in_order ? &c->later : &c->earlier;
    bool crosses = first->core != second->core;
    Rule rule = crosses                             ? RULE_RACE_CROSS_CORE
                : pipe_of(first) == pipe_of(second) ? RULE_RACE_IN_PIPE
                                                    : RULE_RACE;
    Hazard hazard = hazard_of(!only_reads(first), only_reads(second) || second->flags & IS_UPDATE);
    Finding *f = finding_open(launch, rule, c->severity, record_place(second), record_place(first),
                              c->memory * HAZARDS + hazard);
    if (launch->inquiry)
        logbook_conflict(launch->inquiry, findings_latest(launch), c);
    if (!f)
        return;
    f->hazard = hazard_name(hazard);
    const char *name = name_bytes(f, c, second), *doing = only_reads(first) ? "reading" : "writing";
    if (crosses)
        finding_say(f, "%s %s %s while %s may still be %s it", core_name(launch, second->core),
                    verb(second), name, core_name(launch, first->core), doing);
    else
        finding_say(f, "%s %s %s while %s%s%s may still be %s it", pipe_name(pipe_of(second)),
                    verb(second), name, rule == RULE_RACE ? "" : "an earlier ",
                    pipe_name(pipe_of(first)), rule == RULE_RACE ? "" : " instruction", doing);
    const char *other = storage_name(launch, c->gm, first->buffer);
    bool is_alias = *other && strcmp(other, f->buffer) != 0;
    add_access(f, c, first, is_alias ? format(launch->pool, " (as %s)", other) : "");
    add_access(f, c, second, "");
    if (!c->gm && is_alias &&
        !blame_pass(f, PASS_FOR_ADDRESSES, "lets buffers share bytes without adding sync"))
        finding_detail(f, "%s and %s share bytes; unless that is meant, move one of them\n", other,
                       name);
    if (crosses && id_kind(first->core) != id_kind(second->core))
        blame_pass(f, PASS_FOR_CORES,
                   "only orders a read after a write, of a tensor with \"workspace\" in its name");
    if (c->caveat)
        finding_detail(f, "%s\n", c->caveat);
    if (first->length && second->length && !(first->flags & second->flags & IS_CONTIGUOUS))
        finding_detail(
            f, "both touch %s\n",
            bytes_name(launch, c->memory, c->gm, (int64_t)c->bytes.start, (int64_t)c->bytes.end));
    if (crosses) {
        advise_cross_core(f, c, first, second);
        return;
    }
    if (core)
        add_between(f, core, first, second);
    advise_in_core(f, core, first, second);
}

void report_atomic_order(Launch *launch, const Conflict *c)
{
    Place place = record_place(&c->later);
    Finding *f = finding_open(launch, RULE_ONE_OUTCOME, ASC_NOTE, place, place, 0);
    if (!f)
        return;
    finding_say(
        f, "the rounding of %s depends on the order of its atomic adds; one order was computed",
        name_bytes(f, c, &c->later));
    add_access(f, c, &c->later, "");
}

void report_either_signal(Launch *launch, const Conflict *c)
{
    Finding *f = finding_open(launch, RULE_ONE_OUTCOME, ASC_NOTE, record_place(&c->later),
                              record_place(&c->earlier), 1);
    if (!f)
        return;
    finding_say(f, "either of two writes can end a poll of %s; only the first was checked",
                name_bytes(f, c, &c->later));
    add_access(f, c, &c->earlier, "");
    add_access(f, c, &c->later, "");
}

static void report_shared_line(Launch *launch, const Conflict *c)
{
    bool line_first = c->earlier.kind == RECORD_LINE;
    const Record *line = line_first ? &c->earlier : &c->later,
                 *write = line_first ? &c->later : &c->earlier;
    /* That a write-back also undoes a DMA write is our inference. */
    AscSeverity severity = record_is_scalar(write) ? ASC_ERROR : ASC_WARNING;
    const Record *low = line->pc < write->pc ? line : write, *high = low == line ? write : line;
    Finding *f = finding_open(launch, RULE_FALSE_SHARING, severity, record_place(high),
                              record_place(low), 0);
    if (!f)
        return;
    finding_say(f, "%s's cache line can overwrite what %s wrote to other bytes of %s",
                core_name(launch, line->core),
                write->core == line->core ? pipe_name(pipe_of(write))
                                          : core_name(launch, write->core),
                name_bytes(f, c, line));
    add_access(f, c, write, "");
    int64_t start = (int64_t)(c->bytes.start / LINE_SIZE * LINE_SIZE);
    finding_site(f, record_place(line), PIPE_S, "write",
                 "%s dirties %s, which is written back whole", core_name(launch, line->core),
                 bytes_name(launch, c->memory, c->gm, start, start + LINE_SIZE));
    finding_advise(f,
                   "give each writer its own %d-byte line, or have all of them store past the "
                   "cache (%s)",
                   LINE_SIZE, spell_uncached_store(launch));
}

void report_cache(Launch *launch, const Conflict *c)
{
    if (c->kind == CONFLICT_SHARED_LINE) {
        report_shared_line(launch, c);
        return;
    }
    Place first = record_place(&c->earlier), second = record_place(&c->later);
    Finding *f = finding_open(launch, RULE_STALE_CACHE, ASC_ERROR, second, first, c->kind);
    if (!f)
        return;
    const char *name = name_bytes(f, c, &c->later), *dcci = spell_dcci(launch);
    const char *who =
        first.core == second.core ? pipe_name(pipe_of(&c->later)) : core_name(launch, second.core);
    f->hazard = hazard_name(hazard_of(true, only_reads(&c->later)));
    if (c->kind == CONFLICT_UNFLUSHED) {
        finding_say(f, "%s %s %s while a scalar store to it may still be in %s's data cache", who,
                    verb(&c->later), name, core_name(launch, first.core));
        add_access(f, c, &c->earlier, ", in the cache only");
        finding_advise(f, "after %s and before the sync that follows it, %s",
                       place_name(launch, first, second), dcci);
    } else {
        finding_say(f, "%s may read an old value of %s from its data cache",
                    core_name(launch, second.core), name);
        add_access(f, c, &c->earlier, "");
        finding_between(f, (Place){second.core, c->fill_pc, 0}, PIPE_S, "read",
                        "may have cached the line before that write");
        finding_advise(f, "before %s and after the sync that precedes it, %s",
                       place_name(launch, second, second), dcci);
    }
    add_access(f, c, &c->later, "");
}

void report_clobber(Launch *launch, const Conflict *c)
{
    /* Data that nobody read is surely lost by mistake; other data may be reused on purpose. */
    AscSeverity severity = c->earlier.flags & WAS_READ ? ASC_WARNING : ASC_ERROR;
    Finding *f = finding_open(launch, RULE_BUFFER_OVERLAP, severity, record_place(&c->later),
                              record_place(&c->third), 0);
    if (!f)
        return;
    const Buffer *victim = &launch->buffers.at[c->later.buffer - 1].buffer;
    const Buffer *culprit = &launch->buffers.at[c->third.buffer - 1].buffer;
    const char *name = name_bytes(f, c, &c->later),
               *other = *culprit->name ? culprit->name : "another buffer";
    finding_say(f, "%s is read after it was overwritten through %s", name, other);
    add_access(f, c, &c->earlier, format(launch->pool, " (as %s)", name));
    add_access(f, c, &c->third, format(launch->pool, " (as %s)", other));
    add_access(f, c, &c->later, format(launch->pool, " (as %s)", name));
    finding_detail(
        f, "%s is %s and %s is %s", name,
        bytes_name(launch, c->memory, NULL, victim->offset, (int64_t)victim->offset + victim->size),
        other,
        bytes_name(launch, c->memory, NULL, culprit->offset,
                   (int64_t)culprit->offset + culprit->size));
    finding_advise(f, "move one of the two; no sync can help while both are in use");
}
