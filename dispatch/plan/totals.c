#include "dispatch/plan/totals.h"

#include "base/error.h"

/* The pool can lend this beside the rest of a plan. */
enum { TOTALS_BYTES = SCRATCH_POOL_CALL_BYTES / 2 };

partial_results count_partial_results(const gemm_plan *plan, const formula_operand *operand,
                                      const gemm_piece *size)
{
    const kernel_spec *kernel = &plan->kernel;
    const int halves = count_halves(&kernel->traits), kept = kept_side(operand);
    const int64_t extent[SIDES] = {size->extent[SIDE_A] / halves, size->extent[SIDE_B]};
    const int staged[SIDES] = {plan->footprint.staged[SIDE_A] / halves,
                               plan->footprint.staged[SIDE_B]};
    const int chunk[SIDES] = {chunk_sums(kernel->input), 1};
    const int rows = (plan->split_tiles > 0 ? chunk : staged)[1 - kept];
    partial_results count = {extent[kept], CEIL_DIV(extent[1 - kept], rows), size->batch, rows};
    if (kernel->grouping == ANYBLAS_GROUPS_ALONG_N) {
        count.slots = kept == SIDE_A ? extent[SIDE_B] / rows + size->batch : count.slots;
        count.products = 1;
    }
    return count;
}

/* Whether several pieces add to each of the operand's totals. */
static bool spans_pieces(const gemm_problem *problem, int index, const gemm_piece *piece)
{
    const gemm_shape *shape = &problem->shape;
    bool spans = problem->operands[index].stride == 0 && piece->batch < shape->batch;
    for (int side = 0; side < SIDES; side++)
        spans |= !problem->formula->operands[index].varies[side] &&
                 piece->extent[side] < shape->extent[side];
    return spans;
}

int64_t place_totals(const gemm_problem *problem, const gemm_plan *plan,
                     totals_place places[FORMULA_OPERANDS])
{
    const gemm_shape *shape = &problem->shape;
    const format wide = real_format(shape->output);
    const int64_t whole[SIDES] = {result_rows(shape), shape->extent[SIDE_B]};
    int64_t end = plan->totals_offset;
    for (int i = 0; i < FORMULA_OPERANDS; i++) {
        const formula_operand *operand = &problem->formula->operands[i];
        if (!operand->reduction)
            continue;
        const int kept = kept_side(operand), bytes = formats[wide].bytes;
        const partial_results count = count_partial_results(plan, operand, &plan->piece);
        places[i] = (totals_place){end, end + count.kept * count.slots * count.products * bytes, 0};
        const bool is_ragged = shape->grouping == ANYBLAS_GROUPS_ALONG_N && kept == SIDE_A;
        end = places[i].by_group + (is_ragged ? count.kept * shape->batch * bytes : 0);
        if (operand->element == wide || !spans_pieces(problem, i, &plan->piece))
            continue;
        places[i].running = end += bytes;
        end += (operand->varies[kept] ? whole[kept] : 1) *
               (problem->operands[i].stride ? plan->piece.batch : 1) * bytes;
    }
    return end - plan->totals_offset;
}

int64_t workspace_beside_totals(int64_t workspace_bytes)
{
    return MIN(workspace_bytes / 2, SCRATCH_POOL_CALL_BYTES - TOTALS_BYTES);
}

/* Whole tiles and chunks keep every piece as aligned as the first. */
static bool halve_piece(const kernel_spec *kernel, gemm_piece *piece)
{
    if (piece->batch > 1 && kernel->grouping != ANYBLAS_GROUPS_ALONG_N) {
        piece->batch = CEIL_DIV(piece->batch, 2);
        return true;
    }
    int64_t unit[SIDES], units[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const int64_t block = kernel->side[side].block;
        unit[side] = block % CHUNK_BYTES == 0 ? block : block * CHUNK_BYTES;
        units[side] = CEIL_DIV(piece->extent[side], unit[side]);
    }
    /* Each group along n has totals of its own for each row, however few columns a piece has. */
    const int64_t enough = kernel->grouping == ANYBLAS_GROUPS_ALONG_N ? 1 : units[SIDE_B];
    const int side = units[SIDE_A] > enough ? SIDE_A : SIDE_B;
    if (units[side] > 1)
        piece->extent[side] = CEIL_DIV(units[side], 2) * unit[side];
    return units[side] > 1;
}

anyblasStatus_t plan_totals(const gemm_problem *problem, const device_caps *caps, gemm_plan *plan)
{
    const int64_t room = MIN(TOTALS_BYTES, caps->max_blocks * TOTALS_THREADS * WORD_BYTES);
    totals_place places[FORMULA_OPERANDS];
    plan->totals_offset = ROUND_UP(plan->workspace_bytes, CHUNK_BYTES);
    int64_t bytes = 0;
    while ((bytes = place_totals(problem, plan, places)) > room)
        if (!halve_piece(&plan->kernel, &plan->piece))
            return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                        "the epilogue's reductions need over %d MiB of scratch memory; 16-bit "
                        "totals and many groups take the most",
                        TOTALS_BYTES >> 20);
    plan->workspace_bytes = plan->totals_offset + bytes;
    plan->needs_pool |= plan->workspace_bytes > 2 * problem->shape.workspace_bytes;
    return ANYBLAS_STATUS_SUCCESS;
}
