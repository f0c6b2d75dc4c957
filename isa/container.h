/* container.h - kernel.bin, as docs/format.md describes it. */
#ifndef ASCSIM_ISA_CONTAINER_H
#define ASCSIM_ISA_CONTAINER_H

#include "isa/kernel.h"

#define CONTAINER_MAGIC "\211ASC\r\n\032\n"

enum { CONTAINER_VERSION = 1 };

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* CRC-32 of the sections */
    uint64_t size;     /* of the sections */
} ContainerHeader;

enum { KERNEL_FLAG_AUTO_SYNC = 1, KERNEL_FLAG_DCACHE_FLUSH = 2 };
enum { STORED_RAW, STORED_ZLIB };

Bytes kernel_encode(Pool *pool, const Kernel *kernel);

/* Verifies what it reads. `origin` names the file in messages. */
Kernel *kernel_decode(Pool *pool, Bytes file, const char *origin);

/* Whether the file claims to be a kernel.bin or is a binary that users mistake for one. */
bool looks_like_binary(Bytes file);

#endif
