/* The caller's floating-point environment neither reaches the library nor is changed by it. */
#define _GNU_SOURCE /* for feenableexcept */
#include "tests/process/scenario.h"

#include <fenv.h>
#include <string.h>

enum { ORDER = 32, RANKED = 8, SOURCE_BYTES = 1 << 14 };

/* What is worked out on the host, in bytes that can be compared with no arithmetic. */
typedef struct {
    anyblasAlgorithm_t ranked[RANKED];
    char source[SOURCE_BYTES];
    unsigned char constant[sizeof(float)], subnormal[sizeof(float)];
} outcome;

static void rank(outcome *got)
{
    anyblasSelector_t selector = NULL;
    SUCCEEDS(anyblasSelectorCreate(&selector, "sm_90"));
    SUCCEEDS(anyblasSelectorListAlgorithms(selector,
                                           &(anyblasGemmProblem_t){.m = 777, .n = 333, .k = 999},
                                           got->ranked, RANKED, &(int){0}));
    SUCCEEDS(anyblasSelectorDestroy(selector));
}

static void build(outcome *got)
{
    anyblasBuilder_t b = NULL;
    SUCCEEDS(anyblasBuilderCreate(&b, "tenth", 1, 1, 1));
    const anyblasValue_t to = anyblasBuildParameter(b, ANYBLAS_PARAMETER_WRITABLE, ANYBLAS_R_32F);
    const anyblasValue_t at = anyblasBuildIndex(b, ANYBLAS_INDEX_GLOBAL, 0);
    anyblasBuildStore(b, to, at, anyblasBuildConstant(b, ANYBLAS_R_32F, 0.1));
    SUCCEEDS(anyblasBuilderEmit(b, "sm_90", got->source, SOURCE_BYTES, &(size_t){0}));
    SUCCEEDS(anyblasBuilderDestroy(b));
}

static void evaluate(const product *p, const char *formula, unsigned char bytes[sizeof(float)])
{
    anyblasExpression_t expression = NULL;
    SUCCEEDS(anyblasExpressionCreate(p->handle, formula, 0, NULL, &expression));
    SUCCEEDS(anyblasExpressionRun(p->handle, expression, 0, NULL, p->c));
    SUCCEEDS(anyblasDownload(p->handle, bytes, p->c, sizeof(float)));
    SUCCEEDS(anyblasExpressionDestroy(expression));
}

static void use_everything(outcome *got)
{
    static const float tenth = 0.1F, huge = 0x1p127F;
    const int flags = fetestexcept(FE_ALL_EXCEPT), traps = fegetexcept(), rounding = fegetround();
    SUCCEEDS(anyblasGetDeviceCount(&(int){0}));
    static product p;
    p = prepare_product(ORDER);
    SUCCEEDS(multiply(&p));
    SUCCEEDS(anyblasSscal(p.handle, ORDER, &huge, p.c, 1));
    SUCCEEDS(anyblasSaxpy(p.handle, ORDER, &tenth, p.ones, 1, p.c, 1));
    SUCCEEDS(anyblasSnrm2(p.handle, ORDER, p.c, 1, &(float){0}));
    SUCCEEDS(anyblasTuneGemm(p.handle, &(anyblasGemmProblem_t){.m = 8, .n = 8, .k = 8},
                             &(anyblasTuneOptions_t){.candidates = 2}, NULL));
    evaluate(&p, "sqrt(0.1) / 3", got->constant);
    evaluate(&p, "1e-20 * 1e-20", got->subnormal);
    rank(got);
    build(got);
    INSIST(fetestexcept(FE_ALL_EXCEPT) == flags);
    INSIST(fegetexcept() == traps && fegetround() == rounding);
}

void traps_stay_silent(void)
{
    static outcome got;
    (void)feclearexcept(FE_ALL_EXCEPT);
    (void)feenableexcept(FE_ALL_EXCEPT);
    use_everything(&got);
    (void)fedisableexcept(FE_ALL_EXCEPT);
}

void modes_change_no_result(void)
{
    static outcome usual, other;
    (void)feclearexcept(FE_ALL_EXCEPT);
    (void)feraiseexcept(FE_DIVBYZERO);
    use_everything(&usual);
    (void)fesetround(FE_DOWNWARD);
#ifdef __x86_64__
    enum { FLUSH_RESULTS = 0x8000, FLUSH_INPUTS = 0x40 };
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_RESULTS | FLUSH_INPUTS);
#endif
    use_everything(&other);
    INSIST(memcmp((const char *)&usual, (const char *)&other, sizeof usual) == 0);
}
