/* sink.h - a file that is written piece by piece, yet appears whole or not at all. */
#ifndef ASCSIM_TRACES_SINK_H
#define ASCSIM_TRACES_SINK_H

#include "base/text.h"

typedef struct Sink Sink;

/* A name that ends in .gz is compressed, and "-" is standard output. If the pool is freed before
 * sink_finish, a regular file stays as it was. */
Sink *sink_open(Pool *pool, const char *path);
void sink_write(Sink *sink, Bytes bytes);
void sink_finish(Sink *sink);

#endif
