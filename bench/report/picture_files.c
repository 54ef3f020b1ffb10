#include "bench/report/picture_files.h"

#include "bench/report/picture/page.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool refuse(const char *path)
{
    return fail("cannot write %s: %s", path, strerror(errno));
}

static bool can_open(const char *path, bool *created)
{
    if (!path)
        return true;
    FILE *file = fopen(path, "wx");
    *created = file != NULL;
    if (!file)
        file = fopen(path, "a");
    return (file && fclose(file) == 0) || refuse(path);
}

static bool are_apart(const char *path, const char *other)
{
    struct stat a, b;
    const bool same = path && other && stat(path, &a) == 0 && stat(other, &b) == 0 &&
                      a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    return !same || fail("cannot write %s: it is the same file as %s", path, other);
}

bool can_write_pictures(const request *asked, const char *shapes_path)
{
    bool created_html = false, created_svg = false;
    const bool can = can_open(asked->html, &created_html) && can_open(asked->svg, &created_svg) &&
                     are_apart(asked->svg, asked->html) && are_apart(asked->html, shapes_path) &&
                     are_apart(asked->svg, shapes_path);
    if (created_html)
        remove(asked->html);
    if (created_svg)
        remove(asked->svg);
    return can;
}

static bool write_picture(const char *path, void (*put)(FILE *, const run_record *),
                          const run_record *run)
{
    if (!path)
        return true;
    FILE *out = fopen(path, "w");
    if (!out)
        return refuse(path);
    put(out, run);
    const bool is_whole = !ferror(out);
    return (fclose(out) == 0 && is_whole) || refuse(path);
}

bool write_pictures(const run_record *run)
{
    const bool wrote_html = write_picture(run->asked->html, put_html_report, run);
    return write_picture(run->asked->svg, put_svg_chart, run) && wrote_html;
}
