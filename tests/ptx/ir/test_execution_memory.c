/* Loads, stores, copies and shuffles. */
#include "tests/support/ir_harness.h"

/* Copies move 16 bytes at each width in turn, and so fill at most slots 0 to 5. */
static int copied_slots(ir_type type)
{
    return ir_type_bytes(type) == sizeof(uint64_t) ? 4 : 6;
}

static void copy_at_each_width(const thread_code *t, ir_value load_guard, ir_address from,
                               ir_value store_guard, ir_address to)
{
    const int bytes = ir_type_bytes(t->type);
    for (int width = 1, at = 0; width * bytes <= 16; width *= 2) {
        for (const int end = at + 16; at < end; at += width * bytes) {
            ir_value values[IR_MAX_WIDTH];
            ir_load_vector(t->b, load_guard, ir_at(from.base, from.offset + at), t->type, width,
                           values);
            ir_store_vector(t->b, store_guard, ir_at(to.base, to.offset + at), width, values);
        }
    }
}

/* Loads are guarded by the thread's bit 1, and stores by its bit 2. */
static uint64_t guarded_copy_of(int row, int slot)
{
    return row & 2 ? (row & 1 ? input[row][slot] : 0) : UNTOUCHED;
}

static void device_copies(const thread_code *t)
{
    const ir_value loads = has_bit(t, 1);
    const ir_value stores = has_bit(t, 2);
    /* A null address would fault if the guard were ignored. The offsets are negative. */
    const ir_value row_end = ir_add(t->b, t->input_row, ir_u64(ROW_BYTES));
    const ir_value from = ir_select(t->b, loads, row_end, ir_u64(ROW_BYTES));
    copy_at_each_width(t, loads, ir_at(from, -ROW_BYTES), stores, ir_at(t->output_row, 0));
    put_slot(t, 6, ir_load(t->b, ir_bool(false), ir_at(from, -ROW_BYTES), t->type));
    ir_store(t->b, ir_bool(false), slot_at(t->output_row, 7), t->thread);
}

Test(ir_execution, device_memory_is_touched_only_under_a_true_guard)
{
    fill_input_with_distinct_words();
    for (ir_type type = IR_U32; type <= last_number_type(); type++) {
        run_body(device_copies, type);
        for (int row = 0; row < ALL_THREADS; row++) {
            for (int slot = 0; slot < copied_slots(type); slot++)
                expect_slot(row, slot, IR_U64, guarded_copy_of(row, slot));
            expect_slot(row, 6, type, 0);
            expect_slot(row, 7, IR_U64, UNTOUCHED);
        }
    }
}

static void narrow_loads(const thread_code *t)
{
    const ir_value guard = has_bit(t, 1);
    const ir_value row = ir_select(t->b, guard, t->input_row, ir_u64(ROW_BYTES));
    const ir_value odd = ir_add(t->b, row, ir_u64(7));
    for (int i = 0; i < 8; i++)
        put_slot(t, i, ir_load_narrow(t->b, guard, ir_at(odd, i - 7), 1));
    for (int i = 0; i < 4; i++)
        put_slot(t, 8 + i, ir_load_narrow(t->b, guard, ir_at(row, 2 * i), 2));
}

Test(ir_execution, narrow_loads_are_zero_extended)
{
    for (uint64_t row = 0; row < ALL_THREADS; row++)
        input[row][0] = UINT64_C(0x9e3779b97f4a7c15) * row;
    run_body(narrow_loads, IR_VOID);
    for (int row = 0; row < ALL_THREADS; row++) {
        const uint64_t bytes = row & 1 ? input[row][0] : 0;
        for (int i = 0; i < 8; i++)
            expect_slot(row, i, IR_U32, bytes >> 8 * i & 0xff);
        for (int i = 0; i < 4; i++)
            expect_slot(row, 8 + i, IR_U32, bytes >> 16 * i & 0xffff);
    }
}

/* Slot 0's first word is shared by two threads of a block, and its second by two blocks. */
static void narrow_stores(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value start = ir_argument(b, IR_U64, offsetof(arguments, output));
    const ir_value row = ir_fma(b, t->block, ir_u32(THREADS), t->thread);
    const ir_value x = ir_add(b, row, ir_u32(0x12348000));
    const ir_value beside = ir_fma_wide(b, ir_xor(b, row, ir_u32(1)), ir_u32(ROW_BYTES), start);
    const ir_value far = ir_fma_wide(b, ir_xor(b, row, ir_u32(THREADS)), ir_u32(ROW_BYTES), start);
    ir_store_narrow(b, ir_bool(true), ir_at(t->output_row, 0), 2, x);
    ir_store_narrow(b, ir_bool(true), ir_at(beside, 2), 2, x);
    ir_store_narrow(b, ir_bool(true), ir_at(far, 4), 2, x);
    ir_store_narrow(b, has_bit(t, 1), ir_at(t->output_row, 6), 2, ir_u32(0x5678fedc));
}

Test(ir_execution, narrow_stores_leave_their_neighbours_alone)
{
    run_body(narrow_stores, IR_VOID);
    for (uint64_t row = 0; row < ALL_THREADS; row++) {
        const uint64_t guarded = row & 1 ? 0xfedc : UNTOUCHED >> 48;
        const uint64_t writers = (row ^ THREADS) << 32 | (row ^ 1) << 16 | row;
        expect_slot((int)row, 0, IR_U64, guarded << 48 | UINT64_C(0x800080008000) | writers);
        expect_slot((int)row, 1, IR_U64, UNTOUCHED);
    }
}

/* Every thread has the same guard and the same address, which tempts a compiler to load first and
 * select afterwards. */
