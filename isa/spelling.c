#include "isa/spelling.h"

#include <ctype.h>

const char *pipes_spelled(Pool *pool, const char *pattern, Pipe p, Pipe q, unsigned number)
{
    Text text = {.pool = pool};
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            text_append(&text, at, 1);
        } else if (*++at == 'm') {
            text_printf(&text, "%u", number);
        } else {
            for (const char *c = pipe_name(toupper(*at) == 'P' ? p : q); *c; c++)
                text_printf(&text, "%c", islower(*at) ? tolower(*c) : *c);
        }
    }
    return text.at;
}
