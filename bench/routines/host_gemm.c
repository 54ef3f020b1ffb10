#include "bench/routines/host_gemm.h"

#include "base/tables/math_name.h"
#include "bench/measure/operand_values.h"
#include "bench/measure/shared_library.h"
#include "bench/routines/nvblas.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const rig *rig;
    shape shape;
    extents sizes;
    operand_set on;
    excerpt whole;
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
                          .c = malloc((size_t)p->sizes.c)};
    if (!p->on.a || !p->on.b || !p->on.c)
        return fail("out of host memory for the operands");
    fill_random(&gemm_types[ELEMENT_F32], p->on.a, p->sizes.a, SEED_A);
    fill_random(&gemm_types[ELEMENT_F32], p->on.b, p->sizes.b, SEED_B);
    p->whole = excerpt_of_all(&p->shape, p->on);
    return true;
}

static outcome check(host_product *p, side who)
{
    outcome result = {.verdict = VERDICT_RIGHT};
    memset(p->on.c, POISON_BYTE, (size_t)p->sizes.c);
    call_fortran_sgemm(p->sgemm[who], &p->shape, p->on);
    if (!excerpt_check(&p->whole, p->on.c, error_sources_of(p->rig->options.math, who),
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

static bool multiply(void *context, const entrant *e, int set)
{
    (void)set;
    const host_product *p = context;
    call_fortran_sgemm(p->sgemm[e->who], &p->shape, p->on);
    return true;
}

void run_host_gemm(const rig *r, const task *t, const timing_plan *plan, outcome sides[SIDE_COUNT])
{
    host_product p = {r, .shape = {t->sizes.m, t->sizes.n, t->sizes.k, 1, .type = "f32"}};
    if (load_host_library(&p) && make_operands(&p)) {
        sides[SIDE_ANYBLAS] = check(&p, SIDE_ANYBLAS);
        if (r->peer)
            sides[SIDE_PEER] = check_nvblas(&p);
        const entrant entrants[] = {{SIDE_ANYBLAS, NULL, &sides[SIDE_ANYBLAS]},
                                    {SIDE_PEER, NULL, &sides[SIDE_PEER]}};
        if (plan) /* a sample is one call */
            time_by_clock(&(call_source){r, multiply, &p, .sets = 1},
                          &(timing_plan){plan->repeats, 0}, entrants, SIDE_COUNT);
        excerpt_destroy(&p.whole);
    } else {
        condemn(&sides[SIDE_ANYBLAS], VERDICT_FAILED);
    }
    free(p.on.a);
    free(p.on.b);
    free(p.on.c);
}
