/* naming.h - what the user calls a buffer, read from the statement that makes it. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_NAMING_H
#define ASCSIM_FRONTENDS_ASCENDC_NAMING_H

#include "frontends/ascendc/lexer.h"

/* For the call at that place: the variable declared or assigned, else the first argument if it is
 * a name, else the object called on, else "". */
const char *name_for_call(Pool *pool, const Tokens *tokens, uint32_t line, uint32_t column);

#endif
