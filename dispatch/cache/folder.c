#include "dispatch/cache/folder.h"

#include "base/buffer.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HASH_DIGITS = 16,
    UNFINISHED_NAME_BYTES = HASH_DIGITS + sizeof(CACHE_ENTRY_SUFFIX ".XXXXXX")
};

typedef struct {
    time_t written;
    int64_t bytes;
    char name[UNFINISHED_NAME_BYTES];
} entry_file;

/* Unfinished entries count, because a killed process leaves one behind. */
static bool is_entry_name(const char *name)
{
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS)
        return false;
    const char *suffix = name + HASH_DIGITS;
    return strcmp(suffix, CACHE_ENTRY_SUFFIX) == 0 ||
           (strlen(name) + 1 == UNFINISHED_NAME_BYTES &&
            strncmp(suffix, CACHE_ENTRY_SUFFIX ".", strlen(CACHE_ENTRY_SUFFIX ".")) == 0);
}

/* Appends an entry_file for each, and returns their bytes. */
static int64_t list_entries(DIR *folder, buffer *entries)
{
    int64_t total = 0;
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct stat status;
        if (!is_entry_name(file->d_name) ||
            fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        entry_file entry = {.written = status.st_mtime, .bytes = status.st_size};
        memcpy(entry.name, file->d_name, strlen(file->d_name));
        buffer_append(entries, &entry, sizeof entry);
        total += entry.bytes;
    }
    return total;
}

static int oldest_first(const void *left, const void *right)
{
    const time_t x = ((const entry_file *)left)->written;
    const time_t y = ((const entry_file *)right)->written;
    return (x > y) - (x < y);
}

void trim_cache_folder(const char *path, int64_t most_bytes)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    buffer list = {0};
    int64_t total = list_entries(folder, &list);
    entry_file *entries = (void *)list.data;
    const size_t count = list.size / sizeof *entries;
    if (total > most_bytes && entries && !list.failed) {
        qsort(entries, count, sizeof *entries, oldest_first);
        /* One that another process has just removed is gone all the same. */
        for (size_t i = 0; i < count && total > most_bytes; i++) {
            unlinkat(dirfd(folder), entries[i].name, 0);
            total -= entries[i].bytes;
        }
    }
    buffer_free(&list);
    closedir(folder);
}
