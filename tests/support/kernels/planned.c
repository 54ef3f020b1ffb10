#include "tests/support/kernels/planned.h"

#include "base/error.h"
#include "base/numeric.h"
#include "blas/selector/problem_shape.h"
#include "dispatch/plan/gram.h"
#include "dispatch/plan/planner.h"
#include "tests/support/memory.h"

#include <stdio.h>

static const int reduce_slices[] = {1, 8, 32};

enum { MOST_PER_VARIANT = 4 * (3 + COUNT_OF(reduce_slices)) };

static void add_once(planned_list *list, const planned_kernel *kernel)
{
    for (int i = 0; i < list->count; i++)
        if (memcmp(&list->items[i].spec, &kernel->spec, sizeof kernel->spec) == 0)
            return;
    list->items[list->count++] = *kernel;
}

static void add_reductions(planned_list *list, const gemm_shape *shape, gemm_plan plan)
{
    for (int i = 0; i < COUNT_OF(reduce_slices); i++) {
        plan.reduce_slices = reduce_slices[i];
        planned_kernel kernel = {.spec = specify_reduction(shape, &plan)};
        snprintf(kernel.name.text, sizeof kernel.name.text, "%s reduce, %d slices, %s%s%s",
                 formats[kernel.spec.output].name, kernel.spec.slices,
                 kernel.spec.fused ? "fused" : "plain", kernel.spec.gram ? ", Gram" : "",
                 kernel.spec.has_source ? ", D apart" : "");
        add_once(list, &kernel);
    }
}

static void add_repack(planned_list *list, const gemm_shape *shape)
{
    planned_kernel kernel = {.spec = specify_repack(shape)};
    snprintf(kernel.name.text, sizeof kernel.name.text, "%s repack, for C in %s",
             formats[kernel.spec.input].name, formats[kernel.spec.output].name);
    add_once(list, &kernel);
}

static void add_product(planned_list *list, const kernel_variant *variant, const gemm_shape *shape,
                        const gemm_plan *plan)
{
    planned_kernel kernel = {.spec = plan->kernel};
    snprintf(kernel.name.text, sizeof kernel.name.text, "%.150s%s%s%s",
             name_of_variant(variant).text,
             variant->problem.pointerArrays ? ", pointer arrays" : "",
             plan->kernel.gram ? ", Gram" : "", plan->kernel.has_source ? ", D apart" : "");
    add_once(list, &kernel);
    if (plan->kernel.kind != KERNEL_PACKED)
        add_reductions(list, shape, *plan);
}

/* What the variant would be if B were A. Only a packed kernel's code depends on its sizes. */
static gram_kind gram_kind_of(const kernel_variant *variant, gemm_shape shape)
{
    if (variant->algorithm.kernel != ANYBLAS_KERNEL_PACKED)
        shape.extent[SIDE_B] = shape.extent[SIDE_A];
    return variant->problem.alignmentA == variant->problem.alignmentB
               ? find_gram_kind(&(gemm_problem){.shape = shape})
               : NOT_GRAM;
}

static anyblasStatus_t add_plan(planned_list *list, const device_caps *caps,
                                const kernel_variant *variant, bool has_source)
{
    gemm_shape shape;
    gemm_plan plan;
    anyblasAlgorithm_t algorithm = variant->algorithm;
    TRY(shape_of_problem(__func__, &variant->problem, caps, INT64_MAX, &shape));
    TRY(plan_gemm(&shape, caps, &algorithm, &plan));
    plan.kernel.has_source = has_source;
    add_product(list, variant, &shape, &plan);
    if (variant->may_repack)
        add_repack(list, &shape);
    plan_gram(gram_kind_of(variant, shape), &algorithm, &plan);
    add_product(list, variant, &shape, &plan);
    return ANYBLAS_STATUS_SUCCESS;
}

/* Only packed kernels have a form of their own for pointer arrays, which are never aligned. */
static bool has_pointer_form(const kernel_variant *variant)
{
    const anyblasGemmProblem_t *p = &variant->problem;
    return variant->algorithm.kernel == ANYBLAS_KERNEL_PACKED && p->alignmentA && p->alignmentB &&
           !p->fused;
}

anyblasStatus_t list_planned_kernels(const device_caps *caps, const variant_list *variants,
                                     planned_list *list)
{
    *list = (planned_list){host_array(variants->count * MOST_PER_VARIANT, sizeof *list->items), 0};
    for (int i = 0; i < variants->count; i++) {
        kernel_variant variant = variants->items[i];
        TRY(add_plan(list, caps, &variant, false));
        if (i % VARIANTS_PER_SOURCE_FORM == 0)
            TRY(add_plan(list, caps, &variant, true));
        variant.problem.pointerArrays = 1;
        if (has_pointer_form(&variant))
            TRY(add_plan(list, caps, &variant, false));
    }
    return ANYBLAS_STATUS_SUCCESS;
}
