#include "bench/routines/warm_up.h"

#include "bench/measure/arithmetic.h"
#include "bench/measure/parallel.h"
#include "bench/measure/precompile.h"
#include "bench/measure/progress.h"
#include "bench/routines/task_calls.h"

#include <stdatomic.h>

typedef struct {
    const rig *rig;
    task_list tasks;
    atomic_int next;
} task_queue;

static void run_once(const rig *r, anyblasHandle_t handle, const task *t)
{
    operand_layout layout;
    if (t->routine->level == HOST_LEVEL || !lay_out_operands(r, t, &layout) ||
        layout.set_bytes > r->c.bytes)
        return;
    layout.sets = 1;
    anyblasSetPointerMode(handle, pointer_mode_for(t->routine));
    task_calls calls;
    if (prepare_calls(&calls, handle, t->form->function, t, &layout, r->c.device))
        make_call(handle, &calls.on_set[0]);
    anyblasSynchronize(handle);
    release_calls(&calls);
}

/* The workers share their operands, which the default stream keeps in order. They start from the
 * end, where the kernels are slowest to compile. */
static void work_through(void *context, int64_t first_worker, int64_t end_worker)
{
    (void)first_worker, (void)end_worker;
    task_queue *queue = context;
    const int count = queue->tasks.count;
    anyblasHandle_t handle = open_compiling_handle(queue->rig);
    if (!handle)
        return;
    for (int started = queue->next++; started < count; started = queue->next++) {
        show_progress("compiling for %d of %d", started + 1, count);
        run_once(queue->rig, handle, &queue->tasks.at[count - 1 - started]);
    }
    anyblasDestroy(handle);
}

void warm_up(const rig *r, task_list tasks)
{
    const int workers = (int)smaller(core_count(), tasks.count);
    if (workers > 1)
        run_on_threads(workers, work_through, &(task_queue){r, tasks, 0});
    clear_progress();
}