static void uniform_guarded_loads(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value never = ir_eq(b, ir_argument(b, IR_U32, offsetof(arguments, last)), ir_u32(0));
    const ir_value unmapped = ir_argument(b, IR_U64, offsetof(arguments, wide));
    put_slot(t, 0, ir_load(b, never, ir_at(unmapped, 0), IR_U32));

    const ir_value x = ir_variable(b, ir_u32(5));
    ir_if(b, never);
    ir_assign(b, x, ir_load(b, ir_bool(true), ir_at(unmapped, 16), IR_U32));
    ir_end_if(b);
    put_slot(t, 1, x);
    put_slot(t, 2, ir_load_narrow(b, never, ir_at(unmapped, 33), 1));
}

static void expect_no_loads(kernel_body body)
{
    run_body(body, IR_VOID);
    expect_slot(0, 0, IR_U32, 0);
    expect_slot(0, 1, IR_U32, 5);
    expect_slot(0, 2, IR_U32, 0);
}

Test(ir_execution, a_load_that_no_thread_wants_is_not_made)
{
    expect_no_loads(uniform_guarded_loads);
}

static void guarded_loads_of_first_thread(const thread_code *t)
{
    ir_if(t->b, ir_eq(t->b, t->thread, ir_u32(0)));
    uniform_guarded_loads(t);
    ir_end_if(t->b);
}

/* In these two, a compiler knows the thread's index, so nothing computed from it varies. */
Test(ir_execution, a_load_that_a_chosen_thread_does_not_want_is_not_made)
{
    expect_no_loads(guarded_loads_of_first_thread);
}

Test(ir_execution, a_load_that_the_only_thread_does_not_want_is_not_made)
{
    block_threads = 1;
    expect_no_loads(uniform_guarded_loads);
}

static int mirror_of(int row)
{
    return row ^ (THREADS - 1);
}

/* Waits for the block, then writes the shared row of the thread at the block's other end. */
static void put_mirrored_shared_row(const thread_code *t, ir_value guard)
{
    ir_barrier(t->b);
    const ir_value row = shared_row(t, ir_sub(t->b, ir_u32(THREADS - 1), t->thread));
    copy_at_each_width(t, guard, ir_at(row, 0), ir_bool(true), ir_at(t->output_row, 0));
}

static void shared_copies(const thread_code *t)
{
    const ir_value row = shared_row(t, t->thread);
    /* Written as another type than it is read: shared memory has none. */
    for (int slot = 0; slot < SLOTS; slot++)
        ir_store(t->b, ir_bool(true), slot_at(row, slot), ir_u64((int64_t)UNTOUCHED));
    copy_at_each_width(t, ir_bool(true), ir_at(t->input_row, 0), has_bit(t, 2), ir_at(row, 0));
    put_mirrored_shared_row(t, has_bit(t, 1));
}

Test(ir_execution, shared_memory_passes_between_threads_at_a_barrier)
{
    fill_input_with_distinct_words();
    for (ir_type type = IR_U32; type <= last_number_type(); type++) {
        run_body(shared_copies, type);
        for (int row = 0; row < ALL_THREADS; row++) {
            const int writer = mirror_of(row);
            for (int slot = 0; slot < copied_slots(type); slot++) {
                const uint64_t stored = writer & 2 ? input[writer][slot] : UNTOUCHED;
                expect_slot(row, slot, IR_U64, row & 1 ? stored : 0);
            }
        }
    }
}

static void async_copies(const thread_code *t)
{
    const ir_value row = shared_row(t, t->thread);
    const ir_value guard = has_bit(t, 1);
    const int bytes = ir_type_bytes(t->type);
    ir_prefetch(t->b, guard, t->input_row); /* which must change nothing */
    for (int width = 1, at = 0; width * bytes <= 16; width *= 2) {
        for (const int end = at + 16; at < end; at += width * bytes)
            ir_copy_async(t->b, guard, ir_at(row, at), ir_at(t->input_row, at), t->type, width);
        ir_copy_commit(t->b);
    }
    ir_copy_commit(t->b); /* an empty group, so that only it may be left */
    ir_copy_wait(t->b, 1);
    put_mirrored_shared_row(t, ir_bool(true));
}

Test(ir_execution, async_copies_bring_data_or_zeros)
{
    if (!(default_device->caps.limits.features & IR_ASYNC_COPY))
        cr_skip_test("the device has no asynchronous copies");
    fill_input_with_distinct_words();
    for (ir_type type = IR_U32; type <= last_number_type(); type++) {
        run_body(async_copies, type);
        for (int row = 0; row < ALL_THREADS; row++)
            for (int slot = 0; slot < copied_slots(type); slot++)
                expect_slot(row, slot, IR_U64, row & 1 ? 0 : input[mirror_of(row)][slot]);
    }
}

/* No subgroup has fewer than four lanes. */
static void shuffles(const thread_code *t)
{
    const ir_value x = get_slot(t, 0);
    for (int mask = 0; mask < 4; mask++)
        put_slot(t, mask, ir_shuffle_xor(t->b, x, ir_u32(mask)));
}

Test(ir_execution, shuffles_swap_lanes)
{
    static const ir_type words[] = {IR_U32, IR_F32};
    fill_input_with_distinct_words();
    for (int i = 0; i < COUNT_OF(words); i++) {
        run_body(shuffles, words[i]);
        for (int row = 0; row < ALL_THREADS; row++)
            for (int mask = 0; mask < 4; mask++)
                expect_slot(row, mask, words[i], input[row ^ mask][0]);
    }
}

void note_memory_opcodes(bool is_used[IR_OPCODE_COUNT])
{
    note_opcodes(narrow_loads, IR_U32, is_used);
    note_opcodes(narrow_stores, IR_U32, is_used);
    note_opcodes(async_copies, IR_U32, is_used);
    note_opcodes(shuffles, IR_U32, is_used);
}
