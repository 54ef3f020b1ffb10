#include "dispatch/residues/plan.h"

#include "dispatch/plan/pieces.h"
#include "dispatch/residues/estimate.h"
#include "dispatch/select/rates.h"
#include "ptx/gemm/residues/remainder.h"
#include "ptx/kinds.h"

#include <math.h>

/* Of the native time: the most that a plan may take, since predictions err, and the most that it
 * may waste on data that it cannot certify. */
static const double most_share = 0.98, most_waste = 0.06;

/* So that one block's walk over them is short, and no size overflows. */
static const double most_cells = 0x1p22;

typedef struct {
    plan_cache *cache;
    const gemm_shape *shape;
    const device_caps *caps;
    int64_t budget;
} planner;

kernel_spec specify_residue_step(format f, kernel_kind kind)
{
    return (kernel_spec){
        .kind = kind, .input = f, .output = f, .side = {{.stored = f}, {.stored = f}}};
}

gemm_problem describe_planes_product(format f, const residue_panels *panels, sweep_kind sweep)
{
    const int64_t rows = ROUND_UP(panels->extent[sweep][SIDE_A], PLANE_ROW_UNIT);
    const int64_t columns = panels->extent[sweep][SIDE_B],
                  depth = ROUND_UP(panels->k, PLANE_K_UNIT);
    const int64_t width = ROUND_UP(columns, PLANE_ROW_UNIT);
    gemm_problem p = {.shape = {{rows, columns},
                                depth,
                                count_most_planes(f, sweep),
                                .output = product_format(sweep),
                                .skips = SKIPS_SPARE_PLANES},
                      /* Until they are placed, only their alignment counts. */
                      .matrix = {{LINE_BYTES, depth, rows * depth},
                                 {LINE_BYTES, depth, width * depth},
                                 {LINE_BYTES, rows, rows * width}},
                      .scalar = {whole_scalar(FORMAT_S32, 1)},
                      .formula = sweep == MULTIPLYING ? find_remainder_formula() : NULL};
    set_inputs(&p.shape, FORMAT_S8, FORMAT_S8);
    if (p.formula)
        p.shape.traits = p.formula->traits;
    shape_set_layout(&p.shape, SIDE_A, ANYBLAS_OP_T, &p.matrix[SIDE_A]);
    shape_set_layout(&p.shape, SIDE_B, ANYBLAS_OP_N, &p.matrix[SIDE_B]);
    settle_finish(&p);
    return p;
}

gemm_shape describe_redoing(const gemm_shape *shape, const residue_panels *panels)
{
    gemm_shape redoing = *shape;
    redoing.k = panels->k;
    redoing.batch = 1;
    redoing.workspace_bytes = 0;
    redoing.skips = SKIPS_CERTIFIED;
    return redoing;
}

static int count_usual_planes(format f, sweep_kind sweep)
{
    return sweep == CERTIFYING ? formats[f].parts : count_planes(f, 0);
}

static int64_t next_count(int64_t count)
{
    return count + 1 + count / 3;
}

/* Returns the sweep's time, which is infinite if no panel fits. */
static double choose_panel(const planner *p, sweep_kind sweep, int64_t k, int64_t best[SIDES])
{
    const int planes = count_usual_planes(p->shape->input, sweep);
    double least = INFINITY;
    int64_t panel[SIDES] = {0, INT64_MAX};
    for (int64_t across = 1; panel[SIDE_B] > CELL_ROWS && panel[SIDE_A] < p->shape->extent[SIDE_A];
         across = next_count(across)) {
        panel[SIDE_B] = cut_evenly(p->shape->extent[SIDE_B], across, CELL_ROWS);
        panel[SIDE_A] = fit_rows(p->shape, sweep, p->budget, k, panel[SIDE_B]);
        const double time = panel[SIDE_A] > 0
                                ? estimate_sweep(p->shape, p->caps, sweep, planes, k, panel)
                                : INFINITY;
        if (time < least)
            memcpy(best, panel, sizeof panel);
        least = MIN(least, time);
    }
    return least;
}

/* Returns the time of all but the multiplies. */
static double choose_panels(const planner *p, int64_t longest_k, residue_panels *best)
{
    double least = INFINITY;
    residue_panels panels = {.k = INT64_MAX};
    for (int64_t pieces = CEIL_DIV(p->shape->k, longest_k); panels.k > PLANE_K_UNIT;
         pieces = next_count(pieces)) {
        panels.k = cut_evenly(p->shape->k, pieces, PLANE_K_UNIT);
        double time = estimate_pieces(p->shape, p->caps, panels.k);
        for (sweep_kind sweep = 0; sweep < SWEEPS; sweep++)
            time += choose_panel(p, sweep, panels.k, panels.extent[sweep]);
        if (time > least)
            break;
        *best = panels;
        least = time;
    }
    return least;
}

/* Infinite if no algorithm takes the shape, or its pieces would put tiles astride cells. */
static double predict(const planner *p, const gemm_shape *shape)
{
    anyblasAlgorithm_t algorithm;
    gemm_plan plan;
    if (plan_cache_get(p->cache, shape, p->caps, &algorithm, &plan) != ANYBLAS_STATUS_SUCCESS)
        return INFINITY;
    for (int side = 0; side < SIDES; side++)
        if (plan.piece.extent[side] < shape->extent[side] &&
            plan.piece.extent[side] % plan.kernel.side[side].block != 0)
            return INFINITY;
    return algorithm.predictedMicroseconds;
}

