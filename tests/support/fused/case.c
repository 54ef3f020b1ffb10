#include "tests/support/fused/case.h"

int64_t count_products(const fused_case *c)
{
    return MAX(c->batch, 1);
}

bool ends_fall(const fused_case *c)
{
    for (int64_t i = 0; c->ends && i < c->batch; i++)
        if (c->ends[i] < (i > 0 ? c->ends[i - 1] : 0))
            return true;
    return false;
}

static void narrow_to_group(const fused_case *c, int64_t group, int64_t *start, int64_t *end)
{
    *start = group > 0 ? MIN(c->ends[group - 1], *end) : 0;
    *end = MIN(c->ends[group], *end);
}

static bool is_left_out(const group_case *g)
{
    return MIN(MIN(g->m, g->n), g->k) < 0 || MAX(MAX(g->m, g->n), g->k) > 1 << 30 || g->lda ||
           g->ldb || g->ldc;
}

static product_part listed_part(const fused_case *c, int64_t group, product_part part)
{
    static const group_case nothing = {0};
    const group_case *g = is_left_out(&c->groups[group]) ? &nothing : &c->groups[group];
    part.rows = g->m, part.column_end = g->n, part.depth_end = g->k;
    if (c->listed_scalars) {
        part.alpha *= 1 << group % 3;
        part.beta *= (double)(group % 4 - 1);
    }
    return part;
}

double alpha_of(const fused_case *c)
{
    return c->alpha != 0 ? c->alpha : !c->zero_alpha;
}

product_part part_of(const fused_case *c, int64_t product)
{
    product_part part = {c->m, 0, c->n, 0, c->k, alpha_of(c), c->beta};
    if (c->groups)
        return listed_part(c, product, part);
    if (c->grouping == ANYBLAS_GROUPS_ALONG_N && !ends_fall(c))
        narrow_to_group(c, product, &part.column_start, &part.column_end);
    if (c->grouping == ANYBLAS_GROUPS_ALONG_K && !ends_fall(c))
        narrow_to_group(c, product, &part.depth_start, &part.depth_end);
    return part;
}

anyblasDataType_t output_type(const fused_case *c)
{
    return c->has_output ? c->output : traits_of(c->type)->output;
}

anyblasDataType_t type_of_x(const fused_case *c)
{
    const anyblasDataType_t output = output_type(c);
    return output == ANYBLAS_R_64F || output == ANYBLAS_R_32I ? output : ANYBLAS_R_32F;
}

anyblasDataType_t operand_type(const fused_case *c, const operand_case *x)
{
    if (x->use == IS_OLD_RESULT)
        return output_type(c);
    if (x->type == LIKE_BIAS)
        return value_bytes(output_type(c)) == 1 ? ANYBLAS_R_16BF : output_type(c);
    return x->type == LIKE_X ? type_of_x(c) : (anyblasDataType_t)x->type;
}

bool is_shared(const fused_case *c, const operand_case *x)
{
    const bool by_column =
        x->broadcast == ANYBLAS_PER_ELEMENT || x->broadcast == ANYBLAS_PER_COLUMN;
    return x->shared || (by_column && c->grouping == ANYBLAS_GROUPS_ALONG_N);
}

anyblasScaleMode_t mode_of(scale_case scale)
{
    return (anyblasScaleMode_t)(MAX(scale.kind, BY_PRODUCT) - BY_PRODUCT);
}

anyblasGemmProblem_t problem_of_fused(const fused_case *c,
                                      anyblasOperand_t operands[ANYBLAS_MAX_OPERANDS])
{
    const formula *f = c->formula;
    for (int i = 0; i < count_operands(f); i++) {
        const operand_case *x = &f->operands[i];
        operands[i] = (anyblasOperand_t){x->name, operand_type(c, x), .broadcast = x->broadcast};
        operands[i].stride = is_shared(c, x) ? 0 : ROUND_UP(c->m, ALIGNED_BYTES) * c->n;
    }
    const anyblasGemmProblem_t shape = {
        SIZES(c->m, c->n, c->k),
        .batchCount = c->batch,
        .workspaceBytes = c->workspace,
        .transa = c->transa,
        .transb = c->transb,
        .pointerArrays = c->pointers || c->grouping == ANYBLAS_GROUPS_LISTED,
        .beta = f->has_c && (c->device_scalars || c->listed_scalars) ? 1 : c->beta,
        .activation = f->activation,
        .epilogue = f->text,
        .operands = f->text ? operands : NULL,
        .operandCount = f->text ? count_operands(f) : 0,
        .grouping = c->grouping,
        .scaleModeA = mode_of(c->scale_a),
        .scaleModeB = mode_of(c->scale_b),
    };
    anyblasGemmProblem_t problem = problem_in_type(shape, c->type);
    problem.wideOutput = output_type(c) == ANYBLAS_R_32F && problem.type != ANYBLAS_R_32F;
    /* The selector knows of no other way for int8 to have a float result. */
    if (c->type == CASE_I8 && c->has_output && problem.scaleModeB != ANYBLAS_SCALE_PER_ROW)
        problem.scaleModeA = ANYBLAS_SCALE_PER_ROW;
    return problem;
}
