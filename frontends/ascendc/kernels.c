/* kernels.c - runs ascsim-lower, unless the cache has the result. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"
#include "frontends/ascendc/lower/lower.h"
#include "isa/container.h"

#include <stdio.h>
#include <string.h>

void kernels_gather(Compiler *c, Source *source)
{
    DeviceSettings settings = c->job->settings;
    if (!settings.chip[0])
        snprintf(settings.chip, sizeof settings.chip, "%s", c->job->family->name);
    Bundle code = {0};
    vec_push(c->pool, &code,
             (Member){SETTINGS_MEMBER, {(const uint8_t *)&settings, sizeof settings}});
    vec_each (text, &c->job->texts)
        vec_push(c->pool, &code, (Member){text->path, text->content});
    for (CoreKind core = CORE_KINDS; core-- > 0;) {
        pass_finish(c, source, core);
        const char *path = source->passes[core].product.path;
        if (path)
            vec_push(c->pool, &code, (Member){BITCODE_MEMBER(core), file_read(c->pool, path)});
    }
    source->code = bundle_encode(c->pool, &code);
}

static void run_lower(Compiler *c, const Source *source, const Codes *codes, Product *product)
{
    Strings argv = {0};
    strings_add(c->pool, &argv, c->lower, c->include_directory, product->path);
    vec_each (code, codes) {
        vec_push(c->pool, &argv, compiler_file(c));
        file_write(*vec_last(&argv), *code);
    }
    int status = tool_finish(tool_start(c->pool, argv, compiler_file(c)), &product->log);
    const char *log = product->log;
    if (status == ASC_BAD_INPUT && strstr(log, ": error: ")) {
        diagnostics_add(&c->diagnostics, log, &source->survey);
        fail(ASC_BAD_INPUT, "cannot compile %s", source->path);
    }
    if (status != ASC_OK)
        fail(status <= ASC_LIMIT ? (AscStatus)status : ASC_BAD_INPUT, "%.*s",
             (int)strcspn(log, "\n"), log);
}

/* Kernels quote source lines, so what clang read is read again. That is not known of the others. */
void kernels_lower(Compiler *c, Source *source, const Codes *others)
{
    Codes codes = {0};
    vec_push(c->pool, &codes, source->code);
    vec_each (code, others)
        if (code->at != source->code.at)
            vec_push(c->pool, &codes, *code);
    Cache *cache = others->len ? NULL : c->cache;
    Digest key = {0};
    digest_program(&key, c->lower);
    digest_string(&key, c->include_directory);
    digest_bytes(&key, source->code);

    Product product = {.path = compiler_file(c)};
    if (!cache_fetch(cache, key, &product)) {
        run_lower(c, source, &codes, &product);
        for (CoreKind core = 0; core < CORE_KINDS; core++)
            strings_append(c->pool, &product.inputs, &source->passes[core].product.inputs);
        cache_store(cache, key, &product);
    }
    source->kernels = file_read(c->pool, product.path);
}

bool kernels_marked(Pool *pool, Bytes kernels, const char *mark)
{
    Bundle bundle = bundle_decode(pool, kernels);
    return bundle_member(&bundle, mark).at != NULL;
}

/* A template's kernel may be made in several sources. They are one kernel unless it is static. */
static bool is_repeated(const AscendcUnit *unit, const char *symbol)
{
    bool is_static = starts_with(symbol, "_ZL") || strstr(symbol, "_GLOBAL__N");
    vec_each (compiled, &unit->kernels)
        if (!is_static && strcmp(compiled->symbol, symbol) == 0)
            return true;
    return false;
}

void kernels_decode(Pool *pool, const Source *source, AscendcUnit *unit)
{
    Bundle bundle = bundle_decode(pool, source->kernels);
    vec_each (member, &bundle) {
        if (member->name[0] == '.' || is_repeated(unit, member->name))
            continue;
        Kernel *kernel = kernel_decode(pool, member->content, source->path);
        vec_push(pool, &unit->kernels, (CompiledKernel){member->name, kernel});
    }
}
