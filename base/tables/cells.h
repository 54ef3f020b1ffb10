/* The values in a table's cells. Nothing here depends on the C locale. */
#ifndef BASE_TABLES_CELLS_H
#define BASE_TABLES_CELLS_H

#include "base/buffer.h"
#include "base/error.h"

#define MALFORMED(...) FAIL(ANYBLAS_STATUS_INVALID_VALUE, __VA_ARGS__)

/* Whether the two differ at most in the case of ASCII letters. */
bool is_word(const char *text, const char *word);

/* `name` is for the message. A `text` of NULL is refused as missing. */
anyblasStatus_t parse_integer(const char *name, const char *text, int64_t least, int64_t most,
                              int64_t *value);

/* A finite decimal number, with a point or a comma, and maybe an exponent. */
bool read_real(const char *text, double *value);

/* Two of the letters N, T and C. For real types, C is T. */
anyblasStatus_t parse_operations(const char *text, bool is_complex, anyblasOperation_t *transa,
                                 anyblasOperation_t *transb);

/* Appends any text as one quoted cell. */
void append_quoted(buffer *out, const char *text);

#endif
