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
    X(multiply)             /* times the data sheet's cycles */                                    \
    X(awkward_multiply)     /* more of them, for each operand that comes the slow way */           \
    X(step) X(cluster_step) /* for each warp; more, in a cluster */                                \
    X(cut)                  /* a line of values cut into limbs */                                  \
    X(copy_chunks) X(copy_elements) X(copy_transposed) X(copy_narrow) /* an instruction */         \
    X(contention)           /* the share that is added to all these if every unit is at work */    \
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
    X(staged_across) X(beta)                                                                       \
    X(store_tma) X(store_vectors) X(store_elements) X(store_partials)                              \
                                                                                                   \
    /* What a block waits for, unless others keep the unit busy. */                                \
    X(multiply_stall) X(feed_stall) X(tile_stall) /* times what one of its warps issues */         \
    X(cache_latency) X(memory_latency)            /* of a step's loads; more, from memory */       \
    X(gather_latency) X(gathered_word)            /* if registers hold them */                     \
    X(tile_latency) X(cold_tile) X(slice_latency)                                                  \
                                                                                                   \
    /* Once in a launch: always, from memory, and in each special case. */                         \
    X(start) X(cold_start) X(cluster_start) X(repacked_start) X(tail_start)                        \
    /* Blocks that start before the last kernel ends crowd onto the units that it has left: the    \
     * share of a unit's spare room that they fill, after any kernel and after repacking. */       \
    X(early_block) X(early_repacked)                                                               \
                                                                                                   \
    /* From the L2 cache to one unit: a byte, and a run by its alignment. */                       \
    X(cache_byte)                                                                                  \
    X(cache_run_on_lines) X(cache_run_on_sectors) X(cache_run_on_chunks) X(cache_run_on_elements)  \
    X(multicast)   /* the share of those that a cluster's other block still costs */               \
    X(outside_row) /* a step of a row that is past the edge */                                     \
    X(coalesced)   /* the nearby units whose reads of one line are served as one */                \
    X(crowding)    /* the share that is added if every unit is reading */                          \
                                                                                                   \
    /* The cache's banks. */                                                                       \
    X(bank_run_on_lines) X(bank_run_on_sectors) X(bank_run_on_chunks) X(bank_run_on_elements)      \
    X(banks)                                                                                       \
    X(bank_delay) /* the share of their time that nothing overlaps */                              \
                                                                                                   \
    /* Memory, as multiples of the data sheet's time. */                                           \
    X(read_byte) X(written_byte) X(partial_byte)                                                   \
    X(ragged_byte)             /* more, where tiles of C share sectors */                          \
    X(read_run) X(written_run) /* the bytes wasted on each */

#define SHARED_TERMS(X)                                                                            \
    X(f64_matrices)  /* in place of `multiply` */                                                  \
    X(warm_bytes)    /* operands this small are as likely as not to be in the cache */             \
    X(repacked_byte) /* in place of `read_byte` */                                                 \
    X(tma_beta) X(gelu) /* for a warp's worth of sums */                                              \
                                                                                                   \
    /* The other kernels. A packed one takes the rest from the tiled class. */                     \
    X(reduce_start) X(reduce_trip) X(reduce_block) X(reduce_byte)                                  \
    X(repack_start) X(repack_block) X(repack_byte)                                                 \
    X(packed_start) X(packed_store) X(packed_read) X(packed_latency) X(packed_byte)                \
    X(packed_element)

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
