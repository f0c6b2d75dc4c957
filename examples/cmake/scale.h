#ifndef SCALE_H
#define SCALE_H

enum { TILE = 1024 };

/* Multiplies tiles of device memory by the factor, in place. */
void launch_scale(float *x, unsigned tiles, float factor, void *stream);

#endif
