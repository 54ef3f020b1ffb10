/* Text in HTML and SVG. Whatever is formatted here is escaped, so it stays text. */
#ifndef BENCH_REPORT_PICTURE_MARKUP_H
#define BENCH_REPORT_PICTURE_MARKUP_H

#include "cli/support/failure.h"
#include "cli/support/shape.h"

#include <stdarg.h>
#include <stdio.h>

/* Bytes that are not UTF-8, and characters that XML forbids, become U+FFFD. */
PRINTF_LIKE(2) void put_text(FILE *out, const char *format, ...);
__attribute__((format(printf, 2, 0))) void vput_text(FILE *out, const char *format, va_list values);

/* A whole element. `tag` is its name and any attributes, and is not escaped. */
PRINTF_LIKE(3) void put_element(FILE *out, const char *tag, const char *format, ...);

/* Figures for people, with their units; a dash for NaN. The brief ones suit round numbers. */
typedef label figure_name(double value);
figure_name ratio_name, brief_ratio_name, share_name, number_name;
figure_name time_name;      /* of microseconds */
figure_name rate_name;      /* of GFLOP/s */
figure_name bandwidth_name; /* of GB/s */

#endif
