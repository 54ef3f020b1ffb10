#include "ptx/kinds.h"

#include "base/error.h"
#include "base/numeric.h"
#include "ptx/ir/arguments.h"

#include <stdio.h>

const kind_row *const kernel_kinds[] = {
    [KERNEL_TILED] = &tiled_kind,
    [KERNEL_STREAMING] = &streaming_kind,
    [KERNEL_PACKED] = &packed_kind,
    [KERNEL_MMA] = &mma_kind,
    [KERNEL_WGMMA] = &wgmma_kind,
    [KERNEL_COOPERATIVE] = &cooperative_kind,
    [KERNEL_SPLITK_REDUCE] = &splitk_reduce_kind,
    [KERNEL_REPACK] = &repack_kind,
    [KERNEL_TOTALS] = &totals_kind,
    [KERNEL_WRITE_GROUPS] = &write_groups_kind,
    [KERNEL_GATHER_GROUPS] = &gather_groups_kind,
    [KERNEL_OPEN_CELLS] = &open_cells_kind,
    [KERNEL_SURVEY] = &survey_kind,
    [KERNEL_MAGNITUDES] = &magnitudes_kind,
    [KERNEL_CERTIFY] = &certify_kind,
    [KERNEL_CHOOSE_MODULI] = &choose_moduli_kind,
    [KERNEL_RESIDUES] = &residues_kind,
    [KERNEL_RECOMBINE] = &recombine_kind,
    [KERNEL_MAP] = &map_kind,
    [KERNEL_REDUCE] = &reduce_kind,
    [KERNEL_MATVEC] = &matvec_kind,
    [KERNEL_SYMV] = &symv_kind,
    [KERNEL_UPDATE] = &update_kind,
    [KERNEL_TRIANGLE] = &triangle_kind,
    [KERNEL_SUBSTITUTION] = &substitution_kind,
    [KERNEL_SCALAR] = &scalar_kind,
    [KERNEL_PANEL] = &panel_kind,
    [KERNEL_SWAPS] = &swaps_kind,
    [KERNEL_SOLVE] = &solve_kind,
    [KERNEL_REFLECT] = &reflect_kind,
    [KERNEL_TINY] = &tiny_kind,
    [KERNEL_INVERSE] = &inverse_kind,
    [KERNEL_TALL] = &tall_kind,
    [KERNEL_DIAGONAL] = &diagonal_check_kind,
};

static const char *check_weights(const kernel_spec *spec)
{
    if (spec->limbs || kind_of(spec)->takes_whole_products)
        return "quantised weights take neither emulation nor a packed kernel";
    if (spec->side[SIDE_A].block % (BRICK_ROWS * count_halves(&spec->traits)) != 0 ||
        spec->block_k % CORE_K != 0)
        return "with quantised weights, blockK and blockM must be multiples of 8, and under a gate "
               "blockM of 16";
    return NULL;
}

/* What a formula or block scales ask of a tile of any kind. */
static const char *check_extras(const kernel_spec *spec)
{
    const side_spec *a = &spec->side[SIDE_A];
    const int rows =
        spec->traits.exists ? block_rows(spec, SIDE_A) / count_halves(&spec->traits) : 0;
    const int unit =
        a->k_major ? 1 : (a->aligned ? CHUNK_BYTES : WORD_BYTES) / stored_bytes(spec, SIDE_A);
    if (spec->traits.is_gated && (a->block % 2 != 0 || rows % MAX(unit, 1) != 0))
        return "under a gate, each half of blockM must be as aligned as A";
    if (spec->traits.has_masks && rows % MASK_ROWS != 0)
        return "with a mask, a block must have a multiple of 16 rows of C";
    const int summed_k =
        spec->block_k /
        (kind_of(spec)->has_stages && spec->block_k > SCALE_DEPTH ? spec->slices : 1);
    if (has_block_scales(spec) && SCALE_DEPTH % summed_k != 0)
        return "with block scales, the k of a thread's step must divide 128";
    return NULL;
}

const char *kernel_can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    if (value_type(spec->output) == IR_F64 && !(limits->features & IR_FLOAT64))
        return "the device has no f64 arithmetic";
    if (spec->cluster != 0 && !kind_of(spec)->has_producer)
        return "cluster must be 0";
    if (spec->limbs && (!uses_tensor_cores(spec->kind) || formats[spec->input].part_type != IR_F32))
        return "only tensor-core kernels emulate, and only f32 or complex f32";
    const kind_row *kind = kind_of(spec);
    const char *why = is_quantised(spec, SIDE_A) ? check_weights(spec) : NULL;
    why = why || !kind->can_implement ? why : kind->can_implement(spec, limits);
    return why ? why : check_extras(spec);
}

kernel_footprint kernel_measure(const kernel_spec *spec, const ir_limits *limits)
{
    return kind_of(spec)->measure(spec, limits);
}

void describe_tiled_kernel(const kernel_spec *spec, char *text, size_t capacity)
{
    const side_spec *a = &spec->side[SIDE_A];
    const side_spec *b = &spec->side[SIDE_B];
    const bool has_weights = is_quantised(spec, SIDE_A);
    (void)snprintf(text, capacity, "anyblas_%s%s%s_%s_%dx%dx%d_%c%c",
                   has_weights ? name_bricks(spec->weights).text : "", has_weights ? "_" : "",
                   name_inputs(spec->input, a->stored, b->stored).text, kind_of(spec)->name,
                   a->block, b->block, spec->block_k, a->k_major ? 't' : 'n',
                   b->k_major ? 'n' : 't');
}

void describe_helper_kernel(const kernel_spec *spec, char *text, size_t capacity)
{
    (void)snprintf(text, capacity, "anyblas_%s_%s", formats[spec->output].name,
                   kind_of(spec)->name);
}

anyblasStatus_t kernel_generate(const kernel_spec *spec, const ir_limits *limits, ir_kernel *kernel)
{
    const kernel_footprint footprint = kernel_measure(spec, limits);
    ir_signature signature = {
        .threads = footprint.threads,
        .spends_registers = !footprint.saves_registers,
        .most_registers = limits->features & IR_SAVES_REGISTERS ? footprint.most_registers : 0,
        .shared_bytes = footprint.shared_bytes,
        .argument_bytes = IR_MAX_ARGUMENT_BYTES,
        .cluster_blocks = spec->cluster,
    };
    kind_of(spec)->describe(spec, signature.name, sizeof signature.name);
    ir_builder b;
    ir_begin(&b, &signature, limits);
    kind_of(spec)->generate(&b, spec);
    TRY(ir_finish(&b, kernel));
    ir_pack_arguments(kernel);
    return ANYBLAS_STATUS_SUCCESS;
}
