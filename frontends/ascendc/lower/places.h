/* places.h - LLVM's debug locations as a kernel's line table. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_PLACES_H
#define ASCSIM_FRONTENDS_ASCENDC_PLACES_H

#include "frontends/ascendc/lower/module.h"
#include "isa/builder.h"

typedef struct Places Places;

typedef struct {
    uint32_t loc;    /* 0 if the optimiser left no line of the user's */
    bool tensor_api; /* the inline stack passes through the basic API */
    bool from_user;  /* and through code that is of no library */
} Place;

Places *places_new(Pool *pool, const Module *module, Builder *b);

Place place_of_instruction(Places *places, LLVMValueRef instruction);
Place place_of_function(Places *places, LLVMValueRef function);

/* What the user's statement at the location calls the buffer that it makes, or "". */
const char *place_buffer_name(Places *places, uint32_t loc);

#endif
