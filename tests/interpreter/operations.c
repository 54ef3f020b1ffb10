#include "tests/interpreter/operations.h"

#include "base/numeric.h"

operation *find_operation(ir_opcode opcode, ir_type type)
{
    static const operation_row *const tables[] = {
        arithmetic_operations, value_operations,     memory_operations,      control_operations,
        copy_operations,       barrier_operations,   matrix_operations,      mbarrier_operations,
        tma_operations,        warpgroup_operations, cooperative_operations,
    };
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const operation_row *row = tables[i]; row->run; row++)
            if (row->opcode == opcode && row->types & TYPE(type))
                return row->run;
    return NULL;
}
