#include "frontends/ascendc/diagnostics.h"

#include "base/file.h"
#include "frontends/ascendc/lexer.h"
#include "frontends/ascendc/toolchain.h"
#include "frontends/ascendc/vendor_names.h"

#include <stdlib.h>
#include <string.h>

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR } Level;

static const struct {
    const char *word, *colour;
} levels[] = {{"note", "1;36"}, {"warning", "1;35"}, {"error", "1;31"}};

typedef struct {
    Level level;
    const char *place; /* FILE:LINE:COLUMN, or the name of a program */
    const char *text;
    Strings excerpt; /* the source line and the caret */
} Message;

typedef Vec(Message) Messages;

/* Reading the log */

/* Clang puts ./ before some relative paths. */
static const char *past_dot(const char *path)
{
    while (starts_with(path, "./"))
        path += 2;
    return path;
}

static bool is_excerpt(const char *line)
{
    line += strspn(line, " 0123456789");
    return line[0] == '|';
}

static bool parse_headline(Pool *pool, const char *line, Message *message)
{
    static const struct {
        const char *marker;
        Level level;
    } markers[] = {{": note: ", LEVEL_NOTE},
                   {": warning: ", LEVEL_WARNING},
                   {": error: ", LEVEL_ERROR},
                   {": fatal error: ", LEVEL_ERROR}};
    const char *padded = starts_with(line, "error: ") || starts_with(line, "fatal error: ")
                             ? format(pool, "clang: %s", line)
                             : line;
    padded = past_dot(padded);
    for (const char *at = padded; (at = strchr(at, ':')); at++)
        for (size_t i = 0; i < COUNT_OF(markers); i++)
            if (starts_with(at, markers[i].marker)) {
                *message = (Message){.level = markers[i].level,
                                     .place = pool_copy(pool, padded, (size_t)(at - padded)),
                                     .text = at + strlen(markers[i].marker)};
                return true;
            }
    return false;
}

/* Include stacks and totals are left out. */
static Messages parse_log(Pool *pool, const char *log)
{
    Messages messages = {0};
    for (char *rest = pool_string(pool, log), *line; (line = strsep(&rest, "\n"));) {
        Message message;
        if (is_excerpt(line) && messages.len)
            vec_push(pool, &vec_last(&messages)->excerpt, line);
        else if (parse_headline(pool, line, &message) && !starts_with(message.text, "too many err"))
            vec_push(pool, &messages, message);
    }
    return messages;
}

/* What ascsim lacks */

typedef struct {
    Pool *pool;
    const char *name;
} Search;

/* The register-level API shares many names with calls on tensors that ascsim lacks. */
static bool may_declare(const char *path, const char *name)
{
    return !strstr(path, "/reg_api/") || strstr(name, "Reg") || strcmp(name, "MicroAPI") == 0;
}

static bool file_mentions(void *context, const char *path)
{
    const Search *search = context;
    Pool *scope = pool_new(search->pool);
    Bytes text = file_read(scope, path);
    bool found = false;
    if (may_declare(path, search->name) && strstr((const char *)text.at, search->name)) {
        Tokens tokens = lex(scope, text);
        vec_each (token, &tokens)
            found |= token_is(token, search->name);
    }
    pool_free(scope);
    return found;
}

static bool our_headers_mention(const Diagnostics *d, const char *name)
{
    return toolchain_find_header(d->pool, d->job, file_mentions, &(Search){d->pool, name});
}

/* A member is the vendor's only if its class or namespace is. */
static bool is_about_lookup(const char *text)
{
    static const char *const openings[] = {
        "use of undeclared identifier '",
        "unknown type name '",
        "no template named '",
        "no member named '",
        "no type named '",
    };
    const char *scope = strstr(text, "' in ");
    if (scope && !strstr(scope, "AscendC") && !strstr(scope, "the global namespace"))
        return false;
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (starts_with(text, openings[i]))
            return true;
    return false;
}

static const char *name_after(Pool *pool, const Message *message, const char *keyword)
{
    const char *at = message->excerpt.len ? strstr(message->excerpt.at[0], keyword) : NULL;
    return at ? pool_copy(pool, at + strlen(keyword), strcspn(at + strlen(keyword), " :;")) : "";
}

/* The vendor's name or header that an error is about, or NULL. */
static const char *missing_api(const Diagnostics *d, const Message *error)
{
    const char *quote = strchr(error->text, '\''), *name = "";
    if (quote)
        name = pool_copy(d->pool, quote + 1, strcspn(quote + 1, "'"));
    if (strstr(error->text, "' file not found"))
        return vendor_has_header(name) ? format(d->pool, "the header %s", name) : NULL;
    if (strcmp(error->text, "expected namespace name") == 0)
        name = name_after(d->pool, error, "using namespace ");
    else if (!is_about_lookup(error->text))
        return NULL;
    return vendor_has_name(name) && !our_headers_mention(d, name) ? name : NULL;
}

