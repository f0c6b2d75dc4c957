/* parse.c - reads the statements and declarations of the tile IR. */
#include "frontends/tile/languages.h"
#include "frontends/tile/scan.h"

#include <string.h>

/* Locations come last in the text but are read first, so their lines are passed over here. */
static bool next_line(Scanner *s)
{
    while (s->number < s->lines.len) {
        s->at = s->lines.at[s->number++];
        if (!scan_at_end(s) && *s->at != '@')
            return true;
    }
    return false;
}

static void end_line(Scanner *s)
{
    if (!scan_at_end(s))
        scan_error(s, "unexpected text: %.20s", s->at);
}

static uint32_t scan_loc_number(Scanner *s)
{
    uint32_t loc = scan_take(s, "@") ? scan_count(s) : 0;
    if (loc > s->k->locs.len)
        scan_error(s, "there is no location @%u", loc);
    return loc;
}

static void parse_locs(Scanner *s)
{
    for (s->number = 1; s->number <= s->lines.len; s->number++) {
        s->at = s->lines.at[s->number - 1];
        if (!scan_take(s, "@"))
            continue;
        if (scan_count(s) != s->k->locs.len + 1)
            scan_error(s, "locations must be numbered in order, from 1");
        Loc loc = {.file = scan_string(s)};
        loc.line = scan_count(s);
        loc.column = scan_count(s);
        loc.function = scan_string(s);
        loc.text = scan_string(s);
        loc.library = scan_keyword(s, "library");
        loc.caller = scan_loc_number(s);
        end_line(s);
        vec_push(s->k->pool, &s->k->locs, loc);
    }
    s->number = 0;
}

/* A statement that names no location stands for itself, as in IR that is written by hand. */
static uint32_t parse_loc(Scanner *s)
{
    TileKernel *k = s->k;
    if (scan_take(s, "@")) {
        s->at--;
        return scan_loc_number(s);
    }
    if (k->language != LANGUAGE_ASSEMBLY)
        return 0;
    vec_push(k->pool, &k->locs,
             (Loc){k->origin, "", s->lines.at[s->number - 1], (uint32_t)s->number, 0, 0, false});
    return (uint32_t)k->locs.len;
}

static Attrs parse_attrs(Scanner *s)
{
    Attrs attrs = {0};
    for (const char *name; (name = scan_label(s));) {
        Attr attr = {name, scan_take(s, "[") ? scan_list(s, "]") : EXPRS(s->k, scan_expr(s))};
        if (attr_find(&attrs, name))
            scan_error(s, "%s is given twice", name);
        vec_push(s->k->pool, &attrs, attr);
    }
    return attrs;
}

static const char *take_word(Scanner *s, Attrs *attrs, const char *name, const char *otherwise)
{
    const Exprs *values = attr_find(attrs, name);
    if (values && (values->len != 1 || values->at[0]->kind != EXPR_WORD))
        scan_error(s, "%s must be a string", name);
    attr_remove(s->k, attrs, name);
    return values ? values->at[0]->word : otherwise;
}

static unsigned take_choice(Scanner *s, Attrs *attrs, const char *name, const char *words)
{
    const char *word = take_word(s, attrs, name, NULL);
    int choice = word ? word_index(words, word, strlen(word)) : 0;
    if (choice < 0)
        scan_error(s, "%s must be one of: %s", name, words);
    return (unsigned)choice;
}

static void define(Scanner *s, const char *name, TileParam symbol)
{
    *map_slot(&s->symbols, name, strlen(name)) =
        (uintptr_t)pool_copy(s->k->pool, &symbol, sizeof symbol);
}

static bool are_alike(const Array *a, const Array *b)
{
    return a->space == b->space && a->type == b->type && a->layout == b->layout &&
           exprs_equal(&a->shape, &b->shape) && exprs_equal(&a->strides, &b->strides) &&
           (a->address && b->address ? expr_equal(a->address, b->address)
                                     : a->address == b->address);
}

/* A buffer with storage that is declared again is the same buffer. */
static Array *parse_array(Scanner *s, const char *name, Space space)
{
    TileKernel *k = s->k;
    const TileParam *known = scan_symbol(s, name);
    Array *array = array_new(k, name, space, scan_type(s), 0);
    scan_expect(s, "[");
    array->shape = scan_list(s, "]");
    array->attrs = parse_attrs(s);
    array->layout = (TileLayout)take_choice(s, &array->attrs, "layout", LAYOUT_WORDS);
    const Exprs *strides = attr_find(&array->attrs, "strides"),
                *at = attr_find(&array->attrs, "at");
    if (strides)
        array->strides = *strides;
    if (at && at->len != 1)
        scan_error(s, "at takes one address");
    array->address = at ? at->at[0] : NULL;
    attr_remove(k, &array->attrs, "strides");
    attr_remove(k, &array->attrs, "at");
    array->loc = parse_loc(s);
    if (known && known->array && !array_is_view(known->array) && !array_is_view(array)) {
        if (!are_alike(known->array, array))
            scan_error(s, "%s is declared again, in another way", name);
        return known->array;
    }
    define(s, name, (TileParam){.array = array});
    return array;
}

