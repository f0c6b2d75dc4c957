#include "isa/modes.h"

uint64_t *modes_register(Modes *modes, Opcode op)
{
    // clang-format off
    switch (op) {
    case OP_set_deqscale:             return &modes->deqscale;
    case OP_set_mov_pad_val:          return &modes->mov_pad_val;
    case OP_set_nd_para:
    case OP_set_loop3_para:           return &modes->nd_para;
    case OP_set_quant_pre:            return &modes->quant_pre;
    case OP_set_fpc:                  return &modes->fpc;
    case OP_set_channel_para:         return &modes->channel_para;
    case OP_set_mte2_nz_para:         return &modes->nz_para;
    case OP_set_fmatrix:              return &modes->fmatrix[0];
    case OP_set_fmatrix_b:            return &modes->fmatrix[1];
    case OP_set_padding:              return &modes->padding;
    case OP_set_l3d_rpt:              return &modes->l3d_rpt;
    case OP_set_l1_3d_size:           return &modes->l1_3d_size;
    case OP_set_st_atomic_cfg:        return &modes->st_atomic_cfg;
    case OP_set_loop0_stride_nddma:   return &modes->lattice_stride[0];
    case OP_set_loop1_stride_nddma:   return &modes->lattice_stride[1];
    case OP_set_loop2_stride_nddma:   return &modes->lattice_stride[2];
    case OP_set_loop3_stride_nddma:   return &modes->lattice_stride[3];
    case OP_set_loop4_stride_nddma:   return &modes->lattice_stride[4];
    case OP_set_pad_cnt_nddma:        return &modes->lattice_pads;
    case OP_set_pad_val_nddma:        return &modes->lattice_pad_val;
    case OP_set_loop_size_outtoub:    return &modes->loop_to_ub.size;
    case OP_set_loop1_stride_outtoub: return &modes->loop_to_ub.stride[0];
    case OP_set_loop2_stride_outtoub: return &modes->loop_to_ub.stride[1];
    case OP_set_loop_size_outtol1:    return &modes->loop_to_l1.size;
    case OP_set_loop1_stride_outtol1: return &modes->loop_to_l1.stride[0];
    case OP_set_loop2_stride_outtol1: return &modes->loop_to_l1.stride[1];
    case OP_set_loop_size_ubtoout:    return &modes->loop_to_gm.size;
    case OP_set_loop1_stride_ubtoout: return &modes->loop_to_gm.stride[0];
    case OP_set_loop2_stride_ubtoout: return &modes->loop_to_gm.stride[1];
    default:                          return NULL;
    }
    // clang-format on
}
