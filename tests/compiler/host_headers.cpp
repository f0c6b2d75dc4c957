/* CANN's small host headers, as g++ sees them. */
#include <acl/acl.h>
#include <opdev/bfloat16.h>
#include <opdev/fp16_t.h>
#include <runtime/rt_ffts.h>
#include <securec.h>

#define EXPECT(condition) (condition) || printf("line %d\n", __LINE__)

using op::bfloat16;
using op::fp16_t;

static void numbers()
{
    EXPECT(fp16_t(1.0f).val == 0x3c00 && fp16_t(-2).val == 0xc000 && fp16_t(0.0).val == 0);
    EXPECT(fp16_t(2049).val == 0x6800 && fp16_t(2051).val == 0x6802); /* ties to even */
    EXPECT(fp16_t(65519.0).val == 0x7bff && fp16_t(65520.0).val == 0x7c00);
    EXPECT(fp16_t(0x1p-24).val == 1 && fp16_t(0x1p-25).val == 0 && fp16_t(0x3p-25).val == 2);
    EXPECT(fp16_t(uint16_t(0x3555)) == 0x1.554p-2f && std::isnan((float)fp16_t(NAN)));
    EXPECT(fp16_t(2048) + fp16_t(1) == 2048 && fp16_t(2048) + 1.0f == 2049);
    EXPECT(bfloat16(1.0f).value == 0x3f80 && bfloat16(257).value == 0x4380);
    EXPECT(bfloat16(0x1p-133).value == 1 && bfloat16(-INFINITY).value == 0xff80);
    for (int bits = 0; bits < 0x7c00; bits++)
        EXPECT(fp16_t((float)fp16_t(uint16_t(bits))).val == bits);
}

static void strings()
{
    char text[6] = "hello";
    EXPECT(memcpy_s(text, 4, "12345", 5) == ERANGE_AND_RESET && !text[0] && text[4] == 'o');
    EXPECT(memcpy_s(text, 6, text + 1, 3) == EOVERLAP_AND_RESET);
    EXPECT(strcpy_s(text, 6, "abc") == EOK && strcat_s(text, 6, "de") == EOK);
    EXPECT(strcmp(text, "abcde") == 0 && strcat_s(text, 6, "f") != EOK && !text[0]);
    EXPECT(strcpy_s(text, 6, "abcdef") != EOK && memset_s(nullptr, 1, 0, 1) == EINVAL);
    EXPECT(sprintf_s(text, 6, "%d", 12345) == 5 && sprintf_s(text, 6, "%d", 123456) == -1);
    EXPECT(snprintf_s(text, 6, 2, "%d", 123) == -1 && strcmp(text, "12") == 0);
}

int main()
{
    numbers();
    strings();
    uint64_t address = 0;
    uint32_t size, cores;
    void *same;
    EXPECT(rtSetDevice(0) == RT_ERROR_NONE && rtGetAiCoreCount(&cores) == 0 && cores == 24);
    EXPECT(rtGetC2cCtrlAddr(&address, &size) == 0 && aclrtGetHardwareSyncAddr(&same) == 0);
    EXPECT(address != 0 && address == (uint64_t)same);
    puts("done");
}
