/* The size of tiles, and their order. */
#include "blas/host/tiling.h"

#include "blas/host/blocks.h"

#include <sys/param.h>

enum {
    MIN_EDGE = 8,
    MIN_EFFICIENT_EDGE = 1024,
    MAX_EDGE = 4096,
    HELD_TILES = 3 * MAX_WORKERS, /* each may be in a step */
};

/* With alpha = 0 every routine only scales its result, by 0 if it has no beta. */
static blas_call without_product(const blas_call *call)
{
    blas_call scaling = *call;
    scaling.k = 0;
    if (call->side) {
        scaling.op = GEMM;
        scaling.trans = scaling.trans_b = 'N';
        scaling.side = scaling.uplo = scaling.diag = 0;
    }
    return scaling;
}

static int tiles_in(int length, int edge)
{
    return length > 0 ? (length - 1) / edge + 1 : 1;
}

static tiling cut(const blas_call *call, int edge)
{
    return (tiling){.call = *call,
                    .edge = edge,
                    .rows = tiles_in(rows_of(call), edge),
                    .cols = tiles_in(call->n, edge),
                    .depth = tiles_in(depth_of(call), edge)};
}

static size_t tile_bytes(const tiling *plan)
{
    return (size_t)plan->edge * (size_t)plan->edge * size_of(plan->call.type);
}

static bool is_too_coarse(const tiling *plan, size_t budget_bytes)
{
    return tile_bytes(plan) > MIN(MAX_TILE_BYTES, budget_bytes / HELD_TILES) ||
           (plan->edge > MIN_EFFICIENT_EDGE && chain_count(plan) < 2 * MAX_WORKERS);
}

/* A band's rows of the left factor stay on the device while the columns of the right one pass.
 * Workers may be spread over two such columns. */
static int band_for(const tiling *plan, size_t budget_bytes)
{
    const int room = (int)MIN(budget_bytes / tile_bytes(plan), MAX_BLOCKS) - MAX_WORKERS;
    return MAX(1, MIN(room / plan->depth - 2, plan->rows));
}

tiling plan_tiles(const blas_call *call, size_t budget_bytes)
{
    const blas_call work = call->alpha == 0 ? without_product(call) : *call;
    tiling plan = cut(&work, MAX_EDGE);
    while (plan.edge > MIN_EDGE && is_too_coarse(&plan, budget_bytes))
        plan = cut(&work, plan.edge / 2);
    plan.band = band_for(&plan, budget_bytes);
    return plan;
}

int chain_length(const tiling *plan)
{
    return plan->call.diag ? plan->depth : 1;
}

int64_t chain_count(const tiling *plan)
{
    return (int64_t)plan->rows * plan->cols / chain_length(plan);
}

static tile tile_in_band(const tiling *plan, int64_t index)
{
    const int64_t per_band = (int64_t)plan->band * plan->cols;
    const int first_row = (int)(index / per_band) * plan->band;
    const int rows = MIN(plan->band, plan->rows - first_row);
    return (tile){first_row + (int)(index % per_band % rows), (int)(index % per_band / rows)};
}

/* trsm needs the tiles that it depends on to be solved, and trmm needs them untouched. */
tile tile_in_chain(const tiling *plan, int64_t chain, int place)
{
    const blas_call *call = &plan->call;
    if (!call->diag)
        return tile_in_band(plan, chain);
    const bool forwards = depends_on_earlier_tiles(call) == (call->op == TRSM);
    const int along = forwards ? place : plan->depth - 1 - place;
    return call->side == 'L' ? (tile){along, (int)chain} : (tile){(int)chain, along};
}
