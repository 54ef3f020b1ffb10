/* What operations are written with. An opcode needs one function, and a row in its file's table.
 *
 * A result may be written in every lane, padding included: a lane that is inactive where a value
 * is defined stays so while the value is in scope. Any other effect is for active lanes alone. */
#ifndef TESTS_INTERPRETER_OPERATIONS_H
#define TESTS_INTERPRETER_OPERATIONS_H

#include "tests/interpreter/faults.h"
#include "tests/interpreter/lanes.h"
#include "tests/interpreter/mbarrier.h"
#include "tests/interpreter/ordering.h"
#include "tests/interpreter/shared_memory.h"

#include <string.h>

typedef struct {
    ir_opcode opcode;
    unsigned types;
    operation *run;
} operation_row;

#define TYPE(type) (1U << (type))
#define EVERY_TYPE (~0U)

/* Each ends with a row that has no function. */
extern const operation_row arithmetic_operations[], value_operations[], control_operations[],
    memory_operations[], copy_operations[], barrier_operations[], matrix_operations[],
    mbarrier_operations[], tma_operations[], warpgroup_operations[], cooperative_operations[];

/* Defines an operation that calls `in_lane` for each active lane, until one is not done. */
#define IN_EACH_LANE(name, in_lane)                                           \
    static step_outcome name(subgroup *g, const step *s)                      \
    {                                                                         \
        step_outcome outcome = STEP_DONE;                                     \
        for (int lane = 0; lane < g->threads && outcome == STEP_DONE; lane++) \
            if (is_active(g, lane))                                           \
                outcome = in_lane(g, s, lane);                                \
        return outcome;                                                       \
    }

/* NULL if there is none. */
operation *find_operation(ir_opcode opcode, ir_type type);

/* Each `require` reports a fault if it gives false. */
bool require_grid_awaited(const subgroup *g, int lane);
bool require_alignment(const subgroup *g, int lane, device_address address, int bytes);

/* Checks one lane's access to `bytes` bytes of device memory, a power of two up to 256, and returns
 * them. After reporting a fault, it returns NULL. */
unsigned char *device_access(subgroup *g, int lane, device_address address, int bytes);

enum { WGMMA_FIRST_SUM = 3 }; /* among its operands */

/* Runs a step that names a register of some wgmma, unless that is in flight. */
operation run_beside_wgmma;

/* For the end of a subgroup. Cluster barriers do not wait for those that have left. */
void land_all_copies(subgroup *g);
void leave_cluster(subgroup *g);

/* For the end of a block. */
bool require_warpgroups_agreed(const thread_block *block);

#endif
