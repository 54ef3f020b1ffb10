#include "ptx/gemm/epilogue/recipe.h"

static int add_step(recipe *r, step_kind kind, int x, int y, int z)
{
    return recipe_add(r, (recipe_step){kind, .operand = {x, y, z}});
}

static int apply(recipe *r, int operation, int x, int y)
{
    return recipe_add(r, (recipe_step){STEP_OPERATOR, .operand = {x, y}, .detail = operation});
}

static void open_branch(recipe *r, epilogue_input condition)
{
    add_step(r, STEP_IF, (int)condition, 0, 0);
}

static void close_branch(recipe *r)
{
    add_step(r, STEP_END, 0, 0, 0);
}

static void assign(recipe *r, int variable, int value)
{
    add_step(r, STEP_ASSIGN, variable, value, 0);
}

static recipe_type type_of_sums(format output)
{
    const ir_type type = value_type(output);
    return type == IR_F64 ? TYPE_F64 : type == IR_F32 ? TYPE_F32 : TYPE_I32;
}

static epilogue_recipe declare_inputs(format output)
{
    epilogue_recipe e = {0};
    for (epilogue_input input = INPUT_SUM; input < INPUTS_END; input++)
        recipe_add(&e.steps,
                   (recipe_step){STEP_SCALAR,
                                 .type = input < INPUT_READS_C ? type_of_sums(output) : TYPE_BOOL});
    return e;
}

static void fuse(recipe *r, recipe_type type, int x)
{
    open_branch(r, INPUT_IS_FUSED);
    open_branch(r, INPUT_HAS_BIAS);
    assign(r, x, apply(r, ANYBLAS_ADD, x, INPUT_BIAS));
    close_branch(r);

    open_branch(r, INPUT_IS_RELU);
    const int zero = recipe_add(r, (recipe_step){STEP_CONSTANT, .type = type});
    assign(r, x, add_step(r, STEP_SELECT, apply(r, ANYBLAS_LESS, x, zero), zero, x));
    close_branch(r);

    if (type == TYPE_F32) {
        open_branch(r, INPUT_IS_GELU);
        assign(r, x, apply(r, QUICK_GELU_TANH, x, 0));
        close_branch(r);
    }
    close_branch(r);
}

epilogue_recipe default_recipe(format output, bool is_fused)
{
    epilogue_recipe e = declare_inputs(output);
    recipe *r = &e.steps;
    e.result = add_step(r, STEP_VARIABLE, apply(r, ANYBLAS_MULTIPLY, INPUT_ALPHA, INPUT_SUM), 0, 0);
    open_branch(r, INPUT_READS_C);
    assign(r, e.result, add_step(r, STEP_MULTIPLY_ADD, INPUT_BETA, INPUT_C, e.result));
    close_branch(r);
    if (is_fused)
        fuse(r, type_of_sums(output), e.result);
    return e;
}

epilogue_recipe partial_recipe(format output)
{
    epilogue_recipe e = declare_inputs(output);
    recipe *r = &e.steps;
    e.result = add_step(r, STEP_VARIABLE, INPUT_SUM, 0, 0);
    open_branch(r, INPUT_READS_C);
    assign(r, e.result, apply(r, ANYBLAS_ADD, e.result, INPUT_C));
    close_branch(r);
    return e;
}
