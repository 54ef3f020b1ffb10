#include "catalogue.h"

#include "limbs.h"
#include "plan.h"
#include "tiles.h"

/* Thread tiles for packed products. */
static const int packed_tiles[][SIDES] = {{1, 1}, {1, 4}, {2, 2}, {2, 4},
                                          {4, 1}, {4, 2}, {4, 4}, {4, 8}};

enum { MIN_PACKED_PRODUCTS = 64, PACKED_BLOCK_BYTES = 8 << 10 };

static int orientations(const tile_entry *e)
{
    return e->uses & MIRRORED ? 2 : 1;
}

/* A tile far larger than the problem multiplies mostly padding. */
static bool fits(int block, int least, int64_t extent)
{
    return block <= least || block / 4 < extent;
}

static bool suits(const tile_entry *e, int a, const gemm_shape *shape)
{
    const int least = uses_tensor_cores((kernel_kind)e->kernel) ? 16 : 4;
    return !(e->uses & (shape->layout[a].k_major ? ALONG_ROWS : ALONG_K)) &&
           fits(e->block[a], least, shape->extent[SIDE_A]) &&
           fits(e->block[1 - a], least, shape->extent[SIDE_B]);
}

static bool has_thread_tile(const anyblasAlgorithm_t *tiles, int count, int rows, int columns)
{
    for (int i = 0; i < count; i++)
        if (tiles[i].threadM == rows && tiles[i].threadN == columns)
            return true;
    return false;
}

static int packed_algorithms(const gemm_shape *shape, anyblasAlgorithm_t *tiles)
{
    if (shape->products < MIN_PACKED_PRODUCTS || shape->k < 1 ||
        MAX(shape->k, MAX(shape->extent[SIDE_A], shape->extent[SIDE_B])) > MAX_PACKED_SIZE)
        return 0;
    const int m = (int)shape->extent[SIDE_A];
    const int n = (int)shape->extent[SIDE_B];
    const int k = (int)shape->k;
    const int chunk = chunk_sums(shape->input);
    const int product_bytes =
        (ROUND_UP(m, chunk) + ROUND_UP(n, chunk)) * ROUND_UP(k, chunk) * sum_bytes(shape->input);
    int count = 0;
    for (int i = 0; i < COUNT_OF(packed_tiles); i++) {
        const int rows = MIN(packed_tiles[i][SIDE_A], m);
        const int columns = MIN(packed_tiles[i][SIDE_B], n);
        const int at_once = PACKED_THREADS / (CEIL_DIV(m, rows) * CEIL_DIV(n, columns));
        if (at_once == 0 || has_thread_tile(tiles, count, rows, columns))
            continue;
        tiles[count++] = (anyblasAlgorithm_t){
            .kernel = ANYBLAS_KERNEL_PACKED,
            .blockM = m,
            .blockN = n,
            .blockK = k,
            .threadM = rows,
            .threadN = columns,
            .slices = 1,
            .stages = 1,
            .fragmentA = 1,
            .fragmentB = 1,
            .products = at_once * MAX(1, MIN(4, PACKED_BLOCK_BYTES / (at_once * product_bytes))),
            .splits = 1,
        };
    }
    return count;
}

typedef struct {
    const tile_entry *entries;
    tile_set set;
    int k_scale; /* twice the factor on block_k */
    int needs;   /* what an entry's `uses` must have */
    anyblasEmulation_t emulation;
} tile_table;

static anyblasAlgorithm_t from_entry(tile_table table, const tile_entry *e, int a)
{
    const int b = 1 - a;
    return (anyblasAlgorithm_t){
        .kernel = e->kernel,
        .blockM = e->block[a],
        .blockN = e->block[b],
        .blockK = e->block_k * table.k_scale / 2,
        .warpM = e->warp[a],
        .warpN = e->warp[b],
        .threadM = e->thread[a],
        .threadN = e->thread[b],
        .slices = e->slices,
        .stages = e->stages,
        .fragmentA = e->fragment[a],
        .fragmentB = e->fragment[b],
        .products = 1,
        .emulation = table.emulation,
        .splits = 1,
        .cluster = e->cluster,
    };
}

static bool is_in(tile_table table, const tile_entry *e)
{
    return e->sets & table.set && (e->uses & table.needs) == table.needs;
}

static tile_table fma_table(format input, const device_caps *caps)
{
    const int bytes = sum_bytes(input);
    return (tile_table){.entries = bytes == 4   ? fma_tiles_4
                                   : bytes == 8 ? fma_tiles_8
                                                : fma_tiles_16,
                        .set = caps->tiles,
                        .k_scale = 2,
                        .needs = formats[input].bytes < WORD_BYTES ? WIDENS : 0};
}

/* On GeForce cards, six products on tensor cores take longer than one FMA. */
static bool is_worth_emulating(const device_caps *caps)
{
    return caps->unit_half_lanes > count_limb_products(EXACT_LIMBS) * caps->unit_fma_lanes;
}

enum { MAX_TENSOR_TABLES = 2 };

