/* The step that puts the table of listed groups in the scratch memory. */
#ifndef DISPATCH_LAUNCH_GROUP_TABLE_H
#define DISPATCH_LAUNCH_GROUP_TABLE_H

#include "dispatch/launch/bindings.h"

plan_step group_table_step(const gemm_problem *problem, const gemm_plan *plan);

/* For the multiply. Its blocks take whatever tiles there are beyond them. */
int64_t count_listed_blocks(const bound_piece *p);

#endif
