#define _GNU_SOURCE /* dladdr */
#include "bench/cpu/system_sgemm.h"

#include "bench/measure/shared_library.h"
#include "cli/support/failure.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static bool load(fortran_sgemm **sgemm)
{
    static const char *const usual[] = {"libblas.so.3", "libopenblas.so.0", NULL};
    const char *const chosen[] = {getenv("ANYBLAS_HOST_BLAS"), NULL};
    const bool has_choice = *chosen && **chosen;
    if (has_choice && strcmp(*chosen, "none") == 0)
        return fail("ANYBLAS_HOST_BLAS is none");
    return load_symbols(has_choice ? chosen : usual, (symbol[]){{"sgemm_", sgemm}, {0}});
}

static bool locate(system_blas *blas)
{
    void *address = NULL;
    memcpy(&address, &blas->sgemm, sizeof address);
    Dl_info found;
    if (!dladdr(address, &found) || !realpath(found.dli_fname, blas->path))
        return fail("cannot tell which file holds sgemm_");
    void *create = NULL;
    const bool is_ours = load_symbols((const char *[]){blas->path, NULL},
                                      (symbol[]){{"anyblasCreate", &create}, {0}});
    return !is_ours || fail("%s is anyblas's own", blas->path);
}

system_blas open_system_blas(void)
{
    system_blas blas = {0};
    if (load(&blas.sgemm) && locate(&blas))
        return blas;
    notice("running without the system's BLAS: %s", last_failure());
    return (system_blas){0};
}
