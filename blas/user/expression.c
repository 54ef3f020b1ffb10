/* The public face of expressions. */
#include "blas/user/broadcast.h"
#include "blas/user/formula.h"
#include "blas/user/kernel.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int bytes; /* of an element */
    bool is_read_in_vectors;
    int64_t lowest, highest; /* of the elements that are touched, from the one at its address */
} operand_facts;

struct anyblasExpression {
    device *dev;
    device_kernel *kernel; /* NULL if the result is empty */
    atomic_bool is_captured;
    char label[LABEL_BYTES];
    anyblasTensor_t result;
    int64_t elements;
    int input_count;
    operand_facts inputs[ANYBLAS_MAX_INPUTS], output;
    double block_microseconds;
};

static operand_facts describe_input(const elementwise *e, int input)
{
    operand_facts facts = {.bytes = formats[step_at(e->recipe, 1 + input)->element].bytes,
                           .is_read_in_vectors = reads_vectors(e, input)};
    for (int axis = 0; axis < e->shape->rank; axis++) {
        const int64_t reach = (e->shape->extent[axis] - 1) * e->shape->stride[input][axis];
        facts.lowest += MIN(reach, 0);
        facts.highest += MAX(reach, 0);
    }
    return facts;
}

static void describe_operands(const elementwise *e, anyblasExpression_t x)
{
    x->elements = e->shape->elements;
    x->output = (operand_facts){formats[e->output].bytes, true, .highest = x->elements - 1};
    double bytes = x->output.bytes;
    for (int i = 0; i < x->input_count; i++) {
        x->inputs[i] = describe_input(e, i);
        bytes += x->inputs[i].bytes;
    }
    x->block_microseconds = moving_time(&x->dev->caps, bytes * ELEMENTWISE_BLOCK_ELEMENTS);
}

static anyblasStatus_t compile(const char *formula, const anyblasTensor_t *inputs, recipe *r,
                               anyblasExpression_t x)
{
    const ir_limits *limits = &x->dev->caps.limits;
    term whole;
    broadcast shape;
    TRY(read_formula(formula, inputs, x->input_count, r, &whole));
    TRY(broadcast_inputs(inputs, x->input_count, &x->result, &shape));
    TRY(check_recipe_support(r, limits));
    elementwise e = {r, whole.value, .shape = &shape};
    x->result.type = code_of_type(whole.type);
    (void)recipe_type_for(x->result.type, &e.output);
    describe_operands(&e, x);
    if (shape.elements == 0)
        return ANYBLAS_STATUS_SUCCESS;
    ir_kernel program;
    TRY(generate_elementwise(&e, limits, &program));
    return load_program(x->dev, &program, &x->kernel);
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
    created->input_count = inputCount;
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
    if (result)
        *result = expression->result;
    if (bytes)
        *bytes = (size_t)(expression->elements * expression->output.bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

/* Yields the rule that the pointer breaks, or NULL. */
static const char *take_address(device *dev, const void *pointer, const operand_facts *facts,
                                uint64_t *address, elementwise_arguments *arguments)
{
    *address = address_of(pointer);
    arguments->is_aligned &= !facts->is_read_in_vectors || *address % CHUNK_BYTES == 0;
    if (!pointer || *address % (unsigned)facts->bytes != 0)
        return "must be aligned as its type is, and not null";
    const device_address first = *address + (uint64_t)(facts->lowest * facts->bytes);
    const uint64_t bytes = (uint64_t)((facts->highest - facts->lowest + 1) * facts->bytes);
    return is_allocated(dev, first, bytes) ? NULL : "must lie inside one live allocation";
}

static anyblasStatus_t run(anyblasHandle_t handle, anyblasExpression_t x, int count,
                           const void *const inputs[], void *result)
{
    if (x->dev != handle->dev)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "it was made for another device than the handle's");
    if (count != x->input_count)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "inputCount is %d, but it has %d inputs", count,
                    x->input_count);
    if (!x->kernel)
        return ANYBLAS_STATUS_SUCCESS;
    elementwise_arguments arguments = {.is_aligned = true};
    for (int i = 0; i < count; i++) {
        const char *broken = take_address(x->dev, inputs ? inputs[i] : NULL, &x->inputs[i],
                                          &arguments.inputs[i], &arguments);
        if (broken)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "input %d %s", i, broken);
    }
    const char *broken = take_address(x->dev, result, &x->output, &arguments.result, &arguments);
    if (broken)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "result %s", broken);
    return launch_blocks(handle, x->kernel, &x->is_captured,
                         CEIL_DIV(x->elements, ELEMENTWISE_BLOCK_ELEMENTS), x->block_microseconds,
                         &arguments.first_block);
}

anyblasStatus_t anyblasExpressionRun(anyblasHandle_t handle, anyblasExpression_t expression,
                                     int inputCount, const void *const inputs[], void *result)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(expression);
    return report_launch(__func__, handle, expression->label,
                         run(handle, expression, inputCount, inputs, result));
}
