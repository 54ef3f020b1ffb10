#include "blas/compat/elf_symbols.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A copy, with a zero after it, or NULL if the file is shorter. The caller frees it. */
static void *read_part(int file, size_t offset, size_t bytes)
{
    struct stat facts;
    char *part = fstat(file, &facts) || bytes > (size_t)facts.st_size ? NULL : calloc(bytes + 1, 1);
    if (part && pread(file, part, bytes, (off_t)offset) == (ssize_t)bytes)
        return part;
    free(part);
    return NULL;
}

typedef struct {
    Elf64_Sym *symbols;
    char *names;
    size_t count, name_bytes;
} symbol_table;

static symbol_table read_table(int file)
{
    symbol_table table = {0};
    Elf64_Ehdr header;
    if (read(file, &header, sizeof header) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
        return table;
    Elf64_Shdr *sections = read_part(file, header.e_shoff, header.e_shnum * sizeof *sections);
    for (int i = 0; sections && i < header.e_shnum; i++) {
        const Elf64_Shdr *s = &sections[i];
        if (s->sh_type != SHT_DYNSYM || s->sh_link >= header.e_shnum)
            continue;
        table.name_bytes = sections[s->sh_link].sh_size;
        table.names = read_part(file, sections[s->sh_link].sh_offset, table.name_bytes);
        table.symbols = read_part(file, s->sh_offset, s->sh_size);
        table.count = table.names && table.symbols ? s->sh_size / sizeof *table.symbols : 0;
        break;
    }
    free(sections);
    return table;
}

bool any_cublas_symbol(const char *path, symbol_side side, bool (*test)(const char *name))
{
    static const char prefix[] = "cublas";
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const symbol_table table = read_table(file);
    close(file);
    bool found = false;
    for (size_t i = 0; i < table.count && !found; i++) {
        const Elf64_Sym *symbol = &table.symbols[i];
        const char *name = symbol->st_name < table.name_bytes ? table.names + symbol->st_name : "";
        found = (symbol->st_shndx == SHN_UNDEF) == (side == IMPORTED) &&
                strncmp(name, prefix, strlen(prefix)) == 0 && test(name);
    }
    free(table.symbols);
    free(table.names);
    return found;
}
