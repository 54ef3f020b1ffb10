#include "tests/support/fused/tensor.h"

#include "base/numeric.h"
#include "tests/support/kernels/distinct.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MASK_WORD_BITS = 16, FAULTS_SHOWN = 3 };

static bool is_mask(const tensor *t)
{
    return t->form.type == ANYBLAS_R_1U;
}

static int64_t elements_per_word(const tensor *t)
{
    return is_mask(t) ? MASK_WORD_BITS : 1;
}

static arrangement arrange(const tensor_form *form, int vector)
{
    switch (form->placed) {
    case PLACED_TIGHT:
        return (arrangement){0};
    case PLACED_SKEWED:
        return (arrangement){1, 3, .gap = 5, .order = form->listed ? BATCH_UNEVEN : BATCH_FORWARD};
    default:
        return (arrangement){0, 2, .aligned = true, .gap = vector,
                             .order =
                                 form->placed == PLACED_BACKWARD ? BATCH_BACKWARD : BATCH_FORWARD};
    }
}

static int64_t count_values(int64_t extent, int64_t per_value)
{
    return per_value == ALL_SHARE ? 1 : CEIL_DIV(extent, per_value);
}

tensor tensor_lay_out(tensor_form form)
{
    form.rows_per_value = MAX(form.rows_per_value, 1);
    form.columns_per_value = MAX(form.columns_per_value, 1);
    tensor t = {.form = form};
    const int64_t rows = count_values(form.rows, form.rows_per_value);
    const int64_t columns = count_values(form.columns, form.columns_per_value);
    const int64_t adjacent = form.transposed ? columns : rows;
    const anyblasDataType_t word = is_mask(&t) ? ANYBLAS_R_16F : form.type;
    t.store = operand_lay_out(word, CEIL_DIV(adjacent, elements_per_word(&t)),
                              form.transposed ? rows : columns, form.count,
                              arrange(&form, values_per_vector(word)), form.fenced);
    return t;
}

int64_t tensor_length(const tensor *t)
{
    return t->store.elements * elements_per_word(t);
}

int64_t tensor_ld(const tensor *t)
{
    return t->store.ld * elements_per_word(t);
}

int64_t tensor_stride(const tensor *t)
{
    return t->form.count > 1 ? t->store.stride * elements_per_word(t) : 0;
}

int64_t tensor_index(const tensor *t, int64_t product, int64_t row, int64_t column)
{
    const int64_t i = row / t->form.rows_per_value, j = column / t->form.columns_per_value;
    const int64_t ld = t->lds ? t->lds[product] : tensor_ld(t);
    const int64_t start = operand_start(&t->store, t->form.count > 1 ? product : 0);
    return start * elements_per_word(t) + (t->form.transposed ? j + i * ld : i + j * ld);
}

static double read_element(const tensor *t, const uint8_t *bytes, int64_t index)
{
    return is_mask(t) ? bytes[index / 8] >> index % 8 & 1 : value_read(t->form.type, bytes, index);
}

double tensor_get(const tensor *t, int64_t index)
{
    return read_element(t, t->store.host, index);
}

void tensor_set(tensor *t, int64_t index, double value)
{
    uint8_t *bytes = t->store.host;
    if (is_mask(t))
        bytes[index / 8] =
            (uint8_t)((bytes[index / 8] & ~(1 << index % 8)) | (value != 0) << index % 8);
    else
        value_write(t->form.type, bytes, index, value);
}

/* All ones are a NaN in every float, and not one that arithmetic yields. */
void tensor_reset(tensor *t)
{
    const bool has_nans =
        !is_mask(t) && t->form.type != ANYBLAS_R_8I && t->form.type != ANYBLAS_R_32I;
    memset(t->store.host, has_nans ? 0xff : 0x5a, operand_bytes(&t->store, t->store.elements));
    free(t->expected);
    t->expected = NULL;
}

static double saturated(anyblasDataType_t type, double x, double largest)
{
    return isnan(x) ? x : value_round(type, CLAMP(x, -largest, largest));
}

