#include "base/timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, ascending);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

int calls_lasting(double us, double us_per_call, int least, int most)
{
    return (int)fmin(fmax(us / us_per_call, least), most);
}
