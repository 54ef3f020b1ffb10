/* The kinds of kernel, and what makes one from its spec. */
#ifndef PTX_KINDS_H
#define PTX_KINDS_H

#include "ptx/spec.h"

extern const kind_row tiled_kind;
extern const kind_row streaming_kind;
extern const kind_row packed_kind;
extern const kind_row mma_kind;
extern const kind_row wgmma_kind;
extern const kind_row cooperative_kind;
extern const kind_row splitk_reduce_kind;
extern const kind_row repack_kind;
extern const kind_row totals_kind;
extern const kind_row write_groups_kind;
extern const kind_row gather_groups_kind;

extern const kind_row open_cells_kind;
extern const kind_row survey_kind;
extern const kind_row magnitudes_kind;
extern const kind_row certify_kind;
extern const kind_row choose_moduli_kind;
extern const kind_row residues_kind;
extern const kind_row recombine_kind;

extern const kind_row map_kind;
extern const kind_row reduce_kind;
extern const kind_row matvec_kind;
extern const kind_row symv_kind;
extern const kind_row update_kind;
extern const kind_row triangle_kind;
extern const kind_row substitution_kind;
extern const kind_row scalar_kind;

extern const kind_row panel_kind;
extern const kind_row swaps_kind;
extern const kind_row solve_kind;
extern const kind_row reflect_kind;
extern const kind_row tiny_kind;
extern const kind_row inverse_kind;
extern const kind_row tall_kind;
extern const kind_row diagonal_check_kind;

/* For a row's `describe`: by its tile and layouts, or by the type of C. */
void describe_tiled_kernel(const kernel_spec *spec, char *text, size_t capacity);
void describe_helper_kernel(const kernel_spec *spec, char *text, size_t capacity);

/* NULL if the device has a kernel with this spec, and else why not. */
const char *kernel_can_implement(const kernel_spec *spec, const ir_limits *limits);

/* These need a spec that passes. */
kernel_footprint kernel_measure(const kernel_spec *spec, const ir_limits *limits);
anyblasStatus_t kernel_generate(const kernel_spec *spec, const ir_limits *limits,
                                ir_kernel *kernel);

#endif
