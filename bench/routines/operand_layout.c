#include "bench/routines/operand_layout.h"

#include "base/numeric.h"
#include "bench/measure/operand_values.h"
#include "cli/support/failure.h"

#include <math.h>
#include <string.h>

bool lay_out_operands(const rig *r, const task *t, operand_layout *layout)
{
    const int64_t scale = t->sizes.batch * t->type->bytes;
    double bytes = 0;
    for (operand which = 0; which < OPERANDS; which++)
        bytes += (double)t->operands[which].stride * (double)scale;
    if (!rig_can_hold(r, bytes))
        return false;
    *layout = (operand_layout){0};
    for (operand which = 0; which < OPERANDS; which++) {
        layout->offsets[which] = layout->set_bytes;
        layout->bytes[which] = t->operands[which].stride * scale;
        layout->set_bytes += ROUND_UP(layout->bytes[which], SET_ALIGNMENT);
    }
    layout->sets = rig_sets_past_cache(r, layout->set_bytes);
    return true;
}

int64_t operand_offset(const task *t, const operand_layout *layout, operand which, int64_t product)
{
    return layout->offsets[which] + product * (layout->bytes[which] / t->sizes.batch);
}

/* The diagonal is within 1% of the unit circle, and the rest of a row weighs about a fifteenth of
 * it. So the matrix is well conditioned, and hundreds of products or solves in place keep their
 * values in range. */
static void fill_triangles(const task *t, const operand_layout *layout, char *set)
{
    const host_matrix *a = &t->operands[OPERAND_A];
    const double scale = 0.125 / sqrt((double)(a->below + a->above + 1));
    fill_scaled_random(t->type, set + layout->offsets[OPERAND_A], layout->bytes[OPERAND_A], SEED_A,
                       scale);
    for (int64_t product = 0; product < t->sizes.batch; product++) {
        char *data = set + operand_offset(t, layout, OPERAND_A, product);
        for (int64_t i = 0; i < a->rows; i++) {
            const double complex drawn =
                decode_element(t->type, data, stored_index(a, i, i)) / scale;
            encode_element(t->type, data, stored_index(a, i, i),
                           drawn / cabs(drawn) * (1 + creal(drawn) / 128));
        }
    }
}

/* cuBLAS may assume this. */
static void make_diagonal_real(const host_matrix *m, char *data)
{
    for (int64_t i = 0; i < m->rows; i++) {
        const int64_t index = stored_index(m, i, i);
        encode_element(m->type, data, index, creal(decode_element(m->type, data, index)));
    }
}

/* The second of each pair is small, so repeating the rotation hardly changes them. */
static void fill_scalars(const task *t, char *x)
{
    static const double givens[][2] = {{1, 0.5}, {0x1p-6, -0x1p-7}, {7, 7}, {7, 7}};
    static const double modified_givens[][2] = {{2}, {1.5}, {1.25}, {0x1p-3}};
    const double(*parts)[2] = t->routine->computation == GIVENS ? givens : modified_givens;
    for (int i = 0; i < 4; i++)
        encode_element(t->type, x, i, parts[i][0] + parts[i][1] * I);
}

void fill_operands(const task *t, const operand_layout *layout, char *set)
{
    static const random_seed seeds[OPERAND_RESULT] = {SEED_A, SEED_B, SEED_C, SEED_X, SEED_Y};
    for (operand which = 0; which < OPERAND_RESULT; which++) {
        if (t->operands[which].structure == TRIANGULAR)
            fill_triangles(t, layout, set);
        else
            fill_random(t->type, set + layout->offsets[which], layout->bytes[which], seeds[which]);
        if (t->operands[which].structure == HERMITIAN)
            make_diagonal_real(&t->operands[which], set + layout->offsets[which]);
    }
    memset(set + layout->offsets[OPERAND_RESULT], POISON_BYTE,
           (size_t)layout->bytes[OPERAND_RESULT]);
    if (is_on_scalars(t->routine))
        fill_scalars(t, set + layout->offsets[OPERAND_X]);
}
