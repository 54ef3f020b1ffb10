#include "tests/support/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static file_path scratch_root;
static pid_t scratch_owner;

file_path path_join(const char *folder, const char *name)
{
    file_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        abort();
    return path;
}

static file_path make_folder_in(const char *parent)
{
    file_path folder = path_join(parent, "anyblas-test-XXXXXX");
    if (!mkdtemp(folder.text)) {
        perror(folder.text);
        abort();
    }
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_root(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch_root.text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

file_path scratch_folder(void)
{
    if (!scratch_owner) {
        const char *parent = getenv("TMPDIR");
        scratch_root = make_folder_in(parent ? parent : "/tmp");
        scratch_owner = getpid();
        atexit(remove_scratch_root);
    }
    return make_folder_in(scratch_root.text);
}

void keep_out_of_user_cache(void)
{
    if (!getenv("ANYBLAS_CACHE_DIR"))
        setenv("ANYBLAS_CACHE_DIR", scratch_folder().text, 1);
}

/* nftw passes no context to its callback. */
static struct {
    file_path *paths;
    int capacity, count;
} listing;

static int list_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)walk;
    if (kind == FTW_F && listing.count++ < listing.capacity)
        snprintf(listing.paths[listing.count - 1].text, sizeof(file_path), "%s", path);
    return 0;
}

int list_files(const char *folder, file_path *paths, int capacity)
{
    listing.paths = paths;
    listing.capacity = capacity;
    listing.count = 0;
    nftw(folder, list_entry, OPEN_FOLDERS, FTW_PHYS);
    return listing.count;
}

buffer read_file(const char *path)
{
    buffer contents = {0};
    buffer_printf(&contents, "%s", "");
    FILE *file = fopen(path, "rb");
    if (!file)
        return contents;
    char chunk[4096];
    while (!feof(file) && !ferror(file))
        buffer_append(&contents, chunk, fread(chunk, 1, sizeof chunk, file));
    fclose(file);
    return contents;
}

bool write_file(const char *path, const void *bytes, size_t count)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const bool written = fwrite(bytes, 1, count, file) == count;
    return fclose(file) == 0 && written;
}

int count_occurrences(const char *text, const char *part)
{
    int count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}
