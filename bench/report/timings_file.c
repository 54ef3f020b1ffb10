#include "bench/report/timings_file.h"

#include "base/tables/text_file.h"
#include "bench/report/timings_format.h"
#include "cli/support/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

static bool refuse_file(const timings_file *out, const char *why)
{
    return fail("cannot record in %s: %s", out->path, why);
}

/* All at once, so that a run that is killed ends between two shapes. */
static bool write_rows(timings_file *out)
{
    if (out->rows.failed || out->tiles.failed)
        return refuse_file(out, "out of memory");
    if (ftell(out->file) + (long)out->rows.size > TEXT_FILE_MAX_BYTES)
        return refuse_file(out, "it is full; record the rest in another file");
    const bool is_written = fwrite(out->rows.data, 1, out->rows.size, out->file) == out->rows.size;
    out->rows.size = 0;
    return is_written || refuse_file(out, strerror(errno));
}

/* Whether it starts with the headings, and ends with a whole row. */
static bool holds_timings(FILE *file, const char *headings)
{
    rewind(file);
    while (*headings && getc(file) == *headings)
        headings++;
    return !*headings && fseek(file, -1, SEEK_END) == 0 && getc(file) == '\n' &&
           fseek(file, 0, SEEK_END) == 0;
}

bool timings_file_open(timings_file *out, const char *path, anyblasSelector_t selector,
                       const anyblasDeviceInfo_t *device)
{
    *out = (timings_file){.path = path};
    const char *figures = NULL;
    if (!succeeded(anyblasSelectorGetFigures(selector, &figures)))
        return false;
    out->file = fopen(path, "a+");
    if (!out->file || setvbuf(out->file, NULL, _IONBF, 0) != 0 ||
        fseek(out->file, 0, SEEK_END) != 0)
        return refuse_file(out, strerror(errno));
    /* Each run numbers its own tiles, so the rows of two must not mix. */
    if (fcntl(fileno(out->file), F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0)
        return refuse_file(out, "another run is recording there, or it cannot be locked");
    append_headings(&out->rows, timings_headings + TIMINGS_DEVICE, TIMINGS_TIMES - TIMINGS_DEVICE);
    buffer_printf(&out->rows, ",");
    append_headings(&out->rows, timings_headings, PROBLEM_FIELDS);
    buffer_printf(&out->rows, ",%s\n", timings_headings[TIMINGS_TIMES]);
    if (ftell(out->file) > 0 && !out->rows.failed) {
        if (!holds_timings(out->file, out->rows.data))
            return refuse_file(out, "it is not a timings file, or its last row is cut short");
        out->rows.size = 0;
    }
    buffer_printf(&out->rows, "# %s; %s\n%s\n", device->name, device->driver, figures);
    return write_rows(out);
}

/* A tile that is new gets a row. */
static int number_tile(timings_file *out, anyblasAlgorithm_t tile)
{
    tile.splits = 1;
    tile.splitsLastWave = 0;
    const label name = algorithm_label(&tile);
    const label *known = (const label *)out->tiles.data;
    const int count = (int)(out->tiles.size / sizeof name);
    for (int i = 0; i < count; i++)
        if (strcmp(known[i].text, name.text) == 0)
            return i;
    buffer_append(&out->tiles, &name, sizeof name);
    buffer_printf(&out->rows, ",%d,%s\n", count, name.text);
    return count;
}

bool timings_file_add(timings_file *out, const anyblasGemmProblem_t *problem, candidate_list list)
{
    buffer times = {0};
    for (const candidate *c = list.at; c < list.at + list.count; c++) {
        if (c->brief.verdict != VERDICT_RIGHT || candidate_us(c) <= 0)
            continue;
        buffer_printf(&times, " %d", number_tile(out, c->algorithm));
        if (c->algorithm.splits > 1)
            buffer_printf(&times, "%c%d",
                          c->algorithm.splitsLastWave ? MARK_LAST_WAVE : MARK_SPLITS,
                          c->algorithm.splits);
        buffer_printf(&times, "%c%.4g", MARK_TIME, candidate_us(c));
    }
    if (times.size > 0) {
        buffer_printf(&out->rows, ",,,");
        append_problem(&out->rows, problem);
        buffer_printf(&out->rows, ",%s\n", times.data + 1);
    }
    out->rows.failed |= times.failed;
    buffer_free(&times);
    return write_rows(out);
}

void timings_file_close(timings_file *out)
{
    if (out->file)
        fclose(out->file);
    buffer_free(&out->rows);
    buffer_free(&out->tiles);
}
