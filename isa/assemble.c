/* assemble.c - the statements of the assembly language: instructions, labels and blocks. */
#include "base/file.h"
#include "isa/assembler.h"
#include "isa/assembly.h"

#include <inttypes.h>
#include <string.h>

void require_code(const Assembler *a)
{
    if (!a->section)
        parse_error(&a->p, "this comes after .code aiv or .code aic");
}

/* What is emitted next belongs to this line, unless it ends in @N to name a .loc. */
static uint32_t locate(Assembler *a)
{
    Parser *p = &a->p, tail = *p;
    require_code(a);
    while (!at_end(&tail) && !take(&tail, "@"))
        next_is_string(&tail) ? (void)parse_bytes(&tail) : (void)tail.at++;
    uint32_t loc;
    if (!at_end(&tail)) {
        uint64_t number = parse_constant(&tail, a->locs.len);
        loc = number ? a->locs.at[number - 1] : 0;
    } else {
        uint32_t column = (uint32_t)strspn(p->line, " \t") + 1;
        loc =
            builder_loc(p->builder, (Loc){p->path, "", p->line, p->line_number, column, 0, false});
    }
    builder_at(p->builder, loc, a->flags);
    return loc;
}

static Symbol *label_named(Assembler *a, Word name)
{
    Symbol *label = scope_symbol(&a->p, &a->section->labels, name);
    if (label->operand.kind != OPERAND_LABEL)
        label->operand = builder_label(a->p.builder);
    return label;
}

static void define_label(Assembler *a, Word name)
{
    require_code(a);
    Symbol *label = label_named(a, name);
    if (label->defined)
        parse_error(&a->p, "label %s is already defined", label->name);
    label->defined = true;
    builder_place(a->p.builder, label->operand);
}

static Operand parse_operand(Assembler *a, const Insn *insn, const ArgInfo *info)
{
    Parser *p = &a->p;
    Word word = peek_word(p);
    switch (info->kind) {
    case ARG_RESULT:
    case ARG_DATA_OUT:
    case ARG_MASK_OUT:
    case ARG_UNALIGNED:
        return parse_register(p, true);
    case ARG_DATA:
    case ARG_MASK:
        return info->preset == REQUIRED || next_is(p, '%') ? parse_register(p, false)
                                                           : parse_integer(p);
    case ARG_TYPED:
        return parse_typed(p, insn->type);
    case ARG_SOURCE:
        return parse_typed(p, insn->from);
    case ARG_LABEL:
        return label_named(a, parse_word(p, "a label"))->operand;
    case ARG_STRING:
        return builder_string(p->builder, parse_string(p));
    case ARG_CHOICE:
        if (word.len && (word_index(info->unit, word.at, word.len) >= 0 || !find_constant(p, word)))
            return constant(parse_choice(p, info->unit));
        return parse_integer(p);
    default:
        return parse_integer(p);
    }
}

/* The position of the operand that comes next: the one named by "name=", or else `position`. */
static unsigned parse_position(Parser *p, const OpInfo *op, unsigned position)
{
    Parser ahead = *p;
    Word name = peek_word(&ahead);
    ahead.at += name.len;
    if (!name.len || take(&ahead, "==") || !take(&ahead, "=")) {
        if (position >= op->form->count)
            parse_error(p, "%s takes %u operand%s", op->name, op->form->count,
                        plural(op->form->count));
        return position;
    }
    Text names = {.pool = p->pool};
    for (unsigned i = 0; i < op->form->count; i++) {
        if (word_is(name, op->form->args[i].name)) {
            p->at = ahead.at;
            return i;
        }
        text_printf(&names, " %s", op->form->args[i].name);
    }
    p->at = name.at;
    parse_error(p, "%s has no operand %.*s; it has:%s", op->name, (int)name.len, name.at,
                text_string(&names));
}

