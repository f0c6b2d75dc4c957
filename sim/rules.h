/* rules.h - the kinds of mistake that ascsim reports. traces/explain.c says what each means. */
#ifndef ASCSIM_SIM_RULES_H
#define ASCSIM_SIM_RULES_H

#include <stddef.h>

#define RULES(X)                                \
    X(RACE, "race")                             \
    X(RACE_IN_PIPE, "race-in-pipe")             \
    X(RACE_CROSS_CORE, "race-cross-core")       \
    X(DEADLOCK, "deadlock")                     \
    X(FLAG_SET_TWICE, "flag-set-twice")         \
    X(FLAG_LEFT_SET, "flag-left-set")           \
    X(FLAG_OVERFLOW, "flag-overflow")           \
    X(ILLEGAL_SYNC, "illegal-sync")             \
    X(MUTEX_MISUSE, "mutex-misuse")             \
    X(QUEUE_MISUSE, "queue-misuse")             \
    X(REDUNDANT_SYNC, "redundant-sync")         \
    X(OUT_OF_BOUNDS, "out-of-bounds")           \
    X(MISALIGNED, "misaligned")                 \
    X(ILLEGAL_OPERAND, "illegal-operand")       \
    X(UNINITIALIZED_READ, "uninitialized-read") \
    X(BUFFER_OVERLAP, "buffer-overlap")         \
    X(STALE_CACHE, "stale-cache")               \
    X(FALSE_SHARING, "false-sharing")           \
    X(MODE_LEAK, "mode-leak")                   \
    X(SCALAR_FAULT, "scalar-fault")             \
    X(ASSERTION, "assertion")                   \
    X(OUTPUT_MISMATCH, "output-mismatch")       \
    X(TOO_SLOW, "too-slow")                     \
    X(ONE_OUTCOME, "one-outcome")               \
    X(BOUNDS_UNCHECKED, "bounds-unchecked")

#define AS_RULE(id, name) RULE_##id,
typedef enum { RULES(AS_RULE) RULE_COUNT } Rule;

const char *rule_name(Rule rule);
Rule rule_named(const char *name, size_t length); /* RULE_COUNT if there is none */

#endif
