#include "blas/host/xerbla.h"

#include "base/notice.h"
#include "blas/host/call.h"
#include "blas/host/system_blas.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_error(const char *name, size_t length, int argument)
{
    while (length > 0 && name[length - 1] == ' ')
        length--;
    if (argument == NO_ARGUMENT)
        print_notice("%.*s could not be run", (int)length, name);
    else
        print_notice("argument %d of %.*s is invalid", argument, (int)length, name);
}

/* Preloading this library must not hide the handler of a library that the program links. */
void xerbla_(const char *name, const int *argument, size_t length)
{
    const system_function next = next_function("xerbla_");
    if (next && *argument != NO_ARGUMENT)
        ((__typeof__(xerbla_) *)next)(name, argument, length);
    else /* callers in C may pass no length, or an int */
        print_error(name, strnlen(name, (unsigned)length < 32 ? (unsigned)length : 32), *argument);
}

void xerbla_array_(const char *name, const int *length, const int *argument)
{
    xerbla_(name, argument, *length > 0 ? (size_t)*length : 0);
}

void cblas_xerbla(int argument, const char *name, const char *format, ...)
{
    char detail[256];
    va_list values;
    va_start(values, format);
    vsnprintf(detail, sizeof detail, format, values);
    va_end(values);

    const system_function next = next_function("cblas_xerbla");
    if (next && argument != NO_ARGUMENT) {
        ((__typeof__(cblas_xerbla) *)next)(argument, name, "%s", detail);
    } else {
        print_error(name, strlen(name), argument);
        write_all(STDERR_FILENO, detail, strlen(detail));
    }
}

/* While this is set, handlers written for the reference renumber the arguments of a row-major
 * call, which it reports as those of the column-major one. Ours need no such help. */
extern int RowMajorStrg __attribute__((weak, visibility("default")));

static void report_to_cblas(const char *symbol, int argument)
{
    if (&RowMajorStrg)
        RowMajorStrg = 0;
    cblas_xerbla(argument, symbol, "%s", "");
}

/* The name is in capitals, and padded to six. */
static void report_to_fortran(const char *symbol, int argument)
{
    char name[] = "      ";
    for (size_t i = 0; symbol[i] != '_'; i++)
        name[i] = capital(symbol[i]);
    xerbla_(name, &argument, strlen(name));
}

void report_error(const char *symbol, int argument)
{
    if (strncmp(symbol, "cblas_", strlen("cblas_")) == 0)
        report_to_cblas(symbol, argument);
    else
        report_to_fortran(symbol, argument);
}
