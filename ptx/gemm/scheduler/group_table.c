#include "ptx/gemm/scheduler/group_table.h"

#include "ptx/gemm/inputs.h"
#include "ptx/gemm/scheduler/groups.h"
#include "ptx/kinds.h"

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)spec, (void)limits;
    return (kernel_footprint){GROUP_TABLE_THREADS, GROUP_TABLE_THREADS * WORD_BYTES, 64,
                              .saves_registers = false};
}

/* An argument's place must be a constant, so one thread of each warp writes a run of them. */
static void write_rows(ir_builder *b, const kernel_spec *spec)
{
    enum { BYTES = ROWS_PER_WRITE * sizeof(listed_group), RUN_BYTES = WARP * CHUNK_BYTES };
    (void)spec;
    admit_next_kernel(b);
    const ir_value to = ir_argument(b, IR_U64, offsetof(table_rows, to));
    const ir_value bytes = ir_argument(b, IR_U32, offsetof(table_rows, bytes));
    await_inputs(b);
    for (int run = 0; run < BYTES; run += RUN_BYTES) {
        ir_if(b, ir_eq(b, ir_thread_index(b), ir_u32(run / CHUNK_BYTES)));
        for (int at = run; at < MIN(run + RUN_BYTES, BYTES); at += CHUNK_BYTES) {
            ir_value words[MAX_CHUNK_VALUES];
            for (int i = 0; i < MAX_CHUNK_VALUES; i++)
                words[i] = ir_argument(b, IR_U32,
                                       offsetof(table_rows, rows) + (size_t)(at + i * WORD_BYTES));
            ir_store_vector(b, ir_lt(b, ir_u32(at), bytes), ir_at(to, at), MAX_CHUNK_VALUES, words);
        }
        ir_end_if(b);
    }
}

static ir_value has_bit(ir_builder *b, ir_value bits, int bit)
{
    return ir_ne(b, ir_and(b, bits, ir_u32(1 << bit)), ir_u32(0));
}

/* Clears `is_sound` if the value is negative, or needs more than 32 bits. */
static ir_value load_size(ir_builder *b, int list, ir_value group, ir_value *is_sound)
{
    const ir_value is_wide = has_bit(b, ARGUMENT(b, IR_U32, wide_lists), list);
    const ir_value bytes = ir_select(b, is_wide, ir_u32(sizeof(int64_t)), ir_u32(sizeof(int32_t)));
    const ir_value address = ir_fma_wide(b, group, bytes, ARGUMENT_AT(b, IR_U64, size_lists, list));
    const ir_value low = ir_load(b, ir_bool(true), ir_at(address, 0), IR_U32);
    const ir_value high = ir_load(b, is_wide, ir_at(address, WORD_BYTES), IR_U32);
    const ir_value excess = ir_select(b, is_wide, high, ir_shift_right(b, low, ir_u32(31)));
    *is_sound = ir_and(b, *is_sound, ir_eq(b, excess, ir_u32(0)));
    return low;
}

/* Returns its tiles: none, if it is to be left out. */
static ir_value load_sizes(ir_builder *b, const kernel_spec *spec, ir_value group,
                           ir_value sizes[GROUP_SIZES])
{
    enum { K = SIDES, FIRST_LD };
    ir_value is_sound = ir_bool(true), tiles = ir_u32(1);
    for (int list = 0; list < GROUP_SIZES; list++)
        sizes[list] = load_size(b, list, group, &is_sound);
    for (int list = 0; list < GROUP_SIZES; list++) {
        const int which = list - FIRST_LD;
        const int run = which >= MATRIX_C                         ? SIDE_A
                        : which >= 0 && spec->side[which].k_major ? K
                                                                  : which;
        const ir_value is_wrong = list < FIRST_LD ? ir_lt(b, ir_u32(MAX_LISTED_SIZE), sizes[list])
                                                  : ir_lt(b, sizes[list], sizes[run]);
        is_sound = ir_and(b, is_sound, ir_not(b, is_wrong));
    }
    for (int side = 0; side < SIDES; side++)
        tiles = ir_mul(b, tiles, count_tiles_in(b, sizes[side], ir_u32(spec->side[side].block)));
    return ir_select(b, is_sound, tiles, ir_u32(0));
}

