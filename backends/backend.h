/* What a back end provides. It knows memory, streams and kernels, and nothing about BLAS.
 *
 * Every function may be called from any thread at any time. One that fails sets the error message.
 * Callers have checked for null pointers and zero sizes. */
#ifndef BACKENDS_BACKEND_H
#define BACKENDS_BACKEND_H

#include "backends/caps.h"

#include <anyblas/kernels.h>

typedef uint64_t device_address;
typedef struct device_kernel device_kernel;
typedef struct source_kernel source_kernel;
typedef struct backend backend;

/* The most that one call takes from a device's scratch pool, unless its scratch limit was raised.
 */
enum { SCRATCH_POOL_CALL_BYTES = ANYBLAS_USUAL_SCRATCH_BYTES };

/* On CUDA a thread can take one block of up to this many bytes though the device's memory has
 * filled up since its handle was made. Releasing that one may wait. */
enum { SCRATCH_RESERVE_BYTES = 16 << 10 };

/* A back end's own device struct starts with this one, which never changes after `open`. */
typedef struct {
    const backend *backend;
    anyblasDeviceInfo_t info;
    device_caps caps;
    /* 0, or a word that a kernel sets when caps.max_loop_trips cut it short. */
    device_address cut_loop_flag;
    bool is_borrowed; /* it is the program's, and lasts only as long as its handles */
    uint64_t loan;    /* tells a borrowed one from those that had its address before */
} device;

static inline int64_t scratch_pool_bytes(const device *dev)
{
    return dev->caps.lacks_scratch_pool ? 0 : SCRATCH_POOL_CALL_BYTES;
}

#define NO_CONTEXT UINT64_MAX

/* A stretch of calls, in the context that the caller's own work on the stream is ordered in. */
typedef struct {
    device *dev;
    anyblasStream_t stream;
    uint64_t home;     /* the context for a thread that has none on the device, or NO_CONTEXT */
    bool prefers_home; /* even to one that the thread has */

    /* Beginning fills these in. */
    uint64_t context; /* one that can serve as a home */
    int units;        /* that the work can run on; 0: all */
    int switches;     /* of context, for ending to undo */
} device_visit;

typedef struct {
    device_kernel *kernel;
    uint32_t blocks;       /* from 1 to caps.max_blocks */
    const void *arguments; /* the signature's argument_bytes, copied by the call */
    double microseconds;   /* a rough estimate, where caps.max_launch_us is set; 0 if short */
} kernel_launch;

/* A copy of `runs` stretches of bytes, such as a matrix's columns. A pitch is the distance between
 * their starts, and is at least `run_bytes`. The bytes between them are not touched. */
typedef struct {
    size_t run_bytes, runs, host_pitch, device_pitch;
    bool may_return_early; /* the caller waits for the stream before it uses the host's memory */
} copy_layout;

enum { QUICK_UPLOAD_BYTES = 32 << 10 };

static inline copy_layout one_run(size_t bytes)
{
    return (copy_layout){.run_bytes = bytes, .runs = 1, .host_pitch = bytes, .device_pitch = bytes};
}

typedef struct {
    bool is_buffer;
    int bytes; /* of a scalar, or those that a buffer's address must be a multiple of */
} kernel_parameter;

static inline int passed_bytes(kernel_parameter parameter)
{
    return parameter.is_buffer ? (int)sizeof(device_address) : parameter.bytes;
}

/* How a user's kernel is launched. */
typedef struct {
    int parameter_count;
    kernel_parameter parameters[ANYBLAS_MAX_PARAMETERS];
    int64_t max_grid[3];
} kernel_interface;

/* As anyblasKernelSource_t describes it. */
typedef struct {
    anyblasLanguage_t language;
    buffer code;
    const char *entry;
    int32_t block[3];
    int shared_bytes;
} kernel_source;

struct backend {
    const char *name;

    /* Fails, saying what is missing, where the driver or the compiler is. */
    anyblasStatus_t (*count_devices)(int *count);
    /* Fills all of `info` but `id` and `backend`. Fails for a device that cannot be used. */
    anyblasStatus_t (*describe)(int index, anyblasDeviceInfo_t *info);
    /* The device that the calling thread already works with, or -1. May be NULL. */
    int (*current_device)(void);
    /* A number that changes when the calling thread moves to another address space, so that
     * `current_device` or `open` could give another answer. May be NULL. */
    uint64_t (*current_context)(void);
    /* Devices live until the process ends, and an index always opens the same one.
     * `info` is the device's whole description. */
    anyblasStatus_t (*open)(int index, const anyblasDeviceInfo_t *info, device **opened);

    /* These five are for a back end whose devices have contexts, and may be NULL. Outside a visit,
     * a call is one of its own, on the default stream and with no home. */
    anyblasStatus_t (*begin_visit)(device_visit *visit);
    void (*end_visit)(const device_visit *visit);
    /* The same device, with caps that have fewer units to plan for. */
    anyblasStatus_t (*narrow)(device *dev, int units, device **narrowed);
    /* Does now what the kernel's first launch in this context would, and could fail at. */
    anyblasStatus_t (*prepare)(device *dev, device_kernel *kernel);
    /* A handle is going: waits for all work in the context or, if that has ended, in the current
     * one. It spoils no capture. */
    void (*finish)(device *dev, uint64_t context);

