#include "blas/gemm/epilogue/scales.h"

#include "blas/runtime/bounds.h"

static const char *const names[SIDES] = {"scaleA", "scaleB"};

static anyblasStatus_t refuse_scales(const gemm_call *call, anyblasStatus_t status, int side,
                                     const char *rule)
{
    return FAIL(status, "%s: %s: %s", call->routine, names[side], rule);
}

static const char *check_layout(const gemm_shape *shape, int side,
                                const anyblasScaleLayout_t *layout)
{
    const int64_t most = (int64_t)1 << 40;
    if ((unsigned)layout->mode > ANYBLAS_SCALE_128X128 || layout->reservedWord)
        return "its layout's mode must be an anyblasScaleMode_t, and its reserved word 0";
    if ((uint64_t)(layout->rowStride | layout->depthStride | layout->stride) >= (uint64_t)most)
        return "its strides must be from 0 to 2^40";
    if (layout->mode == ANYBLAS_SCALE_PER_ROW && layout->rowStride > 1)
        return "scales per row must be adjacent";
    if (layout->mode && shape->grouping == ANYBLAS_GROUPS_LISTED)
        return "listed groups take only scales per product";
    if (layout->mode && layout->stride && side == SIDE_B &&
        shape->grouping == ANYBLAS_GROUPS_ALONG_N)
        return "groups along n share B's scales, so their stride must be 0";
    return NULL;
}

anyblasStatus_t attach_scales(gemm_call *call, int side, const anyblasScaleLayout_t *layout)
{
    gemm_problem *p = &call->problem;
    const device_address address = p->scale[side];
    const char *mistake = check_layout(&p->shape, side, layout);
    if (mistake)
        return refuse_scales(call, ANYBLAS_STATUS_INVALID_VALUE, side, mistake);
    const bool has_values = p->shape.extent[side] > 0 && p->shape.k > 0 && p->shape.batch > 0;
    if (!address && has_values && layout->mode != ANYBLAS_SCALE_PER_PRODUCT)
        return refuse_scales(call, ANYBLAS_STATUS_INVALID_VALUE, side,
                             "it has a mode, so must not be null");
    const int64_t pointer = sizeof(device_address) / sizeof(float);
    const int64_t stride = lists_scales(p, side) ? pointer
                           : p->shape.batch > 1  ? layout->stride
                                                 : 0;
    if (!address ||
        (layout->mode == ANYBLAS_SCALE_PER_PRODUCT && !stride && is_fp8(p->shape.input)))
        return ANYBLAS_STATUS_SUCCESS;
    p->scale[side] = 0;
    TRY(check_gemm_pointer(call, names[side], address, sizeof(float), false));
    if (layout->mode < ANYBLAS_SCALE_1X128) {
        call->operands[OPERAND_SCALE_A + side] = (gemm_matrix){address, .stride = stride};
        return ANYBLAS_STATUS_SUCCESS;
    }
    const bool is_dense = layout->rowStride == 0 && layout->depthStride == 0;
    const int64_t row_stride = is_dense ? CEIL_DIV(p->shape.k, SCALE_DEPTH) : layout->rowStride;
    p->shape.scale_rows[side] = layout->mode == ANYBLAS_SCALE_1X128 ? 1 : SCALE_DEPTH;
    p->block_scale[side] =
        (scale_arguments){address, (uint64_t)row_stride * sizeof(float),
                          (uint64_t)(is_dense ? 1 : layout->depthStride) * sizeof(float),
                          (uint64_t)stride * sizeof(float)};
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t check_block_scales(const gemm_call *call, int side)
{
    const gemm_shape *shape = &call->problem.shape;
    const bool has_tall_blocks = shape->scale_rows[side] > 1;
    const char *lack = NULL;
    if (!shape->scale_rows[side])
        return ANYBLAS_STATUS_SUCCESS;
    if (!is_fp8(shape->input))
        lack = "block scales need 8-bit floats";
    else if (shape->grouping == ANYBLAS_GROUPS_ALONG_K)
        lack = "groups along k take no block scales";
    else if (has_tall_blocks && varies_by_group(shape, side))
        lack = "groups along n take no blocks of 128 columns";
    else if (has_tall_blocks && side == SIDE_A && shape->traits.is_gated &&
             result_rows(shape) % SCALE_DEPTH != 0)
        lack = "under a gate, blocks of 128 rows need an m that is a multiple of 128";
    else if (shape->extent[side] > INT32_MAX)
        lack = "with block scales, m and n must be under 2^31";
    return lack ? refuse_scales(call, ANYBLAS_STATUS_NOT_SUPPORTED, side, lack)
                : ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t check_scale_memory(device *dev, anyblasStream_t stream, const gemm_call *call,
                                   int side)
{
    const gemm_shape *shape = &call->problem.shape;
    const scale_arguments *scales = &call->problem.block_scale[side];
    if (!shape->scale_rows[side] || shape->k == 0 || shape->extent[side] == 0)
        return ANYBLAS_STATUS_SUCCESS;
    const int64_t last_row = (shape->extent[side] - 1) / shape->scale_rows[side],
                  last_depth = (shape->k - 1) / SCALE_DEPTH;
    const double last = (double)last_row * (double)scales->row_stride +
                        (double)last_depth * (double)scales->depth_stride +
                        (double)(shape->batch - 1) * (double)scales->stride;
    if (last >= 0x1p53)
        return refuse_scales(call, ANYBLAS_STATUS_INVALID_VALUE, side,
                             "it is too large to address");
    return check_bounds(dev, stream, call->routine, names[side],
                        plain_bytes(scales->address, (int64_t)last + (int64_t)sizeof(float)));
}
