#include "dispatch/select/rates.h"

#include "ptx/gemm/emulation/limbs.h"

enum { SCHEDULERS = 4, WGMMA_HALF_LANES = 2048 };

typedef struct {
    const device_caps *caps;
    const cost_profile *costs;
    const kernel_spec *kernel;
    cost_class which;
    double warps; /* that multiply */

    /* Cycles of one step. */
    double multiplying, cutting, copying;
    double path; /* to L1 and shared memory */
    double gathered_words;
} tally;

static cost_class classify_kernel(const kernel_spec *kernel)
{
    if (kernel->kind == KERNEL_WGMMA)
        return kernel->limbs ? COST_EMULATING_WGMMA : COST_WGMMA;
    if (uses_tensor_cores(kernel->kind))
        return COST_MATRICES;
    return kernel->kind == KERNEL_STREAMING ? COST_STREAMING : COST_TILED;
}

/* The profile's instructions are those of a unit that issues four a cycle. */
static double issue_scale(const device_caps *caps)
{
    return (double)SCHEDULERS * WARP / caps->unit_fma_lanes;
}

static double count_sums(const kernel_spec *kernel)
{
    return (double)block_rows(kernel, SIDE_A) * block_rows(kernel, SIDE_B);
}

/* A k-major fragment shares register banks with the sums. TF32 that a warpgroup takes through its
 * registers makes it wait. */
static bool comes_awkwardly(const kernel_spec *kernel, int side)
{
    const side_spec *s = &kernel->side[side];
    if (kernel->kind != KERNEL_WGMMA)
        return kernel->kind == KERNEL_TILED && s->fragment > 1;
    if (kernel->limbs)
        return !s->k_major && side == wgmma_m_side(kernel);
    return kernel->input == FORMAT_TF32 && side == wgmma_m_side(kernel) &&
           !(s->k_major && s->aligned);
}

static double multiply_cycles(const tally *t)
{
    const kernel_spec *kernel = t->kernel;
    const format_facts *input = &formats[kernel->input];
    const double fmas = count_sums(kernel) * kernel->block_k;
    const double parts = input->parts * input->parts;
    const int awkward = comes_awkwardly(kernel, SIDE_A) + comes_awkwardly(kernel, SIDE_B);
    const double factor =
        t->costs->multiply[t->which] + awkward * t->costs->awkward_multiply[t->which];
    if (!uses_tensor_cores(kernel->kind))
        return factor * fmas * lanes_per_multiply(t->caps, kernel->input) / t->caps->unit_fma_lanes;
    if (input->part_type == IR_F64)
        return t->costs->f64_matrices * fmas * parts / (2.0 * t->caps->unit_f64_lanes);
    const double halves = kernel->limbs ? count_limb_products(kernel->limbs) : input->bytes / 2.0;
    return factor * fmas * parts * halves /
           (kernel->kind == KERNEL_WGMMA ? WGMMA_HALF_LANES : t->caps->unit_half_lanes);
}

static copy_kind classify_copy(const kernel_spec *kernel, const side_spec *s)
{
    if (s->aligned)
        return COPY_CHUNKS;
    if (is_gathered(kernel, (int)(s - kernel->side)))
        return COPY_NARROW;
    const bool transposes = kernel->kind == KERNEL_TILED && s->k_major && s->fragment == 1;
    return transposes ? COPY_TRANSPOSED : COPY_ELEMENTS;
}

static void add_copies(tally *t, const side_spec *s, double instructions, double lines)
{
    const copy_kind kind = classify_copy(t->kernel, s);
    t->copying += instructions * t->costs->copy[kind][t->which] * issue_scale(t->caps);
    t->path += instructions * t->costs->copy_path[kind][t->which] +
               lines * t->costs->touched_line[t->which];
}

