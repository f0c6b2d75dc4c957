/* platform_ascendc.h - what a tiling function may ask about the chip being simulated. */
#ifndef ASCSIM_TILING_PLATFORM_PLATFORM_ASCENDC_H
#define ASCSIM_TILING_PLATFORM_PLATFORM_ASCENDC_H

#include "platform/platform_infos_def.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// clang-format off
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55,
    ASCEND910_95 = ASCEND950, AS31XM1, ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite,
    ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403,
    KIRINX90, KIRIN9030, MC32DM11A, ASCEND350, MC62CM12A = MC62, RESERVED_VERSION = 99999,
};
// clang-format on

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos *info) : info_(info ? *info : fe::PlatFormInfos()) {}

    uint32_t GetCoreNum() const { return info_.GetCoreNum(); }
    uint32_t GetCoreNumAic() const { return info_.GetCoreNumByType("AIC"); }
    uint32_t GetCoreNumAiv() const { return info_.GetCoreNumByType("AIV"); }
    uint32_t GetCoreNumVector() const { return 0; } /* only the 310P has those */

    NpuArch GetCurNpuArch() const { return (NpuArch)info_.ascsim_number("version", "NpuArch"); }
    uint32_t GetVecRegLen() const { return (uint32_t)core_setting("vector_reg_width"); }

    /* An A3 is a 910B here, as it is for the vendor. */
    SocVersion GetSocVersion() const
    {
        return is_a2() ? SocVersion::ASCEND910B : SocVersion::ASCEND950;
    }

    uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
    uint32_t GetResCubeGroupWorkSpaceSize() const { return is_a2() ? 1 << 20 : UINT32_MAX; }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }

    /* The blocks whose vector cores cover the slices; 0 if the chip has too few. */
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const
    {
        if (cubes == 0 || cubes > vectors)
            return slices;
        uint32_t ratio = vectors / cubes, blocks = (slices + ratio - 1) / ratio;
        return ratio == 2 && blocks > cubes ? 0 : blocks;
    }

    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const
    {
        return CalcTschNumBlocks(slices, cubes, vectors);
    }

    void GetCoreMemSize(const CoreMemType &memory, uint64_t &size) const
    {
        info_.GetLocalMemSize((fe::LocalMemType)memory, size);
        if (is_a2() && (memory == CoreMemType::UB || memory == CoreMemType::L1))
            size -= 256; /* for the messages between a Matmul's cores */
        if (memory == CoreMemType::UB)
            size -= reserved_;
        if (memory == CoreMemType::FB || memory == CoreMemType::BT)
            size = core_setting(memory == CoreMemType::FB ? "fb0_size" : "bt_size");
    }

    void GetCoreMemBw(const CoreMemType &memory, uint64_t &rate) const
    {
        info_.GetLocalMemBw((fe::LocalMemType)memory, rate);
    }

    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << (int)size; }

private:
    bool is_a2() const { return GetCurNpuArch() == NpuArch::DAV_2201; }
    uint64_t core_setting(const char *key) const { return info_.ascsim_number("AICoreSpec", key); }

    fe::PlatFormInfos info_;
    uint32_t reserved_ = 0;
};

/* Whichever chip it is asked for, it answers for the one that will run the kernel. */
class PlatformAscendCManager {
public:
    static PlatformAscendC *GetInstance(const char * = nullptr)
    {
        static PlatformAscendC platform(nullptr);
        return &platform;
    }
};

} // namespace platform_ascendc

#endif
