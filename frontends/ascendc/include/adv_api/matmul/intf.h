/* intf.h - Matmul and REGIST_MATMUL_OBJ. With ASCENDC_CUBE_ONLY the cube core runs the kernel's
 * code itself; otherwise it serves its vector cores. docs/matmul.md describes what is ordered. */
#ifndef ASCSIM_ADV_API_MATMUL_INTF_H
#define ASCSIM_ADV_API_MATMUL_INTF_H

#include "client.h"

namespace ascsim::mm {

template <typename T>
inline constexpr bool is_tiling =
    std::is_pointer_v<std::decay_t<T>> || std::is_null_pointer_v<std::decay_t<T>>;

/* Calls visit(object, its number, its tiling) for a list of objects, each with a tiling or none. */
template <uint8_t Number = 0, typename Visit> __aicore__ inline void each_object(Visit) {}

template <uint8_t Number = 0, typename Visit, typename Object>
__aicore__ inline void each_object(Visit visit, Object &object)
{
    visit(object, Number, (const TCubeTiling *)nullptr, false);
}

template <uint8_t Number = 0, typename Visit, typename Object, typename Next, typename... Rest>
__aicore__ inline void each_object(Visit visit, Object &object, Next &&next, Rest &&...rest)
{
    if constexpr (is_tiling<Next>) {
        visit(object, Number, (const TCubeTiling *)next, true);
        each_object<Number + 1>(visit, rest...);
    } else {
        each_object<Number>(visit, object);
        each_object<Number + 1>(visit, next, rest...);
    }
}

template <typename... List> __aicore__ inline void init_all(List &&...list)
{
    each_object(
        [](auto &object, uint8_t, const TCubeTiling *tiling, bool is_listed) {
            if (is_listed)
                object.Init(tiling);
        },
        list...);
}

template <typename... List> __aicore__ inline void serve(uint64_t workspace, List &...list)
{
    for (Receiver receiver(workspace); receiver.is_open();) {
        Message message;
        uint32_t who = receiver.receive(message);
        bool keeps = false;
        op("act_for", uint32_t(message.place));
        if (message.ask == Ask::copy || message.ask == Ask::copy_to_nz)
            serve_copy(message, who);
        else if (message.ask != Ask::quit && message.ask != Ask::fence)
            each_object(
                [&](auto &object, uint8_t number, const TCubeTiling *, bool) {
                    if (number == message.object)
                        keeps = object.service.serve(message, who);
                },
                list...);
        op("act_for", 0);
        receiver.finish(message.ask, keeps);
    }
}

/* Lasts from REGIST_MATMUL_OBJ to the end of its scope. */
template <bool Dual> class Session {
public:
    static constexpr bool has_served = on_cube && !Dual;

    template <typename... List> __aicore__ Session(const __gm__ void *workspace, List &&...list)
    {
        each_object([](auto &object, uint8_t number, const TCubeTiling *tiling,
                       bool) { object.enrol(number, tiling); },
                    list...);
        if constexpr (!Dual) {
            check(workspace);
            if ASCEND_IS_AIC
                serve((uint64_t)workspace, list...);
            else
                sender.open((uint64_t)workspace);
        }
    }

    __aicore__ ~Session()
    {
        if constexpr (on_vector && !Dual)
            sender.close();
    }

private:
    __aicore__ static void check(const __gm__ void *workspace)
    {
        if (!on_950 && !workspace)
            op("trap", Rule::illegal_operand,
               "Matmul needs the system workspace in mixed mode; mark the kernel's parameter "
               "__kfc_workspace__, or call SetSysWorkspace");
        if (!on_950 && 2 * get_block_num() > Mailbox::most_in_gm)
            op("unsupported", "Matmul in mixed mode with more than 32 blocks");
    }
};

template <typename First, typename... Rest>
__aicore__ Session<First::is_dual> session_for(First &, Rest &&...);

template <typename T>
using Mixed =
    std::conditional_t<on_cube && T::config.enableMixDualMaster, DualMaster<T>, Client<T>>;

} // namespace ascsim::mm

namespace AscendC {

template <ASCSIM_MATMUL_PARAMETERS>
class MatmulClient : public ascsim::mm::Mixed<ASCSIM_MATMUL_TRAITS> {
public:
    __aicore__ MatmulClient() {}
};

/* Older kernels call this first. REGIST_MATMUL_OBJ clears the mailboxes, which leaves the modes. */
__aicore__ inline void clearWorkspace(GM_ADDR)
{
    InitSocState();
}

#ifdef ASCENDC_CUBE_ONLY
template <ASCSIM_MATMUL_PARAMETERS>
using Matmul = MatmulImpl<A, B, C, Bias, Config, Callbacks, MATMUL_POLICY>;
#else
template <ASCSIM_MATMUL_PARAMETERS>
using Matmul = MatmulClient<A, B, C, Bias, Config, Callbacks, MATMUL_POLICY>;
#endif

} // namespace AscendC

#if defined(ASCENDC_CUBE_ONLY) && defined(__DAV_VEC__)
#define REGIST_CUBE_OBJ(pipe, workspace, ...) return
#elif defined(ASCENDC_CUBE_ONLY)
#define REGIST_CUBE_OBJ(pipe, workspace, ...) ::ascsim::mm::init_all(__VA_ARGS__)
#else
#define REGIST_CUBE_OBJ(pipe, workspace, ...)                                                \
    decltype(::ascsim::mm::session_for(__VA_ARGS__)) ascsim_session(workspace, __VA_ARGS__); \
    if (ascsim_session.has_served)                                                           \
    return
#endif
#define REGIST_MATMUL_OBJ REGIST_CUBE_OBJ
#define REGIST_MATMUL_OBJ_STATIC REGIST_CUBE_OBJ

#endif
