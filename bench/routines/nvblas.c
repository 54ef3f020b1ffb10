#define _GNU_SOURCE /* for dladdr */
#include "bench/routines/nvblas.h"

#include "bench/measure/shared_library.h"
#include "cli/support/failure.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool create_temporary(temporary_file *file)
{
    snprintf(file->path, sizeof file->path, "/tmp/anyblas-nvblas-XXXXXX");
    const int descriptor = mkstemp(file->path);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    return file->stream || fail("cannot create %s: %s", file->path, strerror(errno));
}

static void remove_temporary(const temporary_file *file)
{
    if (!file->stream)
        return;
    fclose(file->stream);
    unlink(file->path);
}

static bool load(nvblas *library)
{
    static const char *const files[] = {"libnvblas.so.13", "libnvblas.so.12",
                                        "/usr/local/cuda/lib64/libnvblas.so.13",
                                        "/usr/local/cuda/lib64/libnvblas.so.12", NULL};
    return load_symbols(files, (symbol[]){{"sgemm_", &library->sgemm}, {0}});
}

/* NVBLAS crashes if it has no CPU BLAS, and a GPU's host may have none but ours. */
static bool write_configuration(FILE *file, const char *log, const char *device,
                                fortran_sgemm *fallback)
{
    void *address = NULL;
    memcpy((void *)&address, (void *)&fallback, sizeof address);
    Dl_info found;
    if (!dladdr(address, &found))
        return fail("cannot find the file of the host library");
    fprintf(file,
            "NVBLAS_LOGFILE %s\n"
            "NVBLAS_TRACE_LOG_ENABLED\n"
            "NVBLAS_CPU_BLAS_LIB %s\n"
            "NVBLAS_GPU_LIST %s\n"
            "NVBLAS_TILE_DIM 2048\n"
            "NVBLAS_AUTOPIN_MEM_ENABLED\n",
            log, found.dli_fname, device + strlen("cuda:"));
    return fflush(file) == 0 || fail("cannot write NVBLAS's configuration: %s", strerror(errno));
}

bool nvblas_open(nvblas *library, const char *device, fortran_sgemm *fallback)
{
    *library = (nvblas){0};
    if (getenv("NVBLAS_CONFIG_FILE"))
        return load(library);
    temporary_file *configuration = &library->configuration;
    return create_temporary(&library->log) && create_temporary(configuration) &&
           write_configuration(configuration->stream, library->log.path, device, fallback) &&
           setenv("NVBLAS_CONFIG_FILE", configuration->path, 1) == 0 && load(library);
}

void nvblas_close(nvblas *library)
{
    remove_temporary(&library->log);
    remove_temporary(&library->configuration);
    *library = (nvblas){0};
}

bool nvblas_used_gpu(const nvblas *library)
{
    if (!library->log.stream)
        return true;
    fflush(NULL); /* NVBLAS's stream among them */
    for (char line[256]; fgets(line, sizeof line, library->log.stream);)
        if (strstr(line, "sgemm[cpu]"))
            return fail("it passed the call to its CPU BLAS");
    return true;
}
