/* fuzz.h - what the libFuzzer targets share. docs/fuzzing.md describes them.
 *
 * A failure (base/error.h) is the right answer to bad input. A finding is anything else that ends
 * the process: a sanitizer, an assertion, a leak, a limit of time or memory, or require(). */
#ifndef ASCSIM_TOOLS_FUZZ_H
#define ASCSIM_TOOLS_FUZZ_H

#include "isa/kernel.h"
#include "sim/ascsim.h"

typedef void Probe(Pool *pool, Bytes input);

/* Each target defines this. Its input is followed by a NUL, as what file_read returns is. */
Probe fuzz;

/* libFuzzer's names. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Runs a probe that may fail. */
void attempt(Probe *probe, Pool *pool, Bytes input);

/* Until the probe ends, a failure other than ASC_LIMIT is a finding. */
void expect_no_failure(void);

void require(bool holds, const char *property);
bool same_bytes(Bytes a, Bytes b);

/* sandbox.c. Input can name files, so file_read, file_write and file_exists are replaced at link
 * time with a directory in memory, which starts empty and lasts as long as the pool. */
void sandbox_open(Pool *pool);

/* For this input. By default it is 1 GiB, below what libFuzzer takes for a finding. */
void sandbox_limit_memory(uint64_t bytes);

/* A real file, in a temporary directory, for what does not go through file_read. */
const char *sandbox_real_file(Bytes content);

/* kernels.c. It must survive kernel.bin and `ascsim dis`; `ascsim emit` may refuse it. */
void check_round_trips(Pool *pool, const Kernel *kernel);

/* Makes its default launch, cut down to a size that takes milliseconds, and prints each report. */
void launch_briefly(Pool *pool, Kernel *kernel, AscOptions options);

#endif
