/* The API's data types on the host, converted with no help from the library. */
#ifndef TESTS_SUPPORT_VALUE_H
#define TESTS_SUPPORT_VALUE_H

#include <anyblas/anyblas.h>

enum { ALIGNED_BYTES = 16 };

/* Room for two values of any type. */
typedef union {
    uint8_t bytes[32];
    uint16_t halves[16];
    uint32_t words[8];
    float floats[8];
    double doubles[4];
} value_room;

int value_bytes(anyblasDataType_t type);

/* 2 for a complex type, else 1. */
int value_parts(anyblasDataType_t type);

/* How many fill an aligned vector. */
int values_per_vector(anyblasDataType_t type);

/* `index` counts parts. Writing rounds to nearest even, or wraps. An integer takes a NaN as a
 * pattern that is not zero. */
double value_read(anyblasDataType_t type, const void *values, int64_t index);
void value_write(anyblasDataType_t type, void *values, int64_t index, double x);

/* What reading gives after writing. */
double value_round(anyblasDataType_t type, double x);

#endif
