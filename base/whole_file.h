/* Writing files so that nobody reads half of what was meant. On failure, errno says why. */
#ifndef BASE_WHOLE_FILE_H
#define BASE_WHOLE_FILE_H

#include "base/buffer.h"

#include <sys/types.h>

/* A new file, beside the one whose name it is to take. */
typedef struct {
    buffer path;
    int file;
} draft_file;

bool draft_open(const char *path, mode_t mode, draft_file *draft);

/* Removes the draft unless it has taken that name. Returns `is_published`, and keeps errno. */
bool draft_close(draft_file *draft, bool is_published);

/* Writes beside `path` and renames, so readers see the old file, none, or the whole new one. */
bool replace_file(const char *path, const buffer *contents, mode_t mode);

#endif
