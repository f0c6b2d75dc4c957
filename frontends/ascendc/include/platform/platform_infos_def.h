/* platform_infos_def.h - the chip being simulated, as the vendor's configuration files put it. */
#ifndef ASCSIM_PLATFORM_PLATFORM_INFOS_DEF_H
#define ASCSIM_PLATFORM_PLATFORM_INFOS_DEF_H

#include <cstdint>
#include <cstdlib>
#include <string>

/* In the host library. Returns false if the chip has no such setting. */
extern "C" bool aclsimGetSetting(const char *section, const char *key, char *value, size_t size);

// clang-format off
enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_2002 = 2002, DAV_2102 = 2102, DAV_2201 = 2201, DAV_3002 = 3002,
    DAV_3003 = 3003, DAV_3004 = 3004, DAV_3102 = 3102, DAV_3113 = 3113, DAV_3505 = 3505,
    DAV_3510 = 3510, DAV_5102 = 5102, DAV_RESV = 0xFFFF,
};
// clang-format on

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    bool Init() { return true; }

    bool GetPlatformRes(const std::string &section, const std::string &key,
                        std::string &value) const
    {
        char text[64];
        if (!aclsimGetSetting(section.c_str(), key.c_str(), text, sizeof text))
            return false;
        value = text;
        return true;
    }

    bool GetPlatformResWithLock(const std::string &section, const std::string &key,
                                std::string &value) const
    {
        return GetPlatformRes(section, key, value);
    }

    uint32_t GetCoreNum() const { return cores_ ? cores_ : GetCoreNumByType("AIV"); }
    uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
    void SetCoreNum(uint32_t cores) { cores_ = cores; }
    void SetCoreNumByCoreType(const std::string &type) { cores_ = GetCoreNumByType(type); }

    uint32_t GetCoreNumByType(const std::string &type) const
    {
        bool is_vector = type == "VectorCore" || type == "AIV";
        return (uint32_t)ascsim_number("SoCInfo", is_vector ? "vector_core_cnt" : "ai_core_cnt");
    }

    void GetLocalMemSize(LocalMemType memory, uint64_t &size) const
    {
        static const char *const keys[] = {"l0_a_size", "l0_b_size", "l0_c_size",  "l1_size",
                                           "l2_size",   "ub_size",   "memory_size"};
        bool is_shared = memory == LocalMemType::L2 || memory == LocalMemType::HBM;
        size = memory < LocalMemType::RESERVED
                   ? ascsim_number(is_shared ? "SoCInfo" : "AICoreSpec", keys[(int)memory])
                   : 0;
    }

    void GetLocalMemBw(LocalMemType memory, uint64_t &rate) const
    {
        rate = memory == LocalMemType::L2    ? ascsim_number("AICoreMemoryRates", "l2_rate")
               : memory == LocalMemType::HBM ? ascsim_number("AICoreMemoryRates", "ddr_rate")
                                             : 0;
    }

    /* 0 if there is no such setting. */
    static uint64_t ascsim_number(const char *section, const char *key)
    {
        char text[64];
        return aclsimGetSetting(section, key, text, sizeof text) ? strtoull(text, nullptr, 10) : 0;
    }

private:
    uint32_t cores_ = 0;
};

} // namespace fe

#endif
