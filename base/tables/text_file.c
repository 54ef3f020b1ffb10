#include "base/tables/text_file.h"

#include "base/tables/cells.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define REPLACEMENT "\xef\xbf\xbd"

static bool starts_with(const char *text, const char *start)
{
    return text && strncmp(text, start, strlen(start)) == 0;
}

/* NULL if the file is not in UTF-16. */
static const char *wide_encoding(const buffer *file)
{
    if (starts_with(file->data, "\xff\xfe"))
        return "UTF-16LE";
    return starts_with(file->data, "\xfe\xff") ? "UTF-16BE" : NULL;
}

/* Stops at what is not valid, and returns how many bytes it took. */
static size_t convert(const char *from, char *bytes, size_t size, const char *to, buffer *out)
{
    iconv_t converter = iconv_open(to, from);
    if (converter == (iconv_t)-1) {
        out->failed = true;
        return size;
    }
    size_t left = size;
    for (bool is_full = true; is_full && left > 0;) {
        char chunk[4096], *end = chunk;
        size_t room = sizeof chunk;
        is_full = iconv(converter, &bytes, &left, &end, &room) == (size_t)-1 && errno == E2BIG;
        buffer_append(out, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    return size - left;
}

/* A byte that is not UTF-8 is Latin-1, and half of a pair of UTF-16's units is replaced. */
static void append_as_utf8(const buffer *file, buffer *text)
{
    const char *wide = wide_encoding(file);
    for (size_t at = 0; at < file->size; at += wide ? 2 : 1) {
        at += convert(wide ? wide : "UTF-8", file->data + at, file->size - at, "UTF-8", text);
        if (at < file->size && wide)
            buffer_printf(text, REPLACEMENT);
        else if (at < file->size)
            convert("ISO-8859-1", file->data + at, 1, "UTF-8", text);
    }
}

void narrow_text(const buffer *file, buffer *text)
{
    if (wide_encoding(file))
        append_as_utf8(file, text);
    else
        buffer_append(text, file->data, file->size);
}

void encode_like(const buffer *file, const buffer *text, buffer *bytes)
{
    buffer valid = {0}; /* a device's name may be in any encoding */
    if (wide_encoding(file)) {
        append_as_utf8(text, &valid);
        convert("UTF-8", valid.data, valid.size, wide_encoding(file), bytes);
    } else {
        buffer_append(bytes, text->data, text->size);
    }
    bytes->failed |= text->failed || valid.failed;
    buffer_free(&valid);
}

size_t byte_order_mark_bytes(const buffer *text)
{
    return starts_with(text->data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

/* In place, with one byte or none. */
static void replace_all(buffer *text, const char *old, const char *replacement)
{
    char *out = text->data;
    for (const char *in = out; *in;) {
        const bool matches = *in == *old && starts_with(in, old);
        if (!matches || *replacement)
            *out++ = *(matches ? replacement : in);
        in += matches ? strlen(old) : 1;
    }
    *out = '\0';
    text->size = (size_t)(out - text->data);
}

anyblasStatus_t decode_text(const buffer *bytes, buffer *text)
{
    buffer_append(text, "", 0);
    append_as_utf8(bytes, text);
    if (text->failed)
        return FAIL(ANYBLAS_STATUS_ALLOC_FAILED, "out of host memory, or iconv lacks its encoding");
    if (strlen(text->data) < text->size)
        return MALFORMED("it is not text; save it as CSV in UTF-8");
    replace_all(text, "\r\n", "\n");
    replace_all(text, "\r", "\n");
    replace_all(text, NO_BREAK_SPACE, " ");
    replace_all(text, BYTE_ORDER_MARK, "");
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t read_bytes(FILE *file, buffer *bytes)
{
    char chunk[4096];
    for (size_t got = 0; !bytes->failed && (got = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        buffer_append(bytes, chunk, got);
        if (bytes->size > TEXT_FILE_MAX_BYTES)
            return MALFORMED("it is larger than %d MiB", TEXT_FILE_MAX_MIB);
    }
    if (ferror(file))
        return MALFORMED("%s", strerror(errno));
    /* A last half of a code unit is made whole. */
    buffer_append(bytes, "", wide_encoding(bytes) ? bytes->size % 2 : 0);
    return bytes->failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t read_text_file(const char *path, buffer *bytes)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return MALFORMED("%s: %s", path, strerror(errno));
    const anyblasStatus_t status = read_bytes(file, bytes);
    fclose(file);
    return status == ANYBLAS_STATUS_SUCCESS ? status
                                            : FAIL(status, "%s: %s", path, error_message());
}
