/* An entry is its whole key, the binary, and a checksum of both. Its name is the key's hash, but
 * the key itself is compared, so no collision can run the wrong kernel. */
#include "dispatch/cache/disk.h"

#include "base/hash.h"
#include "base/notice.h"
#include "base/numeric.h"
#include "base/whole_file.h"
#include "dispatch/cache/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_ENTRY_BYTES = 64 << 20, MAX_FOLDER_BYTES = 256 << 20 };

/* Goes up when a back end comes to make another binary of the same source. */
enum { REVISION = 3 };

static void append_key(buffer *key, const anyblasDeviceInfo_t *info, const buffer *source)
{
    buffer_printf(key, "anyblas %d.%d\n%s\n%s\n%s\n%zu\n", ANYBLAS_VERSION, REVISION, info->backend,
                  info->driver, info->name, source->size);
    buffer_append(key, source->data, source->size);
}

static bool find_entry(const cache_folder *folder, const buffer *key, buffer *path)
{
    if (!folder->path[0] || key->failed)
        return false;
    buffer_printf(path, "%s/%016" PRIx64 CACHE_ENTRY_SUFFIX, folder->path,
                  hash_bytes(key->data, key->size));
    return !path->failed;
}

static bool read_file(const char *path, buffer *contents)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    char chunk[16384];
    ssize_t got = 0;
    while (!contents->failed && contents->size < MAX_ENTRY_BYTES &&
           (got = read(file, chunk, sizeof chunk)) > 0)
        buffer_append(contents, chunk, (size_t)got);
    close(file);
    return got == 0 && !contents->failed;
}

static bool unpack(const buffer *entry, const buffer *key, buffer *binary)
{
    uint64_t checksum = 0;
    if (entry->size <= key->size + sizeof checksum ||
        memcmp(entry->data, key->data, key->size) != 0)
        return false;
    const size_t checked = entry->size - sizeof checksum;
    memcpy(&checksum, entry->data + checked, sizeof checksum);
    if (checksum != hash_bytes(entry->data, checked))
        return false;
    buffer_append(binary, entry->data + key->size, checked - key->size);
    return !binary->failed;
}

bool disk_cache_read(const cache_folder *folder, const anyblasDeviceInfo_t *device_info,
                     const buffer *source, buffer *binary)
{
    buffer key = {0};
    buffer path = {0};
    buffer entry = {0};
    append_key(&key, device_info, source);
    const bool found = find_entry(folder, &key, &path) && read_file(path.data, &entry) &&
                       unpack(&entry, &key, binary);
    buffer_free(&key);
    buffer_free(&path);
    buffer_free(&entry);
    return found;
}

/* The default folder may well be read-only. One that the user has named should not be. */
static void notice_unwritable(const cache_folder *folder)
{
    static atomic_flag noticed = ATOMIC_FLAG_INIT;
    if (folder->is_named && !atomic_flag_test_and_set(&noticed))
        print_notice("cannot keep kernels in ANYBLAS_CACHE_DIR=%s: %s", folder->path,
                     strerror(errno));
}

bool disk_cache_write(const cache_folder *folder, const anyblasDeviceInfo_t *device_info,
                      const buffer *source, const buffer *binary)
{
    buffer entry = {0};
    buffer path = {0};
    bool is_written = false;
    append_key(&entry, device_info, source);
    if (find_entry(folder, &entry, &path)) {
        buffer_append(&entry, binary->data, binary->size);
        const uint64_t checksum = hash_bytes(entry.data, entry.size);
        buffer_append(&entry, &checksum, sizeof checksum);
        make_parents(path.data);
        is_written = !entry.failed && replace_file(path.data, &entry, 0600);
        if (!entry.failed && !is_written)
            notice_unwritable(folder);
        trim_cache_folder(folder->path, MAX_FOLDER_BYTES);
    }
    buffer_free(&entry);
    buffer_free(&path);
    return is_written;
}
