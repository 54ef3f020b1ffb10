#include "base/held_file.h"

#include "base/notice.h"
#include "base/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, PERMISSIONS = 07777 };

/* Unlike realpath, it follows a link to a file that is still to be made. */
static void follow_links(buffer *path)
{
    for (int links = 0; links < MAX_LINKS && !path->failed; links++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path->data, target, sizeof target);
        if (length <= 0)
            return;
        const char *slash = target[0] == '/' ? NULL : strrchr(path->data, '/');
        path->size = slash ? (size_t)(slash + 1 - path->data) : 0;
        buffer_append(path, target, (size_t)length);
    }
}

/* Where the file system has no locks, the last to write wins. */
static void lock(int file, int operation)
{
    while (flock(file, operation) != 0 && errno == EINTR)
        continue;
}

/* The holder that was waited for has usually put another file in this one's place. */
static bool is_replaced(const held_file *held)
{
    struct stat opened, named;
    return fstat(held->file, &opened) == 0 &&
           (stat(held->path.data, &named) != 0 || named.st_ino != opened.st_ino);
}

bool hold_file(const char *path, held_file *held)
{
    *held = (held_file){.file = -1};
    buffer_printf(&held->path, "%s", path);
    follow_links(&held->path);
    while (!held->path.failed) {
        held->file = open(held->path.data, O_RDWR | O_CLOEXEC);
        if (held->file < 0)
            return errno == ENOENT;
        lock(held->file, LOCK_EX);
        if (!is_replaced(held))
            return true;
        lock(held->file, LOCK_UN);
        close(held->file);
    }
    return false;
}

void release_file(held_file *held)
{
    if (held->file >= 0) {
        lock(held->file, LOCK_UN); /* a forked child may have the file open too */
        close(held->file);
    }
    buffer_free(&held->path);
}

/* Only root may give a file away, and some file systems have no permissions. */
static void copy_access(int from, int to)
{
    struct stat old;
    if (fstat(from, &old) != 0)
        return;
    if (fchown(to, old.st_uid, old.st_gid) != 0 && fchown(to, (uid_t)-1, old.st_gid) != 0)
        old.st_mode &= ~(mode_t)S_IRWXG; /* these rights were another group's */
    fchmod(to, old.st_mode & PERMISSIONS);
}

/* A link, unlike a rename, replaces nothing. Not every file system has them. */
static bool publish(const held_file *held, const char *draft)
{
    if (held->file < 0 && link(draft, held->path.data) == 0) {
        unlink(draft);
        return true;
    }
    return (held->file >= 0 || errno != EEXIST) && rename(draft, held->path.data) == 0;
}

bool replace_held_file(const held_file *held, const buffer *contents)
{
    draft_file draft;
    if (!draft_open(held->path.data, held->file < 0 ? 0666 : 0600, &draft))
        return false;
    const bool written = write_all(draft.file, contents->data, contents->size);
    if (written && held->file >= 0)
        copy_access(held->file, draft.file);
    return draft_close(&draft, written && fsync(draft.file) == 0 && publish(held, draft.path.data));
}
