#include "bench/measure/timing.h"

#include "base/numeric.h"
#include "base/timing.h"
#include "bench/measure/cuda_driver.h"

#include <math.h>

const timing_plan careful_timing = {.repeats = 7, .sample_us = 1500};
const timing_plan quick_timing = {.repeats = 3, .sample_us = 300};

enum { LOADING_US = 100, NEGLIGIBLE_SHARE = 50 };
enum { MAX_CALLS = 1024, BURSTS = 7, MIN_BURST_CALLS = 2, MAX_BURST_CALLS = 32, BURST_US = 2000 };

/* The calls of one sample. */
typedef struct {
    entrant entrant;
    const station *station;
    int calls;
    cuda_graph graph; /* NULL on Vulkan */
    double samples[MAX_REPEATS], us_per_call;
} batch;

static bool make_calls(call_source *source, const entrant *e, int calls)
{
    for (int i = 0; i < calls; i++) {
        const int set = source->next_set;
        source->next_set = (set + 1) % source->sets;
        if (!source->call(source->context, e, set))
            return false;
    }
    return true;
}

static bool is_right(const entrant *e)
{
    return e->result->verdict == VERDICT_RIGHT;
}

static void summarise(double *samples, int count, outcome *result)
{
    result->device_us = median(samples, count);
    result->best_us = samples[0]; /* the median sorted them */
    result->samples = count;
}

/* By the device's clock */

static bool queue_batch(call_source *source, const batch *b)
{
    return succeeded(anyblasSetGemmAlgorithm(source->rig->home.handle, b->entrant.algorithm)) &&
           make_calls(source, &b->entrant, b->calls);
}

static bool resize_batch(call_source *source, batch *b, int calls)
{
    b->calls = calls;
    if (!b->station->on_cuda)
        return true;
    cuda_destroy_graph(b->graph);
    b->graph = NULL;
    anyblasStream_t stream = b->station->stream;
    if (!cuda_begin_capture(stream))
        return false;
    if (queue_batch(source, b))
        return cuda_end_capture(stream, &b->graph);
    cuda_cancel_capture(stream);
    return false;
}

static bool replay(call_source *source, const batch *b)
{
    return b->graph ? cuda_launch_graph(b->graph, b->station->stream) : queue_batch(source, b);
}

static bool mark(const batch *b, int event)
{
    return succeeded(anyblasEventRecord(b->station->handle, b->station->events[event]));
}

/* Waits for the turn that began at the event `start`. */
static bool read_sample(batch *b, int start, int repeat)
{
    const anyblasEvent_t *events = &b->station->events[start];
    float ms = 0;
    if (!succeeded(anyblasEventElapsedTime(b->station->handle, &ms, events[0], events[1])))
        return false;
    b->samples[repeat] = ms * 1e3 / b->calls;
    return true;
}

/* Every turn is queued before any is awaited, so the device never waits for the host. */
static bool sample_on_one_stream(call_source *source, batch *batches, int count, int repeats)
{
    bool ok = mark(batches, 0);
    for (int turn = 0; ok && turn < count * repeats; turn++)
        ok = replay(source, &batches[turn % count]) && mark(batches, turn + 1);
    for (int turn = 0; ok && turn < count * repeats; turn++)
        ok = read_sample(&batches[turn % count], turn, turn / count);
    return ok && succeeded(anyblasSynchronize(batches->station->handle));
}

/* Two contexts that both have work share the device in time slices, so each turn ends before the
 * next begins. An untimed replay pays for the switch, and keeps the device busy while the host
 * queues the timed one. */
static bool sample_in_two_contexts(call_source *source, batch *batches, int count, int repeats)
{
    bool ok = true;
    for (int turn = 0; ok && turn < count * repeats; turn++) {
        batch *b = &batches[turn % count];
        ok = replay(source, b) && mark(b, 0) && replay(source, b) && mark(b, 1) &&
             succeeded(anyblasSynchronize(b->station->handle)) && read_sample(b, 0, turn / count);
    }
    return ok;
}

static bool take_turns(call_source *source, batch *batches, int count, int repeats)
{
    bool on_twin = false;
    for (int i = 0; i < count; i++)
        on_twin |= batches[i].station == &source->rig->twin;
    const bool sampled = on_twin ? sample_in_two_contexts(source, batches, count, repeats)
                                 : sample_on_one_stream(source, batches, count, repeats);
    for (int i = 0; sampled && i < count; i++)
        batches[i].us_per_call = median(batches[i].samples, repeats);
    return sampled;
}

/* A graph always replays the same calls, so it must hold whole rotations through the sets. */
static int calls_per_rotation(const call_source *source, const batch *b)
{
    return b->station->on_cuda ? source->sets : 1;
}

static bool probe(call_source *source, batch *b)
{
    return resize_batch(source, b, calls_per_rotation(source, b)) && take_turns(source, b, 1, 1);
}

/* A graph that runs only once may hold part of a rotation, which the next one continues. */
static bool fit_to_sample(call_source *source, batch *b, const timing_plan *plan)
{
    const int wanted = calls_lasting(plan->sample_us, b->us_per_call, 1, MAX_CALLS);
    const int calls = (int)ROUND_UP(wanted, plan->repeats > 1 ? calls_per_rotation(source, b) : 1);
    return calls == b->calls || resize_batch(source, b, calls);
}

