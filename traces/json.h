/* json.h - reports as JSON, and back: results cross from one process to another in this form. */
#ifndef ASCSIM_TRACES_JSON_H
#define ASCSIM_TRACES_JSON_H

#include "traces/report.h"

#include <jansson.h>

/* The document that --json writes. */
json_t *report_to_json(const Report *report);
Report *report_from_json(Pool *pool, const json_t *document);

/* One launch with its findings. What is read back is a copy in the pool. */
json_t *result_to_json(Pool *pool, const AscResult *result);
AscResult result_from_json(Pool *pool, const json_t *object);

json_t *frame_to_json(Pool *pool, const AscFrame *frame);
AscFrame frame_from_json(Pool *pool, const json_t *object);

/* A JSON string of users' text, made valid UTF-8. Line breaks are kept. */
json_t *json_text(Pool *pool, const char *text);

/* A member's string, copied; "" if there is none. */
const char *json_member_text(Pool *pool, const json_t *object, const char *key);

/* Adds the value and a line break to `out`, and drops the caller's reference to it. */
void json_print(Text *out, json_t *value, bool indented);

/* The value lasts as long as the pool. Fails with the line and the cause. */
json_t *json_parse(Pool *pool, Bytes text, const char *path);

#endif
