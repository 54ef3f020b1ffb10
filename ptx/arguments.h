/* The arguments that GEMM's kernels and the other routines' share. Each struct starts with them. */
#ifndef PTX_ARGUMENTS_H
#define PTX_ARGUMENTS_H

#include <stdint.h>

enum { ALPHA, BETA, SCALARS };

/* GEMM and the routines each add flags of their own. */
enum {
    ALPHA_ON_DEVICE = 1 << 0,
    BETA_ON_DEVICE = 1 << 1,
    HALF_SCALARS = 1 << 2, /* those on the device are f16 */
};

typedef struct {
    uint64_t bits[2]; /* of the value, in the format that sums have */
    uint64_t address; /* if not 0, where the kernel finds it */
} scalar_argument;

typedef struct {
    uint64_t scalar[SCALARS][2]; /* the bits, or the address */
    uint32_t flags;
} common_arguments;

static inline void bind_scalar(common_arguments *arguments, int which, scalar_argument scalar)
{
    const uint32_t on_device = (uint32_t)ALPHA_ON_DEVICE << which;
    arguments->scalar[which][0] = scalar.address ? scalar.address : scalar.bits[0];
    arguments->scalar[which][1] = scalar.bits[1];
    arguments->flags =
        scalar.address ? arguments->flags | on_device : arguments->flags & ~on_device;
}

#endif
