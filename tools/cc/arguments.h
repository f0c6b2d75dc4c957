/* arguments.h - the command line of the vendor's compiler, parted into what is for the Ascend C
 * front end and what clang can be left to do. */
#ifndef ASCSIM_TOOLS_CC_ARGUMENTS_H
#define ASCSIM_TOOLS_CC_ARGUMENTS_H

#include "frontends/ascendc/ascendc.h"

typedef enum { GOAL_LINK, GOAL_ARCHIVE, GOAL_OBJECTS, GOAL_CHECK, GOAL_TEXT } Goal;

typedef struct {
    AscendcJob job;         /* with every Ascend C source */
    Strings rest;           /* for clang, with those sources still in their places */
    Vec(size_t) places;     /* of each in `rest` */
    Strings others;         /* the inputs that are not Ascend C */
    Goal goal;              /* text is that of -E, -M or -S */
    const char *output;     /* or NULL */
    const char *rule_path;  /* -MF */
    Text rule_targets;      /* -MT and -MQ */
    bool wants_rule, phony; /* -MD and -MP */
    bool help, version;
    Text warnings;
} Arguments;

Arguments *arguments_parse(Pool *pool, const char *home, const Strings *given);

/* Adds a path as make wants it in a rule. */
void put_for_make(Text *out, const char *path);

#endif
