/* Copies operands to the workspace in a form that tensor-core kernels read at full speed: their
 * runs aligned, padded with zeros to whole chunks and, if asked, transposed. A warp moves one line
 * of words at a time, so that any alignment is read contiguously. */
#include "ptx/gemm/inputs.h"
#include "ptx/kinds.h"

enum {
    WARPS = REPACK_THREADS / WARP,
    THREAD_RUNS = REPACK_RUNS / WARPS,
    PITCH = LINE_BYTES + WORD_BYTES, /* so that the transposed reads share no bank */
};

/* A block's line of each of its runs, and the thread's place in it. */
typedef struct {
    matrix_view from, to;
    ir_value run_length, runs;
    ir_value product, first_element, first_run;
    ir_value lane, warp;
} patch;

/* Tensor cores read 16-bit values either way. */
static bool can_transpose(const kernel_spec *spec)
{
    return formats[spec->input].bytes != 2;
}

static int word_elements(const kernel_spec *spec)
{
    return WORD_BYTES / formats[spec->input].bytes;
}

static const char *can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    return formats[spec->input].bytes > WORD_BYTES ? "operands of this type cannot be repacked"
                                                   : NULL;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    return (kernel_footprint){WARPS * WARP, can_transpose(spec) ? REPACK_RUNS * PITCH : 0, 40,
                              .saves_registers = false};
}

static ir_value load_word(ir_builder *b, const kernel_spec *spec, const patch *p, ir_value element,
                          ir_value run)
{
    const int bytes = formats[spec->input].bytes;
    const ir_value address = matrix_address(b, p->from, element, run);
    const ir_value end = ir_select(b, ir_lt(b, run, p->runs), p->run_length, ir_u32(0));
    if (bytes == WORD_BYTES)
        return ir_load(b, ir_lt(b, element, end), ir_at(address, 0), IR_U32);
    ir_value word = ir_u32(0);
    for (int i = 0; i < word_elements(spec); i++) {
        const ir_value inside = ir_lt(b, ir_add(b, element, ir_u32(i)), end);
        word = ir_fma(b, ir_load_narrow(b, inside, ir_at(address, i * bytes), bytes),
                      ir_u32(1 << 8 * bytes * i), word);
    }
    return word;
}

static void store_word(ir_builder *b, matrix_view to, ir_value element, ir_value run_length,
                       ir_value run, ir_value runs, ir_value word)
{
    const ir_value chunk_start = ir_and(b, element, ir_u32(-CHUNK_BYTES / to.element_bytes));
    const ir_value is_needed = ir_lt(b, chunk_start, run_length);
    const ir_value inside = ir_and(b, is_needed, ir_lt(b, run, runs));
    ir_store(b, inside, ir_at(matrix_address(b, to, element, run), 0), word);
}

/* The same one of each word. */
static ir_value gather_bytes(ir_builder *b, const ir_value words[WORD_BYTES], int which)
{
    ir_value gathered = ir_u32(0);
    for (int i = 0; i < WORD_BYTES; i++) {
        const ir_value byte =
            ir_rem(b, ir_div(b, words[i], ir_u32(1 << 8 * which)), ir_u32(1 << 8));
        gathered = ir_fma(b, byte, ir_u32(1 << 8 * i), gathered);
    }
    return gathered;
}

static void store_transposed(ir_builder *b, const patch *p, const ir_value words[THREAD_RUNS])
{
    const ir_value smem = ir_shared_base(b);
    const ir_value written =
        ir_fma(b, p->warp, ir_u32(PITCH), ir_fma(b, p->lane, ir_u32(WORD_BYTES), smem));
    for (int i = 0; i < THREAD_RUNS; i++)
        ir_store(b, ir_bool(true), ir_at(written, i * WARPS * PITCH), words[i]);
    ir_barrier(b);
    /* A thread turns a square at a time: a word of each of as many runs as it has elements. */
    const int side = WORD_BYTES / p->to.element_bytes, squares = REPACK_RUNS / side;
    ir_value run = ir_thread_index(b);
    const ir_value word = divide(b, &run, ir_u32(squares));
    run = ir_mul(b, run, ir_u32(side));
    const ir_value read = ir_fma(b, run, ir_u32(PITCH), ir_fma(b, word, ir_u32(WORD_BYTES), smem));
    const ir_value new_element = ir_add(b, p->first_run, run);
    const ir_value new_run = ir_fma(b, word, ir_u32(side), p->first_element);
    for (int ahead = 0; ahead < WARP; ahead += REPACK_THREADS / squares) {
        ir_value square[WORD_BYTES];
        for (int i = 0; i < side; i++)
            square[i] =
                ir_load(b, ir_bool(true), ir_at(read, i * PITCH + ahead * WORD_BYTES), IR_U32);
        for (int i = 0; i < side; i++)
            store_word(b, p->to, new_element, p->runs, ir_add(b, new_run, ir_u32(ahead * side + i)),
                       p->run_length, side == 1 ? square[0] : gather_bytes(b, square, i));
    }
}

