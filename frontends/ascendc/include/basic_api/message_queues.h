/* message_queues.h - message queues in GM, from any vector cores to a group of cube cores.
 *
 * Each cube core of a group serves some of its queues in turn. A queue is a ring of four messages,
 * and the rings of one cube core are interleaved. Stores go past the data cache, where the vendor's
 * are each written back at once. */
#ifndef ASCSIM_BASIC_API_MESSAGE_QUEUES_H
#define ASCSIM_BASIC_API_MESSAGE_QUEUES_H

#include "groups.h"

namespace AscendC {

constexpr uint32_t MAX_MSG_PER_AIV = 4;

enum class CubeMsgState : uint8_t { FREE, VALID, QUIT, FAKE };

struct CubeGroupMsgHead {
    volatile CubeMsgState msgState = CubeMsgState::FREE;
    volatile uint8_t aivID;
};

/* Lets a callback have a function for each kind of message. */
template <int32_t Actual, int32_t Expected> struct IsEqual {};
template <int32_t Id> struct IsEqual<Id, Id> {
    using Type = void;
};

/* The part of the workspace that no group has taken yet, and the flag that guards a message in UB.
 */
class KfcWorkspace {
public:
    __aicore__ KfcWorkspace(GM_ADDR workspace) : next_(workspace)
    {
        if ASCEND_IS_AIV {
            event_ = ascsim::take_id(HardEvent::MTE3_S);
            SetFlag<HardEvent::MTE3_S>(event_);
        }
    }

    __aicore__ ~KfcWorkspace()
    {
        if ASCEND_IS_AIV {
            WaitFlag<HardEvent::MTE3_S>(event_);
            ascsim::release_id(HardEvent::MTE3_S, event_);
        }
    }