static const char *without_column(Pool *pool, const char *place)
{
    const char *colon = strrchr(place, ':');
    return colon ? pool_copy(pool, place, (size_t)(colon - place)) : place;
}

static void refuse_missing_api(const Diagnostics *d, const Messages *messages)
{
    Text reason = {.pool = d->pool};
    Map named = {.pool = d->pool};
    vec_each (message, messages) {
        if (message->level != LEVEL_ERROR)
            continue;
        const char *name = missing_api(d, message);
        if (!name && !reason.len)
            return;
        if (!name || (*map_slot(&named, name, strlen(name)))++)
            continue;
        const char *place = without_column(d->pool, message->place);
        if (!reason.len)
            text_printf(&reason, "%s: ascsim does not support %s", place, name);
        else
            text_printf(&reason, ", nor %s (%s)", name, place);
    }
    if (reason.len)
        fail(ASC_UNSUPPORTED, "%s", text_string(&reason));
}

bool diagnostics_show_a_gap(const Diagnostics *diagnostics, const char *log)
{
    Messages messages = parse_log(diagnostics->pool, log);
    vec_each (message, &messages)
        if (message->level == LEVEL_ERROR)
            return missing_api(diagnostics, message) != NULL;
    return false;
}

/* Showing */

static const char *replaced(Pool *pool, const char *text, const char *old, const char *new)
{
    Text result = {.pool = pool};
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        text_printf(&result, "%.*s%s", (int)(at - text), text, new);
    text_puts(&result, text);
    return text_string(&result);
}

/* An excerpt as the user wrote it, if it shows a line that was respelled. */
static const char *as_written(Pool *pool, const Survey *survey, const char *excerpt)
{
    const char *bar = strchr(excerpt, '|');
    if (!bar || strlen(bar) <= 2 || strtoul(excerpt, NULL, 10) == 0)
        return excerpt;
    size_t length = strlen(bar + 2);
    vec_each (file, &survey->files) {
        const uint8_t *at = memmem(file->for_device.at, file->for_device.len, bar + 2, length);
        if (at)
            return format(pool, "%.*s%.*s", (int)(bar + 2 - excerpt), excerpt, (int)length,
                          (const char *)file->original.at + (at - file->for_device.at));
    }
    return excerpt;
}

static const char *past_our_directory(const Diagnostics *d, const char *place)
{
    const char *ours = format(d->pool, "%s/include/", past_dot(d->job->home));
    return starts_with(place, ours) ? place + strlen(ours) : NULL;
}

static void show(const Diagnostics *d, const Survey *survey, const Message *message)
{
    const char *ours = past_our_directory(d, message->place), *word = levels[message->level].word;
    text_put_clean(d->out, ours ? ours : message->place);
    if (d->job->colour)
        text_printf(d->out, ": \033[%sm%s:\033[0m ", levels[message->level].colour, word);
    else
        text_printf(d->out, ": %s: ", word);
    text_put_clean(d->out, replaced(d->pool, message->text, "__device__", "__aicore__"));
    text_puts(d->out, "\n");
    vec_each (line, &message->excerpt) {
        text_put_clean(d->out, as_written(d->pool, survey, *line));
        text_puts(d->out, "\n");
    }
}

/* How our headers came to a place in themselves is of no use to the user. */
static bool is_our_plumbing(const Diagnostics *d, const Message *note)
{
    return past_our_directory(d, note->place) && (starts_with(note->text, "in instantiation") ||
                                                  starts_with(note->text, "expanded from"));
}

/* A warning or error and its notes. One that arose in our headers moves to the user's call. */
static void show_group(Diagnostics *d, const Survey *survey, const Message *first,
                       const Message *end)
{
    const Message *site = first;
    while (site < end && past_our_directory(d, site->place))
        site++;
    site = site < end ? site : first;
    Message headline = {first->level, site->place, first->text, site->excerpt};
    const char *key = format(d->pool, "%s %s", headline.place, headline.text);
    if ((*map_slot(&d->shown, key, strlen(key)))++)
        return;
    show(d, survey, &headline);
    for (const Message *note = first + 1; note < end; note++)
        if (note != site && !is_our_plumbing(d, note))
            show(d, survey, note);
}

void diagnostics_add(Diagnostics *diagnostics, const char *log, const Survey *survey)
{
    Messages messages = parse_log(diagnostics->pool, log);
    refuse_missing_api(diagnostics, &messages);
    for (size_t first = 0, end; first < messages.len; first = end) {
        for (end = first + 1; end < messages.len && messages.at[end].level == LEVEL_NOTE;)
            end++;
        show_group(diagnostics, survey, messages.at + first, messages.at + end);
    }
}
