/* Chooses algorithms. A choice depends on nothing but the shape, the device's caps and the
 * process's profile. */
#ifndef DISPATCH_SELECT_SELECTOR_H
#define DISPATCH_SELECT_SELECTOR_H

#include "dispatch/select/candidates.h"

/* Writes the `capacity` fastest algorithms for a shape that is not empty, fastest first, and
 * returns how many there are in all. */
int rank_algorithms(const gemm_shape *shape, const device_caps *caps, anyblasAlgorithm_t *ranked,
                    int capacity);

/* The same, whatever sizes the tiles are offered for. */
int rank_all_algorithms(const gemm_shape *shape, const device_caps *caps,
                        anyblasAlgorithm_t *ranked, int capacity);

/* The first of rank_algorithms, found without weighing most of the others. A failure writes
 * nothing. */
anyblasStatus_t choose_among(const candidate_list *list, const gemm_shape *shape,
                             const device_caps *caps, anyblasAlgorithm_t *chosen, gemm_plan *plan);

/* The same, with no list at hand. */
anyblasStatus_t choose_algorithm(const gemm_shape *shape, const device_caps *caps,
                                 anyblasAlgorithm_t *chosen);

/* Keeps the algorithm's tile, and gives it the fastest splits. False if it cannot run the shape. */
bool choose_splits(const gemm_shape *shape, const device_caps *caps, anyblasAlgorithm_t *algorithm,
                   gemm_plan *plan);

/* Fills in the fields that the selector reports, from the algorithm's plan. */
void describe_algorithm(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                        anyblasAlgorithm_t *algorithm);

#endif
