/* A value's register is reused after its last use, which keeps a subgroup's file in the cache. */
#include "tests/interpreter/registers.h"
#include "base/numeric.h"
#include "tests/support/memory.h"

#include <stdlib.h>

typedef enum { NARROW, WIDE, MATRIX, REGISTER_SIZES } register_size;

static register_size size_of(ir_type type)
{
    if (type == IR_SUMS || IR_FACTORS & 1 << type)
        return MATRIX;
    return lane_bytes(type) == sizeof(uint64_t) ? WIDE : NARROW;
}

/* Lists of values are linked by id, and end at 0. */
typedef struct {
    uint32_t first_step, last_step;
    register_size size;
    uint32_t next;
} lifetime;

/* A value from before a loop is needed on every trip, and so until the loop ends. */
static uint32_t needed_until(const step *steps, uint32_t defined, uint32_t used,
                             const uint32_t *open_loops, int depth)
{
    for (int i = 0; i < depth; i++)
        if (open_loops[i] > defined)
            return steps[open_loops[i]].partner;
    return used;
}

static lifetime *find_lifetimes(const program *code)
{
    lifetime *values = host_array(code->kernel.value_count, sizeof *values);
    uint32_t open_loops[IR_MAX_DEPTH] = {0};
    int depth = 0;
    for (uint32_t i = 0; i < code->kernel.instruction_count; i++) {
        const ir_instruction *in = code->steps[i].in;
        if (in->opcode == IR_LOOP)
            open_loops[depth++] = i;
        depth -= in->opcode == IR_END_LOOP;
        for (int j = 0; j < in->operand_count; j++) {
            lifetime *used = &values[ir_operands(&code->kernel, in)[j].id];
            used->last_step = needed_until(code->steps, used->first_step, i, open_loops, depth);
        }
        for (int j = 0; j < ir_result_count(in); j++)
            values[in->result + (uint32_t)j] = (lifetime){i, i, size_of(ir_result_type(in)), 0};
    }
    return values;
}

static void push(uint32_t *list, lifetime *values, uint32_t id)
{
    values[id].next = *list;
    *list = id;
}

static uint32_t pop(uint32_t *list, const lifetime *values)
{
    const uint32_t id = *list;
    *list = values[id].next;
    return id;
}

static uint32_t new_register(program *code, int bytes)
{
    const uint32_t place = code->register_bytes;
    code->register_bytes += (uint32_t)(code->padded_lanes * bytes);
    return place;
}

/* A matrix is not divided among lanes: it has a word for each element. */
static int bytes_per_lane(const program *code, ir_type type)
{
    const ir_matrix_shape *shape = &code->kernel.signature.matrix;
    const int elements = MAX(shape->m, shape->n) * MAX(shape->k, MIN(shape->m, shape->n));
    return size_of(type) == MATRIX ? CEIL_DIV(elements, code->padded_lanes) * (int)sizeof(uint32_t)
                                   : lane_bytes(type);
}

static void place_values(program *code)
{
    lifetime *values = find_lifetimes(code);
    uint32_t *dying_at = host_array(code->kernel.instruction_count, sizeof *dying_at);
    uint32_t dead[REGISTER_SIZES] = {0}; /* values whose registers are free */
    for (uint32_t i = 0; i < code->kernel.instruction_count; i++) {
        const ir_instruction *in = code->steps[i].in;
        for (uint32_t id = in->result; id < in->result + (uint32_t)ir_result_count(in); id++) {
            uint32_t *spare = &dead[values[id].size];
            code->value_places[id] =
                *spare ? code->value_places[pop(spare, values)]
                       : new_register(code, bytes_per_lane(code, ir_result_type(in)));
            push(&dying_at[values[id].last_step], values, id);
        }
        while (dying_at[i]) {
            const uint32_t id = pop(&dying_at[i], values);
            push(&dead[values[id].size], values, id);
        }
    }
    free(dying_at);
    free(values);
}

static uint32_t place_constant(program *code, ir_value x)
{
    constant_register wanted = {.lane_bytes = lane_bytes(x.type), .bits = x.bits};
    const constant_register *known = (const void *)code->constants.data;
    for (size_t i = 0; i < code->constants.size / sizeof *known; i++)
        if (known[i].bits == wanted.bits && known[i].lane_bytes == wanted.lane_bytes)
            return known[i].place;
    wanted.place = new_register(code, wanted.lane_bytes);
    buffer_append(&code->constants, &wanted, sizeof wanted);
    return wanted.place;
}

void assign_registers(program *code)
{
    place_values(code);
    for (step *s = code->steps; s < code->steps + code->kernel.instruction_count; s++) {
        const ir_value *x = ir_operands(&code->kernel, s->in);
        uint32_t *places = code->operand_places + s->in->first_operand;
        for (int i = 0; i < s->in->operand_count; i++)
            places[i] =
                ir_is_constant(x[i]) ? place_constant(code, x[i]) : code->value_places[x[i].id];
        s->operands = places;
        s->results = code->value_places + s->in->result;
    }
}
