/* Where a task's operands lie in one set of them, and the values that they start with. */
#ifndef BENCH_ROUTINES_OPERAND_LAYOUT_H
#define BENCH_ROUTINES_OPERAND_LAYOUT_H

#include "bench/measure/rig.h"
#include "bench/routines/task.h"

typedef struct {
    int64_t offsets[OPERANDS], bytes[OPERANDS]; /* a batch lies end to end */
    int64_t set_bytes;
    int sets;
} operand_layout;

/* Fails if the device is too small. */
bool lay_out_operands(const rig *r, const task *t, operand_layout *layout);

/* Of one product's operand, from the start of its set. */
int64_t operand_offset(const task *t, const operand_layout *layout, operand which, int64_t product);

void fill_operands(const task *t, const operand_layout *layout, char *set);

#endif
