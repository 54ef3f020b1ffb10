#include "dispatch/residues/estimate.h"

#include "ptx/gemm/residues/fixed_point.h"

#include <math.h>

/* Integer instructions for each part of an element or an entry, and more for each plane. */
enum {
    SURVEY_WORK = 10,
    MAGNITUDE_WORK = 14,
    CERTIFY_WORK = 14,
    ROUNDING_WORK = 10,
    INTEGER_ROUNDING_WORK = 50,
    RESIDUE_WORK = 5,
    FINISHING_WORK = 40,
    REBUILDING_WORK_BY_WORD = 3, /* of C's type */
    MOST_INTEGER_LANES = 64,
};

static double count_parts(int64_t whole, int64_t part)
{
    return ceil((double)whole / (double)part);
}

static double share_wanted(const gemm_shape *shape)
{
    return shape->part == WHOLE_C ? 1 : 0.5 + 0.5 / count_parts(shape->extent[SIDE_A], CELL_ROWS);
}

double count_wanted_cells(const gemm_shape *shape)
{
    return share_wanted(shape) * count_parts(shape->extent[SIDE_A], CELL_ROWS) *
           count_parts(shape->extent[SIDE_B], CELL_ROWS);
}

static double count_entries(const gemm_shape *shape)
{
    return share_wanted(shape) * (double)shape->extent[SIDE_A] * (double)shape->extent[SIDE_B];
}

double count_multiplies(const gemm_shape *shape)
{
    return count_entries(shape) * (double)shape->k;
}

/* For one value. Moving and computing overlap, but never fully. */
static double pass_time(const device_caps *caps, int bytes, int instructions)
{
    const double lanes = (double)caps->units * MIN(caps->unit_fma_lanes, MOST_INTEGER_LANES);
    const double moving = bytes / caps->memory_gb_per_s,
                 computing = instructions / lanes / caps->clock_ghz;
    return sqrt(moving * moving + computing * computing) / 1e3;
}

double estimate_pieces(const gemm_shape *shape, const device_caps *caps, int64_t k)
{
    const format_facts *f = &formats[shape->input];
    const double rows = (double)(shape->extent[SIDE_A] + shape->extent[SIDE_B]);
    return rows * (double)shape->k * pass_time(caps, f->bytes, f->parts * SURVEY_WORK) +
           count_parts(shape->k, k) * PIECE_LAUNCHES * caps->launch_us;
}

double estimate_sweep(const gemm_shape *shape, const device_caps *caps, sweep_kind sweep,
                      int planes, int64_t k, const int64_t panel[SIDES])
{
    const format_facts *f = &formats[shape->input];
    const double m = (double)shape->extent[SIDE_A], n = (double)shape->extent[SIDE_B];
    const double down = ceil(m / (double)panel[SIDE_A]), across = ceil(n / (double)panel[SIDE_B]);
    const double pieces = count_parts(shape->k, k), share = share_wanted(shape);
    const double rows = n + m * (down > 1 ? MAX(1, across * share) : 1);
    const int moved = f->bytes * (shape->finish.reads_c || pieces > 1 ? 2 : 1);
    const int rounding =
        rounds_in_floats(f->part_type, &caps->limits) ? ROUNDING_WORK : INTEGER_ROUNDING_WORK;
    const double element =
        pass_time(caps, f->bytes + planes,
                  sweep == CERTIFYING ? f->parts * MAGNITUDE_WORK
                                      : f->parts * rounding + planes * RESIDUE_WORK);
    const int rebuilding = planes * REBUILDING_WORK_BY_WORD * f->bytes / f->parts / WORD_BYTES;
    const double entry = sweep == CERTIFYING ? pass_time(caps, planes * WORD_BYTES, CERTIFY_WORK)
                                             : pass_time(caps, planes + moved,
                                                         f->parts * FINISHING_WORK + rebuilding);
    return rows * (double)shape->k * element + pieces * count_entries(shape) * entry +
           pieces * MAX(1, down * across * share) * PANEL_LAUNCHES * caps->launch_us;
}
