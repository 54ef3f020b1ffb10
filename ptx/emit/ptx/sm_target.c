#include "ptx/emit/ptx/sm_target.h"

#include "base/numeric.h"

#include <string.h>

enum {
    TURING = IR_F16_PAIRS | IR_FLOAT64 | IR_MATRIX,
    AMPERE = TURING | IR_ASYNC_COPY | IR_MATRIX_WIDE,
    ADA = AMPERE | IR_MATRIX_FP8,
    HOPPER = ADA | IR_LAUNCH_OVERLAP | IR_MATRIX_WIDE_F64,
};

#define LIMITS(has, kib)                                                        \
    {                                                                           \
        .features = (has), .max_threads = 1024, .max_shared_bytes = (kib) << 10 \
    }

/* Oldest first. */
static const sm_target targets[] = {
    {"sm_75", 75, false, 63, LIMITS(TURING, 64)},
    {"sm_80", 80, false, 70, LIMITS(AMPERE, 163)},
    {"sm_86", 86, false, 71, LIMITS(AMPERE, 99)},
    {"sm_89", 89, false, 78, LIMITS(ADA, 99)},
    {"sm_90", 90, false, 78, LIMITS(HOPPER | IR_SAVES_REGISTERS, 227)},
    {"sm_90a", 90, true, 80, LIMITS(HOPPER | IR_SAVES_REGISTERS | IR_HOPPER, 227)},
    {"sm_100", 100, false, 86, LIMITS(HOPPER, 227)},
    {"sm_120", 120, false, 87, LIMITS(HOPPER, 99)},
};

const sm_target *sm_target_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}

const sm_target *sm_target_for(int sm, int ptx_version)
{
    for (int i = COUNT_OF(targets) - 1; i >= 0; i--)
        if (sm_target_runs_on(&targets[i], sm) && targets[i].ptx_version <= ptx_version)
            return &targets[i];
    return NULL;
}

unsigned features_beyond_ptx(int ptx_version)
{
    return ptx_version < FP8_MMA_PTX_VERSION ? IR_MATRIX_FP8 : 0;
}

bool sm_target_runs_on(const sm_target *target, int sm)
{
    return target->is_specific ? target->sm == sm : target->sm <= sm;
}
