/* groups.h - protocols between some of the vector cores of a launch, which poll GM: taking turns,
 * and barriers between groups. */
#ifndef ASCSIM_BASIC_API_GROUPS_H
#define ASCSIM_BASIC_API_GROUPS_H

#include "cross_core.h"
#include "elementwise.h"

/* Taking turns. Each block has a slot, which holds the round once it has had its turn; the last
 * block clears them all. The word after the copies of the slots in UB counts the rounds. */

namespace ascsim {

__aicore__ inline void fill_slots(const GlobalTensor<int32_t> &slots,
                                  const LocalTensor<int32_t> &copy, int32_t value, uint32_t count)
{
    Duplicate(copy, value, count * slot_words);
    hand_over<HardEvent::V_MTE3>();
    DataCopy(slots, copy, count * slot_words);
}

__aicore__ inline bool is_my_turn(const LocalTensor<int32_t> &copy)
{
    int32_t round = copy.GetValue(GetBlockNum() * slot_words);
    for (int64_t block = 0; block < GetBlockNum(); block++)
        if (copy.GetValue(block * slot_words) != (block < GetBlockIdx() ? round : 0))
            return false;
    return true;
}

} // namespace ascsim

namespace AscendC {

__aicore__ inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t> &slots,
                                                     LocalTensor<int32_t> &copy)
{
    if ASCEND_IS_AIV {
        PipeBarrier<PIPE_ALL>();
        if (GetBlockIdx() == 0)
            ascsim::fill_slots(slots, copy, 0, GetBlockNum());
        copy.SetValue(GetBlockNum() * ascsim::slot_words, 1);
        PipeBarrier<PIPE_ALL>();
    }
}

__aicore__ inline void WaitPreBlock(GlobalTensor<int32_t> &slots, LocalTensor<int32_t> &copy)
{
    if ASCEND_IS_AIV {
        PipeBarrier<PIPE_ALL>();
        bool ready;
        do {
            ascsim::fetch_slots(copy, slots, GetBlockNum());
            ready = ascsim::is_my_turn(copy);
            ascsim::hand_over<HardEvent::S_MTE2>();
        } while (!ready);
        PipeBarrier<PIPE_ALL>();
    }
}

__aicore__ inline void NotifyNextBlock(GlobalTensor<int32_t> &slots, LocalTensor<int32_t> &copy)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        PipeBarrier<PIPE_ALL>();
        uint32_t own = GetBlockIdx() * slot_words, end = GetBlockNum() * slot_words;
        int32_t round = copy.GetValue(end);
        if (own + slot_words == end) {
            fill_slots(slots, copy, 0, GetBlockNum());
        } else {
            hand_over<HardEvent::S_V>();
            fill_slots(slots[own], copy[own], round, 1);
        }
        copy.SetValue(end, round + 1);
        PipeBarrier<PIPE_ALL>();
    }
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

} // namespace AscendC

namespace ascsim {

/* The top of UB holds a block for each vector core of a barrier, and below those a message. */
inline constexpr uint32_t max_group_size = 50;
inline constexpr uint32_t barrier_ones = TOTAL_UB_SIZE - max_group_size * ONE_BLK_SIZE;

template <typename T> __aicore__ inline T read_afresh(const volatile __gm__ T *address)
{
    dcci(address, SINGLE_CACHE_LINE);
    return *address;
}

} // namespace ascsim

namespace AscendC {

/* Every core has two counters in GM, of arrivals and of finished waits; one copy adds to all. */
template <PipeMode Mode> class GroupBarrier {
    static_assert(Mode == PipeMode::MTE3_MODE, "GroupBarrier has only MTE3_MODE");
    static constexpr uint32_t pitch = 512, arrivals = 0, waits = 64;

public:
    __aicore__ GroupBarrier(GM_ADDR workspace, uint32_t arriving, uint32_t waiting)
        : workspace_(workspace), arriving_(arriving), waiting_(waiting)
    {
        if ASCEND_IS_AIV
            for (uint32_t i = 0; i < ascsim::max_group_size; i++)
                ((__ubuf__ int32_t *)uint64_t(ascsim::barrier_ones))[i * ascsim::slot_words] = 1;
    }

    __aicore__ void Arrive(uint32_t index)
    {
        if ASCEND_IS_AIV {
            while (round_ > 1 && Counter(waits, index) != (round_ - 1) * waiting_) {
            }
            Count(arrivals);
            round_++;
            arrived_ = true;
        }
    }

    __aicore__ void Wait(uint32_t index)
    {
        if ASCEND_IS_AIV {
            while (Counter(arrivals, index) < (round_ - arrived_) * arriving_) {
            }
            Count(waits);
            round_ += !arrived_;
            arrived_ = false;
        }
    }

    __aicore__ uint64_t GetWorkspaceLen() { return Std::max(arriving_, waiting_) * pitch; }

private:
    __aicore__ uint32_t Counter(uint32_t kind, uint32_t core) const
    {
        return ascsim::read_afresh((__gm__ uint32_t *)(workspace_ + core * pitch + kind));
    }

    __aicore__ void Count(uint32_t kind) const
    {
        ascsim::hand_over<HardEvent::S_MTE3>();
        SetAtomicAdd<int32_t>();
        ascsim::op<ascsim::bits<32>>("copy_ubuf_to_gm_align", workspace_ + kind,
                                     ascsim::barrier_ones, 0, Std::max(arriving_, waiting_),
                                     sizeof(int32_t), 0, 0, 0, pitch - sizeof(int32_t));
        DisableDmaAtomic();
    }

    GM_ADDR workspace_;
    uint32_t arriving_, waiting_, round_ = 1;
    bool arrived_ = false;
};

} // namespace AscendC

#endif
