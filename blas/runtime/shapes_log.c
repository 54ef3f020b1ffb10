#include "blas/runtime/shapes_log.h"

#include "base/hash.h"
#include "base/notice.h"
#include "base/tables/problem_row.h"
#include "base/tables/table.h"
#include "base/tables/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLOTS = 1 << 17 };
_Static_assert(SLOTS > MAX_TABLE_ROWS + 1, "the probe needs an empty slot");

static const char last_line[] = "# anyblas: the file is full, so later calls are left out";

static struct {
    pthread_mutex_t lock;
    int file;
    buffer headings;
    int columns;
    uint64_t *seen; /* the hashes of the file's lines; 0 is an empty slot */
    int lines;
    size_t bytes_seen;
    bool lacks_line_end;
} shapes = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t hash_line(const char *line, size_t length)
{
    return hash_bytes(line, length) | (uint64_t)1 << 63;
}

static uint64_t *find_slot(uint64_t hash)
{
    uint64_t at = hash;
    while (shapes.seen[at % SLOTS] && shapes.seen[at % SLOTS] != hash)
        at++;
    return &shapes.seen[at % SLOTS];
}

static bool has_line(const char *line)
{
    return *find_slot(hash_line(line, strlen(line)));
}

static void note_lines(const char *text)
{
    while (*text && shapes.lines <= MAX_TABLE_ROWS) {
        const size_t length = strcspn(text, "\r\n");
        const uint64_t hash = hash_line(text, length);
        *find_slot(hash) = hash;
        shapes.lines++;
        shapes.lacks_line_end = !text[length];
        text += length + strspn(text + length, "\r\n");
    }
}

/* Takes in what has been appended since the last look, by any process. */
static bool catch_up(void)
{
    struct stat now;
    if (fstat(shapes.file, &now) != 0 || !S_ISREG(now.st_mode) || now.st_size > TEXT_FILE_MAX_BYTES)
        return false;
    if ((size_t)now.st_size < shapes.bytes_seen) { /* someone has emptied it */
        memset(shapes.seen, 0, SLOTS * sizeof *shapes.seen);
        shapes.bytes_seen = 0;
        shapes.lines = 0;
        shapes.lacks_line_end = false;
    }
    const size_t count = (size_t)now.st_size - shapes.bytes_seen;
    char *text = calloc(count + 1, 1);
    const bool has_text =
        text && pread(shapes.file, text, count, (off_t)shapes.bytes_seen) == (ssize_t)count;
    if (has_text) {
        note_lines(text);
        shapes.bytes_seen += count;
    }
    free(text);
    return has_text;
}

static bool write_line(const char *line)
{
    buffer text = {0};
    buffer_printf(&text, "%s%s\n", shapes.lacks_line_end ? "\n" : "", line);
    const bool written = !text.failed && write_all(shapes.file, text.data, text.size);
    /* Half a row could be read as another shape. */
    if (!written && ftruncate(shapes.file, (off_t)shapes.bytes_seen) != 0)
        shapes.lacks_line_end = true;
    buffer_free(&text);
    return written && catch_up();
}

static bool has_room_for(const char *line)
{
    return shapes.lines < MAX_TABLE_ROWS &&
           shapes.bytes_seen + strlen(line) + 2 + sizeof last_line <= TEXT_FILE_MAX_BYTES;
}

/* Where the file system has no locks, a line may come twice, which readers take. */
static void lock_file(short type)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};
    while (fcntl(shapes.file, F_SETLKW, &whole) != 0 && errno == EINTR)
        continue;
}

/* False if the file is not one to append to. */
static bool append_once(const char *line)
{
    lock_file(F_WRLCK);
    const bool is_ours = catch_up() &&
                         (shapes.bytes_seen > 0 || write_line(shapes.headings.data)) &&
                         has_line(shapes.headings.data);
    if (is_ours && !has_line(line) && !has_line(last_line))
        write_line(has_room_for(line) ? line : last_line);
    lock_file(F_UNLCK);
    return is_ours;
}

static bool take_headings(int columns)
{
    shapes.columns = columns;
    shapes.headings.size = 0;
    append_headings(&shapes.headings, problem_headings, columns);
    return !shapes.headings.failed && append_once(shapes.headings.data);
}

const char *shapes_log_open(const char *path)
{
    shapes.seen = calloc(SLOTS, sizeof *shapes.seen);
    if (!shapes.seen)
        return "out of host memory";
    shapes.file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (shapes.file < 0)
        return strerror(errno);
    if (take_headings(PROBLEM_FIELDS) || take_headings(FIRST_RELEASE_FIELDS))
        return NULL;
    close(shapes.file);
    return "it cannot be written, or is not a record of calls";
}

void shapes_log_append(const char *line)
{
    pthread_mutex_lock(&shapes.lock);
    if (!has_line(line) && !has_line(last_line))
        append_once(line);
    pthread_mutex_unlock(&shapes.lock);
}

void shapes_log_add(const anyblasGemmProblem_t *problem)
{
    buffer row = {0};
    append_problem(&row, problem);
    for (int lacked = shapes.columns; !row.failed && lacked < PROBLEM_FIELDS; lacked++)
        *strrchr(row.data, ',') = '\0';
    if (!row.failed)
        shapes_log_append(row.data);
    buffer_free(&row);
}
