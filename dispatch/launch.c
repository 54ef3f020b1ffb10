#include "launch.h"

#include "arguments.h"
#include "error.h"
#include "numeric.h"

#include <string.h>

static uint64_t bytes(int64_t elements)
{
    return (uint64_t)elements * ELEMENT_BYTES;
}

/* The matrices from `product` on, starting at element `within` of run `run`. */
static matrix_arguments place_matrix(const gemm_matrix *matrix, bool pointer_arrays,
                                     int64_t product, int64_t within, int64_t run)
{
    const uint64_t ld = bytes(matrix->ld);
    const uint64_t offset = (uint64_t)run * ld + bytes(within);
    if (pointer_arrays)
        return (matrix_arguments){matrix->address + (uint64_t)product * sizeof(device_address), ld,
                                  offset};
    const uint64_t stride = bytes(matrix->stride);
    return (matrix_arguments){matrix->address + (uint64_t)product * stride + offset, ld, stride};
}

static uint64_t scalar_argument(gemm_scalar scalar)
{
    uint32_t bits = 0;
    memcpy(&bits, &scalar.value, sizeof bits);
    return scalar.address ? scalar.address : bits;
}

static gemm_arguments place_piece(const gemm_problem *problem, const gemm_piece *start,
                                  const gemm_piece *size)
{
    const gemm_shape *shape = &problem->shape;
    const bool arrays = shape->pointer_arrays;
    /* Later pieces of k add to what the first one wrote. */
    const gemm_scalar beta = start->k == 0 ? problem->beta : (gemm_scalar){.value = 1};
    gemm_arguments arguments = {.k = (uint32_t)size->k};
    arguments.output = (output_arguments){
        .c = place_matrix(&problem->c, arrays, start->products, start->extent[SIDE_A],
                          start->extent[SIDE_B]),
        .alpha = scalar_argument(problem->alpha),
        .beta = scalar_argument(beta),
        .m = (uint32_t)size->extent[SIDE_A],
        .n = (uint32_t)size->extent[SIDE_B],
        .products = (uint32_t)size->products,
        .flags = (problem->alpha.address ? ALPHA_ON_DEVICE : 0U) |
                 (beta.address ? BETA_ON_DEVICE : 0U) | (arrays ? POINTER_ARRAYS : 0U),
    };
    for (int side = 0; side < SIDES; side++) {
        const int64_t row = start->extent[side];
        arguments.operand[side] = place_matrix(&problem->operand[side], arrays, start->products,
                                               shape->k_major[side] ? start->k : row,
                                               shape->k_major[side] ? row : start->k);
    }
    return arguments;
}

static anyblasStatus_t queue(const launch_resources *resources, device_kernel *kernel,
                             int64_t blocks, const void *arguments)
{
    const kernel_launch launch = {kernel, (uint32_t)blocks, arguments};
    return resources->dev->backend->launch(resources->dev, resources->stream, &launch);
}

static anyblasStatus_t launch_piece(const gemm_problem *problem, const gemm_plan *plan,
                                    const launch_resources *resources, const gemm_piece *start)
{
    const gemm_shape *shape = &problem->shape;
    gemm_piece size = {.k = MIN(plan->piece.k, shape->k - start->k),
                       .products = MIN(plan->piece.products, shape->products - start->products)};
    for (int side = 0; side < SIDES; side++)
        size.extent[side] =
            MIN(plan->piece.extent[side], shape->extent[side] - start->extent[side]);

    const int64_t tiles = count_tiles(&plan->kernel, &size);
    const int64_t split_tiles = MIN(plan->split_tiles, tiles);
    gemm_arguments arguments = place_piece(problem, start, &size);
    arguments.output.whole_tiles = (uint32_t)(tiles - split_tiles);
    if (split_tiles == 0)
        return queue(resources, resources->multiply, tiles, &arguments);

    arguments.k_per_split = (uint32_t)k_per_split(&plan->kernel, size.k, plan->splits);
    arguments.output.splits = CEIL_DIV(arguments.k, arguments.k_per_split);
    arguments.output.partials = resources->workspace;
    TRY(queue(resources, resources->multiply, tiles + split_tiles * (arguments.output.splits - 1),
              &arguments));
    const reduce_arguments reduction = {
        arguments.output,
        {(uint32_t)plan->kernel.side[SIDE_A].block, (uint32_t)plan->kernel.side[SIDE_B].block}};
    return queue(resources, resources->reduce, count_reduce_blocks(plan, split_tiles), &reduction);
}

/* Moves one digit of an odometer on, and returns false as it rolls over. */
static bool step(int64_t *start, int64_t size, int64_t end)
{
    *start = size < end - *start ? *start + size : 0;
    return *start != 0;
}

anyblasStatus_t launch_gemm(const gemm_problem *problem, const gemm_plan *plan,
                            const launch_resources *resources)
{
    const gemm_shape *shape = &problem->shape;
    gemm_piece start = {0};
    do {
        TRY(launch_piece(problem, plan, resources, &start));
    } while (step(&start.k, plan->piece.k, shape->k) ||
             step(&start.extent[SIDE_A], plan->piece.extent[SIDE_A], shape->extent[SIDE_A]) ||
             step(&start.extent[SIDE_B], plan->piece.extent[SIDE_B], shape->extent[SIDE_B]) ||
             step(&start.products, plan->piece.products, shape->products));
    return ANYBLAS_STATUS_SUCCESS;
}
