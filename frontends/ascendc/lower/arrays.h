/* arrays.h - variables declared in on-chip memory, such as `__ubuf__ float x[64]`. Each becomes a
 * named buffer. A kernel's lie in the order of their declarations from address 0, and an extern
 * array without a size has what is left. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_ARRAYS_H
#define ASCSIM_FRONTENDS_ASCENDC_ARRAYS_H

#include "frontends/ascendc/lower/translate.h"

/* Before optimisation, replaces each by an external variable in its own address space, so that no
 * access to it is reasoned away. */
void expose_arrays(const Module *module);

bool is_array_on_chip(LLVMValueRef global);
uint64_t array_address(Translator *t, LLVMValueRef global);

#endif
