/* The public face of expressions. */
#include "blas/user/broadcast.h"
#include "blas/user/kernel.h"
#include "blas/user/tensor_formula.h"
#include "blas/user/views.h"
#include "ptx/user/expression/elementwise.h"
#include "ptx/user/expression/groups.h"
#include "ptx/user/expression/rows.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct anyblasExpression {
    device *dev;
    device_kernel *kernel; /* NULL if the result is always empty */
    atomic_bool is_captured;
    char label[LABEL_BYTES];
    anyblasTensor_t result;
    broadcast shape;
    row_plan rows; /* if it reduces */
    bool is_in_vectors[TENSORS];
    int element_bytes; /* of all the tensors together */
};

/* What one run's lengths make of it. */
typedef struct {
    double extent[ANYBLAS_MAX_RANK];
    int64_t blocks;
    int team;
    double block_elements;
} run_sizes;

static tensor_size count_results(const anyblasTensor_t *result)
{
    tensor_size count = fixed_size(1);
    for (int axis = 0; axis < result->rank; axis++)
        count = multiply_sizes(count, size_of_number(result->shape[axis]));
    return count;
}

static anyblasStatus_t find_sizes(anyblasExpression_t x, const int64_t *lengths, run_sizes *sizes)
{
    double rows = 1;
    for (int axis = 0; axis < x->shape.rank; axis++) {
        sizes->extent[axis] = value_of_size(x->shape.extent[axis], lengths);
        rows *= axis > 0 ? sizes->extent[axis] : 1;
    }
    const double length = sizes->extent[0];
    if (rows * fmax(length, x->shape.reduces) > (double)MAX_ELEMENTWISE_ELEMENTS)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "the inputs, broadcast together, have over %" PRId64 " elements",
                    MAX_ELEMENTWISE_ELEMENTS);
    if (!x->shape.reduces) {
        sizes->block_elements = ELEMENTWISE_BLOCK_ELEMENTS;
        sizes->blocks = CEIL_DIV((int64_t)(rows * length), ELEMENTWISE_BLOCK_ELEMENTS);
        return ANYBLAS_STATUS_SUCCESS;
    }
    const int64_t most_trips = x->dev->caps.max_loop_trips;
    if (most_trips > 0 && count_row_trips(&x->rows, (int64_t)length) > most_trips / 2)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "a row of %.0f is too long for this driver's loops", length);
    sizes->team = choose_team(&x->rows, (int64_t)length);
    const int64_t block_rows = x->rows.threads / sizes->team;
    const bool has_results = value_of_size(count_results(&x->result), lengths) > 0;
    sizes->block_elements = (double)block_rows * length;
    sizes->blocks = has_results ? CEIL_DIV((int64_t)rows, block_rows) : 0;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t generate_and_load(const tensor_expression *e, anyblasExpression_t x)
{
    const ir_signature signature = {.name = "anyblas_expression",
                                    .threads =
                                        x->shape.reduces ? x->rows.threads : ELEMENTWISE_THREADS,
                                    .shared_bytes = x->rows.shared_bytes,
                                    .spends_registers = true,
                                    .argument_bytes = count_argument_bytes(&x->shape)};
    ir_builder b;
    ir_kernel program;
    ir_begin(&b, &signature, &x->dev->caps.limits);
    if (x->shape.reduces)
        generate_rows(&b, e, &x->rows);
    else
        generate_elementwise(&b, e);
    TRY(ir_finish(&b, &program));
    return load_program(x->dev, &program, &x->kernel);
}

