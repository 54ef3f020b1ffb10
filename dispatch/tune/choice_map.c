#include "dispatch/tune/choice_map.h"

#include <stdlib.h>

enum { LEAST_CAPACITY = 16, MOST_CAPACITY = 1 << 24, SLOTS_PER_CHOICE = 2 };

void choice_map_free(choice_map *map)
{
    free(map->choices);
    free(map->slots);
    *map = (choice_map){0};
}

/* The key's slot, or the empty one where it would go. */
static int *find_slot(const choice_map *map, const gemm_shape *key)
{
    const uint64_t mask = (uint64_t)map->capacity * SLOTS_PER_CHOICE - 1;
    for (uint64_t at = hash_shape(key);; at++) {
        int *slot = &map->slots[at & mask];
        if (*slot == 0 || memcmp(&map->choices[*slot - 1].key, key, sizeof *key) == 0)
            return slot;
    }
}

const tuned_choice *choice_map_find(const choice_map *map, const gemm_shape *key)
{
    const int found = map->count > 0 ? *find_slot(map, key) : 0;
    return found ? &map->choices[found - 1] : NULL;
}

static bool make_room(choice_map *map, int needed)
{
    if (needed <= map->capacity || needed > MOST_CAPACITY)
        return needed <= map->capacity;
    int capacity = LEAST_CAPACITY;
    while (capacity < needed)
        capacity *= 2;
    tuned_choice *choices = realloc(map->choices, (size_t)capacity * sizeof *choices);
    if (!choices)
        return false;
    map->choices = choices;
    int *slots = calloc((size_t)capacity * SLOTS_PER_CHOICE, sizeof *slots);
    if (!slots)
        return false;
    free(map->slots);
    map->slots = slots;
    map->capacity = capacity;
    for (int i = 0; i < map->count; i++)
        *find_slot(map, &choices[i].key) = i + 1;
    return true;
}

bool choice_map_add(choice_map *map, const tuned_choice *choices, int count)
{
    if (!make_room(map, map->count + count))
        return false;
    for (int i = 0; i < count; i++) {
        int *slot = find_slot(map, &choices[i].key);
        if (*slot == 0)
            *slot = ++map->count;
        map->choices[*slot - 1] = choices[i];
    }
    return true;
}
