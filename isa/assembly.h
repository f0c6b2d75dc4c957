/* assembly.h - the text form of a kernel, as docs/assembly.md describes it. */
#ifndef ASCSIM_ISA_ASSEMBLY_H
#define ASCSIM_ISA_ASSEMBLY_H

#include "isa/kernel.h"

/* Each of `defines`, which may be NULL, is NAME or NAME=VALUE and overrides that .set. */
Kernel *assemble(Pool *pool, Bytes source, const char *path, const Strings *defines);

/* Assembly that builds back to the same kernel.bin. */
void disassemble(Text *out, const Kernel *kernel);

/* The instruction reference, in Markdown. */
void print_reference(Text *out);

#endif
