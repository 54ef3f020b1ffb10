#include "bench/report/picture/markup.h"

#include <math.h>
#include <string.h>

enum { TEXT_CAPACITY = 1024 };

/* The bytes in the character at `text`, or 0 if it is not one that XML allows. */
static int character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, ' ', 0x80, 0x800, 0x10000};
    const int length = *text < 0x80   ? 1
                       : *text < 0xc0 ? 0
                       : *text < 0xe0 ? 2
                       : *text < 0xf0 ? 3
                                      : 4;
    uint32_t code = length == 1 ? *text : *text & 0xffU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool is_banned =
        *text >= 0xf8 || code > 0x10ffff || code >> 11 == 0xd800 >> 11 || code >> 1 == 0xfffe >> 1;
    return code == '\n' ? length : code < least[length] || is_banned ? 0 : length;
}

void vput_text(FILE *out, const char *format, va_list values)
{
    char text[TEXT_CAPACITY];
    vsnprintf(text, sizeof text, format, values);
    for (const char *c = text; *c;) {
        const int length = character_length((const unsigned char *)c);
        if (length == 0)
            fputs("\xef\xbf\xbd", out);
        else if (strchr("&<>\"'", *c))
            fprintf(out, "&#%d;", *c);
        else
            fwrite(c, 1, (size_t)length, out);
        c += length ? length : 1;
    }
}

void put_text(FILE *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vput_text(out, format, values);
    va_end(values);
}

void put_element(FILE *out, const char *tag, const char *format, ...)
{
    fprintf(out, "<%s>", tag);
    va_list values;
    va_start(values, format);
    vput_text(out, format, values);
    va_end(values);
    fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static label with_decimals(double value, int decimals, const char *unit)
{
    label name = {"–"};
    if (!isnan(value))
        snprintf(name.text, sizeof name.text, "%.*f%s", decimals, value, unit);
    return name;
}

/* Three digits, in the largest of three units, each a thousand times the last, that fits. */
static label with_unit(double value, const char *const units[3])
{
    int unit = 0;
    for (; unit < 2 && value >= 999.5; unit++)
        value /= 1000;
    label name = {"–"};
    if (!isnan(value))
        snprintf(name.text, sizeof name.text, value < 999.5 ? "%.3g%s" : "%.0f%s", value,
                 units[unit]);
    return name;
}

label ratio_name(double value)
{
    return with_decimals(value, 2, "×");
}

label brief_ratio_name(double value)
{
    return with_unit(value, (const char *[]){"×", "k×", "M×"});
}

label share_name(double value)
{
    return with_decimals(value, 3, "");
}

label number_name(double value)
{
    return with_unit(value, (const char *[]){"", "k", "M"});
}

label time_name(double value)
{
    return with_unit(value, (const char *[]){" µs", " ms", " s"});
}

label rate_name(double value)
{
    return with_unit(value * 1e3, (const char *[]){" MFLOP/s", " GFLOP/s", " TFLOP/s"});
}

label bandwidth_name(double value)
{
    return with_unit(value * 1e3, (const char *[]){" MB/s", " GB/s", " TB/s"});
}
