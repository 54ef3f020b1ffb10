/* Instructions on cores, against the fragment layouts that the PTX ISA gives. */
#include "tests/interpreter/small_kernel.h"

INTERPRETER_SUITE(interpreter_matrices);

/* Moving cores. Shared memory holds 32 rows of 8 halves, each of which is its own number. */

enum { CORES = 4, ROW_BYTES = 16 };

static uint16_t halves[CORES][WARP_THREADS][2];
static bool transposed;
static int width;

static ir_address reversed_row(const thread_code *t)
{
    const ir_value row = ir_sub(t->b, ir_u32(WARP_THREADS - 1), t->thread);
    return ir_at(ir_fma(t->b, row, ir_u32(ROW_BYTES), in_shared(t, 0)), 0);
}

static void load_cores(const thread_code *t)
{
    ir_value cores[CORES];
    for (size_t i = 0; i < CORES; i++)
        put(t, after(t->shared_word, i * sizeof *halves),
            get(t, after(t->device_word, i * sizeof *halves)));
    ir_barrier(t->b);
    ir_load_matrix(t->b, reversed_row(t), transposed, width, cores);
    for (int i = 0; i < width; i++)
        put(t, after(t->device_word, (size_t)i * sizeof *halves), cores[i]);
}

static void store_cores(const thread_code *t)
{
    ir_value cores[CORES];
    for (size_t i = 0; i < CORES; i++)
        cores[i] = get(t, after(t->device_word, i * sizeof *halves));
    ir_store_matrix(t->b, reversed_row(t), transposed, cores);
    ir_barrier(t->b);
    for (size_t i = 0; i < CORES; i++)
        put(t, after(t->device_word, i * sizeof *halves),
            get(t, after(t->shared_word, i * sizeof *halves)));
}

static small_kernel on_halves(kernel_body *body)
{
    for (int i = 0; i < CORES * WARP_THREADS * 2; i++)
        halves[i / 64][i / 2 % WARP_THREADS][i % 2] = (uint16_t)i;
    return (small_kernel){body, WARP_THREADS, sizeof halves, .memory = halves, sizeof halves};
}

static void expect_reversed_rows(kernel_body *body)
{
    const small_kernel kernel = on_halves(body);
    REQUIRE(run_small_kernel(&kernel));
    for (int i = 0; i < width * WARP_THREADS * 2; i++) {
        const int core = i / 64, lane = i / 2 % WARP_THREADS;
        const int row = lane / 4, column = lane % 4 * 2 + i % 2;
        /* A load reverses the rows and then transposes, and a store does the opposite. */
        const int reversed = WARP_THREADS - 1 - 8 * core - row;
        const int expected = !transposed          ? 8 * reversed + column
                             : body == load_cores ? 8 * (reversed + row - column) + row
                                                  : 64 * (reversed / 8) + 8 * column + reversed % 8;
        cr_assert_eq(halves[core][lane][i % 2], expected, "core %d of %d, lane %d", core, width,
                     lane);
    }
}

Test(interpreter_matrices, each_lane_names_a_row_of_a_core)
{
    for (int i = 0; i < 2; i++) {
        transposed = i;
        for (width = 1; width <= CORES; width *= 2)
            expect_reversed_rows(load_cores);
        width = CORES;
        expect_reversed_rows(store_cores);
    }
}

enum { ALL_IS_WELL, HALF_A_WARP, ROWS_OF_WORDS, NO_BARRIER };
static int flaw;

static void load_one_core(const thread_code *t)
{
    ir_value core;
    put(t, t->shared_word, t->thread);
    if (flaw != NO_BARRIER)
        ir_barrier(t->b);
    ir_if(t->b, is_below(t, flaw == HALF_A_WARP ? 16 : WARP_THREADS));
    ir_load_matrix(t->b, flaw == ROWS_OF_WORDS ? t->shared_word : ir_at(in_shared(t, 0), 0), false,
                   1, &core);
    ir_end_if(t->b);
}

Test(interpreter_matrices, loading_cores_needs_a_whole_warp_and_finished_rows)
{
    static const char *const texts[] = {
        [HALF_A_WARP] = "divergent warp",
        [ROWS_OF_WORDS] = "misaligned: 16 bytes at offset 4",
        [NO_BARRIER] = "race: it reads shared offset 4, which thread 1 wrote",
    };
    const small_kernel kernel = on_halves(load_one_core);
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
    flaw = ALL_IS_WELL;
    open_interpreter(16);
    expect_small_fault(&kernel, "partial warp");
}

