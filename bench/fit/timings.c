#include "bench/fit/timings.h"

#include "base/tables/table.h"
#include "bench/report/timings_format.h"
#include "blas/selector/algorithm_name.h"
#include "blas/selector/problem_shape.h"
#include "cli/support/failure.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/figures.h"
#include "dispatch/select/selector.h"

#include <stdlib.h>
#include <string.h>

enum { HELD_OUT_ONE_IN = 5, MAX_WEIGHED = 1024 };

typedef struct {
    buffer shapes; /* of timed_shape */
    int stale;
    /* Of the run whose rows these are. */
    bool has_device;
    device_caps caps;
    buffer tiles; /* of algorithms, by their numbers; zeros for a name that is not this release's */
} timings_reading;

static anyblasStatus_t take_device(timings_reading *reading, const char *figures)
{
    device_caps caps;
    char *text = strdup(figures);
    const anyblasStatus_t status = text ? parse_figures(text, &caps) : FAIL_OUT_OF_MEMORY();
    free(text);
    TRY(status);
    if (reading->caps.target[0] && shipped_costs(&caps) != shipped_costs(&reading->caps))
        return MALFORMED(
            "these timings are of %s and earlier ones of %s, but a profile is for one back end",
            caps.target, reading->caps.target);
    reading->caps = caps;
    reading->has_device = true;
    reading->tiles.size = 0;
    return ANYBLAS_STATUS_SUCCESS;
}

static int64_t count_named_tiles(const timings_reading *reading)
{
    return (int64_t)(reading->tiles.size / sizeof(anyblasAlgorithm_t));
}