static anyblasStatus_t lay_out_and_load(const anyblasTensor_t *inputs, tensor_expression *e,
                                        anyblasExpression_t x)
{
    static const int64_t least_lengths[ANYBLAS_MAX_LENGTHS] = {1, 1, 1, 1, 1, 1, 1, 1};
    const ir_limits *limits = &x->dev->caps.limits;
    TRY(broadcast_inputs(inputs, e, &x->result));
    TRY(check_recipe_support(e->recipe, limits));
    if (x->shape.reduces && !plan_rows(e, limits, &x->rows))
        return FAIL_OUT_OF_MEMORY();
    const int width = x->shape.reduces ? x->rows.width : widest_group(&x->shape);
    for (int i = 0; i <= x->shape.inputs; i++) {
        const int tensor = i < x->shape.inputs ? i : RESULT_TENSOR;
        x->is_in_vectors[tensor] = takes_vectors_of(&x->shape, tensor, width);
        x->element_bytes += formats[x->shape.tensor[tensor].element].bytes;
    }
    run_sizes least = {0};
    TRY(find_sizes(x, least_lengths, &least));
    return least.blocks > 0 ? generate_and_load(e, x) : ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t compile(const char *formula, const anyblasTensor_t *inputs, recipe *r,
                               anyblasExpression_t x)
{
    term whole;
    TRY(read_tensor_formula(formula, inputs, x->shape.inputs, r, &whole));
    x->result.type = code_of_type(whole.type);
    x->shape.tensor[RESULT_TENSOR].element = format_of_type(whole.type);
    tensor_expression e = {r, whole.value, &x->shape,
                           calloc((size_t)count_steps(r) + 1, sizeof *e.facts)};
    const anyblasStatus_t status = e.facts ? lay_out_and_load(inputs, &e, x) : FAIL_OUT_OF_MEMORY();
    free(e.facts);
    return status;
}

anyblasStatus_t anyblasExpressionCreate(anyblasHandle_t handle, const char *formula, int inputCount,
                                        const anyblasTensor_t inputs[],
                                        anyblasExpression_t *expression)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(formula);
    REQUIRE_POINTER(expression);
    REQUIRE(0 <= inputCount && inputCount <= ANYBLAS_MAX_INPUTS, "inputCount must be from 0 to 32");
    REQUIRE(inputs || inputCount == 0, "inputs must not be null");
    VISIT_CONTEXT(handle, NULL);
    anyblasExpression_t created = calloc(1, sizeof *created);
    if (!created)
        return FAIL_OUT_OF_MEMORY();
    created->dev = handle->dev;
    created->shape.inputs = inputCount;
    (void)snprintf(created->label, sizeof created->label, "%s", formula);
    recipe r = {0};
    const anyblasStatus_t status =
        blame(__func__, created->label, compile(formula, inputs, &r, created));
    recipe_free(&r);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *expression = created;
    else
        free(created);
    return status;
}

