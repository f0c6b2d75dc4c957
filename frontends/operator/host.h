/* host.h - an operator's own host code, built into a program that answers questions about a call.
 * Its main is register/operator_main.h. */
#ifndef ASCSIM_FRONTENDS_OPERATOR_HOST_H
#define ASCSIM_FRONTENDS_OPERATOR_HOST_H

#include "frontends/operator/call.h"
#include "frontends/operator/project.h"

typedef struct {
    const Project *project;
    const Chip *chip;
    const char *program, *directory;
    const json_t *definition;
} Host;

typedef struct {
    const char *name;
    uint64_t value;
    bool is_type;
} TemplateArgument;

/* What the tiling function decided. */
typedef struct {
    uint64_t key, blocks, workspace;
    Bytes data;
    const char *structs, *default_struct; /* C++ for the kernel, and a name in it; or "" */
    Vec(TemplateArgument) arguments;      /* that the key stands for, if the host declares any */
    bool key_is_encoded;                  /* from those, by GET_TPL_TILING_KEY */
} Tiling;

/* `basis` has the user's -D, -I and -l. What the compiler says is added to `diagnostics`. */
Host *host_build(const Project *project, const Chip *chip, const AscendcJob *basis,
                 Text *diagnostics);

/* Settles the types and formats, and gives each output that has no tensor one of the type and shape
 * that the operator infers, if it infers one. */
void host_infer(const Host *host, Call *call);

Tiling host_tile(const Host *host, const Call *call);

/* entry.c: compiles the kernel for the call. Its parameters are the ports, `extras` more that the
 * kernel gets too, the workspace, the tiling, and `spares` more that it does not get. */
Kernel *entry_compile(const Host *host, const Call *call, Tiling *tiling, size_t extras,
                      size_t spares, const AscendcJob *basis, Text *diagnostics);

/* A copy whose lists can be added to. */
AscendcJob job_copy(Pool *pool, const AscendcJob *basis);

#endif
