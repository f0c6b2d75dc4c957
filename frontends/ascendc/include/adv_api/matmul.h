/* matmul.h - how vector cores put requests to their cube core: for Matmul, and for copies to L1.
 * The class itself comes with matmul/intf.h.
 *
 * Each vector core has a ring of messages and two counters: those that it has sent, which the cube
 * core polls, and those that have been taken. On A2 these are in the system workspace, and MTE3
 * writes them after all its earlier work. On the 950 they are in the SSBuffer, and order nothing
 * but the scalar units. Data of UB that the cube core cannot reach is staged in the workspace. */
#ifndef ASCSIM_ADV_API_MATMUL_H
#define ASCSIM_ADV_API_MATMUL_H

#include "basic_api/copy_layouts.h"
#include "basic_api/cross_core.h"
#include "basic_api/queue.h"

namespace ascsim::mm {

enum class Ask : uint8_t {
    quit,
    fence, /* count this as taken only when MTE2 has finished */
    copy,
    copy_to_nz,
    first_half, /* of a tiling */
    init,
    origin,
    info,
    hf32,
    work,
};

struct Message {
    uint32_t number;
    Ask ask : 4;
    uint32_t object : 4, place : 24; /* the line that asks */
    uint64_t body[15];

    template <typename Body> __aicore__ Body as() const
    {
        Body copy;
        __builtin_memcpy((void *)&copy, body, sizeof copy);
        return copy;
    }
};

struct CopyToL1 {
    uint64_t dst, src;
    DataCopyParams bursts;
    Nd2NzParams matrices;
    uint32_t element_bytes;
};

/* Cross-core flags, by the vendor's ids. Those of the 950 count apart in each direction. */
inline constexpr uint16_t opened_flag = 15, met_flag = 9;
inline constexpr uint16_t l1_flag = 0, gm_flag = 1; /* the 950's: that memory is filled, or free */

template <pipe_t Pipe> __aicore__ inline void signal_cube(uint16_t id)
{
    if (on_950 && vector_cores() == 2)
        CrossCoreSetFlag<on_950 ? 4 : 2, Pipe>(id);
    else
        CrossCoreSetFlag<2, Pipe>(id);
}

/* A cube core waits for that vector core; on A2, for both. */
template <pipe_t Pipe> __aicore__ inline void await_signal(uint16_t id, uint32_t who = 0)
{
    if (on_950 && vector_cores() == 2)
        CrossCoreWaitFlag<4, Pipe>(id + 16 * who);
    else
        CrossCoreWaitFlag<2, Pipe>(id);
}

struct Mailbox {
    static constexpr uint32_t slots = on_950 ? 8 : 64, words = sizeof(Message) / sizeof(uint64_t);
    static constexpr uint32_t sent = 0, taken = 64, ring = 128; /* offsets */
    static constexpr uint32_t size = on_950 ? 1536 : 16384, most_in_gm = 64;

    uint64_t address;

    __aicore__ static Mailbox of(uint64_t workspace, uint32_t who)
    {
        return {on_950 ? who * size : workspace + (2 * get_block_idx() + who) * size};
    }

    __aicore__ uint64_t slot(uint32_t number) const
    {
        return address + ring + number % slots * sizeof(Message);
    }

    __aicore__ uint32_t read(uint32_t counter) const
    {
        return op<uint32_t>(on_950 ? "ld_ssb" : "ld_dev", address + counter);
    }

    __aicore__ void write(uint32_t counter, uint32_t value) const
    {
        op<uint32_t>(on_950 ? "st_ssb" : "st_dev", value, address + counter);
    }
};

/* A vector core's end. */
class Sender {
public:
    __aicore__ void open(uint64_t workspace)
    {
        constexpr uint32_t first = Mailbox::most_in_gm * Mailbox::size, end = 12 << 20;
        uint32_t room = (end - first) / (2 * get_block_num()) / ONE_BLK_SIZE * ONE_BLK_SIZE;
        *this = {};
        box_ = Mailbox::of(workspace, get_subblockid());
        stage_ =
            workspace ? workspace + first + (2 * get_block_idx() + get_subblockid()) * room : 0;
        room_ = room;
        is_open_ = true;
        if constexpr (!on_950)
            posted_ = set_new_flag<HardEvent::MTE3_S>();
        await_signal<PIPE_S>(opened_flag);
    }

    __aicore__ void close()
    {
        await_l1();
        post(Ask::quit, 0, 0);
        if constexpr (!on_950)
            wait_if_pending<HardEvent::MTE3_S>(posted_);
        is_open_ = false;
    }

    template <typename Body> __aicore__ void post(Ask ask, uint8_t object, const Body &body)
    {
        static_assert(sizeof body <= sizeof(Message::body));
        require_open();
        if (sent_ - taken_ == Mailbox::slots)
            await_taken(taken_ + 1);
        Message message = {sent_ + 1, ask, object, uint32_t(op("get_place"))};
        __builtin_memcpy(message.body, &body, sizeof body);
        send(message, box_.slot(sent_++));
    }

