/* rates.h - the constants of the timing model, each with what it rests on. Times are core cycles.
 */
#ifndef ASCSIM_ISA_RATES_H
#define ASCSIM_ISA_RATES_H

// clang-format off
/* name, value on A2, basis */
#define RATES(X) \
    X(scalar_op,        1,    "vendor document: simple scalar operations take one cycle") \
    X(scalar_ub_access, 10,   "published measurement: 34 cycles an element in a two-load, one-store loop") \
    X(scalar_gm_access, 100,  "assumption, within the documented tens to hundreds of cycles") \
    X(flag_latency,     1,    "assumption: no figure is published") \
    X(cross_core_latency, 200, "assumption: no figure is published") \
    X(launch_us,        1.7,  "vendor document: dispatch, initialisation and completion") \
    X(gm_gb_per_s,      1490, "published measurement: streaming read on all vector cores") \
    X(gm_request,       128,  "vendor document: bytes that each burst to or from GM is rounded up to") \
    X(gm_copy_gap,      21,   "published measurement: a stream of 128-byte copies from GM to UB") \
    X(gm_to_ub_start,   193,  "published measurement: size sweep on 910B3") \
    X(gm_to_ub_rate,    126,  "published measurement: bytes a cycle, size sweep on 910B3") \
    X(gm_to_l1_start,   173,  "published measurement: the smallest copy of a size sweep") \
    X(gm_to_l1_rate,    156,  "published measurement: bytes a cycle at 256 KiB") \
    X(gm_to_l0a_rate,   107,  "published measurement: bytes a cycle at 64 KiB") \
    X(gm_to_l0b_rate,   92,   "published measurement: bytes a cycle at 64 KiB") \
    X(to_gm_start,      155,  "published measurement: the smallest copy from UB; assumed for L1") \
    X(to_gm_rate,       64,   "published measurement: bytes a cycle from UB; assumed for L1") \
    X(from_l1_start,    2,    "published measurement: size sweeps to L0A and L0B") \
    X(l1_to_l0a_rate,   256,  "vendor document: bytes a cycle; assumed for filling L0A and L1") \
    X(l1_to_l0b_rate,   128,  "vendor document: bytes a cycle; assumed for filling L0B") \
    X(l1_to_table_rate, 32,   "vendor document and published measurement: bytes a cycle to BT and FB") \
    X(l1_to_fb_start,   15,   "published measurement: size sweep") \
    X(fixpipe_start,    85,   "published measurement: the smallest write to GM; assumed for L1") \
    X(fixpipe_gm_rate,  114,  "published measurement: bytes a cycle") \
    X(fixpipe_rate,     64,   "vendor document: elements a cycle to L1; assumed to bound GM too") \
    X(mad_start,        21,   "published measurement: one isolated instruction") \
    X(mad_gap,          9,    "published measurement: cycles lost on each instruction of a tuned matmul") \
    X(mad_f32_passes,   2,    "vendor document: cycles for each pair of f32 fractals; 1 otherwise, and with HF32") \
    X(vector_start,     22,   "published measurement: an add of known addresses") \
    X(vector_gap,       3,    "published measurement: a stream of single repeats") \
    X(vector_counted,   15,   "published measurement: counter mode adds 12 to 18 cycles") \
    X(vector_slow_f32,  2,    "vendor document: cycles a repeat for exp, ln, sqrt and div") \
    X(vector_slow_f16,  4,    "vendor document: cycles a repeat for exp, ln, sqrt and div") \
    X(vector_three_reads, 2,  "vendor document: cycles a repeat when dst is read with two sources") \
    X(vector_reduce,    7,    "vendor document: cycles a repeat, but 1 for pairs and for f32 blocks")
// clang-format on

#define AS_RATE(name, ...) double name;
typedef struct {
    RATES(AS_RATE)
} Rates;

#endif