static double as_stored(anyblasDataType_t type, double x)
{
    switch (type) {
    case ANYBLAS_R_8F_E4M3:
        return saturated(type, x, 448);
    case ANYBLAS_R_8F_E5M2:
        return saturated(type, x, 57344);
    case ANYBLAS_R_8I:
        return isnan(x) ? 0 : nearbyint(CLAMP(x, INT8_MIN, INT8_MAX));
    default:
        return value_round(type, x);
    }
}

static expected_value *expectation_at(tensor *t, int64_t index)
{
    if (!t->expected)
        t->expected = host_array(tensor_length(t), sizeof *t->expected);
    return &t->expected[index];
}

/* Rounding keeps order, so the ends of the range round to the ends of the new one. */
void tensor_expect(tensor *t, int64_t index, estimate value)
{
    const double low = value.value - value.error, high = value.value + value.error;
    *expectation_at(t, index) =
        is_mask(t) ? (expected_value){!(low <= 0 && high >= 0), low != 0 || high != 0, IN_RANGE}
                   : (expected_value){as_stored(t->form.type, low), as_stored(t->form.type, high),
                                      IN_RANGE};
}

void tensor_allow_anything(tensor *t, int64_t index)
{
    expectation_at(t, index)->rule = UNDEFINED;
}

static bool is_unchanged(const tensor *t, const uint8_t *after, int64_t index)
{
    if (is_mask(t))
        return read_element(t, after, index) == tensor_get(t, index);
    const size_t at = operand_bytes(&t->store, index);
    return memcmp(after + at, (const uint8_t *)t->store.host + at, operand_bytes(&t->store, 1)) ==
           0;
}

static bool is_right(const tensor *t, const uint8_t *after, int64_t index, expected_value expected)
{
    if (expected.rule != IN_RANGE)
        return expected.rule == UNDEFINED || is_unchanged(t, after, index);
    const double value = read_element(t, after, index);
    return isnan(expected.low) ? isnan(value) : value >= expected.low && value <= expected.high;
}

/* The place is in the array as it is stored, counted from the product that starts just before. */
static void describe_place(const tensor *t, int64_t index, buffer *out)
{
    int64_t product = 0, offset = index - tensor_index(t, 0, 0, 0);
    for (int64_t p = 1; p < t->form.count; p++) {
        const int64_t from_start = index - tensor_index(t, p, 0, 0);
        if (from_start >= 0 && (offset < 0 || from_start < offset))
            product = p, offset = from_start;
    }
    const int64_t ld = MAX(t->lds ? t->lds[product] : tensor_ld(t), 1);
    buffer_printf(out, "\n    %s[%" PRId64 "](%" PRId64 ", %" PRId64 ")", t->form.name, product,
                  offset % ld, offset / ld);
}

static void find_faults(const tensor *t, const uint8_t *after, buffer *faults)
{
    int64_t wrong = 0;
    for (int64_t i = 0; i < tensor_length(t); i++) {
        const expected_value expected = t->expected ? t->expected[i] : (expected_value){0};
        if (is_right(t, after, i, expected) || wrong++ >= FAULTS_SHOWN)
            continue;
        describe_place(t, i, faults);
        if (expected.rule == MUST_STAY)
            buffer_printf(faults, " must stay, but is now %.9g", read_element(t, after, i));
        else
            buffer_printf(faults, " is %.9g%s, not from %.9g to %.9g", read_element(t, after, i),
                          is_unchanged(t, after, i) ? " as before" : "", expected.low,
                          expected.high);
    }
    if (wrong > FAULTS_SHOWN)
        buffer_printf(faults, "\n    and %" PRId64 " more", wrong - FAULTS_SHOWN);
}

anyblasStatus_t tensor_judge(const tensor *t, uint64_t *hash, buffer *faults)
{
    const size_t bytes = operand_bytes(&t->store, t->store.elements);
    uint8_t *after = host_array((int64_t)bytes, 1);
    const anyblasStatus_t status = block_read(&t->store.block, 0, after, bytes);
    if (status == ANYBLAS_STATUS_SUCCESS &&
        (t->expected || memcmp(after, t->store.host, bytes) != 0)) {
        *hash = hash_more(*hash, after, bytes);
        find_faults(t, after, faults);
    }
    free(after);
    return status;
}

void tensor_free(tensor *t)
{
    operand_free(&t->store);
    free(t->lds);
    free(t->expected);
    *t = (tensor){0};
}
