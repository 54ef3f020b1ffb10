/* The interpreter's own rules, on kernels small enough to read. */
#include "tests/interpreter/small_kernel.h"

#include <math.h>

/* Two subgroups of 32 and a part of one. */
enum { THREADS = 72, BLOCKS = 2 };

#define POISONED UINT32_MAX

INTERPRETER_SUITE(interpreter);

static uint32_t words[THREADS];

/* A thread's word in device memory starts as its number. */
static small_kernel kernel_of(kernel_body *body)
{
    for (uint32_t i = 0; i < THREADS; i++)
        words[i] = i;
    return (small_kernel){body, THREADS, sizeof words, BLOCKS, .memory = words, sizeof words};
}

static anyblasStatus_t run(kernel_body *body)
{
    const small_kernel kernel = kernel_of(body);
    return run_small_kernel(&kernel);
}

static void expect_fault(kernel_body *body, const char *text)
{
    const small_kernel kernel = kernel_of(body);
    expect_small_fault(&kernel, text);
}

Test(interpreter, every_opcode_has_an_operation_for_each_of_its_types)
{
    for (ir_opcode opcode = 0; opcode < IR_OPCODE_COUNT; opcode++) {
        const ir_opcode_rule *rule = &ir_opcode_rules[opcode];
        const unsigned types = rule->types ? rule->types : 1U << IR_VOID;
        for (ir_type type = 0; type < IR_TYPE_COUNT; type++)
            cr_expect(!(types & 1U << type) || interpreter_knows(opcode, type),
                      "the interpreter lacks %s %s", rule->name, ir_type_name(type));
    }
    cr_expect_not(interpreter_knows(IR_DIV, IR_BOOL));
}

Test(interpreter, bad_options_are_refused)
{
    anyblasHandle_t other = NULL;
    const interpreter_options unknown = {.target = "sm_1"};
    const interpreter_options wide = {.target = "sm_80", .lanes = MAX_LANES + 1};
    EXPECT_INVALID(interpreter_create_handle(&unknown, &other), "target");
    EXPECT_INVALID(interpreter_create_handle(&wide, &other), "lanes");
}

/* Results */

/* Pedantic, because tensor cores need a subgroup of 32. */
Test(interpreter, gemm_is_right_at_any_subgroup_size)
{
    static const int sizes[] = {1, 4, 8, 16, 24, 64, MAX_LANES};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        open_interpreter(sizes[i]);
        expect_gemm(
            &(gemm_case){.pedantic = true, .m = 70, .n = 45, .k = 50, .alpha = 2, .beta = -1});
    }
}

static void square_minus_one(const thread_code *t)
{
    const ir_value x = ir_f32(1 + 0x1p-12F);
    put(t, t->device_word, ir_fma(t->b, x, x, ir_f32(-1)));
}

Test(interpreter, fma_rounds_once)
{
    REQUIRE(run(square_minus_one));
    cr_expect_eq(words[0], ir_f32(0x1p-11F + 0x1p-24F).bits);
}

static void shuffle_by_five(const thread_code *t)
{
    put(t, t->device_word, ir_shuffle_xor(t->b, t->thread, ir_u32(5)));
}

static void shuffle_apart(const thread_code *t)
{
    ir_if(t->b, is_below(t, 3));
    shuffle_by_five(t);
    ir_end_if(t->b);
}

Test(interpreter, shuffles_need_their_lanes)
{
    REQUIRE(run(shuffle_by_five));
    for (uint32_t i = 0; i < THREADS; i++)
        cr_expect_eq(words[i], i ^ 5);
    expect_fault(shuffle_apart, "divergent shuffle");
    open_interpreter(4);
    expect_fault(shuffle_by_five, "out of bounds: lane 5 of a subgroup of 4");
}

