/* A consumer's loop on limbs. Tensor cores sum each step from zero, and ordinary additions take
 * that to the tile's sums. A step that limbs cannot do is done by FMAs, from the stage itself. */
#include "group_limbs.h"

#include "limbs.h"
#include "matrix_builder.h"

enum { THREAD_ROWS = 2, STEP_MULTIPLIES = STEP_CORES / 2 };

typedef struct {
    consumer base; /* first, so that consume_tiles can hand the whole back */
    ring_place slot;
    ir_value turn_lap;
} limb_consumer;

/* A thread's share of the divided side, in one step. */
typedef struct {
    ir_value words[THREAD_ROWS][LANE_WORDS];
    value_range range;
    ir_value scale[THREAD_ROWS];
    ir_value cores[EXACT_LIMBS][STEP_MULTIPLIES][4];
} own_rows;

static int parts_of(const consumer *c)
{
    return formats[c->spec->input].parts;
}

/* A complex thread has only the first row so far. */
static void read_words(ir_builder *b, const consumer *c, own_rows *own)
{
    const int side = divided_side(c->spec);
    const int parts = parts_of(c);
    const shared_tile tile = stage_tile(c->spec, side);
    const thread_axis order = lane_words(c->spec);
    const thread_axis *rows = &c->place.side[side];
    const int depth = tile.k_major ? chunk_sums(tile.element) : 1;
    const ir_value lane = ir_rem(b, c->team.thread, ir_u32(CORE_LANES));
    const ir_value start = consumer_tile(b, c, side);
    const ir_value address =
        shared_address(b, &tile, start, rows->first, ir_mul(b, lane, ir_u32(order.vector / parts)));
    for (int word = 0; word < LANE_WORDS; word += depth * parts) {
        fragment at_k[MAX_CHUNK_VALUES];
        read_fragments(b, &tile, rows, address, axis_offset(&order, word) / parts, depth, at_k);
        for (int row = 0; row < rows->count; row++)
            for (int i = 0; i < depth * parts; i++)
                own->words[row][word + i] = at_k[i / parts].value[row * parts + i % parts];
    }
}

static void measure_row(ir_builder *b, const consumer *c, own_rows *own, int row)
{
    value_range range = range_of(b, own->words[row], LANE_WORDS);
    if (limbs_are_scaled(c->spec)) {
        ir_value most = range.most;
        for (int lanes = 1; lanes < CORE_LANES; lanes *= 2)
            most = ir_max(b, most, ir_shuffle_xor(b, most, ir_u32(lanes)));
        own->scale[row] = scale_row(b, most, &range, own->words[row], LANE_WORDS);
    }
    own->range = row == 0 ? range : join_ranges(b, own->range, range);
}

/* Makes the rows that give the real and imaginary parts of C. */
static void expand_complex(ir_builder *b, const consumer *c, own_rows *own)
{
    const int side = divided_side(c->spec);
    ir_value read[LANE_WORDS];
    memcpy(read, own->words[0], sizeof read);
    for (int row = 0; row < THREAD_ROWS; row++) {
        for (int word = 0; word < LANE_WORDS; word++) {
            int part[SIDES];
            part[1 - side] = word % 2;
            part[side] = word % 2 ^ row;
            const ir_value x = read[word ^ row];
            own->words[row][word] = is_negative_term(c->spec, part) ? ir_neg(b, x) : x;
        }
    }
    own->scale[1] = own->scale[0];
}

static void cut_own_rows(ir_builder *b, const consumer *c, own_rows *own)
{
    read_words(b, c, own);
    for (int row = 0; row < THREAD_ROWS / parts_of(c); row++)
        measure_row(b, c, own, row);
    if (parts_of(c) > 1)
        expand_complex(b, c, own);
    for (int row = 0; row < THREAD_ROWS; row++) {
        for (int word = 0; word < LANE_WORDS; word += 2) {
            ir_value limbs[EXACT_LIMBS];
            cut_pair(b, c->spec, own->words[row][word], own->words[row][word + 1], limbs);
            for (int limb = 0; limb < c->spec->limbs; limb++)
                own->cores[limb][word / 4][word % 4 + row] = limbs[limb];
        }
    }
}

static value_range read_whole_range(ir_builder *b, const limb_consumer *c)
{
    const ir_value address =
        in_arena(b, c->base.arena->ranges, c->slot.slot, GROUP_WARPS * RANGE_BYTES);
    value_range range = {{0}, {0}};
    for (int warp = 0; warp < GROUP_WARPS; warp += 2) {
        ir_value words[4];
        ir_load_vector(b, ir_bool(true), ir_at(address, warp * RANGE_BYTES), IR_U32, 4, words);
        const value_range pair =
            join_ranges(b, (value_range){words[0], words[1]}, (value_range){words[2], words[3]});
        range = warp == 0 ? pair : join_ranges(b, range, pair);
    }
    return range;
}

/* Two consumers take turns at the tensor cores, so that one cuts while the other multiplies. */
static ir_value turn_barrier(ir_builder *b, const consumer *c, bool is_own)
{
    const ring *turn = &c->arena->turn;
    return in_arena(b, turn->full, ir_xor(b, c->group, ir_u32(is_own)), turn->empty - turn->full);
}

static void await_turn(ir_builder *b, const limb_consumer *c)
{
    if (c->base.arena->turn.slots == 0)
        return;
    ir_mbarrier_wait(b, turn_barrier(b, &c->base, true), c->turn_lap);
    ir_assign(b, c->turn_lap, ir_xor(b, c->turn_lap, ir_u32(1)));
}

