/* For each point c of a square, counts the steps of z = z^2 + c before |z| passes 2.
 *
 * Near the set's edge one rounding changes the count, so no bound holds against float64. The device
 * and the CPU make the same f32 operations in the same order, and must agree exactly. */
#include "bench/kernels/benchmark.h"

enum { MAX_STEPS = 256 };
static const float least_re = -2, least_im = -1.5F, span = 3;

static anyblasValue_t coordinate(const frame *f, anyblasValue_t pixel, float least)
{
    const anyblasValue_t pixels = anyblasBuildConvert(f->builder, ANYBLAS_R_32F, pixel);
    const anyblasValue_t offset =
        apply(f, pixels, ANYBLAS_MULTIPLY, real(f, span / (float)f->size));
    return apply(f, offset, ANYBLAS_ADD, real(f, least));
}

static anyblasValue_t mandelbrot(const frame *f, anyblasValue_t row, anyblasValue_t column)
{
    anyblasBuilder_t b = f->builder;
    const anyblasValue_t c_re = coordinate(f, column, least_re);
    const anyblasValue_t c_im = coordinate(f, row, least_im);
    const anyblasValue_t re = anyblasBuildVariable(b, real(f, 0));
    const anyblasValue_t im = anyblasBuildVariable(b, real(f, 0));
    const anyblasValue_t steps = anyblasBuildVariable(b, whole(f, 0));

    repeat(f, MAX_STEPS);
    const anyblasValue_t re_re = apply(f, re, ANYBLAS_MULTIPLY, re);
    const anyblasValue_t im_im = apply(f, im, ANYBLAS_MULTIPLY, im);
    const anyblasValue_t re_im = apply(f, re, ANYBLAS_MULTIPLY, im);
    const anyblasValue_t norm = apply(f, re_re, ANYBLAS_ADD, im_im);
    anyblasBuildBreakIf(b, apply(f, real(f, 4), ANYBLAS_LESS, norm));
    anyblasBuildAssign(b, re,
                       apply(f, apply(f, re_re, ANYBLAS_SUBTRACT, im_im), ANYBLAS_ADD, c_re));
    anyblasBuildAssign(b, im, apply(f, apply(f, re_im, ANYBLAS_ADD, re_im), ANYBLAS_ADD, c_im));
    anyblasBuildAssign(b, steps, apply(f, steps, ANYBLAS_ADD, whole(f, 1)));
    anyblasBuildEnd(b);
    return steps;
}

static uint32_t steps_at(int64_t side, int64_t row, int64_t column)
{
    const float c_re = (float)column * (span / (float)side) + least_re;
    const float c_im = (float)row * (span / (float)side) + least_im;
    float re = 0, im = 0;
    uint32_t steps = 0;
    for (; steps < MAX_STEPS && re * re + im * im <= 4; steps++) {
        const float re_im = re * im;
        re = re * re - im * im + c_re;
        im = re_im + re_im + c_im;
    }
    return steps;
}

static void mandelbrot_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    uint32_t *result = on->result;
    for (int64_t column = begin; column < end; column++)
        for (int64_t row = 0; row < on->size; row++)
            result[row + column * on->size] = steps_at(on->size, row, column);
}

static expectation expect_steps(const operands *on, int64_t i)
{
    return (expectation){steps_at(on->size, i % on->size, i / on->size), 0};
}

static double million_pixels(double side)
{
    return 1e-6 * side * side;
}

const benchmark mandelbrot_benchmark = {
    .name = "mandelbrot",
    .type = ANYBLAS_R_32U,
    .default_side = 1024,
    .unit = "Mpixel/s",
    .amount = million_pixels,
    .of_square = mandelbrot,
    .on_cpu = mandelbrot_on_cpu,
    .expect = expect_steps,
};
