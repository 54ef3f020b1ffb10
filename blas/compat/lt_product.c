#include "blas/compat/lt_product.h"

#include "blas/compat/settings.h"

enum { ORDER_ROW = 1, FILL_FULL = 2, AS_OUTPUT = -1 };
enum { EPILOGUE_NONE = 1, EPILOGUE_RELU = 2, EPILOGUE_BIAS = 4, EPILOGUE_GELU = 32 };

static const lt_layout *layout_of(const lt_product *p, int matrix)
{
    return p->layout[matrix == LT_C && !p->layout[LT_C] ? LT_D : matrix];
}

static anyblasStatus_t check_objects(const lt_product *p)
{
    if (!p->operation || !p->layout[LT_A] || !p->layout[LT_B] || !p->layout[LT_D])
        return ANYBLAS_STATUS_INVALID_VALUE;
    bool are_ours = kind_of_object(p->operation) == LT_OPERATION;
    for (int matrix = 0; matrix < LT_MATRICES; matrix++)
        are_ours &= kind_of_object(layout_of(p, matrix)) == LT_LAYOUT;
    return are_ours ? ANYBLAS_STATUS_SUCCESS : ANYBLAS_STATUS_NOT_SUPPORTED;
}

static bool is_complex(int type)
{
    return type == ANYBLAS_C_32F || type == ANYBLAS_C_64F;
}

static bool is_fp8(int type)
{
    return type == ANYBLAS_R_8F_E4M3 || type == ANYBLAS_R_8F_E5M2;
}

static int scalar_type(anyblasComputeType_t compute, int output)
{
    if (compute == ANYBLAS_COMPUTE_16F || compute == ANYBLAS_COMPUTE_16F_PEDANTIC)
        return ANYBLAS_R_16F;
    return output == ANYBLAS_R_16F || output == ANYBLAS_R_16BF ? ANYBLAS_R_32F : output;
}

static bool serves_epilogue(const lt_product *p)
{
    const lt_operation *o = p->operation;
    const lt_layout *d = p->layout[LT_D];
    const int activation = o->epilogue & ~EPILOGUE_BIAS;
    if (!(o->epilogue & EPILOGUE_BIAS))
        return activation == EPILOGUE_NONE || activation == EPILOGUE_RELU ||
               activation == EPILOGUE_GELU;
    /* Beside fp8 inputs, an f32 D takes a bf16 bias unless told otherwise. */
    const int usual =
        is_fp8(p->layout[LT_A]->type) && d->type == ANYBLAS_R_32F ? ANYBLAS_R_16BF : d->type;
    return (activation == 0 || activation == EPILOGUE_RELU || activation == EPILOGUE_GELU) &&
           (o->bias_type == AS_OUTPUT ? usual : o->bias_type) == d->type && d->order != ORDER_ROW &&
           (o->bias_stride == 0 || d->batch == 1);
}

static bool serves_operation(const lt_product *p, anyblasComputeType_t compute)
{
    const lt_operation *o = p->operation;
    const bool scales_inputs = o->scale[LT_A] || o->scale[LT_B];
    const bool scales_more = o->scale[LT_C] || o->scale[LT_D] || o->out_scale || o->amax ||
                             o->scale_mode[LT_A] || o->scale_mode[LT_B];
    return (unsigned)o->pointer_mode <= ANYBLAS_POINTER_MODE_DEVICE && o->fill == FILL_FULL &&
           o->trans[LT_C] == ANYBLAS_OP_N && !scales_more &&
           (!scales_inputs || is_fp8(p->layout[LT_A]->type)) &&
           o->scale_type == scalar_type(compute, p->layout[LT_D]->type) && serves_epilogue(p);
}

static bool serves_layouts(const lt_product *p)
{
    const lt_layout *c = layout_of(p, LT_C), *d = p->layout[LT_D];
    bool serves = c->type == d->type && c->order == d->order && (c->ld != 0 || c == d);
    for (int matrix = 0; matrix < LT_MATRICES; matrix++) {
        const lt_layout *l = layout_of(p, matrix);
        serves &=
            (unsigned)l->order <= ORDER_ROW && !l->plane && !l->batch_mode && l->batch == d->batch;
    }
    /* A factor in the other order is transposed once more, and we cannot conjugate alone. */
    for (int side = LT_A; side <= LT_B; side++)
        serves &= p->layout[side]->order == d->order || !is_complex(d->type) ||
                  p->operation->trans[side] != ANYBLAS_OP_C;
    return serves;
}