/* operands = [name "="] operand ("," [name "="] operand)* */
static void parse_operands(Assembler *a, const Insn *insn)
{
    Parser *p = &a->p;
    const OpInfo *op = &ops[insn->op];
    unsigned given = 0;
    for (unsigned i = 0; !at_end(p) && !next_is(p, '@'); i++) {
        if (given)
            expect(p, ",");
        i = parse_position(p, op, i);
        if (given >> i & 1)
            parse_error(p, "operand %s is given twice", op->form->args[i].name);
        given |= 1U << i;
        insn->args[i] = parse_operand(a, insn, &op->form->args[i]);
    }
    for (unsigned i = 0; i < op->form->count; i++) {
        if (given >> i & 1)
            continue;
        if (op->form->args[i].preset == REQUIRED)
            parse_error(p, "%s needs its operand %s", op->name, op->form->args[i].name);
        insn->args[i] = constant((uint64_t)op->form->args[i].preset);
    }
}

static DType parse_suffix(Parser *p, DType otherwise)
{
    if (*p->at != '.')
        return otherwise;
    p->at++;
    Word word = parse_word(p, "a type");
    DType type = dtype_named(word.at, word.len);
    if (type == DT_NONE)
        parse_error(p, "unknown type %.*s", (int)word.len, word.at);
    return type;
}

/* instruction = mnemonic ["." type ["." type]] operands */
static void parse_instruction(Assembler *a, Word mnemonic)
{
    Parser *p = &a->p;
    bool pair = word_is(mnemonic, "flag_pair"); /* set_flag, then wait_flag */
    Operand args[MAX_OPERANDS];
    Insn insn = {.op = pair ? OP_set_flag : op_named(mnemonic.at, mnemonic.len), .args = args};
    if (insn.op == OP_COUNT) {
        p->at = mnemonic.at;
        parse_error(p, "unknown instruction %.*s", (int)mnemonic.len, mnemonic.at);
    }
    insn.type = parse_suffix(p, op_default_type(insn.op));
    insn.from = parse_suffix(p, insn.type);
    locate(a);
    parse_operands(a, &insn);
    builder_emit(p->builder, insn.op, insn.type, insn.from, args, ops[insn.op].form->count);
    if (pair)
        builder_emit(p->builder, OP_wait_flag, insn.type, insn.from, args,
                     ops[insn.op].form->count);
}

/* assignment = register "=" expression */
static void parse_assignment(Assembler *a)
{
    locate(a);
    Operand result = parse_register(&a->p, true);
    expect(&a->p, "=");
    EMIT(a->p.builder, OP_mov, DT_S64, result, parse_integer(&a->p));
}

static bool skipping(const Assembler *a)
{
    return a->blocks.len > 0 && vec_last(&a->blocks)->skipping;
}

static Block *open_block(Assembler *a, int kind)
{
    Block block = {.kind = kind, .line = a->p.line_number};
    block.skipping = block.inert = skipping(a);
    vec_push(a->p.pool, &a->blocks, block);
    return vec_last(&a->blocks);
}

static void branch_unless(Assembler *a, Operand condition, Operand target)
{
    EMIT(a->p.builder, OP_beq, DT_S64, condition, constant(0), target);
}

/* .if expression */
static void open_if(Assembler *a, Block *block)
{
    if (a->section)
        block->loc = locate(a);
    Operand condition = parse_integer(&a->p);
    block->folded = condition.kind == OPERAND_CONSTANT;
    if (block->folded)
        block->skipping = condition.value == 0;
    else
        branch_unless(a, condition, block->end = builder_label(a->p.builder));
}

static void place_top(Assembler *a, Block *block)
{
    block->top = builder_label(a->p.builder);
    builder_place(a->p.builder, block->top);
}

/* .for register "," first "," limit ["," step] */
static void open_for(Assembler *a, Block *block)
{
    Parser *p = &a->p;
    block->loc = locate(a);
    block->counter = parse_register(p, true);
    Operand first = (expect(p, ","), parse_integer(p));
    block->limit = (expect(p, ","), parse_integer(p));
    block->step = take(p, ",") ? parse_integer(p) : constant(1);
    if (block->step.kind == OPERAND_CONSTANT && (int64_t)block->step.value <= 0)
        parse_error(p, "the step must be positive; .while can count down");
    block->end = builder_label(p->builder);
    EMIT(p->builder, OP_mov, DT_S64, block->counter, first);
    EMIT(p->builder, OP_ble, DT_S64, block->limit, block->counter, block->end);
    place_top(a, block);
}

/* .while expression */
static void open_while(Assembler *a, Block *block)
{
    block->loc = locate(a);
    place_top(a, block);
    block->end = builder_label(a->p.builder);
    branch_unless(a, parse_integer(&a->p), block->end);
}

