/* A consumer's loop for the types that tensor cores take as they are. */
#ifndef KERNELS_GROUP_MAINLOOP_H
#define KERNELS_GROUP_MAINLOOP_H

#include "consumer.h"

int arrivals_to_release_stage(const kernel_spec *spec);

void consume_stages(ir_builder *b, consumer *c);

#endif
