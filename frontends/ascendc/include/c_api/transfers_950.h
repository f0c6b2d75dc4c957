/* transfers_950.h - the C API's loads and stores in a vector function of the 950. An offset counts
 * elements, or for a mask bytes. */
#ifndef ASCSIM_C_API_TRANSFERS_950_H
#define ASCSIM_C_API_TRANSFERS_950_H

#include "registers_950.h"

using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;

/* An address register follows the loops around it, which ascsim does not. */
using addr_reg = int32_t;
using iter_reg = addr_reg;
ASCSIM_LACKING(asc_update_addr_reg_b8)
ASCSIM_LACKING(asc_update_addr_reg_b16)
ASCSIM_LACKING(asc_update_addr_reg_b32)

namespace ascsim {

/* The same distribution, for elements as wide as the pointer's. */
constexpr vf_dist_t any_width(vf_dist_t dist)
{
    return vf_dist_t(dist & 0xf);
}

} // namespace ascsim

// clang-format off
ASCSIM_C_OP(mem_bar, (vf_barrier_t kind), mem_bar(kind))

/* Aligned accesses. The older names have their version after _postupdate. */

#define ASCSIM_C_LOAD(name, version, dist) \
    ASCSIM_C_OP(name##version, (ASCSIM_C_OUT(T) dst, __ubuf__ U *src, int32_t offset = 0), \
                vlds(dst, src, offset, ascsim::any_width(dist))) \
    ASCSIM_C_OP(name##_postupdate##version, (ASCSIM_C_OUT(T) dst, __ubuf__ U *&src, int32_t offset), \
                vlds(dst, src, offset, ascsim::any_width(dist), POST_UPDATE))
ASCSIM_C_LOAD(loadalign, , NORM)
ASCSIM_C_LOAD(loadalign_upsample, , US_B8)              ASCSIM_C_LOAD(loadalign_downsample, , DS_B8)
ASCSIM_C_LOAD(loadalign_unpack, , UNPK_B8)
ASCSIM_C_LOAD(loadalign_unpack4, , UNPK4_B8)            ASCSIM_C_LOAD(loadalign_unpack, _v2, UNPK4_B8)
ASCSIM_C_LOAD(loadalign_brc_elem, , BRC_B8)             ASCSIM_C_LOAD(loadalign_brc, , BRC_B8)
ASCSIM_C_LOAD(loadalign_brc_datablock, , BLK)           ASCSIM_C_LOAD(loadalign_brc, _v2, BLK)
ASCSIM_C_LOAD(loadalign_brc_elem2datablock, , E2B_B16)  ASCSIM_C_LOAD(loadalign_brc, _v3, E2B_B16)

