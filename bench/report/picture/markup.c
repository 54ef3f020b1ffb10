#include "bench/report/picture/markup.h"

#include <iconv.h>
#include <math.h>
#include <string.h>

enum { TEXT_CAPACITY = 1024 };

/* The bytes in the character at `text`, or 0 if it is not one that XML allows. */
static size_t character_length(iconv_t to_code, char *text)
{
    unsigned char bytes[4] = {0};
    char *in = text, *out = (char *)bytes;
    size_t left = strnlen(text, sizeof bytes), room = sizeof bytes;
    iconv(to_code, &in, &left, &out, &room);
    const int code = bytes[1] << 16 | bytes[2] << 8 | bytes[3];
    const bool is_banned =
        (code < ' ' && code != '\n') || code >> 1 == 0xfffe >> 1 || code > 0x10ffff;
    return is_banned ? 0 : (size_t)(in - text);
}

void vput_text(FILE *out, const char *format, va_list values)
{
    char text[TEXT_CAPACITY];
    vsnprintf(text, sizeof text, format, values);
    iconv_t to_code = iconv_open("UCS-4BE", "UTF-8");
    require(to_code != (iconv_t)-1 || fail("iconv cannot read UTF-8"));
    for (char *c = text; *c;) {
        const size_t length = character_length(to_code, c);
        if (length == 0)
            fputs("\xef\xbf\xbd", out);
        else if (strchr("&<>\"'", *c))
            fprintf(out, "&#%d;", *c);
        else
            fwrite(c, 1, length, out);
        c += length ? length : 1;
    }
    iconv_close(to_code);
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
