/* The files of a model's folder. */
#ifndef EXAMPLES_GPT2_FILES_H
#define EXAMPLES_GPT2_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool holds, const char *complaint)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(EXIT_FAILURE);
}

static inline FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (file)
        return file;
    perror(path);
    exit(EXIT_FAILURE);
}

#endif
