#include "backends/caps.h"

#include "base/error.h"
#include "base/numeric.h"
#include "ptx/emit/glsl/printer.h"
#include "ptx/emit/ptx/printer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    UNLISTED_TARGETS = 2,
    GLSL_MAX_BLOCKS = 65535,
    /* A device may be 80 times slower than its profile before a 2 s watchdog would bite. */
    GLSL_MAX_LAUNCH_US = 25000,
};

const char *caps_target_name(int index)
{
    const bool listed = index >= 0 && index < machine_count - UNLISTED_TARGETS;
    return listed ? machines[index].target : NULL;
}

static anyblasStatus_t refuse_target(const char *target)
{
    error_set("unknown target \"%.64s\"; the targets are", target);
    for (int i = 0; caps_target_name(i); i++)
        error_set("%s %s", error_message(), caps_target_name(i));
    return ANYBLAS_STATUS_INVALID_VALUE;
}

static device_caps caps_of_machine(const machine *m)
{
    device_caps caps = {
        .max_registers = m->max_registers,
        .units = m->units,
        .unit_threads = m->unit_threads,
        .unit_blocks = m->unit_blocks,
        .unit_registers = m->unit_kilo_registers * 1024,
        .unit_shared_bytes = m->unit_shared_kib * 1024,
        .unit_fma_lanes = m->unit_fma_lanes,
        .unit_f64_lanes = MAX(1, m->unit_f64_lanes),
        .unit_f64_matrix_lanes = m->unit_f64_matrix_lanes,
        .unit_half_lanes = m->unit_half_lanes,
        .clock_ghz = m->clock_ghz,
        .memory_gb_per_s = m->memory_gb_per_s,
    };
    (void)snprintf(caps.target, sizeof caps.target, "%s", m->target);
    return caps;
}

static void describe_ptx(const sm_target *sm, device_caps *caps)
{
    caps->sm = sm->sm;
    caps->limits = sm->limits;
    caps->tiles = TILES_PTX;
    caps->max_blocks = INT32_MAX;
    caps->max_allocation = INT64_MAX;
    caps->max_cluster = sm->limits.features & IR_HOPPER ? IR_MAX_CLUSTER : 0;
    caps->launch_us = sm->limits.features & IR_LAUNCH_OVERLAP ? 0.6 : 1.1;
}

static void describe_glsl(const machine *m, const glsl_profile *profile, device_caps *caps)
{
    caps->limits = (ir_limits){
        .features = (m->unit_f64_lanes > 0 ? IR_FLOAT64 : 0) |
                    (profile->has_dot_products ? IR_DOT_PRODUCTS : 0) |
                    (profile->has_f16_pairs ? IR_F16_PAIRS : 0) |
                    (profile->subgroup_lanes > 0 ? IR_FULL_SUBGROUPS : 0) |
                    (profile->matrices[0].element != IR_VOID ? IR_COOPERATIVE : 0),
        .max_threads = profile->max_threads,
        .max_shared_bytes = profile->block_shared_kib * 1024,
        .subgroup_lanes = profile->subgroup_lanes,
        .unroll = profile->unroll,
    };
    memcpy(caps->limits.matrices, profile->matrices, sizeof profile->matrices);
    caps->tiles = profile->tiles;
    caps->max_blocks = GLSL_MAX_BLOCKS;
    caps->max_allocation = INT32_MAX;
    caps->max_launch_us = GLSL_MAX_LAUNCH_US;
    caps->launch_us = profile->launch_us;
}

anyblasStatus_t caps_for_target(const char *target, device_caps *caps)
{
    const machine *m = find_machine(target);
    if (!m)
        return refuse_target(target);
    *caps = caps_of_machine(m);
    const sm_target *sm = sm_target_named(target);
    if (sm)
        describe_ptx(sm, caps);
    else
        describe_glsl(m, find_glsl_profile(target), caps);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t caps_print_kernel(const device_caps *caps, const ir_kernel *kernel, buffer *source)
{
    return caps->sm ? ptx_print(kernel, sm_target_named(caps->target), source)
                    : glsl_print(kernel, caps->hoists_loads, source);
}

double moving_time(const device_caps *caps, double bytes)
{
    return caps->max_launch_us > 0 ? bytes / (1e3 * caps->memory_gb_per_s) : 0;
}

int64_t most_blocks_at_once(const device_caps *caps, double block_microseconds)
{
    const double timely = block_microseconds > 0
                              ? fmax(caps->units, caps->max_launch_us / block_microseconds)
                              : INFINITY;
    return (int64_t)fmin(timely, (double)caps->max_blocks);
}
