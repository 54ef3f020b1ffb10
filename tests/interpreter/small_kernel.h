/* Builds and runs the kernels of the interpreter's own tests, on the fixture's handle. */
#ifndef TESTS_INTERPRETER_SMALL_KERNEL_H
#define TESTS_INTERPRETER_SMALL_KERNEL_H

#include "ptx/ir/matrix_builder.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"

enum { WORD = sizeof(uint32_t), WARP_THREADS = 32, MAP_ARGUMENT = 64 };

/* Each thread has a word in device memory and one in shared memory. Blocks use the same words. */
typedef struct {
    ir_builder *b;
    ir_value thread, memory;
    ir_address device_word, shared_word;
} thread_code;

typedef void kernel_body(const thread_code *t);

typedef struct {
    kernel_body *body;
    int threads, shared_bytes;
    uint32_t blocks; /* 0: one */
    int cluster_blocks;
    void *memory; /* copied to the device and back */
    size_t bytes;
    /* If set, it is mapped at MAP_ARGUMENT. Its address is an offset in `memory`. */
    const tma_layout *tensor;
} small_kernel;

void open_interpreter(int lanes);
void open_default_interpreter(void);

#define INTERPRETER_SUITE(name) \
    TestSuite(name, .init = open_default_interpreter, .fini = close_handle)

anyblasStatus_t run_small_kernel(const small_kernel *kernel);

/* The launch must fail, with `text` in its message. */
void expect_small_fault(const small_kernel *kernel, const char *text);

/* For a kernel that is right while `*flaw` is 0. Each other flaw must give its text. */
void expect_faults_from_flaws(const small_kernel *kernel, int *flaw, const char *const *texts,
                              int count);

static inline ir_value get(const thread_code *t, ir_address from)
{
    return ir_load(t->b, ir_bool(true), from, IR_U32);
}

static inline void put(const thread_code *t, ir_address to, ir_value x)
{
    ir_store(t->b, ir_bool(true), to, x);
}

static inline ir_value is_thread(const thread_code *t, int thread)
{
    return ir_eq(t->b, t->thread, ir_u32(thread));
}

static inline ir_value is_below(const thread_code *t, int thread)
{
    return ir_lt(t->b, t->thread, ir_u32(thread));
}

static inline ir_value in_shared(const thread_code *t, int offset)
{
    return ir_add(t->b, ir_shared_base(t->b), ir_u32(offset));
}

static inline ir_address shared_word_of(ir_builder *b, ir_value thread)
{
    return ir_at(ir_fma(b, thread, ir_u32(WORD), ir_shared_base(b)), 0);
}

/* The address `offset` bytes further on. */
static inline ir_address after(ir_address address, size_t offset)
{
    return ir_at(address.base, address.offset + (int32_t)offset);
}

#endif
