/* The arguments that all the steps of one piece of a GEMM share. */
#ifndef DISPATCH_LAUNCH_BINDINGS_H
#define DISPATCH_LAUNCH_BINDINGS_H

#include "dispatch/plan/plan.h"
#include "ptx/gemm/scheduler/group_table.h"

typedef struct {
    const gemm_problem *problem;
    const gemm_plan *plan;
    device *dev;
    anyblasStream_t stream;
    device_address scratch;
    gemm_piece start, size;
    gemm_arguments arguments;
} bound_piece;

typedef struct {
    int64_t blocks;      /* 0: this piece skips the step */
    double microseconds; /* a rough estimate, for a watchdog */
} step_grid;

/* One launch of a step, which binding fills in. */
typedef struct {
    int turn; /* the launches that the step has had for this piece */
    step_grid grid;
    bool repeats;          /* it has another */
    const void *arguments; /* the piece's, unless they are these rows */
    table_rows *rows;
} step_launch;

typedef struct {
    kernel_spec spec;
    /* Adds the step's own arguments, and its share of the scratch, to those of the steps before. */
    anyblasStatus_t (*bind)(bound_piece *p, step_launch *launch);
} plan_step;

/* Binds the piece at `start`, and finds its size. */
void bind_piece(bound_piece *p);

/* Moves `start` on. False after the last piece. */
bool next_piece(bound_piece *p);

static inline int64_t first_result_row(const bound_piece *p)
{
    return p->start.extent[SIDE_A] / count_halves(&p->problem->shape.traits);
}

static inline bool ends_k(const bound_piece *p)
{
    return p->start.k + p->size.k >= p->problem->shape.k;
}

#endif
