/* Teams, clusters and mbarriers. Each kernel is right until it is given a flaw. */
#include "tests/interpreter/small_kernel.h"

INTERPRETER_SUITE(interpreter_clusters);

enum { THREADS = 128, TEAM = 64, MBARRIERS = THREADS * WORD, MBARRIER_BYTES = 8 };

static uint32_t words[THREADS];
static int flaw;

static small_kernel kernel_of(kernel_body *body, int cluster_blocks)
{
    return (small_kernel){body,           THREADS, 2 * MBARRIERS, .blocks = 4,
                          cluster_blocks, words,   sizeof words};
}

static void add_count_and_first_thread(const thread_code *t)
{
    const ir_value first = ir_first_lane(t->b, t->thread);
    put(t, t->device_word, ir_add(t->b, first, ir_block_count(t->b)));
}

Test(interpreter_clusters, a_grid_is_whole_clusters)
{
    small_kernel kernel = kernel_of(add_count_and_first_thread, 2);
    REQUIRE(run_small_kernel(&kernel));
    for (uint32_t i = 0; i < THREADS; i++)
        cr_expect_eq(words[i], i / WARP_THREADS * WARP_THREADS + kernel.blocks);
    kernel.blocks = 3;
    expect_small_fault(&kernel, "cannot run 3 blocks");
}

/* Teams */

enum { OTHER_TEAMS_WORD = 1, SAME_NUMBER, NUMBER_ZERO, NUMBER_BY_LANE, TOO_MANY, PART_OF_A_WARP };

static void swap_within_teams(const thread_code *t)
{
    const ir_value team = ir_div(t->b, t->thread, ir_u32(flaw == NUMBER_BY_LANE ? 16 : TEAM));
    const ir_value number = ir_add(t->b, team, ir_u32(flaw != NUMBER_ZERO));
    const int threads = flaw == TOO_MANY ? THREADS : flaw == PART_OF_A_WARP ? TEAM - 1 : TEAM;
    put(t, t->shared_word, t->thread);
    ir_team_barrier(t->b, flaw == SAME_NUMBER ? ir_u32(1) : number, threads);
    const ir_value other =
        ir_xor(t->b, t->thread, ir_u32(flaw == OTHER_TEAMS_WORD ? TEAM : TEAM - 1));
    put(t, t->device_word, get(t, shared_word_of(t->b, other)));
}

static void disagree_on_the_count(const thread_code *t)
{
    ir_if(t->b, is_below(t, WARP_THREADS));
    ir_team_barrier(t->b, ir_u32(1), TEAM);
    ir_else(t->b);
    ir_team_barrier(t->b, ir_u32(1), THREADS);
    ir_end_if(t->b);
}

Test(interpreter_clusters, a_team_barrier_orders_its_own_team)
{
    static const char *const texts[] = {
        [OTHER_TEAMS_WORD] = ": race: it ",
        [SAME_NUMBER] = "race: another team may still be at barrier 1",
        [NUMBER_ZERO] = "bad barrier: number 0",
        [NUMBER_BY_LANE] = "divergent warp: operand 0 differs",
        [TOO_MANY] = "deadlock: threads 0 to 127 wait",
        [PART_OF_A_WARP] = "bad barrier: number 1, for 63 threads",
    };
    small_kernel kernel = kernel_of(swap_within_teams, 1);
    REQUIRE(run_small_kernel(&kernel));
    for (uint32_t i = 0; i < THREADS; i++)
        cr_expect_eq(words[i], i ^ (TEAM - 1));
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
    kernel.body = disagree_on_the_count;
    expect_small_fault(&kernel, "divergent barrier: others wait for 64 threads");
}

/* One mbarrier says that the first warp has written, and the other that the second has read. */

