/* cases.h - the vendor's system-test (ST) case files, which describe calls of an operator. */
#ifndef ASCSIM_TOOLS_CASES_H
#define ASCSIM_TOOLS_CASES_H

#include "frontends/operator/call.h"

/* A case that lists several types or formats is one of these for each, named NAME/1, NAME/2... */
typedef struct {
    const char *path, *name, *type; /* the type is the operator's */
    const json_t *json;
    size_t variant;
} StCase;

typedef Vec(StCase) StCases;

/* There is at least one. `wanted` is a case's name, or NULL for all. */
StCases cases_read(Pool *pool, const char *path, const char *wanted);

/* Gives the call the case's tensors and attributes. */
void case_apply(const StCase *c, Call *call, uint64_t seed);

#endif
