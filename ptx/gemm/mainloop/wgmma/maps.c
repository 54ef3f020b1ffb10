#include "ptx/gemm/mainloop/wgmma/maps.h"

#include "ptx/gemm/epilogue/subtiles.h"

static tma_layout describe_map(const kernel_spec *spec, const gemm_arguments *arguments, int which,
                               int64_t run_length, int64_t runs)
{
    const format_facts *element =
        &formats[which >= MATRIX_C ? spec->output : multiplied_format(spec, which)];
    const matrix_arguments *matrix =
        which == MAP_OF_SOURCE ? &arguments->source : &arguments->matrix[which];
    const bool is_one = matrix->stride == 0;
    return (tma_layout){
        .address = matrix->address,
        .type = element->parts > 1 ? IR_U64 : element->part_type,
        .size = {run_length, runs, is_one ? 1 : arguments->batch},
        .stride = {(int64_t)matrix->ld, (int64_t)(is_one ? matrix->ld : matrix->stride)},
        .run_bytes = tma_run_bytes(spec, which),
        .box_runs = tma_box_runs(spec, which),
    };
}

/* The kernel takes each product's from its own place. */
static bool can_map_source(const gemm_arguments *arguments)
{
    return tma_can_reach(arguments->source) &&
           (arguments->source.stride != 0 || arguments->batch == 1);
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
    const int64_t m = arguments->extent[SIDE_A], n = arguments->extent[SIDE_B];
    const bool maps_source = spec->has_source && loads_c_by_tma(spec);
    if (*flags & A_IS_ARRAY << MATRIX_C || !tma_can_reach(arguments->matrix[MATRIX_C]) ||
        m * formats[spec->output].bytes % CHUNK_BYTES != 0 ||
        (maps_source && !can_map_source(arguments)))
        return;
    *flags |= C_HAS_TMA_MAP;
    maps[MATRIX_C] = describe_map(spec, arguments, MATRIX_C, m, n);
    if (maps_source)
        maps[MAP_OF_SOURCE] = describe_map(spec, arguments, MAP_OF_SOURCE, m, n);
}