    /* The last handle is gone: returns pooled memory to the driver. */
    void (*trim)(device *dev);
    /* A handle on a borrowed device is gone. The last takes all that was made on the device with
     * it, after which `unload` and `unload_source` alone may be called. */
    void (*give_back)(device *dev);

    anyblasStatus_t (*allocate)(device *dev, size_t bytes, device_address *address);
    anyblasStatus_t (*free)(device *dev, device_address address);
    /* How many bytes lie from the address to the end of its allocation; 0 if it is in none. NULL
     * where memory may come from elsewhere. */
    uint64_t (*bytes_from)(device *dev, device_address address);
    anyblasStatus_t (*upload)(device *dev, anyblasStream_t stream, device_address to,
                              const void *from, size_t bytes);
    anyblasStatus_t (*download)(device *dev, anyblasStream_t stream, void *to, device_address from,
                                size_t bytes);
    anyblasStatus_t (*upload_runs)(device *dev, anyblasStream_t stream, device_address to,
                                   const void *from, const copy_layout *layout);
    /* Whether, given QUICK_UPLOAD_BYTES of the stack, one that may return early has read them all
     * by then, and has not waited. */
    bool has_quick_uploads;
    anyblasStatus_t (*download_runs)(device *dev, anyblasStream_t stream, void *to,
                                     device_address from, const copy_layout *layout);

    /* Memory for the launches and copies queued on `stream` between the two calls. Neither waits
     * for the device, but to grow past SCRATCH_POOL_CALL_BYTES, and the pool stays bounded however
     * many calls are queued. */
    anyblasStatus_t (*acquire_scratch)(device *dev, anyblasStream_t stream, size_t bytes,
                                       device_address *address);
    void (*release_scratch)(device *dev, anyblasStream_t stream, device_address address);

    anyblasStatus_t (*create_stream)(device *dev, anyblasStream_t *stream);
    anyblasStatus_t (*destroy_stream)(device *dev, anyblasStream_t stream);
    anyblasStatus_t (*synchronize)(device *dev, anyblasStream_t stream);
    /* Whether launches are being recorded for replay, so that their kernels must stay loaded.
     * May be NULL. */
    bool (*is_capturing)(device *dev, anyblasStream_t stream);

    anyblasStatus_t (*create_event)(device *dev, anyblasEvent_t *event);
    anyblasStatus_t (*destroy_event)(device *dev, anyblasEvent_t event);
    anyblasStatus_t (*record_event)(device *dev, anyblasStream_t stream, anyblasEvent_t event);
    anyblasStatus_t (*elapsed_time)(device *dev, anyblasEvent_t start, anyblasEvent_t stop,
                                    float *milliseconds);

    /* Turns caps_print_kernel's text into a binary that may be kept on disk. */
    anyblasStatus_t (*compile)(device *dev, const buffer *source, buffer *binary);
    /* The same in any thread, with no call that could hold up the device's users. False if the
     * driver cannot. May be NULL. */
    bool (*precompile)(device *dev, const buffer *source, buffer *binary);
    /* `binary` was compiled from `program`. Neither outlives the call. Where loading compiles
     * further, it may add the outcome to `binary`, which then loads faster. */
    anyblasStatus_t (*load)(device *dev, const ir_kernel *program, buffer *binary,
                            device_kernel **kernel);
    /* Launches that are already queued still run. */
    void (*unload)(device *dev, device_kernel *kernel);
    /* Writes IR_TMA_MAP_BYTES, aligned to 64. Needed only with IR_HOPPER. */
    anyblasStatus_t (*encode_tma_map)(device *dev, const tma_layout *layout, void *map);
    /* Runs after everything queued on the stream before it, and sees its writes. */
    anyblasStatus_t (*launch)(device *dev, anyblasStream_t stream, const kernel_launch *launch);
    /* The same, but never overlapping the launch before it, so that a graph gets a plain edge.
     * May be NULL. */
    anyblasStatus_t (*launch_plainly)(device *dev, anyblasStream_t stream,
                                      const kernel_launch *launch);

    /* The same for a user's source, which loading checks against the interface, whose `max_grid` it
     * fills in. A value is a buffer's address, or has a scalar in its first bytes. May be NULL. */
    anyblasStatus_t (*load_source)(device *dev, const kernel_source *source,
                                   kernel_interface *interface, source_kernel **kernel);
    void (*unload_source)(device *dev, source_kernel *kernel);
    anyblasStatus_t (*launch_source)(device *dev, anyblasStream_t stream, source_kernel *kernel,
                                     const uint32_t grid[3], const uint64_t *values);
};

/* Each is defined only if its back end is built. */
extern const backend cuda_backend;
extern const backend vulkan_backend;

static inline bool is_capturing(device *dev, anyblasStream_t stream)
{
    return dev->backend->is_capturing && dev->backend->is_capturing(dev, stream);
}

#endif
