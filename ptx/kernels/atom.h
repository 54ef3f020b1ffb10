/* The multiply: a thread's tile of sums, and the fragments that feed it. */
#ifndef KERNELS_ATOM_H
#define KERNELS_ATOM_H

#include "layout.h"

/* A thread's rows of one operand, at one value of k. */
typedef struct {
    ir_value row[MAX_THREAD_ROWS];
} fragment;

typedef struct {
    int count[SIDES];
    ir_value sum[MAX_THREAD_ROWS][MAX_THREAD_ROWS]; /* by column, then row */
} accumulators;

/* An operand's tile in shared memory, as one thread sees it. */
typedef struct {
    thread_axis rows;
    bool k_major;
    int pitch; /* elements between runs */
    int depth; /* values of k that one read fetches; 1 unless k-major */
} shared_tile;

void clear_accumulators(ir_builder *b, const kernel_spec *spec, accumulators *tile);

/* Adds the outer product of two fragments. Each value of the `held` side is used in consecutive
 * instructions, where NVIDIA GPUs reuse it without reading a register bank again. */
void multiply_fragments(ir_builder *b, accumulators *tile, const fragment *const sides[SIDES],
                        int held);

/* The distance in bytes of (row, k) from the tile's start, known as the kernel is generated or as
 * it runs. */
int shared_offset(const shared_tile *tile, int row, int k);
ir_value shared_address(ir_builder *b, const shared_tile *tile, ir_value start, ir_value row,
                        ir_value k);

/* Reads tile->depth fragments, from k on. `start` is the address of the thread's first row. */
void read_fragments(ir_builder *b, const shared_tile *tile, ir_value start, int k,
                    fragment *fragments);

#endif
