/* What the benchmarks' kernels share: their parameters, and how their threads cover the result. */
#ifndef BENCH_KERNELS_FRAME_H
#define BENCH_KERNELS_FRAME_H

#include <anyblas/builder.h>
#include <stdbool.h>

/* A kernel that is being built, for vectors of one length or squares of one side. */
typedef struct {
    anyblasBuilder_t builder;
    int64_t size;
    anyblasValue_t x, y, result;
} frame;

typedef struct {
    int64_t x, y;
} grid;

/* The caller destroys the builder. Its parameters are the three buffers, in order. */
bool frame_open(frame *f, const char *label, anyblasDataType_t type, int64_t size, bool is_square);
grid grid_for(int64_t size, bool is_square);

/* Each builds the whole kernel, from the rule for one element of the result. */
typedef anyblasValue_t vector_rule(const frame *f, anyblasValue_t index);
typedef anyblasValue_t square_rule(const frame *f, anyblasValue_t row, anyblasValue_t column);
void cover_vector(const frame *f, vector_rule *rule);
void cover_square(const frame *f, square_rule *rule);

/* Shorthand */

static inline anyblasValue_t whole(const frame *f, int64_t value)
{
    return anyblasBuildConstant(f->builder, ANYBLAS_R_32U, (double)value);
}

static inline anyblasValue_t real(const frame *f, float value)
{
    return anyblasBuildConstant(f->builder, ANYBLAS_R_32F, value);
}

static inline anyblasValue_t apply(const frame *f, anyblasValue_t x, anyblasOperator_t op,
                                   anyblasValue_t y)
{
    return anyblasBuildBinary(f->builder, op, x, y);
}

static inline anyblasValue_t load(const frame *f, anyblasValue_t array, anyblasValue_t index)
{
    return anyblasBuildLoad(f->builder, array, index);
}

/* Opens a loop that runs so many times, and gives its counter. */
anyblasValue_t repeat(const frame *f, int64_t times);

/* In a square, which is column-major. */
anyblasValue_t index_of(const frame *f, anyblasValue_t row, anyblasValue_t column);

#endif
