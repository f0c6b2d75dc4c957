/* synthetic.h - timelines made by hand, so that a test knows where every slice is. */
#ifndef ASCSIM_TESTS_SYNTHETIC_H
#define ASCSIM_TESTS_SYNTHETIC_H

#include "tests/support/test.h"
#include "traces/timeline.h"

enum { SYNTHETIC_MHZ = 1800 };

/* Text that would break JSON, XML or a terminal if it were not treated as text. */
#define AWKWARD_TEXT "a<b && \"c\\\" ]]> \033[31m \xff \xc3\xa9"

/* One launch of 1,000 cycles. The vadd and the store race, and the critical path is 1 to 5.
 *
 *     aiv0 MTE2  1 load 0..400, 2 set_flag 400
 *          V     3 wait_flag 0..410, 4 vadd 410..700
 *          MTE3  5 store 600..1000
 *     aiv1 MTE2  6 load 0..300, 7 load 100..350
 *
 * `cores` and `time` are as for --trace-cores and --trace-time. */
const Timeline *small_timeline(const char *cores, const char *time);

/* Slices of random kinds and lengths, many shorter than a nanosecond, which overlap deeply. */
const Timeline *random_timeline(size_t slices, unsigned cores);

/* Writes Chrome trace JSON to a scratch file, and returns its path. */
const char *trace_file(const char *name, const Timeline *timeline);

#endif
