#include "caps.h"

#include "error.h"
#include "glsl_printer.h"
#include "numeric.h"
#include "ptx_printer.h"

#include <stdio.h>
#include <string.h>

/* A typical device of each target, from its vendor's data sheet. The last ones stand for whatever
 * Vulkan device has no target of its own, and are not listed. */
static const struct {
    const char *target;
    int block_shared_kib; /* 0 for an SM target, which knows its own */
    int max_registers;
    int units, unit_threads, unit_blocks, unit_kilo_registers, unit_shared_kib, unit_fma_lanes;
    int unit_f64_lanes, unit_half_lanes;
    double clock_ghz, memory_gb_per_s;
} profiles[] = {
    /* clang-format off */
    {"sm_75",       0, 255,  40, 1024, 16,  64,  64,  64,  2,  512, 1.59,  280}, /* T4 */
    {"sm_80",       0, 255, 108, 2048, 32,  64, 164,  64, 32, 1024, 1.41, 1750}, /* A100 */
    {"sm_86",       0, 255,  82, 1536, 16,  64, 100, 128,  2,  256, 1.70,  840}, /* RTX 3090 */
    {"sm_89",       0, 255, 128, 1536, 24,  64, 100, 128,  2,  256, 2.52,  920}, /* RTX 4090 */
    {"sm_90",       0, 255, 132, 2048, 32,  64, 228, 128, 64, 1344, 1.98, 3000}, /* H100 */
    {"sm_90a",      0, 255, 132, 2048, 32,  64, 228, 128, 64, 1344, 1.98, 3000}, /* H100 */
    {"sm_100",      0, 255, 148, 2048, 32,  64, 228, 128, 64, 1024, 1.96, 7000}, /* B200 */
    {"sm_120",      0, 255, 170, 1536, 24,  64, 100, 128,  2,  256, 2.41, 1600}, /* RTX 5090 */
    {"amd-gcn",    64, 168,  64, 2560, 16,  64,  64,  64,  4,    0, 1.54,  400}, /* Vega 64 */
    {"amd-rdna2",  64, 168,  80, 1024, 16,  64,  64,  64,  4,    0, 2.25,  460}, /* RX 6900 XT */
    {"amd-rdna3",  64, 168,  96, 1024, 16,  96,  64, 128,  2,    0, 2.50,  860}, /* RX 7900 XTX */
    {"intel-xe",   64, 128,   6,  896, 16, 112,  64, 128,  0,    0, 1.30,   55}, /* Iris Xe */
    {"intel-arc",  64, 128,  32, 1024, 16, 128, 128, 128,  0,    0, 2.10,  450}, /* Arc A770 */
    {"apple-m",    32, 128,  16, 1024, 16,  52,  60, 128,  0,    0, 1.30,  180}, /* M1 Pro */
    {"vulkan-gpu", 32, 168,  64, 2048, 16,  64, 100, 128,  4,    0, 1.70,  800},
    {"vulkan-cpu", 32, 128,   8,  256,  1,  64,  32,   8,  4,    0, 0.50,   20},
    /* clang-format on */
};

enum { UNLISTED_PROFILES = 2 };

const char *caps_target_name(int index)
{
    const bool listed = index >= 0 && index < COUNT_OF(profiles) - UNLISTED_PROFILES;
    return listed ? profiles[index].target : NULL;
}

static anyblasStatus_t refuse_target(const char *target)
{
    error_set("unknown target \"%.64s\"; the targets are", target);
    for (int i = 0; caps_target_name(i); i++)
        error_set("%s %s", error_message(), caps_target_name(i));
    return ANYBLAS_STATUS_INVALID_VALUE;
}

anyblasStatus_t caps_for_target(const char *target, device_caps *caps)
{
    int i = 0;
    while (i < COUNT_OF(profiles) && strcmp(profiles[i].target, target) != 0)
        i++;
    if (i == COUNT_OF(profiles))
        return refuse_target(target);

    const sm_target *sm = sm_target_named(target);
    const ir_limits portable = {.features =
                                    profiles[i].unit_f64_lanes > 0 ? IR_FLOAT64 : IR_PORTABLE,
                                .max_threads = 1024,
                                .max_shared_bytes = profiles[i].block_shared_kib * 1024};
    *caps = (device_caps){
        .sm = sm ? sm->sm : 0,
        .limits = sm ? sm->limits : portable,
        .max_registers = profiles[i].max_registers,
        .max_blocks = sm ? INT32_MAX : 65535,
        .max_launch_us = sm ? 0 : 25000,
        .units = profiles[i].units,
        .unit_threads = profiles[i].unit_threads,
        .unit_blocks = profiles[i].unit_blocks,
        .unit_registers = profiles[i].unit_kilo_registers * 1024,
        .unit_shared_bytes = profiles[i].unit_shared_kib * 1024,
        .unit_fma_lanes = profiles[i].unit_fma_lanes,
        .unit_f64_lanes = MAX(1, profiles[i].unit_f64_lanes),
        .unit_half_lanes = profiles[i].unit_half_lanes,
        .clock_ghz = profiles[i].clock_ghz,
        .memory_gb_per_s = profiles[i].memory_gb_per_s,
        .launch_us = !sm                                       ? 4
                     : sm->limits.features & IR_LAUNCH_OVERLAP ? 0.6
                                                               : 1.1,
    };
    (void)snprintf(caps->target, sizeof caps->target, "%s", target);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t caps_print_kernel(const device_caps *caps, const ir_kernel *kernel, buffer *source)
{
    return caps->sm ? ptx_print(kernel, sm_target_named(caps->target), source)
                    : glsl_print(kernel, strcmp(caps->target, "vulkan-cpu") == 0, source);
}
