/* Tuned choices by their keys, in the order that those were first added. It has no lock. */
#ifndef DISPATCH_TUNE_CHOICE_MAP_H
#define DISPATCH_TUNE_CHOICE_MAP_H

#include "dispatch/tune/choice.h"

/* It starts zeroed. */
typedef struct {
    int count;
    int capacity; /* a power of two */
    tuned_choice *choices;
    int *slots; /* hashed, and probed in order: a choice's index plus 1, or 0 */
} choice_map;

/* Leaves it zeroed. */
void choice_map_free(choice_map *map);

/* NULL if there is none. */
const tuned_choice *choice_map_find(const choice_map *map, const gemm_shape *key);

/* Each replaces an earlier one with its key. With no memory it adds none, and returns false. */
bool choice_map_add(choice_map *map, const tuned_choice *choices, int count);

#endif
