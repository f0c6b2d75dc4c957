/* operands.h - from --arg to the tensors and attributes of an operator's call. */
#ifndef ASCSIM_TOOLS_OPERANDS_H
#define ASCSIM_TOOLS_OPERANDS_H

#include "frontends/operator/call.h"
#include "tools/options.h"

/* Fails unless all that the operator needs has then been given. Returns the arguments that are for
 * the kernel's tiling and workspace, which do not exist yet. */
Strings operands_apply(Call *call, const Options *options);

/* For after inference: an output that still has no tensor takes after its --expect, or is absent if
 * it may be. Each gets the value that the definition starts it with. */
void operands_complete_outputs(Call *call, const Options *options);

#endif