static void store_scalars(ir_builder *b, ir_value row, ir_value group)
{
    for (int which = 0; which < SCALARS; which++) {
        const ir_value given = ARGUMENT_OF(b, IR_U64, common.scalar, which, [0]);
        const ir_value is_listed = has_bit(b, ARGUMENT(b, IR_U32, listed_scalars), which);
        const ir_value slot = ir_fma_wide(b, group, ir_u32(sizeof(uint64_t)), given);
        const ir_value pointer = ir_load(b, is_listed, ir_at(slot, 0), IR_U64);
        const int offset = (int)offsetof(listed_group, scalar) + which * (int)sizeof(uint64_t);
        ir_store(b, ir_bool(true), ir_at(row, offset), ir_select(b, is_listed, pointer, given));
    }
}

static void store_row(ir_builder *b, const kernel_spec *spec, ir_value group, ir_value first_tile)
{
    const ir_value row = find_group_row(b, group), always = ir_bool(true);
    ir_value sizes[GROUP_SIZES];
    const ir_value tiles = load_sizes(b, spec, group, sizes);
    store_scalars(b, row, group);
    ir_store(b, always, ir_at(row, offsetof(listed_group, first_tile)), first_tile);
    ir_store(b, always, ir_at(row, offsetof(listed_group, first_product)), group);
    for (int i = 0; i < GROUP_SIZES; i++)
        ir_store(b, always, ir_at(row, (int)offsetof(listed_group, extent) + i * WORD_BYTES),
                 sizes[i]);
    ir_increase(b, first_tile, tiles);
}

static ir_value find_count(ir_builder *b, ir_value thread)
{
    return ir_fma(b, thread, ir_u32(WORD_BYTES), ir_shared_base(b));
}

/* In one block. A thread counts the tiles of a run of groups, and adds up the runs before its own.
 */
static void gather_rows(ir_builder *b, const kernel_spec *spec)
{
    const ir_value one = ir_u32(1), thread = ir_thread_index(b),
                   groups = ARGUMENT(b, IR_U32, batch);
    const ir_value each = divide_up(b, groups, ir_u32(GROUP_TABLE_THREADS));
    const ir_value first = ir_mul(b, thread, each), end = ir_min(b, ir_add(b, first, each), groups);
    const ir_value tiles = ir_variable(b, ir_u32(0)), first_tile = ir_variable(b, ir_u32(0));
    admit_next_kernel(b);
    await_inputs(b);
    ir_range loop = ir_for(b, first, end, one);
    ir_value sizes[GROUP_SIZES];
    ir_increase(b, tiles, load_sizes(b, spec, loop.index, sizes));
    ir_end_for(b, loop);
    ir_store(b, ir_bool(true), ir_at(find_count(b, thread), 0), tiles);
    ir_barrier(b);

    loop = ir_for(b, ir_u32(0), thread, one);
    ir_increase(b, first_tile,
                ir_load(b, ir_bool(true), ir_at(find_count(b, loop.index), 0), IR_U32));
    ir_end_for(b, loop);
    loop = ir_for(b, first, end, one);
    store_row(b, spec, loop.index, first_tile);
    ir_end_for(b, loop);
    const ir_value is_last = ir_eq(b, thread, ir_u32(GROUP_TABLE_THREADS - 1));
    ir_store(b, is_last, ir_at(find_group_row(b, groups), offsetof(listed_group, first_tile)),
             first_tile);
}

const kind_row write_groups_kind = {
    .name = "write_groups",
    .describe = describe_helper_kernel,
    .measure = measure,
    .generate = write_rows,
};

const kind_row gather_groups_kind = {
    .name = "gather_groups",
    .describe = describe_helper_kernel,
    .measure = measure,
    .generate = gather_rows,
};
