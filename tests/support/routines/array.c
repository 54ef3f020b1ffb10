#include "tests/support/routines/array.h"

#include "base/error.h"
#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

static size_t total_bytes(const array *x)
{
    return operand_bytes(&x->before, x->before.elements);
}

/* In memory a vector is a row, whose leading dimension is the size of its increment. */
array array_lay_out(array_form form, arrangement where, bool fenced, int64_t far_step)
{
    int64_t rows = form.rows, columns = form.columns;
    if (form.storage == STORED_BANDED)
        rows = form.below + 1 + form.above;
    if (form.storage == STORED_PACKED) {
        rows = columns * (columns + 1) / 2;
        columns = 1;
    }
    if (form.storage == STORED_AS_VECTOR) {
        columns = form.increment ? rows : MIN(rows, 1);
        rows = 1;
        where.padding = (int)MAX(llabs(form.increment) - 1, 0);
        where.aligned = false;
    }
    array x = {form, .far_step = form.storage == STORED_PACKED ? 0 : far_step};
    x.before = operand_lay_out(form.type, rows, columns, MAX(form.count, 1), where, fenced);
    x.after = host_array(x.before.elements, (size_t)value_bytes(form.type));
    return x;
}

void array_free(array *x)
{
    operand_free(&x->before);
    free(x->after);
    *x = (array){0};
}

bool next_cell(const array *x, cell *at)
{
    const array_form *f = &x->form;
    for (at->row++; at->item < f->count; *at = (cell){at->item + 1, 0, 0})
        for (; at->column < f->columns; at->column++, at->row = 0) {
            at->row = MAX(at->row, at->column - f->above);
            at->row += f->unit_diagonal && at->row == at->column;
            if (at->row < MIN(f->rows, at->column + f->below + 1))
                return true;
        }
    return false;
}

static int64_t place_of(const array *x, cell at)
{
    const array_form *f = &x->form;
    const int64_t start = operand_start(&x->before, at.item), i = at.row, j = at.column;
    switch (f->storage) {
    case STORED_WHOLE:
        return start + i + j * x->before.ld;
    case STORED_BANDED:
        return start + f->above + i - j + j * x->before.ld;
    case STORED_PACKED:
        return start + i + (f->below ? j * (2 * f->rows - j - 1) : j * (j + 1)) / 2;
    default:
        return start + (f->increment < 0 ? i - (f->rows - 1) : i) * f->increment;
    }
}

number array_get_stored(const array *x, const void *values, cell at)
{
    const anyblasDataType_t type = x->form.type;
    const int64_t place = place_of(x, at);
    if (value_parts(type) == 1)
        return value_read(type, values, place);
    return complex_of(value_read(type, values, 2 * place), value_read(type, values, 2 * place + 1));
}

number array_get(const array *x, const void *values, cell at)
{
    const array_form *f = &x->form;
    const bool is_diagonal = at.row == at.column;
    if (is_diagonal && f->unit_diagonal)
        return 1;
    const bool is_mirrored = at.row - at.column > f->below || at.column - at.row > f->above;
    const number value =
        array_get_stored(x, values, is_mirrored ? (cell){at.item, at.column, at.row} : at);
    if (f->mirror != MIRROR_HERMITIAN)
        return value;
    return is_diagonal ? creall(value) : is_mirrored ? conjl(value) : value;
}

void array_set(array *x, cell at, number value)
{
    const int parts = value_parts(x->form.type);
    for (int part = 0; part < parts; part++)
        value_write(x->form.type, x->before.host, place_of(x, at) * parts + part,
                    (double)(part ? cimagl(value) : creall(value)));
}

/* A far array is tight on the host, and travels a column at a time. */
static anyblasStatus_t copy_far_columns(array *x, bool to_device)
{
    const operand *o = &x->before;
    for (int64_t j = 0; j < o->count * o->columns; j++) {
        const size_t near = operand_bytes(o, j * o->ld), far = operand_bytes(o, j * x->far_step);
        const size_t bytes = operand_bytes(o, o->rows);
        TRY(to_device ? block_write(&o->block, far, (char *)o->host + near, bytes)
                      : block_read(&o->block, far, (char *)x->after + near, bytes));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t array_send(anyblasHandle_t handle, array *x)
{
    operand *o = &x->before;
    if (!x->far_step)
        return operand_send(handle, o);
    const int64_t elements = (o->count * o->columns - 1) * x->far_step + o->rows;
    TRY(block_allocate(handle, operand_bytes(o, elements), true, &o->block));
    return copy_far_columns(x, true);
}

anyblasStatus_t array_fetch(array *x)
{
    return x->far_step ? copy_far_columns(x, false)
                       : block_read(&x->before.block, 0, x->after, total_bytes(x));
}

int64_t array_step(const array *x)
{
    if (x->form.storage == STORED_AS_VECTOR)
        return x->form.increment * MAX(x->far_step, 1);
    return x->far_step ? x->far_step : x->before.ld;
}

int64_t array_stride(const array *x)
{
    return x->far_step ? x->far_step * x->before.columns : x->before.stride;
}

void array_undo_cells(array *x)
{
    for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);) {
        const size_t offset = operand_bytes(&x->before, place_of(x, at));
        memcpy((char *)x->after + offset, (char *)x->before.host + offset,
               operand_bytes(&x->before, 1));
    }
}

size_t array_count_changed_bytes(const array *x)
{
    const char *before = x->before.host, *after = x->after;
    const size_t bytes = total_bytes(x);
    if (memcmp(before, after, bytes) == 0)
        return 0;
    size_t changed = 0;
    for (size_t i = 0; i < bytes; i++)
        changed += before[i] != after[i];
    return changed;
}
