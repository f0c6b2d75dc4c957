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
    X(gm_gb_per_s,      1490, "published measurement: streaming read on all vector cores")
// clang-format on

#define AS_RATE(name, ...) double name;
typedef struct {
    RATES(AS_RATE)
} Rates;

#endif
