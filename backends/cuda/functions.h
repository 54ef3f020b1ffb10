/* A kernel's code, which is loaded into each context as it is first needed there. */
#ifndef BACKENDS_CUDA_FUNCTIONS_H
#define BACKENDS_CUDA_FUNCTIONS_H

#include "backends/cuda/device.h"

typedef struct {
    buffer image, name;
    int shared_bytes;
    pthread_mutex_t lock;
    struct loaded_module *modules;
} cuda_function;

enum { LOG_OPTIONS = 2 };

typedef struct {
    char text[768];
    CUjit_option options[LOG_OPTIONS];
    void *values[LOG_OPTIONS];
} compiler_log;

void cuda_open_log(compiler_log *log);

/* Adds the log to a failure's message, and yields the status. */
anyblasStatus_t cuda_with_log(anyblasStatus_t status, const compiler_log *log);

/* Whatever the outcome, which `result` gets too, `function` must be unloaded. */
anyblasStatus_t cuda_load_function(device *dev, const buffer *image, const char *name,
                                   int shared_bytes, cuda_function *function, CUresult *result);
void cuda_unload_function(cuda_function *function);

/* A step of the scope. Yields the function in the scope's context. */
CUfunction cuda_bind_function(cuda_scope *scope, cuda_function *function);

#endif
