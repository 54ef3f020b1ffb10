#include "tests/compat/lt_reference.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    lt_scene *s;
    double roundoff;
    double gelu_error; /* of GELU or a sigmoid, as a share of the larger of 1 and its argument */
    bool sums_rounded_values;
    range amax, aux_amax;
} reference;

typedef struct {
    int product;
    int64_t row, column;
} element;

/* Reading */

/* A tensor that is absent is a scale of 1. */
static double value_of(const lt_scene *s, tensor_name which, int product, int64_t row,
                       int64_t column)
{
    const tensor *t = &s->tensors[which];
    return t->count ? t->values[place_of(t, product, row, column)] : 1;
}

static int64_t matrix_place(const lt_scene *s, tensor_name which, element e)
{
    const tensor *t = &s->tensors[which];
    return s->form.by_rows ? place_of(t, e.product, e.column, e.row)
                           : place_of(t, e.product, e.row, e.column);
}

/* Of op(A), or of the transpose of op(B). */
static double factor_at(const lt_scene *s, int side, int product, int64_t row, int64_t depth)
{
    const bool is_stored_so = side ? s->form.transposed_b : s->form.plain_a;
    const element e = {product, is_stored_so ? row : depth, is_stored_so ? depth : row};
    return s->tensors[side].values[matrix_place(s, (tensor_name)side, e)];
}

static double scale_at(const lt_scene *s, int side, int product, int64_t row, int64_t step)
{
    const tensor_name which = side ? THE_B_SCALE : THE_A_SCALE;
    const int mode = s->form.scale_mode[side];
    if (mode == BLOCKS_OF_128)
        return value_of(s, which, product, step, row / 128);
    return value_of(s, which, product, mode == OUTER_VECTOR || mode == VECTORS_OF_128 ? row : 0,
                    mode == VECTORS_OF_128 ? step : 0);
}

static double scaled_product(const lt_scene *s, element e)
{
    const int64_t k = size_of(s, s->form.k, e.product);
    double sum = 0;
    for (int64_t start = 0; start < k; start += 128) {
        double part = 0;
        for (int64_t l = start; l < MIN(start + 128, k); l++)
            part += factor_at(s, 0, e.product, e.row, l) * factor_at(s, 1, e.product, e.column, l);
        sum += part * scale_at(s, 0, e.product, e.row, start / 128) *
               scale_at(s, 1, e.product, e.column, start / 128);
    }
    return sum;
}

static double before_activation(const lt_scene *s, element e)
{
    const lt_form *f = &s->form;
    const tensor_name source = f->in_place ? THE_D : THE_C;
    const double alpha =
        value_of(s, THE_ALPHA, e.product, f->pointer_mode >= TWO_VECTORS ? e.row : 0, 0);
    const double beta =
        value_of(s, THE_BETA, e.product, f->pointer_mode == TWO_VECTORS ? e.row : 0, 0);
    const double c =
        s->tensors[source].values[matrix_place(s, source, e)] * value_of(s, THE_C_SCALE, 0, 0, 0);
    const double bias = f->epilogue & BIAS ? value_of(s, THE_BIAS, e.product, e.row, 0) : 0;
    return alpha * scaled_product(s, e) + (f->pointer_mode == VECTOR_AND_ZERO ? 0 : beta * c) +
           bias;
}

/* Activations */

static range around(double x, double error)
{
    return (range){x - error, x + error};
}

static double cubic(double x)
{
    return sqrt(2 / M_PI) * (x + 0.044715 * x * x * x);
}

static range gelu(const reference *r, double x)
{
    return around(x * (1 + tanh(cubic(x))) / 2, r->gelu_error * fmax(1, fabs(x)));
}

/* With s the sigmoid of z = 2 cubic(a), the slope is s + s (1 - s) a z'. So an error in s grows by
 * at most 1 + |a z'|. The roundings of z add no more than s's own error, nor do all the others. */
static range gelu_gradient(const reference *r, double x, double a)
{
    const double t = tanh(cubic(a)), growth = a * sqrt(2 / M_PI) * (1 + 3 * 0.044715 * a * a);
    const double error = 3 * r->gelu_error * fmax(1, fabs(2 * cubic(a))) * (1 + fabs(2 * growth));
    return around(x * (1 + t + (1 - t * t) * growth) / 2, fabs(x) * error);
}

static range activate(const reference *r, element e, double x)
{
    const int epilogue = r->s->form.epilogue;
    if (has_bits(epilogue, DRELU))
        return around(x * value_of(r->s, THE_AUX, e.product, e.row, e.column), 0);
    if (has_bits(epilogue, DGELU))
        return gelu_gradient(r, x, value_of(r->s, THE_AUX, e.product, e.row, e.column));
    return epilogue & GELU ? gelu(r, x) : around(epilogue & RELU ? fmax(x, 0) : x, 0);
}

/* Writing */

static double stored(anyblasDataType_t type, double x)
{
    switch (type) {
    case ANYBLAS_R_1U:
        return x >= 0;
    case ANYBLAS_R_8I:
        return rint(CLAMP(x, -128, 127));
    case ANYBLAS_R_8F_E4M3:
        return value_round(type, CLAMP(x, -448, 448));
    case ANYBLAS_R_8F_E5M2:
        return value_round(type, CLAMP(x, -57344, 57344));
    default:
        return value_round(type, x);
    }
}

