#include "tests/compat/lt_scene.h"

#include "tests/support/random.h"

#include <math.h>
#include <stdlib.h>

/* cuBLAS's fp8 kernels need 16 bytes, and its masks 128 bits. */
enum { PADDING = 16, MASK_PADDING = 128 };

static size_t bytes_of(const tensor *t)
{
    return (size_t)(t->type == ANYBLAS_R_1U ? t->count / 8 : t->count * value_bytes(t->type));
}

int64_t place_of(const tensor *t, int product, int64_t row, int64_t column)
{
    return product * t->stride + row + column * (t->ld + product * t->ld_growth);
}

double *read_tensor(const tensor *t)
{
    uint8_t *bytes = host_array((int64_t)bytes_of(t), 1);
    double *values = host_array(t->count, sizeof *values);
    REQUIRE(block_read(&t->block, 0, bytes, bytes_of(t)));
    for (int64_t i = 0; i < t->count; i++)
        values[i] =
            t->type == ANYBLAS_R_1U ? bytes[i / 8] >> i % 8 & 1 : value_read(t->type, bytes, i);
    free(bytes);
    return values;
}

/* Whole numbers from `least` to `most`, times `unit`. */
typedef struct {
    int least, most;
    double unit;
} filling;

static void fill(lt_scene *s, tensor_name which, filling with)
{
    tensor *t = &s->tensors[which];
    random_source source = random_start(which);
    uint8_t *bytes = host_array((int64_t)bytes_of(t), 1);
    t->values = host_array(t->count, sizeof *t->values);
    t->right = host_array(t->count, sizeof *t->right);
    for (int64_t i = 0; i < t->count; i++) {
        const double x = random_between(&source, with.least, with.most) * with.unit;
        if (t->type == ANYBLAS_R_1U)
            bytes[i / 8] |= (uint8_t)((int)x << i % 8);
        else
            value_write(t->type, bytes, i, x);
        t->values[i] = x;
        t->right[i] = (range){x, x};
    }
    REQUIRE(block_allocate(handle, bytes_of(t), false, &t->block));
    REQUIRE(block_write(&t->block, 0, bytes, bytes_of(t)));
    free(bytes);
}

/* There are `products` of them. The padding differs from one to the next. */
static void add(lt_scene *s, tensor_name which, anyblasDataType_t type, shape size, int products,
                filling with)
{
    const int64_t padding = type == ANYBLAS_R_1U ? MASK_PADDING : PADDING;
    const int64_t ld = ROUND_UP(size.rows, padding) + (1 + which % 2) * padding;
    const int64_t growth = s->form.batch_mode == GROUPED ? padding : 0;
    const int64_t stride = (ld + products * growth) * size.columns + padding;
    s->tensors[which] =
        (tensor){type, ld, growth, products > 1 ? stride : 0, .count = products * stride};
    fill(s, which, with);
}

int64_t size_of(const lt_scene *s, int whole, int product)
{
    return s->form.batch_mode == GROUPED ? MAX(whole - PADDING * product, 0) : whole;
}

shape shape_of(const lt_scene *s, tensor_name matrix, int product)
{
    const lt_form *f = &s->form;
    const int64_t m = size_of(s, f->m, product), n = size_of(s, f->n, product),
                  k = size_of(s, f->k, product);
    if (matrix == THE_A)
        return f->plain_a ? (shape){m, k} : (shape){k, m};
    if (matrix == THE_B)
        return f->transposed_b ? (shape){n, k} : (shape){k, n};
    return (shape){m, n};
}

static anyblasDataType_t type_or(lt_type given, anyblasDataType_t usual)
{
    return given.is_stated ? given.type : usual;
}

/* With a large beta, C makes the largest result a negative one, which an amax must not miss. */
static void add_matrices(lt_scene *s)
{
    const lt_form *f = &s->form;
    const anyblasDataType_t types[] = {f->input, f->input, type_or(f->c, f->output), f->output};
    for (tensor_name which = THE_A; which <= THE_D; which++) {
        const shape size = shape_of(s, which, 0);
        if (which != THE_C || !f->in_place)
            add(s, which, types[which], f->by_rows ? (shape){size.columns, size.rows} : size,
                f->batch, which <= THE_B ? (filling){-1, 1, 1} : (filling){-3, 2, 1});
    }
}

