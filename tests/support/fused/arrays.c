#include "tests/support/fused/arrays.h"

#include "tests/support/random.h"

#include <math.h>

enum { SCALE_BLOCK = 128, LISTED_PADDINGS = 3 };

static int64_t rows_of_a(const fused_case *c, int64_t m)
{
    return c->formula->gated ? 2 * m : m;
}

static int64_t count_unless(const fused_case *c, bool shared)
{
    return shared ? 1 : count_products(c);
}

static bool is_along_n(const fused_case *c)
{
    return c->grouping == ANYBLAS_GROUPS_ALONG_N;
}

static void plan_matrices(const fused_case *c, tensor_form forms[ARRAYS])
{
    const bool along_k = c->grouping == ANYBLAS_GROUPS_ALONG_K;
    forms[ARRAY_A] = (tensor_form){"A",
                                   traits_of(c->type)->input,
                                   rows_of_a(c, c->m),
                                   c->k,
                                   .transposed = c->transa != ANYBLAS_OP_N,
                                   .count = count_unless(c, along_k),
                                   .placed = c->inputs};
    forms[ARRAY_B] = (tensor_form){"B",
                                   type_of_b(c->type),
                                   c->n,
                                   c->k,
                                   .transposed = c->transb == ANYBLAS_OP_N,
                                   .count = count_unless(c, along_k || is_along_n(c)),
                                   .placed = c->inputs};
    forms[ARRAY_C] = forms[ARRAY_D] = (tensor_form){"C",
                                                    output_type(c),
                                                    c->m,
                                                    c->n,
                                                    .count = count_unless(c, is_along_n(c)),
                                                    .placed = c->outputs};
    forms[ARRAY_D].name = c->apart ? "D" : NULL;
    if (c->apart) {
        forms[ARRAY_C].placed = c->operands;
        forms[ARRAY_C].rows += ALIGNED_BYTES; /* so that ldc is not ldd */
    }
    for (int i = ARRAY_A; i <= ARRAY_D; i++)
        forms[i].listed = c->pointers || c->grouping == ANYBLAS_GROUPS_LISTED;
}

static tensor_form plan_scale(const fused_case *c, const char *name, scale_case scale, int64_t rows)
{
    static const int64_t rows_per_value[] = {
        [BY_PRODUCT] = ALL_SHARE, [BY_ROW] = 1, [BY_1X128] = 1, [BY_128X128] = SCALE_BLOCK};
    const bool has_blocks = scale.kind >= BY_1X128;
    const bool is_packed = has_blocks && scale.order == SCALES_PACKED;
    return (tensor_form){scale.kind == NO_SCALE ? NULL : name,
                         ANYBLAS_R_32F,
                         rows,
                         c->k,
                         rows_per_value[scale.kind],
                         has_blocks ? SCALE_BLOCK : ALL_SHARE,
                         .transposed = has_blocks && scale.order != SCALES_ALONG_ROWS,
                         .count = count_unless(c, scale.shared),
                         .placed = is_packed ? PLACED_TIGHT : c->operands,
                         .listed = c->listed_scalars};
}

static tensor_form plan_operand(const fused_case *c, const operand_case *x)
{
    const bool is_matrix = x->broadcast == ANYBLAS_PER_ELEMENT;
    const bool by_row = is_matrix || x->broadcast == ANYBLAS_PER_ROW;
    const bool by_column = is_matrix || x->broadcast == ANYBLAS_PER_COLUMN;
    return (tensor_form){x->use == IS_OLD_RESULT ? NULL : x->name,
                         operand_type(c, x),
                         c->m,
                         c->n,
                         by_row ? 1 : ALL_SHARE,
                         by_column ? 1 : ALL_SHARE,
                         .transposed = !by_row,
                         .count = count_unless(c, is_shared(c, x)),
                         .placed = c->operands};
}

/* Each group lies in room for the largest, with a leading dimension of its own. */
static void list_lds(const fused_case *c, int array, tensor *t)
{
    t->lds = host_array(c->batch, sizeof *t->lds);
    for (int64_t i = 0; i < c->batch; i++) {
        const product_part part = part_of(c, i);
        const int64_t rows = array == ARRAY_B ? part.column_end : part.rows;
        const int64_t padded =
            MAX(t->form.transposed ? part.depth_end : rows, 1) + (i + array) % LISTED_PADDINGS;
        t->lds[i] = MIN(padded, tensor_ld(t));
    }
}

