#include "bench/routines/task_trial.h"

#include "base/numeric.h"
#include "bench/measure/cuda_driver.h"
#include "bench/measure/precompile.h"
#include "bench/routines/judgement.h"
#include "bench/routines/task_calls.h"

#include <math.h>
#include <stdlib.h>

enum { DRIFT_SAMPLE_BYTES = 8 << 10 };

typedef struct {
    task_bench *bench;
    const task *task;
    operand_layout layout;
    task_calls calls[SIDE_COUNT];
    bool was_refused; /* the last call is not supported */
} trial;

/* Memory */

void task_bench_close(task_bench *b)
{
    if (b->results_are_pinned)
        cuda_unpin(b->results);
    free(b->results);
    *b = (task_bench){b->rig, .tasks = b->tasks};
}

static bool reserve(task_bench *b, int64_t set_bytes, int64_t all_bytes)
{
    if (!rig_reserve(b->rig, &gemm_types[ELEMENT_F32], (extents){.c = all_bytes}))
        return false;
    if (set_bytes <= b->result_bytes)
        return true;
    task_bench_close(b);
    const int64_t capacity = ROUND_UP(set_bytes, PAGE_BYTES);
    b->results = aligned_alloc(PAGE_BYTES, (size_t)capacity);
    if (!b->results)
        return fail("out of host memory for %.3g GB of results", (double)capacity * 1e-9);
    b->result_bytes = capacity;
    b->results_are_pinned = b->rig->c.pinned && cuda_pin(b->results, (size_t)capacity);
    return true;
}

/* On whatever the rig's C holds. The last tasks come first, being the slowest to compile. */
static void run_once(const void *context, anyblasHandle_t handle, int index)
{
    const task_bench *b = context;
    const task *t = &b->tasks.at[b->tasks.count - 1 - index];
    operand_layout layout;
    if (t->routine->level == HOST_LEVEL || !lay_out_operands(b->rig, t, &layout) ||
        layout.set_bytes > b->rig->c.bytes)
        return;
    layout.sets = 1;
    anyblasSetPointerMode(handle, pointer_mode_for(t->routine));
    task_calls calls;
    if (prepare_calls(&calls, handle, t->form->function, t, &layout, b->rig->c.device))
        make_call(handle, &calls.on_set[0]);
    anyblasSynchronize(handle);
    release_calls(&calls);
}

void task_bench_open(task_bench *b, rig *r, task_list tasks)
{
    *b = (task_bench){r, .tasks = tasks};
    int64_t set_bytes = 0, all_bytes = 0;
    for (const task *t = tasks.at; t < tasks.at + tasks.count; t++) {
        operand_layout layout;
        if (t->routine->level == HOST_LEVEL || !lay_out_operands(r, t, &layout))
            continue;
        set_bytes = MAX(set_bytes, layout.set_bytes);
        all_bytes = MAX(all_bytes, layout.sets * layout.set_bytes);
    }
    /* If they do not all fit, each task finds out for itself. */
    reserve(b, set_bytes, all_bytes);
    compile_on_all_cores(r, tasks.count, run_once, b);
}

static bool send(const trial *t, side who, int set, int64_t offset, int64_t bytes)
{
    const rig *r = t->bench->rig;
    char *to = rig_result(r, who) + set * t->layout.set_bytes + offset;
    return succeeded(
        anyblasUpload(station_of(r, who)->handle, to, r->c.host + offset, (size_t)bytes));
}

static bool fetch(const trial *t, side who, int64_t offset, int64_t bytes)
{
    return rig_fetch_result(t->bench->rig, who, offset, bytes, t->bench->results + offset);
}

/* Where the sides share their operands, the peer need only undo anyblas's checked call. */
static bool send_operands(const trial *t, side who)
{
    const operand_layout *layout = &t->layout;
    bool ok = true;
    if (who == SIDE_PEER && !has_twin(t->bench->rig)) {
        for (operand which = 0; ok && which < OPERANDS; which++)
            ok = !t->task->formula.writes[which] ||
                 send(t, who, 0, layout->offsets[which], layout->bytes[which]);
        return ok;
    }
    for (int set = 0; ok && set < layout->sets; set++)
        ok = send(t, who, set, 0, layout->set_bytes);
    return ok;
}

static bool fetch_results(const trial *t, side who)
{
    for (operand which = 0; which < OPERANDS; which++)
        if (t->task->formula.writes[which] &&
            !fetch(t, who, t->layout.offsets[which], t->layout.bytes[which]))
            return false;
    return true;
}

/* Calls */

