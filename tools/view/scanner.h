/* scanner.h - JSON read as a stream, from a file that may be gzipped.
 *
 * A tree of a million events would take gigabytes, so the caller pulls the values that it wants and
 * skips the rest. Each function fails with the file, the line and what was expected. */
#ifndef ASCSIM_TOOLS_VIEW_SCANNER_H
#define ASCSIM_TOOLS_VIEW_SCANNER_H

#include "base/text.h"

typedef struct Scanner Scanner;

Scanner *scanner_open(Pool *pool, const char *path); /* "-" is standard input */
_Noreturn void scanner_fail(const Scanner *scanner, const char *cause);

/* The next character that is not a space, without taking it; -1 at the end of the file. */
int scan_peek(Scanner *scanner);

/* These drive a loop over an object or an array, whose body takes one value. `first` starts true.
 * A member's name is good until the next name is read; after the last it is NULL. */
const char *scan_member(Scanner *scanner, bool *first);
bool scan_element(Scanner *scanner, bool *first);

const char *scan_string(Scanner *scanner); /* good until the next string is read */
double scan_number(Scanner *scanner);
uint64_t scan_count(Scanner *scanner);

/* Passes over a value, adding its text to `copy` unless that is NULL. */
void scan_skip(Scanner *scanner, Text *copy);

#endif
