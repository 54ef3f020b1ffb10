/* Times that no prediction for a tile is below, whatever its splits and pieces. Found for many
 * tiles at once, they spare the selector most predictions. */
#ifndef DISPATCH_SELECT_COST_FLOOR_H
#define DISPATCH_SELECT_COST_FLOOR_H

#include "dispatch/select/rates.h"

enum { MAX_CANDIDATES = 160 };

/* A value for each tile, so that the compiler can use vector instructions. */
typedef float by_tile[MAX_CANDIDATES];

/* Microseconds, and reciprocals of sizes. */
typedef struct {
    by_tile per_block[SIDES], per_block_k, per_unit, per_resident;
    by_tile step_busy, step_contention, step_idle, cold_wait;
    by_tile tile_busy, tile_idle, cold_tile;
    by_tile store_busy[STORE_KINDS], store_idle[STORE_KINDS];
    by_tile start, cold_start, tail_start, partial;
    by_tile fetched[SIDES][RUN_ALIGNMENTS], crowding; /* a whole tile's rows, for each k */
    /* At the banks, for each k and tile of the other side: a row, and an unsplit tile. */
    by_tile queued[SIDES][RUN_ALIGNMENTS], queued_rows;
    by_tile read[SIDES], written, repacked[SIDES]; /* for each element */
    by_tile splits_plainly; /* 1 if it has neither pieces nor splits for accuracy, else 0 */
} floor_rates;

typedef struct {
    by_tile unsplit;
    by_tile split;  /* with no partial tiles; floor_rates has what each adds */
    by_tile fewest; /* with as few as it can have */
} time_floors;

/* Sets the values of tile `i`. */
void rate_floor(const device_caps *caps, const gemm_plan *plan, const kernel_rates *rates,
                floor_rates *all, int i);

void find_floors(const gemm_shape *shape, const device_caps *caps,
                 const floor_rates *restrict rates, int count, time_floors *restrict floors);

#endif
