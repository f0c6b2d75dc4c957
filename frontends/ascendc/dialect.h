/* dialect.h - declarations that the vendor's compiler takes and stock clang refuses. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_DIALECT_H
#define ASCSIM_FRONTENDS_ASCENDC_DIALECT_H

#include "frontends/ascendc/lexer.h"

/* Respells them in the text that the tokens point into, some with macros of prelude.h. Every
 * column stays as it was, but the text must be lexed again. */
void respell_dialect(const Tokens *tokens);

#endif
