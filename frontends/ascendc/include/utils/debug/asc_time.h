/* asc_time.h - the clock, time stamps, and marks for the vendor's profiler. */
#ifndef ASCSIM_UTILS_DEBUG_ASC_TIME_H
#define ASCSIM_UTILS_DEBUG_ASC_TIME_H

#include "../../basic_api/print.h"

namespace ascsim::builtins {

__aicore__ inline uint64_t clock()
{
    return get_sys_cnt();
}

} // namespace ascsim::builtins

__aicore__ inline void asc_time_stamp(uint32_t desc)
{
#ifdef ASCENDC_TIME_STAMP_ON
    AscendC::PrintTimeStamp(desc);
#endif
}

/* ascsim times every instruction as it is, so it has no use for marks. */
__aicore__ inline void asc_prof_start() {}
__aicore__ inline void asc_prof_stop() {}
template <pipe_t = PIPE_S, uint16_t Index> __aicore__ inline void asc_mark_stamp() {}
template <pipe_t = PIPE_S> __aicore__ inline void asc_mark_stamp(uint16_t) {}
#define TRACE_START(...)
#define TRACE_STOP(...)

#endif