    /* Inputs stay where they are until a later group of them has to start again at the bottom. */
    __aicore__ uint64_t stage(uint64_t ub, uint32_t bytes)
    {
        if (!in_group_ && next_ > 0 && next_ + TOTAL_UB_SIZE > room_)
            start_again();
        uint64_t gm = reserve(bytes);
        inputs_end_ = next_;
        in_group_ = true;
        if constexpr (on_950)
            op("copy_ubuf_to_gm_align_v2", gm, ub, 0, 1, whole_blocks(bytes), 0, 0);
        else
            op("copy_ubuf_to_gm", gm, ub, 0, 1, whole_blocks(bytes) / ONE_BLK_SIZE, 0, 0);
        return gm;
    }

    __aicore__ void end_group() { in_group_ = false; }

    /* Where the cube core may put a result. The post tells it that older ones have been fetched. */
    __aicore__ uint64_t make_room(uint32_t bytes)
    {
        if (inputs_end_ + bytes > room_ && !in_group_) {
            start_again();
        } else if (next_ + bytes > room_) {
            hand_over<HardEvent::MTE2_MTE3>();
            next_ = inputs_end_;
        }
        return reserve(bytes);
    }

    /* On the 950 the cube core says when it has read what this core put in L1. */
    __aicore__ void expect_l1_release()
    {
        if (l1_releases_ == Mailbox::slots)
            await_l1();
        l1_releases_++;
    }

    __aicore__ void await_l1()
    {
        for (; on_950 && l1_releases_ > 0; l1_releases_--)
            await_signal<PIPE_MTE3>(l1_flag);
    }

private:
    __aicore__ void require_open() const
    {
        if (!is_open_)
            op("trap", Rule::illegal_operand,
               "a vector core can use Matmul, or copy to L1 through its cube core, only within the "
               "scope of REGIST_MATMUL_OBJ");
    }

    __aicore__ void await_taken(uint32_t count)
    {
        uint32_t taken;
        do
            taken = box_.read(Mailbox::taken);
        while (taken < count);
        taken_ = taken;
    }

    __aicore__ void send(const Message &message, uint64_t slot) const
    {
        constexpr uint64_t draft = TOTAL_UB_SIZE - sizeof message;
        uint64_t words[Mailbox::words];
        __builtin_memcpy(words, &message, sizeof message);
        if constexpr (!on_950)
            WaitFlag<HardEvent::MTE3_S>(posted_);
#pragma unroll
        for (uint32_t i = 0; i < Mailbox::words; i++)
            op<uint64_t>(on_950 ? "st_ssb" : "st_ub", words[i], (on_950 ? slot : draft) + 8 * i);
        if constexpr (on_950) {
            box_.write(Mailbox::sent, sent_);
        } else {
            hand_over<HardEvent::S_MTE3>();
            op("copy_ubuf_to_gm", slot, draft, 0, 1, sizeof message / ONE_BLK_SIZE, 0, 0);
            pipe_barrier(PIPE_MTE3);
            op("copy_ubuf_to_gm", box_.address + Mailbox::sent, draft, 0, 1, 1, 0, 0);
            SetFlag<HardEvent::MTE3_S>(posted_);
        }
    }

    __aicore__ void start_again()
    {
        if constexpr (!on_950)
            hand_over<HardEvent::MTE2_MTE3>();
        post(Ask::fence, 0, 0);
        await_taken(sent_);
        next_ = inputs_end_ = 0;
    }

    __aicore__ uint64_t reserve(uint32_t bytes)
    {
        require_open();
        if (!stage_ || next_ + bytes > room_)
            op("unsupported", "Matmul with more of UB than it can stage in the system workspace");
        next_ += whole_blocks(bytes);
        return stage_ + next_ - whole_blocks(bytes);
    }

    Mailbox box_;
    uint64_t stage_;
    uint32_t sent_, taken_, room_, next_, inputs_end_, l1_releases_;
    TEventID posted_;
    bool is_open_, in_group_;
};

inline __BLOCK_LOCAL__ Sender sender;

__aicore__ inline void await_l1_release()
{
    sender.await_l1();
}

/* `bytes` is the extent of a source in UB, and otherwise 0. */
__aicore__ inline void post_copy(Ask ask, CopyToL1 copy, uint32_t bytes)
{
    if (bytes) {
        hand_over<HardEvent::V_MTE3>();
        copy.src = sender.stage(copy.src, bytes);
        sender.end_group();
    }
    if constexpr (on_950)
        signal_cube<PIPE_MTE3>(gm_flag);
    sender.post(ask, 0, copy);
}

__aicore__ inline void copy_to_l1(uint64_t dst, uint64_t src, bool from_ub, const DataCopyParams &p)
{
    uint32_t blocks = p.blockCount * (p.blockLen + p.srcStride) - p.srcStride;
    if (p.blockCount && p.blockLen)
        post_copy(Ask::copy, {dst, src, p, {}, 1}, from_ub * blocks * ONE_BLK_SIZE);
}

__aicore__ inline void copy_to_l1(uint64_t dst, uint64_t src, bool from_ub, const Nd2NzParams &p,
                                  uint32_t element_bytes)
{
    uint32_t extent = (p.ndNum - 1) * p.srcNdMatrixStride + (p.nValue - 1) * p.srcDValue + p.dValue;
    if (p.ndNum && p.nValue && p.dValue)
        post_copy(Ask::copy_to_nz, {dst, src, {}, p, element_bytes},
                  from_ub * extent * element_bytes);
}

} // namespace ascsim::mm

#endif
