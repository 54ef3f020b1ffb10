/* The tile configurations that the selector chooses from. */
#ifndef DISPATCH_CATALOGUE_H
#define DISPATCH_CATALOGUE_H

#include "problem.h"

enum { MAX_CATALOGUE_TILES = 160 };

/* Each writes the unsplit algorithms that suit a shape of this family, and returns how many there
 * are. A device may be unable to run some of them. */
int fma_tiles(const gemm_shape *shape, const device_caps *caps, anyblasFamily_t family,
              anyblasAlgorithm_t tiles[MAX_CATALOGUE_TILES]);
int tensor_core_tiles(const gemm_shape *shape, const device_caps *caps, anyblasFamily_t family,
                      anyblasAlgorithm_t tiles[MAX_CATALOGUE_TILES]);

/* How many the device can run at all, packed ones aside. */
int catalogue_size(const device_caps *caps);

#endif
