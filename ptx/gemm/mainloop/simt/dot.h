/* The tiled kernel's multiply for int8, where a device has dot products of four bytes. Bytes stay
 * bytes in shared memory, and a fragment has a word for each of the thread's rows. */
#ifndef PTX_GEMM_MAINLOOP_SIMT_DOT_H
#define PTX_GEMM_MAINLOOP_SIMT_DOT_H

#include "ptx/gemm/mainloop/atom.h"

extern const pipeline_atom dot_atom;

/* Why the tile cannot have this multiply, or NULL. */
const char *check_dots(const kernel_spec *spec, const ir_limits *limits);

#endif
