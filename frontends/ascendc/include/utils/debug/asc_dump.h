/* asc_dump.h - DumpTensor for plain pointers. */
#ifndef ASCSIM_UTILS_DEBUG_ASC_DUMP_H
#define ASCSIM_UTILS_DEBUG_ASC_DUMP_H

#include "../../basic_api/print.h"

#define ASCSIM_DUMP(name, Space, memory)                                                \
    template <typename T>                                                               \
    __aicore__ inline void name(Space T *elements, uint32_t desc, uint32_t count)       \
    {                                                                                   \
        ascsim::dump<T>(AscendC::Hardware::memory, (uint64_t)elements, desc, count, 0); \
    }
ASCSIM_DUMP(asc_dump_gm, __gm__, GM)
ASCSIM_DUMP(asc_dump_ubuf, __ubuf__, UB)
ASCSIM_DUMP(asc_dump_l1buf, __cbuf__, L1)
ASCSIM_DUMP(asc_dump_cbuf, __cc__, L0C)
ASCSIM_DUMP(asc_dump, __gm__, GM)
ASCSIM_DUMP(asc_dump, __ubuf__, UB)
ASCSIM_DUMP(asc_dump, __cbuf__, L1)
ASCSIM_DUMP(asc_dump, __cc__, L0C)
ASCSIM_DUMP(asc_dump, __biasbuf__, BIAS)
ASCSIM_DUMP(asc_dump, __fbuf__, FIXBUF)
#undef ASCSIM_DUMP

#endif
