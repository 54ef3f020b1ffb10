#include "ptx/generators.h"
#include "ptx/routines/arguments.h"

#include <stdio.h>

static const generator *const generators[] = {
    [KERNEL_TILED] = &tiled_generator,
    [KERNEL_STREAMING] = &streaming_generator,
    [KERNEL_PACKED] = &packed_generator,
    [KERNEL_MMA] = &mma_generator,
    [KERNEL_WGMMA] = &wgmma_generator,
    [KERNEL_COOPERATIVE] = &cooperative_generator,
    [KERNEL_SPLITK_REDUCE] = &splitk_reduce_generator,
    [KERNEL_REPACK] = &repack_generator,
    [KERNEL_MAP] = &map_generator,
    [KERNEL_REDUCE] = &reduce_generator,
    [KERNEL_MATVEC] = &matvec_generator,
    [KERNEL_SYMV] = &symv_generator,
    [KERNEL_UPDATE] = &update_generator,
    [KERNEL_TRIANGLE] = &triangle_generator,
    [KERNEL_SUBSTITUTION] = &substitution_generator,
    [KERNEL_SCALAR] = &scalar_generator,
};

const char *kernel_can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    if (value_type(spec->output) == IR_F64 && !(limits->features & IR_FLOAT64))
        return "the device has no f64 arithmetic";
    if (spec->cluster != 0 && spec->kind != KERNEL_WGMMA)
        return "cluster must be 0";
    if (spec->limbs && (!uses_tensor_cores(spec->kind) || formats[spec->input].part_type != IR_F32))
        return "only tensor-core kernels emulate, and only f32 or complex f32";
    return generators[spec->kind]->can_implement(spec, limits);
}

kernel_footprint kernel_measure(const kernel_spec *spec, const ir_limits *limits)
{
    return generators[spec->kind]->measure(spec, limits);
}

static void name_kernel(const kernel_spec *spec, char *name, size_t capacity)
{
    const side_spec *a = &spec->side[SIDE_A];
    const side_spec *b = &spec->side[SIDE_B];
    const char *kind = generators[spec->kind]->name;
    if (spec->kind >= KERNEL_MAP)
        (void)snprintf(name, capacity, "anyblas_%s_%s_%s_%x", formats[spec->input].name, kind,
                       routine_operation_name(spec->operation), (unsigned)spec->form);
    else if (spec->kind >= KERNEL_SPLITK_REDUCE)
        (void)snprintf(name, capacity, "anyblas_%s_%s", formats[spec->output].name, kind);
    else
        (void)snprintf(name, capacity, "anyblas_%s_%s_%dx%dx%d_%c%c", formats[spec->input].name,
                       kind, a->block, b->block, spec->block_k, a->k_major ? 't' : 'n',
                       b->k_major ? 'n' : 't');
}

static size_t argument_bytes(const kernel_spec *spec)
{
    if (spec->kind == KERNEL_WGMMA)
        return sizeof(gemm_arguments);
    if (spec->form & (FORM_BATCHED | FORM_PACKED))
        return sizeof(routine_arguments);
    if (spec->gram)
        return offsetof(gemm_arguments, diagonal) + sizeof(uint64_t);
    const bool has_rest = spec->output == FORMAT_C64 || is_fp8(spec->input);
    const size_t rest = has_rest ? SCALARS * sizeof(uint64_t) : 0;
    return offsetof(gemm_arguments, scalar_rest) + rest;
}

anyblasStatus_t kernel_generate(const kernel_spec *spec, const ir_limits *limits, ir_kernel *kernel)
{
    const kernel_footprint footprint = kernel_measure(spec, limits);
    ir_signature signature = {
        .threads = footprint.threads,
        .spends_registers = !footprint.saves_registers,
        .shared_bytes = footprint.shared_bytes,
        .argument_bytes = (int)argument_bytes(spec),
        .cluster_blocks = spec->cluster,
    };
    name_kernel(spec, signature.name, sizeof signature.name);
    ir_builder b;
    ir_begin(&b, &signature, limits);
    generators[spec->kind]->generate(&b, spec);
    return ir_finish(&b, kernel);
}