static void count_collatz_steps(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value x = ir_variable(b, t->thread);
    const ir_value steps = ir_variable(b, ir_u32(0));
    ir_loop(b);
    ir_if(b, ir_eq(b, ir_rem(b, x, ir_u32(2)), ir_u32(1)));
    ir_break_if(b, ir_eq(b, x, ir_u32(1)));
    ir_assign(b, x, ir_fma(b, x, ir_u32(3), ir_u32(1)));
    ir_else(b);
    ir_break_if(b, ir_eq(b, x, ir_u32(0)));
    ir_assign(b, x, ir_div(b, x, ir_u32(2)));
    ir_end_if(b);
    ir_increase(b, steps, ir_u32(1));
    ir_end_loop(b);
    put(t, t->device_word, steps);
}

Test(interpreter, lanes_take_their_own_branches_and_trips)
{
    REQUIRE(run(count_collatz_steps));
    for (uint32_t i = 0; i < THREADS; i++) {
        uint32_t steps = 0;
        for (uint32_t x = i; x > 1; steps++)
            x = x % 2 ? 3 * x + 1 : x / 2;
        cr_expect_eq(words[i], steps, "thread %u", i);
    }
}

/* Memory */

static void read_then_write_shared(const thread_code *t)
{
    put(t, t->device_word, get(t, t->shared_word));
    put(t, t->shared_word, t->thread);
}

Test(interpreter, each_block_finds_shared_memory_poisoned)
{
    REQUIRE(run(read_then_write_shared));
    for (int i = 0; i < THREADS; i++)
        cr_expect_eq(words[i], POISONED);
}

Test(interpreter, device_memory_is_poisoned_and_bounded)
{
    float *memory = NULL;
    float seen[3] = {0};
    REQUIRE(anyblasMalloc(handle, (void **)&memory, 2 * sizeof *memory));
    REQUIRE(anyblasDownload(handle, seen, memory, 2 * sizeof *memory));
    cr_expect(isnan(seen[0]) && isnan(seen[1]));
    EXPECT_INVALID(anyblasDownload(handle, seen, memory, sizeof seen), "allocation");
    EXPECT_INVALID(anyblasUpload(handle, memory - 1, seen, sizeof *seen), "allocation");
    EXPECT_INVALID(anyblasFree(handle, memory + 1), "allocation");
    REQUIRE(anyblasFree(handle, memory));
    EXPECT_INVALID(anyblasDownload(handle, seen, memory, sizeof *seen), "freed");
}

static void copy_low_byte_to_high_half(const thread_code *t)
{
    const ir_value byte = ir_load_narrow(t->b, is_below(t, 50), t->device_word, 1);
    const ir_value half = ir_add(t->b, byte, ir_u32(0x12340100));
    ir_store_narrow(t->b, is_below(t, 60), after(t->device_word, 2), 2, half);
}

static void load_odd_half(const thread_code *t)
{
    ir_load_narrow(t->b, ir_bool(true), ir_at(ir_add(t->b, t->memory, ir_u64(1)), 0), 2);
}

Test(interpreter, narrow_accesses_touch_only_their_bytes)
{
    REQUIRE(run(copy_low_byte_to_high_half));
    for (uint32_t i = 0; i < THREADS; i++)
        cr_expect_eq(words[i], (i < 50 ? 0x100 + i : i < 60 ? 0x100 : 0) << 16 | i);
    expect_fault(load_odd_half, "misaligned: 2 bytes");
}

Test(interpreter, events_time_a_stream)
{
    anyblasStream_t stream = NULL;
    anyblasEvent_t start = NULL, stop = NULL;
    float milliseconds = -1;
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasSetStream(handle, stream));
    REQUIRE(anyblasEventCreate(handle, &start));
    REQUIRE(anyblasEventCreate(handle, &stop));
    REQUIRE(anyblasEventRecord(handle, start));
    EXPECT_INVALID(anyblasEventElapsedTime(handle, &milliseconds, start, stop), "recorded");
    REQUIRE(anyblasEventRecord(handle, stop));
    REQUIRE(anyblasSynchronize(handle));
    REQUIRE(anyblasEventElapsedTime(handle, &milliseconds, start, stop));
    cr_expect_geq(milliseconds, 0);
    REQUIRE(anyblasEventDestroy(handle, start));
    REQUIRE(anyblasEventDestroy(handle, stop));
    REQUIRE(anyblasStreamDestroy(handle, stream));
}

