#include "cli/support/json.h"

#include "base/tables/problem_row.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static int depth;
static bool needs_comma;

static void quote(const char *text)
{
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '"' || *c == '\\')
            printf("\\%c", *c);
        else if (*c < ' ')
            printf("\\u%04x", *c);
        else
            putchar(*c);
    }
    putchar('"');
}

static void begin_value(const char *key)
{
    if (needs_comma)
        fputs(key ? ", " : ",", stdout);
    needs_comma = true;
    if (key) {
        quote(key);
        fputs(": ", stdout);
    } else if (depth > 0) {
        printf("\n%*s", depth, "");
    }
}

static void open_bracket(const char *key, char bracket)
{
    begin_value(key);
    putchar(bracket);
    depth++;
    needs_comma = false;
}

static void close_bracket(char bracket)
{
    putchar(bracket);
    needs_comma = --depth > 0;
    if (depth == 0)
        putchar('\n');
}

void json_begin_object(const char *key)
{
    open_bracket(key, '{');
}

void json_end_object(void)
{
    close_bracket('}');
}

void json_begin_array(const char *key)
{
    open_bracket(key, '[');
}

void json_end_array(void)
{
    close_bracket(']');
}

void json_string(const char *key, const char *text)
{
    begin_value(key);
    if (text)
        quote(text);
    else
        fputs("null", stdout);
}

void json_number(const char *key, double value)
{
    begin_value(key);
    if (isfinite(value))
        printf("%.6g", value);
    else
        fputs("null", stdout);
}

void json_integer(const char *key, int64_t value)
{
    begin_value(key);
    printf("%" PRId64, value);
}

void json_boolean(const char *key, bool value)
{
    begin_value(key);
    fputs(value ? "true" : "false", stdout);
}

void json_shape_members(const shape *s)
{
    json_string("group", s->group);
    json_string("type", s->type);
    json_string("trans", shape_trans(s));
    json_integer("m", s->m);
    json_integer("n", s->n);
    json_integer("k", s->k);
    json_integer("batch", s->batch);
}

void json_call_members(const shape *s)
{
    static const char *const keys[GEMM_MATRICES][3] = {{"lda", "stride_a", "align_a"},
                                                       {"ldb", "stride_b", "align_b"},
                                                       {"ldc", "stride_c", "align_c"}};
    const call_details *d = &s->details;
    json_number("beta", s->beta);
    json_boolean("fused", d->fused);
    json_string("activation", name_of_activation(d->activation));
    for (int which = 0; which < GEMM_MATRICES; which++) {
        if (d->of[which].ld)
            json_integer(keys[which][0], d->of[which].ld);
        if (d->of[which].has_stride)
            json_integer(keys[which][1], d->of[which].stride);
        if (d->of[which].alignment)
            json_integer(keys[which][2], d->of[which].alignment);
    }
    json_boolean("pointer_arrays", d->pointer_arrays);
    json_boolean("wide_output", d->wide_output);
    if (d->workspace_bytes)
        json_integer("workspace", d->workspace_bytes);
}
