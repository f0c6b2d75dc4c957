#include "sim/timing.h"

#include <math.h>

void timer_start(Timer *timer, double time)
{
    *timer = (Timer){0};
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        timer->ready[pipe] = timer->done[pipe] = time;
}

void timer_work(Timing *timing, Timer *timer, Pipe pipe, double dispatched, Cost cost)
{
    if (timing->jitter) {
        double factor = exp2((double)(mix64(timing->jitter++) % 1024) / 128 - 4); /* 1/16 to 16 */
        cost.gap *= factor;
        cost.latency *= factor;
    }
    double start = MAX(dispatched, timer->ready[pipe]);
    double end = MAX(start + cost.latency, timer->done[pipe] + cost.gap);
    timer->busy[pipe] += end - MAX(start, timer->done[pipe]);
    timer->ready[pipe] = start + cost.gap;
    timer->done[pipe] = end;
}

double timer_drained(const Timer *timer, Pipe pipe, double dispatched)
{
    return MAX(dispatched, MAX(timer->ready[pipe], timer->done[pipe]));
}

void timer_hold(Timer *timer, Pipe pipe, double until)
{
    timer->ready[pipe] = MAX(timer->ready[pipe], until);
}

double timing_retire(Timing *timing, CoreKind kind, const Timer *timer)
{
    double end = 0;
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++) {
        end = timer_drained(timer, pipe, end);
        timing->busy[kind][pipe] += timer->busy[pipe];
    }
    timing->end = MAX(timing->end, end);
    return end;
}

void timing_report(const Timing *timing, AscResult *result)
{
    const Rates *rates = &timing->chip->family->rates;
    double mhz = timing->chip->mhz;
    /* Each core is timed as if alone; together they cannot beat the bandwidth of GM. */
    double cycles = MAX(timing->end, timing->cold_bytes / (rates->gm_gb_per_s * 1e3) * mhz);
    result->cycles = (uint64_t)ceil(cycles);
    result->time_us = (double)result->cycles / mhz + rates->launch_us;
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++)
        for (Pipe pipe = 0; pipe < PIPE_COUNT && result->cores[kind] > 0; pipe++)
            result->busy_us[kind][pipe] = timing->busy[kind][pipe] / result->cores[kind] / mhz;
}
