/* The selector that every GEMM call goes through, open to queries. It needs no GPU. */
#ifndef ANYBLAS_SELECTOR_H
#define ANYBLAS_SELECTOR_H

#include <anyblas/gemm.h>

typedef struct anyblasSelector *anyblasSelector_t;

/* A GEMM as the selector sees it. Only m, n and k must be set. */
typedef struct {
    int64_t m, n, k;
    int64_t batchCount; /* 0 is answered as 1, as is an m or n of 0 */
    int64_t lda, ldb;   /* 0: tight, as for ldc */
    /* What the call may use: the size given to anyblasSetWorkspace, or 0 if none is set, for the
     * scratch pool's 32 MiB. For a workspace that is set with 0 bytes, use 1. */
    size_t workspaceBytes;
    anyblasOperation_t transa, transb;
    anyblasDataType_t type; /* of A and B */
    anyblasMath_t math;
    /* A power of two that divides, in bytes, the first matrix's address, and every matrix's if the
     * stride is left 0. 0: as anyblasMalloc gives. */
    int32_t alignmentA, alignmentB;
    int64_t pointerArrays; /* 1: the matrices are found through arrays, and alignment is unknown */
    int32_t wideOutput;    /* 1: C is f32, not the inputs' 16 bits or, for 8-bit floats, bf16 */
    int32_t fused;         /* 1: there is a bias or an activation */
    int64_t strideA, strideB; /* as in the call, and 0 with pointerArrays */
    double beta;              /* only whether it is 0 counts; one in device memory is taken as 1 */
    int64_t ldc, strideC;     /* these and alignmentC are of the result, if that is a D */
    int32_t alignmentC;
    anyblasActivation_t activation; /* any but NONE implies `fused` */
    /* As in anyblasGemmDescriptor_t, but an operand's address counts only for its alignment. With
     * scales by row, int8 has a bf16 C; with wideOutput, an f32 one. */
    const char *epilogue;
    const anyblasOperand_t *operands;
    int32_t operandCount;
    anyblasGrouping_t grouping;
    anyblasScaleMode_t scaleModeA, scaleModeB;
    size_t scratchLimit; /* as anyblasSetScratchLimit's; 0: the handle's, or a new handle's */
    /* If it has a format, A is quantised, and `type` is B's. transa, lda, strideA and alignmentA
     * are then ignored. */
    anyblasWeightType_t weights;
    uint64_t reserved[7];
} anyblasGemmProblem_t;

typedef enum {
    ANYBLAS_FAMILY_STANDARD = 0, /* bound by arithmetic */
    ANYBLAS_FAMILY_SKINNY = 1,   /* m or n is small: bound by memory */
    ANYBLAS_FAMILY_SPLIT_K = 2,  /* C is too small to fill the device, and k is long */
} anyblasFamily_t;

typedef enum {
    ANYBLAS_KERNEL_TILED = 0,     /* a pipeline through shared memory feeds register tiles */
    ANYBLAS_KERNEL_STREAMING = 1, /* operands go from memory straight to registers */
    ANYBLAS_KERNEL_PACKED = 2,    /* many whole tiny products per block */
    ANYBLAS_KERNEL_MMA = 3, /* a pipeline through shared memory feeds each warp's tensor core */
    ANYBLAS_KERNEL_WARPGROUP = 4,   /* one warp copies, and groups of four multiply */
    ANYBLAS_KERNEL_COOPERATIVE = 5, /* Vulkan's cooperative matrices, fed through shared memory */
} anyblasKernelKind_t;

/* How tensor cores stand in for f32 arithmetic. docs/accuracy.md compares them. */
typedef enum {
    ANYBLAS_EMULATION_NONE = 0,
    ANYBLAS_EMULATION_BF16X6 = 1, /* three bf16 limbs of each value, and six products */
    ANYBLAS_EMULATION_F16X3 = 2,  /* two scaled f16 limbs, and three products: ANYBLAS_FAST_MATH */
} anyblasEmulation_t;