/* Rounding keeps order, so the ends of a range round to the ends of the new one. */
static void expect_at(tensor *t, int64_t place, range x, double scale)
{
    if (t->count)
        t->right[place] = (range){stored(t->type, x.low * scale), stored(t->type, x.high * scale)};
}

static void note_size(range *most, range x)
{
    most->low = fmax(most->low, fmax(x.low, -x.high));
    most->high = fmax(most->high, fmax(x.high, -x.low));
}

/* Returns the result, before it is scaled and rounded. */
static range predict_element(reference *r, element e)
{
    lt_scene *s = r->s;
    tensor *aux = &s->tensors[THE_AUX];
    const double x = before_activation(s, e);
    const range y = activate(r, e, x);
    if (s->form.epilogue & (RELU | GELU))
        expect_at(aux, place_of(aux, e.product, e.row, e.column), around(x, 0),
                  value_of(s, THE_AUX_SCALE, 0, 0, 0));
    expect_at(&s->tensors[THE_D], matrix_place(s, THE_D, e), y, value_of(s, THE_D_SCALE, 0, 0, 0));
    note_size(&r->aux_amax, around(x, 0));
    note_size(&r->amax, y);
    return y;
}

/* In any order, each term of the row's sum meets fewer than n roundings. */
static void predict_row(reference *r, int product, int64_t row)
{
    lt_scene *s = r->s;
    const int64_t n = size_of(s, s->form.n, product);
    range sum = {0, 0};
    for (int64_t column = 0; column < n; column++) {
        range y = predict_element(r, (element){product, row, column});
        if (r->sums_rounded_values)
            y = (range){fmin(y.low, stored(s->form.output, y.low)),
                        fmax(y.high, stored(s->form.output, y.high))};
        const double error = (double)n * r->roundoff * fmax(y.high, -y.low);
        sum = (range){sum.low + y.low - error, sum.high + y.high + error};
    }
    if (s->form.epilogue & BGRAD)
        expect_at(&s->tensors[THE_BIAS], place_of(&s->tensors[THE_BIAS], product, row, 0), sum, 1);
}

static void predict_factor_sums(lt_scene *s, int side, int product)
{
    tensor *bias = &s->tensors[THE_BIAS];
    for (int64_t row = 0; row < (side ? s->form.n : s->form.m); row++) {
        double sum = 0;
        for (int64_t depth = 0; depth < s->form.k; depth++)
            sum += factor_at(s, side, product, row, depth);
        expect_at(bias, place_of(bias, product, row, 0), around(sum, 0), 1);
    }
}

/* A mask's bits below its last row may be anything. */
static void free_masks_padding(lt_scene *s)
{
    tensor *mask = &s->tensors[THE_AUX];
    for (int product = 0; product < s->form.batch; product++)
        for (int64_t column = 0; column < s->form.n; column++)
            for (int64_t row = s->form.m; row < ROUND_UP(s->form.m, 128); row++)
                mask->right[place_of(mask, product, row, column)] = (range){0, 1};
}

/* Our f32 bound is that of docs/epilogues.md. In f64 the function has 12 roundings, and so has the
 * reference. cuBLAS takes the GPU's tanh, which is good to 2^-11. */
void predict_scene(lt_scene *s, const library *from)
{
    const lt_form *f = &s->form;
    const bool is_f64 = s->scalar == ANYBLAS_R_64F, is_ours = from == &ours;
    reference r = {s, is_f64 ? 0x1p-53 : 0x1p-24, is_f64 ? 24 * 0x1p-53 : 0x1p-21,
                   .sums_rounded_values = !is_ours};
    if (!is_ours)
        r.gelu_error = 0x1p-11;
    for (int product = 0; product < f->batch; product++) {
        for (int64_t row = 0; row < size_of(s, f->m, product); row++)
            predict_row(&r, product, row);
        if (f->epilogue & (BGRADA | BGRADB))
            predict_factor_sums(s, f->epilogue == BGRADB, product);
    }
    if (has_bits(f->epilogue, RELU | AUX))
        free_masks_padding(s);
    if (f->n > 0) {
        expect_at(&s->tensors[THE_AMAX], 0, r.amax, 1);
        expect_at(&s->tensors[THE_AUX_AMAX], 0, r.aux_amax, 1);
    }
}

static void expect_tensor(const tensor *t, const char *what, const char *form, const char *who)
{
    double *got = read_tensor(t);
    int64_t wrong = 0, first = 0;
    for (int64_t i = t->count - 1; i >= 0; i--) {
        if (got[i] >= t->right[i].low && got[i] <= t->right[i].high)
            continue;
        first = i;
        wrong++;
    }
    cr_expect_eq(wrong, 0,
                 "%s is wrong for %s: %d of %s's values, first [%d], which was %g and is %.9g, not "
                 "from %.9g to %.9g",
                 who, form, (int)wrong, what, (int)first, t->values[first], got[first],
                 t->right[first].low, t->right[first].high);
    free(got);
}

void expect_scene(const lt_scene *s, const library *from)
{
    static const char *const names[TENSORS] = {
        [THE_C] = "C",     [THE_D] = "D",       [THE_BIAS] = "the bias",
        [THE_AUX] = "aux", [THE_AMAX] = "amax", [THE_AUX_AMAX] = "aux's amax"};
    for (int which = 0; which < TENSORS; which++)
        if (names[which] && s->tensors[which].count > 0)
            expect_tensor(&s->tensors[which], names[which], s->form.name, from->name);
}
