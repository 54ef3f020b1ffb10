/* The rows of ir.h's table for cooperative matrices: values that a whole subgroup holds, in a
 * layout that only the driver knows. All those of one kernel have its signature's `matrix` shape.
 * Every lane must be active, and give the same address. */
#ifndef PTX_IR_COOPERATIVE_OPCODES_H
#define PTX_IR_COOPERATIVE_OPCODES_H

#define IR_COOPERATIVE_OPCODES(X)                                                               \
    /* Reads shared memory at the address + `offset`, in runs that are `source_offset` bytes    \
     * apart. They lie along k if `variant` is 1. */                                            \
    X(IR_COOPERATIVE_LOAD, "cooperative_load", "T", "w", IR_FACTORS, IR_COOPERATIVE)            \
    /* Makes sums of zero, which `multiply` changes in place: sums += rows * columns^T. */      \
    X(IR_COOPERATIVE_CLEAR, "cooperative_clear", "T", "", 1 << IR_SUMS, IR_COOPERATIVE)         \
    X(IR_COOPERATIVE_MULTIPLY, "cooperative_multiply", "", "Trc", 1 << IR_SUMS, IR_COOPERATIVE) \
    /* Writes shared memory, in columns that are `source_offset` bytes apart. */                \
    X(IR_COOPERATIVE_STORE, "cooperative_store", "", "wT", 1 << IR_SUMS, IR_COOPERATIVE)

#endif
