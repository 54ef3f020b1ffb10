#include "ptx/gemm/weights/weight_loader.h"

#include "ptx/gemm/weights/dequantise.h"
#include "ptx/ir/matrix_builder.h"

/* Copying bricks */

shared_tile brick_tile(const kernel_spec *spec)
{
    const int bytes = (int)brick_run_bytes(spec->weights, block_rows(spec, SIDE_A));
    const int alignment = kind_of(spec)->has_producer ? IR_SHARED_ALIGNMENT : LINE_BYTES;
    return (shared_tile){FORMAT_S8, true, spec->block_k / BRICK_K, ROUND_UP(bytes, alignment),
                         PADDED};
}

/* Of the tile, those that are adjacent in A. */
static int count_adjacent_rows(const kernel_spec *spec)
{
    return spec->traits.is_gated ? count_paired_rows(spec) / 2 : block_rows(spec, SIDE_A);
}

static int adjacent_bytes(const kernel_spec *spec)
{
    return (int)brick_run_bytes(spec->weights, count_adjacent_rows(spec));
}

/* For the adjacent rows from `row` on. Under a gate, they come from each half in turn. */
static guarded_address find_adjacent(ir_builder *b, const weight_cursor *cursor, int row, int k)
{
    const kernel_spec *spec = cursor->spec;
    const int rows = count_adjacent_rows(spec), turn = row / rows;
    const gated_row found = {ir_u32((int64_t)turn / 2 * rows),
                             turn % 2 ? ARGUMENT(b, IR_U32, gate_distance) : ir_u32(0)};
    return find_brick(b, cursor, found, ir_u32(k));
}

static void copy_adjacent(ir_builder *b, const weight_cursor *cursor, copy_group *group,
                          guarded_address first, ir_address to)
{
    const kernel_spec *spec = cursor->spec;
    const int bytes = adjacent_bytes(spec), at_once = layout_threads(spec) * CHUNK_BYTES;
    const ir_value own = ir_mul(b, ir_thread_index(b), ir_u32(CHUNK_BYTES));
    const ir_value bricks = divide_up(b, cursor->rows, ir_u32(BRICK_ROWS));
    const ir_value end =
        ir_select(b, first.guard, ir_mul(b, bricks, ir_u32(brick_bytes(spec->weights))), ir_u32(0));
    const ir_value source = ir_fma_wide(b, own, ir_u32(1), first.address.base);
    const ir_value target = ir_add(b, to.base, own);
    for (int done = 0; done < bytes; done += at_once) {
        const ir_value active =
            done + at_once <= bytes ? ir_bool(true) : ir_lt(b, own, ir_u32(bytes - done));
        const guarded_address from = {ir_lt(b, ir_add(b, own, ir_u32(done)), end),
                                      ir_at(source, done)};
        start_copy(b, group, active, (copy_target){ir_at(target, to.offset + done), FORMAT_S8, 0},
                   from, FORMAT_S8, CHUNK_BYTES);
    }
}

static void copy_bricks(ir_builder *b, const weight_loader *loader, copy_group *group,
                        ir_value stage)
{
    const kernel_spec *spec = loader->cursor.spec;
    for (int run = 0; run < loader->tile->runs; run++) {
        for (int row = 0; row < spec->side[SIDE_A].block; row += count_adjacent_rows(spec)) {
            const int offset = run * loader->tile->pitch + (int)brick_run_bytes(spec->weights, row);
            copy_adjacent(b, &loader->cursor, group,
                          find_adjacent(b, &loader->cursor, row, run * BRICK_K),
                          ir_at(stage, offset));
        }
    }
}

void load_weights_in_bulk(ir_builder *b, const weight_cursor *cursor, ir_value is_leader,
                          ir_value to, ir_value mbarrier)
{
    const kernel_spec *spec = cursor->spec;
    const ir_value is_streamed = ir_ne(b, ARGUMENT(b, IR_U32, is_streamed[SIDE_A]), ir_u32(0));
    for (int row = 0; row < block_rows(spec, SIDE_A); row += count_adjacent_rows(spec))
        ir_bulk_load(b, is_leader, ir_at(to, (int)brick_run_bytes(spec->weights, row)), mbarrier,
                     find_adjacent(b, cursor, row, 0).address.base, adjacent_bytes(spec),
                     is_streamed);
    advance_weight_cursor(b, cursor);
}

void prefetch_weights(ir_builder *b, const kernel_spec *spec, const block_work *work, int bytes)
{
    const int rows = block_rows(spec, SIDE_A);
    const int64_t steps = bytes / brick_run_bytes(spec->weights, rows);
    const weight_cursor cursor = open_weight_cursor(b, spec, work);
    const ir_range k =
        ir_for(b, ir_u32(0), ir_min(b, work->k_count, ir_u32(steps * BRICK_K)), ir_u32(BRICK_K));
    for (int row = 0; row < rows; row += count_adjacent_rows(spec))
        ir_bulk_prefetch(b, find_adjacent(b, &cursor, row, 0).address.base, adjacent_bytes(spec));
    ir_increase(b, cursor.k, ir_u32(BRICK_K));
    ir_end_for(b, k);
}