enum {
    NO_INIT = 1,
    INIT_TWICE,
    INIT_UNPUBLISHED,
    NO_ARRIVALS,
    MISALIGNED,
    OVERWRITTEN,
    NO_WAIT_TO_READ,
    NO_WAIT_TO_WRITE,
    STALE_PARITY,
    NOT_A_PARITY,
    EVERY_LANE_ARRIVES,
    BYTES_NEVER_COME,
    ARRIVAL_TOO_MANY,
};
enum { ROUNDS = 3 };

static void make_mbarriers(const thread_code *t, ir_value full, ir_value empty)
{
    ir_if(t->b, is_below(t, flaw == NO_INIT ? 0 : flaw == INIT_TWICE ? 2 : 1));
    ir_mbarrier_init(t->b, full, flaw != NO_ARRIVALS);
    ir_mbarrier_init(t->b, empty, 1);
    ir_end_if(t->b);
    if (flaw != INIT_UNPUBLISHED)
        ir_barrier(t->b);
    ir_store(t->b, ir_bool(flaw == OVERWRITTEN), ir_at(full, WORD), t->thread);
}

static void write_round(const thread_code *t, int round, ir_value full, ir_value empty)
{
    if (flaw != NO_WAIT_TO_WRITE)
        ir_mbarrier_wait(t->b, empty, ir_u32(flaw == NOT_A_PARITY ? 2 : (round + 1) % 2));
    put(t, t->shared_word, ir_add(t->b, t->thread, ir_u32(100 * round)));
    const bool expects_bytes = flaw == BYTES_NEVER_COME || flaw == ARRIVAL_TOO_MANY;
    const bool has_company = flaw == EVERY_LANE_ARRIVES || flaw == ARRIVAL_TOO_MANY;
    ir_mbarrier_expect(t->b, is_below(t, has_company ? WARP_THREADS : 1), full, 16 * expects_bytes);
}

static void read_round(const thread_code *t, int round, ir_value full, ir_value empty)
{
    if (flaw != NO_WAIT_TO_READ)
        ir_mbarrier_wait(t->b, full, ir_u32(flaw == STALE_PARITY ? 0 : round % 2));
    const ir_value other = ir_sub(t->b, ir_u32(TEAM - 1), t->thread);
    put(t, t->device_word, get(t, shared_word_of(t->b, other)));
    ir_mbarrier_arrive(t->b, is_thread(t, WARP_THREADS), empty, ir_u32(0));
}

static void hand_over(const thread_code *t)
{
    const ir_value full = in_shared(t, MBARRIERS);
    const ir_value empty = in_shared(t, MBARRIERS + MBARRIER_BYTES + WORD * (flaw == MISALIGNED));
    const ir_value warp = ir_div(t->b, t->thread, ir_u32(WARP_THREADS));
    make_mbarriers(t, full, empty);
    for (int i = 0; i < 2; i++) {
        ir_if(t->b, ir_eq(t->b, warp, ir_u32(i)));
        for (int round = 0; round < ROUNDS; round++)
            (i == 0 ? write_round : read_round)(t, round, full, empty);
        ir_end_if(t->b);
    }
}

Test(interpreter_clusters, an_mbarrier_orders_one_phase_at_a_time)
{
    static const char *const texts[] = {
        [NO_INIT] = "bad mbarrier: block 0 has none at offset 520",
        [INIT_TWICE] = "bad mbarrier: there is one at offset 512 already",
        [INIT_UNPUBLISHED] = "race: block 0 made the mbarrier at offset 520, with no barrier",
        [NO_ARRIVALS] = "bad mbarrier: it cannot count 0 arrivals",
        [MISALIGNED] = "misaligned: 8 bytes at offset 524",
        [OVERWRITTEN] = "bad mbarrier: it writes shared offset 516, which holds one",
        [NO_WAIT_TO_READ] = "race: it reads shared offset",
        [NO_WAIT_TO_WRITE] = "whose phase 0 may not have ended",
        [STALE_PARITY] = ": race: ",
        [NOT_A_PARITY] = "bad mbarrier: 2 is not a parity",
        [EVERY_LANE_ARRIVES] = "(mbarrier_expect): race: it signals the mbarrier at offset 512",
        [BYTES_NEVER_COME] = "on offset 512, whose phase 0 lacks 0 arrivals and 16 bytes",
        [ARRIVAL_TOO_MANY] = "bad mbarrier: phase 0 would lack -1 arrivals",
    };
    const small_kernel kernel = kernel_of(hand_over, 1);
    REQUIRE(run_small_kernel(&kernel));
    for (uint32_t i = WARP_THREADS; i < TEAM; i++)
        cr_expect_eq(words[i], 100 * (ROUNDS - 1) + TEAM - 1 - i);
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
}

