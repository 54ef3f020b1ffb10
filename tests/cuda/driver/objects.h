/* Every handle that the pretend driver gives out is the address of an object. */
#ifndef TESTS_CUDA_DRIVER_OBJECTS_H
#define TESTS_CUDA_DRIVER_OBJECTS_H

#include "tests/cuda/pretend_driver.h"

typedef struct object {
    pretend_kind kind;      /* 0 once it is destroyed */
    struct object *context; /* with which it is destroyed, if any */
    int gpu;
    unsigned long long id;
    size_t device_bytes; /* taken from the GPU's free memory */

    char *data; /* of memory, or a link's text */
    size_t bytes;
    struct object *pool;           /* of scratch */
    int units;                     /* of a context */
    bool is_green;                 /* likewise */
    CUstreamCaptureStatus capture; /* of a stream */
    bool is_blocking;              /* likewise */
    int copies;                    /* queued before an event */
    int ptx_version;               /* of a module */
    char name[PRETEND_NAME_BYTES]; /* of its function */
} object;

extern pretend_state state;

/* Starts every entry point, and holds the driver's one lock until it returns. */
#define ENTER __attribute__((cleanup(unlock_driver), unused)) const int entered = lock_driver()
int lock_driver(void);
void unlock_driver(const int *entered);

#define CHECK(call)                      \
    do {                                 \
        const CUresult checked = (call); \
        if (checked != CUDA_SUCCESS)     \
            return checked;              \
    } while (0)

/* objects.c */
object *make_object(pretend_kind kind, object *context, int gpu);
CUresult take_device_bytes(object *o, size_t bytes);
void destroy_object(object *o);
CUresult check_object(const void *handle, pretend_kind kind);
CUresult destroy_handle(void *handle, pretend_kind kind);
/* The next of the kind, from NULL until NULL. */
object *next_object(object *o, pretend_kind kind);

/* contexts.c */
CUresult current_context(object **context);
/* What is made in a green context, streams apart, belongs to the primary one. */
object *owner_of(object *context);
CUresult make_in_context(pretend_kind kind, size_t device_bytes, object **made);

/* streams.c */
CUresult context_of_stream(CUstream stream, object **context);
bool is_captured(CUstream stream);
/* For a call that spoils a capture under way, unless the thread's mode is relaxed. */
CUresult check_no_capture(void);
void finish_context(object *context);

/* copies.c */
void finish_copies(int count);

/* memory.c */
object *find_memory(const void *byte);

/* kernels.c: all of the context's, and of its green ones, if `stream` is NULL */
void finish_launches(const object *context, const CUstream *stream);

#endif
