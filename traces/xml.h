/* xml.h - users' text in XML, fit for an element or for an attribute in double quotes. */
#ifndef ASCSIM_TRACES_XML_H
#define ASCSIM_TRACES_XML_H

#include "base/text.h"

/* As text_put_clean and text_put_clean_lines. */
void xml_put(Text *out, const char *text);
void xml_put_lines(Text *out, const char *text);

#endif
