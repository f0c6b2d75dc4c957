/* data_format.h - the layouts of a tensor, which kernels and the host's tiling code both name. */
#ifndef ASCSIM_KERNEL_TILING_DATA_FORMAT_H
#define ASCSIM_KERNEL_TILING_DATA_FORMAT_H

#include <stdint.h>

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

} // namespace AscendC

#endif