/* The last warp goes through two phases, and nothing tells the others how far it has got. */
static void wait_out_of_step(const thread_code *t)
{
    const ir_value full = in_shared(t, MBARRIERS);
    make_mbarriers(t, full, in_shared(t, MBARRIERS + MBARRIER_BYTES));
    ir_if(t->b, ir_not(t->b, is_below(t, THREADS - WARP_THREADS)));
    for (int phase = 0; phase < 2; phase++) {
        ir_mbarrier_arrive(t->b, is_thread(t, THREADS - 1), full, ir_u32(0));
        ir_mbarrier_wait(t->b, full, ir_u32(phase));
    }
    ir_end_if(t->b);
    ir_mbarrier_wait(t->b, full, ir_u32(1));
}

Test(interpreter_clusters, a_wait_that_an_earlier_phase_would_satisfy_is_a_race)
{
    const small_kernel kernel = kernel_of(wait_out_of_step, 1);
    expect_small_fault(&kernel, "race: the mbarrier at offset 512 may be in any phase from 0 to 2");
}

/* Each block of a pair arrives at the other's mbarrier. Most warps end before the barrier. */

enum { NO_CLUSTER_BARRIER = 1, NO_SUCH_RANK, FIRST_LEAVES, SECOND_LEAVES, SECOND_PHASE_AWAITED };

static void greet_neighbour(const thread_code *t)
{
    const ir_value mbarrier = in_shared(t, MBARRIERS);
    const ir_value rank = ir_rem(t->b, ir_block_index(t->b), ir_u32(2));
    const ir_value other = ir_xor(t->b, rank, ir_u32(flaw == NO_SUCH_RANK ? 3 : 1));
    const int leaver = flaw == FIRST_LEAVES ? 0 : flaw == SECOND_LEAVES ? 1 : 2;
    ir_if(t->b, is_below(t, WARP_THREADS));
    ir_if(t->b, is_thread(t, 0));
    ir_mbarrier_init(t->b, mbarrier, 1);
    ir_end_if(t->b);
    if (flaw != NO_CLUSTER_BARRIER)
        ir_cluster_barrier(t->b);
    ir_mbarrier_arrive(t->b, is_thread(t, 0), mbarrier, other);
    ir_if(t->b, ir_ne(t->b, rank, ir_u32(leaver)));
    for (int phase = 0; phase <= (flaw == SECOND_PHASE_AWAITED); phase++)
        ir_mbarrier_wait(t->b, mbarrier, ir_u32(phase));
    ir_end_if(t->b);
    ir_end_if(t->b);
}

Test(interpreter_clusters, a_block_must_be_there_to_be_signalled)
{
    static const char *const texts[] = {
        [NO_CLUSTER_BARRIER] = "bad mbarrier: block 1 has none",
        [NO_SUCH_RANK] = "out of bounds: rank 3 in a cluster of 2",
        [FIRST_LEAVES] = "early exit: block 0 has ended",
        [SECOND_LEAVES] = "early exit: the block ends, and has not waited for thread 0 of block 0",
        [SECOND_PHASE_AWAITED] = "threads 32 to 127 have ended; in block 1, threads 0 to 31 wait",
    };
    const small_kernel kernel = kernel_of(greet_neighbour, 2);
    expect_faults_from_flaws(&kernel, &flaw, texts, COUNT_OF(texts));
}
