#include "base/reference/random.h"

#include "base/reference/elements.h"

/* The SplitMix64 generator (Steele, Lea and Flood, 2014), with each seed far along its sequence. */
uint64_t random_bits(random_seed seed, int64_t index)
{
    uint64_t bits = (((uint64_t)seed << 48) + (uint64_t)index) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Every bit of a fraction is random, since plain data draws less power and runs faster. */
void fill_uniform(const gemm_type *type, void *data, int64_t begin, int64_t end, random_seed seed,
                  double scale)
{
    const gemm_type *part = part_type(type);
    const double most = is_integral(type) ? 128 * scale : scale;
    for (int64_t i = begin * type->parts; i < end * type->parts; i++) {
        const double uniform = (double)(int64_t)(random_bits(seed, i) >> 11) * 0x1p-52 - 1;
        encode_element(part, data, i, most * uniform);
    }
}

int64_t spread_place(int64_t i, int64_t count, int64_t size)
{
    if (i == 0 || i == count - 1)
        return i == 0 ? 0 : size - 1;
    return i * size / count + (int64_t)(random_bits(SEED_SAMPLES, i) % (uint64_t)(size / count));
}
