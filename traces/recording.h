/* recording.h - the slices of a launch, kept in a temporary file.
 *
 * A timeline may be larger than memory, cannot be drawn until its length and findings are known,
 * and may come from a user's program that crashes afterwards. So each launch is first recorded,
 * and the writers play the recordings back. Only the build that wrote a recording can read it. */
#ifndef ASCSIM_TRACES_RECORDING_H
#define ASCSIM_TRACES_RECORDING_H

#include "traces/tracks.h"

typedef struct Recorder Recorder;

/* Makes a new file in the directory. It leaves out what is sure to be outside the excerpt. */
Recorder *recorder_new(Pool *pool, const char *directory, const Excerpt *excerpt, double mhz);
AscObserver recorder_observe;

/* Returns the file's path, which lasts as long as the pool. */
const char *recorder_finish(Recorder *recorder);

typedef struct {
    double mhz;
    double end; /* of the last slice, whether or not it was kept */
} RecordingHeader;

RecordingHeader recording_header(Pool *pool, const char *path);
void recording_play(Pool *pool, const char *path, AscObserver *observer, void *context);

#endif
