#include "dispatch/tune/pattern.h"

#include "base/error.h"
#include "base/numeric.h"
#include "base/reference/random.h"

#include <stdlib.h>
#include <string.h>

enum { UPLOAD_BYTES = 8 << 20 };

const gemm_type *host_type(format type)
{
    return type == FORMAT_S32 ? &gemm_types[ELEMENT_I32] : find_gemm_type(formats[type].name);
}

anyblasStatus_t pattern_create(format type, int which, int64_t count, pattern *p)
{
    static const int64_t primes[] = {65521, 65519, 65497, 65479};
    static const random_seed seeds[] = {SEED_A, SEED_B, SEED_C, SEED_BIAS};
    *p = (pattern){host_type(type), .period = MIN(primes[which], count)};
    const int64_t period_bytes = p->period * p->type->bytes;
    p->periods = MIN(CEIL_DIV(count, p->period), UPLOAD_BYTES / period_bytes);
    p->elements = malloc((size_t)(p->periods * period_bytes));
    if (!p->elements)
        return FAIL_OUT_OF_MEMORY();
    fill_uniform(p->type, p->elements, 0, p->period, seeds[which], 1);
    for (int64_t i = 1; i < p->periods; i++)
        memcpy(p->elements + i * period_bytes, p->elements, (size_t)period_bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

void pattern_free(pattern *p)
{
    free(p->elements);
}

anyblasStatus_t pattern_upload(const pattern *p, device *dev, anyblasStream_t stream,
                               device_address to, int64_t count)
{
    const int64_t bytes = p->type->bytes;
    const int64_t step = p->periods * p->period;
    for (int64_t done = 0; done < count; done += step)
        TRY(dev->backend->upload(dev, stream, to + (device_address)(done * bytes), p->elements,
                                 (size_t)(MIN(step, count - done) * bytes)));
    return ANYBLAS_STATUS_SUCCESS;
}
