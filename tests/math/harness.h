/* harness.h - runs one call on tensors from the host, in scratch memory of a given size. */
#ifndef TESTS_MATH_HARNESS_H
#define TESTS_MATH_HARNESS_H

#include "acl/acl.h"
#include "kernel_operator.h"
#include "tiling/tiling_api.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <vector>

using namespace AscendC;

enum { ROOM = 8192, UNTOUCHED = 0x5a }; /* the bytes of each tensor, and what dst starts as */

/* On the device */

struct Tensors {
    LocalTensor<uint8_t> all[4], tmp; /* dst and three sources */

    template <typename T> __aicore__ LocalTensor<T> get(int which, uint32_t count) const
    {
        LocalTensor<T> tensor = all[which].ReinterpretCast<T>();
        tensor.SetSize(count);
        return tensor;
    }
};

/* The call finds a mask that it must not rely on. */
template <typename Call> __aicore__ inline void around(GM_ADDR data, uint32_t scratch, Call call)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[5];
    GlobalTensor<uint8_t> gm;
    gm.SetGlobalBuffer(data);
    Tensors t;
    for (int i = 0; i < 4; i++) {
        pipe.InitBuffer(buffers[i], ROOM);
        t.all[i] = buffers[i].Get<uint8_t>();
        DataCopy(t.all[i], gm[i * ROOM], ROOM);
    }
    pipe.InitBuffer(buffers[4], scratch);
    t.tmp = buffers[4].Get<uint8_t>();
    PipeBarrier<PIPE_ALL>();
    SetVectorMask<half>(0, 1);
    call(t);
    ResetMask();
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm, t.all[0], ROOM);
}

/* On the host */

inline int checks, failures;

class Trial {
public:
    Trial() : bytes_(4 * ROOM) { aclrtMalloc((void **)&gm_, 4 * ROOM, ACL_MEM_MALLOC_HUGE_FIRST); }
    ~Trial() { aclrtFree(gm_); }

    template <typename T> T *at(int which) { return (T *)&bytes_[which * ROOM]; }

    template <typename T, typename Value> T *fill(int which, Value value)
    {
        for (int i = 0; i < ROOM / int(sizeof(T)); i++)
            at<T>(which)[i] = T(value(i));
        return at<T>(which);
    }

    template <typename Launch> void run(Launch launch)
    {
        memset(bytes_.data(), UNTOUCHED, ROOM);
        aclrtMemcpy(gm_, 4 * ROOM, bytes_.data(), 4 * ROOM, ACL_MEMCPY_HOST_TO_DEVICE);
        launch(gm_);
        aclrtSynchronizeDevice();
        aclrtMemcpy(bytes_.data(), ROOM, gm_, ROOM, ACL_MEMCPY_DEVICE_TO_HOST);
    }

    /* The error is relative to the result, or to `floor` if that is more. What follows the `count`
     * results must be untouched. */
    template <typename T, typename Reference>
    void expect(const char *name, int count, Reference reference, double bound = 0,
                double floor = 0)
    {
        double worst = 0;
        int where = 0;
        for (int i = 0; i < count; i++) {
            double got = double(at<T>(0)[i]), wanted = double(reference(i));
            bool same = got == wanted || (isnan(got) && isnan(wanted)) ||
                        (isinf(got) && got == double(T(wanted)));
            double error = same ? 0 : fabs(got - wanted) / fmax(fabs(wanted), floor);
            if (!(error <= worst))
                worst = isnan(error) ? INFINITY : error, where = i;
        }
        bool is_tidy = true;
        for (size_t i = count * sizeof(T); i < ROOM; i++)
            is_tidy = is_tidy && bytes_[i] == UNTOUCHED;
        checks++;
        printf("%s, %zu bytes: %.2g\n", name, sizeof(T), worst);
        if (worst <= bound && is_tidy)
            return;
        failures++;
        fprintf(stderr, "%s, %zu bytes: element %d is %.9g, not %.9g%s\n", name, sizeof(T), where,
                double(at<T>(0)[where]), double(reference(where)), is_tidy ? "" : "; overrun");
    }

private:
    std::vector<uint8_t> bytes_;
    uint8_t *gm_;
};

/* From 0 up to 1, in no order. */
inline double scattered(int i)
{
    return fmod(i * 0.6180339887498949, 1);
}

template <typename Checks> int run_checks(Checks all)
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    all();
    aclrtResetDevice(0);
    aclFinalize();
    printf("%d checks, %d failed\n", checks, failures);
    return checks == 0 || failures > 0;
}

#endif