static void add_streamed_side(tally *t, const side_spec *s)
{
    const kernel_spec *kernel = t->kernel;
    const side_spec *a = &kernel->side[SIDE_A];
    const side_spec *b = &kernel->side[SIDE_B];
    const double row_lanes = (double)s->warp / s->thread;
    const double k_lanes = (double)WARP * a->thread * b->thread / (a->warp * b->warp);
    const int width = !s->aligned  ? 1
                      : s->k_major ? chunk_sums(kernel->input)
                                   : widest_vector(kernel->input, s->thread);
    const double loads = t->warps * s->thread * kernel->block_k / (kernel->slices * width);
    const double run_bytes =
        (s->k_major ? k_lanes : row_lanes) * width * formats[kernel->input].bytes;
    add_copies(t, s, loads,
               loads * (s->k_major ? row_lanes : k_lanes) * MAX(1, run_bytes / LINE_BYTES));
}

static void add_fma_reads(tally *t, const side_spec *s)
{
    const kernel_spec *kernel = t->kernel;
    const double values = t->warps * s->thread * kernel->block_k / kernel->slices;
    t->path += values * sum_registers(kernel->input) * t->costs->read_line[t->which];
}

static void add_matrix_reads(tally *t, int side, double elements)
{
    const kernel_spec *kernel = t->kernel;
    const int bytes = formats[kernel->input].bytes;
    const bool is_wgmma = kernel->kind == KERNEL_WGMMA;
    const double readers =
        (double)block_rows(kernel, 1 - side) /
        (is_wgmma && side != wgmma_m_side(kernel) ? WGMMA_M : kernel->side[1 - side].warp);
    const double lines = readers * elements * bytes / LINE_BYTES;
    const bool by_elements = !kernel->side[side].k_major && bytes != 2 && bytes <= WORD_BYTES;
    t->cutting += kernel->limbs ? lines * t->costs->cut[t->which] : 0;
    t->path += lines * (t->costs->read_line[t->which] +
                        (by_elements ? t->costs->element_line[t->which] * WORD_BYTES / bytes : 0));
}

static void add_staged_side(tally *t, int side)
{
    const kernel_spec *kernel = t->kernel;
    const side_spec *s = &kernel->side[side];
    const int bytes = formats[kernel->input].bytes;
    const int rows = block_rows(kernel, side);
    const double elements = (double)rows * kernel->block_k;
    const int chunk =
        kernel->kind == KERNEL_TILED ? chunk_sums(kernel->input) : CHUNK_BYTES / bytes;
    const int run_lines = CEIL_DIV((s->k_major ? kernel->block_k : rows) * bytes, LINE_BYTES);
    add_copies(t, s,
               elements / WARP /
                   (s->aligned         ? chunk
                    : kernel->in_words ? 2
                                       : 1),
               (double)run_lines * (s->k_major ? rows : kernel->block_k));
    if (classify_copy(kernel, s) == COPY_NARROW)
        t->gathered_words += elements * bytes / WORD_BYTES / (t->warps * WARP);
    if (kernel->kind == KERNEL_TILED)
        add_fma_reads(t, s);
    else
        add_matrix_reads(t, side, elements);
}

/* What a block that runs alone adds to `busy`: schedulers that it has no warp for, and the stalls
 * of a warp's dependent instructions. */
static double idle_cycles(const tally *t, double busy, double stalls)
{
    const double most_warps = ceil(t->warps / SCHEDULERS);
    return (busy * most_warps + stalls / most_warps) * SCHEDULERS / t->warps - busy;
}

static void rate_step(const tally *t, kernel_rates *rates)
{
    const cost_profile *c = t->costs;
    const cost_class which = t->which;
    const double feeding =
        t->cutting + t->copying +
        t->warps * (c->step[which] + (t->kernel->cluster > 1) * c->cluster_step[which]);
    const double issuing = t->multiplying + feeding;
    const double busy = smooth_max(issuing, t->path);
    const double alone = busy + idle_cycles(t, issuing,
                                            t->multiplying * c->multiply_stall[which] +
                                                feeding * c->feed_stall[which]);
    /* Registers hold only one step in flight. */
    const bool gathers = t->gathered_words > 0;
    const double in_flight = gathers ? 1 : MAX(1, t->kernel->stages - 1);
    const double warm = gathers
                            ? c->gather_latency[which] + t->gathered_words * c->gathered_word[which]
                            : c->cache_latency[which];
    const double warm_step = smooth_max(alone, warm / in_flight);
    rates->step = (block_time){busy, MAX(0, warm_step - busy)};
    rates->cold_wait = smooth_max(alone, (warm + c->memory_latency[which]) / in_flight) - warm_step;
}

