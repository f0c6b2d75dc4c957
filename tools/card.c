#include "tools/card.h"

#include "base/file.h"
#include "sim/device.h"
#include "sim/npu/npu.h"
#include "sim/rules.h"
#include "tools/compare.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT_S = 5 };

struct Card {
    const NpuBackEnd *back_end;
    Npu *npu;
    const Chip *chip;
};

typedef struct {
    Region *region;
    const Param *param;
} Origin;

struct CardLaunch {
    Pool *pool;
    const Card *card;
    NpuLaunch launch;
    Vec(NpuTensor) tensors;
    Vec(Origin) origins;
    Vec(AscFinding) findings;
};

/* This code is in the command, beside lib/, or in a library that is in lib/. */
const char *card_back_end(Pool *pool)
{
    static const char here = 0;
    Dl_info own = {0};
    bool is_library = dladdr(&here, &own) && ends_with(own.dli_fname, ".so");
    const char *directory =
        path_dirname(pool, path_resolved(pool, is_library ? own.dli_fname : "/proc/self/exe"));
    const char *chosen = getenv("ASCSIM_NPU_LIBRARY");
    const char *path =
        chosen ? chosen : path_join(pool, directory, is_library ? NPU_LIBRARY : "lib/" NPU_LIBRARY);
    if (!file_exists(path))
        fail(ASC_BAD_INPUT, "--device npu: this ascsim was built without the back end for a real "
                            "card; with CANN installed, build it with `make NPU=1`");
    return path;
}

/* A model that we do not know is simulated as the usual one of its family. */
static const Chip *chip_like(const char *model)
{
    const Chip *chip = chip_find(model);
    if (chip)
        return chip;
    if (!starts_with(model, "910B") && !starts_with(model, "910_93") && !starts_with(model, "950"))
        fail(ASC_UNSUPPORTED, "the card is an Ascend %s, and not an A2, an A3 or a 950", model);
    return chip_named(starts_with(model, "950") ? "950" : "a2");
}

Card *card_open(Pool *pool)
{
    void *library = dlopen(card_back_end(pool), RTLD_LAZY);
    Card *card = NEW(pool, Card);
    card->back_end = library ? dlsym(library, NPU_SYMBOL) : NULL;
    if (!card->back_end)
        fail(ASC_BAD_INPUT, "--device npu: %s", dlerror());
    const char *model;
    AscError error;
    if (card->back_end->open(&card->npu, &model, &error) != ASC_OK)
        fail_with(&error);
    pool_defer(pool, card->back_end->close, card->npu);
    card->chip = chip_like(model);
    return card;
}

const Chip *card_chip(const Card *card)
{
    return card->chip;
}

static void add_tensor(CardLaunch *l, Region *region, const Param *param)
{
    vec_each (origin, &l->origins)
        if (origin->region == region)
            return;
    if (region->unbounded)
        fail(ASC_BAD_INPUT, "--device npu: the size of %s is not known; give it with --arg",
             param->name);
    vec_push(l->pool, &l->origins, (Origin){region, param});
    vec_push(l->pool, &l->tensors,
             (NpuTensor){flat_address(region->id, 0),
                         pool_copy(l->pool, region->bytes, region->size), region->size});
}

CardLaunch *card_prepare(Pool *pool, Card *card, AscDevice *device, const Kernel *kernel,
                         uint32_t blocks, const void *const *args)
{
    CardLaunch *l = NEW(pool, CardLaunch);
    *l = (CardLaunch){pool, card, .launch = {kernel, blocks, .args = args}};
    for (size_t i = 0; i < kernel->params.len; i++) {
        const Param *param = &kernel->params.at[i];
        for (size_t at = 0;
             param->kind != PARAM_SCALAR && at + sizeof(uint64_t) <= param_size(param);
             at += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, (const uint8_t *)args[i] + at, sizeof word);
            Region *region = gm_region(&device->gm, word);
            if (region && (uint64_t)flat_offset(word) <= region->size)
                add_tensor(l, region, param);
        }
    }
    l->launch.tensors = l->tensors.at;
    l->launch.tensor_count = l->tensors.len;
    return l;
}

static void add_finding(CardLaunch *l, Rule rule, const char *message, const char *buffer,
                        const char *detail)
{
    vec_push(l->pool, &l->findings,
             (AscFinding){rule_name(rule), ASC_ERROR, message, "", "",
                          *buffer ? memory_name(MEM_GM) : "", buffer, detail, .count = 1});
}

/* Returns whether the card's values are the simulated ones. */
static bool compare(CardLaunch *l, const Options *options, size_t i)
{
    const Region *region = l->origins.at[i].region;
    const Param *param = l->origins.at[i].param;
    DType type = region->type ? type_meant(region->type, param->type) : param->type;
    type = dtypes[type].bits >= 8 && region->size % dtype_size(type) == 0 ? type : DT_U8;
    Shape shape =
        region->shape.rank ? region->shape : (Shape){1, {region->size / dtype_size(type)}};
    Tensor simulated = {0, type, shape, FILL_BYTES, {region->bytes, region->size}},
           real = simulated;
    real.bytes.at = l->tensors.at[i].bytes;
    const char *message = tensor_difference(l->pool, options, param->name, real, simulated);
    if (message)
        add_finding(l, RULE_OUTPUT_MISMATCH, message, param->name,
                    "the card's values, compared with the simulated ones");
    return !message;
}

static void take_values(CardLaunch *l, const Options *options, Text *out)
{
    bool same = true;
    for (size_t i = 0; i < l->tensors.len; i++) {
        same &= !options->compare || compare(l, options, i);
        memcpy(l->origins.at[i].region->bytes, l->tensors.at[i].bytes, l->tensors.at[i].size);
    }
    text_puts(out, !options->compare ? "\n"
                   : same            ? "; its values are the simulated ones\n"
                                     : "; its values differ\n");
}

const AscResult *card_launch(CardLaunch *l, const Options *options, const AscResult *simulated,
                             Text *out)
{
    text_put_clean(out, simulated->kernel);
    if (simulated->ending != ASC_FINISHED && !options->force) {
        text_printf(
            out, " is not launched on the card, as it %s; --force launches it all the same\n",
            simulated->ending == ASC_HUNG ? "would hang there" : "did not finish in simulation");
        return simulated;
    }
    l->launch.timeout_s = options->timeout >= 0 ? options->timeout : DEFAULT_TIMEOUT_S;
    NpuOutcome outcome;
    AscError error;
    if (l->card->back_end->launch(l->card->npu, &l->launch, &outcome, &error) != ASC_OK)
        fail_with(&error);

    AscResult *result = pool_copy(l->pool, simulated, sizeof *simulated);
    for (size_t i = 0; i < simulated->finding_count; i++)
        vec_push(l->pool, &l->findings, simulated->findings[i]);
    if (outcome.failed) {
        add_finding(l, RULE_ASSERTION, format(l->pool, "on the card, %s", outcome.reason), "", "");
        result->ending = simulated->ending == ASC_FINISHED ? ASC_FAULTED : simulated->ending;
        text_puts(out, " fails on the card\n");
    } else {
        text_printf(out, " on the card: %.2f us measured", outcome.time_us);
        if (options->compare && simulated->cycles > 0 && outcome.time_us > 0)
            text_printf(out, ", %.2f us predicted (%+.0f%%)", simulated->time_us,
                        100 * (simulated->time_us / outcome.time_us - 1));
        take_values(l, options, out);
    }
    result->findings = l->findings.at;
    result->finding_count = l->findings.len;
    return result;
}
