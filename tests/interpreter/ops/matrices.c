/* What a subgroup does with cores in its registers. */
#include "tests/interpreter/operations.h"
#include "tests/interpreter/tensor_core.h"

static uint32_t row_address(const subgroup *g, const step *s, int lane)
{
    return word_of(g, s, 0, lane) + (uint32_t)s->in->offset;
}

/* A row counts as touched by the lane that gives its address. */
static step_outcome load_matrix(subgroup *g, const step *s)
{
    if (!require_whole_warp(g))
        return STEP_FAULTED;
    for (int i = 0, lane = 0; i < s->in->width; i++) {
        core_register core;
        for (int row = 0; row < CORE_ROWS; row++, lane++) {
            const void *from = shared_read(g, lane, row_address(g, s, lane), CORE_ROW_BYTES);
            if (!from)
                return STEP_FAULTED;
            memcpy(core.halves[row], from, CORE_ROW_BYTES);
        }
        if (s->in->variant)
            transpose_core(&core);
        memcpy(result_lanes(g, s, i), &core, sizeof core);
    }
    return STEP_DONE;
}

static step_outcome store_matrix(subgroup *g, const step *s)
{
    if (!require_whole_warp(g))
        return STEP_FAULTED;
    for (int i = 0, lane = 0; i < s->in->width; i++) {
        core_register core;
        memcpy(&core, operand_lanes(g, s, 1 + i), sizeof core);
        if (s->in->variant)
            transpose_core(&core);
        for (int row = 0; row < CORE_ROWS; row++, lane++) {
            void *to = shared_write(g, lane, row_address(g, s, lane), CORE_ROW_BYTES);
            if (!to)
                return STEP_FAULTED;
            memcpy(to, core.halves[row], CORE_ROW_BYTES);
        }
    }
    return STEP_DONE;
}

static void gather_panel(panel *p, const subgroup *g, const step *s, int first, int spacing)
{
    for (int i = 0; i < s->in->width; i++)
        panel_append(p, operand_lanes(g, s, first + i * spacing));
}

static step_outcome mma(subgroup *g, const step *s)
{
    if (!require_whole_warp(g))
        return STEP_FAULTED;
    const int height = s->in->variant, first_of_a = 2 * height;
    panel a, b;
    panel_start(&b, ir_second_type(s->in));
    gather_panel(&b, g, s, first_of_a + height * s->in->width, 1);
    for (int i = 0; i < height; i++) {
        panel_start(&a, s->in->type);
        gather_panel(&a, g, s, first_of_a + i, height);
        multiply_panels(&a, &b, g->block->code->truncation, operand_lanes(g, s, 2 * i),
                        operand_lanes(g, s, 2 * i + 1));
    }
    return STEP_DONE;
}

const operation_row matrix_operations[] = {
    {IR_LOAD_MATRIX, EVERY_TYPE, load_matrix},
    {IR_STORE_MATRIX, EVERY_TYPE, store_matrix},
    {IR_MMA, IR_CORE_TYPES | TYPE(IR_F64), mma},
    {0},
};
