#include "arguments.h"
#include "generators.h"

#include <stdio.h>

/* Far enough past 168, above which an NVIDIA scheduler holds only two warps, for no saving to help.
 */
enum { MANY_REGISTERS = 200 };

static const generator *const generators[] = {
    [KERNEL_TILED] = &tiled_generator,
    [KERNEL_STREAMING] = &streaming_generator,
    [KERNEL_PACKED] = &packed_generator,
    [KERNEL_REDUCE] = &reduce_generator,
};

const char *kernel_fault(const kernel_spec *spec)
{
    return generators[spec->kind]->fault(spec);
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
    if (spec->kind == KERNEL_REDUCE)
        (void)snprintf(name, capacity, "anyblas_sgemm_%s_%d", kind, spec->slices);
    else
        (void)snprintf(name, capacity, "anyblas_sgemm_%s_%dx%dx%d_%c%c", kind, a->block, b->block,
                       spec->block_k, a->k_major ? 't' : 'n', b->k_major ? 'n' : 't');
}

anyblasStatus_t kernel_generate(const kernel_spec *spec, const ir_limits *limits, ir_kernel *kernel)
{
    const kernel_footprint footprint = kernel_measure(spec, limits);
    ir_signature signature = {
        .threads = footprint.threads,
        /* The others spend them on loads in flight, and would spill to save a few. */
        .spends_registers = spec->kind != KERNEL_TILED || !(limits->features & IR_ASYNC_COPY) ||
                            footprint.registers > MANY_REGISTERS,
        .shared_bytes = footprint.shared_bytes,
        .argument_bytes = spec->kind == KERNEL_REDUCE ? (int)sizeof(reduce_arguments)
                                                      : (int)sizeof(gemm_arguments),
    };
    name_kernel(spec, signature.name, sizeof signature.name);
    ir_builder b;
    ir_begin(&b, &signature, limits);
    generators[spec->kind]->generate(&b, spec);
    return ir_finish(&b, kernel);
}
