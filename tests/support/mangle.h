/* Damages a text at random, to fuzz the readers of tables. */
#ifndef TESTS_SUPPORT_MANGLE_H
#define TESTS_SUPPORT_MANGLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char bytes[2048];
    size_t size;
} mangled;

/* The text must fit with room to spare. */
mangled mangle(const char *text, uint64_t seed);

#endif
