/* The rows of ir.h's table for NVIDIA's tensor cores and what feeds them. Each is the PTX
 * instruction of much the same name. Subgroups have 32 lanes, and a warpgroup is four of them.
 *
 * A core is a matrix of 8 rows with one value in each lane: lane l holds row l / 4 and the
 * (l % 4)th quarter of it. A row is 16 bytes of a packed type, or four f64s. Sums come in cores of
 * two values a lane: row l / 4, columns 2 (l % 4) and the next.
 *
 * In a multiply of 8-bit floats, an `offset` of 1 gives B the other such type. Their sums keep only
 * 13 bits after the point. */
#ifndef PTX_IR_MATRIX_OPCODES_H
#define PTX_IR_MATRIX_OPCODES_H

enum { IR_TRANSPOSED_A = 1 << 0, IR_TRANSPOSED_B = 1 << 1, IR_A_IN_REGISTERS = 1 << 2 };
enum { IR_MULTICAST = 1, IR_RAGGED = 2 }; /* of TMA */

#define IR_MATRIX_OPCODES(X)                                                                       \
    /* Move `width` cores. Lane 8 i + r gives the address, + `offset`, of row r of core i.         \
     * With variant 1, each core is transposed as 16-bit values. */                                \
    X(IR_LOAD_MATRIX, "load_matrix", "V", "w", 1 << IR_U32, IR_MATRIX)                             \
    X(IR_STORE_MATRIX, "store_matrix", "", "wV", 1 << IR_U32, IR_HOPPER)                           \
    /* sums += A * B^T, where A is `variant` by `width` cores and B is 1 by `width`. The operands  \
     * are the 2 * `variant` sums, which are variables, then A with its rows varying fastest, then \
     * B. */                                                                                       \
    X(IR_MMA, "mma", "", "*", IR_CORE_TYPES | 1 << IR_F64, IR_MATRIX)                              \
    /* The value of the subgroup's first lane. */                                                  \
    X(IR_FIRST_LANE, "first_lane", "w", "w", 0, IR_HOPPER)                                         \
    /* True in one lane of the subgroup. */                                                        \
    X(IR_ELECT, "elect", "b", "", 0, IR_HOPPER)                                                    \
    /* The greatest of the subgroup's values, and whether any is true. */                          \
    X(IR_SUBGROUP_MAX, "subgroup_max", "w", "w", 0, IR_MATRIX_WIDE)                                \
    X(IR_SUBGROUP_ANY, "subgroup_any", "b", "b", 0, IR_MATRIX_WIDE)                                \
    /* A barrier for the `offset` threads that name the same number, from 1 to 15. */              \
    X(IR_TEAM_BARRIER, "team_barrier", "", "w", 0, IR_HOPPER)                                      \
    /* A barrier for the whole cluster, which also publishes new mbarriers. */                     \
    X(IR_CLUSTER_BARRIER, "cluster_barrier", "", "", 0, IR_HOPPER)                                 \
    /* As `load`, from the shared memory of the cluster's block whose rank is the last operand. */ \
    X(IR_LOAD_REMOTE, "load_remote", "V", "bww", IR_WORDS, IR_HOPPER)                              \
    /* An mbarrier is 8 bytes of shared memory. Its phase ends once `offset` threads have arrived  \
     * and the bytes that they expect have been copied. `expect` arrives, expecting `offset`       \
     * bytes. `arrive` does so at the same address in the cluster's block of the given rank.       \
     * `wait` blocks while the current phase has the given parity. */                              \
    X(IR_MBARRIER_INIT, "mbarrier_init", "", "w", 0, IR_HOPPER)                                    \
    X(IR_MBARRIER_EXPECT, "mbarrier_expect", "", "bw", 0, IR_HOPPER)                               \
    X(IR_MBARRIER_ARRIVE, "mbarrier_arrive", "", "bww", 0, IR_HOPPER)                              \
    X(IR_MBARRIER_WAIT, "mbarrier_wait", "", "ww", 0, IR_HOPPER)                                   \
    /* Counts `offset` bytes as copied, in the block of the given rank. */                         \
    X(IR_MBARRIER_COMPLETE, "mbarrier_complete", "", "bww", 0, IR_HOPPER)                          \
    /* Two more arrivals, in the thread's own block: at once, and once the copies that it has      \
     * started with `copy_async` have landed. Neither waits for more. */                           \
    X(IR_LOCAL_ARRIVE, "local_arrive", "", "bw", 0, IR_HOPPER)                                     \
    X(IR_COPY_ARRIVE, "copy_arrive", "", "w", 0, IR_HOPPER)                                        \
    /* Copy one box of the tensor whose map is at `source_offset` in the arguments. A load takes a \
     * guard, a shared address (+ `offset`), an mbarrier, a mask, the box's first x, y and z, and  \
     * whether L2 should evict it first. With IR_MULTICAST, the mask has the cluster's blocks that \
     * each get the box. A store takes only the guard, the address and the box. `wait` blocks      \
     * until at most `offset` groups of stores are still reading shared memory. */                 \
    X(IR_TMA_PREFETCH, "tma_prefetch", "", "", 0, IR_HOPPER)                                       \
    X(IR_TMA_LOAD, "tma_load", "", "bwwwwwwb", 0, IR_HOPPER)                                       \
    X(IR_TMA_STORE, "tma_store", "", "bwwww", 0, IR_HOPPER)                                        \
    X(IR_TMA_COMMIT, "tma_commit", "", "", 0, IR_HOPPER)                                           \
    X(IR_TMA_WAIT, "tma_wait", "", "", 0, IR_HOPPER)                                               \
    /* A load of `source_offset` bytes as they lie, with no map. It takes the guard, the shared    \
     * address, the mbarrier, a device address, and whether L2 should evict them first. Addresses  \
     * and the size are multiples of 16. */                                                        \
    X(IR_BULK_LOAD, "bulk_load", "", "bwwgb", 0, IR_HOPPER)                                        \
    /* Asks for such bytes to be brought into L2. It may come before `await_grid`. */              \
    X(IR_BULK_PREFETCH, "bulk_prefetch", "", "g", 0, IR_HOPPER)                                    \
    /* Lets TMA copies and wgmma see this thread's earlier stores to shared memory. */             \
    X(IR_ASYNC_FENCE, "async_fence", "", "", 0, IR_HOPPER)                                         \
    /* A warpgroup starts sums (+)= A * B^T, 64 by N and 32 bytes deep. The operands are the u64   \
     * descriptors of A and B, a bool that is false to overwrite, and N / 2 variables: subgroup s  \
     * has rows 16 s on, and for each 8 columns the upper core, then the lower. `variant` has the  \
     * IR_TRANSPOSED bits of the operands that are not k-major. Until `wait` has left at most      \
     * `offset` groups, the sums and the operands' memory are in use. `fence` precedes each run of \
     * them. */                                                                                    \
    /* With IR_A_IN_REGISTERS, four more operands are each subgroup's 2 by 2 cores of A, as for    \
     * `mma`, and stay in use as long. Its descriptor is then ignored. */                          \
    X(IR_WGMMA, "wgmma", "", "*", IR_CORE_TYPES, IR_HOPPER)                                        \
    X(IR_WGMMA_FENCE, "wgmma_fence", "", "", 0, IR_HOPPER)                                         \
    X(IR_WGMMA_COMMIT, "wgmma_commit", "", "", 0, IR_HOPPER)                                       \
    X(IR_WGMMA_WAIT, "wgmma_wait", "", "", 0, IR_HOPPER)                                           \
    /* Does nothing, but makes the compiler work its operands out before the next wait, rather     \
     * than where they are used. */                                                                \
    X(IR_PIN, "pin", "", "V", 1 << IR_U32, IR_HOPPER)                                              \
    /* A warpgroup lowers its registers to `offset` a thread or, with variant 1, raises them. */   \
    X(IR_SET_REGISTERS, "set_registers", "", "", 0, IR_HOPPER)

#endif
