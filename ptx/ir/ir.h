/* The IR: a typed, structured program for one GPU thread. Generators write it with builder.h;
 * printers turn it into PTX or GLSL. It is not optimised here: the driver's compiler does that.
 *
 * An address's type names its space. A u64 points into device memory. A u32 is a byte address in
 * the block's shared memory, which the phases of a kernel reuse as they please. It
 * must lie in shared memory even before an instruction's offset is added. */
#ifndef PTX_IR_IR_H
#define PTX_IR_IR_H

#include "ptx/ir/cooperative_opcodes.h"
#include "ptx/ir/matrix_opcodes.h"

#include <anyblas/types.h>
#include <stdbool.h>

typedef enum {
    IR_VOID,
    IR_BOOL,
    IR_U32,
    IR_U64,
    IR_F32,
    IR_F64,
    /* No value has these. They name what an instruction packs into u32s, lowest bits first. */
    IR_F16,
    IR_BF16,
    IR_TF32,
    IR_S8,
    IR_E4M3,
    IR_E5M2,
    /* Cooperative matrices: m by k, n by k, and m by n. */
    IR_ROWS,
    IR_COLUMNS,
    IR_SUMS,
    IR_TYPE_COUNT
} ir_type;

/* What a device offers beyond the portable core. */
typedef enum {
    IR_PORTABLE = 0,
    IR_ASYNC_COPY = 1 << 0,     /* copies to shared memory that bypass registers */
    IR_LAUNCH_OVERLAP = 1 << 1, /* a grid may start while the one before it finishes */
    IR_FLOAT64 = 1 << 2,
    IR_MATRIX = 1 << 3,          /* Turing's tensor cores */
    IR_MATRIX_WIDE = 1 << 4,     /* Ampere's: larger shapes, bf16, TF32 and f64 */
    IR_MATRIX_WIDE_F64 = 1 << 5, /* Hopper's: larger shapes in f64, and rounding to TF32 and fp8 */
    IR_HOPPER = 1 << 6,          /* Hopper's clusters, TMA copies and asynchronous tensor cores */
    /* The compiler is known to save our kernels' registers, for occupancy, without spilling. */
    IR_SAVES_REGISTERS = 1 << 7,
    /* Subgroups are full, and each is `subgroup_lanes` consecutive threads. */
    IR_FULL_SUBGROUPS = 1 << 8,
    IR_COOPERATIVE = 1 << 9, /* Vulkan's cooperative matrices, which need full subgroups */
    IR_MATRIX_FP8 = 1 << 10,
    IR_DOT_PRODUCTS = 1 << 11, /* Vulkan's, of four bytes */
    /* Arithmetic on pairs of f16s, which rounds to nearest even and keeps subnormal numbers. */
    IR_F16_PAIRS = 1 << 12,
} ir_feature;

/* A cooperative multiply. Its sizes are powers of two, and its sums have 32 bits. */
typedef struct {
    ir_type element; /* IR_VOID: there is none */
    int m, n, k;
} ir_matrix_shape;

enum { IR_MATRIX_SHAPES = 3 }; /* one each for f16, bf16 and s8 */

typedef struct {
    unsigned features; /* ir_feature bits */
    int max_threads;
    int max_shared_bytes;
    int subgroup_lanes; /* the size that GLSL kernels ask for; 0 leaves it to the driver */
    int unroll;         /* the values of k that a GLSL kernel's inner loop should take in a trip */
    ir_matrix_shape matrices[IR_MATRIX_SHAPES];
} ir_limits;

enum {
    IR_MAX_ARGUMENT_BYTES = 4096,
    IR_MAX_ARGUMENT_WORDS = IR_MAX_ARGUMENT_BYTES / 4,
    IR_TMA_MAP_BYTES = 128,     /* in the argument block, aligned to 64 */
    IR_SHARED_ALIGNMENT = 1024, /* of shared memory */
    IR_MAX_WGMMA_SUMS = 128,
    IR_MAX_CLUSTER = 8,
    IR_MAX_WIDTH = 4,  /* values in one load or store */
    IR_MAX_DEPTH = 16, /* nested ifs and loops */
};

