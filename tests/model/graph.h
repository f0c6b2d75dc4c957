/* graph.h - the verdict of machine.h for traces too long to explore, by plain reachability between
 * the dispatch, start and finish of every step. It also adds the vendor compiler's automatic sync
 * where a kernel is owed it. */
#ifndef ASCSIM_TESTS_MODEL_GRAPH_H
#define ASCSIM_TESTS_MODEL_GRAPH_H

#include "tests/model/rules.h"

Verdict graph_judge(Pool *pool, const Trace *trace);

#endif