    __aicore__ GM_ADDR GetKfcWorkspace() { return next_; }
    __aicore__ void UpdateKfcWorkspace(uint32_t bytes) { next_ += bytes; }
    __aicore__ friend uint8_t GetEventId(KfcWorkspace &workspace) { return workspace.event_; }

private:
    GM_ADDR next_;
    uint8_t event_ = 0;
};

template <typename Message> class CubeResGroupHandle {
    static_assert(sizeof(Message) % CACHE_LINE_SIZE == 0, "a message is whole lines of 64 bytes");

public:
    CubeResGroupHandle() = default;

    /* The group's place and size count vector cores, of which each cube core has two. */
    __aicore__ CubeResGroupHandle(GM_ADDR workspace, uint8_t start, uint8_t size, uint8_t queues,
                                  uint8_t event)
        : ring_((__gm__ Message *)workspace), cubes_(size / 2), queues_(queues),
          width_(DivCeil(queues, cubes_)), event_(event)
    {
        if ASCEND_IS_AIC {
            cube_ = GetBlockIdx() - start / 2;
            ring_ += cube_ * width_ * MAX_MSG_PER_AIV;
        }
    }

    /* On a vector core */

    __aicore__ void AssignQueue(uint8_t queue)
    {
        if ASCEND_IS_AIV {
            column_ = queue % width_;
            ring_ += queue / width_ * width_ * MAX_MSG_PER_AIV + column_;
        }
    }

    template <PipeMode Mode = PipeMode::SCALAR_MODE> __aicore__ __gm__ Message *AllocMessage()
    {
        __gm__ Message *message = ring_ + row_ * width_;
        if ASCEND_IS_AIV {
            if constexpr (Mode == PipeMode::MTE3_MODE)
                WaitFlag<HardEvent::MTE3_S>(event_);
            while (StateOf(message) != CubeMsgState::FREE) {
            }
            row_ = (row_ + 1) % MAX_MSG_PER_AIV;
        }
        return message;
    }

    template <PipeMode Mode = PipeMode::SCALAR_MODE>
    __aicore__ uint16_t PostMessage(__gm__ Message *message, Message &content)
    {
        if constexpr (ascsim::on_vector && Mode == PipeMode::SCALAR_MODE) {
            CopyWords(content, [=](uint32_t i, uint64_t word) {
                if (i == 0)
                    dsb(DSB_DDR);
                st_dev(word, (__gm__ uint64_t *)message + i, 0);
            });
        } else if ASCEND_IS_AIV {
            constexpr uint64_t staged = ascsim::barrier_ones - sizeof(Message);
            CopyWords(content,
                      [](uint32_t i, uint64_t word) { ((__ubuf__ uint64_t *)staged)[i] = word; });
            ascsim::hand_over<HardEvent::S_MTE3>();
            PipeBarrier<PIPE_MTE3>();
            ascsim::op("copy_ubuf_to_gm", message, staged, 0, 1, sizeof(Message) / ONE_BLK_SIZE);
            SetFlag<HardEvent::MTE3_S>(event_);
        }
        return message - ring_;
    }

    __aicore__ uint16_t PostFakeMsg(__gm__ Message *message)
    {
        if ASCEND_IS_AIV
            SetState(message, CubeMsgState::FAKE);
        return message - ring_;
    }

    __aicore__ void SetQuit(__gm__ Message *message)
    {
        if ASCEND_IS_AIV
            SetState(message, CubeMsgState::QUIT);
    }

    /* Whether the message that PostMessage numbered has been dealt with. */
    template <bool Block = true> __aicore__ bool Wait(uint16_t offset)
    {
        while (ascsim::on_vector && StateOf(ring_ + offset) != CubeMsgState::FREE)
            if (!Block)
                return false;
        return true;
    }

    /* On a cube core */

    __aicore__ uint16_t FreeMessage(__gm__ Message *message)
    {
        if ASCEND_IS_AIC
            SetState(message, CubeMsgState::FREE);
        return message - ring_;
    }

    __aicore__ uint16_t FreeMessage(__gm__ Message *message, CubeMsgState awaited)
    {
        while (ascsim::on_cube && StateOf(message) != awaited) {
        }
        return FreeMessage(message);
    }

    __aicore__ void SetSkipMsg(uint8_t count)
    {
        if ASCEND_IS_AIC
            column_ += count;
    }

    /* What CreateCubeResGroup does with a handle */

    __aicore__ uint32_t Bytes() const
    {
        return cubes_ * width_ * MAX_MSG_PER_AIV * sizeof(Message);
    }
    __aicore__ bool Serves() const { return ascsim::on_cube && cube_ < cubes_; }

    template <typename Handle> __aicore__ void Serve(Handle handle)
    {
        uint32_t columns = Std::min<uint32_t>(width_, queues_ - cube_ * width_);
        for (uint64_t open = (uint64_t(1) << columns) - 1; open;) {
            if (open >> column_ & 1) {
                __gm__ Message *message = ring_ + row_ * width_ + column_;
                while (StateOf(message) == CubeMsgState::FREE) {
                }
                if (StateOf(message) == CubeMsgState::QUIT)
                    open &= ~(uint64_t(1) << column_);
                else
                    handle(message);
            }
            if (++column_ >= columns)
                column_ = 0, row_ = (row_ + 1) % MAX_MSG_PER_AIV;
        }
    }

private:
    __aicore__ static CubeMsgState StateOf(__gm__ Message *message)
    {
        return ascsim::read_afresh(&message->head.msgState);
    }

    __aicore__ static void SetState(__gm__ Message *message, CubeMsgState state)
    {
        st_dev(uint8_t(state), (GM_ADDR)&message->head.msgState, 0);
    }

    /* The head goes last, as it is the signal. */
    template <typename Store> __aicore__ static void CopyWords(const Message &content, Store store)
    {
        for (uint32_t i = sizeof(Message) / sizeof(uint64_t); i-- > 0;) {
            uint64_t word;
            __builtin_memcpy(&word, (const char *)&content + i * sizeof word, sizeof word);
            store(i, word);
        }
    }

    __gm__ Message *ring_;
    uint32_t cubes_, queues_, width_, cube_ = 0, row_ = 0, column_ = 0;
    uint8_t event_;
};

/* On the group's cube cores this returns only when every queue has quit. */
template <int Group, typename MatmulApi, template <typename, typename> class Callback,
          typename Message>
__aicore__ inline CubeResGroupHandle<Message> CreateCubeResGroup(KfcWorkspace &workspace,
                                                                 uint8_t start, uint8_t size,
                                                                 uint8_t queues, GM_ADDR tiling)
{
    CubeResGroupHandle<Message> group(workspace.GetKfcWorkspace(), start, size, queues,
                                      GetEventId(workspace));
    workspace.UpdateKfcWorkspace(group.Bytes());
    if ASCEND_IS_AIC {
        if (group.Serves()) {
            MatmulApi matmul;
            Callback<MatmulApi, Message> callback;
            callback.Init(callback, matmul, tiling);
            group.Serve([&](__gm__ Message *message) { callback.Call(matmul, message, group); });
        }
    }
    return group;
}

} // namespace AscendC

#endif