/* Sets of types, for the opcode table. */
enum {
    IR_INTEGERS = 1 << IR_U32 | 1 << IR_U64,
    IR_FLOATS = 1 << IR_F32 | 1 << IR_F64,
    IR_NUMBERS = IR_INTEGERS | IR_FLOATS,
    IR_BITS = IR_INTEGERS | 1 << IR_BOOL,
    IR_ANY = IR_NUMBERS | 1 << IR_BOOL,
    IR_WORDS = 1 << IR_U32 | 1 << IR_F32,
    IR_HALVES = 1 << IR_F16 | 1 << IR_BF16,
    IR_FP8S = 1 << IR_E4M3 | 1 << IR_E5M2,
    IR_CORE_TYPES = IR_HALVES | IR_FP8S | 1 << IR_TF32 | 1 << IR_S8,
    IR_FACTORS = 1 << IR_ROWS | 1 << IR_COLUMNS,
};

/* X(opcode, name, result, operands, types that T may be, feature)
 *
 * In a signature, T is the instruction's type and V is `width` values of it; b is a bool, w a u32,
 * g a u64, f an f32, p an address in either space, n any number, v a variable of type T, r and c
 * are IR_ROWS and IR_COLUMNS, and * is as the comment says.
 * Integers wrap, and are unsigned unless an opcode says.
 * Float operations round once each, and are never fused. */
