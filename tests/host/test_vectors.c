/* Level 1 where the reference differs from the API, or Netlib's programs do not look. */
#include "tests/host/spy.h"

#include <complex.h>
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

void cblas_scopy(int n, const float *x, int incx, float *y, int incy);
void cblas_sswap(int n, float *x, int incx, float *y, int incy);
void cblas_saxpy(int n, float alpha, const float *x, int incx, float *y, int incy);
void cblas_sscal(int n, float alpha, float *x, int incx);
float cblas_snrm2(int n, const float *x, int incx);
float cblas_sasum(int n, const float *x, int incx);
size_t cblas_isamax(int n, const float *x, int incx);
double cblas_dsdot(int n, const float *x, int incx, const float *y, int incy);
float cblas_sdsdot(int n, float start, const float *x, int incx, const float *y, int incy);
void cblas_csrot(int n, void *x, int incx, void *y, int incy, float c, float s);
void cblas_zdrot(int n, void *x, int incx, void *y, int incy, double c, double s);
void cblas_crotg(void *a, void *b, float *c, void *s);
void zrotg_(void *a, const void *b, double *c, void *s);
void cblas_drotmg(double *d1, double *d2, double *x, double y, double *param);
void cblas_drotm(int n, double *x, int incx, double *y, int incy, const double *param);
float cblas_scabs1(const void *z);
double dcabs1_(const void *z);

static void be_strict(void)
{
    setenv("ANYBLAS_STRICT", "1", 1);
}

TestSuite(vectors, .init = be_strict);

Test(vectors, only_nrm2_takes_an_increment_below_one)
{
    float x[] = {3, NAN, 4};
    cr_expect(cblas_snrm2(2, x, -2) == 5);
    cr_expect(cblas_snrm2(4, x, 0) == 6);
    cr_expect(cblas_sasum(2, x, -2) == 0);
    cr_expect(cblas_isamax(2, x, -2) == 0 && cblas_isamax(2, x, 2) == 1);
    cblas_sscal(2, 2, x, -2);
    cr_expect(x[0] == 3 && x[2] == 4);
}

Test(vectors, an_increment_of_zero_acts_as_in_a_loop)
{
    float x[] = {1, 2, 3};
    float y = 10;
    cblas_saxpy(3, 2, x, 1, &y, 0);
    cr_expect(y == 22);
    cblas_scopy(3, x, -1, &y, 0);
    cr_expect(y == 1);
    y = 10;
    cblas_sswap(3, x, 1, &y, 0);
    cr_expect(x[0] == 10 && x[1] == 1 && x[2] == 2 && y == 3);
    cblas_scopy(3, &y, 0, x, 1);
    cr_expect(x[0] == 3 && x[1] == 3 && x[2] == 3);
}

Test(vectors, an_increment_of_zero_takes_one_trip_to_the_device)
{
    enum { N = 300 };
    float x = 1, y = 5;
    cblas_saxpy(N, 2, &x, 0, &y, 0);
    cr_expect(y == 5 + 2 * N && spy.downloads == 1);
    cblas_saxpy(10, 1, &x, 0, &x, 0);
    cr_expect(x == 1024);
}

Test(vectors, one_array_may_be_both_operands)
{
    float x[] = {1, 2, 3};
    cblas_scopy(3, x, 1, x, 1);
    cblas_saxpy(3, 2, x, 1, x, 1);
    cr_expect(x[0] == 3 && x[1] == 6 && x[2] == 9);
}

Test(vectors, mixed_dots_sum_in_f64)
{
    const float x[] = {0x1p30F, 1};
    const float ones[] = {1, 1};
    cr_expect(cblas_dsdot(2, x, 1, ones, 1) == 0x1p30 + 1);
    cr_expect(cblas_sdsdot(2, -0x1p30F, x, 1, ones, 1) == 1);
    cr_expect(cblas_sdsdot(0, 5, NULL, 1, NULL, 1) == 5);
}

Test(vectors, real_rotations_of_complex_vectors)
{
    float complex narrow[] = {1 + 2 * I, 3 + 4 * I};
    double complex wide[] = {1 + 2 * I, 3 + 4 * I};
    cblas_csrot(1, &narrow[0], 1, &narrow[1], 1, 2, 3);
    cblas_zdrot(1, &wide[0], 1, &wide[1], 1, 2, 3);
    cr_expect(narrow[0] == 11 + 16 * I && narrow[1] == 3 + 2 * I);
    cr_expect(wide[0] == 11 + 16 * I && wide[1] == 3 + 2 * I);
}

Test(vectors, complex_rotations_need_only_the_alignment_of_a_part)
{
    _Alignas(16) double wide[] = {0, 3, 0, 0, 4, 0, 0};
    zrotg_(&wide[1], &wide[3], &wide[0], &wide[5]);
    _Alignas(16) float narrow[] = {0, 3, 0, 0, 4, 0, 0};
    cblas_crotg(&narrow[1], &narrow[3], &narrow[0], &narrow[5]);

    const double wanted[] = {0.6, 5, 0, 0, 4, 0, -0.8}; /* c, r, b and s */
    for (int i = 0; i < 7; i++) {
        cr_expect(fabs(wide[i] - wanted[i]) <= 0x1p-51 * fabs(wanted[i]));
        cr_expect(fabs(narrow[i] - wanted[i]) <= 0x1p-22 * fabs(wanted[i]));
    }
}

/* Unlike Fortran's, this rotmg takes y by value. */
Test(vectors, a_modified_rotation_clears_y)
{
    double weights[] = {1, 1};
    double rotated_x = 4;
    double param[5] = {0};
    cblas_drotmg(&weights[0], &weights[1], &rotated_x, 2, param);
    double x = 4;
    double y = 2;
    cblas_drotm(1, &x, 1, &y, 1, param);
    cr_expect(x == 5 && rotated_x == 5 && y == 0);
}

Test(vectors, cabs1_adds_the_parts)
{
    cr_expect(cblas_scabs1((float[]){-3, 4}) == 7);
    cr_expect(dcabs1_((double[]){3, -4}) == 7);
}