static bool bind_calls(trial *t, side who)
{
    const rig *r = t->bench->rig;
    any_function *function = t->task->form->function;
    const anyblasPointerMode_t mode = pointer_mode_for(t->task->routine);
    const bool ready = who == SIDE_ANYBLAS ? succeeded(anyblasSetPointerMode(r->home.handle, mode))
                                           : peer_set_pointer_mode(r->peer, mode) &&
                                                 peer_find(t->task->form->name, &function);
    return ready && prepare_calls(&t->calls[who], station_of(r, who)->handle, function, t->task,
                                  &t->layout, rig_result(r, who));
}

static bool call_on(trial *t, side who, int set)
{
    const rig *r = t->bench->rig;
    const any_call *call = &t->calls[who].on_set[set];
    if (who == SIDE_PEER) {
        const bool done = call_peer_routine(r->peer, call);
        t->was_refused = !done && peer_refused();
        return done;
    }
    const anyblasStatus_t status = make_call(r->home.handle, call);
    t->was_refused = status == ANYBLAS_STATUS_NOT_SUPPORTED && !sums_in_f32(t->task->type);
    return succeeded(status);
}

static bool queue_call(void *t, const entrant *e, int set)
{
    return call_on(t, e->who, set);
}

static outcome check(trial *t, side who)
{
    const rig *r = t->bench->rig;
    outcome result = {.verdict = VERDICT_RIGHT};
    judgement j = {t->task, &t->layout, r->c.host, t->bench->results,
                   .math = error_sources_of(r->options.math, who).math};
    t->was_refused = false;
    if (!send_operands(t, who) || !bind_calls(t, who) || !call_on(t, who, 0) ||
        !fetch_results(t, who))
        condemn(&result, t->was_refused ? VERDICT_NOT_RUN : VERDICT_FAILED);
    else if (!judge(&j))
        condemn(&result, VERDICT_WRONG);
    result.relative_error = relative_error_of(&j.seen);
    return result;
}

/* Drift. Infinities, denormals and zeros all change a GPU's speed. */

static bool is_ordinary(const trial *t, side who, int64_t offset, int64_t bytes)
{
    const gemm_type *type = part_type(t->task->type);
    const int64_t count = bytes / type->bytes;
    if (!fetch(t, who, offset, bytes))
        return false;
    int64_t zeros = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = creal(decode_element(type, t->bench->results + offset, i));
        if (value != 0 && !(isfinite(value) && fabs(value) >= least_normal(type)))
            return fail("repeated calls drove an operand to %g", value);
        zeros += value == 0;
    }
    return 2 * zeros <= count || fail("repeated calls drove an operand to zeros");
}

static bool has_not_drifted(const trial *t, side who)
{
    for (operand which = 0; which < OPERAND_RESULT; which++) {
        const int64_t start = t->layout.offsets[which], end = start + t->layout.bytes[which];
        const int64_t bytes = MIN(end - start, DRIFT_SAMPLE_BYTES);
        if (t->task->formula.writes[which] &&
            !(is_ordinary(t, who, start, bytes) && is_ordinary(t, who, end - bytes, bytes)))
            return false;
    }
    return true;
}

static void time_sides(trial *t, const timing_plan *plan, outcome sides[SIDE_COUNT])
{
    call_source source = {t->bench->rig, queue_call, t, .sets = t->layout.sets};
    const entrant entrants[SIDE_COUNT] = {{SIDE_ANYBLAS, NULL, &sides[SIDE_ANYBLAS]},
                                          {SIDE_PEER, NULL, &sides[SIDE_PEER]}};
    time_calls(&source, plan, entrants, SIDE_COUNT);
    for (side who = 0; who < SIDE_COUNT; who++)
        if (sides[who].verdict == VERDICT_RIGHT && !has_not_drifted(t, who))
            condemn(&sides[who], VERDICT_FAILED);
}

void run_task(task_bench *b, const task *t, const timing_plan *plan, outcome sides[SIDE_COUNT])
{
    trial run = {.bench = b, .task = t};
    const operand_layout *layout = &run.layout;
    if (!lay_out_operands(b->rig, t, &run.layout) ||
        !reserve(b, layout->set_bytes, layout->sets * layout->set_bytes)) {
        condemn(&sides[SIDE_ANYBLAS], VERDICT_FAILED);
        return;
    }
    fill_operands(t, layout, b->rig->c.host);
    sides[SIDE_ANYBLAS] = check(&run, SIDE_ANYBLAS);
    if (b->rig->peer)
        sides[SIDE_PEER] = check(&run, SIDE_PEER);
    if (plan)
        time_sides(&run, plan, sides);
    for (side who = 0; who < SIDE_COUNT; who++)
        release_calls(&run.calls[who]);
}
