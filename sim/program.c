#include "sim/program.h"

#include "base/map.h"
#include "sim/flow.h"

static Quick quick_for_integers(const Insn *insn)
{
    static const uint8_t quick[OP_COUNT][2] = {
        /* unsigned, signed */
        [OP_add] = {QUICK_ADD, QUICK_ADD},  [OP_sub] = {QUICK_SUB, QUICK_SUB},
        [OP_mul] = {QUICK_MUL, QUICK_MUL},  [OP_and] = {QUICK_AND, QUICK_AND},
        [OP_or] = {QUICK_OR, QUICK_OR},     [OP_xor] = {QUICK_XOR, QUICK_XOR},
        [OP_shl] = {QUICK_SHL, QUICK_SHL},  [OP_shr] = {QUICK_SHR, QUICK_SAR},
        [OP_seq] = {QUICK_SEQ, QUICK_SEQ},  [OP_sne] = {QUICK_SNE, QUICK_SNE},
        [OP_slt] = {QUICK_SLTU, QUICK_SLT}, [OP_beq] = {QUICK_BEQ, QUICK_BEQ},
        [OP_bne] = {QUICK_BNE, QUICK_BNE},  [OP_blt] = {QUICK_BLTU, QUICK_BLT},
        [OP_ble] = {QUICK_BLEU, QUICK_BLE},
    };
    bool is_signed = dtypes[insn->from].class == CLASS_SIGNED;
    if (insn->op == OP_cvt)
        return is_signed ? QUICK_SEXT : QUICK_MOV;
    return quick[insn->op][is_signed];
}

static Quick quick_for(const Insn *insn)
{
    static const uint8_t any_type[OP_COUNT] = {[OP_mov] = QUICK_MOV,
                                               [OP_sel] = QUICK_SEL,
                                               [OP_jmp] = QUICK_JMP,
                                               [OP_ld] = QUICK_LD,
                                               [OP_st] = QUICK_ST};
    Quick quick = any_type[insn->op];
    if (!quick && !dtype_is_float(insn->type) && !dtype_is_float(insn->from))
        quick = quick_for_integers(insn);
    return !quick && ops[insn->op].group == GROUP_ARITHMETIC ? QUICK_ALU : quick;
}

static bool has_open_choice(const Insn *insn)
{
    const OpInfo *op = &ops[insn->op];
    int length;
    for (unsigned i = 0; op->group != GROUP_PIPE && i < op->form->count; i++)
        if (op->form->args[i].kind == ARG_CHOICE &&
            (insn->args[i].kind != OPERAND_CONSTANT ||
             !word_at(op->form->args[i].unit, insn->args[i].value, &length)))
            return true;
    return false;
}

static uint32_t slot_for(Program *program, Map *slots, Operand operand)
{
    if (operand.kind != OPERAND_CONSTANT)
        return (uint32_t)operand.value;
    uint64_t *number = map_slot(slots, &operand.value, sizeof operand.value);
    if (!*number) {
        vec_push(slots->pool, &program->constants, operand.value);
        *number = program->constants.len;
    }
    return program->registers + (uint32_t)*number - 1;
}

void program_prepare(Program *program, Pool *pool, const Code *code)
{
    *program = (Program){
        .insns = code->insns.at,
        .steps = NEW_ARRAY(pool, Step, code->insns.len),
        .length = (uint32_t)code->insns.len,
        .registers = code->registers,
    };
    Map slots = {.pool = pool};
    for (uint32_t pc = 0; pc < program->length; pc++) {
        const Insn *insn = &program->insns[pc];
        Step *step = &program->steps[pc];
        step->has_open_choice = has_open_choice(insn);
        step->quick = step->has_open_choice ? QUICK_NONE : quick_for(insn);
        step->unused_bits = (64 - dtypes[insn->type].bits) % 64;
        step->unused_source_bits = (64 - dtypes[insn->from].bits) % 64;
        step->mask = UINT64_MAX >> (step->quick == QUICK_MOV
                                        ? MAX(step->unused_bits, step->unused_source_bits)
                                        : step->unused_bits);
        for (unsigned i = 0; i < ops[insn->op].form->count; i++)
            step->slot[i] = slot_for(program, &slots, insn->args[i]);
    }
    flow_find_polls(program, pool);
}
