#include "backends/profiles.h"

#include "base/numeric.h"

#include <string.h>

/* clang-format off */

/* Columns: a thread's registers; units; a unit's threads, blocks, 1,024s of registers, KiB of shared
 * memory, and FMAs a cycle in f32 and f64, and on tensor cores in f64 and 16 bits; GHz; GB/s.
 *
 * Intel's registers are the most that a kernel's estimate can be without spilling, of 128. Through
 * Vulkan, an H100's blocks run as if a unit had only the shared memory that one block may take. */
const machine machines[] = {
    {"sm_75",         255,  40, 1024, 16,  64,  64,  64,  2,   0,  512, 1.59,  280}, /* T4 */
    {"sm_80",         255, 108, 2048, 32,  64, 164,  64, 32,  64, 1024, 1.41, 1750}, /* A100 */
    {"sm_86",         255,  82, 1536, 16,  64, 100, 128,  2,   2,  256, 1.70,  840}, /* RTX 3090 */
    {"sm_89",         255, 128, 1536, 24,  64, 100, 128,  2,   2,  256, 2.52,  920}, /* RTX 4090 */
    {"sm_90",         255, 132, 2048, 32,  64, 228, 128, 64, 128, 1344, 1.98, 3000}, /* H100 */
    {"sm_90a",        255, 132, 2048, 32,  64, 228, 128, 64, 128, 1344, 1.98, 3000}, /* H100 */
    {"sm_100",        255, 148, 2048, 32,  64, 228, 128, 64,  64, 1024, 1.96, 7000}, /* B200 */
    {"sm_120",        255, 170, 1536, 24,  64, 100, 128,  2,   2,  256, 2.41, 1600}, /* RTX 5090 */
    {"amd-gcn",       168,  64, 2560, 16,  64,  64,  64,  4,   0,    0, 1.54,  400}, /* Vega 64 */
    {"amd-rdna2",     168,  80, 1024, 16,  64,  64,  64,  4,   0,    0, 2.25,  460}, /* RX 6900 XT */
    {"amd-rdna3",     168,  96, 1024, 16,  96,  64, 128,  2,   0,  256, 2.50,  860}, /* RX 7900 XTX */
    {"intel-xe",      108,   6,  896, 16, 112,  64, 128,  0,   0,    0, 1.30,   55}, /* Iris Xe */
    {"intel-arc",     108,  32, 1024, 16, 128, 128, 128,  0,   0,    0, 2.10,  450}, /* Arc A770 */
    {"intel-xe2",     108,  20, 1024, 16, 128, 128, 128,  8,   0, 1024, 2.67,  400}, /* Arc B580 */
    {"apple-m",       128,  16, 1024, 16,  52,  60, 128,  0,   0,    0, 1.30,  180}, /* M1 Pro */
    {"nvidia-vulkan", 255, 132, 2048, 32,  64,  48, 128, 64,   0, 1344, 1.98, 3000}, /* H100 */
    {"vulkan-gpu",    168,   8, 1024, 16,  64,  32,  64,  2,   0,  128, 1.00,   50}, /* a small one */
    {"vulkan-cpu",    128,   8,  256,  1,  64,  32,   8,  4,   0,    8, 0.50,   20},
};

const int machine_count = COUNT_OF(machines);

/* Columns: tiles, subgroup lanes, unrolling; a block's threads and KiB; microseconds; int8 dot
 * products; exact f16 arithmetic; matrices.
 *
 * Intel's registers hold 128 values a lane only at its narrowest subgroup, and its compiler spills
 * unless k is rolled. RDNA3 reaches its full f32 rate with 64 lanes whatever the registers. */
static const glsl_profile glsl_profiles[] = {
    {"amd-gcn",       TILES_AMD,    64,  4, 1024,  64, 4, false, false, {{0}}},
    {"amd-rdna2",     TILES_AMD,    32,  4, 1024,  64, 4, true,  true,  {{0}}},
    {"amd-rdna3",     TILES_AMD,    64,  4, 1024,  64, 4, true,  true,  {{IR_F16, 16, 16, 16}, {IR_S8, 16, 16, 16}}},
    {"intel-xe",      TILES_INTEL,   8,  1,  256,  64, 4, true,  true,  {{0}}},
    {"intel-arc",     TILES_INTEL,   8,  1,  512,  64, 4, true,  true,  {{0}}},
    {"intel-xe2",     TILES_INTEL,  16,  1, 1024, 128, 4, true,  true,  {{IR_F16, 8, 16, 16}, {IR_S8, 8, 16, 32}}},
    {"apple-m",       TILES_APPLE,   0,  4, 1024,  32, 4, false, false, {{0}}},
    {"nvidia-vulkan", TILES_NVIDIA, 32, 64, 1024,  48, 2, true,  true,  {{IR_F16, 16, 16, 16}, {IR_BF16, 16, 16, 16}, {IR_S8, 16, 16, 32}}},
    {"vulkan-gpu",    TILES_SAFE,    0,  1,  256,  32, 4, false, false, {{0}}},
    {"vulkan-cpu",    TILES_SAFE,    0,  1, 1024,  32, 4, false, false, {{0}}},
};

/* clang-format on */

const machine *find_machine(const char *target)
{
    for (int i = 0; i < machine_count; i++)
        if (strcmp(machines[i].target, target) == 0)
            return &machines[i];
    return NULL;
}

const glsl_profile *find_glsl_profile(const char *target)
{
    for (int i = 0; i < COUNT_OF(glsl_profiles); i++)
        if (strcmp(glsl_profiles[i].target, target) == 0)
            return &glsl_profiles[i];
    return NULL;
}
