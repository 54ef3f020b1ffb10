/* The NVIDIA architectures that PTX is printed for. */
#ifndef PTX_EMIT_PTX_SM_TARGET_H
#define PTX_EMIT_PTX_SM_TARGET_H

#include "ptx/ir/ir.h"

/* PTX versions are times ten. */
enum { FP8_MMA_PTX_VERSION = 84 };

typedef struct {
    const char *name;
    int sm;
    bool is_specific; /* its code runs on this SM version alone */
    int ptx_version;  /* the lowest that knows the target */
    ir_limits limits;
} sm_target;

/* NULL for an unknown name. */
const sm_target *sm_target_named(const char *name);

/* The newest target whose code runs on an SM version and needs no newer PTX; NULL before sm_75. */
const sm_target *sm_target_for(int sm, int ptx_version);

/* The features that need newer PTX than this, whatever the target. */
unsigned features_beyond_ptx(int ptx_version);

bool sm_target_runs_on(const sm_target *target, int sm);

#endif
