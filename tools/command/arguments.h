/* arguments.h - from --blocks and --arg to a kernel's default launch. */
#ifndef ASCSIM_TOOLS_ARGUMENTS_H
#define ASCSIM_TOOLS_ARGUMENTS_H

#include "isa/kernel.h"
#include "tools/options.h"

/* By its name or position; the count of parameters, if there is none such. */
size_t param_named(Pool *pool, const Kernel *kernel, const char *name);

/* The NAME=VALUE of an option, with NAME a parameter or its position. */
typedef struct {
    size_t param;
    const char *value;
    const char *origin; /* for messages, such as "--arg x=1" */
} Binding;

Binding parse_binding(Pool *pool, const Kernel *kernel, const char *option, const char *text);

/* Its two halves, for where there is no parameter yet. */
const char *binding_name(Pool *pool, const char *text);
Binding binding_value(Pool *pool, const char *option, const char *text);

/* FILE.npy, or DTYPE[SHAPE] with what may follow it. */
bool is_tensor_spec(const char *text);
Tensor parse_tensor(Pool *pool, const Binding *binding);

/* What the tensor holds once it has been filled. */
Bytes tensor_content(Pool *pool, const Tensor *tensor, uint64_t seed);

/* Points a parameter at a tensor of its own. */
void preset_bind_tensor(Pool *pool, Kernel *kernel, size_t param, Tensor tensor);

/* Writes each NAME=VALUE into the kernel's default launch. NAME may be a struct's field. */
void preset_bind_all(Pool *pool, Kernel *kernel, const Strings *args);

/* Writes the options into the kernel's default launch, over what is there. */
void preset_apply_options(Pool *pool, Kernel *kernel, const Options *options);

#endif