#define IR_OPCODES(X)                                                                              \
    /* Inputs. `offset` is an argument's place in the argument block. Grids and blocks are 1-D. */ \
    X(IR_ARGUMENT, "argument", "T", "", IR_NUMBERS, IR_PORTABLE)                                   \
    X(IR_THREAD_INDEX, "thread_index", "w", "", 0, IR_PORTABLE)                                    \
    X(IR_BLOCK_INDEX, "block_index", "w", "", 0, IR_PORTABLE)                                      \
    X(IR_BLOCK_COUNT, "block_count", "w", "", 0, IR_PORTABLE)                                      \
    X(IR_SHARED_BASE, "shared_base", "w", "", 0, IR_PORTABLE)                                      \
    /* Arithmetic. */                                                                              \
    X(IR_ADD, "add", "T", "TT", IR_NUMBERS, IR_PORTABLE)                                           \
    X(IR_SUB, "sub", "T", "TT", IR_NUMBERS, IR_PORTABLE)                                           \
    X(IR_MUL, "mul", "T", "TT", IR_NUMBERS, IR_PORTABLE)                                           \
    X(IR_FMA, "fma", "T", "TTT", IR_NUMBERS, IR_PORTABLE)                                          \
    X(IR_DIV, "div", "T", "TT", IR_INTEGERS, IR_PORTABLE)                                          \
    X(IR_REM, "rem", "T", "TT", IR_INTEGERS, IR_PORTABLE)                                          \
    X(IR_MIN, "min", "T", "TT", IR_INTEGERS, IR_PORTABLE)                                          \
    /* Of a NaN and a number, PTX gives the number, and Vulkan either. */                          \
    X(IR_MAX, "max", "T", "TT", 1 << IR_F32, IR_PORTABLE)                                          \
    X(IR_AND, "and", "T", "TT", IR_BITS, IR_PORTABLE)                                              \
    X(IR_OR, "or", "T", "TT", IR_BITS, IR_PORTABLE)                                                \
    X(IR_XOR, "xor", "T", "TT", IR_INTEGERS, IR_PORTABLE)                                          \
    X(IR_SHIFT_RIGHT, "shift_right", "T", "Tw", IR_INTEGERS, IR_PORTABLE) /* by under T's bits */  \
    X(IR_NEG, "neg", "T", "T", IR_FLOATS, IR_PORTABLE)                                             \
    X(IR_ABS, "abs", "T", "T", IR_FLOATS, IR_PORTABLE)                                             \
    X(IR_FLOOR, "floor", "T", "T", IR_FLOATS, IR_PORTABLE)                                         \
    X(IR_NOT, "not", "b", "b", 0, IR_PORTABLE)                                                     \
    /* In PTX these two round correctly. Vulkan allows a few units in the last place. */           \
    X(IR_QUOTIENT, "quotient", "T", "TT", IR_FLOATS, IR_PORTABLE)                                  \
    X(IR_SQRT, "sqrt", "T", "T", IR_FLOATS, IR_PORTABLE)                                           \
    /* These two may err by a few units in the last place, and flush subnormal numbers. */         \
    X(IR_EXP2, "exp2", "f", "f", 0, IR_PORTABLE)                                                   \
    X(IR_RATIO, "ratio", "f", "ff", 0, IR_PORTABLE)                                                \
    /* x * y + z in 64 bits, for addresses. */                                                     \
    X(IR_FMA_WIDE, "fma_wide", "T", "wwT", 1 << IR_U64, IR_PORTABLE)                               \
    /* Adds the four products of two words' signed bytes to a third. */                            \
    X(IR_DOT, "dot", "w", "www", 0, IR_DOT_PRODUCTS)                                               \
    /* Adds the products of a word's halves and another's two low bytes, or high for variant 1. */ \
    X(IR_DOT_HALVES, "dot_halves", "w", "www", 0, IR_MATRIX)                                       \
    /* Comparisons. With a NaN, only `ne` is true. */                                              \
    X(IR_EQ, "eq", "b", "TT", IR_NUMBERS, IR_PORTABLE)                                             \
    X(IR_NE, "ne", "b", "TT", IR_NUMBERS, IR_PORTABLE)                                             \
    X(IR_LT, "lt", "b", "TT", IR_NUMBERS, IR_PORTABLE)                                             \
    X(IR_SELECT, "select", "T", "bTT", IR_NUMBERS, IR_PORTABLE)                                    \
    /* `resize` zero-extends or truncates an integer; `bitcast` keeps the bits and the size. */    \
    X(IR_RESIZE, "resize", "T", "n", IR_INTEGERS, IR_PORTABLE)                                     \
    X(IR_BITCAST, "bitcast", "T", "n", IR_NUMBERS, IR_PORTABLE)                                    \
    X(IR_WIDEN, "widen", "T", "f", 1 << IR_F64, IR_PORTABLE)                                       \
    /* `convert` rounds an integer, or an f64 to f32. `truncate` is undefined beyond a u32.    */  \
    X(IR_CONVERT, "convert", "T", "n", IR_FLOATS, IR_PORTABLE)                                     \
    X(IR_TRUNCATE, "truncate", "w", "T", IR_FLOATS, IR_PORTABLE)                                   \
    /* `unpack_f16` reads the low half. `pack` and `round_tf32` round to nearest even. */          \
    /* With variant 1, these two are of IR_F16_PAIRS, and so one instruction on Vulkan too. */     \
    X(IR_UNPACK_F16, "unpack_f16", "f", "w", 0, IR_PORTABLE)                                       \
    X(IR_UNPACK_HIGH_F16, "unpack_high_f16", "f", "w", 0, IR_PORTABLE)                             \
    /* Quicker on Vulkan, but it may flush a subnormal number. */                                  \
    X(IR_UNPACK_NORMAL_F16, "unpack_normal_f16", "f", "w", 0, IR_PORTABLE)                         \
    /* Turing and Vulkan have only `pack`'s variant 1, which rounds to f16 one value at a time. */ \
    X(IR_PACK, "pack", "w", "ff", IR_HALVES, IR_F16_PAIRS)                                         \
    /* `fma` in each half of three words. They have it only for f16. */                            \
    X(IR_FMA_HALVES, "fma_halves", "w", "www", IR_HALVES, IR_F16_PAIRS)                            \
    /* (x & y) ^ z, which ptxas would leave as two instructions if y and z are constants. */       \
    X(IR_AND_XOR, "and_xor", "w", "www", 0, IR_PORTABLE)                                           \
    /* Into the low half. It saturates. */                                                         \
    X(IR_PACK_FP8, "pack_fp8", "w", "ff", IR_FP8S, IR_MATRIX_WIDE_F64)                             \
    X(IR_ROUND_TF32, "round_tf32", "w", "w", 0, IR_MATRIX_WIDE_F64)                                \
    /* The high halves of two words, the first's as the low half. */                               \
    X(IR_HIGH_HALVES, "high_halves", "w", "ww", 0, IR_MATRIX_WIDE)                                 \
    /* A variable is a value that `assign` may change. An operand reads it at that moment. */      \
    X(IR_VARIABLE, "variable", "T", "T", IR_ANY, IR_PORTABLE)                                      \
    X(IR_ASSIGN, "assign", "", "vT", IR_ANY, IR_PORTABLE)                                          \
    /* Memory at address + `offset` bytes, aligned to the whole access. The first operand is a     \
     * guard: where it is false nothing is touched, and a load gives zeros. */                     \
    X(IR_LOAD, "load", "V", "bp", IR_NUMBERS, IR_PORTABLE)                                         \
    X(IR_STORE, "store", "", "bpV", IR_NUMBERS, IR_PORTABLE)                                       \
    /* The same for the low `width` bytes of a u32: 1 or 2. A load zero-extends them. */           \
    X(IR_LOAD_NARROW, "load_narrow", "w", "bg", 0, IR_PORTABLE)                                    \
    X(IR_STORE_NARROW, "store_narrow", "", "bgw", 0, IR_PORTABLE)                                  \
    /* All threads of the block meet, and then see each other's stores to shared memory. */        \
    X(IR_BARRIER, "barrier", "", "", 0, IR_PORTABLE)                                               \
    /* The value from the subgroup lane whose number is this lane's XOR the second operand. */     \
    X(IR_SHUFFLE_XOR, "shuffle_xor", "T", "Tw", IR_WORDS, IR_PORTABLE)                             \
    /* Control. A value is visible until the end of the if or loop that holds it. */               \
    X(IR_IF, "if", "", "b", 0, IR_PORTABLE)                                                        \
    X(IR_ELSE, "else", "", "", 0, IR_PORTABLE)                                                     \
    X(IR_END_IF, "end_if", "", "", 0, IR_PORTABLE)                                                 \
    X(IR_LOOP, "loop", "", "", 0, IR_PORTABLE)                                                     \
    X(IR_BREAK_IF, "break_if", "", "b", 0, IR_PORTABLE)                                            \
    X(IR_END_LOOP, "end_loop", "", "", 0, IR_PORTABLE)                                             \
    /* Starts copying `width` values, or zeros if the guard is false, from the u64 address +       \
     * `source_offset` to the u32 address + `offset`. `commit` closes a group of copies, and       \
     * `wait` blocks until at most `offset` of this thread's groups are unfinished. */             \
    X(IR_COPY_ASYNC, "copy_async", "", "bwg", IR_NUMBERS, IR_ASYNC_COPY)                           \
    X(IR_COPY_COMMIT, "copy_commit", "", "", 0, IR_ASYNC_COPY)                                     \
    X(IR_COPY_WAIT, "copy_wait", "", "", 0, IR_ASYNC_COPY)                                         \
    /* Asks for the line at a device address to be brought into L2, or with variant 1 into L1. */  \
    X(IR_PREFETCH, "prefetch", "", "bg", 0, IR_ASYNC_COPY)                                         \
    /* A kernel with `await_grid` may start early, and must not touch device memory before it. */  \
    X(IR_AWAIT_GRID, "await_grid", "", "", 0, IR_LAUNCH_OVERLAP)                                   \
    /* Such a kernel may start once every block of this one has come here, or ended. */            \
    X(IR_ADMIT_GRID, "admit_grid", "", "", 0, IR_LAUNCH_OVERLAP)                                   \
    IR_MATRIX_OPCODES(X)                                                                           \
    IR_COOPERATIVE_OPCODES(X)

