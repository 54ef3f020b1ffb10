#include "bench/measure/random.h"

#include "bench/measure/parallel.h"
#include "bench/measure/scalars.h"

/* The SplitMix64 generator (Steele, Lea and Flood, 2014), with each seed far along its sequence. */
uint64_t random_bits(random_seed seed, int64_t index)
{
    uint64_t bits = (((uint64_t)seed << 48) + (uint64_t)index) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

typedef struct {
    scalar type;
    void *values;
    random_seed seed;
    double scale;
} filling;

static void fill_range(void *context, int64_t begin, int64_t end)
{
    const filling job = *(const filling *)context;
    for (int64_t i = begin; i < end; i++) {
        const double uniform = (double)(int64_t)(random_bits(job.seed, i) >> 11) * 0x1p-52 - 1;
        write_scalar(job.type, job.values, i, job.scale * uniform);
    }
}

void fill_scaled_random(scalar type, void *values, int64_t bytes, random_seed seed, double scale)
{
    parallel_for(bytes / scalar_bytes(type), 1, fill_range, &(filling){type, values, seed, scale});
}

void fill_random(scalar type, void *values, int64_t bytes, random_seed seed)
{
    fill_scaled_random(type, values, bytes, seed,
                       type == SCALAR_I8 || type == SCALAR_I32 ? 128 : 1);
}
