#include "bench/kernels/benchmark_trial.h"

#include "base/numeric.h"
#include "bench/kernels/device_code.h"
#include "bench/measure/parallel.h"
#include "bench/measure/timing.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

enum { ELEMENT_BYTES = 4, DEVICE_RUNNERS = BY_YARDSTICK + 1, CHUNKS_PER_THREAD = 16 };

typedef struct {
    rig *rig;
    benchmark_result *result;
    benchmark_size size;
    int64_t elements; /* of each operand */
    int64_t spacing;  /* in bytes, from one set to the next */
    int sets;
    device_code code[DEVICE_RUNNERS];
} trial;

/* Operands */

static bool lay_out(trial *t)
{
    const int64_t size = t->result->size;
    t->elements = is_square(t->result->of) ? size * size : size;
    if (!rig_can_hold(t->rig, 3.0 * ELEMENT_BYTES * (double)t->elements))
        return false;
    if (t->elements > INT32_MAX)
        return fail("%" PRId64 " elements are too many for a kernel's indices", t->elements);
    t->spacing = ROUND_UP(t->elements * ELEMENT_BYTES, SET_ALIGNMENT);
    t->sets = rig_sets_past_cache(t->rig, 2 * t->spacing); /* a copy touches only two operands */
    const int64_t bytes = t->sets * t->spacing;
    return rig_reserve(t->rig, &gemm_types[ELEMENT_F32], (extents){bytes, bytes, bytes});
}

static operands operands_of(const trial *t, bool on_host, int set)
{
    const rig *r = t->rig;
    const arena *x = &r->a[ELEMENT_F32], *y = &r->b[ELEMENT_F32];
    const int64_t offset = set * t->spacing;
    return (operands){t->result->size,
                      (on_host ? x->host : x->device) + offset,
                      (on_host ? y->host : y->device) + offset,
                      (on_host ? r->c.host : r->c.device) + offset,
                      r->options.math,
                      .row_length = t->size.row_length};
}

/* Of every set, on the host. */
static void reset_results(const trial *t, const benchmark *b)
{
    const operands host = operands_of(t, true, 0);
    const size_t bytes = (size_t)(t->sets * t->spacing);
    if (b->starts_as_y)
        memcpy(host.result, host.y, bytes);
    else
        memset(host.result, POISON_BYTE, bytes);
}

/* The device */

static benchmark_run check_on_device(trial *t, device_code *code, const benchmark *b)
{
    anyblasHandle_t handle = t->rig->home.handle;
    const operands host = operands_of(t, true, 0), device = operands_of(t, false, 0);
    reset_results(t, b);
    if (device_code_create(code, handle, b, t->size) &&
        succeeded(
            anyblasUpload(handle, device.result, host.result, (size_t)(t->sets * t->spacing))) &&
        device_code_queue(code, &device) &&
        rig_fetch_result(t->rig, SIDE_ANYBLAS, 0, t->elements * ELEMENT_BYTES, host.result))
        return judge_elements(b, host, t->elements);
    benchmark_run run = {0};
    condemn(&run.outcome, VERDICT_FAILED);
    return run;
}

static bool queue_call(void *context, const entrant *e, int set)
{
    const trial *t = context;
    const runner who = e->result == &t->result->by[BY_DEVICE].outcome ? BY_DEVICE : BY_YARDSTICK;
    const operands on = operands_of(t, false, set);
    return device_code_queue(&t->code[who], &on);
}

static void run_on_device(trial *t)
{
    const benchmark *b = t->result->of;
    benchmark_run *by = t->result->by;
    /* The kernel goes last, so that one that reads its result is not timed on poison. */
    if (b->yardstick)
        by[BY_YARDSTICK] = check_on_device(t, &t->code[BY_YARDSTICK], b->yardstick);
    by[BY_DEVICE] = check_on_device(t, &t->code[BY_DEVICE], b);
    const entrant entrants[DEVICE_RUNNERS] = {{SIDE_ANYBLAS, NULL, &by[BY_DEVICE].outcome},
                                              {SIDE_ANYBLAS, NULL, &by[BY_YARDSTICK].outcome}};
    time_calls(&(call_source){t->rig, queue_call, t, .sets = t->sets}, &careful_timing, entrants,
               DEVICE_RUNNERS);
    for (runner who = BY_DEVICE; who <= BY_YARDSTICK; who++)
        device_code_destroy(&t->code[who]);
}

/* The CPU */

typedef struct {
    const trial *trial;
    int threads;
    operands on;
    _Atomic int64_t next;
} cpu_job;

/* Equal shares would leave most threads idle, since Mandelbrot's columns differ so in cost. */
static void take_chunks(void *context, int64_t thread, int64_t next_thread)
{
    (void)thread, (void)next_thread;
    cpu_job *job = context;
    const int64_t size = job->on.size;
    const int64_t chunk = CEIL_DIV(size, job->threads * CHUNKS_PER_THREAD);
    for (int64_t first; (first = atomic_fetch_add(&job->next, chunk)) < size;)
        job->trial->result->of->on_cpu(&job->on, first, MIN(first + chunk, size));
}

static bool compute_set(void *context, const entrant *e, int set)
{
    (void)e;
    cpu_job *job = context;
    job->on = operands_of(job->trial, true, set);
    job->next = 0;
    run_on_threads(job->threads, take_chunks, job);
    return true;
}

static benchmark_run run_on_cpu(const trial *t, int threads)
{
    cpu_job job = {.trial = t, .threads = threads};
    reset_results(t, t->result->of);
    compute_set(&job, NULL, 0);
    benchmark_run run = judge_elements(t->result->of, job.on, t->elements);
    time_by_clock(&(call_source){t->rig, compute_set, &job, .sets = t->sets}, &careful_timing,
                  &(entrant){.result = &run.outcome}, 1);
    return run;
}

benchmark_result run_benchmark(rig *r, const benchmark *b, benchmark_size size)
{
    benchmark_result result = {.of = b, .size = size.size};
    trial t = {.rig = r, .result = &result, .size = size};
    if (!lay_out(&t)) {
        condemn(&result.by[BY_DEVICE].outcome, VERDICT_FAILED);
        return result;
    }
    run_on_device(&t);
    result.by[BY_ONE_THREAD] = run_on_cpu(&t, 1);
    result.by[BY_ALL_THREADS] = run_on_cpu(&t, core_count());
    return result;
}
