/* json.h - reports as JSON, and back: results cross from one process to another in this form. */
#ifndef ASCSIM_TRACES_JSON_H
#define ASCSIM_TRACES_JSON_H

#include "base/json.h"
#include "traces/report.h"

/* The document that --json writes. */
json_t *report_to_json(const Report *report);
Report *report_from_json(Pool *pool, const json_t *document);

/* One launch with its findings. What is read back is a copy in the pool. */
json_t *result_to_json(Pool *pool, const AscResult *result);
AscResult result_from_json(Pool *pool, const json_t *object);

json_t *frame_to_json(Pool *pool, const AscFrame *frame);
AscFrame frame_from_json(Pool *pool, const json_t *object);

#endif
