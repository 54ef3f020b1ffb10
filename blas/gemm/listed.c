#include "blas/gemm/listed.h"

#include "blas/gemm/bounds.h"
#include "blas/gemm/queue.h"
#include "blas/runtime/bounds.h"
#include "dispatch/plan/pieces.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TYPICAL_SIZE = 1 << 14 };

/* A longer sum would be split or cut. Beyond the others, a launch is small beside the work. */
enum { MOST_LISTED_K = 4096, MOST_LISTED_LAUNCHES = 16, MOST_LISTED_PRODUCTS_PER_UNIT = 16 };

static const char *const list_names[GROUP_SIZES] = {"m", "n", "k", "lda", "ldb", "ldd", "ldc"};

static int list_bytes(const anyblasSizeList_t *list)
{
    return list->type == ANYBLAS_R_64I ? sizeof(int64_t) : sizeof(int32_t);
}

static anyblasStatus_t check_lists(const gemm_call *call)
{
    const anyblasGroupSizes_t *sizes = &call->group_sizes;
    if (!all_zero(sizes->reserved, COUNT_OF(sizes->reserved)) ||
        (unsigned)(sizes->listsAlpha | sizes->listsBeta | sizes->listsScaleA | sizes->listsScaleB) >
            1)
        return refuse(
            call->routine,
            "in groupSizes, listsAlpha and the like must be 0 or 1, and the reserved words 0");
    for (int i = 0; i < GROUP_SIZES; i++) {
        const anyblasSizeList_t *list = size_list_of(sizes, i);
        if (!list->address || (list->type != ANYBLAS_R_32I && list->type != ANYBLAS_R_64I) ||
            list->reservedWord || address_of(list->address) % (unsigned)list_bytes(list) != 0)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "%s: in groupSizes, %s must be an aligned array of R_32I or R_64I",
                        call->routine,
                        list_names[call->has_source || i < GROUP_SIZES - 2 ? i : GROUP_SIZES - 1]);
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static void set_sizes(gemm_problem *p, const int64_t sizes[GROUP_SIZES])
{
    memcpy(p->shape.extent, sizes, sizeof p->shape.extent);
    p->shape.k = sizes[SIDES];
    for (int which = 0; which < MATRICES; which++)
        p->matrix[which].ld = sizes[SIDES + 1 + which];
    p->source.ld = sizes[SIDES + 1 + MATRIX_SOURCE];
}

void get_group_sizes(const gemm_problem *p, int64_t sizes[GROUP_SIZES])
{
    memcpy(sizes, p->shape.extent, sizeof p->shape.extent);
    sizes[SIDES] = p->shape.k;
    for (int which = 0; which < MATRICES; which++)
        sizes[SIDES + 1 + which] = p->matrix[which].ld;
    sizes[SIDES + 1 + MATRIX_SOURCE] = p->source.ld;
}

anyblasStatus_t take_group_sizes(gemm_call *call, const anyblasGroupSizes_t *sizes)
{
    gemm_problem *p = &call->problem;
    if (!sizes)
        return refuse(call->routine, "groupSizes must not be null");
    call->group_sizes = *sizes;
    call->group_sizes.ldd = call->has_source ? sizes->ldd : sizes->ldc;
    if (call->has_source && !p->source.address)
        call->group_sizes.ldc = sizes->ldd;
    p->groups = (gemm_groups){.sizes = &call->group_sizes, .count = p->shape.batch};
    TRY(check_gemm_sizes(call));
    int64_t typical[GROUP_SIZES] = {p->shape.extent[SIDE_A], p->shape.extent[SIDE_B], p->shape.k};
    for (int i = 0; i < GROUP_SIZES; i++)
        typical[i] = i <= SIDES ? CLAMP(typical[i], 1, MOST_TYPICAL_SIZE) : MOST_TYPICAL_SIZE;
    set_sizes(p, typical);
    return p->shape.batch > 0 ? check_lists(call) : ANYBLAS_STATUS_SUCCESS;
}

bool must_read_sizes(const device *dev)
{
    return dev->backend->bytes_from || limits_launches(&dev->caps);
}

/* Leaves `values` with 64 bits each. */
static anyblasStatus_t read_list(anyblasHandle_t handle, const gemm_call *call, const char *name,
                                 device_address address, int bytes, int64_t *values)
{
    const int64_t count = call->problem.groups.count;
    TRY(check_bounds(handle->dev, handle->stream, call->routine, name,
                     plain_bytes(address, count * bytes)));
    TRY(handle->dev->backend->download(handle->dev, handle->stream, values, address,
                                       (size_t)(count * bytes)));
    for (int64_t i = count - 1; i >= 0 && bytes == sizeof(int32_t); i--) {
        int32_t narrow = 0;
        memcpy(&narrow, (char *)values + i * bytes, sizeof narrow);
        values[i] = narrow;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t read_group(anyblasHandle_t handle, gemm_call group, const int64_t *lists,
                                  int64_t index, buffer *rows)
{
    gemm_problem *p = &group.problem;
    int64_t sizes[GROUP_SIZES];
    for (int i = 0; i < GROUP_SIZES; i++)
        sizes[i] = lists[i * p->groups.count + index];
    for (int which = 0; which < SCALARS; which++)
        if (lists_scalar(p, which) && p->scalar[which].address)
            p->scalar[which].address =
                (uint64_t)lists[(GROUP_SIZES + which) * p->groups.count + index];
    const bool multiplies = p->shape.k > 0;
    if (!are_sound_sizes(&p->shape, sizes, MAX_LISTED_SIZE))
        return ANYBLAS_STATUS_SUCCESS;
    set_sizes(p, sizes);
    p->shape.k *= multiplies;
    p->shape.batch = 1;
    for (int which = 0; which < MATRICES; which++)
        p->matrix[which].address += (uint64_t)index * sizeof(device_address);
    p->source.address += p->source.address ? (uint64_t)index * sizeof(device_address) : 0;
    append_group(rows, p, index);
    return check_gemm_bounds(handle, &group);
}

static anyblasStatus_t read_groups(anyblasHandle_t handle, const gemm_call *call, int64_t *lists,
                                   buffer *rows)
{
    const gemm_problem *p = &call->problem;
    const int64_t count = p->groups.count;
    for (int i = 0; i < GROUP_SIZES; i++) {
        const anyblasSizeList_t *list = size_list_of(p->groups.sizes, i);
        TRY(read_list(handle, call, list_names[i], address_of(list->address), list_bytes(list),
                      &lists[i * count]));
    }
    for (int which = 0; which < SCALARS; which++)
        if (lists_scalar(p, which) && p->scalar[which].address)
            TRY(read_list(handle, call, which == ALPHA ? "alpha" : "beta", p->scalar[which].address,
                          sizeof(device_address), &lists[(GROUP_SIZES + which) * count]));
    for (int64_t i = 0; i < count; i++)
        TRY(read_group(handle, *call, lists, i, rows));
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t read_group_sizes(anyblasHandle_t handle, const gemm_call *call, buffer *rows)
{
    int64_t *lists =
        calloc((size_t)call->problem.groups.count, (GROUP_SIZES + SCALARS) * sizeof *lists);
    const anyblasStatus_t status =
        lists ? read_groups(handle, call, lists, rows) : FAIL_OUT_OF_MEMORY();
    free(lists);
    return status;
}

/* On the FMA units. */
static double microseconds_of(const device_caps *caps, format input, double multiplies)
{
    return multiplies * lanes_per_multiply(caps, input) /
           (1e3 * caps->clock_ghz * caps->units * caps->unit_fma_lanes);
}

group_limits find_group_limits(anyblasHandle_t handle, const gemm_shape *shape)
{
    const device_caps *caps = &handle->dev->caps;
    if (formats[shape->output].parts > 1 || !is_plain(shape) || shape->invariant ||
        handle->has_algorithm || caps->lacks_scratch_pool)
        return (group_limits){0};
    return (group_limits){MOST_LISTED_K, (int64_t)MOST_LISTED_PRODUCTS_PER_UNIT * caps->units,
                          MOST_LISTED_LAUNCHES * caps->launch_us /
                              microseconds_of(caps, shape->input, 1)};
}

void append_group(buffer *rows, const gemm_problem *p, int64_t first_product)
{
    int64_t sizes[GROUP_SIZES];
    get_group_sizes(p, sizes);
    listed_group row = {0};
    fill_row(&row, sizes, first_product, p->shape.batch);
    for (int which = 0; which < SCALARS; which++)
        row.scalar[which] =
            p->scalar[which].address ? p->scalar[which].address : p->scalar[which].bits[0];
    buffer_append(rows, &row, sizeof row);
}

static double count_multiplies(const listed_group *row)
{
    return (double)row->extent[SIDE_A] * row->extent[SIDE_B] * MAX(row->k, 1) * row->products;
}

/* To a few leading bits, so that calls which differ little share a plan. */
static int64_t round_roughly(double x)
{
    int exponent = 0;
    const double fraction = frexp(MAX(x, 1), &exponent);
    return (int64_t)ceil(ldexp(round(8 * fraction) / 8, exponent));
}

/* Takes the first groups, as many as one launch should, and gives the shape their mean sizes. A
 * device with limits is asked for the longest k instead, which may pass them. */
static void take_launch(const device_caps *caps, const listed_group *rows, int64_t count,
                        gemm_problem *p)
{
    enum { SLOWDOWN = 8 }; /* of small products */
    double multiplies = 0, products = 0, sums[SIDES + 1] = {0};
    int64_t taken = 0, longest_k = 0;
    for (; taken < MIN(count, ANYBLAS_MAX_GROUPS); taken++) {
        const listed_group *row = &rows[taken];
        multiplies += count_multiplies(row);
        if (taken > 0 && caps->max_launch_us > 0 &&
            SLOWDOWN * microseconds_of(caps, p->shape.input, multiplies) > caps->max_launch_us)
            break;
        products += row->products;
        for (int i = 0; i <= SIDES; i++)
            sums[i] += (double)(i < SIDES ? row->extent[i] : row->k) * row->products;
        longest_k = MAX(longest_k, row->k);
    }
    p->groups = (gemm_groups){.rows = rows, .count = taken};
    for (int side = 0; side < SIDES; side++)
        p->shape.extent[side] = round_roughly(sums[side] / products);
    p->shape.k = limits_launches(caps) ? MAX(longest_k, 1) : round_roughly(sums[SIDES] / products);
    /* One row may be any product of the batch, so strides must count. */
    p->shape.batch = MAX(2, round_roughly(products));
}

anyblasStatus_t add_listed_groups(anyblasHandle_t handle, task_list *tasks,
                                  const gemm_problem *like, const buffer *rows,
                                  anyblasAlgorithm_t *ran)
{
    const listed_group *all = (const void *)rows->data;
    const int64_t count = (int64_t)(rows->size / sizeof *all);
    gemm_problem p = *like;
    p.shape.grouping = ANYBLAS_GROUPS_LISTED;
    p.symmetry = NO_SYMMETRY;
    if (rows->failed)
        return FAIL_OUT_OF_MEMORY();
    for (int64_t first = 0; first < count; first += p.groups.count) {
        take_launch(&handle->dev->caps, &all[first], count - first, &p);
        TRY(add_checked_gemm(handle, tasks, &p, ran));
    }
    return ANYBLAS_STATUS_SUCCESS;
}
