/* c_types.h - the element types and formats as plain constants, for host and kernel alike. */
#ifndef ASCSIM_GRAPH_C_TYPES_H
#define ASCSIM_GRAPH_C_TYPES_H

#include "lists.h"

#define ASCSIM_ROW(name, number, ...) C_DT_##name = number,
typedef enum { ASCSIM_DATA_TYPES(ASCSIM_ROW) C_DT_MAX } C_DataType;
#undef ASCSIM_ROW

#define ASCSIM_ROW(name) C_FORMAT_##name,
typedef enum { ASCSIM_FORMATS(ASCSIM_ROW) C_FORMAT_END, C_FORMAT_MAX = 0xff } C_Format;
#undef ASCSIM_ROW

#endif
