/* passes.c - runs clang over a source, unless the cache has the result. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"

#include <string.h>

/* Steps */

void step_start(Compiler *c, Step *step, Strings argv)
{
    const char *path = step->product.path;
    strings_add(c->pool, &argv, "-o", path, "-MD", "-MT", "all", "-MF",
                format(c->pool, "%s.d", path));
    step->running = tool_start(c->pool, argv, format(c->pool, "%s.log", path));
}

/* The prerequisites of the rule that clang wrote for make, less our temporary files. */
static Strings read_inputs(const Compiler *c, const char *path)
{
    Strings inputs = {0};
    const char *at = strchr((const char *)file_read(c->pool, path).at, ':');
    for (at = at ? at + 1 : ""; *(at += strspn(at, " \n"));) {
        Text name = {.pool = c->pool};
        for (; *at && *at != ' ' && *at != '\n'; at++) {
            at += (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || starts_with(at, "$$");
            text_append(&name, at, 1);
        }
        const char *input = text_string(&name);
        if (strcmp(input, "\\") != 0 && strcmp(input, "/dev/null") != 0 &&
            !starts_with(input, c->directory))
            vec_push(c->pool, &inputs, input);
    }
    return inputs;
}

/* May be repeated. False if clang failed. */
static bool step_finish(Compiler *c, Step *step)
{
    if (!step->running)
        return step->succeeded;
    Product *product = &step->product;
    step->succeeded = tool_finish(step->running, &product->log) == 0;
    step->running = NULL;
    if (!step->succeeded)
        return false;
    product->inputs = read_inputs(c, format(c->pool, "%s.d", product->path));
    if (step->header)
        strings_append(c->pool, &product->inputs, &step->header->product.inputs);
    if (step->key.lanes[0])
        cache_store(c->cache, step->key, product);
    return true;
}

/* Passes */

static Strings pass_command(const Compiler *c, const Source *source, unsigned pass)
{
    Strings argv = command_basis(c, source, pass);
    command_add_source(c, source, &argv);
    return argv;
}

/* What the survey found is part of the key, as a new file may hide the one that clang last read. */
static bool fetch(Compiler *c, Source *source, unsigned pass)
{
    Step *step = &source->passes[pass];
    step->product.path = compiler_file(c);
    if (source->survey.is_unpredictable)
        return false;
    Strings argv = pass_command(c, source, pass);
    step->key = command_digest(c, &argv);
    digest_bytes(&step->key, (Bytes){(const uint8_t *)&source->survey.digest, sizeof(Digest)});
    vec_each (file, &source->survey.files) {
        digest_string(&step->key, file->path);
        digest_bytes(&step->key, pass == PASS_HOST ? file->for_host : file->for_device);
    }
    return step->succeeded = cache_fetch(c->cache, step->key, &step->product);
}

/* The cache has checked the header by content, where clang would go by dates. */
static void run(Compiler *c, Source *source, unsigned pass, const char *option)
{
    Step *step = &source->passes[pass];
    Strings argv = pass_command(c, source, pass);
    command_add_copies(c, source, pass, &argv);
    if (step->header && !step_finish(c, step->header))
        step->header = NULL;
    if (step->header)
        strings_add(c->pool, &argv, "-Xclang", "-fno-validate-pch", "-Xclang", "-include-pch",
                    "-Xclang", step->header->product.path);
    strings_add(c->pool, &argv, option);
    step_start(c, step, argv);
}

void passes_start(Compiler *c, Source *source, unsigned mask)
{
    bool missing[PASSES];
    for (unsigned pass = 0; pass < PASSES; pass++) {
        Step *step = &source->passes[pass];
        missing[pass] = mask >> pass & 1 && !step->product.path && !fetch(c, source, pass);
        if (missing[pass])
            step->header = precompiled_header(c, source, pass);
    }
    for (unsigned pass = 0; pass < PASSES; pass++)
        if (missing[pass])
            run(c, source, pass, NULL);
}

static bool run_again(Compiler *c, Source *source, unsigned pass, const char *option)
{
    source->passes[pass].header = NULL;
    run(c, source, pass, option);
    return step_finish(c, &source->passes[pass]);
}

/* A library may name an API that ascsim lacks in templates that this source never uses, so it gets
 * a second try in which only those that it does use are parsed. Any other error is confirmed
 * without the precompiled header, which changes the order of declarations. */
static void recover(Compiler *c, Source *source, unsigned pass)
{
    Step *step = &source->passes[pass];
    if (step->header && !diagnostics_show_a_gap(&c->diagnostics, step->product.log) &&
        run_again(c, source, pass, NULL))
        return;
    const char *log = step->product.log;
    if (diagnostics_show_a_gap(&c->diagnostics, log) &&
        !run_again(c, source, pass, "-fdelayed-template-parsing") &&
        !diagnostics_show_a_gap(&c->diagnostics, step->product.log))
        step->product.log = log;
}

void pass_finish(Compiler *c, Source *source, unsigned pass)
{
    Step *step = &source->passes[pass];
    if (!step->product.path)
        return;
    if (!step_finish(c, step))
        recover(c, source, pass);
    diagnostics_add(&c->diagnostics, step->product.log, &source->survey);
    if (!step->succeeded)
        fail(ASC_BAD_INPUT, "cannot compile %s", source->path);
}
