/* Copies from device memory to shared memory: asynchronously where the device can, and otherwise
 * through registers, with the stores put off so that other work hides the loads. */
#ifndef KERNELS_COPY_H
#define KERNELS_COPY_H

#include "cursor.h"

enum { MAX_PENDING_COPIES = 64 };

/* Start from {0}. */
typedef struct {
    struct {
        ir_value active;
        ir_address to;
        int width;
        ir_value values[QUAD];
    } pending[MAX_PENDING_COPIES];
    int count;
} copy_group;

/* An active thread writes `to`: with zeros, if the source's guard is false. */
void start_copy(ir_builder *b, copy_group *group, ir_value active, ir_address to,
                guarded_address from, int width);

void close_copy_group(ir_builder *b, copy_group *group);

/* Makes all but the latest `groups_left` groups visible to the whole block. */
void await_copies(ir_builder *b, int groups_left);

#endif
