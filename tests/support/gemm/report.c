/* describe_gemm, of run.h. */
#include "tests/support/gemm/run.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void say(gemm_report *out, const char *format, ...)
{
    const size_t used = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + used, sizeof out->text - used, format, arguments);
    va_end(arguments);
}

static void say_routine(gemm_report *out, const gemm_case *c)
{
    static const char *const forms[] = {"", "StridedBatched", "Batched", "Fused"};
    if (case_letter(c))
        say(out, "%cgemm%s", case_letter(c), forms[c->routine]);
    else
        say(out, "Gemm%s%s", forms[c->routine], c->routine == GEMM_FUSED ? "" : "Ex");
    say(out, " %s%s", traits_of(c->type)->name, c->pedantic ? " pedantic" : "");
}

static void say_epilogue(gemm_report *out, const gemm_case *c)
{
    static const char *const activations[] = {"", ", ReLU", ", GELU"};
    const anyblasDataType_t type = traits_of(c->type)->scalar;
    const value_room scalars = case_scalars(c);
    say(out, ", %s", c->device_scalars ? "device" : "host");
    for (int i = 0; i < 2; i++) {
        say(out, " %s %g", i ? "beta" : "alpha", value_read(type, &scalars, i * value_parts(type)));
        if (value_parts(type) == 2)
            say(out, "%+gi", value_read(type, &scalars, 2 * i + 1));
    }
    say(out, "%s%s", c->bias ? ", bias" : "", activations[c->activation]);
}

static void say_arrangement(gemm_report *out, char name, arrangement where)
{
    static const char *const orders[] = {"", " backward", " shared", " uneven", " interleaved"};
    say(out, " %c(offset %d padding %d%s gap %d%s)", name, where.offset, where.padding,
        where.aligned ? " aligned" : "", where.gap, orders[where.order]);
}

static void say_outcome(gemm_report *out, const gemm_outcome *got)
{
    if (got->status != ANYBLAS_STATUS_SUCCESS) {
        say(out, ": %s, %s", anyblasGetStatusName(got->status), anyblasGetLastError());
        return;
    }
    say(out, ": %" PRId64 " wrong, the worst at C[%" PRId64 "](%" PRId64 ", %" PRId64 ")",
        got->wrong_values, got->product, got->row, got->column);
    say(out, ", %.9g for %.9g, error %g against a bound of %g; %zu guard bytes changed", got->value,
        got->expected, got->error, got->error_bound, got->guard_bytes_changed);
}

gemm_report describe_gemm(const gemm_case *c, const gemm_outcome *got)
{
    static const char *const operations[] = {"N", "T", "C"};
    static const char *const data[] = {"random data", "integers", "ones"};
    gemm_report out = {""};
    say_routine(&out, c);
    say(&out, " %s%s %" PRId64 "x%" PRId64 "x%" PRId64 " batch %" PRId64, operations[c->transa],
        operations[c->transb], c->m, c->n, c->k, c->batch);
    say_epilogue(&out, c);
    if (c->workspace)
        say(&out, ", workspace %zu", c->workspace);
    say(&out, ", %s%s,", c->periodic ? "periodic " : "", data[c->data]);
    say_arrangement(&out, 'A', c->a);
    say_arrangement(&out, 'B', c->b);
    say_arrangement(&out, 'C', c->c);
    if (got)
        say_outcome(&out, got);
    return out;
}
