/* math.h - the element-wise calls of the high-level API. */
#ifndef ASCSIM_ADV_API_MATH_H
#define ASCSIM_ADV_API_MATH_H

#include "scratch.h"

#endif
