/* reference.c - prints the instruction table as a page of the manual. */
#include "isa/assembly.h"

#include <inttypes.h>
#include <string.h>

static void print_cell(Text *out, const char *text)
{
    for (; *text; text++)
        text_printf(out, strchr("|<>*~", *text) ? "\\%c" : "%c", *text);
    text_puts(out, " | ");
}

/* The first cell of a row ends in the family, if only one has the instruction. */
static void print_family(Text *out, const OpInfo *op)
{
    bool only_a2 = op->families == 1U << FAMILY_A2, only_950 = op->families == 1U << FAMILY_950;
    text_printf(out, "%s | ", only_a2 ? " (A2)" : only_950 ? " (950)" : "");
}

static void print_operands(Text *out, const Form *form)
{
    for (unsigned i = 0; i < form->count; i++)
        text_printf(out, "%s%s", i ? ", " : "", form->args[i].name);
}

static void print_scalar_group(Text *out, OpGroup group, const char *title)
{
    text_printf(out, "\n## %s\n\n| Instruction | Types | Effect |\n|---|---|---|\n", title);
    for (const OpInfo *op = ops; op < ops + OP_COUNT; op++) {
        if (op->group != group)
            continue;
        text_printf(out, "| `%s%s", op->name, op->form->count ? " " : "");
        print_operands(out, op->form);
        text_puts(out, "`");
        print_family(out, op);
        print_cell(out, op->types[0] == '*' ? "any two" : op->types);
        print_cell(out, op->description);
        for (const ArgInfo *arg = op->form->args; arg->name; arg++) {
            if (arg->kind == ARG_CHOICE) {
                out->len -= strlen(" | ");
                text_printf(out, "<br>`%s`: %s | ", arg->name, arg->unit);
            }
        }
        out->at[out->len - 1] = '\n';
    }
}

static void print_arg(Text *out, const ArgInfo *arg)
{
    text_printf(out, "| `%s` | ", arg->name);
    if (arg->kind == ARG_FIELD)
        text_printf(out, "%" PRIu64 " to %" PRIu64, arg->least, arg->greatest);
    else
        text_puts(out, arg->kind == ARG_CHOICE    ? arg->unit
                       : arg->kind == ARG_ADDRESS ? "address"
                                                  : "value");
    text_puts(out, " | ");
    int length = 0;
    const char *word =
        arg->kind == ARG_CHOICE ? word_at(arg->unit, (uint64_t)arg->preset, &length) : NULL;
    if (word)
        text_printf(out, "%.*s", length, word);
    else if (arg->preset != REQUIRED)
        text_printf(out, "%d", arg->preset);
    text_printf(out, " | %s |\n", arg->kind == ARG_CHOICE ? "" : arg->unit);
}

static void print_pipe_op(Text *out, Opcode op)
{
    const OpInfo *info = &ops[op];
    text_printf(out, "| `%s`", info->name);
    print_family(out, info);
    text_printf(out, "%s %s |", core_kind_name(info->cores >> CORE_AIC & 1 ? CORE_AIC : CORE_AIV),
                pipe_name(info->pipe));
    for (unsigned i = 0; i < info->form->count; i++)
        if (info->form->args[i].kind == ARG_ADDRESS)
            text_printf(out, "%s %s", i ? "," : "", memory_name(op_memory(op, i)));
    text_puts(out, " | ");
    print_cell(out, info->types);
    print_cell(out, info->description);
    out->at[out->len - 1] = '\n';
}

static void print_pipe_form(Text *out, const Form *form)
{
    bool first = true;
    for (Opcode op = 0; op < OP_COUNT; op++) {
        if (ops[op].form != form || ops[op].group != GROUP_PIPE)
            continue;
        if (first)
            text_printf(out,
                        "\n### %s\n\n| Instruction | Runs on | Addresses | Types | Effect |\n"
                        "|---|---|---|---|---|\n",
                        form->name);
        first = false;
        print_pipe_op(out, op);
    }
    if (first)
        return;
    text_puts(out, "\n| Operand | Values | Default | Unit |\n|---|---|---|---|\n");
    for (const ArgInfo *arg = form->args; arg->name; arg++)
        print_arg(out, arg);
}

void print_reference(Text *out)
{
    text_puts(
        out,
        "# Instructions\n\n"
        "`make docs` writes this page from the instruction table. [assembly.md](assembly.md) "
        "gives the syntax.\n\n"
        "A register holds the bits of its value, zero-extended. Where `s64` is listed, the type "
        "suffix may be left out.\nWith two suffixes, the first is the destination's. "
        "An instruction that only one family has is marked (A2) or (950).\n");
    print_scalar_group(out, GROUP_ARITHMETIC, "Scalar arithmetic");
    print_scalar_group(out, GROUP_CONTROL, "Control");
    print_scalar_group(out, GROUP_MEMORY, "Scalar memory");
    print_scalar_group(out, GROUP_SYSTEM, "System registers");
    print_scalar_group(out, GROUP_MODE, "Mode registers");
    print_scalar_group(out, GROUP_SYNC, "Synchronisation");
    print_scalar_group(out, GROUP_FUNCTION, "Vector functions");
    print_scalar_group(out, GROUP_REGISTER, "Register instructions");
    text_puts(out,
              "\n## Pipe instructions\n\n"
              "These mirror the CCE intrinsics, and are grouped by their operands. A block is 32 "
              "bytes and a fractal 512.\nA gap runs from the end of one piece to the start of the "
              "next, a stride from start to start.\n");
    for (const Form *form = forms; form < forms + FORM_COUNT; form++)
        print_pipe_form(out, form);
}
