/* Compiling, loading and launching. Machine code is the PTX with a mark, and a function is its
 * module.
 */
#include "tests/cuda/driver/objects.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RECORD_LENGTH = 1 << 13, TENSOR_MAP_BYTES = 128 };

static pretend_launch record[RECORD_LENGTH];

/* Compiling and loading */

static int newest_ptx_version(void)
{
    static const int versions[][2] = {{13000, 90}, {12090, 88}, {12080, 87}, {12070, 86},
                                      {12050, 85}, {12040, 84}, {12030, 83}, {12020, 82},
                                      {12010, 81}, {0, 80}};
    int i = 0;
    while (state.version < versions[i][0])
        i++;
    return versions[i][1];
}

static CUresult check_ptx(const char *ptx, int *version)
{
    object *context = NULL;
    CHECK(current_context(&context));
    const char *number = strstr(ptx, ".version ");
    const char *target = strstr(ptx, ".target sm_");
    if (!number || !target)
        return CUDA_ERROR_INVALID_PTX;
    char *rest = NULL;
    *version = 10 * (int)strtol(number + strlen(".version "), &rest, 10);
    *version += (int)strtol(rest + 1, NULL, 10);
    if (*version > newest_ptx_version())
        return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    const int sm = (int)strtol(target + strlen(".target sm_"), &rest, 10);
    const int own = state.gpus[context->gpu].sm;
    return (*rest == 'a' ? sm == own : sm <= own) ? CUDA_SUCCESS : CUDA_ERROR_NO_BINARY_FOR_GPU;
}

static bool is_relocatable_code(const char *image)
{
    return strncmp(image, ELFMAG, SELFMAG) == 0 && image[EI_NIDENT] == ET_REL;
}

// NOLINTBEGIN(readability-non-const-parameter): the driver's signatures
CUresult cuLinkCreate(unsigned count, CUjit_option *options, void **values, CUlinkState *link)
{
    ENTER;
    (void)count, (void)options, (void)values;
    return make_in_context(PRETEND_LINK, 0, (object **)link);
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *ptx, size_t bytes,
                       const char *name, unsigned count, CUjit_option *options, void **values)
{
    ENTER;
    if ((type == CU_JIT_INPUT_CUBIN) != is_relocatable_code(ptx))
        return CUDA_ERROR_INVALID_IMAGE;
    (void)bytes, (void)name, (void)count, (void)options, (void)values;
    CHECK(check_ptx(ptx, &((object *)link)->ptx_version));
    if (asprintf(&((object *)link)->data, "%-16s%c%s", ELFMAG, ET_EXEC, (char *)ptx) < 0)
        abort();
    state.compiles += type == CU_JIT_INPUT_PTX;
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values)
{
    ENTER;
    (void)count, (void)options, (void)values;
    int version = 0;
    object *loaded = NULL;
    if (is_relocatable_code(image))
        return CUDA_ERROR_INVALID_IMAGE;
    CHECK(check_ptx(image, &version));
    CHECK(make_in_context(PRETEND_MODULE, PRETEND_MODULE_BYTES, &loaded));
    loaded->ptx_version = version;
    loaded->data = strdup(image);
    *module = (CUmodule)loaded;
    return CUDA_SUCCESS;
}
// NOLINTEND(readability-non-const-parameter)

CUresult cuLinkComplete(CUlinkState link, void **cubin, size_t *bytes)
{
    *cubin = ((object *)link)->data;
    *bytes = strlen(*cubin) + 1;
    return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState link)
{
    return destroy_handle(link, PRETEND_LINK);
}

CUresult cuModuleUnload(CUmodule module)
{
    return destroy_handle(module, PRETEND_MODULE);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    ENTER;
    object *loaded = (object *)module;
    CHECK(check_object(module, PRETEND_MODULE));
    if (!strstr(loaded->data, name))
        return CUDA_ERROR_NOT_FOUND;
    snprintf(loaded->name, sizeof loaded->name, "%s", name);
    *function = (CUfunction)module;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute which, CUfunction function)
{
    ENTER;
    *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    return check_object(function, PRETEND_MODULE);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value)
{
    ENTER;
    (void)which, (void)value;
    return check_object(function, PRETEND_MODULE);
}

#if CUDA_VERSION >= 12000
CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                void *address, const cuuint64_t *size, const cuuint64_t *stride,
                                const cuuint32_t *box, const cuuint32_t *step,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill)
{
    (void)type, (void)rank, (void)size, (void)box, (void)step;
    (void)interleave, (void)swizzle, (void)promotion, (void)fill;
    memset(map, 0, TENSOR_MAP_BYTES);
    const bool is_aligned = ((CUdeviceptr)address | stride[0]) % 16 == 0;
    return is_aligned ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
#endif

/* Launching */

static bool overlaps(const CUlaunchConfig *config)
{
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
            return config->attrs[i].value.programmaticStreamSerializationAllowed;
    return false;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra)
{
    ENTER;
    (void)arguments, (void)extra;
    const object *module = (object *)function;
    object *context = NULL;
    CHECK(check_object(function, PRETEND_MODULE));
    CHECK(context_of_stream(config->hStream, &context));
    if (module->context != owner_of(context))
        return CUDA_ERROR_INVALID_HANDLE;
    pretend_launch *launch = &record[state.launches++ % RECORD_LENGTH];
    *launch = (pretend_launch){.gpu = context->gpu,
                               .units = context->units,
                               .context = (CUcontext)context,
                               .stream = config->hStream,
                               .blocks = config->gridDimX * config->gridDimY * config->gridDimZ,
                               .ptx_version = module->ptx_version,
                               .overlaps = overlaps(config),
                               .is_captured = is_captured(config->hStream)};
    memcpy(launch->name, module->name, sizeof launch->name);
    state.unfinished_launches += !launch->is_captured;
    if (getenv("PRETEND_CUDA_TRACE"))
        fprintf(stderr, "launch gpu=%d units=%d blocks=%u %s\n", launch->gpu, launch->units,
                launch->blocks, launch->name);
    return CUDA_SUCCESS;
}

void finish_launches(const object *context, const CUstream *stream)
{
    state.unfinished_launches = 0;
    for (int i = 0; i < state.launches && i < RECORD_LENGTH; i++) {
        pretend_launch *launch = &record[i];
        if (launch->is_finished || launch->is_captured)
            continue;
        object *own = (object *)launch->context;
        launch->is_finished = stream ? own == context && launch->stream == *stream
                                     : own == context || owner_of(own) == context;
        state.unfinished_launches += !launch->is_finished;
    }
}

pretend_launch pretend_launched(int number)
{
    ENTER;
    number += number < 0 ? state.launches : 0;
    if (number < 0 || number >= state.launches || number < state.launches - RECORD_LENGTH)
        abort();
    return record[number % RECORD_LENGTH];
}
