/* A consumer's loop on limbs. Tensor cores sum each step from zero, and FMAs unscale that and add
 * it to the tile's sums. A warp whose values limbs cannot serve drops its share of the step, and
 * does it by FMAs from the stage itself. */
#include "ptx/gemm/emulation/wgmma_limbs.h"

#include "ptx/gemm/emulation/limbs.h"
#include "ptx/gemm/mainloop/wgmma/tile_loop.h"
#include "ptx/ir/matrix_builder.h"

enum { THREAD_ROWS = 2, STEP_MULTIPLIES = STEP_CORES / 2 };

typedef struct {
    consumer base;                    /* first, so that consume_tiles can hand the whole back */
    pipeline_state slots[LIMB_SLOTS]; /* a tile's steps take them in turn */

    /* The last step, until it is added to the sums. */
    accumulators step;
    ir_value step_counts;
    ir_value own_factor; /* of the consumer's rows */
} limb_consumer;

/* A thread's share of the M side, in one step. */
typedef struct {
    ir_value words[THREAD_ROWS * LANE_WORDS];
    ir_value factor;
    ir_value cores[EXACT_LIMBS][STEP_MULTIPLIES][4];
} own_rows;

static int parts_of(const consumer *c)
{
    return formats[c->spec->input].parts;
}

/* A complex thread has only the first row so far. */
static void read_words(ir_builder *b, const consumer *c, own_rows *own)
{
    const int side = wgmma_m_side(c->spec);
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
                own->words[row * LANE_WORDS + word + i] =
                    at_k[i / parts].value[row * parts + i % parts];
    }
}

/* Makes the rows that give the real and imaginary parts of C. */
static void expand_complex(ir_builder *b, const consumer *c, own_rows *own)
{
    const int side = wgmma_m_side(c->spec);
    ir_value read[LANE_WORDS];
    memcpy(read, own->words, sizeof read);
    for (int row = 0; row < THREAD_ROWS; row++) {
        for (int word = 0; word < LANE_WORDS; word++) {
            int part[SIDES];
            part[1 - side] = word % 2;
            part[side] = word % 2 ^ row;
            const ir_value x = read[word ^ row];
            own->words[row * LANE_WORDS + word] =
                is_negative_term(c->spec, part) ? ir_neg(b, x) : x;
        }
    }
}

static void cut_own_rows(ir_builder *b, const consumer *c, own_rows *own)
{
    read_words(b, c, own);
    own->factor = scale_values(b, c->spec, own->words, COUNT_OF(own->words) / parts_of(c));
    if (parts_of(c) > 1)
        expand_complex(b, c, own);
    for (int row = 0; row < THREAD_ROWS; row++) {
        for (int word = 0; word < LANE_WORDS; word += 2) {
            ir_value limbs[EXACT_LIMBS];
            const ir_value *pair = &own->words[row * LANE_WORDS + word];
            cut_pair(b, c->spec, pair[0], pair[1], limbs);
            for (int limb = 0; limb < c->spec->limbs; limb++)
                own->cores[limb][word / 4][word % 4 + row] = limbs[limb];
        }
    }
}

static ir_value factors_address(ir_builder *b, const limb_consumer *c, ir_value slot)
{
    return smem_address(b, c->base.smem->factors, slot, sizeof(limb_factors));
}

/* Judges the step that has just started. Between them, the lanes hold the warp's factor against
 * that of each warp of the cutter. */
static void judge_step(ir_builder *b, const limb_consumer *c, int slot, ir_value own_factor)
{
    const ir_value factors = factors_address(b, c, ir_u32(slot));
    const ir_value warp = ir_rem(b, c->base.team.thread, ir_u32(WARPGROUP_WARPS));
    const ir_value address = ir_fma(b, warp, ir_u32(sizeof(float)), factors);
    const ir_value factor =
        ir_mul(b, ir_load(b, ir_bool(true), ir_at(address, 0), IR_F32), own_factor);
    ir_assign(b, c->step_counts,
              ir_not(b, ir_subgroup_any(b, needs_fmas(b, c->base.spec, factor))));
    ir_assign(b, c->own_factor, own_factor);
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
                       wgmma_m_side(c->spec));
    ir_end_for(b, k);
}

static void start_limb_products(ir_builder *b, const limb_consumer *c, int slot,
                                const own_rows *own)
{
    const kernel_spec *spec = c->base.spec;
    const shared_tile tile = limb_tile(spec);
    const ir_value descriptor = describe_tile(
        b, spec, smem_address(b, c->base.smem->limbs, ir_u32(slot), LINE_BYTES / LIMB_SLOTS),
        LINE_BYTES);
    ir_wgmma_fence(b);
    for (int n = 0; n < count_limb_products(spec->limbs); n++) {
        const limb_product product = nth_limb_product(spec, n);
        for (int i = 0; i < STEP_MULTIPLIES; i++) {
            const int offset = product.limb[1] * shared_tile_bytes(&tile) + i * MULTIPLY_BYTES;
            const wgmma_operands multiply = {
                .type = formats[tile.element].part_type,
                .variant = IR_A_IN_REGISTERS,
                .descriptors = {descriptor, ir_add(b, descriptor, ir_u64(offset / CHUNK_BYTES))},
                .cores = own->cores[product.limb[0]][i],
                .overwrites = n == 0 && i == 0,
            };
            start_wgmma(b, spec, &multiply, &c->step);
        }
    }
    ir_wgmma_commit(b);
}

