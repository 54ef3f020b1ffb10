#include "dispatch/tune/pattern.h"

#include "base/error.h"
#include "base/numeric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UPLOAD_BYTES = 8 << 20, LEAST_EXPONENT = -8 };

/* The bits of a part's exponent. Integers have none. */
static const int exponent_bits[FORMAT_COUNT] = {
    [FORMAT_F32] = 8, [FORMAT_TF32] = 8, [FORMAT_F16] = 5,  [FORMAT_BF16] = 8, [FORMAT_F64] = 11,
    [FORMAT_C32] = 8, [FORMAT_C64] = 11, [FORMAT_E4M3] = 4, [FORMAT_E5M2] = 5};

static int part_bytes(format type)
{
    return formats[type].bytes / formats[type].parts;
}

static uint64_t ones(int count)
{
    return ((uint64_t)1 << count) - 1;
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t random_word(uint64_t index)
{
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Every bit of the fraction is random, since plain data draws less power and runs faster. Each
 * exponent is half as likely as the one above. */
static uint64_t random_part(format type, uint64_t index)
{
    const uint64_t bits = random_word(index);
    const int width = exponent_bits[type];
    if (width == 0)
        return bits;
    const int fraction = 8 * part_bytes(type) - 1 - width;
    const int most_below = MIN(-LEAST_EXPONENT, (int)ones(width - 1)) - 1;
    const int below = __builtin_ctzll(random_word(~index) | 1U << most_below);
    return (bits & ~(ones(width) << fraction)) | (ones(width - 1) - 1 - (uint64_t)below)
                                                     << fraction;
}

double decode_part(format type, const void *elements, int64_t index)
{
    const int bytes = part_bytes(type);
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * bytes, (size_t)bytes);
    const int width = exponent_bits[type];
    if (width == 0)
        return bytes == 1 ? (int8_t)bits : (int32_t)bits;
    const int fraction = 8 * bytes - 1 - width;
    const uint64_t exponent = bits >> fraction & ones(width);
    if (exponent == ones(width))
        return NAN; /* an infinity is no less wrong */
    const uint64_t significand = (bits & ones(fraction)) | (uint64_t)(exponent > 0) << fraction;
    const double size =
        ldexp((double)significand, (int)MAX(exponent, 1) - (int)ones(width - 1) - fraction);
    return bits >> (8 * bytes - 1) ? -size : size;
}

anyblasStatus_t pattern_create(format type, int which, int64_t count, pattern *p)
{
    static const int64_t primes[] = {65521, 65519, 65497};
    *p = (pattern){.type = type, .period = MIN(primes[which], count)};
    const int64_t parts = p->period * formats[type].parts;
    const int64_t period_bytes = p->period * formats[type].bytes;
    p->periods = MIN(CEIL_DIV(count, p->period), UPLOAD_BYTES / period_bytes);
    p->elements = malloc((size_t)(p->periods * period_bytes));
    p->values = malloc((size_t)parts * sizeof *p->values);
    if (!p->elements || !p->values)
        return FAIL_OUT_OF_MEMORY();
    for (int64_t i = 0; i < parts; i++) {
        const uint64_t bits = random_part(type, (uint64_t)which << 32 | (uint64_t)i);
        memcpy(p->elements + i * part_bytes(type), &bits, (size_t)part_bytes(type));
        p->values[i] = decode_part(type, p->elements, i);
    }
    for (int64_t i = 1; i < p->periods; i++)
        memcpy(p->elements + i * period_bytes, p->elements, (size_t)period_bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

void pattern_free(pattern *p)
{
    free(p->elements);
    free(p->values);
}

anyblasStatus_t pattern_upload(const pattern *p, device *dev, anyblasStream_t stream,
                               device_address to, int64_t count)
{
    const int64_t bytes = formats[p->type].bytes;
    const int64_t step = p->periods * p->period;
    for (int64_t done = 0; done < count; done += step)
        TRY(dev->backend->upload(dev, stream, to + (device_address)(done * bytes), p->elements,
                                 (size_t)(MIN(step, count - done) * bytes)));
    return ANYBLAS_STATUS_SUCCESS;
}
