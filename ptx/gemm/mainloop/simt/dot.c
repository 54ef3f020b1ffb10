#include "ptx/gemm/mainloop/simt/dot.h"

#include "base/numeric.h"
#include "ptx/gemm/mainloop/multistage.h"

static int depth(const kernel_spec *spec)
{
    return spec->block_k / spec->slices / WORD_BYTES;
}

static side_shape shape_side(const kernel_spec *spec, int side)
{
    const side_spec *s = &spec->side[side];
    const shared_tile tile = {.element = spec->input,
                              .k_major = s->k_major,
                              .runs = s->k_major ? s->block : spec->block_k,
                              .pitch = s->k_major ? conflict_free_pitch(spec->block_k) : s->block};
    return (side_shape){tile, s->thread, s->k_major ? s->fragment / WORD_BYTES : 1};
}

static ir_value first_address(ir_builder *b, const kernel_spec *spec, int side,
                              const thread_place *place, ir_value start)
{
    const side_shape shape = shape_side(spec, side);
    return slice_address(b, spec, &shape.tile, side, place, start);
}

/* Of a square of four words by four bytes: first bytes change places, and then pairs of them. */
static void transpose_bytes(ir_builder *b, ir_value words[WORD_BYTES])
{
    for (int gap = 1; gap < WORD_BYTES; gap *= 2) {
        const ir_value low = ir_u32(gap == 1 ? 0x00FF00FF : 0x0000FFFF);
        for (int i = 0; i < WORD_BYTES; i++) {
            if (i & gap)
                continue;
            const ir_value high = ir_shift_right(b, words[i], ir_u32((int64_t)8 * gap));
            const ir_value difference = ir_and(b, ir_xor(b, high, words[i + gap]), low);
            words[i + gap] = ir_xor(b, words[i + gap], difference);
            words[i] = ir_xor(b, words[i], ir_mul(b, difference, ir_u32(1 << 8 * gap)));
        }
    }
}

static void read(ir_builder *b, const kernel_spec *spec, int side, const thread_place *place,
                 ir_value address, int first, fragment *fragments)
{
    const side_shape shape = shape_side(spec, side);
    const thread_axis *rows = &place->side[side];
    const int k = first * WORD_BYTES;
    for (int i = 0; i < rows->count; i++) {
        if (shape.tile.k_major) {
            ir_value words[IR_MAX_WIDTH];
            load_words(b, ir_bool(true),
                       shared_at(b, &shape.tile, address, axis_offset(rows, i), k),
                       spec->side[side].fragment, words);
            scatter_elements(words, shape.fragments_per_read, 1, true, fragments, i);
            continue;
        }
        const int turn = i % WORD_BYTES, row = i - turn;
        fragments->value[i] =
            ir_load(b, ir_bool(true),
                    shared_at(b, &shape.tile, address, axis_offset(rows, row), k + turn), IR_U32);
        if (turn == WORD_BYTES - 1)
            transpose_bytes(b, &fragments->value[row]);
    }
}

static void multiply(ir_builder *b, const kernel_spec *spec, const accumulators *sums,
                     const fragment *const sides[SIDES])
{
    (void)spec;
    for (int j = 0; j < sums->count[SIDE_B]; j++) {
        for (int i = 0; i < sums->count[SIDE_A]; i++) {
            const ir_value sum = *sum_at(sums, i, j);
            ir_assign(b, sum, ir_dot(b, sides[SIDE_A]->value[i], sides[SIDE_B]->value[j], sum));
        }
    }
}

const pipeline_atom dot_atom = {shape_side, depth, first_address, read, multiply};

const char *check_dots(const kernel_spec *spec, const ir_limits *limits)
{
    if (!(limits->features & IR_DOT_PRODUCTS))
        return "fragments of 8 or 16 need a device with int8 dot products";
    for (const side_spec *s = spec->side; s < spec->side + SIDES; s++) {
        if ((s->fragment != CHUNK_BYTES && s->fragment != CHUNK_BYTES / 2) ||
            spec->block_k / spec->slices % s->fragment != 0)
            return "for dot products, both fragments must be 8 or 16, and divide blockK / slices";
        if (s->thread % WORD_BYTES != 0 || (s->block | spec->block_k) % CHUNK_BYTES != 0)
            return "for dot products, thread tiles must be multiples of 4, and block tiles of 16";
    }
    return NULL;
}
