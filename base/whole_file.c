#include "base/whole_file.h"

#include "base/hash.h"
#include "base/notice.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100 };

/* Like mkstemp, which cannot leave the permissions to the umask. */
bool draft_open(const char *path, mode_t mode, draft_file *draft)
{
    static atomic_uint serial;
    *draft = (draft_file){.file = -1};
    errno = EEXIST;
    for (int attempt = 0; attempt < NAME_ATTEMPTS && draft->file < 0 && errno == EEXIST;
         attempt++) {
        const int64_t unique[] = {getpid(), time(NULL), serial++};
        draft->path.size = 0;
        buffer_printf(&draft->path, "%s.%06x", path,
                      (unsigned)(hash_bytes(unique, sizeof unique) >> 40));
        if (!draft->path.failed)
            draft->file = open(draft->path.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    return draft->file >= 0 || draft_close(draft, false);
}

bool draft_close(draft_file *draft, bool is_published)
{
    const int cause = errno;
    if (draft->file >= 0) {
        close(draft->file);
        if (!is_published)
            unlink(draft->path.data);
    }
    buffer_free(&draft->path);
    errno = cause;
    return is_published;
}

bool replace_file(const char *path, const buffer *contents, mode_t mode)
{
    draft_file draft;
    return draft_open(path, mode, &draft) &&
           draft_close(&draft, write_all(draft.file, contents->data, contents->size) &&
                                   rename(draft.path.data, path) == 0);
}
