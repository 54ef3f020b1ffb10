#include "blas/gemm/epilogue/request.h"

#include "blas/gemm/epilogue/formula_cache.h"
#include "blas/gemm/epilogue/scales.h"
#include "blas/gemm/types.h"
#include "blas/runtime/bounds.h"
#include "blas/user/formula.h"

#include <stdio.h>

enum { MOST_GATED_ROWS = 1 << 30 };

bool asks_for_more(const gemm_call *call, const epilogue_request *request)
{
    static const anyblasScaleLayout_t plain[SIDES];
    const gemm_problem *p = &call->problem;
    return request->text || request->count || memcmp(request->scales, plain, sizeof plain) != 0 ||
           needs_formula(&p->shape) || p->groups.sizes ||
           ((p->scale[SIDE_A] || p->scale[SIDE_B]) && !is_fp8(p->shape.input));
}

static const char *name_of(const epilogue_request *request, int operand)
{
    static const char *const names[] = {"D", "C", "scaleA", "scaleB", "scaleA", "bias"};
    const int named = operand - FIRST_NAMED_OPERAND;
    return named >= 0 && request->text ? request->operands[named].name : names[operand];
}

static anyblasStatus_t refuse_operand(const gemm_call *call, const char *name, const char *rule)
{
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s: the operand %.64s %s", call->routine, name,
                rule);
}

static anyblasStatus_t declare_operand(gemm_call *call, const anyblasOperand_t *operands, int i,
                                       formula_setting *setting)
{
    const anyblasOperand_t *o = &operands[i];
    format element = FORMAT_F32;
    if (!is_identifier(o->name))
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "%s: the name of operand %d must be an identifier", call->routine, i);
    for (int earlier = 0; earlier < i; earlier++)
        if (strcmp(operands[earlier].name, o->name) == 0)
            return refuse_operand(call, o->name, "is named twice");
    if ((unsigned)o->broadcast > ANYBLAS_PER_PRODUCT ||
        !all_zero(o->reserved, COUNT_OF(o->reserved)))
        return refuse_operand(call, o->name,
                              "must have an anyblasBroadcast_t, and reserved words of 0");
    if (!find_operand_format(o->type, &element) ||
        (element == FORMAT_MASK && o->broadcast != ANYBLAS_PER_ELEMENT))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "%s: the operand %.64s cannot have its type",
                    call->routine, o->name);
    const int64_t rows = CLAMP(call->problem.shape.extent[SIDE_A], 1, INT64_MAX - MASK_ROWS);
    const int64_t tight = element == FORMAT_MASK ? ROUND_UP(rows, MASK_ROWS) : rows;
    const int64_t ld = o->broadcast != ANYBLAS_PER_ELEMENT ? 0 : o->ld ? o->ld : tight;
    setting->elements[FIRST_NAMED_OPERAND + i] = (uint8_t)element;
    setting->broadcasts[FIRST_NAMED_OPERAND + i] = (uint8_t)o->broadcast;
    call->operands[FIRST_NAMED_OPERAND + i] = (gemm_matrix){address_of(o->address), ld, o->stride};
    return ANYBLAS_STATUS_SUCCESS;
}

static formula_setting settle_built_ins(gemm_call *call, const epilogue_request *request)
{
    const gemm_problem *p = &call->problem;
    const bool has_c = call->has_source ? p->source.address : p->matrix[MATRIX_C].address;
    formula_setting setting = {formats[p->shape.input].sum,
                               {(uint8_t)p->shape.output, (uint8_t)p->shape.output},
                               .reads_c = !scalar_equals(p, BETA, 0) &&
                                          (has_c || !p->scalar[BETA].address)};
    for (int side = 0; side < SIDES; side++) {
        setting.is_scaled[side] = call->operands[OPERAND_SCALE_A + side].address != 0;
        setting.lists_scales[side] = setting.is_scaled[side] && lists_scales(p, side);
        const bool varies =
            setting.is_scaled[side] && request->scales[side].mode == ANYBLAS_SCALE_PER_ROW;
        setting.broadcasts[OPERAND_SCALE_A + side] =
            (uint8_t)(varies ? ANYBLAS_PER_ROW + side : ANYBLAS_PER_PRODUCT);
    }
    setting.shares_scales =
        setting.broadcasts[OPERAND_SCALE_A] == ANYBLAS_PER_ROW &&
        setting.broadcasts[OPERAND_SCALE_B] == ANYBLAS_PER_COLUMN &&
        call->operands[OPERAND_SCALE_A].address == call->operands[OPERAND_SCALE_B].address &&
        !p->shape.invariant;
    setting.broadcasts[OPERAND_SCALE_UP] = setting.broadcasts[OPERAND_SCALE_A];
    call->operands[OPERAND_SCALE_UP] = call->operands[OPERAND_SCALE_A];
    if (setting.broadcasts[OPERAND_SCALE_A] == ANYBLAS_PER_ROW)
        call->operands[OPERAND_SCALE_UP].address +=
            (uint64_t)p->shape.extent[SIDE_A] * sizeof(float);
    return setting;
}