static patch find_patch(ir_builder *b, const kernel_spec *spec, int side, ir_value block)
{
    const ir_value line_elements = ir_u32((int64_t)WARP * word_elements(spec));
    patch p = {.lane = ir_thread_index(b)};
    p.warp = divide(b, &p.lane, ir_u32(WARP));
    const ir_value k_major = ir_ne(b, ARGUMENT_OF(b, IR_U32, copy, side, .is_k_major), ir_u32(0));
    const ir_value rows = ARGUMENT_AT(b, IR_U32, extent, side);
    const ir_value k = ARGUMENT(b, IR_U32, k);
    p.run_length = ir_select(b, k_major, k, rows);
    p.runs = ir_select(b, k_major, rows, k);
    ir_value line = block;
    ir_value band = divide(b, &line, divide_up(b, p.run_length, line_elements));
    p.product = divide(b, &band, divide_up(b, p.runs, ir_u32(REPACK_RUNS)));
    p.first_element = ir_mul(b, line, line_elements);
    p.first_run = ir_mul(b, band, ir_u32(REPACK_RUNS));

    const ir_value first_copy = ARGUMENT_OF(b, IR_U64, copy, side, .address);
    const ir_value stride = ir_resize(b, IR_U64, ARGUMENT_OF(b, IR_U32, copy, side, .stride));
    p.to.address = ir_fma(b, ir_resize(b, IR_U64, p.product), stride, first_copy);
    p.to.ld = ir_resize(b, IR_U64, ARGUMENT_OF(b, IR_U32, copy, side, .ld));
    p.to.element_bytes = formats[spec->input].bytes;
    return p;
}

static void copy_patch(ir_builder *b, const kernel_spec *spec, int side, ir_value block)
{
    patch p = find_patch(b, spec, side, block);
    await_inputs(b);
    ir_if(b, ir_not(b, load_scalar(b, spec->output, ALPHA).is_zero));
    p.from = find_matrix(b, spec, side, &(tile_position){.product = p.product}, ir_bool(true));
    const ir_value element = ir_fma(b, p.lane, ir_u32(word_elements(spec)), p.first_element);
    ir_value runs[THREAD_RUNS];
    ir_value words[THREAD_RUNS];
    for (int i = 0; i < THREAD_RUNS; i++) {
        runs[i] = ir_add(b, ir_add(b, p.first_run, p.warp), ir_u32((int64_t)i * WARPS));
        words[i] = load_word(b, spec, &p, element, runs[i]);
    }
    if (can_transpose(spec)) {
        ir_if(b, ir_ne(b, ARGUMENT_OF(b, IR_U32, copy, side, .transposes), ir_u32(0)));
        store_transposed(b, &p, words);
        ir_else(b);
    }
    for (int i = 0; i < THREAD_RUNS; i++)
        store_word(b, p.to, element, p.run_length, runs[i], p.runs, words[i]);
    if (can_transpose(spec))
        ir_end_if(b);
    ir_end_if(b);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    admit_next_kernel(b);
    const ir_value block = ir_block_index(b);
    const ir_value a_blocks = ARGUMENT(b, IR_U32, a_blocks);
    ir_if(b, ir_lt(b, block, a_blocks));
    copy_patch(b, spec, SIDE_A, block);
    ir_else(b);
    copy_patch(b, spec, SIDE_B, ir_sub(b, block, a_blocks));
    ir_end_if(b);
}

const kind_row repack_kind = {
    .name = "repack",
    .describe = describe_helper_kernel,
    .can_implement = can_implement,
    .measure = measure,
    .generate = generate,
};
