/* Uploads and downloads of odd sizes at odd addresses, from one byte to many megabytes. */
#include "base/reference/random.h"
#include "cli/selftest/check.h"

#include <stdlib.h>
#include <string.h>

enum { WHOLE_BYTES = 40 << 20 };

typedef struct {
    size_t offset, bytes;
} span;

static const span whole = {0, WHOLE_BYTES};
static const span pieces[] = {
    {1, 1}, {6, 3}, {256, 4096}, {4355, 70001}, {100003, (33 << 20) + 5}, {WHOLE_BYTES - 7, 7}};

typedef struct {
    anyblasHandle_t handle;
    char *device;
    char *expected; /* what the device should hold */
    char *got;
} mirror;

static bool upload_random(const mirror *m, span where, random_seed seed)
{
    char *values = m->expected + where.offset;
    for (size_t done = 0; done < where.bytes; done += sizeof(uint64_t)) {
        const uint64_t bits = random_bits(seed, (int64_t)(where.offset + done));
        const size_t left = where.bytes - done;
        memcpy(values + done, &bits, left < sizeof bits ? left : sizeof bits);
    }
    return succeeded(anyblasUpload(m->handle, m->device + where.offset, values, where.bytes));
}

static bool downloads_intact(const mirror *m, span where)
{
    if (!succeeded(anyblasDownload(m->handle, m->got, m->device + where.offset, where.bytes)))
        return false;
    if (memcmp(m->got, m->expected + where.offset, where.bytes) == 0)
        return true;
    size_t i = 0;
    while (m->got[i] == m->expected[where.offset + i])
        i++;
    return fail("byte %zu of the %zu at offset %zu is not what was uploaded", i, where.bytes,
                where.offset);
}

/* The last download shows whether a piece spilled over its neighbours. */
static bool round_trips(const mirror *m)
{
    bool right = upload_random(m, whole, SEED_A);
    for (size_t i = 0; right && i < sizeof pieces / sizeof *pieces; i++)
        right = upload_random(m, pieces[i], SEED_B) && downloads_intact(m, pieces[i]);
    return right && downloads_intact(m, whole);
}

bool check_transfers(anyblasHandle_t handle)
{
    void *device = NULL;
    if (!succeeded(anyblasMalloc(handle, &device, WHOLE_BYTES)))
        return false;
    const mirror m = {handle, device, allocate(WHOLE_BYTES, 1), allocate(WHOLE_BYTES, 1)};
    const bool right = round_trips(&m);
    free(m.expected);
    free(m.got);
    anyblasFree(handle, device);
    return right;
}
