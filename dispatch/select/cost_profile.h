/* The cost model's constants. Times are cycles of one compute unit, and an instruction is one
 * warp's. profiles/ has those that are shipped, and docs/selector.md the format. */
#ifndef DISPATCH_SELECT_COST_PROFILE_H
#define DISPATCH_SELECT_COST_PROFILE_H

#include "backends/caps.h"

typedef enum {
    COST_TILED,
    COST_STREAMING,
    COST_MATRICES, /* each warp or subgroup feeds its own tensor core */
    COST_WGMMA,
    COST_EMULATING_WGMMA,
    COST_CLASSES,
    COST_SHARED = COST_CLASSES
} cost_class;

/* clang-format off */

/* Each class has its own value of these. */
#define CLASS_TERMS(X)                                                                             \
    /* Issuing one step along k. */                                                                \
    X(multiply)   /* times the data sheet's cycles */                                              \
    X(k_major_multiply) /* more, for each side whose fragments share register banks with the sums */ \
    X(step)       /* for each warp */                                                              \
    X(cut)        /* a line of values cut into limbs */                                            \
    X(copy_chunks) X(copy_elements) X(copy_narrow) /* an instruction */                            \
    X(contention) /* the share that is added to all these if every unit is at work */              \
                                                                                                   \
    /* The unit's one path to L1 and shared memory. */                                             \
    X(read_line) X(element_line) /* a line read; more, if an element at a time */                  \
    X(copy_path_chunks) X(copy_path_elements) X(copy_path_transposed) X(copy_path_narrow)          \
    X(touched_line)                                                                                \
                                                                                                   \
    /* Starting a tile, and storing it. All but the first two are for a warp's worth of sums. */   \
    X(tile_start) /* for each warp */                                                              \
    X(fill)       /* times a step's copies, for each stage */                                      \
    X(staged)     /* for each slice */                                                             \
    X(beta) X(store_vectors) X(store_elements) X(store_partials)                                   \
                                                                                                   \
    /* What a block waits for, unless others keep the unit busy. */                                \
    X(feed_stall) X(tile_stall)        /* times what one of its warps issues */                    \
    X(cache_latency) X(memory_latency) /* of a step's loads; more, from memory */                  \
    X(gathered_word)                   /* more, for each that registers hold */                    \
    X(slice_latency)                                                                               \
                                                                                                   \
    /* Once in a launch; more, from memory. */                                                     \
    X(start) X(cold_start)                                                                         \
                                                                                                   \
    /* From the L2 cache to one unit: a byte, and a run by its alignment. */                       \
    X(cache_byte)                                                                                  \
    X(cache_run_on_lines) X(cache_run_on_sectors) X(cache_run_on_chunks) X(cache_run_on_elements)  \
    X(crowding) /* the share that is added if every unit is reading */                             \
                                                                                                   \
    /* The cache's banks. */                                                                       \
    X(bank_run_on_lines) X(bank_run_on_sectors) X(bank_run_on_chunks) X(bank_run_on_elements)      \
    X(banks)                                                                                       \
    X(bank_delay) /* the share of their time that nothing overlaps */                              \
                                                                                                   \
    /* With quantised weights. */                                                                  \
    X(weights_issue) X(weights_path) /* times the counts of their instructions and lines */        \
    X(weights_stall) /* times what one warp issues for them */                                     \
    X(weights_wait)  /* times the latency of a step's loads */                                     \
    X(weights_start) /* more, once in a launch */                                                  \
                                                                                                   \
    /* Memory, as multiples of the data sheet's time. */                                           \
    X(partial_byte)                                                                                \
    X(written_run) /* the bytes wasted where two tiles of C share a sector */

#define SHARED_TERMS(X)                                                                            \
    X(f64_matrices) /* in place of `multiply` */                                                   \
    X(read_byte) X(written_byte) /* as multiples of the data sheet's time */                       \
    X(warm_bytes)   /* operands this small are as likely as not to be in the cache */              \
    X(gelu)         /* for a warp's worth of sums */                                               \
                                                                                                   \
    /* Warpgroup kernels. The first four are for a warp's worth of sums. */                        \
    X(store_tma) X(tma_beta)                                                                       \
    X(staged_across) /* more, to stage sums whose columns lie along wgmma's N */                   \
    X(restaged)      /* more, for each further pass through shared memory */                       \
    X(slice_store)   /* the share of storing that each other slice adds */                         \
    X(outside_row)   /* a step of a row that is past the edge */                                   \
    X(paired)        /* with no cluster, how many neighbours' reads of B are served with one's */  \
    X(ping_pong_step)  /* the share that it adds to a step's multiplies */                         \
    X(ping_pong_shown) /* the share of its storing that multiplies do not hide */                  \
    X(ping_pong_last)  /* more, as a share of one tile's: nothing hides the last */                \
    X(ping_pong_alone) /* times its storing: one warpgroup does that of two */                     \
    X(ping_pong_vectors) /* more for a warp's worth of sums, if not by TMA */                      \
    X(cluster_start)                                                                               \
    X(late_start)    /* where the call before leaves no room to start beside it */                 \
                                                                                                   \
    /* The other kernels. A packed one takes the rest from the tiled class. */                     \
    X(reduce_start) X(reduce_trip) X(reduce_block) X(repack_start) X(repack_block)                 \
    X(packed_store) X(packed_read) X(packed_latency) X(packed_byte) X(packed_element)

/* clang-format on */

#define DECLARE_TERM(name) double name;

typedef struct {
    CLASS_TERMS(DECLARE_TERM)
} class_costs;

typedef struct {
    class_costs of[COST_CLASSES];
    SHARED_TERMS(DECLARE_TERM)
} cost_profile;

extern const cost_profile cuda_costs, vulkan_costs;

static inline const cost_profile *shipped_costs(const device_caps *caps)
{
    return caps->sm ? &cuda_costs : &vulkan_costs;
}

/* A profile as a list. */
enum { PROFILE_CONSTANTS = sizeof(cost_profile) / sizeof(double) };

typedef struct {
    const char *name;
    cost_class which;
    const char *class_name; /* empty if it is shared */
} constant_label;

constant_label label_constant(int index);

static inline double *constant_at(cost_profile *costs, int index)
{
    return (double *)((char *)costs + (size_t)index * sizeof(double));
}

#endif
