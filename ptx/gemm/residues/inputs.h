/* What the steps of a product from residues read, and how a block's threads agree on a value. */
#ifndef PTX_GEMM_RESIDUES_INPUTS_H
#define PTX_GEMM_RESIDUES_INPUTS_H

#include "ptx/gemm/inputs.h"
#include "ptx/gemm/residues/moduli.h"

/* For a kind's row. */
const char *check_residue_step(const kernel_spec *spec, const ir_limits *limits);
kernel_footprint measure_residue_step(const kernel_spec *spec, const ir_limits *limits);

/* In the whole grid, however many launches it took. */
ir_value find_grid_block(ir_builder *b);

ir_value load_planes_in_use(ir_builder *b);

/* The operand that a block works on. One kernel serves both sides and every layout. */
typedef struct {
    ir_value block; /* among the side's own */
    ir_value rows, is_k_major, is_conjugate;
    ir_value address, row_step, k_step;
    ir_value surveys;
    ir_value planes, plane_stride;
} operand_side;

/* With an alpha of 0, its address must not be used. */
operand_side find_side(ir_builder *b, const kernel_spec *spec);

/* The bits of each part of an element. */
void load_bits(ir_builder *b, format f, ir_value guard, ir_value address, ir_value *bits);

/* The leading word of a part's magnitude. It is 0 only if the part is. */
ir_value magnitude_key(ir_builder *b, ir_value bits);

/* As an f32, a magnitude over 2^exponent, which is biased and above it. It has 20 good bits. A zero
 * or a subnormal comes out as about the least normal number would. */
ir_value scale_key(ir_builder *b, format f, ir_value key, ir_value exponent);

/* From its biased exponent. */
ir_value make_power_of_two(ir_builder *b, ir_type type, ir_value exponent);

typedef struct {
    ir_value norm, exponent, gain;
} surveyed_row;

/* Where the guard is false, that of a row of zeros, but for its exponent. */
surveyed_row load_survey(ir_builder *b, ir_value guard, ir_value surveys, ir_value row);

/* The row is scaled by 2^(limit.bits - exponent - this): 1 if its norm would pass the limit, else
 * 0. */
ir_value count_halvings(ir_builder *b, const surveyed_row *row, norm_limit limit);

/* Of an entry of the planes' products, in the first. */
ir_value find_products(ir_builder *b, int element_bytes, ir_value row, ir_value column);

/* Gives every thread of the block the outcome of combining all their u32s. */
ir_value combine_in_block(ir_builder *b, ir_value x,
                          ir_value (*combine)(ir_builder *, ir_value, ir_value));

#endif
