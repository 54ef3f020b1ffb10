#include "dispatch/launch/folds.h"

#include "dispatch/plan/totals.h"

enum { MOST_FOLDED = 128 /* by a thread, in one launch */, MOST_FOLDS = 6 * MAX_REDUCTIONS };

typedef struct {
    totals_arguments items[MOST_FOLDS];
    int count;
} fold_list;

static uint64_t value_bytes(const bound_piece *p)
{
    return (uint64_t)formats[real_format(p->problem->shape.output)].bytes;
}

void bind_partial_results(bound_piece *p)
{
    totals_place places[FORMULA_OPERANDS];
    (void)place_totals(p->problem, p->plan, places);
    for (int i = 0; i < FORMULA_OPERANDS; i++) {
        const formula_operand *operand = &p->problem->formula->operands[i];
        if (!operand->reduction)
            continue;
        const partial_results count = count_partial_results(p->plan, operand, &p->size);
        const uint64_t ld = (uint64_t)count.kept * value_bytes(p);
        p->arguments.operand[i] =
            (matrix_arguments){p->scratch + (uint64_t)places[i].partials, ld,
                               count.products > 1 ? (uint64_t)count.slots * ld : 0};
    }
}

/* Aims the last fold at the operand or, if other pieces have yet to add to it, at the running
 * totals. */
static void aim_at_totals(const bound_piece *p, int index, int64_t running, totals_arguments *fold)
{
    const gemm_shape *shape = &p->problem->shape;
    const formula_operand *operand = &p->problem->formula->operands[index];
    const gemm_matrix *given = &p->problem->operands[index];
    bool is_first = given->stride || p->start.batch == 0;
    bool is_last = given->stride || p->start.batch + p->size.batch >= shape->batch;
    for (int side = 0; side < SIDES; side++) {
        is_first &= operand->varies[side] || p->start.extent[side] == 0;
        is_last &= operand->varies[side] ||
                   p->start.extent[side] + p->size.extent[side] >= shape->extent[side];
    }
    const int kept = kept_side(operand);
    const int64_t first = !operand->varies[kept] ? 0
                          : kept == SIDE_A       ? first_result_row(p)
                                                 : p->start.extent[kept];
    const int64_t whole = !operand->varies[kept] ? 1
                          : kept == SIDE_A       ? result_rows(shape)
                                                 : shape->extent[kept];
    const int64_t bytes = formats[operand->element].bytes;
    const matrix_arguments totals = {
        given->address + (uint64_t)((p->start.batch * given->stride + first) * bytes),
        .stride = (uint64_t)(given->stride * bytes)};
    const matrix_arguments so_far = {p->scratch + (uint64_t)running +
                                         (uint64_t)first * value_bytes(p),
                                     .stride = (uint64_t)whole * value_bytes(p)};
    if (!is_first)
        fold->earlier = running ? so_far : totals;
    fold->to = running && !is_last ? so_far : totals;
    fold->to_format = running && !is_last ? fold->to_format : operand->element;
    fold->ends_with_groups = shape->grouping == ANYBLAS_GROUPS_ALONG_N && kept == SIDE_B;
}

static void list_folds(const bound_piece *p, int index, const totals_place *place, fold_list *list)
{
    const formula_operand *operand = &p->problem->formula->operands[index];
    const partial_results count = count_partial_results(p->plan, operand, &p->size);
    const int kept = kept_side(operand);
    totals_arguments fold = {p->arguments.operand[index],
                             .count = (uint32_t)(count.kept * count.slots),
                             .width = (uint32_t)count.kept,
                             .products = (uint32_t)count.products,
                             .is_maximum = operand->reduction == REDUCTION_MAXIMUM,
                             .to_format = real_format(p->problem->shape.output)};
    if (p->problem->shape.grouping == ANYBLAS_GROUPS_ALONG_N && kept == SIDE_A) {
        fold.to =
            (matrix_arguments){p->scratch + (uint64_t)place->by_group, .stride = fold.from.ld};
        fold.products = (uint32_t)p->size.batch;
        list->items[list->count] = fold;
        list->items[list->count++].group_columns = (uint32_t)count.slot_rows;
        fold.from = fold.to;
        fold.count = fold.width;
    }
    if (p->problem->operands[index].stride == 0) {
        fold.count *= fold.products;
        fold.products = 1;
    }
    const uint32_t width = operand->varies[kept] ? fold.width : 1;
    for (fold.to = fold.from; fold.count > (uint64_t)width * MOST_FOLDED; fold.count = fold.width) {
        fold.width = CEIL_DIV(fold.count / width, MOST_FOLDED) * width;
        list->items[list->count++] = fold;
    }
    fold.width = width;
    aim_at_totals(p, index, place->running, &fold);
    list->items[list->count++] = fold;
}

anyblasStatus_t bind_fold(bound_piece *p, step_launch *launch)
{
    totals_place places[FORMULA_OPERANDS];
    fold_list list = {.count = 0};
    (void)place_totals(p->problem, p->plan, places);
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        if (p->problem->formula->operands[i].reduction)
            list_folds(p, i, &places[i], &list);
    const totals_arguments *fold = &list.items[launch->turn];
    p->arguments.totals = *fold;
    launch->grid =
        (step_grid){.blocks = CEIL_DIV((int64_t)fold->width * fold->products, TOTALS_THREADS)};
    launch->repeats = launch->turn + 1 < list.count;
    return ANYBLAS_STATUS_SUCCESS;
}