anyblasStatus_t anyblasExpressionDestroy(anyblasExpression_t expression)
{
    ENTER_LIBRARY();
    if (expression && expression->kernel && !expression->is_captured)
        expression->dev->backend->unload(expression->dev, expression->kernel);
    free(expression);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t anyblasExpressionGetResult(anyblasExpression_t expression, anyblasTensor_t *result,
                                           size_t *bytes)
{
    REQUIRE_POINTER(expression);
    const tensor_size count = count_results(&expression->result);
    REQUIRE(!bytes || !count.powers,
            "bytes must be null, since the result's size depends on lengths");
    if (result)
        *result = expression->result;
    if (bytes)
        *bytes =
            (size_t)(count.factor * formats[expression->shape.tensor[RESULT_TENSOR].element].bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

/* Yields the rule that the pointer breaks, or NULL. A tensor with no elements needs none. */
static const char *check_address(anyblasExpression_t x, int tensor, const int64_t *lengths,
                                 const run_sizes *sizes, device_address address)
{
    const tensor_layout *t = &x->shape.tensor[tensor];
    const int bytes = formats[t->element].bytes;
    double lowest = 0, highest = 0; /* of the elements that are touched */
    for (int axis = 0; axis <= x->shape.rank; axis++) {
        const bool is_own = axis == x->shape.rank;
        const double extent = is_own ? value_of_size(t->entries, lengths) : sizes->extent[axis];
        const double stride = value_of_size(is_own ? t->entry_stride : t->stride[axis], lengths);
        if (extent == 0 && (is_own || t->spans_rows))
            return NULL;
        lowest += MIN(MAX(extent - 1, 0) * stride, 0);
        highest += MAX(MAX(extent - 1, 0) * stride, 0);
    }
    if (!address || address % (unsigned)bytes != 0)
        return "must be aligned as its type is, and not null";
    if (highest - lowest > 0x1p56)
        return "is too large to address";
    const device_address first = address + (uint64_t)((int64_t)lowest * bytes);
    return is_allocated(x->dev, first, (uint64_t)(highest - lowest + 1) * (unsigned)bytes)
               ? NULL
               : "must lie inside one live allocation";
}

static anyblasStatus_t take_lengths(const broadcast *shape, int count, const int64_t *lengths,
                                    int64_t *taken)
{
    if (count < shape->lengths || (shape->lengths > 0 && !lengths))
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "it has %d lengths, which must all be given",
                    shape->lengths);
    for (int i = 0; i < shape->lengths; i++) {
        if (lengths[i] < 0 || lengths[i] > INT32_MAX)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "length %d is %" PRId64 ", and must be from 0 to 2^31 - 1", i, lengths[i]);
        taken[i] = lengths[i];
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t run(anyblasHandle_t handle, anyblasExpression_t x, int count,
                           const void *const inputs[], int length_count, const int64_t *given,
                           void *result)
{
    if (x->dev != handle->dev)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "it was made for another device than the handle's");
    if (count != x->shape.inputs)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "inputCount is %d, but it has %d inputs", count,
                    x->shape.inputs);
    expression_arguments arguments = {.is_aligned = true, .result = address_of(result)};
    run_sizes sizes = {0};
    int64_t lengths[ANYBLAS_MAX_LENGTHS] = {0};
    TRY(take_lengths(&x->shape, length_count, given, lengths));
    memcpy(&arguments.values[count], lengths, sizeof lengths);
    TRY(find_sizes(x, lengths, &sizes));
    if (sizes.blocks == 0)
        return ANYBLAS_STATUS_SUCCESS;
    arguments.team = (uint32_t)sizes.team;
    for (int i = 0; i < count; i++) {
        arguments.values[i] = inputs ? address_of(inputs[i]) : 0;
        arguments.is_aligned &= !x->is_in_vectors[i] || arguments.values[i] % CHUNK_BYTES == 0;
        const char *broken = check_address(x, i, lengths, &sizes, arguments.values[i]);
        if (broken)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "input %d %s", i, broken);
    }
    arguments.is_aligned &= !x->is_in_vectors[RESULT_TENSOR] || arguments.result % CHUNK_BYTES == 0;
    const char *broken = check_address(x, RESULT_TENSOR, lengths, &sizes, arguments.result);
    if (broken)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "result %s", broken);
    return launch_blocks(handle, x->kernel, &x->is_captured, sizes.blocks,
                         moving_time(&x->dev->caps, sizes.block_elements * x->element_bytes),
                         &arguments.first_block);
}

anyblasStatus_t anyblasExpressionRun(anyblasHandle_t handle, anyblasExpression_t expression,
                                     int inputCount, const void *const inputs[], void *result)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(expression);
    return report_launch(__func__, handle, expression->label,
                         run(handle, expression, inputCount, inputs, 0, NULL, result));
}

anyblasStatus_t anyblasExpressionRunWithLengths(anyblasHandle_t handle,
                                                anyblasExpression_t expression, int inputCount,
                                                const void *const inputs[], int lengthCount,
                                                const int64_t lengths[], void *result)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(expression);
    return report_launch(__func__, handle, expression->label,
                         run(handle, expression, inputCount, inputs, lengthCount, lengths, result));
}
