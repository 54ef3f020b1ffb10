#include "dispatch/select/wgmma_tiles.h"

#include "base/numeric.h"

/* All of a tile but its width, which is wgmma's N. */
typedef struct {
    int16_t consumers;
    int16_t along_m, along_n, slices; /* the cluster's blocks */
    int16_t least, most, step;        /* widths */
    int16_t parts;                    /* of the block that a consumer takes: 2 in ping-pong */
} tile_form;

/* clang-format off */
static const tile_form forms[] = {
    {1,   1, 1, 1,    16,  32,  16,   1},
    {1,   1, 1, 1,    64, 112,  16,   1},
    {1,   2, 1, 1,    80, 112,  16,   1},
    {1,   1, 2, 1,    32,  96,  32,   1},
    {1,   4, 1, 1,    16,  32,  16,   1},
    {1,   4, 1, 1,    64,  64,  16,   1},
    {2,   1, 2, 1,    64, 192,  16,   1},
    {2,   2, 1, 1,    96, 224,  16,   1},
    {2,   4, 1, 1,   128, 160,  32,   1},
    {3,   1, 2, 1,    96, 160,  32,   1},
    {1,   1, 1, 2,    32,  32,  16,   1},
    {1,   1, 1, 4,    16,  32,  16,   1},
    {1,   1, 1, 4,    64,  64,  16,   1},
    {1,   1, 1, 8,    16,  64,  48,   1},
    {1,   2, 1, 4,    64,  96,  32,   1},
    {2,   1, 1, 1,   128, 192,  64,   2},
    {2,   1, 2, 1,   128, 192,  32,   2},
    {2,   2, 1, 1,   128, 128,  16,   2},
    {2,   2, 1, 1,   160, 192,  16,   2},
};
/* clang-format on */

enum { NARROW_WIDTH = 32, MOST_PADDING = 16, MBARRIER_ROOM = 512 };

/* As many as leave room to store a tile in one pass, or a subtile at a time. A narrow tile leaves
 * half of shared memory to the next kernel, which can then start sooner. */
static int16_t count_stages(const tile_form *form, int width, const ir_limits *limits)
{
    const int rows = form->consumers * WGMMA_M;
    const int stage = (rows + ROUND_UP(width, 8 * form->along_m)) * LINE_BYTES;
    const bool stages_sums = form->slices > 1 || width < WGMMA_M;
    const int areas = rows * (stages_sums ? (width + MOST_PADDING) * WORD_BYTES : LINE_BYTES);
    const int room = limits->max_shared_bytes / (width <= NARROW_WIDTH ? 2 : 1);
    return (int16_t)MIN(WGMMA_MAX_STAGES, (room - areas - MBARRIER_ROOM) / stage);
}

void enumerate_wgmma_tiles(const ir_limits *limits, entry_visitor *visit, void *context)
{
    for (const tile_form *form = forms; form < forms + COUNT_OF(forms); form++) {
        for (int width = form->least; width <= form->most; width += form->step) {
            const tile_entry tile = {
                ANYBLAS_KERNEL_WARPGROUP,
                {(int16_t)(width * form->along_n),
                 (int16_t)(form->consumers * WGMMA_M * form->along_m)},
                .block_k = LINE_BYTES / 2,
                .warp = {(int16_t)width, (int16_t)(form->parts * WGMMA_WARP_ROWS)},
                .slices = form->slices,
                .stages = count_stages(form, width, limits),
                .fragment = {1, 1},
                .uses = ALL | MIRRORED,
                .sets = TILES_PTX,
                .cluster = (int16_t)(form->along_m * form->along_n * form->slices)};
            visit(context, &tile);
        }
    }
}
