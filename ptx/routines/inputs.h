/* Reads a routine kernel's arguments: its place in the grid, its scalars and its views. */
#ifndef PTX_ROUTINES_INPUTS_H
#define PTX_ROUTINES_INPUTS_H

#include "ptx/inputs.h"
#include "ptx/routines/arguments.h"
#include "ptx/routines/number.h"

/* A 64-bit field, or element `index` of an array of them. */
#define WIDE_ARGUMENT(b, field) ir_argument(b, IR_U64, offsetof(routine_arguments, field))
#define WIDE_ARGUMENT_AT(b, array, index) \
    ir_argument(b, IR_U64, offsetof(routine_arguments, array) + (size_t)(index) * sizeof(uint64_t))

typedef struct {
    format format;
    ir_value address, step[AXES], curve[AXES];
    ir_value conjugates;
} view_reader;

/* In the whole grid, however many launches it took. */
ir_value find_block(ir_builder *b);

/* Takes the lowest digit off a block's number: its tile, of 2^bits along the axis. */
ir_value take_tile(ir_builder *b, ir_value *block, int axis, ir_value bits);

/* The base-2 logarithm of the number of slices. */
ir_value count_slice_bits(ir_builder *b);

/* For bits up to ROUTINE_THREAD_BITS. */
ir_value power_of_two(ir_builder *b, ir_value bits);

/* ALPHA or BETA, which is real if the form says so. */
number read_scalar(ir_builder *b, const kernel_spec *spec, int which);

/* One product's view. A pointer in an array is read only if `wanted`. */
view_reader find_view(ir_builder *b, const kernel_spec *spec, int which, ir_value product,
                      ir_value wanted);

/* For the one view that may be packed. */
void add_curve(ir_builder *b, const kernel_spec *spec, view_reader *view);

/* The view from this index of one axis on. That axis must then be given index 0. */
view_reader fix_index(ir_builder *b, view_reader view, int axis, ir_value index);

/* Indices have 64 bits. */
ir_address element_address(ir_builder *b, const view_reader *view, ir_value row, ir_value column);
number read_element(ir_builder *b, ir_value guard, const view_reader *view, ir_value row,
                    ir_value column);

/* It is 1 where the guard is false, or the diagonal is a unit one. The row has 32 bits. */
number read_diagonal(ir_builder *b, ir_value guard, const view_reader *view, ir_value row);

ir_value is_in_band(ir_builder *b, ir_value row, ir_value column);

#endif
