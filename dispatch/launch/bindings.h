/* The arguments that all the steps of one piece of a GEMM share. */
#ifndef DISPATCH_LAUNCH_BINDINGS_H
#define DISPATCH_LAUNCH_BINDINGS_H

#include "dispatch/plan/plan.h"

typedef struct {
    const gemm_problem *problem;
    const gemm_plan *plan;
    device *dev;
    device_address scratch;
    gemm_piece start, size;
    gemm_arguments arguments;
} bound_piece;

/* Binds the piece at `start`, and finds its size. */
void bind_piece(bound_piece *p);

/* Moves `start` on. False after the last piece. */
bool next_piece(bound_piece *p);

static inline bool ends_k(const bound_piece *p)
{
    return p->start.k + p->size.k >= p->problem->shape.k;
}

#endif