/* What most of an algorithm's predicted time goes to. Later releases may add to these. */
typedef enum {
    ANYBLAS_BOUND_ARITHMETIC = 0, /* multiplying, and the instructions that feed it */
    ANYBLAS_BOUND_STORES = 1,     /* starting tiles and storing them */
    ANYBLAS_BOUND_CACHE = 2,      /* the L2 cache's bandwidth */
    ANYBLAS_BOUND_MEMORY = 3,     /* memory's bandwidth */
    ANYBLAS_BOUND_LATENCY = 4,    /* waiting for each step's loads */
    ANYBLAS_BOUND_LAUNCH = 5,     /* launching, and filling the pipeline */
    ANYBLAS_BOUND_REDUCTION = 6,  /* summing the splits */
    ANYBLAS_BOUND_REPACKING = 7,
} anyblasBound_t;

enum { ANYBLAS_REPACK_A = 1, ANYBLAS_REPACK_B = 2 };

/* One way to run a GEMM. */
typedef struct {
    anyblasKernelKind_t kernel;
    int32_t blockM, blockN, blockK; /* a block's tile of C, and its step along k */
    int32_t warpM, warpN;           /* 32 threads' share; cooperative: a subgroup's; packed: 0 */
    int32_t threadM, threadN;       /* one thread's share; 0 on tensor cores */
    int32_t slices;                 /* thread groups, or a cluster's blocks, that divide k */
    int32_t stages;                 /* steps along k that shared memory holds at once */
    int32_t fragmentA, fragmentB;   /* values of k that one read of shared memory fetches */
    int32_t products;               /* products per block */
    anyblasEmulation_t emulation;
    int32_t splits;         /* blocks that divide k for one tile */
    int32_t splitsLastWave; /* 1: only the tiles of the last, partial wave are split */
    int32_t cluster;        /* warpgroup kernels: blocks that work on one tile together; else 0 */
    int32_t repacks; /* ANYBLAS_REPACK bits: these, if unfit, are first copied to the workspace */

    /* Filled in by the selector, and ignored by anyblasSetGemmAlgorithm. */
    int64_t threads;
    size_t sharedBytes;
    /* What it uses, at most the problem's; 0 is none. It runs that problem with this size, or
     * any larger, given to anyblasSetWorkspace. */
    size_t workspaceBytes;
    double predictedMicroseconds;
    anyblasBound_t bound;
    int32_t tuned;       /* 1: it is first because tuning chose it */
    int64_t borrowed;    /* 1: tuning chose it for a similar problem, and has not timed this one */
    size_t residueBytes; /* of the workspace or the scratch limit, that residues take; else 0 */

    /* 1: the product is made from residues if the handle's settings and the problem call for that,
     * and else by the kernel above. The prediction is then for data that they can certify. */
    int64_t residues;
    uint64_t reserved[15];
} anyblasAlgorithm_t;

/* The named targets ("sm_80", "amd-rdna3"), from index 0 until NULL. "vulkan-gpu" and "vulkan-cpu",
 * the profiles of unknown devices, are targets too, but are not listed. */
ANYBLAS_API const char *anyblasGetTargetName(int index);

/* "standard", "skinny" or "split-k". */
ANYBLAS_API const char *anyblasGetFamilyName(anyblasFamily_t family);

/* "arithmetic", "memory" and so on. */
ANYBLAS_API const char *anyblasGetBoundName(anyblasBound_t bound);

/* Writes a short name such as "tiled-128x128x16-w64x64-t16x8-s3". 96 bytes always suffice. */
ANYBLAS_API anyblasStatus_t anyblasGetAlgorithmName(const anyblasAlgorithm_t *algorithm, char *name,
                                                    size_t capacity);

/* The inverse. It checks only the name's form, which docs/tuning.md gives, and zeroes the fields
 * that the selector fills in. */
ANYBLAS_API anyblasStatus_t anyblasParseAlgorithmName(const char *name,
                                                      anyblasAlgorithm_t *algorithm);

/* A selector for a typical device of a named target, or for exactly a handle's device.
 * Threads may share it, and it may outlive the handle. */
