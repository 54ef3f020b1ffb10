/* A growing run of bytes or text. Start from {0}. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *data; /* followed by a NUL that `size` does not count */
    size_t size;
    size_t capacity;
    bool failed; /* out of memory; sticky, so a writer checks once at the end */
} buffer;

void buffer_append(buffer *out, const void *bytes, size_t count);
__attribute__((format(printf, 2, 3))) void buffer_printf(buffer *out, const char *format, ...);
void buffer_free(buffer *out);

#endif
