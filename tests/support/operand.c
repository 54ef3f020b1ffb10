#include "operand.h"

#include "error.h"
#include "numeric.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_ELEMENTS = 1024, VECTOR_ELEMENTS = 4 };

/* A NaN that no arithmetic yields, so that a stray store of a NaN shows too. */
static const uint32_t guard_bits = 0x7fa5c3e1;

int64_t operand_start(const operand *x, int64_t matrix)
{
    return x->first + matrix * x->stride + (x->uneven ? matrix % VECTOR_ELEMENTS : 0);
}

static int64_t leading_dimension(int64_t rows, arrangement where)
{
    const int64_t padded = MAX(rows, 1) + where.padding;
    return where.aligned ? ROUND_UP(padded, VECTOR_ELEMENTS) : padded;
}

static int64_t batch_stride(int64_t matrix_elements, arrangement where)
{
    const int64_t spacing = matrix_elements + where.gap;
    switch (where.order) {
    case BATCH_BACKWARD:
        return -spacing;
    case BATCH_SHARED:
        return 0;
    case BATCH_UNEVEN:
        return ROUND_UP(spacing, VECTOR_ELEMENTS) + VECTOR_ELEMENTS;
    default:
        return spacing;
    }
}

operand operand_lay_out(int64_t rows, int64_t columns, int64_t count, arrangement where,
                        bool fenced)
{
    operand x = {.rows = rows, .columns = columns, .count = count, .fenced = fenced};
    x.uneven = where.order == BATCH_UNEVEN;
    x.ld = leading_dimension(rows, where);
    x.stride = batch_stride(x.ld * columns, where);

    const int64_t guard = fenced ? 0 : GUARD_ELEMENTS;
    const int64_t extent = rows > 0 && columns > 0 ? (columns - 1) * x.ld + rows : 0;
    x.first = guard + where.offset + MAX(0, -x.stride * (count - 1));
    x.elements = MAX(x.first, operand_start(&x, count - 1)) + extent + guard;
    x.host = host_array(x.elements, sizeof(float));
    for (int64_t i = 0; i < x.elements; i++)
        memcpy(&x.host[i], &guard_bits, sizeof(float));
    return x;
}

anyblasStatus_t operand_send(anyblasHandle_t handle, operand *x)
{
    const size_t bytes = (size_t)x->elements * sizeof(float);
    if (!x->block.address)
        TRY(block_allocate(handle, bytes, x->fenced, &x->block));
    return block_write(&x->block, 0, x->host, bytes);
}

static float *matrix_address(const operand *x, int64_t matrix)
{
    return x->block.address ? (float *)x->block.address + operand_start(x, matrix) : NULL;
}

anyblasStatus_t operand_send_pointers(anyblasHandle_t handle, operand *x)
{
    const size_t bytes = (size_t)x->count * sizeof(float *);
    TRY(block_allocate(handle, bytes, x->fenced, &x->pointers));
    float **pointers = host_array(x->count, sizeof *pointers);
    for (int64_t i = 0; i < x->count; i++)
        pointers[i] = matrix_address(x, i);
    const anyblasStatus_t status = block_write(&x->pointers, 0, pointers, bytes);
    free(pointers);
    return status;
}

float *operand_address(const operand *x)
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
