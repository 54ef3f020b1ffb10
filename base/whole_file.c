#include "whole_file.h"

#include "hash.h"
#include "notice.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100 };

/* Like mkstemp, which cannot leave the permissions to the umask. */
static int create_beside(const char *path, mode_t mode, buffer *name)
{
    static atomic_uint serial;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        const int64_t unique[] = {getpid(), time(NULL), serial++};
        name->size = 0;
        buffer_printf(name, "%s.%06x", path, (unsigned)(hash_bytes(unique, sizeof unique) >> 40));
        if (name->failed)
            break;
        const int file = open(name->data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

bool replace_file(const char *path, const buffer *contents, mode_t mode)
{
    buffer temporary = {0};
    const int file = create_beside(path, mode, &temporary);
    bool replaced = false;
    if (file >= 0) {
        const bool written = write_all(file, contents->data, contents->size);
        replaced = close(file) == 0 && written && rename(temporary.data, path) == 0;
    }
    const int cause = errno;
    if (file >= 0 && !replaced)
        unlink(temporary.data);
    buffer_free(&temporary);
    errno = cause;
    return replaced;
}