ANYBLAS_API anyblasStatus_t anyblasSelectorCreate(anyblasSelector_t *selector, const char *target);
ANYBLAS_API anyblasStatus_t anyblasSelectorCreateFromHandle(anyblasSelector_t *selector,
                                                            anyblasHandle_t handle);
ANYBLAS_API anyblasStatus_t anyblasSelectorDestroy(anyblasSelector_t selector);

/* The name lives as long as the selector. */
ANYBLAS_API anyblasStatus_t anyblasSelectorGetTarget(anyblasSelector_t selector,
                                                     const char **target);

/* What the selector knows of its device, for a record of timings: the target, and each figure that
 * is not a typical device's, as in "sm_80 units=54". The text lives as long as the selector. */
ANYBLAS_API anyblasStatus_t anyblasSelectorGetFigures(anyblasSelector_t selector,
                                                      const char **figures);

/* How many tile configurations the target has, over all problems and before splits. */
ANYBLAS_API anyblasStatus_t anyblasSelectorGetAlgorithmCount(anyblasSelector_t selector,
                                                             int *count);

ANYBLAS_API anyblasStatus_t anyblasSelectorClassify(anyblasSelector_t selector,
                                                    const anyblasGemmProblem_t *problem,
                                                    anyblasFamily_t *family);

/* Why the problem is of its family, as a phrase for people. It is never freed. */
ANYBLAS_API anyblasStatus_t anyblasSelectorGetFamilyReason(anyblasSelector_t selector,
                                                           const anyblasGemmProblem_t *problem,
                                                           const char **reason);

/* The algorithm that a call would run, unless its B is its A: the tuned one, if there is one. */
ANYBLAS_API anyblasStatus_t anyblasSelectorGetHeuristic(anyblasSelector_t selector,
                                                        const anyblasGemmProblem_t *problem,
                                                        anyblasAlgorithm_t *algorithm);

/* Writes up to `capacity` algorithms that can run the problem, the heuristic's choice first and
 * then by predicted time. `count` gets the number there are, which may exceed `capacity`. */
ANYBLAS_API anyblasStatus_t anyblasSelectorListAlgorithms(anyblasSelector_t selector,
                                                          const anyblasGemmProblem_t *problem,
                                                          anyblasAlgorithm_t *algorithms,
                                                          int capacity, int *count);

/* The same, with the tiles that the heuristic does not weigh for a problem of this size too. The
 * first is still its choice, though another may be predicted to be faster. */
ANYBLAS_API anyblasStatus_t anyblasSelectorListAllAlgorithms(anyblasSelector_t selector,
                                                             const anyblasGemmProblem_t *problem,
                                                             anyblasAlgorithm_t *algorithms,
                                                             int capacity, int *count);

/* Fills in the selector's fields of an algorithm that can run the problem. For any other it gives
 * ANYBLAS_STATUS_NOT_SUPPORTED and the reason, as a call would. */
ANYBLAS_API anyblasStatus_t anyblasSelectorCheckAlgorithm(anyblasSelector_t selector,
                                                          const anyblasGemmProblem_t *problem,
                                                          anyblasAlgorithm_t *algorithm);

/* Writes the main kernel of `algorithm` (NULL: the heuristic's) as PTX or GLSL. Like snprintf, it
 * writes at most `capacity` bytes, the last a NUL, and `length` gets the length of the whole. */
ANYBLAS_API anyblasStatus_t anyblasSelectorEmit(anyblasSelector_t selector,
                                                const anyblasGemmProblem_t *problem,
                                                const anyblasAlgorithm_t *algorithm, char *source,
                                                size_t capacity, size_t *length);

/* Makes the handle's GEMM calls run a copy of `algorithm`; NULL returns to the heuristic. A call
 * that it cannot run gives ANYBLAS_STATUS_NOT_SUPPORTED, with the reason, and queues nothing.
 * A call with k = 0, or with an alpha of 0 on the host, has no product and ignores it. */
ANYBLAS_API anyblasStatus_t anyblasSetGemmAlgorithm(anyblasHandle_t handle,
                                                    const anyblasAlgorithm_t *algorithm);

#endif