static void open_do(Assembler *a, Block *block)
{
    require_code(a);
    place_top(a, block);
}

/* .vf */
static void open_function(Assembler *a, Block *block)
{
    block->loc = locate(a);
    EMIT(a->p.builder, OP_vf_begin, DT_NONE, block->end = builder_label(a->p.builder));
}

static Block *innermost(Assembler *a, const char *directive, unsigned kinds)
{
    if (a->blocks.len == 0 || !(kinds >> vec_last(&a->blocks)->kind & 1))
        parse_error(&a->p, "%s does not match the open block", directive);
    return vec_last(&a->blocks);
}

static void parse_else(Assembler *a)
{
    Block *block = innermost(a, ".else", 1 << BLOCK_IF);
    if (block->has_else)
        parse_error(&a->p, "this .if already has an .else");
    block->has_else = true;
    if (block->folded)
        block->skipping = !block->skipping;
    if (block->folded || block->inert)
        return;
    Operand otherwise = block->end;
    locate(a);
    EMIT(a->p.builder, OP_jmp, DT_NONE, block->end = builder_label(a->p.builder));
    builder_place(a->p.builder, otherwise);
}

static void parse_end(Assembler *a)
{
    Builder *b = a->p.builder;
    const Block *block = innermost(a, ".end", ~(1U << BLOCK_DO));
    a->blocks.len--;
    if (block->folded || block->inert)
        return;
    builder_at(b, block->loc, a->flags);
    if (block->kind == BLOCK_FOR) {
        EMIT(b, OP_add, DT_S64, block->counter, block->counter, block->step);
        EMIT(b, OP_blt, DT_S64, block->counter, block->limit, block->top);
    } else if (block->kind == BLOCK_WHILE) {
        EMIT(b, OP_jmp, DT_NONE, block->top);
    } else if (block->kind == BLOCK_VF) {
        builder_emit(b, OP_vf_end, DT_NONE, DT_NONE, NULL, 0);
    }
    builder_place(b, block->end);
}

/* .until expression */
static void parse_until(Assembler *a)
{
    const Block *block = innermost(a, ".until", 1 << BLOCK_DO);
    a->blocks.len--;
    if (block->inert)
        return;
    locate(a);
    branch_unless(a, parse_integer(&a->p), block->top);
}

/* Blocks nest also among lines that are being dropped. */
static bool parse_block_directive(Assembler *a, Word name)
{
    static void (*const openers[])(Assembler *, Block *) = {open_if, open_for, open_while, open_do,
                                                            open_function};
    int kind = word_index("if for while do vf", name.at, name.len);
    if (kind >= 0) {
        Block *block = open_block(a, kind);
        if (!block->inert)
            openers[kind](a, block);
    } else if (word_is(name, "else")) {
        parse_else(a);
    } else if (word_is(name, "end")) {
        parse_end(a);
    } else if (word_is(name, "until")) {
        parse_until(a);
    } else {
        return false;
    }
    return true;
}

/* .code ("aic" | "aiv") */
static void open_section(Assembler *a)
{
    CoreKind core = (CoreKind)parse_choice(&a->p, "aic aiv");
    vec_each (block, &a->blocks)
        if (!block->folded)
            parse_error(&a->p, "the block opened on line %" PRIu32 " is still open", block->line);
    a->section = &a->sections[core];
    a->section->opened = true;
    a->p.registers = &a->section->registers;
    builder_begin(a->p.builder, core);
}

/* Returns false if the rest of the line is to be dropped. */
static bool parse_directive(Assembler *a)
{
    Parser *p = &a->p;
    Word name = peek_word(p);
    p->at += name.len;
    bool dropped = skipping(a);
    if (parse_block_directive(a, name) || dropped)
        return !dropped || word_is(name, "else") || word_is(name, "end");
    if (word_is(name, "loc"))
        return false;
    if (word_is(name, "code")) {
        open_section(a);
    } else if (!parse_declaration(a, name)) {
        p->at = name.at;
        parse_error(p, "unknown directive .%.*s", (int)name.len, name.at);
    }
    return true;
}

static void expect_end(Parser *p)
{
    if (!at_end(p))
        parse_error(p, "expected the end of the line");
}

