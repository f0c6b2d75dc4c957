/* operator.h - from an operator project to kernels, each with the launch that its tiling asks for.
 */
#ifndef ASCSIM_TOOLS_OPERATOR_H
#define ASCSIM_TOOLS_OPERATOR_H

#include "isa/kernel.h"
#include "tools/options.h"

typedef Vec(Kernel *) Kernels;

/* Whether the input is a directory. A case file may follow it. */
bool is_operator_project(const Options *options);

/* One for each case, or for the call that --arg describes; so those options are used up. `only_one`
 * names what needs there to be no more, or is NULL. Prints what compilers and tilings have to say.
 */
Kernels operator_kernels(Pool *pool, const Options *options, const char *only_one);

#endif
