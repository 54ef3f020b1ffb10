/* What an interpreted device is like. */
#ifndef TESTS_INTERPRETER_OPTIONS_H
#define TESTS_INTERPRETER_OPTIONS_H

#include "backends/caps.h"

enum { MAX_LANES = 128 }; /* the largest subgroup that Vulkan allows */

/* Tensor cores add so many products at once to an f32 sum, and keep so many bits of each below the
 * leading one of the largest: 8 and 24 on an A100, and at most 16 and 25, as on an H100. */
typedef struct {
    int products, fraction_bits;
} truncation;

typedef struct {
    const char *target;
    int lanes;         /* in a subgroup; 0: the target's, or 32 */
    int compute_units; /* 0: the target's. With fewer, a full wave of blocks is cheap. */
    /* A subgroup whose loops repeat more instructions than this has run away. 0: 2^28. */
    int64_t max_loop_steps;
    /* If set, may change the interpreter's copy of each kernel before it is verified. */
    void (*edit)(ir_kernel *kernel);
    truncation truncation; /* zeros: sums round to nearest after each product, which is faster */
    void (*adjust)(device_caps *caps); /* if set, makes the device differ from its target's */
} interpreter_options;

#endif
