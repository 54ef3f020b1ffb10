#include "base/tables/cells.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool is_word(const char *text, const char *word)
{
    while (*text && lower(*text) == lower(*word))
        text++, word++;
    return *text == *word;
}

/* Spreadsheets write 64 as "64.0" or "64,00". Three zeros could be a thousand, and are refused. */
static bool is_zero_fraction(const char *text)
{
    return (*text == '.' || *text == ',') &&
           (strcmp(text + 1, "0") == 0 || strcmp(text + 1, "00") == 0);
}

static bool read_integer(const char *text, int64_t *value)
{
    const int sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    const char *const first = text;
    for (*value = 0; *text >= '0' && *text <= '9'; text++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, sign * (*text - '0'), value))
            return false;
    return text > first && (!*text || is_zero_fraction(text));
}

anyblasStatus_t parse_integer(const char *name, const char *text, int64_t least, int64_t most,
                              int64_t *value)
{
    if (!text)
        return MALFORMED("%s is missing", name);
    int64_t read = 0;
    if (!read_integer(text, &read) || read < least || read > most)
        return MALFORMED("%s is '%.40s', but must be a whole number from %" PRId64 " to %" PRId64
                         ", in digits alone",
                         name, text, least, most);
    *value = read;
    return ANYBLAS_STATUS_SUCCESS;
}

/* strtod's decimal point is the locale's, so it gets the digits and a power of ten. */
bool read_real(const char *text, double *value)
{
    static const char digits[] = "0123456789";
    enum { MOST_DIGITS = 40, MOST_POWER = 300 };
    const int sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    const int whole = (int)strspn(text, digits);
    const char *fraction = text + whole + (text[whole] == '.' || text[whole] == ',');
    const int places = (int)strspn(fraction, digits);
    const char *rest = fraction + places;
    int64_t power = 0;
    if ((*rest && (lower(*rest) != 'e' || !read_integer(rest + 1, &power))) ||
        power < -MOST_POWER || power > MOST_POWER || whole + places == 0 ||
        whole + places > MOST_DIGITS)
        return false;
    char plain[2 * MOST_DIGITS];
    (void)snprintf(plain, sizeof plain, "%.*s%.*se%d", whole, text, places, fraction,
                   (int)power - places);
    *value = sign * strtod(plain, NULL);
    return isfinite(*value);
}

static anyblasOperation_t operation_of(char letter, bool is_complex)
{
    if (lower(letter) == 'c' && is_complex)
        return ANYBLAS_OP_C;
    return lower(letter) == 'n' ? ANYBLAS_OP_N : ANYBLAS_OP_T;
}

anyblasStatus_t parse_operations(const char *text, bool is_complex, anyblasOperation_t *transa,
                                 anyblasOperation_t *transb)
{
    if (strlen(text) != 2 || strspn(text, "NTCntc") != 2)
        return MALFORMED("trans is '%.40s', but must be two of the letters N, T and C", text);
    *transa = operation_of(text[0], is_complex);
    *transb = operation_of(text[1], is_complex);
    return ANYBLAS_STATUS_SUCCESS;
}

void append_quoted(buffer *out, const char *text)
{
    buffer_append(out, "\"", 1);
    for (; *text; text++) {
        if (*text == '"')
            buffer_append(out, "\"", 1);
        buffer_append(out, (unsigned char)*text < ' ' ? " " : text, 1);
    }
    buffer_append(out, "\"", 1);
}