/* Of op(X). */
static int64_t extent_of(const lt_product *p, int side, bool rows)
{
    const lt_layout *l = p->layout[side];
    return rows == (p->operation->trans[side] == ANYBLAS_OP_N) ? l->rows : l->columns;
}

static bool sizes_fit(const lt_product *p)
{
    const lt_layout *c = layout_of(p, LT_C), *d = p->layout[LT_D];
    return (unsigned)p->operation->trans[LT_A] <= ANYBLAS_OP_C &&
           (unsigned)p->operation->trans[LT_B] <= ANYBLAS_OP_C &&
           extent_of(p, LT_A, true) == d->rows && extent_of(p, LT_B, false) == d->columns &&
           extent_of(p, LT_A, false) == extent_of(p, LT_B, true) && c->rows == d->rows &&
           c->columns == d->columns;
}

static anyblasOperation_t operation_of(const lt_product *p, int side)
{
    const anyblasOperation_t given = (anyblasOperation_t)p->operation->trans[side];
    if (p->layout[side]->order == p->layout[LT_D]->order)
        return given;
    return given == ANYBLAS_OP_N ? ANYBLAS_OP_T : ANYBLAS_OP_N;
}

/* A row-major D is the column-major transpose, which is the product in the other order. */
static int first_factor(const lt_product *p)
{
    return p->layout[LT_D]->order == ORDER_ROW ? LT_B : LT_A;
}

static anyblasActivation_t activation_of(int epilogue)
{
    if (epilogue & EPILOGUE_GELU)
        return ANYBLAS_ACTIVATION_GELU;
    return epilogue & EPILOGUE_RELU ? ANYBLAS_ACTIVATION_RELU : ANYBLAS_ACTIVATION_NONE;
}

/* That of a single column, or of an empty matrix, may be anything. */
static int64_t leading_dimension(const lt_layout *l)
{
    const int64_t length = l->order == ORDER_ROW ? l->columns : l->rows;
    const int64_t runs = l->order == ORDER_ROW ? l->rows : l->columns;
    const int64_t least = length > 1 ? length : 1;
    return l->ld < least && (runs <= 1 || length == 0) ? least : l->ld;
}

