#include "dispatch/problem.h"

#include <math.h>

void shape_set_layout(gemm_shape *shape, int side, anyblasOperation_t operation,
                      const gemm_matrix *matrix)
{
    const uint64_t bytes = (uint64_t)element_bytes_of(shape, side);
    const bool k_major = is_k_major(side, operation);
    const uint64_t run_bytes = (uint64_t)(k_major ? shape->k : shape->extent[side]) * bytes;
    const matrix_arguments placed = {matrix->address, (uint64_t)matrix->ld * bytes,
                                     shape->batch > 1 ? (uint64_t)matrix->stride * bytes : 0};
    const uint64_t offsets =
        shape->pointer_arrays ? bytes : placed.address | placed.ld | placed.stride | run_bytes;
    shape->layout[side] = (operand_layout){
        .k_major = k_major,
        .conjugate = operation == ANYBLAS_OP_C && formats[shape->input].parts > 1,
        .unit = offsets % CHUNK_BYTES == 0                ? CHUNK_BYTES
                : bytes == 2 && offsets % WORD_BYTES == 0 ? WORD_BYTES
                                                          : 0,
        .takes_tma = !shape->pointer_arrays && shape->k > 0 && tma_can_reach(placed),
        .runs = placed.ld % LINE_BYTES == 0     ? ON_LINES
                : placed.ld % SECTOR_BYTES == 0 ? ON_SECTORS
                                                : ON_CHUNKS,
    };
}

gemm_scalar whole_scalar(format f, int x)
{
    return (gemm_scalar){.bits = {ir_number(value_type(f), x).bits}};
}

/* A real scalar's imaginary part has been left as zeros. */
static double float_part(gemm_scalar scalar, ir_type type, int part)
{
    const union {
        uint64_t bits[2];
        double doubles[MAX_PARTS];
        float floats[MAX_PARTS];
    } value = {{scalar.bits[0], scalar.bits[1]}};
    return type == IR_F64 ? value.doubles[part] : value.floats[part];
}

bool scalar_is(gemm_scalar scalar, format f, int value)
{
    const ir_type type = value_type(f);
    if (scalar.address)
        return false;
    return type == IR_U32
               ? scalar.bits[0] == (uint32_t)value
               : float_part(scalar, type, 0) == value && float_part(scalar, type, 1) == 0;
}

bool scalar_is_infinite(gemm_scalar scalar, format f)
{
    const ir_type type = value_type(f);
    return !scalar.address && type != IR_U32 &&
           (isinf(float_part(scalar, type, 0)) || isinf(float_part(scalar, type, 1)));
}
