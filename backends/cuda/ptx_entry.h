/* Reads an entry's parameters from a user's PTX. The driver would take whatever it was passed. */
#ifndef BACKENDS_CUDA_PTX_ENTRY_H
#define BACKENDS_CUDA_PTX_ENTRY_H

#include "backends/backend.h"

/* Fails unless the entry exists, its parameters are as many and as large as the interface's, and
 * any block that it requires is this one. */
anyblasStatus_t check_ptx_entry(const char *ptx, const char *entry,
                                const kernel_interface *interface, const unsigned block[3]);

#endif
