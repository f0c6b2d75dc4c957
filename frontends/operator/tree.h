/* tree.h - the C++ files of a project, and of the library of operators that it may be part of.
 *
 * A library's build sets its include paths and lists its shared sources in CMake, which cannot be
 * run without the vendor's modules. So a header or a function that is missing is looked for by
 * name, and the nearest match is taken. All paths here are absolute. */
#ifndef ASCSIM_FRONTENDS_OPERATOR_TREE_H
#define ASCSIM_FRONTENDS_OPERATOR_TREE_H

#include "base/map.h"
#include "frontends/ascendc/ascendc.h"
#include "frontends/ascendc/lexer.h"

typedef struct {
    Pool *pool;
    const char *given, *root; /* the directory, as the user named it and resolved */
    Strings library;          /* its files, once they have been needed */
    Map tokens;
} Tree;

Tree *tree_new(Pool *pool, const char *directory);

/* The sources and headers below a directory, in order, less tests, examples and build output. */
Strings tree_list(const Tree *tree, const char *directory);

/* Those of the repository around the project. */
const Strings *tree_library(Tree *tree);

const Tokens *tree_tokens(Tree *tree, const char *path);

/* Cheaper than tokens, for ruling a file out. */
bool tree_mentions(const Tree *tree, const char *path, const char *text);

/* The path as the user would write it. */
const char *tree_shown(const Tree *tree, const char *path);

/* Whether `path` is nearer to `origin` than `rival`, which may be NULL. */
bool is_nearer(const char *path, const char *rival, const char *origin);

/* Gives the job a forwarding header for each #include that `path` leads to and that only the
 * library has. On the host, the library's headers also win over the vendor's names for ours. */
void tree_resolve_includes(Tree *tree, const char *path, AscendcJob *job, bool for_host);

/* Adds a file that exists only in memory, and returns its path. */
const char *job_add_text(Pool *pool, AscendcJob *job, const char *name, const char *text);

#endif
