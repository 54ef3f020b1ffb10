#include "algorithm_name.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void append(char *name, const char *format, ...)
{
    const size_t used = strlen(name);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name + used, ALGORITHM_NAME_BYTES - used, format, arguments);
    va_end(arguments);
}

void name_algorithm(const anyblasAlgorithm_t *algorithm, char name[ALGORITHM_NAME_BYTES])
{
    static const char *const kernels[] = {
        [ANYBLAS_KERNEL_TILED] = "tiled",         [ANYBLAS_KERNEL_STREAMING] = "streaming",
        [ANYBLAS_KERNEL_PACKED] = "packed",       [ANYBLAS_KERNEL_MMA] = "mma",
        [ANYBLAS_KERNEL_WARPGROUP] = "warpgroup", [ANYBLAS_KERNEL_COOPERATIVE] = "cooperative",
    };
    const anyblasAlgorithm_t *a = algorithm;
    name[0] = '\0';
    append(name, "%s-%dx%dx%d", kernels[a->kernel], a->blockM, a->blockN, a->blockK);
    if (a->warpM != 0)
        append(name, "-w%dx%d", a->warpM, a->warpN);
    if (a->threadM != 0)
        append(name, "-t%dx%d", a->threadM, a->threadN);
    if (a->stages != 1)
        append(name, "-s%d", a->stages);
    if (a->fragmentA != 1 || a->fragmentB != 1)
        append(name, "-f%dx%d", a->fragmentA, a->fragmentB);
    if (a->slices != 1)
        append(name, "-slice%d", a->slices);
    if (a->products != 1)
        append(name, "-p%d", a->products);
    if (a->cluster > 1)
        append(name, "-c%d", a->cluster);
    if (a->emulation)
        append(name, a->emulation == ANYBLAS_EMULATION_BF16X6 ? "-bf16x6" : "-f16x3");
    if (a->repacks)
        append(name, "-repack%s%s", a->repacks & ANYBLAS_REPACK_A ? "A" : "",
               a->repacks & ANYBLAS_REPACK_B ? "B" : "");
    if (a->splits != 1)
        append(name, "-%s%d", a->splitsLastWave ? "tail" : "split", a->splits);
}
