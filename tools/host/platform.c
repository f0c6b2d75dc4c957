/* platform.c - the chip being simulated, under the names of the vendor's configuration files. */
#include "tools/host/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool aclsimGetSetting(const char *section, const char *key, char *value, size_t size);

typedef struct {
    const char *section, *key;
    uint64_t number;
    const char *text; /* if it is not a number */
} Setting;

static const char *short_name(const Chip *chip)
{
    if (chip->family == &family_950)
        return "Ascend950";
    return starts_with(chip->name, "910_93") ? "Ascend910_93" : "Ascend910B";
}

bool aclsimGetSetting(const char *section, const char *key, char *value, size_t size)
{
    HOLD_RUNTIME(runtime);
    const Chip *chip = session_chip(runtime_session(runtime));
    const Family *family = chip->family;
    const uint32_t *cube = family->memory[CORE_AIC];
    bool is_950 = family == &family_950;
    const Setting settings[] = {
        {"version", "SoC_version", 0, aclrtGetSocName()},
        {"version", "Short_SoC_version", 0, short_name(chip)},
        {"version", "NpuArch", family->arch, NULL},
        {"SoCInfo", "ai_core_cnt", chip_cores(chip, CORE_AIC), NULL},
        {"SoCInfo", "cube_core_cnt", chip_cores(chip, CORE_AIC), NULL},
        {"SoCInfo", "vector_core_cnt", chip_cores(chip, CORE_AIV), NULL},
        {"SoCInfo", "core_type_list", 0, "CubeCore,VectorCore"},
        {"SoCInfo", "cube_vector_combine", 0, "split"},
        {"SoCInfo", "memory_size", GIB(chip->gm_gib), NULL},
        {"SoCInfo", "l2_size", MIB(chip->l2_mib), NULL},
        {"SoCInfo", "support_bf16", 1, NULL},
        {"AICoreSpec", "cube_freq", chip->mhz, NULL},
        {"AICoreSpec", "l0_a_size", cube[MEM_L0A], NULL},
        {"AICoreSpec", "l0_b_size", cube[MEM_L0B], NULL},
        {"AICoreSpec", "l0_c_size", cube[MEM_L0C], NULL},
        {"AICoreSpec", "l1_size", cube[MEM_L1], NULL},
        {"AICoreSpec", "fb0_size", cube[MEM_FB], NULL},
        {"AICoreSpec", "bt_size", cube[MEM_BT], NULL},
        {"AICoreSpec", "ub_size", family->memory[CORE_AIV][MEM_UB] - family->reserved_ub, NULL},
        {"AICoreSpec", "ubblock_size", 32, NULL},
        {is_950 ? "AICoreSpec" : NULL, "vector_reg_width", 256, NULL},
        {"AICoreMemoryRates", "l2_rate", is_950 ? 100 : 110, NULL},
        {"AICoreMemoryRates", "ddr_rate", (uint64_t)((is_950 ? 31 : 32) * chip->gm_factor + 0.5),
         NULL},
    };
    for (const Setting *s = settings; s < settings + COUNT_OF(settings); s++) {
        if (!s->section || strcmp(s->section, section) != 0 || strcmp(s->key, key) != 0)
            continue;
        if (s->text)
            snprintf(value, size, "%s", s->text);
        else
            snprintf(value, size, "%" PRIu64, s->number);
        return true;
    }
    return false;
}
