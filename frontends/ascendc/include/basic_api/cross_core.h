/* cross_core.h - order between cores: the hardware's counters, and protocols that poll GM.
 * None of these touches the data cache. */
#ifndef ASCSIM_BASIC_API_CROSS_CORE_H
#define ASCSIM_BASIC_API_CROSS_CORE_H

#include "copy.h"
#include "flags.h"
#include "system.h"

namespace AscendC {

/* The ids that SyncAll uses. */
constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id)
{
    return (id & 0xf) << 8 | (mode & 0x3) << 4 | 1;
}

__aicore__ inline void SetSyncBaseAddr(uint64_t address)
{
    if constexpr (!ascsim::on_950)
        set_ffts_base_addr(address);
}

/* Mode 4 is the 950's. There a core skips the calls that name a pipe which it lacks. */
template <uint8_t Mode, pipe_t Pipe> __aicore__ inline void CrossCoreSetFlag(uint16_t id)
{
    if constexpr (ascsim::on_950 && Pipe != PIPE_ALL && !ascsim::has_pipe(Pipe))
        return;
    else if constexpr (ascsim::on_950 && Mode == 4)
        ascsim::op("set_intra_block", Pipe, id);
    else
        ffts_cross_core_sync(Pipe, GetffstMsg(Mode, id));
}

/* On A2 the wait stops the scalar unit, whatever the mode and pipe. */
template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
__aicore__ inline void CrossCoreWaitFlag(uint16_t id)
{
    if constexpr (!ascsim::on_950)
        wait_flag_dev(id);
    else if constexpr (Pipe != PIPE_ALL && !ascsim::has_pipe(Pipe))
        return;
    else if constexpr (Mode == 4)
        ascsim::op("wait_intra_block", Pipe, id);
    else
        ascsim::op("wait_flag_dev", id, Pipe);
}

template <pipe_t Pipe> __aicore__ inline void NotifyEvent(uint16_t id)
{
    CrossCoreSetFlag<2, Pipe>(id);
}

template <pipe_t Pipe = PIPE_S> __aicore__ inline void WaitEvent(uint16_t id)
{
    CrossCoreWaitFlag<2, Pipe>(id);
}

struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};

inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

} // namespace AscendC

namespace ascsim {

/* Vector cores report to their cube core, the cube cores meet, and each answers its own. */
template <uint8_t Mode> __aicore__ inline void meet_all_cores()
{
    constexpr uint16_t second = 16; /* in mode 4, the ids of the second vector core */
    constexpr pipe_t answering = Mode == 4 ? PIPE_S : on_950 ? PIPE_FIX : PIPE_MTE3;
    if ASCEND_IS_AIC {
        CrossCoreWaitFlag<Mode>(SYNC_AIV_FLAG);
        if constexpr (Mode == 4)
            CrossCoreWaitFlag<Mode>(SYNC_AIV_FLAG + second);
        CrossCoreSetFlag<0, PIPE_FIX>(SYNC_AIC_FLAG);
        CrossCoreWaitFlag(SYNC_AIC_FLAG);
        CrossCoreSetFlag<Mode, answering>(SYNC_AIC_AIV_FLAG);
        if constexpr (Mode == 4)
            CrossCoreSetFlag<Mode, answering>(SYNC_AIC_AIV_FLAG + second);
    } else {
        CrossCoreSetFlag<Mode, PIPE_MTE3>(SYNC_AIV_FLAG);
        CrossCoreWaitFlag<Mode>(SYNC_AIC_AIV_FLAG);
    }
}

} // namespace ascsim

