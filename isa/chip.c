#include "isa/chip.h"

#include "base/error.h"
#include "base/util.h"
#include "isa/modes.h"

#include <string.h>
#include <strings.h>

#define PIPE(name) (1U << PIPE_##name)
#define MEMORY(name) (1U << MEM_##name)
#define RATE_ON_A2(name, value, ...) .name = (value),
#define RATE_ON_950(name, on_a2, basis, value, ...) .name = (value),

/* Sizes and clocks are those of the vendor's platform configuration files. */
const Family family_a2 = {
    .id = FAMILY_A2,
    .name = "a2",
    .arch = 2201,
    .pipes[CORE_AIC] = PIPE(S) | PIPE(M) | PIPE(MTE1) | PIPE(MTE2) | PIPE(MTE3) | PIPE(FIX),
    .pipes[CORE_AIV] = PIPE(S) | PIPE(V) | PIPE(MTE2) | PIPE(MTE3),
    .memory[CORE_AIC] = {[MEM_L1] = KIB(512),
                         [MEM_L0A] = KIB(64),
                         [MEM_L0B] = KIB(64),
                         [MEM_L0C] = KIB(128),
                         [MEM_BT] = KIB(1),
                         [MEM_FB] = KIB(2),
                         [MEM_MXB] = KIB(16)},
    .memory[CORE_AIV] = {[MEM_UB] = KIB(192), [MEM_SPR] = SPR_SIZE},
    .vectors_per_cube = 2,
    .counter_mhz = 50,
};

const Family family_950 = {
    .id = FAMILY_950,
    .name = "950",
    .arch = 3510,
    .pipes[CORE_AIC] = PIPE(S) | PIPE(M) | PIPE(MTE1) | PIPE(MTE2) | PIPE(FIX),
    .pipes[CORE_AIV] = PIPE(S) | PIPE(V) | PIPE(MTE2) | PIPE(MTE3),
    .memory[CORE_AIC] = {[MEM_L1] = KIB(512),
                         [MEM_L0A] = KIB(64),
                         [MEM_L0B] = KIB(64),
                         [MEM_L0C] = KIB(256),
                         [MEM_BT] = KIB(4),
                         [MEM_FB] = KIB(4),
                         [MEM_MXA] = KIB(4),
                         [MEM_MXB] = KIB(4),
                         [MEM_SSB] = KIB(3)},
    .memory[CORE_AIV] = {[MEM_UB] = KIB(256), [MEM_SSB] = KIB(1), [MEM_SPR] = SPR_SIZE},
    .vectors_per_cube = 2,
    .counter_mhz = 1000,
    .shared = MEMORY(UB) | MEMORY(L1) | MEMORY(SSB),
    .serial_pipes = PIPE(V),
    .reserved_ub = KIB(8),
    .has_mutexes = true,
    .has_intra_block = true,
    .waits_hold_one_pipe = true,
};

static const Rates rates_a2 = {RATES(RATE_ON_A2)}, rates_950 = {RATES(RATE_ON_950)};

/* Name, cube cores, MHz, MiB of L2 and GiB of GM. A 950 also has the configuration's ddr_rate,
 * which is 31 on the model that was measured. */
#define A2(name, ...) {name, &family_a2, __VA_ARGS__, &rates_a2, NULL, 1}
#define A950(name, cores, mhz, l2, gm, ddr_rate) \
    {name, &family_950, cores, mhz, l2, gm, &rates_950, NULL, (ddr_rate) / 31.0}

static const Chip chips[] = {
    A2("910B1", 24, 1850, 192, 64),
    A2("910B2", 24, 1800, 192, 64),
    A2("910B3", 20, 1800, 192, 64),
    A2("910B4", 20, 1500, 96, 32),
    A2("910B4-1", 20, 1500, 168, 32),
    A2("910_9391", 24, 1850, 192, 64),
    A2("910_9392", 24, 1850, 192, 64),
    A2("910_9381", 24, 1800, 192, 64),
    A2("910_9382", 24, 1800, 192, 64),
    A2("910_9372", 20, 1800, 192, 64),
    A2("910_9363", 20, 1500, 168, 32),
    A2("910_9362", 20, 1500, 168, 64),
    A950("950PR_9579", 28, 1650, 128, 128, 31),
    A950("950PR_957b", 28, 1650, 112, 112, 27),
    A950("950PR_957c", 28, 1650, 112, 84, 27),
    A950("950PR_957d", 28, 1650, 96, 96, 23),
    A950("950PR_9589", 32, 1650, 128, 128, 31),
    A950("950PR_958b", 32, 1650, 112, 112, 27),
    A950("950PR_9599", 36, 1800, 128, 128, 31),
    A950("950DT_9571", 28, 1650, 128, 144, 80),
    A950("950DT_9572", 28, 1650, 128, 96, 80),
    A950("950DT_9573", 28, 1650, 112, 126, 70),
    A950("950DT_9574", 28, 1650, 112, 84, 70),
    A950("950DT_9575", 28, 1650, 128, 96, 61),
    A950("950DT_9576", 28, 1650, 128, 64, 61),
    A950("950DT_9577", 28, 1650, 112, 84, 54),
    A950("950DT_9578", 28, 1650, 112, 56, 54),
    A950("950DT_9581", 32, 1650, 128, 144, 80),
    A950("950DT_9582", 32, 1650, 128, 96, 80),
    A950("950DT_9583", 32, 1650, 112, 126, 70),
    A950("950DT_9584", 32, 1650, 112, 84, 70),
    A950("950DT_9585", 32, 1650, 128, 96, 61),
    A950("950DT_9586", 32, 1650, 128, 64, 61),
    A950("950DT_9587", 32, 1650, 112, 84, 54),
    A950("950DT_9588", 32, 1650, 112, 56, 54),
    A950("950DT_9591", 36, 1800, 128, 144, 80),
    A950("950DT_9592", 36, 1800, 128, 96, 80),
    A950("950DT_9595", 36, 1800, 128, 96, 61),
    A950("950DT_9596", 36, 1800, 128, 64, 61),
    A950("950DT_95A1", 36, 1800, 128, 144, 80),
    A950("950DT_95A2", 36, 1800, 128, 96, 80),
};

static const struct {
    const char *alias, *model;
} aliases[] = {{"a2", "910B1"},        {"910B", "910B1"},     {"a3", "910_9391"},
               {"910_93", "910_9391"}, {"950", "950PR_9589"}, {"950PR", "950PR_9589"},
               {"950DT", "950DT_9582"}};

const Family *family_named(const char *name)
{
    if (strcmp(name, family_950.name) == 0)
        return &family_950;
    return strcmp(name, family_a2.name) == 0 ? &family_a2 : NULL;
}

const Chip *chip_find(const char *name)
{
    const char *model = strncasecmp(name, "Ascend", 6) == 0 ? name + 6 : name;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcasecmp(model, aliases[i].alias) == 0)
            model = aliases[i].model;
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        if (strcasecmp(model, chips[i].name) == 0)
            return &chips[i];
    return NULL;
}

const Chip *chip_named(const char *name)
{
    const Chip *chip = name ? chip_find(name) : &chips[0];
    if (!chip)
        fail(ASC_BAD_INPUT,
             "unknown chip '%s': give a2, a3, 950 or a model such as 910B4 or 950PR_9599, or a "
             "chip file that ends in .json",
             name);
    return chip;
}
