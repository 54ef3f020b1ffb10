#include "bench/commands/picture_paths.h"

#include "cli/support/failure.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool can_open(const char *path, bool *created)
{
    if (!path)
        return true;
    FILE *file = fopen(path, "wx");
    *created = file != NULL;
    if (!file)
        file = fopen(path, "a");
    return (file && fclose(file) == 0) || fail("cannot write %s: %s", path, strerror(errno));
}

static bool are_apart(const char *path, const char *other)
{
    struct stat a, b;
    const bool same = path && other && stat(path, &a) == 0 && stat(other, &b) == 0 &&
                      a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    return !same || fail("cannot write %s: it is the same file as %s", path, other);
}

bool can_write_pictures(const char *html, const char *svg, const char *shapes_path)
{
    bool created_html = false, created_svg = false;
    const bool can = can_open(html, &created_html) && can_open(svg, &created_svg) &&
                     are_apart(svg, html) && are_apart(html, shapes_path) &&
                     are_apart(svg, shapes_path);
    if (created_html)
        remove(html);
    if (created_svg)
        remove(svg);
    return can;
}
