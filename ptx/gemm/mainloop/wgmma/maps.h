/* The tensor maps through which TMA reads A and B, and writes C. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_MAPS_H
#define PTX_GEMM_MAINLOOP_WGMMA_MAPS_H

#include "ptx/gemm/inputs.h"

/* A kind_row's `bind`. */
void bind_tma_maps(const kernel_spec *spec, gemm_arguments *arguments, tma_layout *maps);

#endif