#define IR_OPCODE_ENUM(opcode, ...) opcode,
typedef enum { IR_OPCODES(IR_OPCODE_ENUM) IR_OPCODE_COUNT } ir_opcode;
#undef IR_OPCODE_ENUM

typedef struct {
    const char *name;
    const char *result;
    const char *operands;
    unsigned types;
    ir_feature feature;
} ir_opcode_rule;

extern const ir_opcode_rule ir_opcode_rules[IR_OPCODE_COUNT];

/* An instruction's result or, if `id` is 0, the constant `bits`. */
typedef struct {
    uint32_t id;
    ir_type type;
    uint64_t bits;
} ir_value;

typedef struct {
    ir_opcode opcode;
    ir_type type;
    int width;
    int32_t offset;
    int32_t source_offset;
    int variant;            /* as its opcode says */
    uint32_t result;        /* the first result's id, the others following it; 0 if none */
    uint32_t first_operand; /* in ir_kernel.operands */
    int operand_count;
} ir_instruction;

/* What a back end must know to launch a kernel. */
typedef struct {
    char name[64];
    int threads;
    bool spends_registers;  /* the compiler should not save any for the sake of occupancy */
    uint8_t most_registers; /* if not 0, it must save all but so many */
    int shared_bytes;
    int argument_bytes;
    int cluster_blocks; /* if above 1, consecutive blocks run together; it divides the grid */
    int subgroup_lanes; /* the limits' */
    ir_matrix_shape matrix;
    unsigned features; /* the ir_feature bits in use */
} ir_signature;

