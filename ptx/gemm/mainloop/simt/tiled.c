/* The tiled kernel, for products bound by arithmetic: either mainloop, with FMAs on register tiles.
 * Narrow elements are widened on their way to shared memory, unless it takes dot products. */
#include "base/numeric.h"
#include "ptx/gemm/epilogue/staging.h"
#include "ptx/gemm/mainloop/multistage.h"
#include "ptx/gemm/mainloop/prefetch.h"
#include "ptx/gemm/mainloop/runs.h"
#include "ptx/gemm/mainloop/simt/dot.h"
#include "ptx/gemm/operand/copy.h"
#include "ptx/kinds.h"

static int depth(const kernel_spec *spec)
{
    return spec->block_k / spec->slices;
}

static bool transposes(const side_spec *s)
{
    return s->k_major && s->fragment == 1;
}

static side_shape shape_side(const kernel_spec *spec, int side)
{
    const side_spec *s = &spec->side[side];
    const bool stays_k_major = s->fragment > 1;
    const int run_bytes = (stays_k_major ? spec->block_k : s->block) * sum_bytes(spec->input);
    const shared_tile tile = {
        .element = formats[spec->input].sum,
        .k_major = stays_k_major,
        .runs = stays_k_major ? s->block : spec->block_k,
        .pitch = s->k_major ? conflict_free_pitch(run_bytes) : ROUND_UP(run_bytes, CHUNK_BYTES),
    };
    return (side_shape){tile, s->thread * formats[spec->input].parts, s->fragment};
}

static ir_value first_address(ir_builder *b, const kernel_spec *spec, int side,
                              const thread_place *place, ir_value start)
{
    const side_shape shape = shape_side(spec, side);
    return slice_address(b, spec, &shape.tile, side, place, start);
}

static void read(ir_builder *b, const kernel_spec *spec, int side, const thread_place *place,
                 ir_value address, int first, fragment *fragments)
{
    const side_shape shape = shape_side(spec, side);
    read_fragments(b, &shape.tile, &place->side[side], address, first, shape.fragments_per_read,
                   fragments);
}

static void multiply(ir_builder *b, const kernel_spec *spec, const accumulators *sums,
                     const fragment *const sides[SIDES])
{
    /* The values of a k-major fragment alternate between register banks, so it must be held. */
    multiply_fragments(b, spec, sums, sides, spec->side[SIDE_A].fragment > 1 ? SIDE_A : SIDE_B);
}

static const pipeline_atom fma_atom = {shape_side, depth, first_address, read, multiply};

static const pipeline_atom *atom_of(const kernel_spec *spec)
{
    return takes_dots(spec) ? &dot_atom : &fma_atom;
}

static void specify(kernel_spec *spec, const ir_limits *limits)
{
    for (side_spec *s = spec->side; s < spec->side + SIDES; s++) {
        if (!s->k_major && (s->fragment == 2 || s->fragment == 4))
            s->fragment = 1;
        if (s->k_major && s->fragment == 1 && !prefetches(limits))
            s->aligned = false; /* it is transposed one element at a time */
    }
}

static const char *can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    const char *why = check_layout(spec);
    if (why)
        return why;
    if (takes_dots(spec)) {
        why = check_dots(spec, limits);
        return why ? why : check_stages(spec, &dot_atom, limits);
    }
    for (const side_spec *s = spec->side; s < spec->side + SIDES; s++)
        if (!is_power_of_two(s->fragment) || s->fragment > chunk_sums(spec->input) ||
            depth(spec) % s->fragment != 0)
            return "fragmentA and fragmentB must be 1, 2 or 4, fit 16 bytes, and divide blockK / "
                   "slices";
    return check_stages(spec, &fma_atom, limits);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    const int sums = spec->side[SIDE_A].thread * spec->side[SIDE_B].thread;
    int elements = sums;
    for (int side = 0; side < SIDES; side++) {
        const int fragments = atom_of(spec)->shape_side(spec, side).fragments_per_read;
        elements += spec->side[side].thread * (fragments + !prefetches(limits));
    }
    return measure_pipeline(spec, atom_of(spec), limits,
                            34 + elements * sum_registers(spec->input) +
                                count_run_registers(spec, sums) + count_fma_scale_registers(spec));
}

/* Transposing copies are slow to issue, and stall a thread less if spread over the step. Any other
 * kind is faster in one burst, since ptxas moves no read of shared memory across a copy. */
static int count_copy_parts(const ir_builder *b, const kernel_spec *spec)
{
    bool any_transposes = false;
    for (const side_spec *s = spec->side; s < spec->side + SIDES; s++) {
        if (!s->k_major && !s->aligned)
            return 1;
        /* Spread copies take registers, which long fragments and a mirrored store leave none of. */
        if (s->fragment > 1 && spec->part == MIRRORED_TRIANGLE)
            return 1;
        any_transposes |= transposes(s);
    }
    return any_transposes && copies_directly(&b->limits, spec->input, formats[spec->input].sum) ? 4
                                                                                                : 1;
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    int vector[SIDES];
    for (int side = 0; side < SIDES; side++)
        vector[side] = atom_of(spec)->shape_side(spec, side).tile.k_major
                           ? 1
                           : widest_vector(spec->input, spec->side[side].thread);
    const thread_place place = place_thread(b, spec, LANES_INTERLEAVED, vector);
    if (!prefetches(&b->limits)) {
        generate_pipeline(b, spec, &fma_atom, &place, count_copy_parts(b, spec));
        return;
    }
    const block_work work = begin_block(b, spec);
    accumulators sums;
    clear_accumulators(b, spec->input, place.side, &sums);
    multiply_prefetched(b, spec, atom_of(spec), &place, &work, &sums);
    store_block_tile(b, spec, &work, &place, &sums);
}

const kind_row tiled_kind = {
    .name = "tiled",
    .describe = describe_tiled_kernel,
    .has_stages = true,
    .specify = specify,
    .can_implement = can_implement,
    .measure = measure,
    .generate = generate,
};
