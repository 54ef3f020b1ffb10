#include "bench/routines/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { RESULT_ELEMENTS = 2 }; /* room for a 64-bit index */

const char *const option_names[OPTIONS] = {"side", "uplo", "trans", "diag"};
const char *const option_letters[OPTIONS] = {"LR", "LU", "NTC", "NU"};

bool has_option(const routine *r, variant_option which)
{
    return takes(r, option_names[which]) || (which == OPTION_TRANS && takes(r, "transa"));
}

bool is_banded(const routine *r)
{
    return r->level == 2 && (takes(r, "k") || takes(r, "kl"));
}

bool is_rank_k_update(const routine *r)
{
    return r->level == 3 && takes(r, "k") && !takes(r, "m");
}

bool is_grouped(const routine *r)
{
    return takes(r, "groupCount");
}

bool is_batched(const routine *r)
{
    return takes(r, "batchCount") || is_grouped(r);
}

anyblasPointerMode_t pointer_mode_for(const routine *r)
{
    return r->formula ? ANYBLAS_POINTER_MODE_HOST : ANYBLAS_POINTER_MODE_DEVICE;
}

static host_matrix whole(const task *t, int64_t rows, int64_t cols)
{
    return dense_matrix(t->type, NULL, ANYBLAS_OP_N, rows, cols);
}

static host_matrix operated_on(const task *t, host_matrix m)
{
    m.transposed = t->variant[OPTION_TRANS] != ANYBLAS_OP_N;
    m.conjugated = t->variant[OPTION_TRANS] == ANYBLAS_OP_C;
    return m;
}

/* The matrix of which op() has these sizes. */
static host_matrix giving(const task *t, int64_t rows, int64_t cols)
{
    return dense_matrix(t->type, NULL, (anyblasOperation_t)t->variant[OPTION_TRANS], rows, cols);
}

static host_matrix structured(const task *t, int64_t rows, int64_t cols)
{
    host_matrix m = whole(t, rows, cols);
    m.structure = t->routine->structure;
    m.has_unit_diagonal = t->variant[OPTION_DIAG] == ANYBLAS_DIAG_UNIT;
    m.storage = is_banded(t->routine) ? BANDED : takes(t->routine, "AP") ? PACKED : WHOLE;
    if (m.storage == BANDED)
        m.below = m.above = t->sizes.k;
    if (m.structure != GENERAL)
        *(t->variant[OPTION_UPLO] == ANYBLAS_FILL_MODE_UPPER ? &m.below : &m.above) = 0;
    return m;
}

static void shape_level_1(const task *t, host_matrix *operands)
{
    const int64_t n = is_on_scalars(t->routine) ? SCALAR_ELEMENTS : t->sizes.n;
    operands[OPERAND_X] = operands[OPERAND_Y] = whole(t, n, 1);
    operands[OPERAND_RESULT] = whole(t, RESULT_ELEMENTS, 1);
}

static void shape_level_2(const task *t, host_matrix *operands)
{
    const host_matrix a = operated_on(t, structured(t, t->sizes.m, t->sizes.n));
    const bool updates_a = t->formula.writes[OPERAND_A];
    operands[OPERAND_A] = a;
    operands[OPERAND_X] = whole(t, updates_a ? height_of(&a) : width_of(&a), 1);
    operands[OPERAND_Y] = whole(t, updates_a ? width_of(&a) : height_of(&a), 1);
}

static void shape_level_3(const task *t, host_matrix *operands)
{
    const int64_t m = t->sizes.m, n = t->sizes.n;
    const int64_t order = t->variant[OPTION_SIDE] == ANYBLAS_SIDE_LEFT ? m : n;
    operands[OPERAND_X] =
        (host_matrix){.type = t->type, .rows = order, .cols = order, .storage = BANDED};
    operands[OPERAND_A] = operands[OPERAND_B] = giving(t, m, n);
    operands[OPERAND_C] = whole(t, m, n);
    if (is_grouped(t->routine)) {
        operands[OPERAND_A] = giving(t, m, t->sizes.k);
        operands[OPERAND_B] = giving(t, t->sizes.k, n);
    } else if (is_rank_k_update(t->routine)) {
        operands[OPERAND_A] = operands[OPERAND_B] = giving(t, n, t->sizes.k);
        operands[OPERAND_C] = structured(t, n, n);
    } else if (t->routine->structure != GENERAL) {
        operands[OPERAND_A] = operated_on(t, structured(t, order, order));
        operands[OPERAND_B] = whole(t, m, n);
    }
}

