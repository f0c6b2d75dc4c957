/* Compiles its kernels while it runs, and launches them from a graph that spans two streams. */
#include <acl/acl.h>
#include <acl/acl_rt_compile.h>
#include <stdio.h>
#include <string.h>

#define EXPECT(condition) (void)((condition) || printf("line %d\n", __LINE__))
#define OK(call) EXPECT((call) == ACL_SUCCESS)

static const char *source = R"(#include "kernel_operator.h"
#include "step.h"
template <int Index> __global__ __vector__ void add(int *x, int n) { x[Index] += n * STEP; }
extern "C" {
__global__ __vector__ void fails();
}
__global__ __vector__ void fails() { ascendc_assert(false); }
)";
static const char *header = "#define STEP 1\n", *name = "step.h", *option = "--npu-arch=dav-2201";

static void refuse_a_typo()
{
    aclrtcProg program;
    size_t size = 0;
    static char log[1000];
    OK(aclrtcCreateProg(&program, "int x = typo;", "bad", 0, nullptr, nullptr));
    EXPECT(aclrtcCompileProg(program, 1, &option) == 176003);
    OK(aclrtcGetCompileLogSize(program, &size));
    EXPECT(size < sizeof log && !aclrtcGetCompileLog(program, log) && strstr(log, "'typo'"));
    EXPECT(aclrtcGetBinDataSize(program, &size) != ACL_SUCCESS);
    OK(aclrtcDestroyProg(&program));
}

static aclrtFuncHandle first, second, fails;

static void compile()
{
    aclrtcProg program;
    aclrtBinHandle binary;
    size_t size = 0;
    const char *symbol;
    OK(aclrtcCreateProg(&program, source, "sums", 1, &header, &name));
    OK(aclrtcAddNameExpr(program, "add<1>"));
    OK(aclrtcAddNameExpr(program, "add<0>"));
    OK(aclrtcCompileProg(program, 1, &option));
    OK(aclrtcGetBinDataSize(program, &size));
    char *data = new char[size];
    OK(aclrtcGetBinData(program, data));
    OK(aclrtBinaryLoadFromData(data, size, nullptr, &binary));
    delete[] data;
    OK(aclrtcGetLoweredName(program, "add<0>", &symbol));
    OK(aclrtBinaryGetFunction(binary, symbol, &first));
    OK(aclrtcGetLoweredName(program, "add<1>", &symbol));
    OK(aclrtBinaryGetFunction(binary, symbol, &second));
    OK(aclrtBinaryGetFunction(binary, "fails", &fails));
    EXPECT(aclrtcGetLoweredName(program, "add<2>", &symbol) == 176007);
    OK(aclrtcDestroyProg(&program));
}

int main()
{
    aclrtStream stream, other;
    aclrtEvent event;
    aclmdlRI graph;
    int *x, n = 4, host[2] = {};
    void *args[] = {&x, &n};
    OK(aclrtSetDevice(0));
    refuse_a_typo();
    compile();
    OK(aclrtCreateStream(&stream) || aclrtCreateStream(&other) || aclrtCreateEvent(&event));
    OK(aclrtMalloc((void **)&x, 8, ACL_MEM_MALLOC_HUGE_FIRST) || aclrtMemset(x, 8, 0, 8));

    OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
    OK(aclrtLaunchKernelWithArgsArray(first, 1, stream, nullptr, args));
    OK(aclrtRecordEvent(event, stream) || aclrtStreamWaitEvent(other, event));
    n = 1;
    OK(aclrtLaunchKernelWithArgsArray(second, 1, other, nullptr, args));
    OK(aclrtMemcpyAsync(host, 8, x, 8, ACL_MEMCPY_DEVICE_TO_HOST, other));
    OK(aclrtRecordEvent(event, other) || aclrtStreamWaitEvent(stream, event));
    EXPECT(aclrtSynchronizeStream(stream) == ACL_ERROR_RT_STREAM_CAPTURED);
    OK(aclmdlRICaptureEnd(stream, &graph));
    printf("%d %d\n", host[0], host[1]);

    n = 3;
    OK(aclrtLaunchKernelWithArgsArray(first, 1, other, nullptr, args));
    OK(aclrtMemcpy(host, 8, x, 8, ACL_MEMCPY_DEVICE_TO_HOST));
    printf("%d %d\n", host[0], host[1]);
    OK(aclmdlRIExecuteAsync(graph, stream) || aclmdlRIExecuteAsync(graph, stream));
    OK(aclrtSynchronizeStream(stream));
    printf("%d %d\n", host[0], host[1]);

    OK(aclmdlRIDebugJsonPrint(graph, "graph.json", 0) || aclmdlRIDestroy(graph));
    OK(aclrtLaunchKernelWithArgsArray(fails, 1, nullptr, nullptr, nullptr));
}
