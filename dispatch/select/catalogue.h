/* The tile configurations that the selector chooses from. */
#ifndef DISPATCH_SELECT_CATALOGUE_H
#define DISPATCH_SELECT_CATALOGUE_H

#include "dispatch/plan/plan.h"

/* The sizes that a tile is offered for. */
typedef struct {
    int families;     /* a bit for each */
    int least[SIDES]; /* of m and n */
    int thin_only;    /* 1: m, n or k must be tiny */
    int tma_only;     /* 1: C must be aligned for TMA */
} tile_terms;

/* An unsplit algorithm, with as much of its plan as no size changes. */
typedef struct {
    anyblasAlgorithm_t algorithm;
    gemm_plan plan;
    bool is_never_split;
} catalogue_tile;

typedef void tile_visitor(void *context, const catalogue_tile *tile, const tile_terms *terms);

/* All of a shape that the tiles depend on. */
gemm_shape without_sizes(const gemm_shape *shape);

/* Those that the device can run, packed ones aside. */
void visit_tiles(const gemm_shape *shape, const device_caps *caps, tile_visitor *visit,
                 void *context);

/* Packed tiles are made for the shape's sizes. Most shapes have none. */
void visit_packed_tiles(const gemm_shape *shape, const device_caps *caps, tile_visitor *visit,
                        void *context);

/* What a shape brings to a tile's terms. */
tile_terms terms_met_by(const gemm_shape *shape, const device_caps *caps);

extern const tile_terms all_terms; /* which meet every tile's */

/* With no branches, which would mostly be mispredicted. */
static inline bool meets_terms(const tile_terms *met, const tile_terms *terms)
{
    const int misses = !(met->families & terms->families) +
                       (met->least[SIDE_A] < terms->least[SIDE_A]) +
                       (met->least[SIDE_B] < terms->least[SIDE_B]) +
                       (met->thin_only < terms->thin_only) + (met->tma_only < terms->tma_only);
    return misses == 0;
}

/* How many the device can run at all, packed ones aside. */
int catalogue_size(const device_caps *caps);

#endif
