/* json.h - Jansson's values, with pools, failure and users' text. */
#ifndef ASCSIM_BASE_JSON_H
#define ASCSIM_BASE_JSON_H

#include "base/text.h"

#include <jansson.h>

/* Hands the caller's reference to the pool, and returns the value. */
json_t *json_keep(Pool *pool, json_t *value);

/* A JSON string of users' text, made valid UTF-8. Line breaks are kept. */
json_t *json_text(Pool *pool, const char *text);

/* A member's string, copied; "" if there is none. */
const char *json_member_text(Pool *pool, const json_t *object, const char *key);

/* A member's integer; 0 if there is none. */
uint64_t json_member_number(const json_t *object, const char *key);

/* Adds the value and a line break to `out`, and drops the caller's reference to it. */
void json_print(Text *out, json_t *value, bool indented);

/* The value lasts as long as the pool. Fails with the line and the cause. */
json_t *json_parse(Pool *pool, Bytes text, const char *path);

#endif
