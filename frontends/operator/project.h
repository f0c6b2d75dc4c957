/* project.h - one operator's files in a project, found by what they say and not by their names. */
#ifndef ASCSIM_FRONTENDS_OPERATOR_PROJECT_H
#define ASCSIM_FRONTENDS_OPERATOR_PROJECT_H

#include "frontends/operator/tree.h"

typedef struct {
    Pool *pool;
    Tree *tree;
    const char *type;       /* as in OP_ADD */
    const char *definition; /* the source that has that */
    const char *home;       /* the directory above op_host, or else that of the definition */
    Strings files;          /* below that */
} Project;

/* `name` is the operator's type or its kernel's name; NULL will do if there is only one. */
Project *project_open(Pool *pool, const char *directory, const char *name);

/* Whether the definition names a chip of the family. */
bool project_suits(const Project *project, const Family *family);

/* Names such as ascend910b between commas: the chip's own, and then its siblings'. */
const char *chip_config_names(const Chip *chip);

typedef enum { FOR_NOTHING, FOR_TILING, FOR_INFERENCE } Purpose;

/* The sources beside the definition that register something for the operator on that family. */
Strings project_host_sources(const Project *project, const Family *family, Purpose purpose);

/* The nearest source not yet among `taken` that defines a symbol, as a linker spells it; or NULL.
 */
const char *project_source_of(const Project *project, const char *symbol, const Strings *taken);

typedef struct {
    const char *path, *name;
    const char *qualifier; /* that states its kind, or "" */
    bool is_plain;         /* it is declared as no template, if only for some chips */
} KernelSource;

/* `file` and `function` are the definition's choice, or "" for the names that the type implies. */
KernelSource project_kernel(const Project *project, const Family *family, const char *file,
                            const char *function);

/* The struct of the kernel's REGISTER_TILING_DEFAULT, if it registers just one; or NULL. */
const char *project_default_tiling(const Project *project, const KernelSource *kernel);

/* keys.c: fails if the kernel tests its tiling key, and plainly never for this one. */
void project_check_key(const Project *project, const KernelSource *kernel, uint64_t key);

/* cmake.c: adds the -D, -I and --cce-auto-sync that the project's CMake files give the kernel. */
void project_kernel_options(const Project *project, const Chip *chip, AscendcJob *job);

#endif