/* What the default recipe would have done. */
static anyblasStatus_t find_implied_formula(gemm_call *call, formula_setting *setting)
{
    static const char *const activations[] = {"", "relu", "gelu_tanh"}, *const names[] = {"bias"};
    gemm_problem *p = &call->problem;
    char text[sizeof "gelu_tanh(x + c + bias)"];
    (void)snprintf(text, sizeof text, "%s(x%s%s)", activations[p->activation],
                   setting->reads_c ? " + c" : "", p->bias ? " + bias" : "");
    setting->named_count = p->bias != 0;
    setting->elements[FIRST_NAMED_OPERAND] =
        (uint8_t)(formats[p->shape.output].bytes == 1 ? FORMAT_BF16 : p->shape.output);
    setting->broadcasts[FIRST_NAMED_OPERAND] = ANYBLAS_PER_ROW;
    call->operands[FIRST_NAMED_OPERAND].address = p->bias;
    p->bias = 0;
    p->activation = ANYBLAS_ACTIVATION_NONE;
    p->shape.fused = false;
    return find_formula(setting, names, text, &p->formula);
}

static anyblasStatus_t find_given_formula(gemm_call *call, const epilogue_request *request,
                                          formula_setting *setting)
{
    gemm_problem *p = &call->problem;
    const char *names[ANYBLAS_MAX_OPERANDS];
    if (p->shape.fused)
        return refuse(call->routine, "an epilogue takes the place of the bias and the activation");
    if (formats[p->shape.output].parts > 1)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "%s: a complex product takes no epilogue",
                    call->routine);
    for (; setting->named_count < request->count; setting->named_count++) {
        TRY(declare_operand(call, request->operands, setting->named_count, setting));
        names[setting->named_count] = request->operands[setting->named_count].name;
    }
    const anyblasStatus_t status = find_formula(setting, names, request->text, &p->formula);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return FAIL(status, "%s: the epilogue: %s", call->routine, error_message());
    if (setting->reads_c && !p->formula->scalars[BETA] && !p->scalar[BETA].address)
        return refuse(call->routine,
                      "beta is not 0, but the epilogue leaves out c, which is beta times C");
    return ANYBLAS_STATUS_SUCCESS;
}

/* Leaves the source just if it is read, and C just if it is written. */
static void settle_matrices(gemm_call *call)
{
    gemm_problem *p = &call->problem;
    if (!p->formula->operands[OPERAND_C].read) {
        p->source = (gemm_matrix){0};
        p->scalar[BETA] = (gemm_scalar){0};
    } else if (!call->has_source) {
        p->source = p->matrix[MATRIX_C];
    }
    call->lacks_result = !p->formula->operands[OPERAND_RESULT].written;
    call->has_source |= call->lacks_result;
    if (call->lacks_result)
        p->matrix[MATRIX_C] = (gemm_matrix){.ld = MAX(p->shape.extent[SIDE_A], 1)};
}

static const char *check_operand_layout(const gemm_shape *shape, const formula_operand *operand,
                                        const gemm_matrix *matrix)
{
    const bool is_shared_along_n =
        shape->grouping == ANYBLAS_GROUPS_ALONG_N && operand->varies[SIDE_B];
    if (is_matrix(operand) && matrix->ld < result_rows(shape))
        return "has an ld under m";
    if (operand->element == FORMAT_MASK && (matrix->ld | matrix->stride) % MASK_ROWS != 0)
        return "is a mask, so its ld and stride must be multiples of 16";
    if (is_shared_along_n && matrix->stride != 0)
        return "varies along n, as the groups do, so its stride must be 0";
    if (is_stored(operand) && !is_shared_along_n && shape->batch > 1 && matrix->stride == 0)
        return "is written for each product, so needs a stride";
    if (shape->grouping == ANYBLAS_GROUPS_LISTED &&
        (operand->varies[SIDE_A] || operand->varies[SIDE_B] || operand->written))
        return "must be per product, and only read, since the groups are listed";
    return NULL;
}