namespace AscendC {

/* By default each kind of core meets only its own; on the 950, only the vector cores do. */
template <bool OwnKindOnly = true, const SyncAllConfig &Config = DEFAULT_SYNC_ALL_CONFIG>
__aicore__ inline void SyncAll()
{
    using namespace ascsim;
    constexpr pipe_t trigger = Config.triggerPipe, waiter = Config.waitPipe;
    static_assert(on_950 || (trigger == PIPE_ALL && waiter == PIPE_ALL),
                  "only the 950 has a SyncAll of single pipes");
    if constexpr (!OwnKindOnly) {
        PipeBarrier<PIPE_ALL>();
        if (on_950 && vector_cores() == 2)
            meet_all_cores<on_950 ? 4 : 2>();
        else
            meet_all_cores<2>();
    } else if constexpr (on_vector || !on_950) {
        PipeBarrier<trigger>();
        CrossCoreSetFlag<0, trigger == PIPE_ALL ? PIPE_MTE3 : trigger>(SYNC_AIV_ONLY_ALL);
        CrossCoreWaitFlag<0, waiter == PIPE_ALL ? PIPE_S : waiter>(SYNC_AIV_ONLY_ALL);
    }
}

} // namespace AscendC

namespace ascsim {

/* A slot is a block of GM whose first word counts; these move slots through UB. */
inline constexpr uint32_t slot_words = per_block<int32_t>;

__aicore__ inline void fetch_slots(const LocalTensor<int32_t> &copy,
                                   const GlobalTensor<int32_t> &slots, uint32_t count = 1)
{
    DataCopy(copy, slots, count * slot_words);
    hand_over<HardEvent::MTE2_S>();
}

__aicore__ inline void store_slot(const GlobalTensor<int32_t> &slot,
                                  const LocalTensor<int32_t> &copy, int32_t value)
{
    copy.SetValue(0, value);
    hand_over<HardEvent::S_MTE3>();
    DataCopy(slot, copy, slot_words);
}

/* Waits until a core's slot for an event holds `expected`, and flips it. */
template <bool VectorOnly>
__aicore__ inline void flip_slot(const GlobalTensor<int32_t> &slots,
                                 const LocalTensor<int32_t> &copy, int32_t core, int32_t event,
                                 int32_t expected)
{
    if ASCEND_IS_AIV {
        int64_t cores = GetBlockNum() * (VectorOnly ? 1 : 2);
        GlobalTensor<int32_t> slot = slots[(cores * event + core) * slot_words];
        PipeBarrier<PIPE_ALL>();
        do
            fetch_slots(copy, slot);
        while (copy.GetValue(0) != expected);
        store_slot(slot, copy, !expected);
        PipeBarrier<PIPE_ALL>();
    }
}

} // namespace ascsim

namespace AscendC {

template <bool VectorOnly = true>
__aicore__ inline void IBSet(const GlobalTensor<int32_t> &slots, const LocalTensor<int32_t> &copy,
                             int32_t core, int32_t event)
{
    ascsim::flip_slot<VectorOnly>(slots, copy, core, event, 0);
}

template <bool VectorOnly = true>
__aicore__ inline void IBWait(const GlobalTensor<int32_t> &slots, const LocalTensor<int32_t> &copy,
                              int32_t core, int32_t event)
{
    ascsim::flip_slot<VectorOnly>(slots, copy, core, event, 1);
}

/* Each vector core counts its arrivals in its own slot, and polls until all have caught up. */
template <bool VectorOnly = true>
__aicore__ inline void SyncAll(const GlobalTensor<int32_t> &slots, const LocalTensor<int32_t> &copy,
                               int32_t usedCores = 0)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        int32_t cores = usedCores ? usedCores : GetBlockNum() * (VectorOnly ? 1 : GetTaskRatio());
        uint32_t own = (VectorOnly ? get_block_idx() : GetBlockIdx()) * slot_words;
        PipeBarrier<PIPE_ALL>();
        fetch_slots(copy[own], slots[own]);
        int32_t round = copy.GetValue(own) + 1, arrivals;
        store_slot(slots[own], copy[own], round);
        hand_over<HardEvent::MTE3_MTE2>();
        do {
            fetch_slots(copy, slots, cores);
            arrivals = 0;
            for (int32_t core = 0; core < cores; core++)
                arrivals += copy.GetValue(core * slot_words);
            hand_over<HardEvent::S_MTE2>();
        } while (arrivals < cores * round);

        /* In the first round the vendor stores the slot again on every trip, in case another core
         * has cleared it. Only the last of those copies outlives the call, so only it is made. */
        if (round == 1) {
            store_slot(slots[own], copy[own], round);
            hand_over<HardEvent::MTE3_MTE2>();
        }
    }
}

} // namespace AscendC

#endif
