#include "ptx/gemm/mainloop/wgmma/maps.h"

static tma_layout describe_map(const kernel_spec *spec, const gemm_arguments *arguments, int which,
                               int64_t run_length, int64_t runs)
{
    const format_facts *element =
        &formats[which == MATRIX_C ? spec->output : multiplied_format(spec, which)];
    const matrix_arguments *matrix = &arguments->matrix[which];
    const bool is_one = matrix->stride == 0;
    return (tma_layout){
        .address = matrix->address,
        .type = element->parts > 1 ? IR_U64 : element->part_type,
        .size = {run_length, runs, is_one ? 1 : arguments->batch},
        .stride = {(int64_t)matrix->ld, (int64_t)(is_one ? matrix->ld : matrix->stride)},
        .box_runs = tma_box_runs(spec, which),
    };
}

void bind_tma_maps(const kernel_spec *spec, gemm_arguments *arguments, tma_layout *maps)
{
    uint32_t *flags = &arguments->common.flags;
    for (int side = 0; side < SIDES; side++) {
        if (!spec->side[side].aligned)
            continue;
        const int64_t rows = arguments->extent[side], k = arguments->k;
        const bool k_major = spec->side[side].k_major;
        maps[side] = describe_map(spec, arguments, side, k_major ? k : rows, k_major ? rows : k);
        if (arguments->matrix[side].stride == 0)
            *flags |= (uint32_t)BATCH_SHARES_A << side;
    }
    const int64_t m = arguments->extent[SIDE_A];
    if (*flags & A_IS_ARRAY << MATRIX_C || !tma_can_reach(arguments->matrix[MATRIX_C]) ||
        m * formats[spec->output].bytes % CHUNK_BYTES != 0)
        return;
    *flags |= C_HAS_TMA_MAP;
    maps[MATRIX_C] = describe_map(spec, arguments, MATRIX_C, m, arguments->extent[SIDE_B]);
}
