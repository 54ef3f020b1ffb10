/* A block's shared memory, which remembers who touched each part of it, and when. */
#ifndef INTERPRETER_SHARED_MEMORY_H
#define INTERPRETER_SHARED_MEMORY_H

#include "ordering.h"
#include "program.h"

/* Not 0, so that an address made without `shared_base` goes wrong. */
enum { SHARED_BASE = 1024 };

typedef struct {
    unsigned char *bytes;
    uint32_t size;
    int cell_shift; /* history is kept for cells as small as the kernel's narrowest access */
    uint32_t cell_count;
    struct cell *cells;
    struct access *reads; /* the last of each cell, by each subgroup in turn */
} shared_memory;

void shared_open(shared_memory *shared, const ir_kernel *kernel, int subgroups);
void shared_poison(shared_memory *shared);
void shared_close(shared_memory *shared);

/* Each checks and records one lane's access to `bytes` bytes, a power of two, and returns them.
 * After reporting a fault, it returns NULL. */
const unsigned char *shared_read(subgroup *g, int lane, uint32_t address, int bytes);
unsigned char *shared_write(subgroup *g, int lane, uint32_t address, int bytes);

/* An asynchronous write. Between the two calls the bytes are poison, and any access is a race. */
bool shared_begin_write(subgroup *g, int lane, uint32_t address, int bytes);
void shared_finish_write(subgroup *g, uint32_t address, const void *from, int bytes);

#endif
