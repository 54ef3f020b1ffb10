#include "tests/interpreter/small_kernel.h"

typedef struct {
    device_address memory;
    unsigned char unused[MAP_ARGUMENT - sizeof(device_address)];
    _Alignas(MAP_ARGUMENT) unsigned char map[IR_TMA_MAP_BYTES];
} arguments;

void open_interpreter(int lanes)
{
    close_handle();
    REQUIRE(interpreter_create_handle(&(interpreter_options){"sm_90a", lanes, .compute_units = 2},
                                      &handle));
}

void open_default_interpreter(void)
{
    open_interpreter(0);
}

static device_kernel *load(device *dev, const small_kernel *small)
{
    const ir_signature signature = {.name = "small",
                                    .threads = small->threads,
                                    .shared_bytes = small->shared_bytes,
                                    .argument_bytes = sizeof(arguments),
                                    .cluster_blocks = small->cluster_blocks};
    ir_builder b;
    ir_begin(&b, &signature, &dev->caps.limits);
    thread_code t = {.b = &b, .thread = ir_thread_index(&b)};
    t.memory = ir_argument(&b, IR_U64, offsetof(arguments, memory));
    t.device_word = ir_at(ir_fma_wide(&b, t.thread, ir_u32(WORD), t.memory), 0);
    t.shared_word = shared_word_of(&b, t.thread);
    small->body(&t);
    ir_kernel kernel;
    device_kernel *loaded = NULL;
    REQUIRE(ir_finish(&b, &kernel));
    REQUIRE(dev->backend->load(dev, &kernel, &(buffer){0}, &loaded));
    ir_kernel_free(&kernel);
    return loaded;
}

anyblasStatus_t run_small_kernel(const small_kernel *kernel)
{
    device *dev = interpreter_device(handle);
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, kernel->bytes));
    REQUIRE(anyblasUpload(handle, memory, kernel->memory, kernel->bytes));
    arguments given = {.memory = (uintptr_t)memory};
    if (kernel->tensor) {
        tma_layout tensor = *kernel->tensor;
        tensor.address += given.memory;
        REQUIRE(dev->backend->encode_tma_map(dev, &tensor, given.map));
    }
    const kernel_launch launch = {load(dev, kernel), MAX(kernel->blocks, 1), &given, 0};
    const anyblasStatus_t status = dev->backend->launch(dev, NULL, &launch);
    dev->backend->unload(dev, launch.kernel);
    REQUIRE(anyblasDownload(handle, kernel->memory, memory, kernel->bytes));
    REQUIRE(anyblasFree(handle, memory));
    return status;
}

void expect_small_fault(const small_kernel *kernel, const char *text)
{
    forget_last_error();
    const anyblasStatus_t status = run_small_kernel(kernel);
    cr_expect(status == ANYBLAS_STATUS_EXECUTION_FAILED && strstr(anyblasGetLastError(), text),
              "expected \"%s\", but got status %d and \"%s\"", text, status,
              status == ANYBLAS_STATUS_SUCCESS ? "" : anyblasGetLastError());
}

void expect_faults_from_flaws(const small_kernel *kernel, int *flaw, const char *const *texts,
                              int count)
{
    *flaw = 0;
    REQUIRE(run_small_kernel(kernel));
    for (*flaw = 1; *flaw < count; ++*flaw)
        expect_small_fault(kernel, texts[*flaw]);
}