void lay_out_arrays(const fused_case *c, bool fenced, tensor arrays[ARRAYS])
{
    tensor_form forms[ARRAYS] = {0};
    scale_case scale_b = c->scale_b;
    scale_b.shared |= is_along_n(c) && scale_b.kind != BY_PRODUCT;
    plan_matrices(c, forms);
    forms[ARRAY_SCALE_A] = plan_scale(c, "scaleA", c->scale_a, rows_of_a(c, c->m));
    forms[ARRAY_SCALE_B] = plan_scale(c, "scaleB", scale_b, c->n);
    for (int i = 0; i < count_operands(c->formula); i++)
        forms[ARRAY_OPERANDS + i] = plan_operand(c, &c->formula->operands[i]);
    for (int i = 0; i < ARRAYS; i++) {
        forms[i].fenced = fenced;
        arrays[i] = forms[i].name ? tensor_lay_out(forms[i]) : (tensor){0};
        if (forms[i].name && i <= ARRAY_D && c->groups)
            list_lds(c, i, &arrays[i]);
    }
}

typedef struct {
    random_source source;
    bool random;
    bool of_scales;
    double (*values)(int64_t index);
} filler;

/* No zero, so that every term counts. */
static double small_integer(random_source *source)
{
    const int drawn = random_between(source, -3, 2);
    return drawn < 0 ? drawn : drawn + 1;
}

static double next_value(filler *with, anyblasDataType_t type, int64_t index)
{
    random_source *source = &with->source;
    if (with->values)
        return with->values(index);
    if (type == ANYBLAS_R_1U)
        return random_between(source, 0, 1);
    if (with->of_scales)
        return with->random ? 1 + random_float(source) / 2.0 : random_between(source, 1, 5) / 4.0;
    if (!with->random)
        return small_integer(source);
    if (type == ANYBLAS_R_8I || type == ANYBLAS_R_32I)
        return random_between(source, INT8_MIN, INT8_MAX);
    const double leading = random_float(source);
    return leading + 0x1p-29 * random_float(source);
}

typedef struct {
    int64_t start, end;
} span;

static span values_in(span elements, int64_t per_value)
{
    if (per_value == ALL_SHARE)
        return (span){0, 1};
    return (span){elements.start / per_value, CEIL_DIV(elements.end, per_value)};
}

static void fill(tensor *t, int64_t product, span rows, span columns, filler *with)
{
    if (!tensor_exists(t))
        return;
    const int64_t down = t->form.rows_per_value, across = t->form.columns_per_value;
    rows = values_in(rows, down);
    columns = values_in(columns, across);
    for (int64_t j = columns.start; j < columns.end; j++) {
        for (int64_t i = rows.start; i < rows.end; i++) {
            const int64_t index = tensor_index(t, product, i * down, j * across);
            tensor_set(t, index, next_value(with, t->form.type, index));
        }
    }
}

static bool is_read(const operand_case *x)
{
    return x->use == IS_READ || x->use == IS_UPDATED || x->use == IS_OLD_RESULT;
}

static void fill_product(const fused_case *c, tensor arrays[ARRAYS], int64_t product, filler *with)
{
    const product_part part = part_of(c, product);
    const span rows = {0, part.rows}, columns = {part.column_start, part.column_end};
    const span sides[] = {{0, rows_of_a(c, part.rows)}, columns};
    const span depth = {part.depth_start, part.depth_end};
    if (rows.end == 0 || columns.start == columns.end)
        return;
    for (int side = 0; side < COUNT_OF(sides) && part.alpha != 0; side++) {
        with->of_scales = true;
        fill(&arrays[ARRAY_SCALE_A + side], product, sides[side], depth, with);
        with->of_scales = false;
        fill(&arrays[ARRAY_A + side], product, sides[side], depth, with);
    }
    if (c->has_nan && product == count_products(c) - 1)
        tensor_set(&arrays[ARRAY_A],
                   tensor_index(&arrays[ARRAY_A], product, rows.end / 2, depth.start), NAN);
    if (part.beta != 0)
        fill(&arrays[ARRAY_C], product, rows, columns, with);
    for (int i = 0; i < count_operands(c->formula); i++) {
        with->values = c->formula->operands[i].values;
        if (is_read(&c->formula->operands[i]))
            fill(&arrays[array_of_operand(c, i)], product, rows, columns, with);
    }
    with->values = NULL;
}

void fill_arrays(const fused_case *c, tensor arrays[ARRAYS])
{
    filler with = {random_start((uint64_t)(c->m * 1000003 + c->n * 1009 + c->k)),
                   .random = c->random};
    for (int i = 0; i < ARRAYS; i++)
        if (tensor_exists(&arrays[i]))
            tensor_reset(&arrays[i]);
    for (int64_t product = 0; product < count_products(c); product++)
        fill_product(c, arrays, product, &with);
}
