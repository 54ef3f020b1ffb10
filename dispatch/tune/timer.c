#include "dispatch/tune/timer.h"

#include "base/error.h"
#include "base/timing.h"
#include "dispatch/launch/call.h"

enum {
    BLOCKER_K = 1 << 18,
    MOST_BLOCKERS = 256,
    LONGEST_BLOCK_US = 4000, /* a host that needs more is stalled, and waiting would not help */
    SAMPLE_PER_HOST_DELAY = 100,
};

anyblasStatus_t tuning_timer_open(tuning_rig *rig, tuning_timer *timer)
{
    *timer = (tuning_timer){.rig = rig};
    for (int i = 0; i < MARKS; i++)
        TRY(rig->dev->backend->create_event(rig->dev, &timer->marks[i]));
    return tuning_rig_allocate(rig, RIG_BLOCKER, (BLOCKER_K + 1) * (int64_t)sizeof(float));
}

void tuning_timer_close(tuning_timer *timer)
{
    for (int i = 0; i < MARKS; i++)
        if (timer->marks[i])
            (void)timer->rig->dev->backend->destroy_event(timer->rig->dev, timer->marks[i]);
}

/* A long dot product of whatever the memory holds. With no workspace it cannot be split, so it
 * takes one compute unit and little power. */
static anyblasStatus_t queue_blocker(const tuning_rig *rig)
{
    const device_address vector = rig->blocks[RIG_BLOCKER];
    gemm_problem dot = {
        .shape =
            {.extent = {1, 1}, .k = BLOCKER_K, .batch = 1, .output = FORMAT_F32, .pedantic = true},
        .matrix = {{vector, BLOCKER_K, 0},
                   {vector, BLOCKER_K, 0},
                   {vector + BLOCKER_K * sizeof(float), 1, 0}},
        .scalar[ALPHA] = whole_scalar(FORMAT_F32, 1),
    };
    set_inputs(&dot.shape, FORMAT_F32, FORMAT_F32);
    shape_set_layout(&dot.shape, SIDE_A, ANYBLAS_OP_T, &dot.matrix[SIDE_A]);
    shape_set_layout(&dot.shape, SIDE_B, ANYBLAS_OP_N, &dot.matrix[SIDE_B]);
    settle_finish(&dot);
    anyblasAlgorithm_t ran;
    return dispatch_gemm(rig->dispatcher, &dot, &(dispatch_options){.stream = rig->stream}, &ran);
}

static anyblasStatus_t mark(const tuning_timer *timer, int which)
{
    const tuning_rig *rig = timer->rig;
    return rig->dev->backend->record_event(rig->dev, rig->stream, timer->marks[which]);
}

static anyblasStatus_t queue_sample(const tuning_timer *timer, const gemm_plan *plan, int calls)
{
    TRY(mark(timer, MARK_BLOCKER));
    for (int i = 0; i < timer->blockers; i++)
        TRY(queue_blocker(timer->rig));
    TRY(mark(timer, MARK_START));
    for (int i = 0; i < calls; i++)
        TRY(tuning_rig_run(timer->rig, plan));
    return mark(timer, MARK_STOP);
}

/* Waits for the next mark. */
static anyblasStatus_t time_from(const tuning_timer *timer, int which, double *microseconds)
{
    device *dev = timer->rig->dev;
    float ms = 0;
    TRY(dev->backend->elapsed_time(dev, timer->marks[which], timer->marks[which + 1], &ms));
    *microseconds = 1e3 * ms;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t tuning_timer_sample(tuning_timer *timer, const gemm_plan *plan, int calls,
                                    double *microseconds)
{
    for (;; timer->blockers = MAX(2 * timer->blockers, 1)) {
        const double start = now_us();
        TRY(queue_sample(timer, plan, calls));
        const double queueing = now_us() - start;
        double blocked = 0, running = 0;
        TRY(time_from(timer, MARK_START, &running));
        TRY(time_from(timer, MARK_BLOCKER, &blocked));
        *microseconds = running / calls;
        if (queueing <= blocked + running / SAMPLE_PER_HOST_DELAY || blocked >= LONGEST_BLOCK_US ||
            timer->blockers >= MOST_BLOCKERS)
            return ANYBLAS_STATUS_SUCCESS;
    }
}
