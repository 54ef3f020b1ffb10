/* The sizes that packed kernels are made for. */
#ifndef PTX_GEMM_MAINLOOP_SIMT_PACKED_H
#define PTX_GEMM_MAINLOOP_SIMT_PACKED_H

enum { PACKED_SIZES = 3 }; /* m, n and k */

/* To those of the kernel that a product shares with others near it. The tiniest have their own. */
void round_packed_sizes(int sizes[PACKED_SIZES]);

#endif
