/* The kernels that make the table of listed groups. */
#ifndef PTX_GEMM_SCHEDULER_GROUP_TABLE_H
#define PTX_GEMM_SCHEDULER_GROUP_TABLE_H

#include "ptx/gemm/arguments.h"

enum { GROUP_TABLE_THREADS = 256, ROWS_PER_WRITE = 72, MAX_LISTED_SIZE = 1 << 30 };

/* The host's rows as arguments: for a graph, which keeps them, or where a copy would wait. */
typedef struct {
    uint64_t to, bytes;
    listed_group rows[ROWS_PER_WRITE];
} table_rows;

_Static_assert(sizeof(table_rows) <= IR_MAX_ARGUMENT_BYTES && sizeof(table_rows) % CHUNK_BYTES == 0,
               "the rows must fit, and are written in chunks");

#endif
