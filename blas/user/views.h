/* How each input of an expression lines up with the result's axes, which count from the last. */
#ifndef BLAS_USER_VIEWS_H
#define BLAS_USER_VIEWS_H

#include "ptx/user/expression/expression.h"

typedef struct {
    const anyblasTensor_t *tensor;
    bool is_table; /* its first axis takes a subscript, and so is not among the result's */
    int shift;     /* the result's last axes that it lacks, since it is a table's subscript */
} tensor_view;

/* Checks the inputs' layouts and uses, and finds which steps are needed. */
anyblasStatus_t view_inputs(const anyblasTensor_t *inputs, const tensor_expression *e,
                            tensor_view *views);

/* From one that may be an ANYBLAS_LENGTH, and back. */
tensor_size size_of_number(int64_t number);
int64_t number_of_size(tensor_size size);

static inline int rank_of_view(const tensor_view *v)
{
    return v->tensor->rank - v->is_table + v->shift;
}

/* A view has size 1 along axes that it lacks, and a stride of 0 wherever it has that size. */
tensor_size extent_of_view(const tensor_view *v, int axis);
tensor_size stride_of_view(const tensor_view *v, int axis);

typedef struct {
    char text[22 * ANYBLAS_MAX_RANK + 3];
} shape_text;

shape_text text_of_shape(const anyblasTensor_t *t);

#endif
