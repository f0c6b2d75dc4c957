#include "frontends/lib/row_routines.h"

#define ROW(name, Operands) {#name, sizeof(Operands) / sizeof(Operand), write_##name, 0}
#define REDUCE(name, op) {name, sizeof(ReduceOperands) / sizeof(Operand), write_reduce, op}

const Routine row_routines[] = {
    ROW(softmax, FlashOperands),
    ROW(shifted_softmax, ShiftedOperands),
    ROW(simple_softmax, SimpleSoftmaxOperands),
    ROW(softmax_gradient, SoftmaxGradientOperands),
    ROW(rms_norm, NormOperands),
    ROW(layer_norm, NormOperands),
    ROW(normalize, NormOperands),
    ROW(norm_gradient, NormGradientOperands),
    ROW(welford_update, WelfordUpdateOperands),
    ROW(welford_final, WelfordFinalOperands),
    ROW(batch_norm, BatchNormOperands),
    ROW(group_norm, GroupNormOperands),
    ROW(weight_gradient, WeightGradientOperands),
    REDUCE("reduce_sum", OP_vadd),
    REDUCE("reduce_product", OP_vmul),
    REDUCE("reduce_max", OP_vmax),
    REDUCE("reduce_min", OP_vmin),
    ROW(sum, ReduceOperands),
    ROW(xor_sum, XorSumOperands),
    ROW(running_sum, ReduceOperands),
    ROW(move, MoveOperands),
    ROW(broadcast, BroadcastOperands),
    ROW(pad, PadOperands),
    ROW(unpad, PlainOperands),
    ROW(transpose, PlainOperands),
    ROW(fill, FillOperands),
    ROW(progression, ProgressionOperands),
    ROW(filter, FilterOperands),
    ROW(top, RankOperands),
    ROW(rank, RankOperands),
    {0},
};
