#include "tests/host/blas_case.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PADDING = 3, MAX_ARGUMENTS = 13 };

typedef struct {
    bool single;
    int parts, rows, cols, ld;
    void *data;
} matrix;

/* Nothing else here needs the library by name, and a linker may drop one that is not needed. */
void sgemm_(void);
any_function const linked_routine = sgemm_;

static any_function function_in(void *library, const char *name)
{
    void *address = dlsym(library, name);
    cr_assert(address, "there is no %s", name);
    any_function function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

any_function our_function(const char *name)
{
    return function_in(RTLD_DEFAULT, name);
}

any_function system_function(const char *name)
{
    void *library = dlopen("libblas.so.3", RTLD_LAZY | RTLD_LOCAL);
    cr_assert(library, "%s", dlerror());
    return function_in(library, name);
}

static double part_at(const matrix *x, int index)
{
    return x->single ? ((float *)x->data)[index] : ((double *)x->data)[index];
}

static void set_element(matrix *x, int row, int col, double real, double imaginary)
{
    for (int part = 0; part < x->parts; part++) {
        const int index = (row + col * x->ld) * x->parts + part;
        if (x->single)
            ((float *)x->data)[index] = (float)(part ? imaginary : real);
        else
            ((double *)x->data)[index] = part ? imaginary : real;
    }
}

static bool is_stored(const matrix *x, char triangle, int row, int col)
{
    return row < x->rows && (triangle == 'U' ? row <= col : triangle != 'L' || row >= col);
}

/* Elements outside the triangle, or past the rows, are `filler`. */
static matrix random_matrix(char type, int rows, int cols, char triangle, double filler,
                            unsigned seed)
{
    matrix x = {type == 's' || type == 'c',
                type == 'c' || type == 'z' ? 2 : 1,
                rows,
                cols,
                rows + PADDING,
                NULL};
    x.data = calloc((size_t)(x.ld * cols) + 1, 2 * sizeof(double));
    for (int col = 0; col < cols; col++)
        for (int row = 0; row < x.ld; row++) {
            const int bits = rand_r(&seed) >> 8;
            if (is_stored(&x, triangle, row, col))
                set_element(&x, row, col, bits % 3 - 1, bits / 3 % 3 - 1);
            else
                set_element(&x, row, col, filler, filler);
        }
    return x;
}

static matrix make_a(const blas_case *c)
{
    const char type = c->routine[0];
    if (!c->side) {
        const int rows = c->trans_b ? c->m : c->n;
        return c->trans == 'N' ? random_matrix(type, rows, c->k, 0, NAN, 1)
                               : random_matrix(type, c->k, rows, 0, NAN, 1);
    }
    const int order = c->side == 'L' ? c->m : c->n;
    matrix a = random_matrix(type, order, order, c->uplo, NAN, 1);
    for (int i = 0; c->diag && i < order; i++) { /* divisors that leave integers */
        const bool imaginary = a.parts == 2 && i % 3 == 0;
        const double sign = c->diag == 'U' ? NAN : 1.0 - 2 * (i % 2);
        set_element(&a, i, i, imaginary ? 0 : sign, imaginary ? sign : 0);
    }
    return a;
}

static matrix make_b(const blas_case *c)
{
    const char type = c->routine[0];
    if (c->side)
        return random_matrix(type, c->m, c->n, 0, NAN, 2);
    const bool k_rows = c->trans_b ? c->trans_b == 'N' : c->trans != 'N';
    return k_rows ? random_matrix(type, c->k, c->n, 0, NAN, 2)
                  : random_matrix(type, c->n, c->k, 0, NAN, 2);
}

static char result_triangle(const blas_case *c)
{
    return (char)(c->side ? 0 : c->uplo);
}

static matrix make_result(const blas_case *c)
{
    const char triangle = result_triangle(c);
    matrix x = random_matrix(c->routine[0], triangle ? c->n : c->m, c->n, triangle, 7777, 3);
    const bool unread = c->diag ? c->alpha == 0 : c->beta == 0;
    for (int col = 0; unread && col < x.cols; col++)
        for (int row = 0; row < x.rows; row++)
            if (is_stored(&x, triangle, row, col))
                set_element(&x, row, col, NAN, NAN);
    return x;
}

typedef const void *ref;
typedef void fortran_routine(ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref,
                             size_t, size_t);

static void call_fortran(any_function function, const blas_case *c, const matrix *a,
                         const matrix *b, matrix *result)
{
    const double wide[] = {creal(c->alpha), cimag(c->alpha), creal(c->beta), cimag(c->beta)};
    const float narrow[] = {(float)wide[0], (float)wide[1], (float)wide[2], (float)wide[3]};
    const bool has_b = !c->diag && !strstr(c->routine, "rk_");
    const struct {
        bool taken;
        ref address;
    } all[] = {
        {c->side, &c->side},
        {c->uplo, &c->uplo},
        {c->trans, &c->trans},
        {c->trans_b, &c->trans_b},
        {c->diag, &c->diag},
        {!result_triangle(c), &c->m},
        {true, &c->n},
        {!c->side, &c->k},
        {true, a->single ? (ref)narrow : wide},
        {true, a->data},
        {true, &a->ld},
        {has_b, b->data},
        {has_b, &b->ld},
        {!c->diag, a->single ? (ref)&narrow[2] : &wide[2]},
        {true, result->data},
        {true, &result->ld},
    };
    ref x[MAX_ARGUMENTS] = {0};
    for (size_t i = 0, count = 0; i < sizeof all / sizeof *all; i++)
        if (all[i].taken)
            x[count++] = all[i].address;
    ((fortran_routine *)function)(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9], x[10],
                                  x[11], x[12], 1, 1);
}

