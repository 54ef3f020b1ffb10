/* Writing that cannot end the program. It needs nothing else of base/, so that the libraries on top
 * of the public API can hold a copy. */
#ifndef BASE_NOTICE_H
#define BASE_NOTICE_H

#include <stdbool.h>
#include <stddef.h>

/* A closed pipe or a limit on file size raises no signal. On failure, errno says why. */
bool write_all(int file, const void *bytes, size_t count);

/* Writes "anyblas: ", the text and a line end to standard error, or nothing if that fails. */
__attribute__((format(printf, 1, 2))) void print_notice(const char *format, ...);

/* Whether the variable is 1. Anything but that, 0 or nothing gets a notice, so ask once. */
bool is_switched_on(const char *variable);

#endif
