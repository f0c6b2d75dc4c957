/* disassemble.c - prints a kernel as assembly. */
#include "isa/assembly.h"
#include "isa/number.h"
#include "isa/parser.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOC_COLUMN = 64, DATA_PER_LINE = 32 };

typedef struct {
    Text *out;
    const Kernel *kernel;
    bool *param_is_symbol, *buffer_is_symbol;
    uint32_t *labels; /* by instruction, from 1; numbered in order, so that a diff stays small */
} Printer;

static void print_string(Text *out, const char *string)
{
    Text clean = {.pool = out->pool};
    text_put_clean(&clean, string);
    bool printable = strcmp(text_string(&clean), string) == 0;
    pool_release(clean.at);
    text_puts(out, "\"");
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c == '"' || *c == '\\')
            text_printf(out, "\\%c", *c);
        else if (!printable && (*c < ' ' || *c > '~'))
            text_printf(out, "\\x%02x", *c);
        else
            text_append(out, c, 1);
    }
    text_puts(out, "\"");
}

static void print_bytes(Text *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    text_puts(out, "x\"");
    for (size_t i = 0; i < size; i++)
        text_append(out, (char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
    text_puts(out, "\"");
}

static void print_name(Text *out, const char *name, bool is_symbol)
{
    if (is_symbol)
        text_puts(out, name);
    else
        print_string(out, name);
}

static void print_word(Text *out, const char *words, uint64_t index)
{
    int length;
    const char *word = word_at(words, index, &length);
    if (word)
        text_printf(out, "%.*s", length, word);
    else
        text_printf(out, "%" PRIu64, index);
}

/* The shortest decimal that reads back as the same bits, if there is one. */
static bool print_float(Text *out, DType type, uint64_t bits)
{
    double value = number_to_double(type, bits);
    for (int digits = 1; digits <= 17 && isfinite(value); digits++) {
        char text[40];
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (number_from_double(type, strtod(text, NULL), ROUND_RINT) == bits) {
            text_printf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
            return true;
        }
    }
    return false;
}

static bool print_buffer_address(const Printer *p, uint64_t address)
{
    uint32_t handle = local_handle(address);
    if (handle == 0 || handle > p->kernel->buffers.len || !p->buffer_is_symbol[handle - 1])
        return false;
    const Buffer *buffer = &p->kernel->buffers.at[handle - 1];
    text_puts(p->out, buffer->name);
    if (local_offset(address) != buffer->offset)
        text_printf(p->out, "%+" PRId64, local_offset(address) - buffer->offset);
    return true;
}

static void print_constant(const Printer *p, DType type, uint64_t value)
{
    bool is_float = dtype_is_float(type);
    if (is_float ? print_float(p->out, type, value) : print_buffer_address(p, value))
        return;
    if (!is_float && (int64_t)value > -(1 << 24) && (int64_t)value < 1 << 24)
        text_printf(p->out, "%" PRId64, (int64_t)value);
    else
        text_printf(p->out, "0x%" PRIx64, value);
}

static void print_operand(const Printer *p, const Insn *insn, const ArgInfo *info, Operand arg)
{
    if (arg.kind == OPERAND_LABEL)
        text_printf(p->out, "L%" PRIu32, p->labels[arg.value]);
    else if (arg.kind == OPERAND_STRING)
        print_string(p->out, p->kernel->strings.at[arg.value]);
    else if (arg.kind == OPERAND_REGISTER && arg.value < p->kernel->params.len &&
             p->param_is_symbol[arg.value])
        text_printf(p->out, "%%%s", p->kernel->params.at[arg.value].name);
    else if (arg.kind == OPERAND_REGISTER)
        text_printf(p->out, "%%%" PRIu64, arg.value);
    else if (info->kind == ARG_CHOICE)
        print_word(p->out, info->unit, arg.value);
    else
        print_constant(p,
                       info->kind == ARG_TYPED    ? insn->type
                       : info->kind == ARG_SOURCE ? insn->from
                                                  : DT_NONE,
                       arg.value);
}

static void print_insn(const Printer *p, const Insn *insn)
{
    const OpInfo *op = &ops[insn->op];
    size_t start = p->out->len;
    text_printf(p->out, "    %s", op->name);
    if (insn->type != op_default_type(insn->op) || insn->from != insn->type)
        text_printf(p->out, ".%s", dtypes[insn->type].name);
    if (insn->from != insn->type)
        text_printf(p->out, ".%s", dtypes[insn->from].name);

    const char *separator = " ";
    bool by_name = false;
    for (unsigned i = 0; i < op->form->count; i++) {
        const ArgInfo *info = &op->form->args[i];
        Operand arg = insn->args[i];
        bool optional = info->preset != REQUIRED;
        by_name |= optional || info->kind == ARG_FIELD;
        if (optional && arg.kind == OPERAND_CONSTANT && arg.value == (uint64_t)info->preset)
            continue;
        text_printf(p->out, "%s%s%s", separator, by_name ? info->name : "", by_name ? "=" : "");
        print_operand(p, insn, info, arg);
        separator = ", ";
    }
    int padding = LOC_COLUMN - (int)MIN(p->out->len - start, LOC_COLUMN);
    text_printf(p->out, "%*s @%" PRIu32 "\n", padding, "", insn->loc);
}

static void print_source_line(Text *out, const Loc *loc)
{
    text_puts(out, "    ; ");
    text_put_clean(out, loc->file);
    text_printf(out, ":%" PRIu32 ": ", loc->line);
    text_put_clean(out, loc->text + strspn(loc->text, " \t"));
    text_puts(out, "\n");
}

static void print_private(Text *out, const Code *code)
{
    if (code->private_size > 0)
        text_printf(out, ".private \"\", %" PRIu32 "\n", code->private_size);
    for (size_t at = 0; at < code->data.len; at += DATA_PER_LINE) {
        text_printf(out, ".data 0x%" PRIx64 ", ", flat_address(REGION_PRIVATE, at));
        print_bytes(out, code->data.at + at, MIN(DATA_PER_LINE, code->data.len - at));
        text_puts(out, "\n");
    }
}

static void print_code(Printer *p, const Code *code, unsigned *flags)
{
    p->labels = NEW_ARRAY(p->out->pool, uint32_t, code->insns.len);
    vec_each (insn, &code->insns)
        for (unsigned i = 0; i < ops[insn->op].form->count; i++)
            if (insn->args[i].kind == OPERAND_LABEL)
                p->labels[insn->args[i].value] = 1;
    for (uint32_t pc = 0, count = 0; pc < code->insns.len; pc++)
        p->labels[pc] = p->labels[pc] ? ++count : 0;

    print_private(p->out, code);
    const Loc *shown = NULL;
    for (size_t pc = 0; pc < code->insns.len; pc++) {
        const Insn *insn = &code->insns.at[pc];
        const Loc *loc = kernel_user_loc(p->kernel, insn->loc);
        if (p->labels[pc])
            text_printf(p->out, "L%" PRIu32 ":\n", p->labels[pc]);
        if (loc && loc->line &&
            (!shown || shown->line != loc->line || strcmp(shown->file, loc->file) != 0))
            print_source_line(p->out, shown = loc);
        if (insn->flags != *flags)
            text_printf(p->out, "    .api %s\n", (*flags = insn->flags) ? "tensor" : "raw");
        print_insn(p, insn);
    }
    pool_release(p->labels);
}

static void print_param(const Printer *p, size_t index)
{
    const Param *param = &p->kernel->params.at[index];
    text_puts(p->out, ".param ");
    print_name(p->out, param->name, p->param_is_symbol[index]);
    text_puts(p->out, param->type || param->kind == PARAM_STRUCT ? ", " : ", ptr");
    if (param->kind == PARAM_STRUCT)
        text_printf(p->out, "struct[%" PRIu32 "]", param->size);
    else if (param->shape.rank > 0)
        shape_print(p->out, param->type, &param->shape);
    else if (param->type)
        text_printf(p->out, "%s%s", dtypes[param->type].name,
                    param->kind == PARAM_POINTER ? "*" : "");
    if (param->kind == PARAM_POINTER && param->fields.len > 0)
        text_printf(p->out, ", %" PRIu32, param->size);
    text_puts(p->out, "\n");
    vec_each (field, &param->fields) {
        text_puts(p->out, ".field ");
        print_name(p->out, field->name, is_identifier(field->name));
        text_printf(p->out, ", %s, %" PRIu32 ", %" PRIu32 "\n", dtypes[field->type].name,
                    field->offset, field->count);
    }
}

static void print_head(const Printer *p)
{
    const Kernel *kernel = p->kernel;
    text_puts(p->out, ".kernel ");
    print_name(p->out, kernel->name, is_identifier(kernel->name));
    text_printf(p->out, "\n.family %s", kernel->family->name);
    text_puts(p->out, "\n.kind ");
    print_word(p->out, KERNEL_KIND_WORDS, kernel->kind);
    text_printf(p->out, "\n.auto_sync %s\n.dcache_flush %s\n", kernel->auto_sync ? "on" : "off",
                kernel->dcache_flush ? "on" : "off");
    if (kernel->language != LANGUAGE_ASSEMBLY || *kernel->sync_pass) {
        text_puts(p->out, ".language ");
        print_word(p->out, LANGUAGE_WORDS, kernel->language);
        text_puts(p->out, "\n.sync_pass ");
        print_name(p->out, kernel->sync_pass, false);
        text_puts(p->out, "\n");
    }
    for (size_t i = 0; i < kernel->params.len; i++)
        print_param(p, i);
    for (size_t i = 0; i < kernel->buffers.len; i++) {
        const Buffer *buffer = &kernel->buffers.at[i];
        text_puts(p->out, ".buffer ");
        print_name(p->out, buffer->name, p->buffer_is_symbol[i]);
        text_printf(p->out, ", %s, %" PRIu32 ", 0x%" PRIx32 "\n", memory_name(buffer->memory),
                    buffer->size, buffer->offset);
    }
}

static void print_arg(const Printer *p, size_t index, Bytes arg)
{
    const Param *param = &p->kernel->params.at[index];
    if (p->param_is_symbol[index])
        text_printf(p->out, ".arg %s, ", param->name);
    else
        text_printf(p->out, ".arg %zu, ", index);
    if (param->kind == PARAM_STRUCT) {
        print_bytes(p->out, arg.at, arg.len);
    } else {
        uint64_t value = 0;
        memcpy(&value, arg.at, arg.len);
        print_constant(p, param->kind == PARAM_SCALAR ? param->type : DT_NONE, value);
    }
    text_puts(p->out, "\n");
}

static void print_preset(const Printer *p)
{
    const Preset *preset = &p->kernel->preset;
    text_printf(p->out, "\n; The default launch\n.blocks %" PRIu32 "\n.seed %" PRIu64 "\n.chip ",
                preset->blocks, preset->seed);
    print_string(p->out, preset->chip);
    text_puts(p->out, "\n");
    for (size_t i = 0; i < p->kernel->params.len; i++)
        if (preset->args[i].len > 0)
            print_arg(p, i, preset->args[i]);
    vec_each (tensor, &preset->tensors) {
        text_printf(p->out, ".tensor 0x%" PRIx64 ", ", flat_address(tensor->region, 0));
        shape_print(p->out, tensor->type, &tensor->shape);
        text_puts(p->out, ", ");
        if (tensor->fill == FILL_BYTES)
            print_bytes(p->out, tensor->bytes.at, tensor->bytes.len);
        else
            print_word(p->out, FILL_WORDS, tensor->fill);
        text_puts(p->out, "\n");
    }
}

static void print_locs(Text *out, const Kernel *kernel)
{
    text_puts(out, "\n; Locations: file, line, column, function, source text, caller\n");
    vec_each (loc, &kernel->locs) {
        text_printf(out, ".loc %td, ", loc - kernel->locs.at + 1);
        print_string(out, loc->file);
        text_printf(out, ", %" PRIu32 ", %" PRIu32 ", ", loc->line, loc->column);
        print_string(out, loc->function);
        text_puts(out, ", ");
        print_string(out, loc->text);
        text_printf(out, ", %" PRIu32 "%s\n", loc->caller, loc->library ? ", library" : "");
    }
}

/* A name can be a symbol if it is an identifier and the first of that spelling. */
static bool claim(Map *taken, const char *name)
{
    return (*map_slot(taken, name, strlen(name)))++ == 0 && is_identifier(name);
}

void disassemble(Text *out, const Kernel *kernel)
{
    Pool *scope = pool_new(out->pool);
    Printer p = {out, kernel, NEW_ARRAY(scope, bool, kernel->params.len),
                 NEW_ARRAY(scope, bool, kernel->buffers.len), NULL};
    Map params = {.pool = scope}, buffers = {.pool = scope};
    for (size_t i = 0; i < kernel->params.len; i++)
        p.param_is_symbol[i] = claim(&params, kernel->params.at[i].name);
    for (size_t i = 0; i < kernel->buffers.len; i++)
        p.buffer_is_symbol[i] = claim(&buffers, kernel->buffers.at[i].name);

    print_head(&p);
    unsigned flags = INSN_TENSOR_API;
    for (CoreKind core = 0; core < CORE_KINDS; core++) {
        if (kernel->code[core].insns.len > 0) {
            text_printf(out, "\n.code %s\n", core_kind_name(core));
            print_code(&p, &kernel->code[core], &flags);
        }
    }
    print_preset(&p);
    print_locs(out, kernel);
    pool_free(scope);
}
