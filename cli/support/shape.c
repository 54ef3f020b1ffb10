#include "cli/support/shape.h"

#include "base/tables/cells.h"
#include "base/tables/math_name.h"
#include "cli/support/failure.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const shape_field_names[FIELD_COUNT] = {
    [FIELD_M] = "m",         [FIELD_N] = "n",         [FIELD_K] = "k",
    [FIELD_BATCH] = "batch", [FIELD_TRANS] = "trans", [FIELD_TYPE] = "type",
    [FIELD_GROUP] = "group", [FIELD_BETA] = "beta",   [FIELD_GRAM] = "gram"};

bool parse_count(const char *name, const char *text, int64_t *count)
{
    return parsed_well(parse_integer(name, text, 1, INT32_MAX, count));
}

static bool parse_trans(const char *text, shape *parsed)
{
    const gemm_type *type = shape_type(parsed);
    return parsed_well(
        parse_operations(text, type && type->parts == 2, &parsed->transa, &parsed->transb));
}

static bool parse_name(const char *name, const char *text, char *copy, size_t capacity)
{
    if (strlen(text) >= capacity)
        return fail("%s is longer than %zu bytes", name, capacity - 1);
    for (; *text; text++)
        *copy++ = iscntrl((unsigned char)*text) ? ' ' : *text;
    *copy = '\0';
    return true;
}

