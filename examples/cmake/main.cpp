#include "acl/acl.h"
#include "scale.h"

#include <stdio.h>

enum { TILES = 4, LENGTH = TILES * TILE };

int main()
{
    static float x[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        x[i] = i;

    float *device;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtMalloc((void **)&device, sizeof x, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(device, sizeof x, x, sizeof x, ACL_MEMCPY_HOST_TO_DEVICE);
    launch_scale(device, TILES, 3, nullptr);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(x, sizeof x, device, sizeof x, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(device);

    int right = 0;
    for (int i = 0; i < LENGTH; i++)
        right += x[i] == 3 * i;
    printf("%d of %d products are right on %s\n", right, LENGTH, aclrtGetSocName());
    aclrtResetDevice(0);
    aclFinalize();
    return right != LENGTH;
}
