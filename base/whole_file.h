/* Writing files so that nobody reads half of what was meant. On failure, errno says why. */
#ifndef BASE_WHOLE_FILE_H
#define BASE_WHOLE_FILE_H

#include "buffer.h"

#include <sys/types.h>

/* Writes beside `path` and renames, so readers see the old file, none, or the whole new one. */
bool replace_file(const char *path, const buffer *contents, mode_t mode);

#endif
