#include "tests/compat/libraries.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

library ours, nvidias;

static library open_folder(const char *folder)
{
    library opened = {0};
    opened.lt = dlopen(path_join(folder, "libcublasLt.so.13").text, RTLD_LAZY);
    opened.blas = dlopen(path_join(folder, "libcublas.so.13").text, RTLD_LAZY);
    return opened.lt && opened.blas ? opened : (library){0};
}

/* NVIDIA's comes first, so that its two libraries are bound to each other. */
void open_libraries(void)
{
    const char *toolkit = getenv("CUDA_HOME");
    nvidias = open_folder(path_join(toolkit ? toolkit : "/usr/local/cuda", "lib64").text);
    char self[PATH_MAX];
    cr_assert(realpath("/proc/self/exe", self));
    ours = open_folder(path_join(dirname(self), "compat").text);
    ours.name = "anyblas";
    nvidias.name = "cuBLAS";
    cr_assert(ours.blas, "%s", dlerror());

    open_handle();
    anyblasDeviceInfo_t device;
    REQUIRE(anyblasGetDevice(handle, &device));
    setenv("ANYBLAS_DEVICE", device.id, 1);
    setenv("ANYBLAS_CUBLAS_DIR", "none", 1);
    REQUIRE(CALL(&ours, cublasCreate_v2, &ours.handle));
    if (nvidias.blas && strcmp(device.backend, "cuda") == 0)
        REQUIRE(CALL(&nvidias, cublasCreate_v2, &nvidias.handle));
}

void close_libraries(void)
{
    if (nvidias.handle)
        REQUIRE(CALL(&nvidias, cublasDestroy_v2, nvidias.handle));
    REQUIRE(CALL(&ours, cublasDestroy_v2, ours.handle));
    close_handle();
}

any_routine *function_of(const library *from, const char *name)
{
    const void *address = dlsym(strncmp(name, "cublasLt", 8) == 0 ? from->lt : from->blas, name);
    if (!address)
        cr_assert_fail("there is no %s", name);
    any_routine *function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

void require_nvidias_handle(void)
{
    if (!nvidias.handle)
        cr_skip_test("it needs a CUDA device and cuBLAS 13");
}

/* The searches have a native form for each width. */
static any_routine *counterpart(const library *from, const routine *r, bool is_wide)
{
    const char *stem = r->name + strlen("anyblas");
    const int length = (int)strcspn(stem, "_");
    if (r->does == DOES_IAMAX || r->does == DOES_IAMIN)
        is_wide = stem[length];
    char name[64];
    snprintf(name, sizeof name, "cublas%.*s_v2%s", length, stem, is_wide ? "_64" : "");
    if (!dlsym(from->blas, name))
        snprintf(name, sizeof name, "cublas%.*s%s", length, stem, is_wide ? "_64" : "");
    return function_of(from, name);
}

anyblasStatus_t call_routine(const library *from, const routine_case *c, bool is_wide,
                             const call_arguments *a)
{
    REQUIRE(CALL(from, cublasSetPointerMode_v2, from->handle, c->device_scalars));
    return c->routine->call_other(counterpart(from, c->routine, is_wide), from->handle, a);
}

void *on_device(const void *values, size_t bytes)
{
    void *address = NULL;
    REQUIRE(anyblasMallocFrom(handle, &address, values, bytes));
    return address;
}

#define SIZES from->handle, x->transa, x->transb, x->m, x->n, x->k, x->alpha

static anyblasStatus_t call_typed(const library *from, any_routine *gemm, gemm_routine form,
                                  const anyblasGemmDescriptor_t *x)
{
    if (form == GEMM_STRIDED)
        return gemm(SIZES, x->A, x->lda, x->strideA, x->B, x->ldb, x->strideB, x->beta, x->C,
                    x->ldc, x->strideC, x->batchCount);
    return gemm(SIZES, x->A, x->lda, x->B, x->ldb, x->beta, x->C, x->ldc, x->batchCount);
}

static anyblasStatus_t call_ex(const library *from, any_routine *gemm, gemm_routine form,
                               const anyblasGemmDescriptor_t *x)
{
    if (form == GEMM_STRIDED)
        return gemm(SIZES, x->A, x->Atype, x->lda, x->strideA, x->B, x->Btype, x->ldb, x->strideB,
                    x->beta, x->C, x->Ctype, x->ldc, x->strideC, x->batchCount, x->computeType, -1);
    if (form == GEMM_POINTERS)
        return gemm(SIZES, x->A, x->Atype, x->lda, x->B, x->Btype, x->ldb, x->beta, x->C, x->Ctype,
                    x->ldc, x->batchCount, x->computeType, -1);
    return gemm(SIZES, x->A, x->Atype, x->lda, x->B, x->Btype, x->ldb, x->beta, x->C, x->Ctype,
                x->ldc, x->computeType, 99);
}

anyblasStatus_t call_gemm(const library *from, gemm_routine form, char letter, bool is_wide,
                          const anyblasGemmDescriptor_t *x)
{
    static const char *const forms[] = {"", "StridedBatched", "Batched"};
    char name[64];
    const char *width = is_wide ? "_64" : "";
    if (letter)
        snprintf(name, sizeof name, "cublas%cgemm%s%s%s", letter, forms[form],
                 form == GEMM_SINGLE && letter != 'H' ? "_v2" : "", width);
    else
        snprintf(name, sizeof name, "cublasGemm%sEx%s", forms[form], width);
    return (letter ? call_typed : call_ex)(from, function_of(from, name), form, x);
}
