/* A kernel made ready to run: each instruction has its function, and each value its register. */
#ifndef TESTS_INTERPRETER_STEP_H
#define TESTS_INTERPRETER_STEP_H

#include "base/buffer.h"
#include "tests/interpreter/options.h"

typedef struct subgroup subgroup;
typedef struct step step;

typedef enum {
    STEP_DONE,
    STEP_BLOCKED, /* it is tried again once the other subgroups have had a turn */
    STEP_FAULTED,
} step_outcome;

/* Executes one instruction for all lanes of a subgroup. */
typedef step_outcome operation(subgroup *g, const step *s);

struct step {
    operation *run;
    operation *unchecked; /* what run_beside_wgmma runs */
    const ir_instruction *in;
    /* Registers, as byte offsets into a subgroup's file. No result shares an operand's. */
    const uint32_t *operands, *results;
    /* For if, else and loop, the step that closes it. For break_if and end_loop, their loop. */
    uint32_t partner;
};

typedef struct {
    uint32_t place;
    int lane_bytes;
    uint64_t bits;
} constant_register;

typedef struct {
    ir_kernel kernel;
    step *steps; /* one for each instruction */
    int lanes;
    int padded_lanes; /* what a register holds: a multiple of LANE_PADDING */
    int64_t max_loop_steps;
    truncation truncation;
    bool awaits_grid, uses_warpgroups;

    uint32_t *operand_places, *value_places;
    buffer constants; /* of constant_register */
    uint32_t register_bytes;
} program;

enum { LANE_PADDING = 8 };

/* A lane of a register is a uint64_t, or else a uint32_t with the value in its low bits. */
static inline int lane_bytes(ir_type type)
{
    return ir_type_bytes(type) == sizeof(uint64_t) ? sizeof(uint64_t) : sizeof(uint32_t);
}

#endif
