/* Fills the device's kernel cache on all cores, by making each call once from a worker thread.
 * The rig must have room for the shapes. Failures are left for the check to find and report. */
#ifndef BENCH_PRECOMPILE_H
#define BENCH_PRECOMPILE_H

#include "rig.h"

void precompile_shapes(const rig *r, const shape *shapes, int count);
void precompile_algorithms(const rig *r, const shape *s, const anyblasAlgorithm_t *algorithms,
                           int count);

#endif