/* Dequantising on the way */

/* The longest that leaves no thread idle. */
static int choose_span_k(const kernel_spec *spec)
{
    const int each = spec->side[SIDE_A].block * spec->block_k / layout_threads(spec);
    int k = THREAD_SPAN_K;
    while (k > CORE_K && (k > each || spec->block_k % k != 0))
        k /= 2;
    return k;
}

static int count_spans(const kernel_spec *spec)
{
    return spec->side[SIDE_A].block * spec->block_k / choose_span_k(spec);
}

typedef struct {
    ir_value exists, row, k;
} span_place;

/* Neighbours take adjacent rows, whose chunks are adjacent too. */
static span_place place_span(ir_builder *b, const kernel_spec *spec, int turn)
{
    const int threads = layout_threads(spec), left = count_spans(spec) - turn * threads;
    const ir_value thread = ir_thread_index(b);
    span_place place = {left >= threads ? ir_bool(true) : ir_lt(b, thread, ir_u32(left)), .k = {0}};
    place.row = ir_add(b, thread, ir_u32((int64_t)turn * threads));
    place.k = ir_mul(b, divide(b, &place.row, ir_u32(spec->side[SIDE_A].block)),
                     ir_u32(choose_span_k(spec)));
    return place;
}

static void store_span(ir_builder *b, const shared_tile *tile, const weight_span *span, ir_value to)
{
    const open_span open = decode_scales(b, span, tile->element);
    const int at_once = tile->k_major ? MAX_CHUNK_VALUES : 1;
    for (int core = 0; core < span->k / CORE_K; core++) {
        ir_value words[CORE_K];
        const int count = dequantise_core(b, &open, core, words);
        for (int i = 0; i < count; i += at_once)
            ir_store_vector(b, ir_bool(true), shared_at(b, tile, to, 0, core * CORE_K + i), at_once,
                            &words[i]);
    }
}

static void store_spans(ir_builder *b, const void *context)
{
    const weight_loader *loader = context;
    const kernel_spec *spec = loader->cursor.spec;
    for (int i = 0; i < count_weight_copies(spec); i++) {
        const span_place place = place_span(b, spec, i);
        ir_if(b, place.exists);
        store_span(b, loader->tile, &loader->pending[i],
                   shared_address(b, loader->tile, loader->pending_stage, place.row, place.k));
        ir_end_if(b);
    }
}

static void load_spans(ir_builder *b, weight_loader *loader, copy_group *group, ir_value stage)
{
    const kernel_spec *spec = loader->cursor.spec;
    for (int i = 0; i < count_weight_copies(spec); i++) {
        const span_place place = place_span(b, spec, i);
        loader->pending[i] =
            load_row_span(b, &loader->cursor, place.row, place.k, choose_span_k(spec));
    }
    loader->pending_stage = stage;
    group->store_others = store_spans;
    group->others = loader;
}

int count_weight_copies(const kernel_spec *spec)
{
    const int threads = layout_threads(spec);
    if (!stages_bricks(spec))
        return CEIL_DIV(count_spans(spec), threads);
    const int runs = spec->block_k / BRICK_K * count_halves(&spec->traits);
    return runs * CEIL_DIV(adjacent_bytes(spec) / CHUNK_BYTES, threads);
}

int count_weight_loader_registers(const kernel_spec *spec, const ir_limits *limits)
{
    enum { CURSOR = 6, ADDRESS = 2 };
    const int each = !stages_bricks(spec)
                         ? ADDRESS + count_span_registers(spec->weights, choose_span_k(spec))
                     : limits->features & IR_ASYNC_COPY ? 0
                                                        : MAX_CHUNK_VALUES;
    return CURSOR + count_weight_copies(spec) * each;
}

void open_weight_loader(ir_builder *b, weight_loader *loader, const kernel_spec *spec,
                        const block_work *work, const shared_tile *tile, ir_value start)
{
    loader->cursor = open_weight_cursor(b, spec, work);
    loader->tile = tile;
    loader->start = start;
}

void load_weights(ir_builder *b, weight_loader *loader, copy_group *group, ir_value stage_offset)
{
    const ir_value stage = ir_add(b, loader->start, stage_offset);
    if (stages_bricks(loader->cursor.spec))
        copy_bricks(b, loader, group, stage);
    else
        load_spans(b, loader, group, stage);
    advance_weight_cursor(b, &loader->cursor);
}
