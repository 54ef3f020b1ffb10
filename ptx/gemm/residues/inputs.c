#include "ptx/gemm/residues/inputs.h"

#include "ptx/user/floats.h"

enum { TRADED_WORDS = 3 };

const char *check_residue_step(const kernel_spec *spec, const ir_limits *limits)
{
    (void)spec;
    return limits->max_threads < RESIDUE_THREADS ? "the device's blocks have too few threads"
                                                 : NULL;
}

/* Left alone, ptxas takes up to three times as many, and too few blocks keep memory busy. */
static uint8_t budget_registers(const kernel_spec *spec)
{
    if (spec->kind == KERNEL_RESIDUES)
        return spec->input == FORMAT_C64 ? 96 : spec->input == FORMAT_F64 ? 80 : 64;
    return spec->kind == KERNEL_RECOMBINE && spec->input == FORMAT_F32 && !spec->fused ? 48 : 0;
}

kernel_footprint measure_residue_step(const kernel_spec *spec, const ir_limits *limits)
{
    return (kernel_footprint){.threads = RESIDUE_THREADS,
                              .most_registers = budget_registers(spec),
                              .saves_registers = limits->features & IR_SAVES_REGISTERS,
                              .shared_bytes = RESIDUE_THREADS * TRADED_WORDS * WORD_BYTES};
}

ir_value find_grid_block(ir_builder *b)
{
    const ir_value first = ARGUMENT(b, IR_U32, residues.first_block);
    return ir_add(b, first, ir_block_index(b));
}

ir_value load_planes_in_use(ir_builder *b)
{
    const ir_value header = ARGUMENT(b, IR_U64, residues.header);
    return ir_load(b, ir_bool(true), ir_at(header, offsetof(residue_header, planes)), IR_U32);
}

static operand_side read_side(ir_builder *b, const kernel_spec *spec, int side, ir_value is_read)
{
    const matrix_view matrix =
        find_matrix(b, spec, side, &(tile_position){.product = ir_u32(0)}, is_read);
    operand_side s = {.address = matrix.address, .row_step = matrix.ld};
    s.rows = ARGUMENT_AT(b, IR_U32, extent, side);
    s.is_k_major = ARGUMENT_AT(b, IR_U32, residues.is_k_major, side);
    s.is_conjugate = ARGUMENT_AT(b, IR_U32, residues.is_conjugate, side);
    s.surveys = ARGUMENT_AT(b, IR_U64, residues.surveys, side);
    s.planes = ARGUMENT_OF(b, IR_U64, residues.planes, side, .address);
    s.plane_stride = ARGUMENT_OF(b, IR_U64, residues.planes, side, .stride);
    return s;
}

operand_side find_side(ir_builder *b, const kernel_spec *spec)
{
    const ir_value is_read = ir_not(b, load_scalar(b, spec->output, ALPHA).is_zero);
    const operand_side x = read_side(b, spec, SIDE_A, is_read);
    const operand_side y = read_side(b, spec, SIDE_B, is_read);
    const ir_value block = find_grid_block(b), a_blocks = ARGUMENT(b, IR_U32, a_blocks);
    const ir_value is_a = ir_lt(b, block, a_blocks);
    const ir_value ld = ir_select(b, is_a, x.row_step, y.row_step);
    const ir_value element = ir_u64(formats[spec->input].bytes);
    operand_side s;
    s.block = ir_select(b, is_a, block, ir_sub(b, block, a_blocks));
    s.rows = ir_select(b, is_a, x.rows, y.rows);
    s.is_k_major = ir_ne(b, ir_select(b, is_a, x.is_k_major, y.is_k_major), ir_u32(0));
    s.is_conjugate = ir_ne(b, ir_select(b, is_a, x.is_conjugate, y.is_conjugate), ir_u32(0));
    s.address = ir_select(b, is_a, x.address, y.address);
    s.row_step = ir_select(b, s.is_k_major, ld, element);
    s.k_step = ir_select(b, s.is_k_major, element, ld);
    s.surveys = ir_select(b, is_a, x.surveys, y.surveys);
    s.planes = ir_select(b, is_a, x.planes, y.planes);
    s.plane_stride = ir_select(b, is_a, x.plane_stride, y.plane_stride);
    return s;
}

void load_bits(ir_builder *b, format f, ir_value guard, ir_value address, ir_value *bits)
{
    ir_load_vector(b, guard, ir_at(address, 0), value_type(f) == IR_F64 ? IR_U64 : IR_U32,
                   formats[f].parts, bits);
}

ir_value magnitude_key(ir_builder *b, ir_value bits)
{
    if (bits.type == IR_U32)
        return ir_and(b, bits, ir_u32(INT32_MAX));
    const ir_value has_low_bits = ir_min(b, ir_resize(b, IR_U32, bits), ir_u32(1));
    return ir_or(b, has_low_bits, ir_and(b, high_half(b, bits), ir_u32(INT32_MAX)));
}

ir_value scale_key(ir_builder *b, format f, ir_value key, ir_value exponent)
{
    const int place = exponent_place(value_type(f));
    const ir_value rebiased = ir_add(b, key, ir_u32(exponent_bias(IR_F32) << place));
    const ir_value lowered =
        subtract_down_to_zero(b, rebiased, ir_mul(b, exponent, ir_u32(1 << place)));
    return ir_bitcast(b, IR_F32, ir_mul(b, lowered, ir_u32(1 << (exponent_place(IR_F32) - place))));
}

ir_value make_power_of_two(ir_builder *b, ir_type type, ir_value exponent)
{
    ir_value bits = ir_mul(b, exponent, ir_u32(1 << exponent_place(type)));
    if (type == IR_F64)
        bits = ir_mul(b, ir_resize(b, IR_U64, bits), ir_u64((int64_t)1 << 32));
    return ir_bitcast(b, type, bits);
}

surveyed_row load_survey(ir_builder *b, ir_value guard, ir_value surveys, ir_value row)
{
    ir_value words[MAX_CHUNK_VALUES];
    const ir_value address = ir_fma_wide(b, row, ir_u32(sizeof(row_survey)), surveys);
    ir_load_vector(b, guard, ir_at(address, 0), IR_U32, MAX_CHUNK_VALUES, words);
    surveyed_row survey = {.exponent = words[offsetof(row_survey, exponent) / WORD_BYTES]};
    survey.norm = ir_bitcast(b, IR_F32, words[offsetof(row_survey, norm) / WORD_BYTES]);
    survey.gain = ir_bitcast(b, IR_F32, words[offsetof(row_survey, gain) / WORD_BYTES]);
    return survey;
}

ir_value count_halvings(ir_builder *b, const surveyed_row *row, norm_limit limit)
{
    return ir_select(b, ir_lt(b, ir_f32(limit.fraction), row->norm), ir_u32(1), ir_u32(0));
}

ir_value find_products(ir_builder *b, int element_bytes, ir_value row, ir_value column)
{
    matrix_view products = {.element_bytes = element_bytes};
    products.address = ARGUMENT(b, IR_U64, residues.planes[MATRIX_C].address);
    products.ld = ARGUMENT(b, IR_U64, residues.planes[MATRIX_C].ld);
    return matrix_address(b, products, row, column);
}

ir_value combine_in_block(ir_builder *b, ir_value x,
                          ir_value (*combine)(ir_builder *, ir_value, ir_value))
{
    for (int distance = 1; distance < RESIDUE_THREADS; distance *= 2) {
        ir_value other = x;
        read_from_thread(b, 1, &other, ir_xor(b, ir_thread_index(b), ir_u32(distance)));
        x = combine(b, x, other);
    }
    return x;
}