/* Holds `values`, `spacing` elements apart. */
static float *spread_on_device(const float *values, size_t count, size_t spacing)
{
    float *memory = NULL;
    REQUIRE(anyblasMalloc(handle, (void **)&memory, ((count - 1) * spacing + 1) * sizeof *memory));
    for (size_t i = 0; i < count; i++)
        REQUIRE(anyblasUpload(handle, memory + i * spacing, &values[i], sizeof *memory));
    return memory;
}

static void expect_products(float *a, float *b, float *c, const float *want, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float got = 0;
        REQUIRE(anyblasDownload(handle, &got, c + i, sizeof got));
        cr_expect_eq(got, want[i], "product %zu is %g", i, got);
    }
    REQUIRE(anyblasFree(handle, a));
    REQUIRE(anyblasFree(handle, b));
    REQUIRE(anyblasFree(handle, c));
}

static const float zero = 0, one = 1;

Test(interpreter, offsets_beyond_32_bits)
{
    const int64_t lda = INT64_C(1) << 30;
    float *a = spread_on_device((float[]){1, 2, 3}, 3, (size_t)lda);
    float *b = spread_on_device((float[]){1, 1, 1}, 3, 1);
    float *c = spread_on_device(&zero, 1, 1);
    REQUIRE(
        anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 1, 1, 3, &one, a, lda, b, 3, &zero, c, 1));
    expect_products(a, b, c, (float[]){6}, 1);
}

Test(interpreter, strides_beyond_32_bits)
{
    const int64_t stride = INT64_C(1) << 31;
    float *a = spread_on_device((float[]){2, 3}, 2, (size_t)stride);
    float *b = spread_on_device((float[]){5, 7}, 2, 1);
    float *c = spread_on_device((float[]){0, 0}, 2, 1);
    REQUIRE(anyblasSgemmStridedBatched(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 1, 1, 1, &one, a, 1,
                                       stride, b, 1, 1, &zero, c, 1, 1, 2));
    expect_products(a, b, c, (float[]){10, 21}, 2);
}

static void overrun_shared(const thread_code *t)
{
    get(t, ir_at(t->shared_word.base, WORD));
}

static void overrun_device_in_last_block(const thread_code *t)
{
    const ir_value is_last = ir_eq(t->b, ir_block_index(t->b), ir_u32(BLOCKS - 1));
    ir_store(t->b, is_last, ir_at(t->device_word.base, WORD), t->thread);
}

Test(interpreter, a_fault_says_where_it_is)
{
    expect_fault(overrun_shared, "out of bounds: 4 bytes at offset 288 of 288 in shared memory");
    expect_fault(overrun_device_in_last_block,
                 "kernel small, block 1, thread 71, instruction 7 (store u32): out of bounds: "
                 "4 bytes at offset 288 of an allocation of 288");
}

/* Races. Each kernel has threads `first` and `second` meet on shared word 0. */

static int first, second;

static void read_as(const thread_code *t, ir_value guard)
{
    ir_load(t->b, guard, shared_word_of(t->b, ir_u32(0)), IR_U32);
}

static void write_as(const thread_code *t, int thread)
{
    const ir_value guard = is_thread(t, thread);
    ir_store(t->b, guard, shared_word_of(t->b, ir_u32(0)), t->thread);
}

static void write_then_read(const thread_code *t)
{
    write_as(t, first);
    read_as(t, is_thread(t, second));
}

static void write_then_write(const thread_code *t)
{
    write_as(t, first);
    write_as(t, second);
}

/* The writer's own read must not hide the other's. */
static void both_read_then_write(const thread_code *t)
{
    read_as(t, is_thread(t, first));
    read_as(t, is_thread(t, second));
    write_as(t, second);
}