static bool parse_type(const char *text, shape *parsed)
{
    if (!parse_name("type", text, parsed->type, sizeof parsed->type))
        return false;
    for (char *c = parsed->type; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return true;
}

static bool parse_beta(const char *text, shape *parsed)
{
    char *end = NULL;
    parsed->beta = strtof(text, &end); /* which every floating-point type's beta holds exactly */
    if (end == text || *end || !isfinite(parsed->beta))
        return fail("beta is '%.40s', but must be a number", text);
    return !shape_type(parsed) || type_has_beta(shape_type(parsed), parsed->beta) ||
           fail("beta is '%.40s', but for i8 must be a whole number of up to 127 in size", text);
}

static bool parse_gram(const char *text, shape *parsed)
{
    int64_t is_gram = 0;
    const bool is_number = parsed_well(parse_integer("gram", text, 0, 1, &is_gram));
    parsed->gram = is_gram;
    return is_number;
}

static bool can_share_memory(const shape *s)
{
    return (s->m == s->n && (s->transa == ANYBLAS_OP_N) != (s->transb == ANYBLAS_OP_N)) ||
           fail("gram needs m = n, and one of A and B transposed");
}

static const char *or_default(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

bool parse_shape(const char *const fields[FIELD_COUNT], shape *parsed)
{
    *parsed = (shape){0};
    return parse_count("m", fields[FIELD_M], &parsed->m) &&
           parse_count("n", fields[FIELD_N], &parsed->n) &&
           parse_count("k", fields[FIELD_K], &parsed->k) &&
           parse_count("batch", or_default(fields[FIELD_BATCH], "1"), &parsed->batch) &&
           parse_type(or_default(fields[FIELD_TYPE], "f32"), parsed) &&
           parse_beta(or_default(fields[FIELD_BETA], "0"), parsed) &&
           parse_gram(or_default(fields[FIELD_GRAM], "0"), parsed) &&
           parse_trans(or_default(fields[FIELD_TRANS], parsed->gram ? "NT" : "NN"), parsed) &&
           (!parsed->gram || can_share_memory(parsed)) &&
           parse_name("group", or_default(fields[FIELD_GROUP], "-"), parsed->group,
                      sizeof parsed->group);
}

shape shape_from_words(words sizes, const char *const options[FIELD_COUNT])
{
    if (sizes.count != 3)
        usage_error("expected the three sizes M N K, but got %d", sizes.count);
    const char *fields[FIELD_COUNT];
    memcpy(fields, options, sizeof fields);
    fields[FIELD_M] = sizes.at[0];
    fields[FIELD_N] = sizes.at[1];
    fields[FIELD_K] = sizes.at[2];
    shape parsed;
    if (!parse_shape(fields, &parsed))
        usage_error("%s", last_failure());
    if (!shape_type(&parsed))
        usage_error("type is '%s', but must be " GEMM_TYPE_NAMES, parsed.type);
    return parsed;
}

const gemm_type *shape_type(const shape *s)
{
    return find_gemm_type(s->type);
}

/* The largest power of two, up to an allocation's alignment, that divides every batch offset. */
static int32_t batch_alignment(const shape *s, int64_t elements)
{
    const int64_t stride = elements % 256 * shape_type(s)->bytes;
    int32_t alignment = 256;
    while (s->batch > 1 && stride % alignment != 0)
        alignment /= 2;
    return alignment;
}

anyblasGemmProblem_t shape_problem(const shape *s)
{
    const gemm_type *type = shape_type(s);
    const bool tf32 = type->compute == ANYBLAS_COMPUTE_32F_FAST_TF32;
    return (anyblasGemmProblem_t){.m = s->m,
                                  .n = s->n,
                                  .k = s->k,
                                  .batchCount = s->batch,
                                  .transa = s->transa,
                                  .transb = s->transb,
                                  .type = type->code,
                                  .math = tf32 ? ANYBLAS_TF32_TENSOR_OP_MATH : ANYBLAS_DEFAULT_MATH,
                                  .alignmentA = batch_alignment(s, s->m * s->k),
                                  .alignmentB = batch_alignment(s, s->k * s->n)};
}

/* The tf32 type's compute type outranks every math mode but pedantic. */
anyblasGemmProblem_t shape_problem_in_mode(const shape *s, anyblasMath_t math)
{
    anyblasGemmProblem_t problem = shape_problem(s);
    if (problem.math == ANYBLAS_DEFAULT_MATH || math == ANYBLAS_PEDANTIC_MATH)
        problem.math = math;
    problem.math = (anyblasMath_t)(problem.math | (math & ANYBLAS_MATH_BATCH_INVARIANT));
    return problem;
}

anyblasMath_t require_math(const char *source, const char *name)
{
    anyblasMath_t math = ANYBLAS_DEFAULT_MATH;
    if (!math_named(name, &math))
        usage_error("%s is '%s', but must be " MATH_NAMES, source, name);
    return math;
}

double shape_flops(const shape *s)
{
    const double per_term = shape_type(s)->parts == 2 ? 8 : 2;
    return per_term * (double)s->m * (double)s->n * (double)s->k * (double)s->batch;
}

const char *shape_trans(const shape *s)
{
    static const char *const names[3][3] = {
        {"NN", "NT", "NC"}, {"TN", "TT", "TC"}, {"CN", "CT", "CC"}};
    return names[s->transa][s->transb];
}

__attribute__((format(printf, 2, 3))) static void extend(label *name, const char *format, ...)
{
    const size_t used = strlen(name->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name->text + used, sizeof name->text - used, format, arguments);
    va_end(arguments);
}

label shape_traits(const shape *s)
{
    label traits = {""};
    if (s->beta != 0)
        extend(&traits, " beta %g", s->beta);
    if (s->gram)
        extend(&traits, " gram");
    if (s->data != DATA_UNIFORM)
        extend(&traits, " %s", data_kind_name(s->data));
    return traits;
}

label shape_label(const shape *s)
{
    label name = {""};
    extend(&name, "%s %s %" PRId64 "x%" PRId64 "x%" PRId64, s->type, shape_trans(s), s->m, s->n,
           s->k);
    if (s->batch > 1)
        extend(&name, " batch %" PRId64, s->batch);
    extend(&name, "%s", shape_traits(s).text);
    return name;
}

label algorithm_label(const anyblasAlgorithm_t *algorithm)
{
    label name;
    if (anyblasGetAlgorithmName(algorithm, name.text, sizeof name.text) != ANYBLAS_STATUS_SUCCESS)
        return (label){"invalid"};
    return name;
}

anyblasAlgorithm_t *list_algorithms(lister *list, anyblasSelector_t selector,
                                    const anyblasGemmProblem_t *problem, int *count)
{
    anyblasAlgorithm_t first;
    if (!succeeded(list(selector, problem, &first, 1, count)))
        return NULL;
    anyblasAlgorithm_t *all = allocate((size_t)*count, sizeof *all);
    if (succeeded(list(selector, problem, all, *count, count)))
        return all;
    free(all);
    return NULL;
}
