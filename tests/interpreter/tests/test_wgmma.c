/* wgmma and set_registers. */
#include "tests/interpreter/small_kernel.h"

INTERPRETER_SUITE(interpreter_warpgroups);

/* B has more than 64 rows, so that its leading offset matters. The two offsets are unusual. */
enum { THREADS = 128, M = 64, N = 80, SUMS = N / 2, DEPTH_BYTES = 32, A_CORES = 4 };
enum { STRIDE = 2048, LEADING = 5120, B_OFFSET = 10 * STRIDE, SHARED_BYTES = 2 * B_OFFSET };

static struct {
    unsigned char shared[SHARED_BYTES];
    uint32_t sums[SUMS][THREADS];
    unsigned char cores[A_CORES][THREADS][WORD];
} memory;

static ir_type type = IR_BF16;
static int variant;
static bool accumulates;

enum {
    NO_ASYNC_FENCE = 1,
    NO_BARRIER_BEFORE,
    NO_WGMMA_FENCE,
    SUM_SET_AFTER_FENCE,
    NO_COMMIT,
    WAIT_TOO_WEAK,
    WRITE_BEFORE_WAIT,
    NO_BARRIER_AFTER,
    EXIT_WITHOUT_WAIT,
    OTHER_SWIZZLE,
    BEYOND_SHARED,
    DESCRIPTOR_BY_LANE,
    DESCRIPTOR_BY_WARP,
};
static int flaw;

static void fill_shared(const thread_code *t)
{
    for (size_t offset = 0; offset < SHARED_BYTES; offset += THREADS * WORD)
        put(t, after(t->shared_word, offset), get(t, after(t->device_word, offset)));
    if (flaw != NO_ASYNC_FENCE)
        ir_async_fence(t->b);
    if (flaw != NO_BARRIER_BEFORE)
        ir_barrier(t->b);
}

static ir_value descriptor(const thread_code *t, int offset)
{
    const int sharers = flaw == DESCRIPTOR_BY_LANE ? 16 : flaw == DESCRIPTOR_BY_WARP ? 64 : THREADS;
    const uint64_t swizzle = flaw == OTHER_SWIZZLE ? 3 : 1;
    const uint64_t layout =
        (uint64_t)LEADING / 16 << 16 | (uint64_t)STRIDE / 16 << 32 | swizzle << 62;
    ir_value chunk = ir_div(t->b, in_shared(t, offset), ir_u32(16));
    chunk = ir_fma(t->b, ir_div(t->b, t->thread, ir_u32(sharers)), ir_u32(2), chunk);
    return ir_or(t->b, ir_resize(t->b, IR_U64, chunk), ir_u64((int64_t)layout));
}

static void start_product(const thread_code *t, ir_value *operands)
{
    const ir_value one = ir_number(ir_sum_type(type), 1);
    const size_t cores = SHARED_BYTES + sizeof memory.sums;
    for (size_t i = 0; i < A_CORES; i++)
        operands[3 + SUMS + i] = get(t, after(t->device_word, cores + i * sizeof *memory.cores));
    operands[0] = variant & IR_A_IN_REGISTERS ? ir_u64(0) : descriptor(t, 0);
    operands[1] = descriptor(t, flaw == BEYOND_SHARED ? B_OFFSET + STRIDE : B_OFFSET);
    operands[2] = ir_bool(accumulates);
    for (int i = 0; i < SUMS; i++)
        operands[3 + i] = ir_variable(t->b, one);
    if (flaw != NO_WGMMA_FENCE)
        ir_wgmma_fence(t->b);
    if (flaw == SUM_SET_AFTER_FENCE)
        ir_assign(t->b, operands[3 + 5], one);
    ir_wgmma(t->b, type, variant, 3 + SUMS + (variant & IR_A_IN_REGISTERS ? A_CORES : 0), operands);
    if (flaw != NO_COMMIT)
        ir_wgmma_commit(t->b);
    ir_wgmma_commit(t->b);
}

static void multiply(const thread_code *t)
{
    ir_value operands[3 + SUMS + A_CORES];
    fill_shared(t);
    start_product(t, operands);
    if (flaw == EXIT_WITHOUT_WAIT)
        return;
    if (flaw == WRITE_BEFORE_WAIT) {
        ir_barrier(t->b);
        put(t, t->shared_word, t->thread);
    }
    ir_wgmma_wait(t->b, flaw == WAIT_TOO_WEAK ? 2 : 1);
    for (size_t i = 0; i < SUMS; i++)
        put(t, after(t->device_word, SHARED_BYTES + i * sizeof *memory.sums), operands[3 + i]);
    if (flaw != NO_BARRIER_AFTER)
        ir_barrier(t->b);
    put(t, after(t->shared_word, B_OFFSET), t->thread);
}

static const small_kernel product = {multiply, THREADS, SHARED_BYTES, .memory = &memory,
                                     sizeof memory};

static int value_at(int side, int row, int k)
{
    return (row * (row + side) + k * (k + row + 3 * side)) % 5 - 2;
}

static uint32_t encoded(int x)
{
    static const uint32_t halves[] = {0xc000, 0xbc00, 0, 0x3c00, 0x4000};
    const uint32_t bits = (uint32_t)ir_f32((float)x).bits;
    return type == IR_F16    ? halves[x + 2]
           : type == IR_BF16 ? bits >> 16
           : type == IR_S8   ? (uint32_t)x
                             : bits;
}