static int scan_space(Scanner *s)
{
    const char *start = s->at, *word = scan_name(s);
    int space = word_index(SPACE_WORDS, word, strlen(word));
    s->at = space < 0 ? start : s->at;
    return space;
}

static void parse_buffer(Scanner *s, Stmt *stmt)
{
    const char *name = scan_name(s);
    scan_expect(s, ":");
    int space = scan_space(s);
    if (space < 0)
        scan_error(s, "expected one of: %s", SPACE_WORDS);
    stmt->array = parse_array(s, name, (Space)space);
    stmt->loc = stmt->array->loc;
}

/* The name is known only after the values that the statement gives it. */
static void parse_variable(Scanner *s, Stmt *stmt, bool is_mutable)
{
    const char *name = scan_name(s);
    DType type = scan_take(s, ":") ? scan_type(s) : DT_NONE;
    if (stmt->kind == STMT_FOR) {
        scan_expect(s, "in");
        do {
            const Expr *bound = scan_expr(s);
            vec_push(s->k->pool, &stmt->args, bound);
        } while (scan_take(s, ","));
        if (stmt->args.len == 2)
            vec_push(s->k->pool, &stmt->args, expr_int(s->k, 1));
        if (stmt->args.len != 3)
            scan_error(s, "a loop has a start, an end and maybe a step");
        stmt->attrs = parse_attrs(s);
    } else if (!is_mutable || !type || !strchr("@#", s->at[strspn(s->at, " \t")])) {
        scan_expect(s, "=");
        const Expr *value = scan_expr(s);
        stmt->args =
            EXPRS(s->k, type && expr_is_value(value) ? expr_cast(s->k, type, value) : value);
        type = stmt->args.at[0]->type;
    }
    stmt->var = var_new(s->k, name, type ? type : DT_S64);
    stmt->var->is_mutable = is_mutable;
    stmt->var->value = stmt->kind == STMT_LET && !is_mutable ? stmt->args.at[0] : NULL;
    define(s, name, (TileParam){.var = stmt->var});
}

static void parse_assignment(Scanner *s, Stmt *stmt)
{
    const Expr *target = scan_expr(s);
    scan_expect(s, "=");
    const Expr *value = scan_expr(s);
    if ((target->kind != EXPR_VAR && target->kind != EXPR_ELEMENT) || !expr_is_value(value))
        scan_error(s, "set gives a number to a variable or an element");
    stmt->kind = target->var ? STMT_SET : STMT_STORE;
    stmt->var = (Var *)target->var;
    value = expr_cast(s->k, target->type, value);
    stmt->args = target->var ? EXPRS(s->k, value) : EXPRS(s->k, target, value);
}

static Stmt *parse_call(Scanner *s)
{
    const char *name = scan_name(s);
    Exprs positional = {0};
    Attrs named = {0};
    for (scan_expect(s, "("); !scan_take(s, ")");) {
        if (positional.len + named.len)
            scan_expect(s, ",");
        const char *label = scan_label(s);
        const Expr *arg = !scan_symbol(s, "_") && scan_keyword(s, "_") ? NULL : scan_expr(s);
        if (label)
            vec_push(s->k->pool, &named, (Attr){label, EXPRS(s->k, arg)});
        else
            vec_push(s->k->pool, &positional, arg);
    }
    Stmt *call = stmt_call(s->k, parse_loc(s), name, positional);
    vec_each (arg, &named) {
        int index = tile_operand_index(call->op, arg->name);
        if (index < 0 || (size_t)index >= call->args.len)
            tile_unsupported(s->k, call->loc, "%s with the operand %s", name, arg->name);
        if (call->args.at[index])
            tile_error(s->k, call->loc, "%s of %s is given twice", arg->name, name);
        call_set_arg(call, arg->name, arg->values.at[0]);
    }
    return call;
}

static bool parse_block(Scanner *s, Block *block);

static void parse_bodies(Scanner *s, Stmt *stmt)
{
    scan_expect(s, "{");
    end_line(s);
    scan_deeper(s);
    bool closed = parse_block(s, &stmt->body);
    if (closed && stmt->kind == STMT_IF && scan_keyword(s, "else")) {
        scan_expect(s, "{");
        end_line(s);
        closed = parse_block(s, &stmt->other);
    }
    if (!closed)
        scan_error(s, "a } is missing");
    s->depth--;
}

