/* What the threads of a warp work out, or signal, together. */
#include "tests/interpreter/small_kernel.h"

INTERPRETER_SUITE(interpreter_collectives);

enum { THREADS = 128, TEAM = 64, MBARRIER = THREADS * WORD };

static uint32_t words[THREADS];
static int flaw;

static small_kernel kernel_of(kernel_body *body)
{
    return (small_kernel){body, THREADS, 2 * MBARRIER, .memory = words, .bytes = sizeof words};
}

/* Half of these have the top bit set. */
static uint32_t scattered(int thread)
{
    return (uint32_t)(thread + 1) * 0x9e3779b9U;
}

static void scatter_words(void)
{
    for (int i = 0; i < THREADS; i++)
        words[i] = scattered(i);
}

static void take_greatest(const thread_code *t)
{
    const ir_value x = get(t, t->device_word);
    ir_if(t->b, is_below(t, THREADS - flaw));
    put(t, t->device_word, ir_subgroup_max(t->b, x));
    ir_end_if(t->b);
}

Test(interpreter_collectives, the_greatest_is_unsigned_and_of_one_whole_warp)
{
    const small_kernel kernel = kernel_of(take_greatest);
    scatter_words();
    REQUIRE(run_small_kernel(&kernel));
    for (int i = 0; i < THREADS; i++) {
        uint32_t most = 0;
        for (int lane = 0; lane < WARP_THREADS; lane++)
            most = MAX(most, scattered(i ^ lane));
        cr_expect_eq(words[i], most);
    }
    flaw = 1;
    expect_small_fault(&kernel, "divergent warp");
}

static void vote(const thread_code *t)
{
    const ir_value says_yes = ir_or(t->b, is_thread(t, 0), is_thread(t, TEAM - 1));
    put(t, t->device_word, ir_select(t->b, ir_subgroup_any(t->b, says_yes), ir_u32(1), ir_u32(2)));
}

Test(interpreter_collectives, a_vote_reaches_its_own_warp)
{
    const small_kernel kernel = kernel_of(vote);
    REQUIRE(run_small_kernel(&kernel));
    for (int i = 0; i < THREADS; i++)
        cr_expect_eq(words[i], i < TEAM ? 1 : 2);
}

/* The first team fills its shared words and signals. The second waits, and reads them. */

enum { NO_WAIT = 1, SIGNAL_FIRST, ONE_WARP_SIGNALS };

static void hand_over(const thread_code *t, kernel_body *fill, kernel_body *signal, int arrivals)
{
    ir_if(t->b, is_thread(t, 0));
    ir_mbarrier_init(t->b, in_shared(t, MBARRIER), arrivals);
    ir_end_if(t->b);
    ir_barrier(t->b);
    ir_if(t->b, is_below(t, flaw == ONE_WARP_SIGNALS ? WARP_THREADS : TEAM));
    (flaw == SIGNAL_FIRST ? signal : fill)(t);
    (flaw == SIGNAL_FIRST ? fill : signal)(t);
    ir_else(t->b);
    if (flaw != NO_WAIT)
        ir_mbarrier_wait(t->b, in_shared(t, MBARRIER), ir_u32(0));
    put(t, t->device_word, get(t, shared_word_of(t->b, ir_xor(t->b, t->thread, ir_u32(TEAM)))));
    ir_end_if(t->b);
    ir_barrier(t->b);
}

static void expect_hand_over(kernel_body *body)
{
    static const char *const texts[] = {
        [NO_WAIT] = ": race: ", [SIGNAL_FIRST] = ": race: ", [ONE_WARP_SIGNALS] = ": deadlock: "};
    const small_kernel kernel = kernel_of(body);
    scatter_words();
    REQUIRE(run_small_kernel(&kernel));
    for (int i = TEAM; i < THREADS; i++)
        cr_expect_eq(words[i], scattered(i - TEAM));
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
}

static void store_word(const thread_code *t)
{
    put(t, t->shared_word, get(t, t->device_word));
}

static void arrive_locally(const thread_code *t)
{
    ir_local_arrive(t->b, ir_bool(true), in_shared(t, MBARRIER));
}

static void store_and_arrive(const thread_code *t)
{
    hand_over(t, store_word, arrive_locally, TEAM);
}

Test(interpreter_collectives, a_local_arrival_publishes_what_its_thread_stored)
{
    expect_hand_over(store_and_arrive);
}

static void copy_word(const thread_code *t)
{
    ir_copy_async(t->b, ir_bool(true), t->shared_word, t->device_word, IR_U32, 1);
}

static void arrive_after_copies(const thread_code *t)
{
    ir_copy_arrive(t->b, in_shared(t, MBARRIER));
}

static void copy_and_arrive(const thread_code *t)
{
    hand_over(t, copy_word, arrive_after_copies, TEAM);
}

Test(interpreter_collectives, an_arrival_publishes_the_copies_before_it)
{
    expect_hand_over(copy_and_arrive);
}
