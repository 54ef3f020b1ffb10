#include "bench/kernels/device_code.h"

#include "cli/support/failure.h"

static bool build_kernel(device_code *code, int64_t size)
{
    const benchmark *b = code->of;
    frame f;
    if (!frame_open(&f, b->name, b->type, size, is_square(b)))
        return false;
    if (is_square(b))
        cover_square(&f, b->of_square);
    else
        cover_vector(&f, b->of_vector);
    const bool built =
        succeeded(anyblasKernelCreateFromBuilder(code->handle, f.builder, &code->kernel));
    anyblasBuilderDestroy(f.builder);
    return built;
}

static bool compile_formula(device_code *code, benchmark_size size)
{
    const benchmark *b = code->of;
    const int64_t rows = size.gives_lengths ? ANYBLAS_LENGTH(0) : size.size / size.row_length;
    const int64_t length = size.gives_lengths ? ANYBLAS_LENGTH(1) : size.row_length;
    const anyblasTensor_t inputs[] = {
        {.name = "a", .type = b->type},
        {.name = "x", .type = b->type, .rank = 2, .shape = {rows, length}},
        {.name = "y", .type = b->type, .rank = 2, .shape = {b->summarise ? 1 : rows, length}}};
    return succeeded(
        anyblasExpressionCreate(code->handle, b->formula, 3, inputs, &code->expression));
}

bool device_code_create(device_code *code, anyblasHandle_t handle, const benchmark *b,
                        benchmark_size size)
{
    *code = (device_code){.of = b, .handle = handle};
    if (b->routine)
        return true;
    return b->formula ? compile_formula(code, size) : build_kernel(code, size.size);
}

void device_code_destroy(device_code *code)
{
    anyblasKernelDestroy(code->kernel);
    anyblasExpressionDestroy(code->expression);
    *code = (device_code){0};
}

bool device_code_queue(const device_code *code, const operands *on)
{
    if (code->of->routine)
        return succeeded(code->of->routine(code->handle, on));
    if (code->expression)
        return succeeded(anyblasExpressionRunWithLengths(
            code->handle, code->expression, 3, (const void *[]){on->y, on->x, on->y}, 2,
            (const int64_t[]){on->size / on->row_length, on->row_length}, on->result));
    const grid blocks = grid_for(on->size, is_square(code->of));
    return succeeded(anyblasKernelLaunch(code->handle, code->kernel, blocks.x, blocks.y, 1, 3,
                                         (const void *[]){on->x, on->y, on->result}));
}
