/* The data behind each named target. */
#ifndef BACKENDS_PROFILES_H
#define BACKENDS_PROFILES_H

#include "ptx/ir/ir.h"

/* Whose tiles a device takes. */
typedef enum {
    TILES_PTX = 1 << 0,
    TILES_NVIDIA = 1 << 1, /* through Vulkan */
    TILES_AMD = 1 << 2,
    TILES_INTEL = 1 << 3,
    TILES_APPLE = 1 << 4,
    TILES_SAFE = 1 << 5,
} tile_set;

/* A typical device, from its vendor's data sheet. The fields are those of device_caps. */
typedef struct {
    const char *target;
    int max_registers;
    int units, unit_threads, unit_blocks, unit_kilo_registers, unit_shared_kib;
    int unit_fma_lanes, unit_f64_lanes, unit_f64_matrix_lanes;
    int unit_half_lanes; /* 0: any matrices that the driver offers are emulated, or slow */
    double clock_ghz, memory_gb_per_s;
} machine;

/* How kernels are shaped for a Vulkan target. A device replaces the limits and the matrices with
 * its own. */
typedef struct {
    const char *target;
    tile_set tiles;
    int subgroup_lanes; /* 0: whatever the device prefers, if it can be pinned at all */
    int unroll;
    int max_threads, block_shared_kib;
    double launch_us;
    bool has_dot_products, has_f16_pairs;
    ir_matrix_shape matrices[IR_MATRIX_SHAPES];
} glsl_profile;

/* The last two stand for any device that has no target of its own. */
extern const machine machines[];
extern const int machine_count;

/* NULL if there is none. */
const machine *find_machine(const char *target);
const glsl_profile *find_glsl_profile(const char *target);

#endif