#define ASCSIM_C_STORE(name, version, dist) \
    ASCSIM_C_OP(name##version, (__ubuf__ U *dst, ASCSIM_C_IN(T) src, int32_t offset, ASCSIM_C_MASK), \
                vsts(src, dst, offset, ascsim::any_width(dist), mask)) \
    ASCSIM_C_OP(name##version, (__ubuf__ U *dst, ASCSIM_C_IN(T) src, ASCSIM_C_MASK), asc_##name##version(dst, src, 0, mask)) \
    ASCSIM_C_OP(name##_postupdate##version, (__ubuf__ U *&dst, ASCSIM_C_IN(T) src, int32_t offset, ASCSIM_C_MASK), \
                vsts(src, dst, offset, ascsim::any_width(dist), mask, POST_UPDATE))
ASCSIM_C_STORE(storealign, , NORM_B8)               ASCSIM_C_STORE(storealign_pack, , PK_B16)
ASCSIM_C_STORE(storealign_pack_quarter, , PK4_B32)  ASCSIM_C_STORE(storealign_pack, _v2, PK4_B32)

ASCSIM_C_OP(storealign_1st, (__ubuf__ U *dst, ASCSIM_C_IN(T) src, int32_t offset = 0),
            vsts(src, dst, offset, ascsim::any_width(ONEPT_B8), pset_b8(PAT_ALL)))
ASCSIM_C_OP(storealign_1st_postupdate, (__ubuf__ U *&dst, ASCSIM_C_IN(T) src, int32_t offset),
            vsts(src, dst, offset, ascsim::any_width(ONEPT_B8), pset_b8(PAT_ALL), POST_UPDATE))
ASCSIM_C_OP(loadalign_deintlv, (ASCSIM_C_OUT(T) even, ASCSIM_C_OUT(T) odd, __ubuf__ U *src, int32_t offset = 0),
            vlds(even, odd, src, offset, ascsim::any_width(DINTLV_B8)))
ASCSIM_C_OP(loadalign_deintlv_postupdate, (ASCSIM_C_OUT(T) even, ASCSIM_C_OUT(T) odd, __ubuf__ U *&src, int32_t offset),
            vlds(even, odd, src, offset, ascsim::any_width(DINTLV_B8), POST_UPDATE))
ASCSIM_C_OP(storealign_intlv, (__ubuf__ U *dst, ASCSIM_C_IN(T) even, ASCSIM_C_IN(T) odd, int32_t offset = 0),
            vsts(even, odd, dst, offset, ascsim::any_width(INTLV_B8), vector_bool()))

/* Of blocks. The vendor's store takes its pointer by value, so the update is lost. */

#define ASCSIM_C_BLOCKS uint16_t block_stride, uint16_t repeat_stride, ASCSIM_C_MASK
#define ASCSIM_C_STRIDES uint32_t(block_stride) << 16 | repeat_stride, mask
ASCSIM_C_OP(loadalign,             (ASCSIM_C_OUT(T) dst, __ubuf__ U *src, ASCSIM_C_BLOCKS),  vsldb(dst, src, ASCSIM_C_STRIDES))
ASCSIM_C_OP(loadalign_postupdate,  (ASCSIM_C_OUT(T) dst, __ubuf__ U *&src, ASCSIM_C_BLOCKS), vsldb(dst, src, ASCSIM_C_STRIDES, POST_UPDATE))
ASCSIM_C_OP(storealign,            (__ubuf__ U *dst, ASCSIM_C_IN(T) src, ASCSIM_C_BLOCKS),   vsstb(src, dst, ASCSIM_C_STRIDES))
ASCSIM_C_OP(storealign_postupdate, (__ubuf__ U *dst, ASCSIM_C_IN(T) src, ASCSIM_C_BLOCKS),   vsstb(src, dst, ASCSIM_C_STRIDES, POST_UPDATE))

/* Of masks */

#define ASCSIM_C_LOAD_MASK(name, dist) \
    ASCSIM_C_OP(name, (vector_bool &dst, __ubuf__ U *src, int32_t offset = 0), plds(dst, (__ubuf__ uint32_t *)src, offset, dist)) \
    ASCSIM_C_OP(name##_postupdate, (vector_bool &dst, __ubuf__ U *&src, int32_t offset), \
                asc_##name(dst, ascsim::step(src, offset, POST_UPDATE)))
#define ASCSIM_C_STORE_MASK(name, dist) \
    ASCSIM_C_OP(name, (__ubuf__ U *dst, const vector_bool &src, int32_t offset = 0), psts(src, (__ubuf__ uint32_t *)dst, offset, dist)) \
    ASCSIM_C_OP(name##_postupdate, (__ubuf__ U *&dst, const vector_bool &src, int32_t offset), \
                asc_##name(ascsim::step(dst, offset, POST_UPDATE), src))
ASCSIM_C_LOAD_MASK(loadalign, NORM)    ASCSIM_C_LOAD_MASK(loadalign_upsample, US)  ASCSIM_C_LOAD_MASK(loadalign_downsample, DS)
ASCSIM_C_STORE_MASK(storealign, NORM)  ASCSIM_C_STORE_MASK(storealign_pack, PK)

/* Unaligned accesses */

ASCSIM_C_OP(loadunalign_pre,        (vector_align &ureg, __ubuf__ U *src, addr_reg offset = 0), vldas(ureg, src + offset))
ASCSIM_C_OP(loadunalign,            (ASCSIM_C_OUT(T) dst, vector_align &ureg, __ubuf__ U *src), vldus(dst, ureg, src))
ASCSIM_C_OP(loadunalign_postupdate, (ASCSIM_C_OUT(T) dst, vector_align &ureg, __ubuf__ U *&src, uint32_t offset),
            vldus(dst, ureg, src, offset, POST_UPDATE))
ASCSIM_C_OP(loadunalign_postupdate, (ASCSIM_C_OUT(T), vector_align &, __ubuf__ U *, addr_reg &, uint32_t),
            ascsim::op("unsupported", "an address register of the C API"))
ASCSIM_C_OP(load, (ASCSIM_C_OUT(T) dst, __ubuf__ U *src), vector_align ureg; vldas(ureg, src), vldus(dst, ureg, src))

ASCSIM_C_OP(storeunalign,            (__ubuf__ U *dst, vector_align &ureg, ASCSIM_C_IN(T) src, uint32_t count),  vstus(ureg, count, src, dst))
ASCSIM_C_OP(storeunalign_postupdate, (__ubuf__ U *&dst, vector_align &ureg, ASCSIM_C_IN(T) src, uint32_t count), vstus(ureg, count, src, dst, POST_UPDATE))
ASCSIM_C_OP(storeunalign_postupdate, (__ubuf__ U *dst, vector_align &ureg, ASCSIM_C_IN(T) src),                  vstur(ureg, src, dst, POST_UPDATE))
ASCSIM_C_OP(storeunalign_postupdate, (__ubuf__ U *&dst, vector_align &ureg, const vector_bool &src),             pstu(ureg, src, dst))
ASCSIM_C_OP(storeunalign_post,            (__ubuf__ U *dst, vector_align &ureg),                  vstar(ureg, dst))
ASCSIM_C_OP(storeunalign_post,            (__ubuf__ U *dst, vector_align &ureg, int32_t offset),  vstas(ureg, dst, offset))
ASCSIM_C_OP(storeunalign_post_postupdate, (__ubuf__ U *&dst, vector_align &ureg, int32_t offset), vstas(ureg, dst, offset, POST_UPDATE))
ASCSIM_C_OP(store, (__ubuf__ U *dst, ASCSIM_C_IN(T) src, uint32_t count = ascsim::register_bytes / sizeof(T)),
            vector_align ureg; vstus(ureg, count, src, dst, POST_UPDATE), vstas(ureg, dst, 0))

/* By index */

ASCSIM_C_OP(gather,           (ASCSIM_C_OUT(T) dst, __ubuf__ U *src, ASCSIM_C_IN(W) index, ASCSIM_C_MASK), vgather2(dst, src, index, mask))
ASCSIM_C_OP(gather_datablock, (ASCSIM_C_OUT(T) dst, __ubuf__ U *src, ASCSIM_C_IN(W) index, ASCSIM_C_MASK), vgatherb(dst, src, index, mask))
ASCSIM_C_OP(gather_datablock, (ASCSIM_C_OUT(T) dst, __ubuf__ U *src, ASCSIM_C_IN(W) index),                vgatherb(dst, src, index, pset_b8(PAT_ALL)))
ASCSIM_C_OP(scatter,          (__ubuf__ U *dst, ASCSIM_C_IN(T) src, ASCSIM_C_IN(W) index, ASCSIM_C_MASK),  vscatter(src, dst, index, mask))
ASCSIM_C_OP(scatter,          (ASCSIM_C_IN(T) src, __ubuf__ U *dst, ASCSIM_C_IN(W) index, ASCSIM_C_MASK),  vscatter(src, dst, index, mask))
// clang-format on

#endif
