/* diagnostics.h - what clang said in each pass, said once and at the user's own lines. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_DIAGNOSTICS_H
#define ASCSIM_FRONTENDS_ASCENDC_DIAGNOSTICS_H

#include "base/map.h"
#include "frontends/ascendc/survey.h"

typedef struct {
    Pool *pool;
    const AscendcJob *job;
    Text *out;
    Map shown;
} Diagnostics;

/* Adds those of a pass's warnings and errors that are new. Fails as unsupported instead if the
 * errors start at something that the vendor documents and our headers lack: the later ones cannot
 * be told from its consequences. */
void diagnostics_add(Diagnostics *diagnostics, const char *log, const Survey *survey);

/* Whether diagnostics_add would fail so. */
bool diagnostics_show_a_gap(const Diagnostics *diagnostics, const char *log);

#endif
