/* Tensor maps and copies. */
#include "tests/interpreter/small_kernel.h"

INTERPRETER_SUITE(interpreter_tma);

/* A box has a word for each thread. */
enum { RUNS = 8, RUN_WORDS = 32, THREADS = RUNS * RUN_WORDS, BOX_BYTES = THREADS * WORD };
enum { WIDTH = 37, PITCH = 40, HEIGHT = 10, LAYERS = 2 };

static struct {
    uint32_t box[THREADS];
    uint32_t tensor[LAYERS][HEIGHT][PITCH];
} memory;

static const tma_layout usual = {.address = BOX_BYTES,
                                 .type = IR_F32,
                                 .size = {WIDTH, HEIGHT, LAYERS},
                                 .stride = {sizeof **memory.tensor, sizeof *memory.tensor},
                                 .run_bytes = 128,
                                 .box_runs = RUNS};

static struct corner {
    int x, y, z;
} corner;

static int flaw;

static uint32_t first_value(int x, int y, int z)
{
    return (uint32_t)(10000 * (z + 1) + 100 * y + x);
}

static small_kernel kernel_of(kernel_body *body)
{
    for (int i = 0; i < LAYERS * HEIGHT * PITCH; i++) {
        const int x = i % PITCH, y = i / PITCH % HEIGHT, z = i / PITCH / HEIGHT;
        memory.tensor[z][y][x] = first_value(x, y, z);
    }
    return (small_kernel){body, THREADS, 3 * BOX_BYTES, .memory = &memory, sizeof memory, &usual};
}

static ir_tma_box box_at_corner(void)
{
    return (ir_tma_box){MAP_ARGUMENT, ir_u32(corner.x), ir_u32(corner.y), .z = ir_u32(corner.z)};
}

static bool is_inside(int x, int y, int z)
{
    return x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT && z >= 0 && z < LAYERS;
}

static int swizzled_word(int column, int run)
{
    return run * RUN_WORDS + (column ^ run * 4);
}

Test(interpreter_tma, a_layout_that_the_driver_refuses_is_refused)
{
    device *dev = interpreter_device(handle);
    _Alignas(64) unsigned char map[2 * IR_TMA_MAP_BYTES];
    static const char *const words[] = {"type",   "address", "size", "size", "stride",
                                        "stride", "stride",  "box",  "box"};
    tma_layout bad[COUNT_OF(words)];
    for (int i = 0; i < COUNT_OF(words); i++)
        bad[i] = usual;
    bad[0].type = IR_BOOL;
    bad[1].address += 8;
    bad[2].size[2] = 0;
    bad[3].size[0] = (INT64_C(1) << 32) + 1;
    bad[4].stride[0] += 8;
    bad[5].stride[1] = INT64_C(1) << 40;
    bad[6].stride[1] = -16;
    bad[7].box_runs = 0;
    bad[8].box_runs = 257;
    for (int i = 0; i < COUNT_OF(words); i++)
        EXPECT_INVALID(dev->backend->encode_tma_map(dev, &bad[i], map), words[i]);
    EXPECT_INVALID(dev->backend->encode_tma_map(dev, &usual, map + 32), "aligned");
    REQUIRE(dev->backend->encode_tma_map(dev, &usual, map));
}

/* Loads */

enum {
    NO_WAIT = 1,
    TOO_FEW_BYTES,
    TOO_MANY_BYTES,
    NEVER_AWAITED,
    STILL_IN_USE,
    BOX_MISALIGNED,
    BOX_BEYOND_SHARED,
    X_MISALIGNED,
    NO_MAP,
    MASK_TOO_WIDE,
    BEFORE_AWAIT_GRID,
};

static ir_value make_mbarrier(const thread_code *t)
{
    const ir_value mbarrier = in_shared(t, 2 * BOX_BYTES);
    ir_if(t->b, is_thread(t, 0));
    ir_tma_prefetch(t->b, flaw == NO_MAP ? 0 : MAP_ARGUMENT);
    ir_mbarrier_init(t->b, mbarrier, 1);
    ir_end_if(t->b);
    ir_cluster_barrier(t->b);
    return mbarrier;
}

