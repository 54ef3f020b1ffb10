#include "bench/kernels/frame.h"

#include "base/numeric.h"
#include "cli/support/failure.h"

/* Every device takes these blocks. */
enum { THREADS = 128, SQUARE_ROWS = 32, SQUARE_COLUMNS = THREADS / SQUARE_ROWS };

/* One load at a time from each thread is too few to keep a GPU's memory busy. */
enum { PER_THREAD = 8, PER_BLOCK = PER_THREAD * THREADS };

bool frame_open(frame *f, const char *label, anyblasDataType_t type, int64_t size, bool is_square)
{
    *f = (frame){.size = size};
    const int width = is_square ? SQUARE_ROWS : THREADS;
    if (!succeeded(anyblasBuilderCreate(&f->builder, label, width, THREADS / width, 1)))
        return false;
    f->x = anyblasBuildParameter(f->builder, ANYBLAS_PARAMETER_READ_ONLY, type);
    f->y = anyblasBuildParameter(f->builder, ANYBLAS_PARAMETER_READ_ONLY, type);
    f->result = anyblasBuildParameter(f->builder, ANYBLAS_PARAMETER_WRITABLE, type);
    return true;
}

grid grid_for(int64_t size, bool is_square)
{
    if (is_square)
        return (grid){CEIL_DIV(size, SQUARE_ROWS), CEIL_DIV(size, SQUARE_COLUMNS)};
    return (grid){CEIL_DIV(size, PER_BLOCK), 1};
}

anyblasValue_t repeat(const frame *f, int64_t times)
{
    const anyblasValue_t zero = whole(f, 0);
    return anyblasBuildFor(f->builder, zero, whole(f, times));
}

/* first + steps * stride */
static anyblasValue_t advance(const frame *f, anyblasValue_t first, anyblasValue_t steps,
                              int64_t stride)
{
    return apply(f, first, ANYBLAS_ADD, apply(f, steps, ANYBLAS_MULTIPLY, whole(f, stride)));
}

anyblasValue_t index_of(const frame *f, anyblasValue_t row, anyblasValue_t column)
{
    return advance(f, row, column, f->size);
}

static void if_below(const frame *f, anyblasValue_t index, int64_t end)
{
    anyblasBuildIf(f->builder, apply(f, index, ANYBLAS_LESS, whole(f, end)));
}

/* A compiler cannot move a load above a store that may alias it, so all the stores come last. */
static void store_whole_share(const frame *f, vector_rule *rule, anyblasValue_t first)
{
    anyblasValue_t indices[PER_THREAD], values[PER_THREAD];
    for (int i = 0; i < PER_THREAD; i++) {
        indices[i] = apply(f, first, ANYBLAS_ADD, whole(f, i * THREADS));
        values[i] = rule(f, indices[i]);
    }
    for (int i = 0; i < PER_THREAD; i++)
        anyblasBuildStore(f->builder, f->result, indices[i], values[i]);
}

static void store_ragged_share(const frame *f, vector_rule *rule, anyblasValue_t first)
{
    const anyblasValue_t index = advance(f, first, repeat(f, PER_THREAD), THREADS);
    if_below(f, index, f->size);
    anyblasBuildStore(f->builder, f->result, index, rule(f, index));
    anyblasBuildEnd(f->builder);
    anyblasBuildEnd(f->builder);
}

/* A thread's elements lie a block's width apart, so that neighbouring threads read neighbours. */
void cover_vector(const frame *f, vector_rule *rule)
{
    const anyblasValue_t thread = anyblasBuildIndex(f->builder, ANYBLAS_INDEX_THREAD, 0);
    const anyblasValue_t block = anyblasBuildIndex(f->builder, ANYBLAS_INDEX_BLOCK, 0);
    const anyblasValue_t first = advance(f, thread, block, PER_BLOCK);
    if_below(f, block, f->size / PER_BLOCK);
    store_whole_share(f, rule, first);
    anyblasBuildElse(f->builder);
    store_ragged_share(f, rule, first);
    anyblasBuildEnd(f->builder);
}

void cover_square(const frame *f, square_rule *rule)
{
    const anyblasValue_t row = anyblasBuildIndex(f->builder, ANYBLAS_INDEX_GLOBAL, 0);
    const anyblasValue_t column = anyblasBuildIndex(f->builder, ANYBLAS_INDEX_GLOBAL, 1);
    if_below(f, apply(f, row, ANYBLAS_MAX, column), f->size);
    const anyblasValue_t value = rule(f, row, column);
    anyblasBuildStore(f->builder, f->result, index_of(f, row, column), value);
    anyblasBuildEnd(f->builder);
}
