/* The host's clock, and summaries of samples. */
#ifndef BENCH_MEASURE_STATISTICS_H
#define BENCH_MEASURE_STATISTICS_H

/* Microseconds since some fixed moment. */
double now_us(void);

/* Sorts the samples. */
double median(double *samples, int count);

#endif