static Stmt *parse_stmt(Scanner *s)
{
    static const struct {
        const char *keyword;
        StmtKind kind;
    } keywords[] = {{"let", STMT_LET},      {"var", STMT_LET},
                    {"set", STMT_SET},      {"buffer", STMT_BUFFER},
                    {"for", STMT_FOR},      {"while", STMT_WHILE},
                    {"if", STMT_IF},        {"scope", STMT_SCOPE},
                    {"break", STMT_BREAK},  {"continue", STMT_CONTINUE},
                    {"return", STMT_RETURN}};
    size_t i = 0;
    while (i < COUNT_OF(keywords) && !scan_keyword(s, keywords[i].keyword))
        i++;
    if (i == COUNT_OF(keywords))
        return parse_call(s);
    Stmt *stmt = stmt_new(s->k, keywords[i].kind, 0);
    if (stmt->kind == STMT_BUFFER) {
        parse_buffer(s, stmt);
        return stmt;
    }
    if (stmt->kind == STMT_LET || stmt->kind == STMT_FOR)
        parse_variable(s, stmt, strcmp(keywords[i].keyword, "var") == 0);
    else if (stmt->kind == STMT_SET)
        parse_assignment(s, stmt);
    else if (stmt->kind == STMT_SCOPE)
        stmt->word = scan_name(s);
    else if (stmt->kind == STMT_WHILE || stmt->kind == STMT_IF)
        stmt->args = EXPRS(s->k, scan_expr(s));
    if (stmt->kind == STMT_SCOPE || stmt->kind == STMT_WHILE)
        stmt->attrs = parse_attrs(s);
    stmt->loc = parse_loc(s);
    if (stmt->kind >= STMT_FOR && stmt->kind <= STMT_SCOPE)
        parse_bodies(s, stmt);
    return stmt;
}

static void parse_param(Scanner *s)
{
    const char *name = scan_name(s);
    if (scan_symbol(s, name))
        scan_error(s, "%s is declared twice", name);
    scan_expect(s, ":");
    int space = scan_space(s);
    if (space >= 0) {
        Array *array = parse_array(s, name, (Space)space);
        array->is_param = true;
        if (array->address)
            scan_error(s, "a parameter's address comes from the launch");
    } else {
        define(s, name, (TileParam){.var = var_new(s->k, name, scan_type(s))});
    }
    end_line(s);
}

/* Returns whether it ended at a brace, and not at the end of the text. */
static bool parse_block(Scanner *s, Block *block)
{
    while (next_line(s)) {
        if (scan_take(s, "}"))
            return true;
        block_add(s->k, block, parse_stmt(s));
        end_line(s);
    }
    return false;
}

static void parse_signature(Scanner *s)
{
    TileKernel *k = s->k;
    if (!next_line(s) || !scan_keyword(s, "kernel"))
        scan_error(s, "the text must start with a kernel line");
    k->name = scan_string(s);
    Strings names = {0};
    for (scan_expect(s, "("); !scan_take(s, ")");) {
        if (names.len)
            scan_expect(s, ",");
        const char *name = scan_name(s);
        vec_push(k->pool, &names, name);
    }
    k->attrs = parse_attrs(s);
    const Chip *chip = k->options->chip;
    const char *family = take_word(s, &k->attrs, "family", chip ? chip->family->name : "a2");
    if (!(k->family = family_named(family)))
        scan_error(s, "unknown chip family %s", family);
    k->language = (Language)take_choice(s, &k->attrs, "language", LANGUAGE_WORDS);
    const Family *needed = tile_languages[k->language].family;
    if (needed && needed != k->family)
        scan_error(s, "this language needs family=\"%s\"", needed->name);
    k->kind = (KernelKind)take_choice(s, &k->attrs, "kind", KERNEL_KIND_WORDS);
    end_line(s);

    for (size_t i = 0; i < names.len; i++) {
        if (!next_line(s) || !scan_keyword(s, "param"))
            scan_error(s, "expected a param line for each parameter");
        parse_param(s);
    }
    vec_each (name, &names) {
        if (!scan_symbol(s, *name))
            scan_error(s, "%s has no param line", *name);
        vec_push(k->pool, &k->params, *scan_symbol(s, *name));
    }
}

TileKernel *tile_parse(Pool *pool, Bytes text, const char *origin, const TileOptions *options,
                       Text *remarks)
{
    TileKernel *k = NEW(pool, TileKernel);
    *k = (TileKernel){pool,
                      .origin = origin,
                      .options = options,
                      .remarks = remarks,
                      .names.pool = pool,
                      .ops.pool = pool};
    Scanner s = {k, split_lines(pool, text, origin), .symbols.pool = pool};
    parse_locs(&s);
    parse_signature(&s);
    if (parse_block(&s, &k->body))
        scan_error(&s, "this } closes nothing");
    return k;
}
