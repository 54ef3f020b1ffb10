/* Visits, on any back end. One that has no contexts has nothing to do. */
#ifndef BACKENDS_VISIT_H
#define BACKENDS_VISIT_H

#include "backends/backend.h"
#include "base/error.h"

static inline anyblasStatus_t begin_visit(device_visit *visit)
{
    const backend *api = visit->dev->backend;
    return api->begin_visit ? api->begin_visit(visit) : ANYBLAS_STATUS_SUCCESS;
}

/* It may follow a failure to begin. */
static inline void end_visit(const device_visit *visit)
{
    const backend *api = visit->dev->backend;
    if (api->end_visit)
        api->end_visit(visit);
}

/* The two of them, from here to the end of the enclosing block, which returns if beginning fails.
 */
#define VISIT(...)                                                           \
    __attribute__((cleanup(end_visit))) device_visit visit_ = {__VA_ARGS__}; \
    TRY(begin_visit(&visit_))

#endif