static void all_with_barriers(const thread_code *t)
{
    write_as(t, first);
    ir_barrier(t->b);
    read_as(t, ir_bool(true));
    ir_barrier(t->b);
    write_as(t, second);
}

Test(interpreter, races_are_found_within_and_between_subgroups_in_either_order)
{
    static kernel_body *const bodies[] = {write_then_read, write_then_write, both_read_then_write};
    static const int pairs[][2] = {{0, 1}, {1, 0}, {3, 35}, {35, 3}, {40, 40}};
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        first = pairs[i][0];
        second = pairs[i][1];
        REQUIRE(run(all_with_barriers));
        for (int j = 0; j < COUNT_OF(bodies); j++) {
            if (first == second)
                REQUIRE(run(bodies[j]));
            else
                expect_fault(bodies[j], ": race: ");
        }
    }
}

/* Copies */

static void start_copy(const thread_code *t)
{
    ir_copy_async(t->b, is_below(t, 50), t->shared_word, t->device_word, IR_U32, 1);
}

static void copy_and_wait(const thread_code *t)
{
    start_copy(t);
    ir_copy_commit(t->b);
    ir_copy_commit(t->b);
    ir_copy_wait(t->b, 1);
    put(t, t->device_word, ir_add(t->b, get(t, t->shared_word), ir_u32(1)));
}

static void copy_and_meet(const thread_code *t)
{
    start_copy(t);
    ir_copy_commit(t->b);
    ir_barrier(t->b);
    get(t, t->shared_word);
}

static void commit_in_some_lanes(const thread_code *t)
{
    start_copy(t);
    ir_if(t->b, is_below(t, 5));
    ir_copy_commit(t->b);
    ir_end_if(t->b);
    ir_copy_wait(t->b, 0);
    get(t, t->shared_word);
}

static void wait_without_barrier(const thread_code *t)
{
    start_copy(t);
    ir_copy_commit(t->b);
    ir_copy_wait(t->b, 0);
    read_as(t, is_thread(t, 1));
}

Test(interpreter, a_copy_lands_at_its_own_threads_wait)
{
    REQUIRE(run(copy_and_wait));
    for (uint32_t i = 0; i < THREADS; i++)
        cr_expect_eq(words[i], i < 50 ? i + BLOCKS : 1);
    expect_fault(copy_and_meet, "began to fill");
    expect_fault(commit_in_some_lanes, "which thread 5 began to fill");
    expect_fault(wait_without_barrier, "which thread 0 wrote");
}

Test(interpreter, a_copy_that_is_never_awaited_ends_with_its_block)
{
    REQUIRE(run(start_copy));
}

static void copy_nothing_from_odd_address(const thread_code *t)
{
    const ir_address from = ir_at(ir_add(t->b, t->memory, ir_u64(2)), 0);
    ir_copy_async(t->b, is_below(t, 0), t->shared_word, from, IR_U32, 1);
}

Test(interpreter, a_copy_is_aligned_even_where_its_guard_is_false)
{
    expect_fault(copy_nothing_from_odd_address, "(copy_async u32): misaligned");
}

/* Barriers, which threads from `first` on miss */

static void leave_early(const thread_code *t)
{
    ir_if(t->b, is_below(t, first));
    ir_barrier(t->b);
    ir_end_if(t->b);
}

static void take_another_barrier(const thread_code *t)
{
    ir_if(t->b, is_below(t, first));
    ir_barrier(t->b);
    ir_else(t->b);
    ir_barrier(t->b);
    ir_end_if(t->b);
}

Test(interpreter, every_thread_must_reach_the_same_barrier)
{
    first = 40;
    expect_fault(leave_early, "thread 40, instruction 7 (barrier): divergent barrier");
    first = 64;
    expect_fault(take_another_barrier, "divergent barrier: others wait at instruction 7");
    expect_fault(leave_early, "deadlock: threads 0 to 63 wait at instruction 7 (barrier); "
                              "threads 64 to 71 have ended");
}