/* A sweep's, for one plane of the whole product. */
static double predict_multiplies(const planner *p, const residue_panels *panels, sweep_kind sweep)
{
    const gemm_problem product = describe_planes_product(p->shape->input, panels, sweep);
    const double each = (double)panels->k * (double)panels->extent[sweep][SIDE_A] *
                        (double)panels->extent[sweep][SIDE_B] * (double)product.shape.batch;
    return sweep == MULTIPLYING && !product.formula
               ? INFINITY
               : predict(p, &product.shape) * count_multiplies(p->shape) / each;
}

typedef struct {
    double certifying;
    double multiplying[MODULI_CHOICES];
} scheme_times;

static bool time_scheme(const planner *p, const residue_panels *panels, scheme_times *times)
{
    const format f = p->shape->input;
    const gemm_shape redoing = describe_redoing(p->shape, panels);
    const int parts = formats[f].parts;
    times->certifying =
        estimate_pieces(p->shape, p->caps, panels->k) +
        parts * predict_multiplies(p, panels, CERTIFYING) +
        estimate_sweep(p->shape, p->caps, CERTIFYING, parts, panels->k, panels->extent[CERTIFYING]);
    const double plane = predict_multiplies(p, panels, MULTIPLYING);
    for (int choice = 0; choice < MODULI_CHOICES; choice++) {
        const int planes = count_planes(f, choice);
        times->multiplying[choice] =
            planes * plane + estimate_sweep(p->shape, p->caps, MULTIPLYING, planes, panels->k,
                                            panels->extent[MULTIPLYING]);
    }
    return isfinite(times->certifying + plane + predict(p, &redoing));
}

/* With one panel, and every multiply at the peak rate. */
static double find_least_time(const gemm_shape *shape, const device_caps *caps)
{
    const int planes = count_planes(shape->input, 0);
    return estimate_pieces(shape, caps, shape->k) +
           estimate_sweep(shape, caps, MULTIPLYING, planes, shape->k, shape->extent) +
           (planes + 1) * count_multiplies(shape) * peak_byte_cycles(caps) / caps->units /
               caps->clock_ghz / 1e3;
}

static int choice_with_bits(format f, int bits)
{
    int choice = 0;
    while (choice + 1 < MODULI_CHOICES && limit_norms(f, choice).bits < bits)
        choice++;
    return choice;
}

/* Certifying has been paid for by the time that the device chooses. */
static void price_choices(const gemm_shape *shape, const anyblasResidueSettings_t *given,
                          const scheme_times *times, double native, residue_plan *plan)
{
    const format f = shape->input;
    const bool is_wide = value_type(f) == IR_F64, is_forced = given->use == ANYBLAS_RESIDUES_ALWAYS;
    const int least = is_wide ? choice_with_bits(f, given->leastBits) : 0;
    const int most = choice_with_bits(f, is_wide && given->mostBits ? given->mostBits : INT32_MAX);
    /* What making the planes takes does not fall with the cells that are certified. */
    const double fixed_share = 0.15;
    for (int choice = least; choice <= most; choice++)
        plan->saving[choice] =
            is_forced ? 1 : (float)(1 - (1 - fixed_share) * times->multiplying[choice] / native);
    plan->overhead =
        is_forced
            ? 0
            : (float)(fixed_share * times->multiplying[least] / native * count_wanted_cells(shape));
    plan->probes = !is_forced && times->certifying > most_waste * native;
    plan->microseconds = (double)shape->batch * (times->certifying + times->multiplying[least]);
}

static int64_t find_budget(const gemm_shape *shape, const device_caps *caps,
                           const residue_settings *settings)
{
    const bool is_raised =
        settings->scratch_limit > SCRATCH_POOL_CALL_BYTES && !caps->lacks_scratch_pool;
    const int64_t borrowed = is_raised ? MIN(settings->scratch_limit, caps->max_allocation) : 0;
    return MAX(shape->workspace_bytes, borrowed);
}

static bool has_room(const gemm_shape *shape, const device_caps *caps)
{
    const kernel_spec step = specify_residue_step(shape->input, KERNEL_SURVEY);
    return MAX(shape->extent[SIDE_A], shape->extent[SIDE_B]) <= MAX_PIECE_EXTENT &&
           count_wanted_cells(shape) <= most_cells && !kernel_can_implement(&step, &caps->limits);
}

bool plan_residues(plan_cache *cache, const gemm_shape *shape, const device_caps *caps,
                   const residue_settings *settings, double native_microseconds, residue_plan *plan)
{
    const double native = native_microseconds / (double)shape->batch;
    const double most =
        settings->given.use == ANYBLAS_RESIDUES_ALWAYS ? INFINITY : most_share * native;
    if (most < LEAST_LAUNCHES * caps->launch_us || find_least_time(shape, caps) >= most ||
        !has_room(shape, caps))
        return false;
    const planner p = {cache, shape, caps, find_budget(shape, caps, settings)};
    residue_plan made = {.bits_used = (device_address)(uintptr_t)settings->given.bitsUsed};
    scheme_times times;
    /* A device's limit on loops may rule out the longest. */
    for (int64_t longest_k = MAX_RESIDUE_K;;
         longest_k = largest_power_of_two_below(made.panels.k)) {
        if (choose_panels(&p, longest_k, &made.panels) >= most)
            return false;
        if (time_scheme(&p, &made.panels, &times))
            break;
        if (made.panels.k <= PLANE_K_UNIT)
            return false;
    }
    price_choices(shape, &settings->given, &times, native, &made);
    if (made.microseconds >= most * (double)shape->batch)
        return false;
    made.bytes = lay_out_scratch(shape, &made.panels).end;
    *plan = made;
    return true;
}

void describe_residues(const residue_plan *plan, anyblasAlgorithm_t *algorithm)
{
    algorithm->residues = 1;
    algorithm->residueBytes = (size_t)plan->bytes;
    algorithm->predictedMicroseconds = plan->microseconds;
}
