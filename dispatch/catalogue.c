#include "catalogue.h"

#include "numeric.h"
#include "plan.h"

enum {
    STANDARD = 1 << ANYBLAS_FAMILY_STANDARD,
    SKINNY = 1 << ANYBLAS_FAMILY_SKINNY,
    SPLIT_K = 1 << ANYBLAS_FAMILY_SPLIT_K,
    ALL = STANDARD | SKINNY | SPLIT_K,
    NARROW = SKINNY | SPLIT_K,
    WIDE = STANDARD | SPLIT_K,
    MIRRORED = 1 << 8,    /* also offered with m and n exchanged */
    ALONG_K = 1 << 9,     /* only where the first side is k-major */
    ALONG_ROWS = 1 << 10, /* only where it is not */
};

#define TILED ANYBLAS_KERNEL_TILED
#define STREAMING ANYBLAS_KERNEL_STREAMING

typedef struct {
    anyblasKernel_t kernel;
    int16_t block[SIDES], block_k;
    int16_t warp[SIDES], thread[SIDES];
    int16_t slices, stages;
    int16_t fragment[SIDES];
    int16_t uses;
} entry;

static const entry entries[] = {
    /* clang-format off */
    /* kernel   block          k  warp       thread  slices, stages, fragments */
    {TILED,     {128, 128},    8, { 64, 64}, {8, 16},   1, 3, {1, 1}, WIDE},
    {TILED,     {128, 128},    8, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE},
    {TILED,     {128,  96},    8, { 64, 48}, {8, 12},   1, 3, {1, 1}, WIDE},
    {TILED,     {128,  64},   16, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE},
    {TILED,     { 64, 128},   16, { 64, 32}, {8,  8},   1, 3, {1, 1}, WIDE},
    {TILED,     {128,  64},   32, { 64, 32}, {8,  8},   2, 3, {1, 1}, WIDE},
    {TILED,     { 64,  64},   16, { 64, 32}, {8,  8},   1, 2, {1, 1}, WIDE},
    {TILED,     { 64,  64},   16, { 32, 32}, {8,  4},   1, 3, {1, 1}, ALL},
    {TILED,     {256,  32},   16, { 64, 32}, {8,  8},   1, 3, {4, 1}, ALL | MIRRORED},
    {TILED,     {128,  40},   32, { 64, 40}, {8, 10},   2, 3, {4, 1}, NARROW | MIRRORED},
    {TILED,     {128,  32},   32, { 64, 32}, {8,  8},   2, 3, {4, 1}, ALL | MIRRORED},
    {TILED,     { 64,  32},   32, { 64, 32}, {8,  8},   4, 4, {4, 4}, ALL | MIRRORED},
    {TILED,     { 64,  32},   16, { 32, 16}, {4,  4},   1, 3, {4, 4}, ALL | MIRRORED},
    {TILED,     { 32,  32},   64, { 32, 32}, {4,  8},   8, 4, {4, 4}, ALL},
    {TILED,     { 32,  32},   32, { 32, 16}, {4,  4},   4, 3, {4, 4}, ALL},
    {TILED,     {128,  16},   16, { 32, 16}, {4,  4},   1, 2, {4, 1}, NARROW | MIRRORED},
    {TILED,     { 64,  16},   64, { 64, 16}, {4,  8},   4, 3, {4, 4}, NARROW | MIRRORED},
    {TILED,     { 32,  16},   64, { 32, 16}, {4,  4},   4, 3, {4, 4}, ALL | MIRRORED},
    {TILED,     { 16,  16},   64, { 16, 16}, {4,  4},   8, 3, {4, 4}, ALL},
    {TILED,     { 32,   8},  128, { 32,  8}, {2,  4},   8, 3, {4, 4}, NARROW | MIRRORED},
    {STREAMING, { 16,   8},  128, { 16,  8}, {4,  4},  16, 1, {1, 1}, ALL},
    {STREAMING, {  8,   8},  256, {  8,  8}, {4,  4},  32, 1, {1, 1}, ALL},
    {STREAMING, {  8,   8},   64, {  8,  8}, {4,  2},  16, 1, {1, 1}, ALL},
    {STREAMING, {  4,   4}, 1024, {  4,  4}, {4,  4}, 128, 1, {1, 1}, NARROW},
    {STREAMING, {  4,   4},  128, {  4,  4}, {4,  4},  32, 1, {1, 1}, NARROW},
    {STREAMING, {  2,   1}, 2048, {  2,  1}, {2,  1}, 256, 1, {1, 1}, NARROW | MIRRORED | ALONG_K},
    {STREAMING, {  4,   8},  512, {  4,  8}, {4,  8}, 128, 1, {1, 1}, NARROW | MIRRORED | ALONG_K},
    {STREAMING, { 64,   4},   32, { 16,  4}, {4,  4},   8, 1, {1, 1}, NARROW | MIRRORED | ALONG_K},
    {STREAMING, { 32,   1},  256, { 32,  1}, {4,  1},  32, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS},
    {STREAMING, {128,   4},   64, {128,  4}, {4,  4},   8, 1, {1, 1}, NARROW | MIRRORED | ALONG_ROWS},
    {STREAMING, {256,   8},    8, {128,  8}, {4,  8},   1, 1, {1, 1}, SKINNY | MIRRORED},
    {STREAMING, {512,   4},    4, {128,  4}, {4,  4},   1, 1, {1, 1}, SKINNY | MIRRORED},
    /* clang-format on */
};