/* A solution is small only if the right side was made from it. */
static matrix make_start(const blas_case *c, const matrix *a)
{
    matrix start = make_result(c);
    if (strstr(c->routine, "trsm") && c->alpha != 0) {
        char name[] = "?trmm_";
        name[0] = c->routine[0];
        blas_case product = *c;
        product.alpha = 1;
        call_fortran(system_function(name), &product, a, a, &start);
    }
    return start;
}

static case_outcome compare(const matrix *got, const matrix *wanted, char triangle)
{
    case_outcome outcome = {0};
    for (int i = 0; i < got->ld * got->cols * got->parts; i++) {
        const int element = i / got->parts;
        outcome.wrong += part_at(got, i) != part_at(wanted, i);
        if (i % got->parts == 0 && is_stored(got, triangle, element % got->ld, element / got->ld)) {
            outcome.elements++;
            outcome.nans += isnan(part_at(got, i)) != 0;
        }
    }
    return outcome;
}

case_outcome run_case(const blas_case *call)
{
    blas_case c = *call;
    if (c.n == 0) {
        c.m = 37;
        c.n = 21;
        c.k = 29;
    }
    matrix a = make_a(&c);
    matrix b = make_b(&c);
    matrix wanted = make_start(&c, &a);
    matrix got = make_start(&c, &a);
    call_fortran(system_function(c.routine), &c, &a, &b, &wanted);
    if (c.alpha == 0) {
        free(a.data);
        free(b.data);
        a.data = b.data = NULL;
    }
    call_fortran(our_function(c.routine), &c, &a, &b, &got);
    const case_outcome outcome = compare(&got, &wanted, result_triangle(&c));
    free(a.data);
    free(b.data);
    free(wanted.data);
    free(got.data);
    return outcome;
}

static char shown(char letter)
{
    return (char)(letter ? letter : '-');
}

void expect_case(const blas_case *call)
{
    const int wrong = run_case(call).wrong;
    cr_expect(wrong == 0, "%s %c%c%c%c%c, alpha %g, beta %g: %d wrong", call->routine,
              shown(call->side), shown(call->uplo), shown(call->trans), shown(call->trans_b),
              shown(call->diag), creal(call->alpha), creal(call->beta), wrong);
}
