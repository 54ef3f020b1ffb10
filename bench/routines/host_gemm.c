#include "bench/routines/host_gemm.h"

#include "base/tables/math_name.h"
#include "bench/measure/random.h"
#include "bench/measure/shared_library.h"
#include "bench/measure/statistics.h"
#include "bench/routines/nvblas.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const rig *rig;
    shape shape;
    extents sizes;
    operand_set on;
    reference reference;
    fortran_sgemm *sgemm[SIDE_COUNT];
} host_product;

/* The library is told to use the bench's device and math, and never to forward to another BLAS. */
static bool load_host_library(host_product *p)
{
    static const char *const files[] = {"libanyblas_host.so.0", "libanyblas_host.so", NULL};
    setenv("ANYBLAS_DEVICE", p->rig->home.device.id, 1);
    setenv("ANYBLAS_MATH", name_of_math(p->rig->options.math), 1);
    setenv("ANYBLAS_STRICT", "1", 1);
    return load_symbols(files, (symbol[]){{"sgemm_", &p->sgemm[SIDE_ANYBLAS]}, {0}});
}

static bool make_operands(host_product *p)
{
    if (!operand_extents(&p->shape, &p->sizes))
        return false;
    p->on = (operand_set){malloc((size_t)p->sizes.a), malloc((size_t)p->sizes.b),
                          malloc((size_t)p->sizes.c)};
    if (!p->on.a || !p->on.b || !p->on.c)
        return fail("out of host memory for the operands");
    fill_random(SCALAR_F32, p->on.a, p->sizes.a, SEED_A);
    fill_random(SCALAR_F32, p->on.b, p->sizes.b, SEED_B);
    p->reference = reference_create(&p->shape, p->on.a, p->on.b);
    return true;
}

/* Returns the microseconds that it took. */
static double multiply(const host_product *p, side who)
{
    const double start = now_us();
    call_fortran_sgemm(p->sgemm[who], &p->shape, p->on);
    return now_us() - start;
}

static outcome check(host_product *p, side who)
{
    outcome result = {.verdict = VERDICT_RIGHT};
    memset(p->on.c, POISON_BYTE, (size_t)p->sizes.c);
    multiply(p, who);
    if (!reference_check(&p->reference, p->on.c, error_sources_of(&p->rig->options, who),
                         &result.relative_error))
        condemn(&result, VERDICT_WRONG);
    return result;
}

static outcome check_nvblas(host_product *p)
{
    outcome result = {0};
    nvblas library;
    bool ran =
        nvblas_open(&library, station_of(p->rig, SIDE_PEER)->device.id, p->sgemm[SIDE_ANYBLAS]);
    if (ran) {
        p->sgemm[SIDE_PEER] = library.sgemm;
        result = check(p, SIDE_PEER);
        ran = nvblas_used_gpu(&library);
    }
    if (!ran) {
        condemn(&result, VERDICT_NOT_RUN);
        notice("running without NVBLAS: %s", last_failure());
    }
    nvblas_close(&library);
    return result;
}

static void time_in_turns(const host_product *p, int repeats, outcome sides[SIDE_COUNT])
{
    double samples[SIDE_COUNT][MAX_REPEATS] = {{0}};
    for (int repeat = 0; repeat < repeats; repeat++)
        for (side who = 0; who < SIDE_COUNT; who++)
            if (sides[who].verdict == VERDICT_RIGHT)
                samples[who][sides[who].samples++] = multiply(p, who);
    for (side who = 0; who < SIDE_COUNT; who++)
        sides[who].device_us = median(samples[who], repeats);
}

void run_host_gemm(const rig *r, const task *t, const timing_plan *plan, outcome sides[SIDE_COUNT])
{
    host_product p = {r, .shape = {t->sizes.m, t->sizes.n, t->sizes.k, 1, .type = "f32"}};
    if (load_host_library(&p) && make_operands(&p)) {
        sides[SIDE_ANYBLAS] = check(&p, SIDE_ANYBLAS);
        if (r->peer)
            sides[SIDE_PEER] = check_nvblas(&p);
        if (plan)
            time_in_turns(&p, plan->repeats, sides);
        reference_destroy(&p.reference);
    } else {
        condemn(&sides[SIDE_ANYBLAS], VERDICT_FAILED);
    }
    free(p.on.a);
    free(p.on.b);
    free(p.on.c);
}