/* line = directive | (label ":")* [instruction | assignment] ["@" number] */
static void parse_line(Assembler *a)
{
    Parser *p = &a->p;
    if (take(p, ".")) {
        if (!parse_directive(a))
            return;
    } else if (skipping(a)) {
        return;
    } else {
        Word word = peek_word(p);
        for (; word.len && word.at[word.len] == ':'; word = peek_word(p)) {
            define_label(a, word);
            p->at += word.len + 1;
        }
        if (next_is(p, '%'))
            parse_assignment(a);
        else if (!at_end(p))
            parse_instruction(a, parse_word(p, "an instruction"));
    }
    if (take(p, "@"))
        parse_constant(p, a->locs.len);
    expect_end(p);
}

static void parse_if_loc(Assembler *a)
{
    if (take(&a->p, ".") && word_is(peek_word(&a->p), "loc")) {
        a->p.at += strlen("loc");
        parse_loc(a);
        expect_end(&a->p);
    }
}

static void for_each_line(Assembler *a, const Strings *lines, void (*parse)(Assembler *))
{
    for (size_t i = 0; i < lines->len; i++) {
        a->p.line = a->p.at = lines->at[i];
        a->p.line_number = (uint32_t)i + 1;
        parse(a);
    }
}

static bool any_mentions(const Strings *lines, Word name)
{
    vec_each (line, lines)
        if (mentions(*line, name))
            return true;
    return false;
}

static void override(Assembler *a, const char *define, const Strings *lines)
{
    Parser *p = &a->p;
    p->line = p->at = define;
    Word name = parse_word(p, "NAME or NAME=VALUE");
    if (!any_mentions(lines, name)) /* a misspelling would check another kernel than was meant */
        parse_error(p, "%s has no such name", p->path);
    Value value = take(p, "=") ? parse_expression(p) : (Value){constant(1), AS_INTEGER, 0};
    if (!at_end(p))
        parse_error(p, "expected NAME or NAME=VALUE");
    if (!map_find(&a->overridden, name.at, name.len))
        define_constant(p, name, value);
    map_slot(&a->overridden, name.at, name.len);
}

static void check_defined(const Assembler *a, const Scope *scope, const char *sigil,
                          const char *verb)
{
    vec_each (symbol, &scope->all)
        if (!symbol->defined)
            fail(ASC_BAD_INPUT, "%s:%" PRIu32 ": %s%s is never %s", a->p.path, symbol->first_line,
                 sigil, symbol->name, verb);
}

static void check_complete(Assembler *a)
{
    if (a->blocks.len > 0)
        fail(ASC_BAD_INPUT, "%s:%" PRIu32 ": this block is never closed", a->p.path,
             vec_last(&a->blocks)->line);
    if (!a->section)
        fail(ASC_BAD_INPUT, "%s: there is no .code aiv or .code aic, so no kernel", a->p.path);
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        check_defined(a, &a->sections[core].registers, "register %", "written");
        check_defined(a, &a->sections[core].labels, "label ", "defined");
    }
    bool cube = a->sections[CORE_AIC].opened, vector = a->sections[CORE_AIV].opened;
    if (!a->has_kind)
        a->kernel->kind = cube && vector ? KERNEL_MIX_1_2 : cube ? KERNEL_AIC : KERNEL_AIV;
}

Kernel *assemble(Pool *pool, Bytes source, const char *path, const Strings *defines)
{
    Pool *scope = pool_new(pool);
    const char *stem = path_basename(path);
    Builder *builder = builder_new(pool, pool_copy(scope, stem, strcspn(stem, ".")), &family_a2);
    Assembler a = {
        .p = {.pool = scope, .builder = builder, .path = path, .constant_numbers.pool = scope},
        .kernel = builder_kernel(builder),
        .overridden.pool = scope,
        .flags = INSN_TENSOR_API,
    };
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        a.sections[core].registers.numbers.pool = a.sections[core].labels.numbers.pool = scope;

    Strings lines = split_lines(scope, source, path);
    for (size_t i = defines ? defines->len : 0; i-- > 0;) /* backwards, so that the last wins */
        override(&a, defines->at[i], &lines);
    for_each_line(&a, &lines, parse_if_loc); /* the table stands last, where it is not in the way */
    for_each_line(&a, &lines, parse_line);
    check_complete(&a);
    pool_free(scope);
    return builder_finish(builder, path);
}
