/* check.h - for test programs that launch kernels and compare the results with plain loops. */
#ifndef TESTS_ASCENDC_CHECK_H
#define TESTS_ASCENDC_CHECK_H

#include "acl/acl.h"
#include "kernel_operator.h"

#include <stdio.h>

using namespace AscendC;

/* On the device */

template <typename T> __aicore__ inline GlobalTensor<T> global(__gm__ T *address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

template <HardEvent Event> __aicore__ inline void order()
{
    SetFlag<Event>(EVENT_ID0);
    WaitFlag<Event>(EVENT_ID0);
}

/* On the host */

inline int checks, failures;

/* An array in GM whose element i starts as initial(i). */
template <typename T> class Array {
public:
    template <typename Initial>
    Array(int length, Initial initial) : length_(length), host_(new T[length])
    {
        for (int i = 0; i < length; i++)
            host_[i] = T(initial(i));
        aclrtMalloc((void **)&gm, bytes(), ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(gm, bytes(), host_, bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
    }

    Array(const Array &) = delete;

    ~Array()
    {
        aclrtFree(gm);
        delete[] host_;
    }

    /* The tolerance is relative. */
    template <typename Reference>
    void expect(const char *name, Reference reference, double tolerance = 0)
    {
        aclrtSynchronizeDevice();
        aclrtMemcpy(host_, bytes(), gm, bytes(), ACL_MEMCPY_DEVICE_TO_HOST);
        checks++;
        for (int i = 0; i < length_; i++) {
            double got = host_[i], wanted = reference(i);
            if (__builtin_fabs(got - wanted) <= tolerance * __builtin_fabs(wanted))
                continue;
            fprintf(stderr, "%s: element %d is %g, not %g\n", name, i, got, wanted);
            failures++;
            return;
        }
    }

    T *gm;

private:
    size_t bytes() const { return length_ * sizeof(T); }

    int length_;
    T *host_;
};

inline void start_checks()
{
    aclInit(nullptr);
    aclrtSetDevice(0);
}

inline int finish_checks()
{
    aclrtResetDevice(0);
    aclFinalize();
    printf("%d checks, %d failed\n", checks, failures);
    return checks == 0 || failures > 0;
}

#endif
