#include "sim/output.h"

#include "isa/number.h"
#include "sim/crew.h"
#include "sim/findings.h"
#include "sim/races.h"
#include "sim/shuffle.h"
#include "sim/storage.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_OUTPUT = 1 << 24, MAX_WIDTH = 1024 };

/* One conversion of a format, such as %-8.3f. */
typedef struct {
    char flags[8];
    int width, precision; /* the precision is -1 if there is none */
    char letter;
} Conversion;

static const char *parse_amount(const char *at, int *amount)
{
    for (*amount = 0; *at >= '0' && *at <= '9'; at++)
        *amount = MIN(*amount * 10 + (*at - '0'), MAX_WIDTH);
    return at;
}

/* `at` follows the percent sign. Returns where the letter is. Every value has 64 bits, so length
 * modifiers say nothing. */
static const char *parse_conversion(const char *at, Conversion *c)
{
    *c = (Conversion){.precision = -1};
    size_t flags = strspn(at, "-+ #0");
    memcpy(c->flags, at, MIN(flags, sizeof c->flags - 1));
    at = parse_amount(at + flags, &c->width);
    if (*at == '.')
        at = parse_amount(at + 1, &c->precision);
    at += strspn(at, "hlLjzt");
    c->letter = *at;
    return at;
}

static const char *private_string(const Core *core, uint64_t address)
{
    uint64_t offset = (uint64_t)flat_offset(address);
    bool valid = flat_region(address) == REGION_PRIVATE && offset < core->private_size &&
                 memchr(core->private + offset, 0, core->private_size - offset);
    return valid ? (const char *)core->private + offset : "(no string)";
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* put together from checked parts */
static void put_value(Text *out, const Core *core, const Conversion *c, uint64_t value)
{
    int width = strchr(c->flags, '-') ? -c->width : c->width;
    char pattern[32];
    bool is_float = strchr("fFeEgGaA", c->letter);
    snprintf(pattern, sizeof pattern, "%%%s*.*%s%c", c->flags, is_float ? "" : "ll", c->letter);
    if (is_float)
        text_printf(out, pattern, c->width, c->precision, number_to_double(DT_F64, value));
    else if (c->letter == 's')
        text_printf(out, "%*.*s", width, c->precision, private_string(core, value));
    else if (c->letter == 'c')
        text_printf(out, "%*s", width, (const char[]){(char)value, 0});
    else if (c->letter == 'p')
        text_printf(out, "0x%" PRIx64, value);
    else
        text_printf(out, pattern, c->width, c->precision, (unsigned long long)value);
}
#pragma GCC diagnostic pop

static Text *text_of(const Core *core)
{
    Launch *launch = core->launch;
    if (!launch->outputs)
        launch->outputs = NEW_ARRAY(launch->pool, Text, (size_t)launch->blocks * BLOCK_CORES);
    launch->outputs[core->id].pool = launch->pool;
    return &launch->outputs[core->id];
}

/* A kernel that prints without end must not exhaust the host's memory. */
static bool has_room(const Launch *launch, size_t added)
{
    return launch->printed + added < MAX_OUTPUT;
}

/* What is no conversion, or has no value left, is printed as it stands. */
void output_print(Core *core, uint32_t pc, const uint64_t *values, const uint32_t *slots)
{
    const char *at = core->launch->kernel->strings.at[core->program->insns[pc].args[0].value];
    Text *out = text_of(core);
    size_t start = out->len;
    for (unsigned next = 1; *at && has_room(core->launch, out->len - start); at++) {
        Conversion c = {0};
        const char *letter = *at == '%' ? parse_conversion(at + 1, &c) : at;
        if (c.letter && strchr("diuoxXfFeEgGaAscp", c.letter) && next < ops[OP_print].form->count) {
            put_value(out, core, &c, values[slots[next++]]);
            at = letter;
        } else {
            text_append(out, at, 1);
            at += at[0] == '%' && at[1] == '%';
        }
    }
    core->launch->printed += out->len - start;
}

/* Floats get the fewest digits that tell them from their neighbours. */
static void put_element(Text *out, DType type, uint64_t bits)
{
    if (!dtype_is_float(type)) {
        if (dtypes[type].class == CLASS_SIGNED)
            text_printf(out, "%" PRId64, sign_extend(bits, dtypes[type].bits));
        else
            text_printf(out, "%" PRIu64, bits);
        return;
    }
    char digits[32];
    for (int precision = 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number_to_double(type, bits));
        if (number_from_double(type, strtod(digits, NULL), ROUND_RINT) == bits)
            break;
    }
    text_puts(out, digits);
}

/* Brings the bytes up to date where effects are being held back or skipped. */
static void require_values(Core *core, RegionUse *gm, const Span *span, Place place)
{
    Launch *launch = core->launch;
    crew_finish(launch);
    if (launch->shuffle)
        shuffle_drain(launch, NULL);
    const History *history = gm ? gm->history : core->history[span->memory];
    for (uint64_t at = (uint64_t)span->start; launch->values && at < (uint64_t)span_end(span);)
        races_require_values(launch, history_at(history, at, &at), gm, place);
}

/* NULL, after a finding, if the span is not there to be read. */
static const uint8_t *dumped_bytes(Core *core, Place place, const Span *span, uint64_t address)
{
    Launch *launch = core->launch;
    RegionUse *gm = span->memory == MEM_GM ? storage_region(launch, address) : NULL;
    launch->tick++;
    if (span->memory == MEM_GM ? !gm : offset_is_wild(span->start)) {
        report_wild_address(launch, place, PIPE_S, address, span->memory);
        return NULL;
    }
    if (!storage_check(core, place, PIPE_S, span, gm, 0))
        return NULL;
    require_values(core, gm, span, place);
    return (gm ? gm->region->bytes : core->memories.base[span->memory]) + span->start;
}

void output_dump(Core *core, uint32_t pc)
{
    const uint32_t *slot = core->program->steps[pc].slot;
    uint64_t memory = core->slots[slot[0]], address = core->slots[slot[1]],
             count = MIN(core->slots[slot[2]], MAX_REGION_SIZE), columns = core->slots[slot[3]];
    DType type = core->program->insns[pc].type;
    Place place = {core->id, pc, 0};
    if (memory > MEM_SPR)
        return; /* reported when it was dispatched */
    int64_t offset = memory == MEM_GM ? flat_offset(address) : local_offset(address);
    Span span = span_of((Memory)memory, ACCESS_READ, (uint64_t)offset, count * dtype_size(type));
    const uint8_t *bytes = count ? dumped_bytes(core, place, &span, address) : NULL;
    Text *out = text_of(core);
    size_t start = out->len;
    for (uint64_t i = 0; bytes && i < count && has_room(core->launch, out->len - start); i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + i * dtype_size(type), dtype_size(type));
        put_element(out, type, bits);
        text_puts(out, i + 1 == count || (columns && (i + 1) % columns == 0) ? "\n" : " ");
    }
    core->launch->printed += out->len - start;
}

const char *output_text(const Launch *launch, Pool *pool)
{
    Text all = {.pool = pool};
    for (uint32_t core = 0; launch->outputs && core < launch->blocks * BLOCK_CORES; core++)
        text_puts(&all, text_string(&launch->outputs[core]));
    if (launch->printed >= MAX_OUTPUT)
        text_printf(&all, "\n[ascsim keeps only %d MiB of a launch's output]\n", MAX_OUTPUT >> 20);
    return text_string(&all);
}
