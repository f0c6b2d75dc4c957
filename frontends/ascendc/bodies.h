/* bodies.h - the bodies of functions, found among tokens that have not been preprocessed. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_BODIES_H
#define ASCSIM_FRONTENDS_ASCENDC_BODIES_H

#include "frontends/ascendc/lexer.h"

typedef struct {
    const Token *open, *close;
    bool deduces_address; /* as `auto &` and `auto *` do, which need something to be returned */
} Body;

/* The braces of the function that a qualifier belongs to. Both are NULL if it is only declared, or
 * if directives leave any doubt about where it ends. */
Body body_after(const Token *qualifier);

/* In `copy`, a copy of the tokens' `text`, blanks all between the braces but directives
 * that can stand alone, and a `return` where the type needs one. */
void body_blank(Body body, const char *text, char *copy);

#endif
