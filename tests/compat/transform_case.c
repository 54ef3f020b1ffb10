#include "tests/compat/transform_case.h"

#include "tests/support/value.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* A matrix as it is stored, with padding after each line of tiles, each plane and each instance. */
typedef struct {
    const transform_matrix *m;
    int rows, columns, parts;
    anyblasDataType_t part_type;
    int64_t ld, elements; /* of an instance */
    size_t bytes;
    char *host, *device;
} stored;

static anyblasDataType_t part_type_of(int type)
{
    switch (type) {
    case C_16F:
        return ANYBLAS_R_16F;
    case C_16BF:
        return ANYBLAS_R_16BF;
    case ANYBLAS_C_32F:
        return ANYBLAS_R_32F;
    case ANYBLAS_C_64F:
        return ANYBLAS_R_64F;
    default:
        return (anyblasDataType_t)type;
    }
}

static int parts_of(int type)
{
    return (int)part_type_of(type) == type ? 1 : 2;
}

/* It walks the tile in memory's order: inner tiles of 4 by 4, the even rows' before the odd. */
static int place_in_8_by_32(int row, int column)
{
    int place = 0;
    for (int parity = 0; parity < 2; parity++)
        for (int left = 0; left < 32; left += 4)
            for (int r = parity; r < 8; r += 2)
                for (int c = left; c < left + 4; c++, place++)
                    if (r == row && c == column)
                        return place;
    return -1;
}

static int64_t place_of(const stored *s, int row, int column)
{
    const int64_t group = column / 32 * s->ld;
    const int r = row % 32, c = column % 32;
    switch (s->m->order) {
    case COL:
        return column * s->ld + row;
    case ROW:
        return row * s->ld + column;
    case COL32:
        return group + row * 32 + c;
    case COL4_4R2_8C:
        return group + row / 8 * 256 + place_in_8_by_32(row % 8, c);
    default:
        return group + row / 32 * 1024 + ((r % 8 / 2 * 4 + r / 8) * 2 + r % 2) * 32 + c;
    }
}

static int64_t index_of(const stored *s, int instance, int row, int column, int part)
{
    const int64_t place = place_of(s, row, column), first = instance * s->elements * s->parts;
    return first + (s->m->is_planar ? part * s->elements + place : place * s->parts + part);
}

static const int tile_rows[] = {[COL32] = 1, [COL4_4R2_8C] = 8, [COL32_2R_4R4] = 32};

static stored lay_out(const transform_case *c, const transform_matrix *m)
{
    stored s = {m, m->operation ? c->columns : c->rows, m->operation ? c->rows : c->columns,
                .parts = parts_of(m->type), .part_type = part_type_of(m->type)};
    if (m->order <= ROW) {
        s.ld = (m->order == COL ? s.rows : s.columns) + 3;
        s.elements = s.ld * (m->order == COL ? s.columns : s.rows) + 5;
    } else {
        s.ld = 32 * (ROUND_UP(s.rows, tile_rows[m->order]) + tile_rows[m->order]);
        s.elements = s.ld * CEIL_DIV(s.columns, 32) + 32;
    }
    const int64_t count = s.elements * s.parts * MAX(c->batch, 1);
    s.bytes = (size_t)(count * value_bytes(s.part_type));
    s.host = malloc(s.bytes);
    for (int64_t i = 0; i < count; i++)
        value_write(s.part_type, s.host, i, NAN);
    return s;
}

static bool has_term(const transform_matrix *m)
{
    return !m->is_absent && (m->scalar[0] != 0 || m->scalar[1] != 0);
}

/* Of op(A), or op(B), before it is conjugated. */
static double datum(int term, int instance, int row, int column, int part)
{
    return (row * 37 + column * 101 + instance * 53 + part * 17 + term * 89) % 251 - 125;
}

static void fill(const transform_case *c, int term, stored *s)
{
    for (int i = 0; i < MAX(c->batch, 1) * c->rows * c->columns * s->parts; i++) {
        const int part = i % s->parts, row = i / s->parts % c->rows;
        const int column = i / s->parts / c->rows % c->columns,
                  instance = i / s->parts / c->rows / c->columns;
        const int64_t index = s->m->operation ? index_of(s, instance, column, row, part)
                                              : index_of(s, instance, row, column, part);
        value_write(s->part_type, s->host, index, datum(term, instance, row, column, part));
    }
}

static double complex term_at(const transform_matrix *m, int term, int instance, int row,
                              int column)
{
    const double imaginary = parts_of(m->type) > 1 ? datum(term, instance, row, column, 1) : 0;
    const double complex x = datum(term, instance, row, column, 0) + imaginary * I;
    return has_term(m)
               ? (m->scalar[0] + m->scalar[1] * I) * (m->operation == ANYBLAS_OP_C ? conj(x) : x)
               : 0;
}

static void clear_tiles(const transform_case *c, stored *s)
{
    const int rows = ROUND_UP(c->rows, tile_rows[s->m->order]), columns = ROUND_UP(c->columns, 32);
    for (int i = 0; i < MAX(c->batch, 1) * rows * columns; i++)
        for (int part = 0; part < s->parts; part++)
            value_write(s->part_type, s->host,
                        index_of(s, i / rows / columns, i % rows, i / rows % columns, part), 0);
}