static block_time tile_time(const tally *t, double busy)
{
    return (block_time){busy, idle_cycles(t, busy, busy * t->costs->tile_stall[t->which])};
}

static void rate_tile(const tally *t, kernel_rates *rates)
{
    const cost_profile *c = t->costs;
    const cost_class which = t->which;
    const kernel_spec *kernel = t->kernel;
    const bool is_wgmma = kernel->kind == KERNEL_WGMMA;
    const double values =
        count_sums(kernel) * sum_registers(kernel->output) / WARP * issue_scale(t->caps);
    rates->tile = tile_time(t, t->warps * c->tile_start[which] +
                                   MAX(1, kernel->stages - 1) * t->copying * c->fill[which] +
                                   values * kernel->slices * c->staged[which]);
    rates->tile.idle +=
        c->tile_latency[which] + c->slice_latency[which] * MIN(kernel->slices, WARP);
    const double across = is_wgmma && wgmma_m_side(kernel) == SIDE_A ? c->staged_across[which] : 0;
    for (store_kind kind = STORE_VECTORS; kind < STORE_KINDS; kind++)
        rates->store[kind] = tile_time(t, values * (c->store[kind][which] + across));
    const int bytes = formats[kernel->output].bytes;
    const bool may_use_tma = is_wgmma && formats[kernel->output].parts == 1 &&
                             kernel->side[wgmma_n_side(kernel)].warp * bytes >= LINE_BYTES;
    rates->store[STORE_TMA] = may_use_tma
                                  ? tile_time(t, values * bytes * c->store[STORE_TMA][which])
                                  : rates->store[STORE_VECTORS];
    rates->reread = values * c->reread[which];
}

/* A block is one step, of all its products. */
static kernel_rates rate_packed(const device_caps *caps, const kernel_spec *kernel)
{
    const cost_profile *c = costs_of(caps);
    const side_spec *a = &kernel->side[SIDE_A];
    const side_spec *b = &kernel->side[SIDE_B];
    const int teams =
        PACKED_THREADS / (CEIL_DIV(a->block, a->thread) * CEIL_DIV(b->block, b->thread));
    const double sums = a->thread * b->thread;
    const double product =
        sums * c->packed_store + kernel->block_k * (sums * lanes_per_multiply(caps, kernel->input) +
                                                    c->packed_read * (a->thread + b->thread));
    const int turns = CEIL_DIV(kernel->batch, teams);
    /* A thread's single stores each fill only part of a sector. */
    const int chunk = chunk_sums(kernel->input);
    const bool in_chunks = a->thread % chunk == 0 && a->block % chunk == 0 && !a->k_major;
    return (kernel_rates){
        .step = {(c->packed_start + turns * product) * issue_scale(caps), c->packed_latency},
        .written_byte = c->packed_byte + (in_chunks ? 0 : a->thread * sums * c->packed_element)};
}

kernel_rates rate_kernel(const device_caps *caps, const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    if (kernel->kind == KERNEL_PACKED)
        return rate_packed(caps, kernel);
    const int feeding_warpgroups = kernel->kind != KERNEL_WGMMA ? 0 : kernel->limbs ? 2 : 1;
    tally t = {caps, costs_of(caps), kernel, classify_kernel(kernel),
               .warps =
                   (double)plan->footprint.threads / WARP - feeding_warpgroups * WARPGROUP_WARPS};
    t.multiplying = multiply_cycles(&t);
    for (int side = 0; side < SIDES; side++) {
        if (kernel->kind == KERNEL_STREAMING)
            add_streamed_side(&t, &kernel->side[side]);
        else
            add_staged_side(&t, side);
    }
    kernel_rates rates = {.which = t.which, .written_byte = t.costs->written_byte[t.which]};
    rate_step(&t, &rates);
    rate_tile(&t, &rates);
    return rates;
}
