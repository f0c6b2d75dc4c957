/* container.h - kernel.bin, as docs/format.md describes it. */
#ifndef ASCSIM_ISA_CONTAINER_H
#define ASCSIM_ISA_CONTAINER_H

#include "isa/kernel.h"

enum { CONTAINER_VERSION = 1 };

Bytes kernel_encode(Pool *pool, const Kernel *kernel);

/* Verifies what it reads. `origin` names the file in messages. */
Kernel *kernel_decode(Pool *pool, Bytes file, const char *origin);

/* Whether the file claims to be a kernel.bin or is a binary that users mistake for one. */
bool looks_like_binary(Bytes file);

#endif
