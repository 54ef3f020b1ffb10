/* One call of anyblasGemmFused with a formula, scales or groups, described as data. */
#ifndef TESTS_SUPPORT_FUSED_CASE_H
#define TESTS_SUPPORT_FUSED_CASE_H

#include "base/numeric.h"
#include "tests/support/fused/formula.h"
#include "tests/support/fused/tensor.h"
#include "tests/support/gemm/case_type.h"

typedef enum { NO_SCALE, BY_PRODUCT, BY_ROW, BY_1X128, BY_128X128 } scale_kind;

/* Which block scales are adjacent. The first gives the library no strides. */
typedef enum { SCALES_PACKED, SCALES_ALONG_K, SCALES_ALONG_ROWS, SCALE_ORDERS } scale_order;

typedef struct {
    scale_kind kind;
    scale_order order;
    bool shared; /* its stride is 0 */
} scale_case;

typedef struct {
    int64_t m, n, k;
    int64_t lda, ldb, ldc; /* 0: a good one. Any other must leave the group out. */
} group_case;

/* Of an initialiser. */
#define SIZES(rows, columns, depth) .m = (rows), .n = (columns), .k = (depth)
#define INTO(type) .has_output = true, .output = ANYBLAS_##type
#define SCALES(a, b) .scale_a = {.kind = (a)}, .scale_b = {.kind = (b)}
#define TN .transa = ANYBLAS_OP_T
#define NT .transb = ANYBLAS_OP_T
#define GROUPS(way, array) .grouping = ANYBLAS_GROUPS_##way, .batch = COUNT_OF(array), .ends = array
#define LISTED(array) .grouping = ANYBLAS_GROUPS_LISTED, .batch = COUNT_OF(array), .groups = array

typedef struct {
    case_type type;
    const formula *formula;
    int64_t m, n, k; /* of listed groups, the largest */
    int64_t batch;   /* 0: one product */
    bool has_output; /* C has the type below, and not the case type's */
    anyblasDataType_t output;
    anyblasOperation_t transa, transb;
    placement inputs, outputs, operands;
    bool pointers;
    bool apart; /* there is a D */

    /* The data is small integers, and the scales are quarters. So if alpha is a power of two, x is
     * exact in any order of summing, up to a k of 32,768. */
    bool random;     /* every bit of the data is in use instead */
    bool has_nan;    /* in one row of the last product's A */
    double alpha;    /* 0 is 1 */
    bool zero_alpha; /* A, B and their scales hold NaNs */
    double beta;     /* with 0, C holds NaNs */
    bool device_scalars;

    scale_case scale_a, scale_b;

    anyblasGrouping_t grouping;
    const int32_t *ends;
    const group_case *groups;
    bool wide_lists;     /* the sizes have 64 bits */
    bool listed_scalars; /* alpha, beta and the scales are found through pointers */

    size_t workspace; /* as anyblasGemmProblem_t has it: 0 is the pool, and 1 is nothing */
} fused_case;

/* The part of the matrices that one product takes. Each range is from its start up to its end. */
typedef struct {
    int64_t rows;
    int64_t column_start, column_end;
    int64_t depth_start, depth_end;
    double alpha, beta;
} product_part;

int64_t count_products(const fused_case *c);
double alpha_of(const fused_case *c);

/* Where ends fall, every product may take any part. */
bool ends_fall(const fused_case *c);
product_part part_of(const fused_case *c, int64_t product);

anyblasDataType_t output_type(const fused_case *c);
anyblasDataType_t type_of_x(const fused_case *c);
anyblasDataType_t operand_type(const fused_case *c, const operand_case *x);
bool is_shared(const fused_case *c, const operand_case *x);
anyblasScaleMode_t mode_of(scale_case scale);

/* What the selector would be asked about the case, if its arrays were tight and aligned. */
anyblasGemmProblem_t problem_of_fused(const fused_case *c,
                                      anyblasOperand_t operands[ANYBLAS_MAX_OPERANDS]);

/* Appends all that is needed to repeat it. */
void describe_fused(const fused_case *c, buffer *out);

#endif
