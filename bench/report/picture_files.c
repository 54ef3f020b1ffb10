#include "bench/report/picture_files.h"

#include "bench/report/picture/page.h"

#include <errno.h>
#include <string.h>

static bool refuse(const char *path)
{
    return fail("cannot write %s: %s", path, strerror(errno));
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
