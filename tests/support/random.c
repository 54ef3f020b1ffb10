#include "tests/support/random.h"

#include <stdlib.h>

bool testing_in_full(void)
{
    const char *text = getenv("ANYBLAS_TEST_FULL");
    return text && text[0] == '1';
}

uint64_t test_seed(void)
{
    const char *text = getenv("ANYBLAS_TEST_SEED");
    return text ? strtoull(text, NULL, 10) : 0;
}

/* A linear congruential generator, of which only the high half is random enough to use. */
static uint32_t next(random_source *source)
{
    source->state = source->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(source->state >> 32);
}

random_source random_start(uint64_t stream)
{
    random_source source = {test_seed()};
    source.state ^= (uint64_t)next(&source) << 24 ^ stream * 0x9e3779b97f4a7c15U;
    return source;
}

int random_between(random_source *source, int low, int high)
{
    const uint64_t count = (uint64_t)((int64_t)high - low + 1);
    return (int)(low + (int64_t)(next(source) * count >> 32));
}

float random_float(random_source *source)
{
    return (float)random_between(source, -(1 << 24), (1 << 24) - 1) * 0x1p-24F;
}
