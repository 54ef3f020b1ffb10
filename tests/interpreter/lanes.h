/* The lanes of the registers that a step names. */
#ifndef TESTS_INTERPRETER_LANES_H
#define TESTS_INTERPRETER_LANES_H

#include "tests/interpreter/state.h"

static inline void *operand_lanes(const subgroup *g, const step *s, int i)
{
    return g->registers + s->operands[i];
}

static inline void *result_lanes(const subgroup *g, const step *s, int i)
{
    return g->registers + s->results[i];
}

static inline uint32_t word_of(const subgroup *g, const step *s, int operand, int lane)
{
    return ((const uint32_t *)operand_lanes(g, s, operand))[lane];
}

static inline ir_type operand_type(const subgroup *g, const step *s, int i)
{
    return ir_operands(&g->block->code->kernel, s->in)[i].type;
}

/* The mask changes nothing, but tells the compiler that its vector loops need no tail. */
static inline int padded_lanes(const subgroup *g)
{
    return g->padded_lanes & -LANE_PADDING;
}

/* For any type, given its size. */
static inline uint64_t get_lane(const void *lanes, int lane, int bytes)
{
    return bytes == sizeof(uint64_t) ? ((const uint64_t *)lanes)[lane]
                                     : ((const uint32_t *)lanes)[lane];
}

static inline void set_lane(void *lanes, int lane, int bytes, uint64_t bits)
{
    if (bytes == sizeof(uint64_t))
        ((uint64_t *)lanes)[lane] = bits;
    else
        ((uint32_t *)lanes)[lane] = (uint32_t)bits;
}

static inline void broadcast(const subgroup *g, void *lanes, int bytes, uint64_t bits)
{
    for (int lane = 0, count = padded_lanes(g); lane < count; lane++)
        set_lane(lanes, lane, bytes, bits);
}

#endif
