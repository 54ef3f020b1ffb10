#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(buffer *out, size_t extra)
{
    if (out->failed)
        return false;
    if (extra < out->capacity - out->size)
        return true;
    const size_t capacity = 2 * (out->size + extra) + 256;
    char *data = realloc(out->data, capacity);
    if (!data) {
        out->failed = true;
        return false;
    }
    out->data = data;
    out->capacity = capacity;
    return true;
}

void buffer_append(buffer *out, const void *bytes, size_t count)
{
    if (!make_room(out, count))
        return;
    if (count > 0)
        memcpy(out->data + out->size, bytes, count);
    out->size += count;
    out->data[out->size] = '\0';
}

void buffer_printf(buffer *out, const char *format, ...)
{
    size_t needed = 0;
    while (make_room(out, needed)) {
        const size_t room = out->capacity - out->size;
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(out->data + out->size, room, format, arguments);
        va_end(arguments);
        out->failed = length < 0;
        needed = (size_t)length;
        if (needed < room) {
            out->size += needed;
            return;
        }
    }
}

void buffer_free(buffer *out)
{
    free(out->data);
    *out = (buffer){0};
}
