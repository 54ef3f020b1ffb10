/* Cooperative matrices. A register holds a whole one, widened to the type of its sums: factors by
 * k and then row, and sums by column and then row. */
#include "base/numeric.h"
#include "tests/interpreter/formats.h"
#include "tests/interpreter/operations.h"

enum { CHUNK_BYTES = 16 };

static const ir_matrix_shape *shape_of(const subgroup *g)
{
    return &g->block->code->kernel.signature.matrix;
}

static uint32_t widen(ir_type element, const unsigned char *bytes)
{
    if (element == IR_S8)
        return (uint32_t)(int8_t)bytes[0];
    const uint32_t half = bytes[0] | (uint32_t)bytes[1] << 8;
    return element == IR_F16 ? widen_f16(half) : half << 16;
}

static bool find_address(const subgroup *g, const step *s, uint32_t *address)
{
    uint64_t base = 0;
    if (!require_all_lanes(g, "divergent matrix") || !require_uniform(g, s, 0, &base))
        return false;
    *address = (uint32_t)base + (uint32_t)s->in->offset;
    return true;
}

/* Nobody knows which lane touches what. They take turns, from another one for each instruction, so
 * that a kernel cannot rely on it. */
static int lane_for(const subgroup *g, const step *s, int piece)
{
    return (piece + (int)step_number(g, s)) % g->threads;
}

static step_outcome load(subgroup *g, const step *s)
{
    const ir_matrix_runs runs = ir_runs_of(shape_of(g), s->in);
    const int piece_elements = MIN(runs.elements, CHUNK_BYTES / runs.element_bytes);
    uint32_t *matrix = result_lanes(g, s, 0);
    uint32_t address = 0;
    if (!find_address(g, s, &address))
        return STEP_FAULTED;
    for (int at = 0; at < runs.count * runs.elements; at += piece_elements) {
        const int run = at / runs.elements, first = at % runs.elements;
        const unsigned char *from = shared_read(
            g, lane_for(g, s, at / piece_elements),
            address + (uint32_t)(run * s->in->source_offset + first * runs.element_bytes),
            piece_elements * runs.element_bytes);
        if (!from)
            return STEP_FAULTED;
        for (int i = 0; i < piece_elements; i++, from += runs.element_bytes)
            matrix[s->in->variant ? (first + i) * runs.count + run : at + i] =
                widen(shape_of(g)->element, from);
    }
    return STEP_DONE;
}

static step_outcome store(subgroup *g, const step *s)
{
    const int rows = shape_of(g)->m, piece_elements = CHUNK_BYTES / sizeof(uint32_t);
    const uint32_t *sums = operand_lanes(g, s, 1);
    uint32_t address = 0;
    if (!find_address(g, s, &address))
        return STEP_FAULTED;
    for (int at = 0; at < rows * shape_of(g)->n; at += piece_elements) {
        const int offset = at / rows * s->in->source_offset + at % rows * (int)sizeof *sums;
        void *to = shared_write(g, lane_for(g, s, at / piece_elements), address + (uint32_t)offset,
                                CHUNK_BYTES);
        if (!to)
            return STEP_FAULTED;
        memcpy(to, sums + at, CHUNK_BYTES);
    }
    return STEP_DONE;
}

static step_outcome clear(subgroup *g, const step *s)
{
    memset(result_lanes(g, s, 0), 0, sizeof(uint32_t) * (size_t)(shape_of(g)->m * shape_of(g)->n));
    return STEP_DONE;
}

/* A product of two 16-bit floats is exact in f32, short of overflow and underflow. */
static void add_column(ir_type element, uint32_t *sums, const uint32_t *rows, int count, uint32_t x)
{
    if (element == IR_S8)
        for (int i = 0; i < count; i++)
            sums[i] += rows[i] * x;
    else
        for (int i = 0; i < count; i++)
            sums[i] = bits_of_f32(f32_from(sums[i]) + f32_from(rows[i]) * f32_from(x));
}

static step_outcome multiply(subgroup *g, const step *s)
{
    if (!require_all_lanes(g, "divergent matrix"))
        return STEP_FAULTED;
    const ir_matrix_shape *shape = shape_of(g);
    uint32_t *sums = operand_lanes(g, s, 0);
    const uint32_t *rows = operand_lanes(g, s, 1), *columns = operand_lanes(g, s, 2);
    for (int k = 0; k < shape->k; k++, rows += shape->m, columns += shape->n)
        for (ptrdiff_t j = 0; j < shape->n; j++)
            add_column(shape->element, sums + j * shape->m, rows, shape->m, columns[j]);
    return STEP_DONE;
}

const operation_row cooperative_operations[] = {
    {IR_COOPERATIVE_LOAD, IR_FACTORS, load},
    {IR_COOPERATIVE_CLEAR, TYPE(IR_SUMS), clear},
    {IR_COOPERATIVE_MULTIPLY, TYPE(IR_SUMS), multiply},
    {IR_COOPERATIVE_STORE, TYPE(IR_SUMS), store},
    {0},
};
