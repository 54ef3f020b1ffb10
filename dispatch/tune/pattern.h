/* Random elements that repeat, so that an operand of any size is quick to make and to look up. */
#ifndef DISPATCH_TUNE_PATTERN_H
#define DISPATCH_TUNE_PATTERN_H

#include "backends/backend.h"
#include "ptx/format.h"

typedef struct {
    format type;
    int64_t period;  /* in elements; a prime, so that a misplaced read finds another value */
    char *elements;  /* several periods, as the device holds them */
    double *values;  /* of each part in one period */
    int64_t periods; /* in `elements` */
} pattern;

/* Uniform in (-1, 1), or over all of an integer type, for `count` elements. Patterns with different
 * `which`, from 0 to 2, have different periods. Call pattern_free even if this fails. */
anyblasStatus_t pattern_create(format type, int which, int64_t count, pattern *p);
void pattern_free(pattern *p);

anyblasStatus_t pattern_upload(const pattern *p, device *dev, anyblasStream_t stream,
                               device_address to, int64_t count);

/* The parts of an element. */
static inline const double *pattern_at(const pattern *p, int64_t index)
{
    return &p->values[index % p->period * formats[p->type].parts];
}

/* Reads the part at `index` of an array of elements. */
double decode_part(format type, const void *elements, int64_t index);

uint64_t random_word(uint64_t index);

#endif