/* There is a factor for the rows that each of the cutter's warps took. */
static void add_step_to_sums(ir_builder *b, const limb_consumer *c,
                             const ir_value factors[WARPGROUP_WARPS])
{
    const int side = wgmma_n_side(c->base.spec);
    const thread_axis *rows = &c->base.place.side[side];
    for (int i = 0; i < rows->count; i++) {
        const ir_value factor = factors[axis_offset(rows, i) / WARP];
        for (int row = 0; row < THREAD_ROWS; row++) {
            const ir_value sum = sum_in_core(&c->base.sums, side, i, row);
            const ir_value step = sum_in_core(&c->step, side, i, row);
            ir_assign(b, sum, ir_fma(b, step, factor, sum));
        }
    }
}

static void finish_step(ir_builder *b, const limb_consumer *c, ir_value slot, ir_value has_started)
{
    ir_value factors[WARPGROUP_WARPS];
    ir_load_vector(b, has_started, ir_at(factors_address(b, c, slot), 0), IR_F32, WARPGROUP_WARPS,
                   factors);
    for (int warp = 0; warp < WARPGROUP_WARPS; warp++)
        factors[warp] = ir_mul(b, factors[warp], c->own_factor);
    ir_wgmma_wait(b, 0);
    ir_local_arrive(b, has_started,
                    empty_barrier(b, (pipeline_state){c->slots[0].pipeline, slot, {0}}));
    ir_if(b, c->step_counts);
    add_step_to_sums(b, c, factors);
    ir_end_if(b);
}

/* Cuts this step's rows while the last step multiplies, and leaves this one multiplying. */
static void multiply_step(ir_builder *b, const limb_consumer *c, int slot, ir_value follows_another)
{
    const consumer *base = &c->base;
    own_rows own = {0};
    await_full(b, base->stage);
    cut_own_rows(b, base, &own);
    for (int limb = 0; limb < base->spec->limbs; limb++)
        for (int i = 0; i < STEP_MULTIPLIES; i++)
            ir_pin(b, 4, own.cores[limb][i]);
    finish_step(b, c, ir_u32(1 - slot), follows_another);

    await_full(b, c->slots[slot]);
    start_limb_products(b, c, slot, &own);
    judge_step(b, c, slot, own.factor);
    ir_if(b, ir_not(b, c->step_counts));
    multiply_by_fmas(b, base);
    ir_async_fence(b);
    ir_end_if(b);
    ir_local_arrive(b, ir_bool(true), empty_barrier(b, base->stage));
    advance_pipeline(b, base->stage);
    ir_assign(b, c->slots[slot].phase, ir_xor(b, c->slots[slot].phase, ir_u32(1)));
}

/* The loop has two steps, so that each has registers of its own for its limbs. Copying them after
 * the wait would not do: ptxas drops the copy, and overwrites what is being multiplied. */
static void multiply_tile(ir_builder *b, consumer *base, ir_value k_count)
{
    limb_consumer *c = (limb_consumer *)base;
    clear_accumulators(b, base->spec->input, base->place.side, &c->step);
    c->step_counts = ir_variable(b, ir_bool(false));
    c->own_factor = ir_variable(b, ir_f32(0));

    const ir_value k = ir_variable(b, ir_u32(0));
    ir_loop(b);
    for (int slot = 0; slot < LIMB_SLOTS; slot++) {
        ir_break_if(b, ir_not(b, ir_lt(b, k, k_count)));
        multiply_step(b, c, slot, slot > 0 ? ir_bool(true) : ir_ne(b, k, ir_u32(0)));
        ir_increase(b, k, ir_u32(base->spec->block_k));
    }
    ir_end_loop(b);
    const ir_value last_slot = limb_slot(b, base->spec, ir_sub(b, k_count, ir_u32(1)));
    finish_step(b, c, last_slot, ir_ne(b, k_count, ir_u32(0)));
}

void consume_limbs(ir_builder *b, consumer *c)
{
    limb_consumer n_side = {.base = *c};
    for (int slot = 0; slot < LIMB_SLOTS; slot++)
        n_side.slots[slot] =
            (pipeline_state){&c->smem->limb_slots, ir_u32(slot), ir_variable(b, ir_u32(0))};
    consume_tiles(b, &n_side.base, multiply_tile);
}