/* The data gives zeros of either sign, which `got` may choose. */
static void write_expected(const transform_case *c, stored *s, const char *got)
{
    const bool is_integer = s->part_type == ANYBLAS_R_8I || s->part_type == ANYBLAS_R_32I;
    const double most = s->part_type == ANYBLAS_R_8I ? INT8_MAX : INT32_MAX;
    for (int i = 0; i < MAX(c->batch, 1) * c->rows * c->columns; i++) {
        const int row = i % c->rows, column = i / c->rows % c->columns,
                  instance = i / c->rows / c->columns;
        const double complex sum =
            term_at(&c->a, 0, instance, row, column) + term_at(&c->b, 1, instance, row, column);
        for (int part = 0; part < s->parts; part++) {
            const int64_t index = index_of(s, instance, row, column, part);
            double x = part ? cimag(sum) : creal(sum);
            if (x == 0 && value_read(s->part_type, got, index) == 0)
                x = value_read(s->part_type, got, index);
            value_write(s->part_type, s->host, index,
                        is_integer ? CLAMP(trunc(x), -most - 1, most) : x);
        }
    }
}

static void describe(const transform_case *c, const stored *s, transform_objects *o, int i)
{
    REQUIRE(CALL(o->from, cublasLtMatrixLayoutCreate, &o->layout[i], s->m->type, (int64_t)s->rows,
                 (int64_t)s->columns, s->ld));
    SET_LAYOUT(o, i, ORDER, int32_t, s->m->order);
    SET_LAYOUT(o, i, BATCH_COUNT, int32_t, MAX(c->batch, 1));
    SET_LAYOUT(o, i, BATCH_OFFSET, int64_t, s->elements);
    if (s->m->is_planar)
        SET_LAYOUT(o, i, PLANE_OFFSET, int64_t, s->elements * value_bytes(s->part_type));
}

static const void *place_scalar(const transform_case *c, const transform_matrix *m,
                                value_room *room)
{
    for (int part = 0; part < 2; part++)
        value_write(part_type_of(c->scale_type), room, part, m->scalar[part]);
    return c->device_scalars ? on_device(room, sizeof *room) : room;
}

void expect_transform(const library *from, const transform_case *c)
{
    const transform_matrix *terms[] = {&c->a, &c->b};
    transform_objects o = {.from = from};
    stored result = lay_out(c, &c->c);
    value_room rooms[2] = {0};
    const void *scalar[2], *address[2] = {0};
    for (int t = 0; t < 2; t++)
        if (terms[t]->is_c)
            fill(c, t, &result);
    result.device = on_device(result.host, result.bytes);
    describe(c, &result, &o, 2);
    REQUIRE(CALL(from, cublasLtMatrixTransformDescCreate, &o.transform, c->scale_type));
    SET_TRANSFORM(&o, TRANSFORM_POINTER_MODE, int32_t, c->device_scalars);
    for (int t = 0; t < 2; t++) {
        scalar[t] = place_scalar(c, terms[t], &rooms[t]);
        if (terms[t]->is_absent)
            continue;
        stored s = lay_out(c, terms[t]);
        if (has_term(terms[t]))
            fill(c, t, &s);
        address[t] = terms[t]->is_c ? result.device : on_device(s.host, s.bytes);
        describe(c, &s, &o, t);
        SET_TRANSFORM(&o, TRANSFORM_TRANSA + t, int32_t, terms[t]->operation);
        free(s.host);
    }
    REQUIRE(call_transform(&o, scalar[0], address[0], scalar[1], address[1], result.device));
    char *got = malloc(result.bytes);
    REQUIRE(anyblasDownload(handle, got, result.device, result.bytes));
    if (c->c.order > ROW)
        clear_tiles(c, &result);
    write_expected(c, &result, got);
    cr_expect(memcmp(got, result.host, result.bytes) == 0,
              "%s: %d by %d, scale %d, types %d %d %d, orders %d %d %d, operations %d %d",
              from->name, c->rows, c->columns, c->scale_type, c->a.type, c->b.type, c->c.type,
              c->a.order, c->b.order, c->c.order, c->a.operation, c->b.operation);
    free(got);
    free(result.host);
}

transform_objects plain_transform(const library *from, int scale_type, int input, int output,
                                  int64_t rows, int64_t columns)
{
    transform_objects o = {.from = from};
    REQUIRE(CALL(from, cublasLtMatrixTransformDescCreate, &o.transform, scale_type));
    for (int i = 0; i < 3; i++)
        REQUIRE(CALL(from, cublasLtMatrixLayoutCreate, &o.layout[i], i < 2 ? input : output, rows,
                     columns, rows));
    return o;
}

anyblasStatus_t call_transform(const transform_objects *o, const void *alpha, const void *A,
                               const void *beta, const void *B, void *C)
{
    return CALL(o->from, cublasLtMatrixTransform, o->from->handle, o->transform, alpha, A,
                o->layout[0], beta, B, o->layout[1], C, o->layout[2], NULL);
}