static void *writable(const void *address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static anyblasStatus_t read_product(const compat_handle *handle, const lt_product *product,
                                    anyblasGemmDescriptor_t *gemm)
{
    const anyblasStatus_t status = check_objects(product);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    const lt_operation *o = product->operation;
    const anyblasComputeType_t compute = native_compute_type(handle, o->compute);
    if (!serves_operation(product, compute) || !serves_layouts(product))
        return ANYBLAS_STATUS_NOT_SUPPORTED;
    if (!sizes_fit(product))
        return ANYBLAS_STATUS_INVALID_VALUE;

    const int first = first_factor(product), second = LT_A + LT_B - first;
    const lt_layout *a = product->layout[first], *b = product->layout[second];
    const lt_layout *c = layout_of(product, LT_C), *d = product->layout[LT_D];
    /* clang-format off */
    *gemm = (anyblasGemmDescriptor_t){
        .transa = operation_of(product, first), .transb = operation_of(product, second),
        .m = first == LT_A ? d->rows : d->columns, .n = first == LT_A ? d->columns : d->rows,
        .k = extent_of(product, LT_A, false), .batchCount = d->batch,
        .A = product->address[first], .lda = leading_dimension(a), .strideA = a->stride,
        .B = product->address[second], .ldb = leading_dimension(b), .strideB = b->stride,
        .C = writable(product->address[LT_C]), .ldc = leading_dimension(c), .strideC = c->stride,
        .D = writable(product->address[LT_D]), .ldd = leading_dimension(d), .strideD = d->stride,
        .Atype = (anyblasDataType_t)a->type, .Btype = (anyblasDataType_t)b->type,
        .Ctype = (anyblasDataType_t)d->type, .computeType = compute,
        .bias = o->epilogue & EPILOGUE_BIAS ? o->bias : NULL,
        .activation = activation_of(o->epilogue),
        .scaleA = o->scale[first], .scaleB = o->scale[second],
    };
    /* clang-format on */
    return ANYBLAS_STATUS_SUCCESS;
}

/* With no stride at all, a count of 0 would be taken for one that was left out. */
static void empty_the_batch(anyblasGemmDescriptor_t *gemm)
{
    gemm->batchCount = 0;
    gemm->strideA = 1;
}

anyblasStatus_t describe_product(compat_handle *handle, const lt_product *product,
                                 anyblasGemmDescriptor_t *gemm, lt_gpu **gpu)
{
    anyblasStatus_t status = read_product(handle, product, gemm);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = current_lt_gpu(handle, gpu);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    if (gemm->batchCount == 0)
        empty_the_batch(gemm);
    const bool is_nvidias = (*gpu)->lacks_fast_path &&
                            is_left_to_nvidia(handle->default_math, gemm->Atype, gemm->computeType);
    return is_nvidias ? ANYBLAS_STATUS_NOT_SUPPORTED : ANYBLAS_STATUS_SUCCESS;
}

/* The selector is told too little of the types to judge them, but an empty batch is. */
static anyblasStatus_t check_types(compat_handle *handle, lt_gpu *gpu, anyblasGemmDescriptor_t gemm)
{
    static const anyblasDoubleComplex unread_scalar;
    empty_the_batch(&gemm);
    gemm.alpha = gemm.beta = &unread_scalar;
    pthread_mutex_lock(&handle->lock);
    lt_settings settings = gpu->last;
    settings.stream = NULL; /* the program may have destroyed the last call's */
    use_settings(gpu, settings);
    const anyblasStatus_t status = anyblasGemmFused(gpu->native, &gemm);
    pthread_mutex_unlock(&handle->lock);
    return status;
}

static anyblasMath_t math_of(const compat_handle *handle, const anyblasGemmDescriptor_t *gemm)
{
    const unsigned flags = handle->default_math & ANYBLAS_MATH_BATCH_INVARIANT;
    switch (gemm->computeType) {
    case ANYBLAS_COMPUTE_16F_PEDANTIC:
    case ANYBLAS_COMPUTE_32F_PEDANTIC:
    case ANYBLAS_COMPUTE_64F_PEDANTIC:
    case ANYBLAS_COMPUTE_32I_PEDANTIC:
        return (anyblasMath_t)(ANYBLAS_PEDANTIC_MATH | flags);
    case ANYBLAS_COMPUTE_32F_FAST_16F:
    case ANYBLAS_COMPUTE_32F_FAST_16BF:
    case ANYBLAS_COMPUTE_32F_FAST_TF32:
        return (anyblasMath_t)(ANYBLAS_TF32_TENSOR_OP_MATH | flags);
    default:
        return handle->default_math;
    }
}

static int32_t alignment_of(const lt_preference *preference, int side)
{
    const uint32_t bytes = preference ? preference->alignment[side] | 256 : 0;
    return (int32_t)(bytes & -bytes);
}

anyblasStatus_t describe_problem(compat_handle *handle, const lt_product *product,
                                 const lt_preference *preference, anyblasGemmProblem_t *problem,
                                 lt_gpu **gpu)
{
    anyblasGemmDescriptor_t g;
    anyblasStatus_t status = describe_product(handle, product, &g, gpu);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = check_types(handle, *gpu, g);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    const int first = first_factor(product);
    /* To the selector, 0 is the pool and 1 is none. */
    const size_t workspace_bytes = preference ? preference->workspace_bytes : 0;
    /* clang-format off */
    *problem = (anyblasGemmProblem_t){
        g.m, g.n, g.k, g.batchCount, g.lda, g.ldb,
        .workspaceBytes = preference && workspace_bytes == 0 ? 1 : workspace_bytes,
        .transa = g.transa, .transb = g.transb, .type = g.Atype, .math = math_of(handle, &g),
        .alignmentA = alignment_of(preference, first),
        .alignmentB = alignment_of(preference, LT_A + LT_B - first),
        .wideOutput = g.Ctype == ANYBLAS_R_32F && g.Atype != ANYBLAS_R_32F,
        .fused = product->operation->epilogue != EPILOGUE_NONE,
        .strideA = g.strideA, .strideB = g.strideB,
    };
    /* clang-format on */
    return ANYBLAS_STATUS_SUCCESS;
}
