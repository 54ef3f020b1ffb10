/* Scratch folders and whole files. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include "base/buffer.h"

typedef struct {
    char text[1024];
} file_path;

file_path path_join(const char *folder, const char *name);

/* A new, empty folder in TMPDIR, removed when this process exits. */
file_path scratch_folder(void);

/* Unless ANYBLAS_CACHE_DIR is set, points it at a scratch folder, away from the user's cache. */
void keep_out_of_user_cache(void);

/* Writes up to `capacity` paths of the files at any depth in `folder`, and counts them all. */
int list_files(const char *folder, file_path *paths, int capacity);

/* `data` is never NULL: a missing file reads as empty. */
buffer read_file(const char *path);
bool write_file(const char *path, const void *bytes, size_t count);

int count_occurrences(const char *text, const char *part);

#endif
