/* vendor_names.h - what the vendor's toolkit has, so that a gap in ours is told from a typo. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_VENDOR_NAMES_H
#define ASCSIM_FRONTENDS_ASCENDC_VENDOR_NAMES_H

#include <stdbool.h>

bool vendor_has_name(const char *name);
bool vendor_has_header(const char *path); /* as written in #include */

#endif
