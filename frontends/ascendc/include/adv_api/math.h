/* math.h - the element-wise calls of the high-level API. */
#ifndef ASCSIM_ADV_API_MATH_H
#define ASCSIM_ADV_API_MATH_H

#include "activations.h"
#include "functions.h"
#include "quantization.h"

#if ASCSIM_950
#include "functions_950.h"
#include "quantization_950.h"
#endif

#endif
