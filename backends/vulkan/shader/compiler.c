#include "backends/vulkan/shader/compiler.h"

#include "backends/vulkan/shader/float_controls.h"
#include "backends/vulkan/shader/shaderc.h"
#include "base/numeric.h"
#include "base/process.h"

#define PLUGIN_NAME "libanyblas_shaderc.so"
#define BUNDLED_NAME "anyblas/shaderc/libshaderc.so.1"

static struct {
#define FUNCTION_MEMBER(name) __typeof__(&shaderc_##name) name; /* NOLINT: a member's name */
    SHADERC_FUNCTIONS(FUNCTION_MEMBER)
    shaderc_compiler_t compiler; /* threads may share it */
    atomic_bool has_thrown;      /* which may have left a lock of glslang's held */
} shaderc;

static any_function find_function(void *library, const char *name)
{
    typedef any_function (*plugin_entry)(const char *);
    const plugin_entry find = (plugin_entry)library_find(library, "anyblas_shaderc_find");
    return find ? find(name) : library_find(library, name);
}

static bool start_from(void *library)
{
    if (!library)
        return false;
    bool complete = true;
#define LOAD_FUNCTION(name)                                                            \
    shaderc.name = (__typeof__(shaderc.name))find_function(library, "shaderc_" #name); \
    complete &= shaderc.name != NULL;
    SHADERC_FUNCTIONS(LOAD_FUNCTION)
    shaderc.compiler = complete ? shaderc.compiler_initialize() : NULL;
    return shaderc.compiler != NULL;
}

static anyblasStatus_t start(void)
{
    static const char *const names[] = {
        ANYBLAS_SHADERC_PATH,
        PLUGIN_NAME,
#ifdef __APPLE__
        "libshaderc_shared.1.dylib",
        "/usr/local/lib/libshaderc_shared.1.dylib",
        "/opt/homebrew/lib/libshaderc_shared.1.dylib",
#else
        "libshaderc_shared.so.1",
        "libshaderc.so.1",
#endif
    };
    bool started = start_from(library_open_nearby(PLUGIN_NAME)) ||
                   start_from(library_open_nearby(BUNDLED_NAME));
    for (int i = 0; i < COUNT_OF(names) && !started; i++)
        started = start_from(library_open(names[i]));
    if (!started)
        return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                    "Vulkan needs shaderc: found no " PLUGIN_NAME " beside the library or the "
                    "program, no %s and no working libshaderc",
                    ANYBLAS_SHADERC_PATH);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t vulkan_require_compiler(void)
{
    static start_record record = START_RECORD_INITIALIZER;
    return start_once(&record, compiler_room(0), start);
}

/* shaderc's optimiser stays off: it is slow, and the driver's compiler does the same work. */
static shaderc_compilation_result_t run_shaderc(const buffer *source)
{
    shaderc_compile_options_t options = shaderc.compile_options_initialize();
    if (!options)
        return NULL;
    shaderc.compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_2);
    shaderc_compilation_result_t result =
        shaderc.compile_into_spv(shaderc.compiler, source->data, source->size,
                                 shaderc_compute_shader, "kernel", "main", options);
    shaderc.compile_options_release(options);
    return result;
}

static anyblasStatus_t refuse_after_exception(void)
{
    return FAIL(ANYBLAS_STATUS_ALLOC_FAILED,
                "shaderc ran out of host memory, and cannot be used again in this process");
}

static anyblasStatus_t check_result(shaderc_compilation_result_t result)
{
    const shaderc_compilation_status status = shaderc.result_get_compilation_status(result);
    if (status == shaderc_compilation_status_success)
        return ANYBLAS_STATUS_SUCCESS;
    const char *message = shaderc.result_get_error_message(result);
    if (status != shaderc_compilation_status_internal_error || message[0])
        return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "shaderc could not compile a kernel: %s",
                    message);
    shaderc.has_thrown = true;
    return refuse_after_exception();
}

static anyblasStatus_t compile(const buffer *source, float_controls controls, buffer *binary)
{
    if (shaderc.has_thrown)
        return refuse_after_exception();
    shaderc_compilation_result_t result = run_shaderc(source);
    if (!result)
        return FAIL_OUT_OF_MEMORY();
    const anyblasStatus_t status = check_result(result);
    if (status == ANYBLAS_STATUS_SUCCESS)
        spirv_append_strict(binary, (const void *)shaderc.result_get_bytes(result),
                            shaderc.result_get_length(result), controls);
    shaderc.result_release(result);
    return binary->failed ? FAIL_OUT_OF_MEMORY() : status;
}

anyblasStatus_t vulkan_compile(const vulkan_adapter *adapter, const buffer *source, buffer *binary)
{
    TRY(vulkan_require_compiler());
    TRY(compiler_enter(compiler_room(source->size)));
    const anyblasStatus_t status = compile(source, find_float_controls(adapter), binary);
    compiler_leave();
    return status;
}

bool vulkan_compiler_knows(const char *extension)
{
    buffer source = {0};
    buffer binary = {0};
    buffer_printf(&source, "#version 450\n#extension %s : require\nvoid main() {}\n", extension);
    const bool knows = !source.failed && vulkan_compile(&(vulkan_adapter){0}, &source, &binary) ==
                                             ANYBLAS_STATUS_SUCCESS;
    buffer_free(&source);
    buffer_free(&binary);
    return knows;
}
