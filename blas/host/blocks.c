#include "blas/host/blocks.h"

#include <pthread.h>

enum {
    MIN_BLOCK_BYTES = 256,
    IDLE_SHARE = 8, /* of the budget is kept between calls, for allocating is slow */
};

struct block {
    void *memory;
    size_t bytes;     /* 0 in a vacant entry */
    operand contents; /* UNUSED if it holds nothing */
    int holders;
    uint64_t last_use; /* 0 if it holds nothing */
    bool uploading;
    anyblasStatus_t upload_status;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t uploaded = PTHREAD_COND_INITIALIZER;
static block blocks[MAX_BLOCKS];
static block *blocks_end = blocks; /* past the last entry that was ever used */
static size_t budget, allocated;
static uint64_t uses;

/* With the lock held, or between calls */

/* There are few sizes, so that a block is likely to suit another operand. */
static size_t block_size_for(size_t bytes)
{
    size_t size = MIN_BLOCK_BYTES;
    while (size < bytes && size < MAX_TILE_BYTES)
        size *= 2;
    return size < bytes ? bytes : size;
}

static block *find(const operand *array)
{
    for (block *b = blocks; b < blocks_end; b++) {
        const operand *held = &b->contents;
        if (held->use && held->first == array->first && held->rows == array->rows &&
            held->cols == array->cols && held->ld == array->ld &&
            held->conjugated == array->conjugated)
            return b;
    }
    return NULL;
}

static void forget(block *b)
{
    b->contents.use = UNUSED;
    b->last_use = 0;
}

/* The least recently used block that nobody holds. Among empty ones it prefers that size. */
static block *oldest_idle(size_t bytes)
{
    block *oldest = NULL;
    for (block *b = blocks; b < blocks_end; b++) {
        if (b->bytes == 0 || b->holders > 0)
            continue;
        if (b->last_use == 0 && b->bytes == bytes)
            return b;
        if (!oldest || b->last_use < oldest->last_use)
            oldest = b;
    }
    return oldest;
}

static anyblasStatus_t allocate(worker *self, size_t bytes, block **made)
{
    block *vacant = blocks;
    while (vacant < blocks_end && vacant->bytes > 0)
        vacant++;
    if (vacant == blocks + MAX_BLOCKS)
        return ANYBLAS_STATUS_ALLOC_FAILED;
    const anyblasStatus_t status = anyblasMalloc(self->handle, &vacant->memory, bytes);
    if (status == ANYBLAS_STATUS_ALLOC_FAILED && allocated < budget)
        budget = allocated; /* others have the rest */
    TRY(status);
    vacant->bytes = bytes;
    allocated += bytes;
    blocks_end += vacant == blocks_end;
    *made = vacant;
    return ANYBLAS_STATUS_SUCCESS;
}

static void free_block(worker *self, block *b)
{
    anyblasFree(self->handle, b->memory);
    allocated -= b->bytes;
    *b = (block){0};
}

/* Takes an empty block, else new memory, else what has gone unused for longest. */
static anyblasStatus_t make_room(worker *self, size_t bytes, block **room)
{
    for (block *idle; (idle = oldest_idle(bytes)); free_block(self, idle)) {
        const bool fits = idle->bytes == bytes;
        if (!(fits && idle->last_use == 0) && allocated + bytes <= budget) {
            const anyblasStatus_t status = allocate(self, bytes, room);
            if (status != ANYBLAS_STATUS_ALLOC_FAILED)
                return status;
        }
        if (fits) {
            *room = idle;
            return ANYBLAS_STATUS_SUCCESS;
        }
    }
    return allocate(self, bytes, room);
}

/* Lets go of the lock meanwhile. */
static void fill(worker *self, block *b, const operand *array)
{
    b->contents = *array;
    b->uploading = true;
    pthread_mutex_unlock(&lock);
    const anyblasStatus_t status =
        array->use & READ ? upload(self, b->memory, array) : ANYBLAS_STATUS_SUCCESS;
    pthread_mutex_lock(&lock);
    b->upload_status = status;
    b->uploading = false;
    pthread_cond_broadcast(&uploaded);
}

static anyblasStatus_t hold(worker *self, const operand *array, block **held)
{
    block *found = find(array);
    block *b = found;
    if (!found)
        TRY(make_room(self, block_size_for(device_bytes(array)), &b));
    *held = b;
    b->holders++;
    b->last_use = ++uses;
    if (!found)
        fill(self, b, array);
    while (b->uploading)
        pthread_cond_wait(&uploaded, &lock);
    return b->upload_status;
}

/* Taking the lock */

anyblasStatus_t block_hold(worker *self, const operand *array, block **held)
{
    pthread_mutex_lock(&lock);
    const anyblasStatus_t status = hold(self, array, held);
    pthread_mutex_unlock(&lock);
    return status;
}

void *block_memory(const block *held)
{
    return held ? held->memory : NULL;
}

void block_release(block *held)
{
    if (!held)
        return;
    pthread_mutex_lock(&lock);
    held->holders--;
    pthread_mutex_unlock(&lock);
}

void block_discard(block *held)
{
    if (!held)
        return;
    pthread_mutex_lock(&lock);
    held->holders--;
    forget(held);
    pthread_mutex_unlock(&lock);
}

/* Between calls */

void blocks_begin_call(size_t budget_bytes)
{
    budget = budget_bytes;
}

void blocks_end_call(worker *self)
{
    while (allocated > budget / IDLE_SHARE)
        free_block(self, oldest_idle(0));
    for (block *b = blocks; b < blocks_end; b++)
        forget(b);
}
