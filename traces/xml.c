#include "traces/xml.h"

#include <string.h>

static void put_escaped(Text *out, const char *text, void (*put_clean)(Text *, const char *))
{
    Pool *scope = pool_new(out->pool);
    Text clean = {.pool = scope};
    put_clean(&clean, text);
    for (const char *c = text_string(&clean); *c; c++) {
        const char *entity = *c == '&'   ? "&amp;"
                             : *c == '<' ? "&lt;"
                             : *c == '>' ? "&gt;"
                             : *c == '"' ? "&quot;"
                                         : NULL;
        text_append(out, entity ? entity : c, entity ? strlen(entity) : 1);
    }
    pool_free(scope);
}

void xml_put(Text *out, const char *text)
{
    put_escaped(out, text, text_put_clean);
}

void xml_put_lines(Text *out, const char *text)
{
    put_escaped(out, text, text_put_clean_lines);
}
