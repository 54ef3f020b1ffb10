#include "tests/support/routines/netlib.h"

#include "base/numeric.h"
#include "tests/support/value.h"

#include <complex.h>
#include <ctype.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ARGUMENTS = 13 };

static void *open_library(void)
{
    static void *library;
    glob_t found;
    if (!library && glob("/usr/lib/*/blas/libblas.so.3", 0, NULL, &found) == 0) {
        library = dlopen(found.gl_pathv[0], RTLD_LAZY | RTLD_LOCAL);
        globfree(&found);
    }
    return library;
}

bool netlib_is_installed(void)
{
    return open_library();
}

netlib_function netlib_find(const char *name)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s_", name + strlen("anyblas"));
    symbol[0] = (char)tolower(symbol[0]);
    void *address = dlsym(open_library(), symbol);
    netlib_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

/* Fortran takes everything by its address. A letter is the low byte of an int. */
typedef struct {
    int values[MAX_ARGUMENTS];
    void *addresses[MAX_ARGUMENTS];
    int count;
} fortran_arguments;

static void pass_value(fortran_arguments *f, int64_t value)
{
    f->values[f->count] = (int)value;
    f->addresses[f->count] = &f->values[f->count];
    f->count++;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void pass_field(fortran_arguments *f, const routine *r, const call_arguments *a,
                       const char *field)
{
    const struct {
        const char *name;
        int64_t value;
    } values[] = {{"side,", "LR"[a->side]},
                  {"uplo,", "LU"[a->uplo]},
                  {"trans,", "NTC"[a->trans]},
                  {"transb,", "NTC"[a->transb]},
                  {"diag,", "NU"[a->diag]},
                  {"m,", a->m},
                  {"n,", a->n},
                  {"k,", a->k},
                  {"kl,", a->kl},
                  {"ku,", a->ku}};
    static const char *const roles[] = {[ROLE_A] = "A]", "B]", "C]", "X]", "Y]", "ALPHA]", "BETA]"};
    for (int i = 0; i < COUNT_OF(values); i++)
        if (starts_with(field, values[i].name)) {
            pass_value(f, values[i].value);
            return;
        }
    const char *index = strstr(field, "ROLE_") + strlen("ROLE_");
    for (role which = ROLE_A; which <= ROLE_BETA; which++) {
        if (!starts_with(index, roles[which]) || (r->does == DOES_TRMM && which == ROLE_C))
            continue;
        if (starts_with(field, "step"))
            pass_value(f, a->step[which]);
        else
            f->addresses[f->count++] = a->address[which];
    }
}

/* The ones at the end are the lengths of the letters. */
#define CALL_RETURNING(type)                                                                  \
    ((type(*)(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, \
              void *, void *, void *, size_t, size_t))function)(                              \
        x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9], x[10], x[11], x[12], 1, 1)

void netlib_call(const routine *r, const call_arguments *a)
{
    fortran_arguments f = {0};
    for (const char *at = r->signature; (at = strstr(at, "a->"));)
        pass_field(&f, r, a, at += strlen("a->"));
    void *const *x = f.addresses;
    void *result = a->address[ROLE_RESULT];
    const netlib_function function = netlib_find(r->name);
    if (!result)
        CALL_RETURNING(void);
    else if (a->result_type == ANYBLAS_R_32I)
        *(int *)result = CALL_RETURNING(int);
    else if (a->result_type == ANYBLAS_R_32F)
        *(float *)result = CALL_RETURNING(float);
    else if (a->result_type == ANYBLAS_R_64F)
        *(double *)result = CALL_RETURNING(double);
    else if (a->result_type == ANYBLAS_C_32F)
        *(float complex *)result = CALL_RETURNING(float complex);
    else
        *(double complex *)result = CALL_RETURNING(double complex);
}
