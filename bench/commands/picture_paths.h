/* Checks the paths of --html and --svg before a long run. */
#ifndef BENCH_COMMANDS_PICTURE_PATHS_H
#define BENCH_COMMANDS_PICTURE_PATHS_H

#include <stdbool.h>

/* Whether they can be written, without overwriting each other or the shapes file. Any of the three
 * may be NULL. It leaves every file as it was. */
bool can_write_pictures(const char *html, const char *svg, const char *shapes_path);

#endif