static void pass_turn(ir_builder *b, const consumer *c)
{
    if (c->arena->turn.slots > 0)
        arrive_as_warp(b, turn_barrier(b, c, false));
}

static void multiply_by_fmas(ir_builder *b, const consumer *c)
{
    const ir_range k = ir_for(b, ir_u32(0), ir_u32(c->spec->block_k), ir_u32(1));
    fragment values[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const shared_tile tile = stage_tile(c->spec, side);
        const thread_axis *rows = &c->place.side[side];
        const ir_value address =
            shared_address(b, &tile, consumer_tile(b, c, side), rows->first, k.index);
        read_fragments(b, &tile, rows, address, 0, 1, &values[side]);
    }
    multiply_fragments(b, c->spec, &c->sums, (const fragment *[]){&values[SIDE_A], &values[SIDE_B]},
                       divided_side(c->spec));
    ir_end_for(b, k);
}

static void start_limb_products(ir_builder *b, const limb_consumer *c, const own_rows *own,
                                const accumulators *step)
{
    const kernel_spec *spec = c->base.spec;
    const shared_tile tile = limb_tile(spec);
    const ir_value descriptor = describe_tile(
        b, spec, in_arena(b, c->base.arena->limbs, c->slot.slot, LINE_BYTES / LIMB_SLOTS));
    ir_wgmma_fence(b);
    for (int n = 0; n < count_limb_products(spec->limbs); n++) {
        const limb_product product = nth_limb_product(spec, n);
        for (int i = 0; i < STEP_MULTIPLIES; i++) {
            const int offset = product.limb[1] * shared_tile_bytes(&tile) + i * MULTIPLY_BYTES;
            const group_multiply multiply = {
                .type = formats[tile.element].part_type,
                .variant = IR_A_IN_REGISTERS,
                .descriptors = {descriptor, ir_add(b, descriptor, ir_u64(offset / CHUNK_BYTES))},
                .cores = own->cores[product.limb[0]][i],
                .overwrites = n == 0 && i == 0,
            };
            start_multiply(b, spec, &multiply, step);
        }
    }
    ir_wgmma_commit(b);
}

static void add_scaled_step(ir_builder *b, const limb_consumer *c, const own_rows *own,
                            const accumulators *step)
{
    const int side = whole_side(c->base.spec);
    const thread_axis *rows = &c->base.place.side[side];
    const ir_value first =
        ir_fma(b, c->slot.slot, ir_u32(block_rows(c->base.spec, side)), rows->first);
    const ir_value address = in_arena(b, c->base.arena->scales, first, WORD_BYTES);
    for (int i = 0; i < rows->count; i += 2) {
        ir_value scales[2];
        ir_load_vector(b, ir_bool(true), ir_at(address, axis_offset(rows, i) * WORD_BYTES), IR_F32,
                       2, scales);
        for (int value = 0; value < 4; value++) {
            const ir_value sum = sum_in_core(&c->base.sums, side, i + value % 2, value / 2);
            const ir_value scale = ir_mul(b, scales[value % 2], own->scale[value / 2]);
            ir_assign(b, sum,
                      ir_fma(b, sum_in_core(step, side, i + value % 2, value / 2), scale, sum));
        }
    }
}

static void multiply_by_limbs(ir_builder *b, const limb_consumer *c, const own_rows *own)
{
    const accumulators *sums = &c->base.sums;
    accumulators step;
    clear_accumulators(b, c->base.spec->output, c->base.place.side, &step);
    start_limb_products(b, c, own, &step);
    pass_turn(b, &c->base);
    ir_wgmma_wait(b, 0);
    if (limbs_are_scaled(c->base.spec))
        add_scaled_step(b, c, own, &step);
    arrive_as_warp(b, empty_barrier(b, c->slot));
    for (int i = 0; i < count_sums(sums) && !limbs_are_scaled(c->base.spec); i++)
        ir_increase(b, sums->sum[i], step.sum[i]);
}

static void multiply_step(ir_builder *b, const limb_consumer *c)
{
    const consumer *base = &c->base;
    own_rows own;
    await_full(b, base->stage);
    cut_own_rows(b, base, &own);
    await_full(b, c->slot);
    const ir_value is_unsafe = needs_fmas(b, own.range, read_whole_range(b, c));
    const ir_value takes_fmas = ir_team_any(b, base->team.barrier, GROUP_THREADS, is_unsafe);
    await_turn(b, c);
    ir_if(b, takes_fmas);
    pass_turn(b, base);
    arrive_as_warp(b, empty_barrier(b, c->slot));
    multiply_by_fmas(b, base);
    team_barrier(b, &base->team);
    release_stage(b, base->spec, ir_bool(true), empty_barrier(b, base->stage));
    ir_else(b);
    release_stage(b, base->spec, ir_bool(true), empty_barrier(b, base->stage));
    multiply_by_limbs(b, c, &own);
    ir_end_if(b);
    advance_ring(b, base->stage);
    advance_ring(b, c->slot);
}

static void multiply_tile(ir_builder *b, consumer *c, ir_value k_count)
{
    const ir_range k = ir_for(b, ir_u32(0), k_count, ir_u32(c->spec->block_k));
    multiply_step(b, (const limb_consumer *)c);
    ir_end_for(b, k);
}

void consume_limbs(ir_builder *b, consumer *c)
{
    limb_consumer whole = {.base = *c, .slot = enter_ring(b, &c->arena->limb_slots, false)};
    whole.turn_lap = ir_variable(b, ir_xor(b, c->group, ir_u32(1)));
    consume_tiles(b, &whole.base, multiply_tile);
}
