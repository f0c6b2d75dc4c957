/* object.c - the little of ELF that it takes to give a host object its kernels. */
#include "base/file.h"
#include "frontends/ascendc/compiler.h"

#include <elf.h>
#include <string.h>

typedef struct {
    Elf64_Shdr *at;
    size_t len;
    const char *names;
} Sections;

static bool lies_within(Bytes object, uint64_t offset, uint64_t count, uint64_t size)
{
    return offset <= object.len && count <= (object.len - offset) / size;
}

/* With too many sections for the header's fields, the first section holds their values. */
static Sections sections_of(Bytes object)
{
    const Elf64_Ehdr *header = (const void *)object.at;
    if (object.len < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        fail(ASC_UNSUPPORTED, "host programs are only supported where the compiler makes ELF");
    if (header->e_shoff % 8 == 0 && lies_within(object, header->e_shoff, 1, sizeof(Elf64_Shdr))) {
        Elf64_Shdr *at = (Elf64_Shdr *)(object.at + header->e_shoff);
        size_t count = header->e_shnum ? header->e_shnum : at->sh_size;
        size_t names = header->e_shstrndx == SHN_XINDEX ? at->sh_link : header->e_shstrndx;
        if (lies_within(object, header->e_shoff, count, sizeof *at) && names < count &&
            at[names].sh_offset < object.len)
            return (Sections){at, count, (const char *)object.at + at[names].sh_offset};
    }
    fail(ASC_BAD_INPUT, "an object file is damaged");
}

bool object_defines(Bytes object, const char *symbol)
{
    Sections sections = sections_of(object);
    vec_each (table, &sections) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = (const void *)(object.at + table->sh_offset);
        const char *names = (const char *)object.at + sections.at[table->sh_link].sh_offset;
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, symbol) == 0)
                return true;
    }
    return false;
}

/* Clang has made a section for a GPU binary, whose address the program registers before main. That
 * section is moved to the kernels, at the end of the file. The code after them belongs to no
 * section, so no linker copies it. */
const char *object_with_kernels(Compiler *c, Bytes object, Bytes kernels, Bytes code)
{
    Text copy = {.pool = c->pool};
    text_append(&copy, object.at, object.len);
    text_append(&copy, "\0\0\0\0\0\0\0", round_up(object.len, 8) - object.len);
    Sections sections = sections_of(text_bytes(&copy));
    size_t room = (size_t)(copy.at + copy.len - sections.names);
    vec_each (section, &sections)
        if (section->sh_name < room && !strcmp(sections.names + section->sh_name, ".nv_fatbin")) {
            section->sh_offset = copy.len;
            section->sh_size = kernels.len;
        }
    if (kernels.len)
        text_append(&copy, kernels.at, kernels.len);
    if (code.len)
        text_append(&copy, code.at, code.len);
    const char *path = format(c->pool, "%s.o", compiler_file(c));
    file_write(path, text_bytes(&copy));
    pool_release(copy.at);
    return path;
}