/* Thread tiles for packed products. */
static const int packed_tiles[][SIDES] = {{1, 1}, {1, 4}, {4, 1}, {4, 2}, {4, 4}, {4, 8}};

enum { MIN_PACKED_PRODUCTS = 64, PACKED_BLOCK_BYTES = 8 << 10 };

static anyblasAlgorithm_t from_entry(const entry *e, int a)
{
    const int b = 1 - a;
    return (anyblasAlgorithm_t){
        .kernel = e->kernel,
        .blockM = e->block[a],
        .blockN = e->block[b],
        .blockK = e->block_k,
        .warpM = e->warp[a],
        .warpN = e->warp[b],
        .threadM = e->thread[a],
        .threadN = e->thread[b],
        .slices = e->slices,
        .stages = e->stages,
        .fragmentA = e->fragment[a],
        .fragmentB = e->fragment[b],
        .products = 1,
        .splits = 1,
    };
}

static int orientations(const entry *e)
{
    return e->uses & MIRRORED ? 2 : 1;
}

/* A tile far larger than the problem multiplies mostly padding. */
static bool fits(int block, int64_t extent)
{
    return block <= QUAD || block / 4 < extent;
}

static bool suits(const entry *e, int a, const gemm_shape *shape)
{
    return !(e->uses & (shape->k_major[a] ? ALONG_ROWS : ALONG_K)) &&
           fits(e->block[a], shape->extent[SIDE_A]) && fits(e->block[1 - a], shape->extent[SIDE_B]);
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
    const int product_bytes =
        (ROUND_UP(m, QUAD) + ROUND_UP(n, QUAD)) * ROUND_UP(k, QUAD) * ELEMENT_BYTES;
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

int catalogue_tiles(const gemm_shape *shape, anyblasFamily_t family,
                    anyblasAlgorithm_t tiles[MAX_CATALOGUE_TILES])
{
    _Static_assert(2 * COUNT_OF(entries) + COUNT_OF(packed_tiles) <= MAX_CATALOGUE_TILES,
                   "no room");
    int count = packed_algorithms(shape, tiles);
    for (const entry *e = entries; e < entries + COUNT_OF(entries); e++)
        for (int a = 0; a < orientations(e) && e->uses & 1 << family; a++)
            if (suits(e, a, shape))
                tiles[count++] = from_entry(e, a);
    return count;
}

static bool runs_in_some_layout(const anyblasAlgorithm_t *tile, const device_caps *caps)
{
    for (int layout = 0; layout < 4; layout++) {
        const gemm_shape shape = {.extent = {1, 1},
                                  .k = 1,
                                  .products = 1,
                                  .k_major = {layout % 2, layout / 2},
                                  .aligned = {true, true}};
        gemm_plan plan;
        if (!plan_tile(&shape, caps, tile, &plan))
            return true;
    }
    return false;
}

int catalogue_size(const device_caps *caps)
{
    int count = 0;
    for (const entry *e = entries; e < entries + COUNT_OF(entries); e++) {
        for (int a = 0; a < orientations(e); a++) {
            const anyblasAlgorithm_t tile = from_entry(e, a);
            count += runs_in_some_layout(&tile, caps);
        }
    }
    return count;
}