static void add_scalars(lt_scene *s)
{
    const lt_form *f = &s->form;
    const shape one = {1, 1}, vector = {f->m, 1};
    const int listed = f->lists_scalars ? f->batch : 1;
    /* An int8 result is to saturate, and to be rounded. */
    const double unit = s->scalar == ANYBLAS_R_32I ? 1 : f->output == ANYBLAS_R_8I ? 6.25 : 0.125;
    add(s, THE_ALPHA, s->scalar, f->pointer_mode >= TWO_VECTORS ? vector : one,
        f->pointer_mode == VECTOR_AND_HOST ? f->batch : listed, (filling){2, 3, unit});
    if (f->pointer_mode == TWO_VECTORS || f->lists_scalars)
        add(s, THE_BETA, s->scalar, vector, listed, (filling){-1, 2, 1});
    else
        add(s, THE_BETA, s->scalar, one, 1, (filling){1, 1, f->beta});
}

/* These are laid out as cuBLAS's manual says, with no more padding. */
static void add_input_scale(lt_scene *s, int side)
{
    const lt_form *f = &s->form;
    const int64_t rows = side ? f->n : f->m, steps = CEIL_DIV(f->k, 128);
    const int mode = f->scale_mode[side];
    shape size = {mode == OUTER_VECTOR ? rows : 1, 1};
    if (mode == VECTORS_OF_128)
        size = (shape){rows, steps};
    if (mode == BLOCKS_OF_128)
        size = (shape){ROUND_UP(steps, 4), CEIL_DIV(rows, 128)};
    const int64_t stride = mode == SCALE_PER_GROUP ? PADDING : 0;
    const tensor_name which = side ? THE_B_SCALE : THE_A_SCALE;
    s->tensors[which] = (tensor){ANYBLAS_R_32F, size.rows, 0, stride,
                                 .count = size.rows * size.columns + f->batch * stride};
    fill(s, which, (filling){3, 7, side ? 0.5 : 0.125});
}

static void add_scales(lt_scene *s)
{
    const lt_form *f = &s->form;
    for (int side = 0; side < 2; side++)
        if (f->scales_inputs || f->scale_mode[side])
            add_input_scale(s, side);
    /* D's scale makes an e4m3 saturate. A maximum starts as more than it should be. */
    const struct {
        bool is_used;
        double value;
    } scalars[] = {{f->scales_c, 0.5},
                   {f->scales_d, 128},
                   {f->scales_aux, 4},
                   {f->has_amax, 999},
                   {f->has_aux_amax, 999}};
    for (tensor_name which = THE_C_SCALE; which < TENSORS; which++)
        if (scalars[which - THE_C_SCALE].is_used)
            add(s, which, ANYBLAS_R_32F, (shape){1, 1}, 1,
                (filling){1, 1, scalars[which - THE_C_SCALE].value});
}

static void add_epilogue(lt_scene *s)
{
    const lt_form *f = &s->form;
    if (f->epilogue & (BIAS | BGRAD | BGRADA | BGRADB))
        add(s, THE_BIAS, type_or(f->bias, f->output),
            (shape){f->epilogue == BGRADB ? f->n : f->m, 1}, f->shares_bias ? 1 : f->batch,
            (filling){-8, 8, 0.25});
    if (has_bits(f->epilogue, RELU | AUX) || has_bits(f->epilogue, DRELU))
        add(s, THE_AUX, ANYBLAS_R_1U, (shape){f->m, f->n}, f->batch, (filling){0, 1, 1});
    else if (f->epilogue & AUX)
        add(s, THE_AUX, type_or(f->aux, f->output), (shape){f->m, f->n}, f->batch,
            (filling){-8, 8, 0.25});
}

lt_scene make_scene(const lt_form *form)
{
    lt_scene s = {*form, .scalar = form->output == ANYBLAS_R_64F || form->output == ANYBLAS_R_32I
                                       ? form->output
                                       : ANYBLAS_R_32F};
    lt_form *f = &s.form;
    if (f->compute == ANYBLAS_COMPUTE_16F)
        s.scalar = ANYBLAS_R_16F;
    if (!f->compute)
        f->compute = f->input == ANYBLAS_R_64F ? ANYBLAS_COMPUTE_64F : ANYBLAS_COMPUTE_32F;
    if (!f->m) {
        f->m = 48;
        f->n = 24;
        f->k = 32;
    }
    f->epilogue = f->epilogue ? f->epilogue : NO_EPILOGUE;
    f->batch = MAX(f->batch, 1);
    add_matrices(&s);
    add_scalars(&s);
    add_scales(&s);
    add_epilogue(&s);
    return s;
}

void free_scene(lt_scene *s)
{
    for (tensor *t = s->tensors; t < s->tensors + TENSORS; t++) {
        if (t->count > 0)
            block_free(&t->block);
        free(t->values);
        free(t->right);
    }
}