static anyblasStatus_t take_tile(timings_reading *reading, const char *number, const char *name)
{
    int64_t next = count_named_tiles(reading);
    TRY(parse_integer("tile", number, next, next, &next));
    anyblasAlgorithm_t tile = {0};
    (void)parse_algorithm(name ? name : "", &tile);
    buffer_append(&reading->tiles, &tile, sizeof tile);
    return reading->tiles.failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

/* Reads one such as "7/4:5.31", and moves the cursor to the next. */
static anyblasStatus_t parse_time(const timings_reading *reading, const char **cursor,
                                  anyblasAlgorithm_t *algorithm, double *us)
{
    char *end = NULL;
    const long tile = strtol(*cursor, &end, 10);
    const bool has_tile = end > *cursor && tile >= 0 && tile < count_named_tiles(reading);
    const char mark = *end;
    const long splits =
        mark == MARK_SPLITS || mark == MARK_LAST_WAVE ? strtol(end + 1, &end, 10) : 1;
    *us = *end == MARK_TIME ? strtod(end + 1, &end) : 0;
    if (!has_tile || splits < 1 || splits > INT32_MAX || !isfinite(*us) || *us <= 0 ||
        (*end && *end != ' '))
        return MALFORMED("'%.*s' must be the number of a tile above, maybe its splits, and a time, "
                         "as in 7/4:5.31",
                         (int)MIN(strcspn(*cursor, " "), 40), *cursor);
    *algorithm = ((const anyblasAlgorithm_t *)reading->tiles.data)[tile];
    algorithm->splits = (int)splits;
    algorithm->splitsLastWave = mark == MARK_LAST_WAVE;
    *cursor = end + strspn(end, " ");
    return ANYBLAS_STATUS_SUCCESS;
}

static bool is_among(const anyblasAlgorithm_t *algorithm, const anyblasAlgorithm_t *list, int count)
{
    for (int i = 0; i < count; i++)
        if (memcmp(algorithm, &list[i], offsetof(anyblasAlgorithm_t, threads)) == 0)
            return true;
    return false;
}

/* Gives the shape its timings. It is left with none if the selector would choose none of them. */
static anyblasStatus_t plan_times(timings_reading *reading, const char *times, timed_shape *s)
{
    static anyblasAlgorithm_t weighed[MAX_WEIGHED];
    const int listed = rank_algorithms(&s->shape, &s->caps, weighed, MAX_WEIGHED);
    bool has_weighed = false;
    while (*times) {
        anyblasAlgorithm_t algorithm;
        double us = 0;
        TRY(parse_time(reading, &times, &algorithm, &us));
        timing *t = &s->at[s->count];
        if (!algorithm.blockM ||
            plan_gemm(&s->shape, &s->caps, &algorithm, &t->plan) != ANYBLAS_STATUS_SUCCESS) {
            reading->stale++;
            continue;
        }
        count_work(&s->shape, &s->caps, &t->plan, &t->work);
        t->log_us = log(us);
        t->is_weighed = is_among(&algorithm, weighed, MIN(listed, MAX_WEIGHED));
        has_weighed |= t->is_weighed;
        s->count++;
    }
    reading->stale += has_weighed ? 0 : s->count;
    s->count *= has_weighed;
    return ANYBLAS_STATUS_SUCCESS;
}

static void put_fastest_first(timed_shape *s)
{
    timing *fastest = s->at;
    for (timing *t = s->at; t < s->at + s->count; t++)
        fastest = t->log_us < fastest->log_us ? t : fastest;
    const timing first = s->at[0];
    s->at[0] = *fastest;
    *fastest = first;
}

/* By its sizes alone, so that a shape stays held out as files grow, and in every type. */
static bool is_held_out(const gemm_shape *shape)
{
    const int64_t sizes[] = {shape->extent[SIDE_A], shape->extent[SIDE_B], shape->k, shape->batch};
    uint64_t mixed = 0;
    for (int i = 0; i < COUNT_OF(sizes); i++)
        mixed = (mixed + (uint64_t)sizes[i]) * 0x9E3779B97F4A7C15;
    return (mixed >> 32) % HELD_OUT_ONE_IN == 0;
}

static anyblasStatus_t take_shape(timings_reading *reading, const char *const *fields)
{
    const char *times = fields[TIMINGS_TIMES];
    if (!times)
        return MALFORMED("a row needs a device, a tile or times");
    int count = 0;
    for (const char *c = times; *c; c++)
        count += *c == MARK_TIME;
    anyblasGemmProblem_t problem;
    timed_shape s = {.caps = reading->caps};
    TRY(parse_problem(fields, &problem));
    TRY(shape_of_problem("the problem", &problem, &s.caps, SCRATCH_POOL_CALL_BYTES, &s.shape));
    s.is_held_out = is_held_out(&s.shape);
    s.at = allocate((size_t)count + 1, sizeof *s.at);
    const anyblasStatus_t status = plan_times(reading, times, &s);
    if (status != ANYBLAS_STATUS_SUCCESS || s.count == 0) {
        free(s.at);
        return status;
    }
    put_fastest_first(&s);
    buffer_append(&reading->shapes, &s, sizeof s);
    return reading->shapes.failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t take_row(void *context, const char *const *fields, int line)
{
    (void)line;
    timings_reading *reading = context;
    if (fields[TIMINGS_DEVICE])
        return take_device(reading, fields[TIMINGS_DEVICE]);
    if (!reading->has_device)
        return MALFORMED("the first row must be a device's");
    if (fields[TIMINGS_TILE])
        return take_tile(reading, fields[TIMINGS_TILE], fields[TIMINGS_ALGORITHM]);
    return take_shape(reading, fields);
}

timing_set read_timings(char *const *paths, int count)
{
    timings_reading reading = {0};
    const table_reader reader = {timings_headings, TIMINGS_FIELDS,
                                 1U << TIMINGS_DEVICE | 1U << TIMINGS_TIMES, take_row, &reading};
    for (int i = 0; i < count; i++) {
        reading.has_device = false;
        require(parsed_well(read_table(paths[i], &reader)));
    }
    buffer_free(&reading.tiles);
    require(reading.shapes.size > 0 || fail("there are no timings that this release can replay"));
    return (timing_set){(timed_shape *)reading.shapes.data,
                        (int)(reading.shapes.size / sizeof(timed_shape)), reading.stale};
}

void timing_set_free(timing_set *set)
{
    for (int i = 0; i < set->count; i++)
        free(set->at[i].at);
    free(set->at);
}
