/* chip_file.c - a user's own chip: a known one with changes, as JSON (docs/timing.md). */
#include "base/file.h"
#include "base/json.h"
#include "base/util.h"
#include "isa/chip.h"

#include <string.h>

/* With these the model neither divides by zero nor loses whole cycles to rounding. */
#define LEAST_RATE 0.01
#define GREATEST_VALUE 1e6

enum { LONGEST_NAME = 32 };

static const struct {
    const char *name;
    size_t offset;
    unsigned greatest;
} counts[] = {
    {"cube_cores", offsetof(Chip, cube_cores), 256},
    {"mhz", offsetof(Chip, mhz), 100000},
    {"l2_mib", offsetof(Chip, l2_mib), 65536},
    {"gm_gib", offsetof(Chip, gm_gib), 65536},
};

static const struct {
    const char *name;
    size_t offset;
} rate_fields[] = {
#define AS_FIELD(name, ...) {#name, offsetof(Rates, name)},
    RATES(AS_FIELD)};

static unsigned whole_number(const char *path, const char *key, const json_t *value,
                             unsigned greatest)
{
    if (json_integer_value(value) < 1 || json_integer_value(value) > greatest)
        fail(ASC_BAD_INPUT, "%s: %s must be a whole number from 1 to %u", path, key, greatest);
    return (unsigned)json_integer_value(value);
}

/* Whether it says how much is done in a cycle, so that the model divides by it. */
static bool is_throughput(const char *key)
{
    return ends_with(key, "_rate") ||
           word_index("vector_gather vector_sort", key, strlen(key)) >= 0;
}

static void set_rate(Rates *rates, const char *path, const char *key, const json_t *value)
{
    size_t i = 0;
    while (i < COUNT_OF(rate_fields) && strcmp(key, rate_fields[i].name) != 0)
        i++;
    if (i == COUNT_OF(rate_fields))
        fail(ASC_BAD_INPUT, "%s: unknown rate '%s'; isa/rates.h lists them", path, key);
    double number = json_number_value(value), least = is_throughput(key) ? LEAST_RATE : 0;
    if (rate_fields[i].offset == offsetof(Rates, queue_depth))
        number = whole_number(path, key, value, MAX_QUEUE_DEPTH);
    if (!json_is_number(value) || number < least || number > GREATEST_VALUE)
        fail(ASC_BAD_INPUT, "%s: %s must be a number from %g to %.0f", path, key, least,
             GREATEST_VALUE);
    memcpy((char *)rates + rate_fields[i].offset, &number, sizeof number);
}

static const Rates *changed_rates(Pool *pool, const Rates *base, const char *path, json_t *changes)
{
    Rates *rates = pool_copy(pool, base, sizeof *base);
    const char *key;
    json_t *value;
    if (!json_is_object(changes))
        fail(ASC_BAD_INPUT, "%s: rates must be an object, such as {\"gm_rate\": 20}", path);
    json_object_foreach (changes, key, value)
        set_rate(rates, path, key, value);
    return rates;
}

static const char *checked_name(Pool *pool, const char *path, const json_t *value)
{
    const char *name = json_is_string(value) ? json_string_value(value) : "";
    size_t length =
        strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.");
    if (length == 0 || length > LONGEST_NAME || name[length])
        fail(ASC_BAD_INPUT, "%s: name must be 1 to %d letters, digits, '_', '-' or '.'", path,
             LONGEST_NAME);
    return pool_string(pool, name);
}

static void set_count(Chip *chip, const char *path, const char *key, const json_t *value)
{
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (strcmp(key, counts[i].name) == 0) {
            unsigned count = whole_number(path, key, value, counts[i].greatest);
            memcpy((char *)chip + counts[i].offset, &count, sizeof count);
            return;
        }
    }
    fail(ASC_BAD_INPUT,
         "%s: unknown key '%s'; a chip has base, name, cube_cores, mhz, l2_mib, gm_gib and rates",
         path, key);
}

static const char *one_line(Pool *pool, const json_t *document)
{
    size_t size = json_dumpb(document, NULL, 0, JSON_COMPACT);
    char *line = pool_alloc(pool, size + 1, 1);
    json_dumpb(document, line, size, JSON_COMPACT);
    return line;
}

static const Chip *described(Pool *pool, json_t *document, const char *path)
{
    const char *base = json_string_value(json_object_get(document, "base")), *key;
    if (!base)
        fail(ASC_BAD_INPUT,
             "%s: a chip file needs the chip that it starts from, such as {\"base\": \"910B1\"}",
             path);
    const Chip *known = chip_find(base);
    if (!known)
        fail(ASC_BAD_INPUT,
             "%s: unknown chip '%s' as base: give a2, a3, 950 or a model such as 910B4", path,
             base);
    Chip *chip = pool_copy(pool, known, sizeof *chip);
    chip->name = format(pool, "%s-changed", chip->name);
    chip->description = one_line(pool, document);
    json_t *value;
    json_object_foreach (document, key, value) {
        if (strcmp(key, "name") == 0)
            chip->name = checked_name(pool, path, value);
        else if (strcmp(key, "rates") == 0)
            chip->rates = changed_rates(pool, chip->rates, path, value);
        else if (strcmp(key, "base") != 0)
            set_count(chip, path, key, value);
    }
    return chip;
}

const Chip *chip_load(Pool *pool, const char *text)
{
    if (text && *text == '{')
        return described(
            pool, json_parse(pool, (Bytes){(const uint8_t *)text, strlen(text)}, "chip"), "chip");
    if (text && ends_with(text, ".json"))
        return described(pool, json_parse(pool, file_read(pool, text), text), text);
    return chip_named(text);
}
