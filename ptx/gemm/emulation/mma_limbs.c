#include "ptx/gemm/emulation/mma_limbs.h"

#include "ptx/gemm/emulation/limbs.h"
#include "ptx/ir/matrix_builder.h"

/* A core of rows, in one part: the instruction's two cores along k, for each limb. */
typedef struct {
    ir_value core[2][EXACT_LIMBS];
} cut_rows;

static int row_cores(const kernel_spec *spec, int side)
{
    return spec->side[side].warp / CORE_ROWS;
}

static ir_value value_at(const kernel_spec *spec, const fragment *f, int row_core, int k_core,
                         int part)
{
    return f->value[(row_core * LIMB_FRAGMENT_CORES + k_core) * formats[spec->input].parts + part];
}

static cut_rows cut_row_core(ir_builder *b, const kernel_spec *spec, const fragment *f,
                             int row_core, int part)
{
    cut_rows cut;
    for (int k = 0; k < 2; k++)
        cut_pair(b, spec, value_at(spec, f, row_core, 2 * k, part),
                 value_at(spec, f, row_core, 2 * k + 1, part), cut.core[k]);
    return cut;
}

/* sums += one product of limbs, for a core of side A and two of side B. Negating A
 * would take fewer instructions, but spills. */
static void multiply_cores(ir_builder *b, const ir_value sums[4], limb_product product,
                           const cut_rows *a, const cut_rows *b_rows[2], bool is_negative)
{
    const ir_value signs = ir_u32(is_negative ? 0x80008000 : 0);
    ir_value operands[10] = {sums[0], sums[1], sums[2], sums[3]};
    for (int k = 0; k < 2; k++) {
        for (int j = 0; j < 2; j++)
            operands[4 + 2 * k + j] = ir_xor(b, b_rows[j]->core[k][product.limb[SIDE_B]], signs);
        operands[8 + k] = a->core[k][product.limb[SIDE_A]];
    }
    ir_mma(b, (ir_mma_shape){IR_BF16, 2, 2}, operands);
}

typedef struct {
    const kernel_spec *spec;
    const accumulators *sums;
    ir_value factor;
    cut_rows a[MAX_PARTS]; /* one core at a time, which saves registers */
    cut_rows b[MAX_THREAD_ROWS / 2][MAX_PARTS];
} cut_fragments;

/* Tensor cores sum from zero, and FMAs unscale that and add it to the tile's sums. */
static void multiply_part(ir_builder *b, const cut_fragments *cut, int i, int j, int sum_part)
{
    ir_value step[4];
    for (int value = 0; value < 4; value++)
        step[value] = ir_variable(b, ir_f32(0));
    for (int n = 0; n < count_limb_products(cut->spec->limbs); n++) {
        for (int a_part = 0; a_part < cut->sums->parts; a_part++) {
            const int part[SIDES] = {a_part, a_part ^ sum_part};
            const cut_rows *b_rows[] = {&cut->b[j][part[SIDE_B]], &cut->b[j + 1][part[SIDE_B]]};
            multiply_cores(b, step, nth_limb_product(cut->spec, n), &cut->a[a_part], b_rows,
                           is_negative_term(cut->spec, part));
        }
    }
    for (int value = 0; value < 4; value++) {
        const ir_value sum = sum_at(cut->sums, 2 * i + value % 2, j + value / 2)[sum_part];
        ir_assign(b, sum, ir_fma(b, step[value], cut->factor, sum));
    }
}

static void multiply_by_limbs(ir_builder *b, const kernel_spec *spec, const accumulators *sums,
                              const fragment sides[SIDES], ir_value factor)
{
    cut_fragments cut = {.spec = spec, .sums = sums, .factor = factor};
    for (int j = 0; j < row_cores(spec, SIDE_B); j++)
        for (int part = 0; part < sums->parts; part++)
            cut.b[j][part] = cut_row_core(b, spec, &sides[SIDE_B], j, part);
    for (int i = 0; i < row_cores(spec, SIDE_A); i++) {
        for (int part = 0; part < sums->parts; part++)
            cut.a[part] = cut_row_core(b, spec, &sides[SIDE_A], i, part);
        for (int j = 0; j < row_cores(spec, SIDE_B); j += 2)
            for (int part = 0; part < sums->parts; part++)
                multiply_part(b, &cut, i, j, part);
    }
}

/* Fetches a side's values at one k, for the thread's rows of C, from the lanes that hold them. */
static fragment fetch_rows(ir_builder *b, const kernel_spec *spec, int side, const fragment *f,
                           int k_core, ir_value k_lane)
{
    const int parts = formats[spec->input].parts;
    const int core_rows = side == SIDE_A ? 2 : 1;
    const ir_value lane = ir_rem(b, ir_thread_index(b), ir_u32(WARP));
    const ir_value first_row = side == SIDE_A
                                   ? ir_mul(b, ir_rem(b, lane, ir_u32(CORE_LANES)), ir_u32(2))
                                   : ir_div(b, lane, ir_u32(CORE_LANES));
    fragment rows;
    for (int i = 0; i < core_rows * row_cores(spec, side); i++) {
        const ir_value row = ir_add(b, first_row, ir_u32(i % core_rows));
        const ir_value mask = ir_xor(b, ir_fma(b, row, ir_u32(CORE_LANES), k_lane), lane);
        for (int part = 0; part < parts; part++)
            rows.value[i * parts + part] =
                ir_shuffle_xor(b, value_at(spec, f, i / core_rows, k_core, part), mask);
    }
    return rows;
}

static void multiply_by_fmas(ir_builder *b, const kernel_spec *spec, const accumulators *sums,
                             const fragment sides[SIDES])
{
    for (int k_core = 0; k_core < LIMB_FRAGMENT_CORES; k_core++) {
        const ir_range k_lane = ir_for(b, ir_u32(0), ir_u32(CORE_LANES), ir_u32(1));
        fragment rows[SIDES];
        for (int side = 0; side < SIDES; side++)
            rows[side] = fetch_rows(b, spec, side, &sides[side], k_core, k_lane.index);
        multiply_fragments(b, spec, sums, (const fragment *[]){&rows[SIDE_A], &rows[SIDE_B]},
                           SIDE_B);
        ir_end_for(b, k_lane);
    }
}

void multiply_limbs(ir_builder *b, const kernel_spec *spec, const accumulators *sums,
                    const fragment *const sides[SIDES])
{
    fragment values[SIDES] = {0}, scaled[SIDES];
    ir_value factors[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const int count = row_cores(spec, side) * LIMB_FRAGMENT_CORES * sums->parts;
        for (int i = 0; i < count; i++)
            values[side].value[i] = ir_bitcast(b, IR_F32, sides[side]->value[i]);
        scaled[side] = values[side];
        factors[side] = scale_values(b, spec, scaled[side].value, count);
    }
    const ir_value factor = ir_mul(b, factors[SIDE_A], factors[SIDE_B]);
    ir_if(b, ir_subgroup_any(b, needs_fmas(b, spec, factor)));
    multiply_by_fmas(b, spec, sums, values);
    ir_else(b);
    multiply_by_limbs(b, spec, sums, scaled, factor);
    ir_end_if(b);
}