void complete_task(task *t)
{
    const routine *r = t->routine;
    if (r->level == HOST_LEVEL)
        return;
    if (r->formula)
        t->formula = parse_formula(r->formula, t->type, (anyblasSideMode_t)t->variant[OPTION_SIDE]);
    else
        t->formula = (formula){
            .reads = {[OPERAND_X] = true, [OPERAND_Y] = takes(r, "y")},
            .writes = {[OPERAND_X] = is_on_scalars(r), [OPERAND_RESULT] = takes(r, "result")}};
    (r->level == 1 ? shape_level_1 : r->level == 2 ? shape_level_2 : shape_level_3)(t, t->operands);
    for (operand which = 0; which < OPERANDS; which++) {
        if (!t->formula.reads[which] && !t->formula.writes[which])
            t->operands[which] = (host_matrix){.type = t->type};
        close_gaps(&t->operands[which]);
    }
}

label variant_label(const task *t)
{
    label letters = {"-"};
    int count = 0;
    for (variant_option which = 0; which < OPTIONS; which++)
        if (has_option(t->routine, which))
            letters.text[count++] = option_letters[which][t->variant[which]];
    return letters;
}

static void append_size(label *to, const char *prefix, int64_t size)
{
    const size_t used = strlen(to->text);
    snprintf(to->text + used, sizeof to->text - used, "%s%" PRId64, used ? prefix : "", size);
}

label size_label(const task *t)
{
    const routine *r = t->routine;
    if (is_on_scalars(r))
        return (label){"-"};
    label sizes = {""};
    if (takes(r, "m"))
        append_size(&sizes, "", t->sizes.m);
    append_size(&sizes, "x", t->sizes.n);
    if (is_banded(r) || takes(r, "k"))
        append_size(&sizes, is_banded(r) ? " band " : "x", t->sizes.k);
    if (is_batched(r))
        append_size(&sizes, " batch ", t->sizes.batch);
    return sizes;
}

label task_label(const task *t)
{
    label name;
    snprintf(name.text, sizeof name.text, "%s %s %.4s %.60s", t->routine->name, t->type->name,
             variant_label(t).text, size_label(t).text);
    return name;
}

/* Those that a routine must touch, near enough for a rate. */
static double touched_elements(const host_matrix *m)
{
    const bool is_half_used = m->storage == WHOLE && m->structure != GENERAL;
    return (double)(is_half_used ? m->rows * (m->rows + 1) / 2 : m->stride);
}

double task_bytes(const task *t)
{
    double elements = 0;
    for (operand which = 0; which < OPERAND_RESULT; which++)
        elements += (t->formula.reads[which] + t->formula.writes[which]) *
                    touched_elements(&t->operands[which]);
    return elements * (double)(t->sizes.batch * t->type->bytes);
}

double task_flops(const task *t)
{
    const routine *r = t->routine;
    const double m = (double)t->sizes.m, n = (double)t->sizes.n, k = (double)t->sizes.k;
    const double per_term = 2.0 * t->type->parts * t->type->parts * (double)t->sizes.batch;
    if (r->level == HOST_LEVEL || is_grouped(r))
        return per_term * m * n * k;
    if (r->level < 3 || r->structure == GENERAL)
        return 0;
    if (is_rank_k_update(r))
        return per_term * n * n * k * (takes(r, "B") ? 1 : 0.5);
    return per_term * m * n * (double)t->operands[OPERAND_A].rows *
           (r->structure == TRIANGULAR ? 0.5 : 1);
}
