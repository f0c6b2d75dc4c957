/* chip.h - what differs between chips: cores, clocks, memories, pipes and timing. */
#ifndef ASCSIM_ISA_CHIP_H
#define ASCSIM_ISA_CHIP_H

#include "base/pool.h"
#include "isa/rates.h"
#include "isa/types.h"

/* Chips of one family run the same kernel.bin. */
typedef struct {
    FamilyId id;
    const char *name;                       /* as in kernel.bin and the assembly language */
    unsigned arch;                          /* __NPU_ARCH__ */
    unsigned pipes[CORE_KINDS];             /* a bit for each Pipe */
    uint32_t memory[CORE_KINDS][MEM_COUNT]; /* bytes on chip; 0 where the core has none */
    unsigned vectors_per_cube;
    unsigned counter_mhz; /* of get_sys_cnt */
    unsigned shared;      /* a bit for each Memory that all cores of a block can reach */
    unsigned
        serial_pipes;     /* and for each Pipe that ends an instruction before it starts the next */
    uint32_t reserved_ub; /* bytes at the top of UB that the vendor's compiler keeps for itself */
    bool has_mutexes, has_intra_block;
    bool waits_hold_one_pipe; /* a wait for another core holds the pipe it names, and not S */
} Family;

typedef struct {
    const char *name;
    const Family *family;
    unsigned cube_cores, mhz, l2_mib, gm_gib;
    const Rates *rates;
    const char *description; /* of a user's own chip, as one line of JSON; else NULL */
    double gm_factor; /* on the rate of GM, for a model with other memory than the one measured */
} Chip;

extern const Family family_a2, family_950;

const Family *family_named(const char *name); /* NULL if unknown */

/* A model such as 910B4, or an alias such as a family's name, in any case, with or without
 * "Ascend". NULL gives the default. Fails on any other name. */
const Chip *chip_named(const char *name);
const Chip *chip_find(const char *name); /* the same, but NULL if there is none */

/* As chip_named, or a user's own chip: a file whose name ends in .json, or the JSON itself. */
const Chip *chip_load(Pool *pool, const char *text);

/* What chip_load makes the same chip from, in any directory and on any machine. */
static inline const char *chip_text(const Chip *chip)
{
    return chip->description ? chip->description : chip->name;
}

static inline unsigned chip_cores(const Chip *chip, CoreKind kind)
{
    return chip->cube_cores * (kind == CORE_AIV ? chip->family->vectors_per_cube : 1);
}

static inline bool family_has_pipe(const Family *family, CoreKind kind, Pipe pipe)
{
    return family->pipes[kind] >> pipe & 1;
}

#endif
