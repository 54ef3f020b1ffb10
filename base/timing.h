/* The host's clock, and the figure that stands for some samples of a time. */
#ifndef BASE_TIMING_H
#define BASE_TIMING_H

/* Microseconds since some fixed moment. */
double now_us(void);

/* Sorts the samples. */
double median(double *samples, int count);

/* How many calls make a sample of about `us`. */
int calls_lasting(double us, double us_per_call, int least, int most);

#endif
