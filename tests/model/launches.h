/* launches.h - the launches of the kernels in the tree, each as a kernel.bin. */
#ifndef ASCSIM_TESTS_MODEL_LAUNCHES_H
#define ASCSIM_TESTS_MODEL_LAUNCHES_H

#include "base/text.h"

Strings paths_matching(const char *pattern);

/* The options of the first command that an example quotes. Assembly has a default launch. */
Strings quoted_options(const char *path);

/* What `ascsim run` saves, for as long as `scope` lasts; nothing if it finds errors. */
Strings clean_launches(Pool *scope, const char *name, const char *file, const Strings *options);

#endif
