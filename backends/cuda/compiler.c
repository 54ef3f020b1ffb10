/* From PTX to machine code. The driver's calls need a context and wait on one another, so its
 * compiler library is called directly wherever that exports NVIDIA's PTX compiler API. */
#include "backends/cuda/functions.h"
#include "base/error.h"
#include "ptx/emit/ptx/printer.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As in nvPTXCompiler.h. Each returns 0 on success. */
static struct {
    int (*create)(void **job, size_t bytes, const char *ptx);
    int (*compile)(void *job, int count, const char *const *options);
    int (*measure)(void *job, size_t *bytes);
    int (*read)(void *job, void *cubin);
    int (*destroy)(void **job);
    bool is_bound;
} compiler;

/* A child that is forked during a compile hangs as it exits, on a lock of the library's. So a fork
 * waits for those under way, and the gate keeps others from starting. */
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t compiling = PTHREAD_RWLOCK_INITIALIZER;

static void close_gate(void)
{
    pthread_mutex_lock(&gate);
    pthread_rwlock_wrlock(&compiling);
    pthread_rwlock_unlock(&compiling);
}

static void open_gate(void)
{
    pthread_mutex_unlock(&gate);
}

static bool bind(void *library, const char *name, void *member)
{
    void *function = dlsym(library, name);
    memcpy(member, &function, sizeof function);
    return function;
}

static void open_compiler(void)
{
    void *library = cu.compiler_path[0] ? dlopen(cu.compiler_path, RTLD_NOW | RTLD_LOCAL) : NULL;
    compiler.is_bound = library && pthread_atfork(close_gate, open_gate, open_gate) == 0 &&
                        bind(library, "nvPTXCompilerCreate", &compiler.create) &&
                        bind(library, "nvPTXCompilerCompile", &compiler.compile) &&
                        bind(library, "nvPTXCompilerGetCompiledProgramSize", &compiler.measure) &&
                        bind(library, "nvPTXCompilerGetCompiledProgram", &compiler.read) &&
                        bind(library, "nvPTXCompilerDestroy", &compiler.destroy);
}

static bool read_cubin(void *job, buffer *binary)
{
    size_t bytes = 0;
    void *cubin = compiler.measure(job, &bytes) == 0 ? malloc(bytes) : NULL;
    const bool is_read = cubin && compiler.read(job, cubin) == 0;
    if (is_read)
        buffer_append(binary, cubin, bytes);
    free(cubin);
    return is_read && !binary->failed;
}

/* It compiles in the mode that the driver would, so a kernel's code is the same either way. */
static bool run_compiler(device *dev, const buffer *source, buffer *binary)
{
    void *job = NULL;
    if (compiler.create(&job, source->size, source->data) != 0)
        return false;
    char gpu[32];
    (void)snprintf(gpu, sizeof gpu, "--gpu-name=sm_%d%s", cuda_device_of(dev)->sm,
                   dev->caps.limits.features & IR_HOPPER ? "a" : "");
    const char *const options[] = {gpu, "--compile-only"};
    const bool is_done = compiler.compile(job, ptx_is_relocatable(source) ? 2 : 1, options) == 0 &&
                         read_cubin(job, binary);
    compiler.destroy(&job);
    return is_done;
}

bool cuda_precompile(device *dev, const buffer *source, buffer *binary)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_compiler);
    pthread_mutex_lock(&gate);
    pthread_rwlock_rdlock(&compiling);
    pthread_mutex_unlock(&gate);
    const bool is_done = compiler.is_bound && run_compiler(dev, source, binary);
    pthread_rwlock_unlock(&compiling);
    return is_done;
}

/* What stays PTX is compiled as it is linked or loaded, and the driver then reports any error. */
anyblasStatus_t cuda_compile(device *dev, const buffer *source, buffer *binary)
{
    if (!cuda_precompile(dev, source, binary))
        buffer_append(binary, source->data, source->size + 1);
    return binary->failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

bool is_machine_code(const buffer *image)
{
    return image->size >= sizeof(Elf64_Ehdr) && memcmp(image->data, ELFMAG, SELFMAG) == 0;
}

/* Of the driver's calls, only the linker hands machine code over. */
static bool needs_linking(const buffer *image)
{
    return is_machine_code(image) ? image->data[offsetof(Elf64_Ehdr, e_type)] == ET_REL
                                  : ptx_is_relocatable(image);
}

anyblasStatus_t cuda_link(device *dev, buffer *image)
{
    if (!needs_linking(image))
        return ANYBLAS_STATUS_SUCCESS;
    const CUjitInputType type = is_machine_code(image) ? CU_JIT_INPUT_CUBIN : CU_JIT_INPUT_PTX;
    compiler_log log;
    cuda_open_log(&log);
    CUlinkState link = NULL;
    void *cubin = NULL;
    size_t cubin_bytes = 0;

    cuda_scope scope = cuda_enter_beside_capture(dev);
    CUDA_STEP(scope, cu.cuLinkCreate(LOG_OPTIONS, log.options, log.values, &link));
    CUDA_STEP(scope,
              cu.cuLinkAddData(link, type, image->data, image->size, "anyblas", 0, NULL, NULL));
    if (CUDA_STEP(scope, cu.cuLinkComplete(link, &cubin, &cubin_bytes)) == CUDA_SUCCESS) {
        buffer_free(image);
        buffer_append(image, cubin, cubin_bytes);
    }
    if (link)
        cu.cuLinkDestroy(link);
    TRY(cuda_with_log(cuda_leave(scope, "compiling PTX"), &log));
    return image->failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}