/* The bytes come before they are expected, by the thread that the others wait for. */
static void load_box(const thread_code *t)
{
    const ir_value mbarrier = make_mbarrier(t);
    const int offset = flaw == BOX_MISALIGNED ? 128 : flaw == BOX_BEYOND_SHARED ? 3 * BOX_BYTES : 0;
    const ir_address to = ir_at(in_shared(t, offset), 0);
    const ir_value is_leader = is_thread(t, 0);
    ir_tma_box from = box_at_corner();
    from.x = flaw == X_MISALIGNED ? ir_u32(2) : from.x;
    ir_load(t->b, ir_bool(flaw == STILL_IN_USE), t->shared_word, IR_U32);
    if (flaw == TOO_FEW_BYTES)
        ir_mbarrier_expect(t->b, is_leader, mbarrier, 0);
    ir_tma_load(t->b, is_leader, to, mbarrier, from, ir_u32(flaw == MASK_TOO_WIDE ? 3 : 0));
    ir_mbarrier_expect(t->b, is_leader, mbarrier, BOX_BYTES + 16 * (flaw == TOO_MANY_BYTES));
    if (flaw == BEFORE_AWAIT_GRID)
        ir_await_grid(t->b);
    if (flaw == NEVER_AWAITED)
        return;
    if (flaw == NO_WAIT)
        ir_barrier(t->b);
    else
        ir_mbarrier_wait(t->b, mbarrier, ir_u32(0));
    put(t, t->device_word, get(t, t->shared_word));
}

static void expect_loaded_box(void)
{
    for (int i = 0; i < THREADS; i++) {
        const int x = corner.x + i % RUN_WORDS, y = corner.y + i / RUN_WORDS;
        cr_assert_eq(memory.box[swizzled_word(i % RUN_WORDS, i / RUN_WORDS)],
                     is_inside(x, y, corner.z) ? first_value(x, y, corner.z) : 0, "at %d, %d, %d",
                     x, y, corner.z);
    }
}

Test(interpreter_tma, a_load_swizzles_and_fills_with_zeros)
{
    static const struct corner corners[] = {{4, 1, 1},  {32, 5, 0}, {-8, -3, 1},
                                            {40, 0, 0}, {0, 0, 2},  {0, 0, -1}};
    const small_kernel kernel = kernel_of(load_box);
    for (int i = 0; i < COUNT_OF(corners); i++) {
        corner = corners[i];
        REQUIRE(run_small_kernel(&kernel));
        expect_loaded_box();
    }
}

Test(interpreter_tma, tf32_is_rounded_as_it_is_loaded)
{
    small_kernel kernel = kernel_of(load_box);
    tma_layout rounding = usual;
    rounding.type = IR_TF32;
    kernel.tensor = &rounding;
    memory.tensor[0][0][0] = 0x3f800fff;
    memory.tensor[0][0][1] = 0x3f801001;
    REQUIRE(run_small_kernel(&kernel));
    cr_expect_eq(memory.box[0], 0x3f800000);
    cr_expect_eq(memory.box[1], 0x3f802000);
}

Test(interpreter_tma, a_load_lands_with_its_phase)
{
    static const char *const texts[] = {
        [NO_WAIT] = "which a load in phase 0 of the mbarrier at offset 2048 began to fill",
        [TOO_FEW_BYTES] = "whose phase 0 may not have ended",
        [TOO_MANY_BYTES] = "whose phase 0 lacks 0 arrivals and 16 bytes",
        [NEVER_AWAITED] = "early exit: the block ends, and has not waited for a load in phase 0",
        [STILL_IN_USE] = "race: it writes shared offset 4, which thread 1 read",
        [BOX_MISALIGNED] = "misaligned: a box at shared offset 128",
        [BOX_BEYOND_SHARED] = "out of bounds: 128 bytes at offset 3072",
        [X_MISALIGNED] = "misaligned: a box that starts 8 bytes along x",
        [NO_MAP] = "bad tensor map",
        [MASK_TOO_WIDE] = "out of bounds: mask 0x3 in a cluster of 1",
        [BEFORE_AWAIT_GRID] = "(tma_load): early access",
    };
    const small_kernel kernel = kernel_of(load_box);
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
}

/* The first block of a pair loads for both, and the second reports. */

enum { OTHER_STILL_READS = 1, OTHER_LEFT_OUT };

static void load_for_both(const thread_code *t)
{
    const ir_value mbarrier = make_mbarrier(t);
    const ir_value is_first = ir_eq(t->b, ir_block_index(t->b), ir_u32(0));
    const ir_value is_second = ir_not(t->b, is_first), is_leader = is_thread(t, 0);
    const ir_address to = ir_at(in_shared(t, 0), 0);
    if (flaw == OTHER_STILL_READS)
        ir_load(t->b, is_second, t->shared_word, IR_U32);
    ir_mbarrier_expect(t->b, is_leader, mbarrier, BOX_BYTES);
    ir_tma_load(t->b, ir_and(t->b, is_first, is_leader), to, mbarrier, box_at_corner(),
                ir_u32(flaw == OTHER_LEFT_OUT ? 1 : 3));
    ir_mbarrier_wait(t->b, mbarrier, ir_u32(0));
    ir_store(t->b, is_second, t->device_word, get(t, t->shared_word));
}