/* A tensor of three dimensions for IR_TMA_LOAD and _STORE, x contiguous. In shared memory a box
 * is dense, and is swizzled: bits 7 to 9 of each address are XORed into bits 4 to 6, or with runs
 * of 64 bytes, the first two of them. Elements outside the tensor load as zeros, and are not
 * stored. */
typedef struct {
    uint64_t address; /* this and the strides are multiples of 16 bytes */
    ir_type type;     /* IR_TF32 is f32, rounded to nearest as it is loaded */
    int64_t size[3];
    int64_t stride[2]; /* of y and z, in bytes, below 2^40 */
    int run_bytes;     /* of a box: 64 or 128 */
    int box_runs;      /* up to 256, of one z */
    bool is_ragged;    /* y is TMA_WINDOW where the address is, and counts up to there */
} tma_layout;

enum { TMA_WINDOW = 1 << 25 };

/* For each 32-bit word of a packed argument block, the word of the caller's struct that it takes.
 */
typedef struct {
    int words;
    uint16_t source[IR_MAX_ARGUMENT_WORDS];
} ir_argument_layout;

typedef struct {
    ir_signature signature;
    ir_instruction *instructions;
    uint32_t instruction_count;
    ir_value *operands;
    uint32_t value_count;         /* ids are below this */
    ir_argument_layout arguments; /* once ir_pack_arguments has run */
} ir_kernel;

static inline const ir_value *ir_operands(const ir_kernel *kernel, const ir_instruction *in)
{
    return kernel->operands + in->first_operand;
}

static inline bool ir_is_constant(ir_value value)
{
    return value.id == 0;
}

int ir_type_bytes(ir_type type);
const char *ir_type_name(ir_type type);
/* What tensor cores sum `type` in, and the values that hold it. */
ir_type ir_sum_type(ir_type type);
ir_type ir_carrier_type(ir_type type);

/* Of B in an `mma` or a `wgmma`. */
static inline ir_type ir_second_type(const ir_instruction *in)
{
    return !in->offset ? in->type : in->type == IR_E4M3 ? IR_E5M2 : IR_E4M3;
}

static inline int ir_wgmma_sums(const ir_instruction *in)
{
    return in->operand_count - (in->variant & IR_A_IN_REGISTERS ? 7 : 3);
}

ir_matrix_shape ir_find_matrix(const ir_limits *limits, ir_type element);

/* The bytes that the address and the pitch of a cooperative load or store are multiples of. */
int ir_matrix_alignment(const ir_matrix_shape *shape);

/* The runs that such an instruction touches. */
typedef struct {
    int count, elements, element_bytes;
} ir_matrix_runs;

ir_matrix_runs ir_runs_of(const ir_matrix_shape *shape, const ir_instruction *in);

/* All that a device needs to run the instruction. */
unsigned ir_features_of(const ir_instruction *in);

int ir_result_count(const ir_instruction *in);
ir_type ir_result_type(const ir_instruction *in);

/* Checks types, scopes, nesting, alignment and the device's limits. Printers rely on it. */
anyblasStatus_t ir_verify(const ir_kernel *kernel, const ir_limits *limits);

void ir_kernel_free(ir_kernel *kernel);

#endif
