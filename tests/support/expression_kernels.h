/* The kernels of expressions such as models have, for the tests that compile and run nothing. */
#ifndef TESTS_SUPPORT_EXPRESSION_KERNELS_H
#define TESTS_SUPPORT_EXPRESSION_KERNELS_H

#include "backends/backend.h"

typedef void kernel_visitor(void *context, const char *name, const ir_kernel *program);

/* Every `period`th one, from the `first` on. */
anyblasStatus_t visit_expression_kernels(const char *target, int first, int period,
                                         kernel_visitor *visit, void *context);

#endif
