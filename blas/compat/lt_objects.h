/* cuBLASLt's descriptors, layouts and preferences. The caller may own their memory, so each fits
 * NVIDIA's size and points to nothing. A first word tells ours from those that NVIDIA's code made.
 * One that is given an attribute which only NVIDIA knows becomes NVIDIA's, where it lies. */
#ifndef BLAS_COMPAT_LT_OBJECTS_H
#define BLAS_COMPAT_LT_OBJECTS_H

#include "blas/compat/entry.h"

typedef enum { LT_OPERATION, LT_LAYOUT, LT_PREFERENCE, LT_ALGORITHM, LT_FOREIGN } lt_kind;

/* The least that any release's headers allot, and far more than the most. */
enum { LT_OPERATION_BYTES = 184, LT_SMALL_BYTES = 64, LT_AMPLE_BYTES = 1024 };

typedef struct {
    uint16_t bytes; /* that the object has room for */
    uint8_t kind;
    bool is_allocated; /* by us */
    uint32_t magic;
} lt_mark;

#define LT_MAGIC 0xA17B1A5CU
#define LT_MARK(of)                     \
    {                                   \
        .kind = (of), .magic = LT_MAGIC \
    }

typedef struct {
    lt_mark mark;
    int32_t compute, scale_type, pointer_mode, trans[3], fill, epilogue;
    const void *bias;
    int64_t bias_stride;
    const void *scale[4], *amax, *out_scale;
    int32_t bias_type, scale_mode[2], sm_target;
    /* These matter only with what we do not serve, or are hints. */
    uint64_t aux, aux_ld, aux_stride, aux_scale, aux_amax, alpha_stride;
    int32_t aux_type, undocumented;
    int8_t fast_sums;
} lt_operation;

typedef struct {
    lt_mark mark;
    int64_t rows, columns, ld, stride, plane;
    int32_t type, order, batch, batch_mode;
} lt_layout;

typedef struct {
    lt_mark mark;
    uint64_t workspace_bytes, arithmetic;
    uint32_t search, reductions, alignment[4];
    float most_waves;
} lt_preference;

/* NULL is foreign too. */
lt_kind kind_of_object(const void *object);

COMPAT_API anyblasStatus_t compat_init_operation(void *object, size_t bytes, int compute,
                                                 int scale_type);
COMPAT_API anyblasStatus_t compat_init_layout(void *object, size_t bytes, int type, int64_t rows,
                                              int64_t columns, int64_t ld);
COMPAT_API anyblasStatus_t compat_init_preference(void *object, size_t bytes);
COMPAT_API anyblasStatus_t compat_create_operation(void **object, int compute, int scale_type);
COMPAT_API anyblasStatus_t compat_create_layout(void **object, int type, int64_t rows,
                                                int64_t columns, int64_t ld);
COMPAT_API anyblasStatus_t compat_create_preference(void **object);
COMPAT_API anyblasStatus_t compat_destroy_object(void *object);

/* As in cuBLASLt, values are checked when they are used. */
COMPAT_API anyblasStatus_t compat_set_attribute(void *object, int number, const void *value,
                                                size_t bytes);
COMPAT_API anyblasStatus_t compat_get_attribute(const void *object, int number, void *value,
                                                size_t bytes, size_t *written);

anyblasStatus_t take_value(void *held, size_t held_bytes, const void *value, size_t bytes);

/* Gives a value as the getters do: with `bytes` 0, only its size. */
anyblasStatus_t give_value(const void *held, size_t held_bytes, void *value, size_t bytes,
                           size_t *written);

typedef uint64_t lt_room[LT_AMPLE_BYTES / sizeof(uint64_t)];

/* Holds NVIDIA's forms of a forwarded call's objects. Only the first three fields need setting. */
enum { LT_MOST_OBJECTS = 6 };
typedef struct {
    compat_entry *entry;
    compat_function *function;
    int count;
    const void *ours[LT_MOST_OBJECTS];
    lt_room theirs[LT_MOST_OBJECTS];
} lt_forwarding;

/* An algorithm of ours becomes NULL. On a failure, `function` becomes one that refuses the call. */
COMPAT_API void *compat_object_for_nvidia(lt_forwarding *call, void *object);

#endif