/* Multiplying. Each operand of the instruction has 8 bytes a lane in memory. */

enum { MAX_OPERANDS = 16 };

static uint64_t operands[MAX_OPERANDS][WARP_THREADS];
static ir_mma_shape shape;

static void multiply(const thread_code *t)
{
    const ir_address own =
        ir_at(ir_fma_wide(t->b, t->thread, ir_u32(sizeof(uint64_t)), t->memory), 0);
    const int sums = 2 * shape.height;
    ir_value values[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const ir_type type = i < sums ? ir_sum_type(shape.type) : ir_carrier_type(shape.type);
        values[i] = ir_load(t->b, ir_bool(true), after(own, (size_t)i * sizeof *operands), type);
        values[i] = i < sums ? ir_variable(t->b, values[i]) : values[i];
    }
    ir_mma(t->b, shape, values);
    for (int i = 0; i < sums; i++)
        put(t, after(own, (size_t)i * sizeof *operands), values[i]);
}

static int a_at(int row, int k)
{
    return (row * row + 3 * k + row * k) % 11 - 5;
}

static int b_at(int k, int column)
{
    return (k * k + 5 * column + 2 * k * column) % 13 - 6;
}

/* TF32 gets low bits, which must be ignored. */
static uint64_t encoded(int x)
{
    const uint64_t bits = ir_f32((float)x).bits;
    switch (shape.type) {
    case IR_F16:
        return (bits >> 16 & 0x8000) | (ir_f32((float)x * 0x1p-112F).bits >> 13 & 0x7fff);
    case IR_BF16:
        return bits >> 16;
    case IR_TF32:
        return x == 0 ? 0 : bits | 0x1fff;
    case IR_S8:
        return (uint8_t)x;
    default:
        return ir_f64(x).bits;
    }
}

/* Integer sums start so near to the top that some wrap. */
static uint64_t encoded_sum(int x)
{
    return shape.type == IR_S8 ? (uint32_t)INT32_MAX + (uint32_t)x
                               : ir_number(ir_sum_type(shape.type), x).bits;
}

static int values_per_register(void)
{
    return MAX(1, WORD / ir_type_bytes(shape.type));
}

static void set_fragments(int lane)
{
    const int group = lane / 4, count = values_per_register();
    const int first_of_a = 2 * shape.height, first_of_b = first_of_a + shape.height * shape.depth;
    for (int i = 0; i < first_of_a; i++)
        operands[i][lane] = encoded_sum(i - lane);
    for (int i = 0; i < shape.depth * count; i++) {
        const int core = i / count, k = (4 * core + lane % 4) * count + i % count;
        const int shift = i % count * 8 * ir_type_bytes(shape.type);
        for (int half = 0; half < shape.height; half++)
            operands[first_of_a + core * shape.height + half][lane] |=
                encoded(a_at(group + 8 * half, k)) << shift;
        operands[first_of_b + core][lane] |= encoded(b_at(k, group)) << shift;
    }
}

static void expect_sums(int lane)
{
    for (int i = 0; i < 2 * shape.height; i++) {
        int sum = i - lane;
        for (int k = 0; k < 4 * shape.depth * values_per_register(); k++)
            sum += a_at(lane / 4 + i / 2 * 8, k) * b_at(k, lane % 4 * 2 + i % 2);
        cr_assert_eq(operands[i][lane], encoded_sum(sum), "%s, %d by %d cores: sum %d of lane %d",
                     ir_type_name(shape.type), shape.height, shape.depth, i, lane);
    }
}

Test(interpreter_matrices, mma_is_right_in_every_shape)
{
    static const ir_mma_shape shapes[] = {
        {IR_F16, 2, 1}, {IR_F16, 2, 2}, {IR_BF16, 2, 2}, {IR_TF32, 2, 2}, {IR_S8, 1, 1},
        {IR_S8, 2, 2},  {IR_F64, 1, 1}, {IR_F64, 2, 1},  {IR_F64, 2, 2},  {IR_F64, 2, 4},
    };
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        shape = shapes[i];
        memset(operands, 0, sizeof operands);
        for (int lane = 0; lane < WARP_THREADS; lane++)
            set_fragments(lane);
        REQUIRE(run_small_kernel(
            &(small_kernel){multiply, WARP_THREADS, .memory = operands, sizeof operands}));
        for (int lane = 0; lane < WARP_THREADS; lane++)
            expect_sums(lane);
    }
}
