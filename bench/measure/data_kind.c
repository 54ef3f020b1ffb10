#include "data_kind.h"

#include "parallel.h"
#include "random.h"

#include <float.h>
#include <math.h>
#include <strings.h>

enum { WIDE_EXPONENTS = 40, CANCELLED_BITS = 10 };

static const char *const names[DATA_KIND_COUNT] = {
    [DATA_UNIFORM] = "uniform", [DATA_NORMAL] = "normal",         [DATA_POSITIVE] = "positive",
    [DATA_WIDE] = "wide",       [DATA_CANCELLING] = "cancelling", [DATA_DENORMAL] = "denormal"};

bool find_data_kind(const char *name, data_kind *kind)
{
    for (*kind = 0; *kind < DATA_KIND_COUNT; ++*kind)
        if (strcasecmp(names[*kind], name) == 0)
            return true;
    return false;
}

const char *data_kind_name(data_kind kind)
{
    return names[kind];
}

bool type_has_data(const gemm_type *type, data_kind kind)
{
    return kind == DATA_UNIFORM ||
           (type->input.scalar == SCALAR_F32 && type->compute == ANYBLAS_COMPUTE_32F);
}

/* In (0, 1). */
static double fraction_of(uint32_t bits)
{
    return (bits + 0.5) * 0x1p-32;
}

static double draw(data_kind kind, random_seed seed, int64_t index)
{
    const double full_turn = 6.283185307179586;
    const uint64_t bits = random_bits(seed, index);
    const double x = fraction_of((uint32_t)bits), y = fraction_of((uint32_t)(bits >> 32));
    switch (kind) {
    case DATA_UNIFORM:
        return 2 * x - 1;
    case DATA_POSITIVE:
        return x;
    case DATA_WIDE:
        return copysign(exp2(WIDE_EXPONENTS * (x - 0.5)), y - 0.5);
    default: /* Box and Muller's transform */
        return sqrt(-2 * log(x)) * cos(full_turn * y);
    }
}

typedef struct {
    data_kind kind;
    random_seed seed;
    float *values;
    int64_t k, k_stride; /* in scalars */
} filling;

/* The second half of k repeats the first: exactly in A, and nearly, with the other sign, in B. The
 * last value of an odd k has no twin, so in B it is small. */
static double cancelling_value(const filling *job, int64_t index)
{
    const int64_t half = job->k / 2, along_k = index / job->k_stride % job->k;
    const double own = draw(DATA_NORMAL, job->seed, index);
    if (along_k < half)
        return own;
    const double small = own / (1 << CANCELLED_BITS);
    if (along_k == 2 * half)
        return job->seed == SEED_A ? own : small;
    const double twin = draw(DATA_NORMAL, job->seed, index - half * job->k_stride);
    return job->seed == SEED_A ? twin : small - twin;
}

static void fill_range(void *context, int64_t begin, int64_t end)
{
    const filling *job = context;
    for (int64_t i = begin; i < end; i++)
        job->values[i] = (float)(job->kind == DATA_CANCELLING ? cancelling_value(job, i)
                                                              : draw(job->kind, job->seed, i));
}

void fill_f32_operands(const shape *s, data_kind kind, void *a, void *b)
{
    const int64_t parts = shape_type(s)->parts, per_row = parts * s->k * s->batch;
    filling of_a = {kind, SEED_A, a, s->k, parts * (s->transa == ANYBLAS_OP_N ? s->m : 1)};
    filling of_b = {kind, SEED_B, b, s->k, parts * (s->transb == ANYBLAS_OP_N ? 1 : s->n)};
    parallel_for(s->m * per_row, 1, fill_range, &of_a);
    parallel_for(s->n * per_row, 1, fill_range, &of_b);
    if (kind == DATA_DENORMAL)
        of_a.values[s->m * per_row / 2] = FLT_MIN / 3;
}
