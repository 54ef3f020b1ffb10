#include "bench/measure/timing.h"

#include "bench/measure/arithmetic.h"
#include "bench/measure/cuda_driver.h"
#include "bench/measure/statistics.h"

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

static bool queue_calls(workload *work, side who, int calls)
{
    for (int i = 0; i < calls; i++)
        if (!workload_call(work, who))
            return false;
    return true;
}

static bool queue_batch(const call_source *source, const batch *b)
{
    return source->queue(source->context, &b->entrant, b->calls);
}

static bool resize_batch(const call_source *source, batch *b, int calls)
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

static bool replay(const call_source *source, const batch *b)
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
static bool sample_on_one_stream(const call_source *source, batch *batches, int count, int repeats)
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
static bool sample_in_two_contexts(const call_source *source, batch *batches, int count,
                                   int repeats)
{
    bool ok = true;
    for (int turn = 0; ok && turn < count * repeats; turn++) {
        batch *b = &batches[turn % count];
        ok = replay(source, b) && mark(b, 0) && replay(source, b) && mark(b, 1) &&
             succeeded(anyblasSynchronize(b->station->handle)) && read_sample(b, 0, turn / count);
    }
    return ok;
}

static bool take_turns(const call_source *source, batch *batches, int count, int repeats)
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

static int calls_lasting(double us, double us_per_call, int least, int most)
{
    return (int)fmin(fmax(us / us_per_call, least), most);
}

/* A graph always replays the same calls, so it must hold whole rotations through the sets. */
static int calls_per_rotation(const call_source *source, const batch *b)
{
    return b->station->on_cuda ? source->sets : 1;
}

static bool probe(const call_source *source, batch *b)
{
    return resize_batch(source, b, calls_per_rotation(source, b)) && take_turns(source, b, 1, 1);
}

/* A graph that runs only once may hold part of a rotation, which the next one continues. */
static bool fit_to_sample(const call_source *source, batch *b, const timing_plan *plan)
{
    const int wanted = calls_lasting(plan->sample_us, b->us_per_call, 1, MAX_CALLS);
    const int calls = (int)round_up(wanted, plan->repeats > 1 ? calls_per_rotation(source, b) : 1);
    return calls == b->calls || resize_batch(source, b, calls);
}

static bool time_batches(const call_source *source, const timing_plan *plan, batch *batches,
                         int count)
{
    for (batch *b = batches; b < batches + count; b++)
        if ((b->us_per_call == 0 && !probe(source, b)) || !fit_to_sample(source, b, plan))
            return false;
    return count == 0 || take_turns(source, batches, count, plan->repeats);
}

void time_calls(const call_source *source, const timing_plan *plan, const entrant *entrants,
                int count)
{
    batch batches[MAX_ENTRANTS];
    int right = 0;
    for (const entrant *e = entrants; e < entrants + count; e++)
        if (e->result->verdict == VERDICT_RIGHT)
            batches[right++] = (batch){.entrant = *e,
                                       .station = station_of(source->rig, e->who),
                                       .us_per_call = e->result->device_us};
    const bool timed = time_batches(source, plan, batches, right);
    for (int i = 0; i < right; i++) {
        outcome *result = batches[i].entrant.result;
        result->device_us = batches[i].us_per_call;
        result->best_us = batches[i].samples[0]; /* the median sorted them */
        result->samples = plan->repeats;
        if (!timed)
            condemn(result, VERDICT_FAILED);
        cuda_destroy_graph(batches[i].graph);
    }
}

static bool queue_products(void *work, const entrant *e, int calls)
{
    return workload_pin(work, e->algorithm) && queue_calls(work, e->who, calls);
}

void time_on_device(workload *work, const timing_plan *plan, const entrant *entrants, int count)
{
    time_calls(&(call_source){work->rig, work->sets, queue_products, work}, plan, entrants, count);
}

static bool run_alone(workload *work, batch *b, double *host_us)
{
    const double start = now_us();
    const bool queued = mark(b, 0) && workload_call_on(work, SIDE_ANYBLAS, 0) && mark(b, 1);
    *host_us = now_us() - start;
    return queued && succeeded(anyblasSynchronize(b->station->handle)) && read_sample(b, 0, 0);
}

/* A call that kept the host long was loading its kernels, maybe with the device's clock running. */
bool time_one_call(workload *work, double *device_us)
{
    batch b = {.station = &work->rig->home, .calls = 1};
    double host_us = 0;
    bool ran = run_alone(work, &b, &host_us);
    if (ran && host_us > fmax(LOADING_US, b.samples[0] / NEGLIGIBLE_SHARE))
        ran = run_alone(work, &b, &host_us);
    *device_us = b.samples[0];
    return ran;
}

/* Starts on an empty queue, with one untimed call that wakes the driver. */
static bool time_burst(workload *work, side who, double device_us, double *us_per_call)
{
    const int calls = calls_lasting(BURST_US, device_us, MIN_BURST_CALLS, MAX_BURST_CALLS);
    if (!workload_call(work, who))
        return false;
    const double start = now_us();
    const bool queued = queue_calls(work, who, calls);
    *us_per_call = (now_us() - start) / calls;
    return queued && succeeded(anyblasSynchronize(station_of(work->rig, who)->handle));
}

void time_on_host(workload *work, outcome sides[SIDE_COUNT])
{
    /* Beside a call of milliseconds the host's share is noise, and not worth many such calls. */
    const int bursts = sides[SIDE_ANYBLAS].device_us > BURST_US ? 1 : BURSTS;
    double samples[SIDE_COUNT][BURSTS];
    for (int burst = 0; burst < bursts; burst++)
        for (side who = 0; who < SIDE_COUNT; who++)
            if (sides[who].verdict == VERDICT_RIGHT &&
                !time_burst(work, who, sides[who].device_us, &samples[who][burst]))
                condemn(&sides[who], VERDICT_FAILED);
    for (side who = 0; who < SIDE_COUNT; who++)
        if (sides[who].verdict == VERDICT_RIGHT)
            sides[who].host_us = median(samples[who], bursts);
}

void time_by_clock(const blocking_call *call, const timing_plan *plan, outcome *result)
{
    if (result->verdict != VERDICT_RIGHT)
        return;
    double samples[MAX_REPEATS] = {0};
    int set = 0;
    for (int repeat = 0; repeat < plan->repeats; repeat++) {
        const double start = now_us();
        double elapsed = 0;
        for (int calls = 1; elapsed < plan->sample_us; calls++) {
            set = (set + 1) % call->sets;
            if (!call->run(call->context, set)) {
                condemn(result, VERDICT_FAILED);
                return;
            }
            elapsed = now_us() - start;
            samples[repeat] = elapsed / calls;
        }
    }
    result->device_us = median(samples, plan->repeats);
    result->best_us = samples[0];
    result->samples = plan->repeats;
}