static anyblasStatus_t adopt_formula(gemm_call *call, const epilogue_request *request)
{
    gemm_problem *p = &call->problem;
    gemm_shape *shape = &p->shape;
    p->operands = call->operands;
    settle_matrices(call);
    if (p->formula->traits.is_gated &&
        (shape->extent[SIDE_A] > MOST_GATED_ROWS || shape->grouping == ANYBLAS_GROUPS_LISTED))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "%s: a gate takes an m of at most 2^30, and no listed groups", call->routine);
    shape->traits = p->formula->traits;
    shape->extent[SIDE_A] *= count_halves(&shape->traits);
    for (int i = OPERAND_C + 1; i < FORMULA_OPERANDS; i++) {
        const formula_operand *operand = &p->formula->operands[i];
        const char *mistake =
            is_used(operand) ? check_operand_layout(shape, operand, &call->operands[i]) : NULL;
        if (mistake)
            return refuse_operand(call, name_of(request, i), mistake);
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t attach_epilogue(gemm_call *call, const epilogue_request *request,
                                const device_caps *caps)
{
    TRY(check_gemm_sizes(call));
    if ((unsigned)request->count > ANYBLAS_MAX_OPERANDS ||
        (request->count && !(request->operands && request->text)))
        return refuse(call->routine,
                      "operandCount must be from 0 to 12, and 0 with no operands or no epilogue");
    for (int side = 0; side < SIDES; side++)
        TRY(attach_scales(call, side, &request->scales[side]));
    formula_setting setting = settle_built_ins(call, request);
    if (request->text)
        TRY(find_given_formula(call, request, &setting));
    else if (setting.is_scaled[SIDE_A] || setting.is_scaled[SIDE_B] ||
             needs_formula(&call->problem.shape))
        TRY(find_implied_formula(call, &setting));
    if (call->problem.formula) {
        TRY(check_recipe_support(&call->problem.formula->steps, &caps->limits));
        TRY(adopt_formula(call, request));
    }
    TRY(check_block_scales(call, SIDE_A));
    return check_block_scales(call, SIDE_B);
}

static anyblasStatus_t check_operand_memory(device *dev, anyblasStream_t stream,
                                            const gemm_call *call, const char *name, int index)
{
    const gemm_shape *shape = &call->problem.shape;
    const formula_operand *operand = &call->problem.formula->operands[index];
    const int rows = operand->element == FORMAT_MASK ? MASK_ROWS : 1;
    const gemm_matrix *given = &call->operands[index];
    const gemm_matrix matrix = {given->address, is_matrix(operand) ? given->ld / rows : 1,
                                given->stride / rows};
    const operand_extent extent = {matrix.address,
                                   formats[operand->element].bytes,
                                   operand->varies[SIDE_A] ? CEIL_DIV(result_rows(shape), rows) : 1,
                                   operand->varies[SIDE_B] ? shape->extent[SIDE_B] : 1,
                                   matrix.ld,
                                   shape->batch,
                                   matrix.stride,
                                   operand->is_array};
    TRY(check_gemm_pointer(call, name, matrix.address,
                           operand->is_array ? (int)sizeof(device_address) : extent.element_bytes,
                           extent.rows == 0 || extent.cols == 0));
    if (!is_addressable(&matrix, extent.rows, extent.cols, extent.count, extent.element_bytes))
        return refuse_operand(call, name, "is too large to address");
    return check_bounds(dev, stream, call->routine, name, extent);
}

anyblasStatus_t check_epilogue_memory(device *dev, anyblasStream_t stream, const gemm_call *call,
                                      const epilogue_request *request)
{
    const epilogue_formula *formula = call->problem.formula;
    for (int i = OPERAND_C + 1; i < FORMULA_OPERANDS && formula; i++)
        if (is_used(&formula->operands[i]))
            TRY(check_operand_memory(dev, stream, call, name_of(request, i), i));
    TRY(check_scale_memory(dev, stream, call, SIDE_A));
    return check_scale_memory(dev, stream, call, SIDE_B);
}
