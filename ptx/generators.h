/* What each kind of kernel provides. */
#ifndef PTX_GENERATORS_H
#define PTX_GENERATORS_H

#include "ptx/ir/builder.h"
#include "ptx/spec.h"

typedef struct {
    const char *name;
    const char *(*can_implement)(const kernel_spec *spec, const ir_limits *limits);
    kernel_footprint (*measure)(const kernel_spec *spec, const ir_limits *limits);
    void (*generate)(ir_builder *b, const kernel_spec *spec);
} generator;

extern const generator tiled_generator;
extern const generator streaming_generator;
extern const generator packed_generator;
extern const generator mma_generator;
extern const generator wgmma_generator;
extern const generator cooperative_generator;
extern const generator splitk_reduce_generator;
extern const generator repack_generator;

extern const generator map_generator;
extern const generator reduce_generator;
extern const generator matvec_generator;
extern const generator symv_generator;
extern const generator update_generator;
extern const generator triangle_generator;
extern const generator substitution_generator;
extern const generator scalar_generator;

#endif
