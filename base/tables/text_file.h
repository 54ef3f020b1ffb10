/* Text files as editors and spreadsheets save them: UTF-8, UTF-16 with a byte-order mark, or else
 * Latin-1, with any line ends. */
#ifndef BASE_TABLES_TEXT_FILE_H
#define BASE_TABLES_TEXT_FILE_H

#include "base/buffer.h"
#include "base/error.h"

enum { TEXT_FILE_MAX_MIB = 4, TEXT_FILE_MAX_BYTES = TEXT_FILE_MAX_MIB << 20 };

/* Gives the bytes as they are. A failure's message names the file. */
anyblasStatus_t read_text_file(const char *path, buffer *bytes);

/* Gives UTF-8 with "\n" line ends and no byte-order mark, for the caller to free even after a
 * failure. */
anyblasStatus_t decode_text(const buffer *bytes, buffer *text);

/* To edit a file as bytes, with ASCII as itself: UTF-16 becomes UTF-8, its mark included, and any
 * other file stays as it is. Both append, and the second undoes the first. */
void narrow_text(const buffer *file, buffer *text);
void encode_like(const buffer *file, const buffer *text, buffer *bytes);

/* Of such text: 0 if it has no mark. */
size_t byte_order_mark_bytes(const buffer *text);

#endif
