#include "acl/acl.h"
#include "aclrtlaunch_report.h"

#include <stdio.h>

int main()
{
    int32_t tiling[] = {6, 7}, words[2];
    void *out, *workspace;
    aclrtSetDevice(0);
    aclrtMalloc(&out, sizeof words, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&workspace, 17 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
    uint32_t error = ACLRT_LAUNCH_KERNEL(report)(1, nullptr, out, 0.5f, workspace, &tiling);
    aclrtMemcpy(words, sizeof words, out, sizeof words, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%u %d %d %s\n", error, words[0], words[1], aclrtGetSocName());
}
