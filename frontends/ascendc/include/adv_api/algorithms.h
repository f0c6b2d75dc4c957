/* algorithms.h - the choices of algorithm that the 950's math calls take. The host needs them too.
 */
#ifndef ASCSIM_ADV_API_ALGORITHMS_H
#define ASCSIM_ADV_API_ALGORITHMS_H

#include <stdint.h>

namespace AscendC {

#define ASCSIM_CHOICE(Name, usual, first, second) \
    enum class Name##Algo{first, second};         \
    struct Name##Config {                         \
        Name##Algo algo = Name##Algo::first;      \
    };                                            \
    constexpr Name##Config usual = {};
ASCSIM_CHOICE(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCSIM_CHOICE(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCSIM_CHOICE(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
ASCSIM_CHOICE(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
ASCSIM_CHOICE(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASCSIM_CHOICE(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
#undef ASCSIM_CHOICE

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };

struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};

constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

} // namespace AscendC

#endif
