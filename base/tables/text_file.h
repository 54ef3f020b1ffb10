/* Text files as editors and spreadsheets save them: UTF-8, UTF-16 with a byte-order mark, or else
 * Latin-1, with any line ends. */
#ifndef BASE_TABLES_TEXT_FILE_H
#define BASE_TABLES_TEXT_FILE_H

#include "base/buffer.h"
#include "base/error.h"

enum { TEXT_FILE_MAX_MIB = 4, TEXT_FILE_MAX_BYTES = TEXT_FILE_MAX_MIB << 20 };

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } text_encoding;

/* Gives the bytes as they are. A failure's message names the file. */
anyblasStatus_t read_text_file(const char *path, buffer *bytes);

/* Gives UTF-8 with "\n" line ends and no byte-order mark, for the caller to free even after a
 * failure. */
anyblasStatus_t decode_text(const buffer *bytes, char **text);

text_encoding encoding_of(const buffer *bytes);
size_t byte_order_mark_bytes(const buffer *bytes);

size_t code_unit_bytes(text_encoding encoding);
uint32_t code_unit(text_encoding encoding, const void *bytes);

/* `text` is in UTF-8. */
void append_encoded(buffer *out, text_encoding encoding, const char *text);

#endif
