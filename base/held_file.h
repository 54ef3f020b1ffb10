/* Updating a user's file: one thread or process at a time reads it and replaces it whole. On
 * failure, errno says why. */
#ifndef BASE_HELD_FILE_H
#define BASE_HELD_FILE_H

#include "base/buffer.h"

typedef struct {
    buffer path; /* at the end of any symbolic links */
    int file;    /* negative if there is no such file yet */
} held_file;

/* Waits for the other holders. Release it even after a failure. */
bool hold_file(const char *path, held_file *held);
void release_file(held_file *held);

/* Keeps the permissions, and the owner and group as far as it may. A reader finds the old file or
 * all of the new. Fails with EEXIST if there was no file, and another has made one since. */
bool replace_held_file(const held_file *held, const buffer *contents);

#endif
