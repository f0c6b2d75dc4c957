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

template <uint8_t Mode, pipe_t Pipe> __aicore__ inline void CrossCoreSetFlag(uint16_t id)
{
    ffts_cross_core_sync(Pipe, GetffstMsg(Mode, id));
}

/* On this chip the wait stops the scalar unit, whatever the mode and pipe. */
template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
__aicore__ inline void CrossCoreWaitFlag(uint16_t id)
{
    wait_flag_dev(id);
}

template <pipe_t Pipe> __aicore__ inline void NotifyEvent(uint16_t id)
{
    CrossCoreSetFlag<2, Pipe>(id);
}

template <pipe_t Pipe = PIPE_S> __aicore__ inline void WaitEvent(uint16_t id)
{
    CrossCoreWaitFlag(id);
}

/* By default each kind of core meets only its own. */
template <bool OwnKindOnly = true> __aicore__ inline void SyncAll()
{
    PipeBarrier<PIPE_ALL>();
    if constexpr (OwnKindOnly) {
        CrossCoreSetFlag<0, PIPE_MTE3>(SYNC_AIV_ONLY_ALL);
        CrossCoreWaitFlag(SYNC_AIV_ONLY_ALL);
    } else if ASCEND_IS_AIC {
        CrossCoreWaitFlag(SYNC_AIV_FLAG);
        CrossCoreSetFlag<0, PIPE_FIX>(SYNC_AIC_FLAG);
        CrossCoreWaitFlag(SYNC_AIC_FLAG);
        CrossCoreSetFlag<2, PIPE_MTE3>(SYNC_AIC_AIV_FLAG);
    } else {
        CrossCoreSetFlag<2, PIPE_MTE3>(SYNC_AIV_FLAG);
        CrossCoreWaitFlag(SYNC_AIC_AIV_FLAG);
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
