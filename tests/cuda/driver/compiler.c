/* The driver's compiler library, which is this one under another name. Its machine code is the PTX
 * after the start of an ELF header. */
#include "tests/cuda/driver/objects.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *ptx;
    char *cubin;
} job;

int nvPTXCompilerCreate(job **created, size_t bytes, const char *ptx)
{
    if (strlen(ptx) != bytes)
        abort();
    *created = state.has_compiler_library ? calloc(1, sizeof **created) : NULL;
    if (*created)
        (*created)->ptx = ptx;
    return !*created;
}

int nvPTXCompilerCompile(job *j, int count, const char *const *options)
{
    const bool is_relocatable = count > 1 && strcmp(options[1], "--compile-only") == 0;
    const bool is_ahead = gettid() != getpid();
    state.compiles_under_way++;
    if (is_ahead)
        usleep((unsigned)state.compile_microseconds);
    state.compiles_under_way--;
    ENTER;
    *(is_ahead ? &state.compiles_ahead : &state.compiles) += 1;
    return asprintf(&j->cubin, "%-16s%c%s", ELFMAG, is_relocatable ? ET_REL : ET_EXEC, j->ptx) < 0;
}

int nvPTXCompilerGetCompiledProgramSize(const job *j, size_t *bytes)
{
    *bytes = strlen(j->cubin) + 1;
    return 0;
}

int nvPTXCompilerGetCompiledProgram(const job *j, char *cubin)
{
    memcpy(cubin, j->cubin, strlen(j->cubin) + 1);
    return 0;
}

int nvPTXCompilerDestroy(job **j)
{
    free((*j)->cubin);
    free(*j);
    return 0;
}