static bool time_batches(call_source *source, const timing_plan *plan, batch *batches, int count)
{
    for (batch *b = batches; b < batches + count; b++)
        if ((b->us_per_call == 0 && !probe(source, b)) || !fit_to_sample(source, b, plan))
            return false;
    return count == 0 || take_turns(source, batches, count, plan->repeats);
}

void time_calls(call_source *source, const timing_plan *plan, const entrant *entrants, int count)
{
    batch batches[MAX_ENTRANTS];
    int right = 0;
    for (const entrant *e = entrants; e < entrants + count; e++)
        if (is_right(e))
            batches[right++] = (batch){.entrant = *e,
                                       .station = station_of(source->rig, e->who),
                                       .us_per_call = e->result->device_us};
    const bool timed = time_batches(source, plan, batches, right);
    for (int i = 0; i < right; i++) {
        if (timed)
            summarise(batches[i].samples, plan->repeats, batches[i].entrant.result);
        else
            condemn(batches[i].entrant.result, VERDICT_FAILED);
        cuda_destroy_graph(batches[i].graph);
    }
}

/* By the host's clock */

typedef bool host_sampler(call_source *source, const entrant *e, double sample_us,
                          double *us_per_call);

static void take_turns_on_host(call_source *source, host_sampler *sample, timing_plan plan,
                               const entrant *entrants, int count, double samples[][MAX_REPEATS])
{
    for (int repeat = 0; repeat < plan.repeats; repeat++)
        for (int i = 0; i < count; i++)
            if (is_right(&entrants[i]) &&
                !sample(source, &entrants[i], plan.sample_us, &samples[i][repeat]))
                condemn(entrants[i].result, VERDICT_FAILED);
}

static bool time_whole_calls(call_source *source, const entrant *e, double sample_us,
                             double *us_per_call)
{
    const double start = now_us();
    for (int calls = 1; make_calls(source, e, 1); calls++) {
        const double elapsed = now_us() - start;
        *us_per_call = elapsed / calls;
        if (elapsed >= sample_us)
            return true;
    }
    return false;
}

void time_by_clock(call_source *source, const timing_plan *plan, const entrant *entrants, int count)
{
    double samples[MAX_ENTRANTS][MAX_REPEATS] = {0};
    take_turns_on_host(source, time_whole_calls, *plan, entrants, count, samples);
    for (int i = 0; i < count; i++)
        if (is_right(&entrants[i]))
            summarise(samples[i], plan->repeats, entrants[i].result);
}

/* Starts on an empty queue, with one untimed call that wakes the driver. */
static bool time_burst(call_source *source, const entrant *e, double sample_us, double *us_per_call)
{
    const int calls =
        calls_lasting(sample_us, e->result->device_us, MIN_BURST_CALLS, MAX_BURST_CALLS);
    if (!make_calls(source, e, 1))
        return false;
    const double start = now_us();
    const bool queued = make_calls(source, e, calls);
    *us_per_call = (now_us() - start) / calls;
    return queued && succeeded(anyblasSynchronize(station_of(source->rig, e->who)->handle));
}

void time_queueing(call_source *source, const entrant sides[SIDE_COUNT])
{
    /* Beside a call of milliseconds the host's share is noise, and not worth many such calls. */
    const timing_plan plan = {sides[SIDE_ANYBLAS].result->device_us > BURST_US ? 1 : BURSTS,
                              BURST_US};
    double samples[SIDE_COUNT][MAX_REPEATS];
    take_turns_on_host(source, time_burst, plan, sides, SIDE_COUNT, samples);
    for (side who = 0; who < SIDE_COUNT; who++)
        if (is_right(&sides[who]))
            sides[who].result->host_us = median(samples[who], plan.repeats);
}

/* A workload's products */

static bool call_product(void *work, const entrant *e, int set)
{
    return workload_call_on(work, e->who, set);
}

void time_on_device(workload *work, const timing_plan *plan, const entrant *entrants, int count)
{
    call_source source = {work->rig, call_product, work, work->sets, work->next_set};
    time_calls(&source, plan, entrants, count);
    work->next_set = source.next_set;
}

void time_on_host(workload *work, const entrant sides[SIDE_COUNT])
{
    call_source source = {work->rig, call_product, work, work->sets, work->next_set};
    time_queueing(&source, sides);
}

static bool run_alone(workload *work, const excerpt *part, batch *b, double *host_us)
{
    if (!workload_poison(work, SIDE_ANYBLAS, part))
        return false;
    const double start = now_us();
    const bool queued = mark(b, 0) && workload_call_on(work, SIDE_ANYBLAS, 0) && mark(b, 1);
    *host_us = now_us() - start;
    return queued && succeeded(anyblasSynchronize(b->station->handle)) && read_sample(b, 0, 0);
}

/* A call that kept the host long was loading its kernels, maybe with the device's clock running. */
bool time_one_call(workload *work, const excerpt *part, double *device_us)
{
    batch b = {.station = &work->rig->home, .calls = 1};
    double host_us = 0;
    bool ran = run_alone(work, part, &b, &host_us);
    if (ran && host_us > fmax(LOADING_US, b.samples[0] / NEGLIGIBLE_SHARE))
        ran = run_alone(work, part, &b, &host_us);
    *device_us = b.samples[0];
    return ran;
}
