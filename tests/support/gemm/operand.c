#include "tests/support/gemm/operand.h"

#include "base/error.h"
#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_ELEMENTS = 1024 };

/* NaNs that no arithmetic yields, so that a stray store of a NaN shows too. */
static uint64_t guard_bits(anyblasDataType_t type)
{
    switch (value_bytes(type) / value_parts(type)) {
    case 2:
        return 0x7fa57fa57fa57fa5;
    case 8:
        return 0x7ff5c3e17fa5c3e1;
    default:
        return 0x7fa5c3e17fa5c3e1;
    }
}

size_t operand_bytes(const operand *x, int64_t elements)
{
    return (size_t)(elements * value_bytes(x->type));
}

static void *guarded_array(const operand *x)
{
    const int64_t words = (int64_t)CEIL_DIV(operand_bytes(x, x->elements), sizeof(uint64_t));
    const uint64_t bits = guard_bits(x->type);
    char *array = host_array(words, sizeof bits);
    for (int64_t i = 0; i < words; i++)
        memcpy(array + (size_t)i * sizeof bits, &bits, sizeof bits);
    return array;
}

int64_t operand_start(const operand *x, int64_t matrix)
{
    return x->first + matrix * x->stride + (x->uneven ? matrix % values_per_vector(x->type) : 0);
}

static int64_t leading_dimension(int64_t rows, arrangement where, int vector)
{
    const int64_t padded = MAX(rows, 1) + where.padding;
    return where.aligned ? ROUND_UP(padded, vector) : padded;
}

static int64_t batch_stride(int64_t matrix_elements, arrangement where, int vector)
{
    const int64_t spacing = matrix_elements + where.gap;
    switch (where.order) {
    case BATCH_BACKWARD:
        return -spacing;
    case BATCH_SHARED:
        return 0;
    case BATCH_UNEVEN:
        return ROUND_UP(spacing, vector) + vector;
    default:
        return spacing;
    }
}

operand operand_lay_out(anyblasDataType_t type, int64_t rows, int64_t columns, int64_t count,
                        arrangement where, bool fenced)
{
    operand x = {.type = type, .rows = rows, .columns = columns, .count = count, .fenced = fenced};
    x.uneven = where.order == BATCH_UNEVEN;
    const bool interleaved = where.order == BATCH_INTERLEAVED;
    const int vector = values_per_vector(type);
    x.ld = leading_dimension(interleaved ? count * (rows + where.gap) : rows, where, vector);
    x.stride = batch_stride(interleaved ? rows : x.ld * columns, where, vector);

    const int64_t guard = fenced ? 0 : GUARD_ELEMENTS;
    const int64_t extent = rows > 0 && columns > 0 ? (columns - 1) * x.ld + rows : 0;
    x.first = guard + where.offset + MAX(0, -x.stride * (count - 1));
    x.elements = MAX(x.first, operand_start(&x, count - 1)) + extent + guard;
    x.host = guarded_array(&x);
    return x;
}

void operand_set(operand *x, int64_t row, int64_t column, double value)
{
    const int parts = value_parts(x->type);
    for (int part = 0; part < parts; part++)
        value_write(x->type, x->host, (x->first + row + column * x->ld) * parts + part,
                    part ? 0 : value);
}

anyblasStatus_t operand_send(anyblasHandle_t handle, operand *x)
{
    const size_t bytes = operand_bytes(x, x->elements);
    if (!x->block.address)
        TRY(block_allocate(handle, bytes, x->fenced, &x->block));
    return block_write(&x->block, 0, x->host, bytes);
}

static void *matrix_address(const operand *x, int64_t matrix)
{
    char *base = x->block.address;
    return base ? base + operand_bytes(x, operand_start(x, matrix)) : NULL;
}

anyblasStatus_t operand_send_pointers(anyblasHandle_t handle, operand *x)
{
    const size_t bytes = (size_t)x->count * sizeof(void *);
    TRY(block_allocate(handle, bytes, x->fenced, &x->pointers));
    void **pointers = host_array(x->count, sizeof *pointers);
    for (int64_t i = 0; i < x->count; i++)
        pointers[i] = matrix_address(x, i);
    const anyblasStatus_t status = block_write(&x->pointers, 0, pointers, bytes);
    free(pointers);
    return status;
}

void *operand_address(const operand *x)
{
    return matrix_address(x, 0);
}

void operand_free(operand *x)
{
    block_free(&x->block);
    block_free(&x->pointers);
    free(x->host);
    *x = (operand){0};
}
