#include "base/tables/text_file.h"

#include "base/tables/cells.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd };

static bool is_surrogate(uint32_t code)
{
    return code >= 0xd800 && code <= 0xdfff;
}

/* A byte that starts no valid sequence is taken as Latin-1. */
static uint32_t decode_utf8(const unsigned char **cursor)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (*cursor)++;
    const int extra = (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> extra);
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return bytes[0];
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (extra == 0 || code < least[extra] || code > 0x10ffff || is_surrogate(code))
        return bytes[0];
    *cursor += extra;
    return code;
}

text_encoding encoding_of(const buffer *bytes)
{
    if (strncmp(bytes->data, "\xff\xfe", 2) == 0)
        return ENCODING_UTF16_LITTLE;
    return strncmp(bytes->data, "\xfe\xff", 2) == 0 ? ENCODING_UTF16_BIG : ENCODING_BYTES;
}

size_t byte_order_mark_bytes(const buffer *bytes)
{
    if (encoding_of(bytes) != ENCODING_BYTES)
        return 2;
    return strncmp(bytes->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

size_t code_unit_bytes(text_encoding encoding)
{
    return encoding == ENCODING_BYTES ? 1 : 2;
}

uint32_t code_unit(text_encoding encoding, const void *bytes)
{
    const unsigned char *at = bytes;
    const int high = encoding == ENCODING_UTF16_LITTLE;
    return encoding == ENCODING_BYTES ? *at : (uint32_t)at[high] << 8 | at[1 - high];
}

/* Reads one character and moves past it. It looks no further than the NUL that ends a buffer. */
static uint32_t decode(text_encoding encoding, const unsigned char **cursor)
{
    if (encoding == ENCODING_BYTES)
        return decode_utf8(cursor);
    const uint32_t code = code_unit(encoding, *cursor);
    *cursor += 2;
    return is_surrogate(code) ? REPLACEMENT : code;
}

void append_encoded(buffer *out, text_encoding encoding, const char *text)
{
    if (encoding == ENCODING_BYTES) {
        buffer_append(out, text, strlen(text));
        return;
    }
    const int high = encoding == ENCODING_UTF16_LITTLE;
    for (const unsigned char *cursor = (const unsigned char *)text; *cursor;) {
        const uint32_t code = decode_utf8(&cursor);
        const uint32_t unit = code > UINT16_MAX ? REPLACEMENT : code;
        unsigned char bytes[2];
        bytes[high] = (unsigned char)(unit >> 8);
        bytes[1 - high] = (unsigned char)unit;
        buffer_append(out, bytes, sizeof bytes);
    }
}

static char *append_utf8(char *out, uint32_t code)
{
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[extra] | code >> (6 * extra));
    for (int i = extra - 1; i >= 0; i--)
        *out++ = (char)(0x80 | (code >> (6 * i) & 0x3f));
    return out;
}

/* `out` is zeroed, and twice as large as the bytes. */
static anyblasStatus_t normalise(const buffer *bytes, char *out)
{
    enum { NO_BREAK_SPACE = 0xa0 };
    const text_encoding encoding = encoding_of(bytes);
    const unsigned char *cursor = (unsigned char *)bytes->data, *end = cursor + bytes->size;
    for (uint32_t previous = 0; cursor < end;) {
        const uint32_t code = decode(encoding, &cursor);
        if (code == 0)
            return MALFORMED("it is not text; save it as CSV in UTF-8");
        if (code == '\r')
            *out++ = '\n';
        else if (code != BYTE_ORDER_MARK && !(code == '\n' && previous == '\r'))
            out = append_utf8(out, code == NO_BREAK_SPACE ? ' ' : code);
        previous = code;
    }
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
    buffer_append(bytes, "", 0);
    if (!bytes->failed) /* a last half of a code unit is made whole */
        buffer_append(bytes, "", bytes->size % code_unit_bytes(encoding_of(bytes)));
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

anyblasStatus_t decode_text(const buffer *bytes, char **text)
{
    *text = calloc(bytes->size + 1, 2);
    return *text ? normalise(bytes, *text) : FAIL_OUT_OF_MEMORY();
}