Test(interpreter_tma, a_multicast_fills_and_signals_each_block)
{
    static const char *const texts[] = {
        [OTHER_STILL_READS] = "race: it writes shared offset 896 of block 1",
        [OTHER_LEFT_OUT] =
            "in block 0, threads 0 to 255 have ended; in block 1, threads 0 to 255 wait",
    };
    small_kernel kernel = kernel_of(load_for_both);
    kernel.blocks = 2;
    kernel.cluster_blocks = 2;
    REQUIRE(run_small_kernel(&kernel));
    expect_loaded_box();
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
}

/* Stores */

enum {
    NO_FENCE = 1,
    FENCE_IN_ONE_LANE,
    FENCE_AFTER_BARRIER,
    NO_BARRIER_BEFORE,
    NO_COMMIT,
    WAIT_TOO_WEAK,
    NO_BARRIER_AFTER,
    EXIT_WITHOUT_WAIT,
    NEGATIVE_CORNER,
};

static void publish_box(const thread_code *t)
{
    put(t, t->shared_word, t->thread);
    if (flaw == FENCE_AFTER_BARRIER)
        ir_barrier(t->b);
    ir_if(t->b, is_below(t, flaw == NO_FENCE ? 0 : flaw == FENCE_IN_ONE_LANE ? 1 : THREADS));
    ir_async_fence(t->b);
    ir_end_if(t->b);
    if (flaw != FENCE_AFTER_BARRIER && flaw != NO_BARRIER_BEFORE)
        ir_barrier(t->b);
}

static void store_box(const thread_code *t)
{
    const ir_address from = ir_at(in_shared(t, 0), 0);
    ir_tma_box to = box_at_corner();
    to.y = flaw == NEGATIVE_CORNER ? ir_u32(-1) : to.y;
    publish_box(t);
    ir_tma_store(t->b, is_thread(t, 0), to, from);
    if (flaw != NO_COMMIT)
        ir_tma_commit(t->b);
    if (flaw == EXIT_WITHOUT_WAIT)
        return;
    ir_tma_commit(t->b);
    ir_tma_wait(t->b, flaw == WAIT_TOO_WEAK ? 2 : 1);
    if (flaw != NO_BARRIER_AFTER)
        ir_barrier(t->b);
    put(t, t->shared_word, t->thread);
}

static void expect_stored_box(void)
{
    for (int i = 0; i < LAYERS * HEIGHT * PITCH; i++) {
        const int x = i % PITCH, y = i / PITCH % HEIGHT, z = i / PITCH / HEIGHT;
        const int column = x - corner.x, run = y - corner.y;
        const bool is_stored = is_inside(x, y, z) && z == corner.z && column >= 0 &&
                               column < RUN_WORDS && run >= 0 && run < RUNS;
        cr_assert_eq(memory.tensor[z][y][x],
                     is_stored ? (uint32_t)swizzled_word(column, run) : first_value(x, y, z),
                     "at %d, %d, %d", x, y, z);
    }
}

Test(interpreter_tma, a_store_unswizzles_and_clips)
{
    static const struct corner corners[] = {{4, 1, 1}, {32, 5, 0}, {40, 0, 0}, {0, 0, 2}};
    for (int i = 0; i < COUNT_OF(corners); i++) {
        const small_kernel kernel = kernel_of(store_box);
        corner = corners[i];
        REQUIRE(run_small_kernel(&kernel));
        expect_stored_box();
    }
}

Test(interpreter_tma, a_store_reads_fenced_bytes_until_its_wait)
{
    static const char *const texts[] = {
        [NO_FENCE] = "missing fence: it reads shared offset 0, which thread 0 wrote",
        [FENCE_IN_ONE_LANE] = "missing fence: it reads shared offset 4, which thread 1 wrote",
        [FENCE_AFTER_BARRIER] = "with no barrier since its async_fence",
        [NO_BARRIER_BEFORE] = "race: it reads shared offset 4, which thread 1 wrote",
        [NO_COMMIT] = "which thread 0 began to read",
        [WAIT_TOO_WEAK] = "which thread 0 began to read",
        [NO_BARRIER_AFTER] = ": race: ",
        [EXIT_WITHOUT_WAIT] = "(tma_store) is still reading shared memory",
        [NEGATIVE_CORNER] = "out of bounds: only a load may start before the tensor",
    };
    const small_kernel kernel = kernel_of(store_box);
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
}

Test(interpreter_tma, a_tensor_must_lie_in_its_allocation)
{
    tma_layout too_deep = usual;
    too_deep.size[2]++;
    corner.z = LAYERS;
    small_kernel kernel = kernel_of(load_box);
    kernel.tensor = &too_deep;
    expect_small_fault(&kernel, "(tma_load): out of bounds");
    kernel.body = store_box;
    expect_small_fault(&kernel, "(tma_store): out of bounds");
}