static void place_operand(int side, int rows, int offset)
{
    const int bytes = ir_type_bytes(type), depth = DEPTH_BYTES / bytes;
    for (int i = 0; i < rows * depth; i++) {
        const int row = i / depth, k = i % depth;
        const int at = variant & side
                           ? row / 64 * LEADING + row % 64 * 2 + k / 8 * STRIDE + k % 8 * 128
                           : row / 8 * STRIDE + row % 8 * 128 + k * bytes;
        const uint32_t bits = encoded(value_at(side, row, k));
        memcpy(memory.shared + offset + (at ^ at / 128 % 8 * 16), &bits, (size_t)bytes);
    }
}

static void place_cores(void)
{
    const int bytes = ir_type_bytes(type), depth = DEPTH_BYTES / bytes;
    for (int i = 0; i < M * depth; i++) {
        const int row = i / depth, x = i % depth * bytes;
        const int thread = row / 16 * WARP_THREADS + row % 8 * 4 + x % 16 / WORD;
        const uint32_t bits = encoded(value_at(IR_TRANSPOSED_A, row, i % depth));
        memcpy(&memory.cores[x / 16 * 2 + row / 8 % 2][thread][x % WORD], &bits, (size_t)bytes);
    }
}

static void expect_product(void)
{
    memset(&memory, 0xff, sizeof memory);
    if (variant & IR_A_IN_REGISTERS)
        place_cores();
    else
        place_operand(IR_TRANSPOSED_A, M, 0);
    place_operand(IR_TRANSPOSED_B, N, B_OFFSET);
    REQUIRE(run_small_kernel(&product));
    for (int at = 0; at < SUMS * THREADS; at++) {
        const int i = at / THREADS, thread = at % THREADS, lane = thread % WARP_THREADS;
        const int row = thread / WARP_THREADS * 16 + i / 2 % 2 * 8 + lane / 4;
        const int column = i / 4 * 8 + lane % 4 * 2 + i % 2;
        int sum = accumulates;
        for (int k = 0; k < DEPTH_BYTES / ir_type_bytes(type); k++)
            sum += value_at(IR_TRANSPOSED_A, row, k) * value_at(IR_TRANSPOSED_B, column, k);
        cr_assert_eq(memory.sums[i][thread], ir_number(ir_sum_type(type), sum).bits,
                     "%s, variant %d: at %d, %d", ir_type_name(type), variant, row, column);
    }
}

Test(interpreter_warpgroups, wgmma_is_right_in_every_type_and_layout)
{
    static const ir_type types[] = {IR_F16, IR_BF16, IR_TF32, IR_S8};
    for (int i = 0; i < COUNT_OF(types); i++) {
        type = types[i];
        for (variant = 0; variant < (ir_type_bytes(type) == 2 ? 4 : 1); variant++) {
            accumulates = (i + variant) % 2;
            expect_product();
        }
        variant = IR_A_IN_REGISTERS;
        expect_product();
    }
}

Test(interpreter_warpgroups, sums_and_operands_are_in_use_until_the_wait)
{
    static const char *const texts[] = {
        [NO_ASYNC_FENCE] = "with no async_fence since",
        [NO_BARRIER_BEFORE] = "(wgmma bf16): race: it reads shared offset 0",
        [NO_WGMMA_FENCE] = "missing fence: operand 3 was used",
        [SUM_SET_AFTER_FENCE] = "missing fence: operand 8 was used",
        [NO_COMMIT] = "(store f32): race: it uses a register of a wgmma",
        [WAIT_TOO_WEAK] = "(store f32): race: it uses a register of a wgmma",
        [WRITE_BEFORE_WAIT] = "which several of threads 0 to 31 began to read",
        [NO_BARRIER_AFTER] = "which several of threads 96 to 127 read",
        [EXIT_WITHOUT_WAIT] = "(wgmma) is still reading shared memory",
        [OTHER_SWIZZLE] = "bad descriptor: 0xc",
        [BEYOND_SHARED] = "out of bounds: 16 bytes at offset",
        [DESCRIPTOR_BY_LANE] = "divergent warp: operand 0 differs",
        [DESCRIPTOR_BY_WARP] = "divergent warpgroup",
    };
    expect_faults_from_flaws(&product, &flaw, texts, COUNT_OF(texts));
}

/* The first of three warpgroups gives up registers for the others. Each starts with 168. */

enum { TOO_GREEDY = 1, NOT_IN_EIGHTS, LOWERED_UPWARDS, PART_OF_A_GROUP };

static void move_registers(const thread_code *t)
{
    ir_if(t->b, is_below(t, THREADS));
    ir_set_registers(t->b, flaw == NOT_IN_EIGHTS ? 36 : flaw == LOWERED_UPWARDS ? 176 : 40, false);
    ir_else(t->b);
    ir_if(t->b, is_below(t, 3 * THREADS - (flaw == PART_OF_A_GROUP ? WARP_THREADS : 0)));
    ir_set_registers(t->b, flaw == TOO_GREEDY ? 240 : 232, true);
    ir_end_if(t->b);
    ir_end_if(t->b);
}

Test(interpreter_warpgroups, registers_are_only_moved)
{
    static const char *const texts[] = {
        [TOO_GREEDY] = "deadlock",
        [NOT_IN_EIGHTS] = "bad register count: 36",
        [LOWERED_UPWARDS] = "bad register count: 176",
        [PART_OF_A_GROUP] = "thread 352, instruction 13 (end_if): divergent warpgroup",
    };
    small_kernel kernel = {move_registers, 3 * THREADS, .memory = &memory, sizeof memory};
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
    flaw = 0;
    kernel.threads = THREADS / 2;
    expect_small_fault(&kernel, "divergent warpgroup: the block lacks the rest of it");
}
