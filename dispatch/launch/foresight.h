/* A call that had to compile is seldom the last. This names the kernels that are likely next. */
#ifndef DISPATCH_LAUNCH_FORESIGHT_H
#define DISPATCH_LAUNCH_FORESIGHT_H

#include "dispatch/dispatcher.h"
#include "dispatch/launch/task.h"

/* Those of a task that the same call has yet to reach. */
void foresee_task(dispatcher *d, const task *t);

/* Those that the task's product would take with any other n, as a layer does for other prompts. */
void foresee_other_widths(dispatcher *d, const task *t);

#endif
