/* A block's shared memory, which remembers who touched each part of it, and when. */
#ifndef TESTS_INTERPRETER_SHARED_MEMORY_H
#define TESTS_INTERPRETER_SHARED_MEMORY_H

#include "tests/interpreter/state.h"

/* Bytes that a TMA store or a wgmma is reading. */
typedef struct {
    action start;
    uint32_t address;
    int bytes;
    uint32_t group; /* from 1 */
} pending_read;

void shared_open(shared_memory *shared, const ir_kernel *kernel, int subgroups);
void shared_poison(shared_memory *shared);
void shared_close(shared_memory *shared);

/* Checks the bounds and the alignment of an access. */
bool shared_require_valid(const subgroup *g, int lane, uint32_t address, int bytes);

/* Each checks and records one lane's access to `bytes` bytes, a power of two, and returns them.
 * After reporting a fault, it returns NULL. */
const unsigned char *shared_read(subgroup *g, int lane, uint32_t address, int bytes);
const unsigned char *shared_read_remote(subgroup *g, int lane, thread_block *target,
                                        uint32_t address, int bytes);
unsigned char *shared_write(subgroup *g, int lane, uint32_t address, int bytes);

/* An asynchronous write. Between the two calls the bytes are poison, and any access is a race. */
bool shared_begin_write(subgroup *g, int lane, uint32_t address, int bytes);
void shared_finish_write(subgroup *g, uint32_t address, const void *from, int bytes,
                         action landing);

/* A TMA load's write, to any block of the cluster. Only threads after `landing` may use it. */
unsigned char *shared_fill(subgroup *g, int lane, const thread_block *target, uint32_t address,
                           int bytes, action landing);

/* Takes the bytes for an mbarrier. Any access to them is then a fault. */
bool shared_reserve(subgroup *g, int lane, uint32_t address, int bytes);

/* Lets asynchronous reads see what the active lanes have written. */
void shared_fence(subgroup *g);

/* An asynchronous read, which stays in `reads` until its lane finishes its group. Until then any
 * write is a race, and the subgroup must not end. */
const unsigned char *shared_begin_read(subgroup *g, buffer *reads, const pending_read *read);
void shared_finish_reads(subgroup *g, buffer *reads, int lane, uint32_t last_group);
bool require_no_reads(const subgroup *g, const buffer *reads);

#endif