/* Returns how many there are. */
static int tensor_core_tables(format input, const device_caps *caps, bool fast,
                              tile_table tables[MAX_TENSOR_TABLES])
{
    const bool is_complex = formats[input].parts > 1;
    tables[0] = (tile_table){.set = caps->tiles, .k_scale = 2};
    if (formats[input].part_type == IR_F64) {
        tables[0].entries = is_complex ? c64_tiles : f64_tiles;
        return 1;
    }
    if (formats[input].part_type != IR_F32) {
        tables[0].entries = caps->tiles == TILES_PTX ? packed_type_tiles : cooperative_tiles;
        tables[0].k_scale = 4 / formats[input].bytes;
        return 1;
    }
    tables[0].entries = is_complex ? c32_tiles : f32_tiles;
    tables[1] = tables[0];
    tables[0].emulation = ANYBLAS_EMULATION_BF16X6;
    tables[1].emulation = ANYBLAS_EMULATION_F16X3;
    return !is_worth_emulating(caps) ? 0 : fast ? 2 : 1;
}

/* Adds the tile as it repacks all that it is unfit to read and, if it can, as it makes do. */
static int list_repacking(const tile_entry *e, const gemm_shape *shape, anyblasAlgorithm_t tile,
                          anyblasAlgorithm_t *tiles)
{
    const int unfit = find_unfit_operands(shape, &tile);
    const int divided = divides_side(&tile, SIDE_A) ? ANYBLAS_REPACK_A : ANYBLAS_REPACK_B;
    const int fewest = e->kernel != ANYBLAS_KERNEL_WARPGROUP ? 0
                       : e->uses & COPIES                    ? unfit & ~divided
                                                             : unfit;
    tiles[0] = tiles[1] = tile;
    tiles[0].repacks = fewest;
    tiles[1].repacks = unfit;
    return fewest == unfit ? 1 : 2;
}

static int list_table(tile_table table, const gemm_shape *shape, anyblasFamily_t family,
                      anyblasAlgorithm_t *tiles)
{
    int count = 0;
    for (const tile_entry *e = table.entries; e->uses; e++)
        for (int a = 0; a < orientations(e) && e->uses & 1 << family; a++)
            if (is_in(table, e) && suits(e, a, shape))
                count += list_repacking(e, shape, from_entry(table, e, a), tiles + count);
    return count;
}

int fma_tiles(const gemm_shape *shape, const device_caps *caps, anyblasFamily_t family,
              anyblasAlgorithm_t tiles[MAX_CATALOGUE_TILES])
{
    const int packed = packed_algorithms(shape, tiles);
    return packed + list_table(fma_table(shape->input, caps), shape, family, tiles + packed);
}

int tensor_core_tiles(const gemm_shape *shape, const device_caps *caps, anyblasFamily_t family,
                      anyblasAlgorithm_t tiles[MAX_CATALOGUE_TILES])
{
    tile_table tables[MAX_TENSOR_TABLES];
    const int table_count = tensor_core_tables(shape->input, caps, shape->fast, tables);
    int count = 0;
    for (int i = 0; i < table_count; i++)
        count += list_table(tables[i], shape, family, tiles + count);
    return count;
}

/* Gives `tile` the stages that the device leaves it, which can make two entries one. */
static bool fit_to_some_layout(anyblasAlgorithm_t *tile, format input, const device_caps *caps)
{
    gemm_shape shape = {.extent = {1, 1},
                        .k = MIN_EMULATED_K,
                        .products = 1,
                        .input = input,
                        .output = formats[input].sum,
                        .fast = true};
    for (int layout = 0; layout < 1 << SIDES; layout++) {
        for (int side = 0; side < SIDES; side++)
            shape.layout[side] =
                (operand_layout){.k_major = layout >> side & 1, .aligned = true, .mappable = true};
        gemm_plan plan;
        if (!plan_tile(&shape, caps, tile, &plan)) {
            tile->stages = plan.kernel.stages;
            return true;
        }
    }
    return false;
}

static void add_if_new(buffer *seen, const anyblasAlgorithm_t *tile)
{
    for (size_t at = 0; at < seen->size; at += sizeof *tile)
        if (memcmp(seen->data + at, tile, offsetof(anyblasAlgorithm_t, threads)) == 0)
            return;
    buffer_append(seen, tile, sizeof *tile);
}

static void add_table(buffer *seen, tile_table table, format input, const device_caps *caps)
{
    for (const tile_entry *e = table.entries; e->uses; e++) {
        for (int a = 0; a < orientations(e); a++) {
            anyblasAlgorithm_t tile = from_entry(table, e, a);
            if (is_in(table, e) && fit_to_some_layout(&tile, input, caps))
                add_if_new(seen, &tile);
        }
    }
}

int catalogue_size(const device_caps *caps)
{
    buffer seen = {0};
    for (format input = 0; input < FORMAT_COUNT; input++) {
        add_table(&seen, fma_table(input, caps), input, caps);
        tile_table tables[MAX_TENSOR_TABLES];
        const int count = tensor_core_tables(input, caps, true, tables);
        for (int i = 0; i < count; i++)
            add_table(&seen, tables[i], input, caps);
    }
    const int count = (int)(seen.size / sizeof(anyblasAlgorithm_t));
    buffer_free(&seen);
    return count;
}
