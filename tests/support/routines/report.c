#include "base/buffer.h"
#include "base/numeric.h"
#include "tests/support/random.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"

#include <inttypes.h>
#include <stdio.h>

static void describe_arguments(const routine_case *c, buffer *text)
{
    const routine *r = c->routine;
    const struct {
        const char *name;
        const char *letters; /* of an enum's values */
        int64_t value;
    } fields[] = {{"side", "LR", c->side},
                  {"uplo", "LU", c->uplo},
                  {"trans", "NTC", c->trans},
                  {"transb", "NTC", c->transb},
                  {"diag", "NU", c->diag},
                  {"m", NULL, c->m},
                  {"n", NULL, c->n},
                  {"k", NULL, c->k},
                  {"kl", NULL, c->kl},
                  {"ku", NULL, c->ku},
                  {"batchCount", NULL, c->batch},
                  {"type", NULL, r->type}};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        if (!routine_takes(r, fields[i].name))
            continue;
        if (fields[i].letters)
            buffer_printf(text, " %s=%c", fields[i].name, fields[i].letters[fields[i].value]);
        else
            buffer_printf(text, " %s=%" PRId64, fields[i].name, fields[i].value);
    }
}

static void describe_operand(const routine_case *c, role which, buffer *text)
{
    buffer_printf(text, ", %s", role_name(c->routine, which));
    if (which >= ROLE_ALPHA) {
        const double complex value = which == ROLE_ALPHA ? c->alpha : c->beta;
        buffer_printf(text, "=%g", creal(value));
        if (value_parts(form_of(c, which).type) == 2)
            buffer_printf(text, "%+gi", cimag(value));
        return;
    }
    const arrangement *where = &c->where[which];
    if (which >= ROLE_X)
        buffer_printf(text, " inc=%" PRId64, which == ROLE_X ? c->incx : c->incy);
    else
        buffer_printf(text, " padding=%d%s", where->padding, where->aligned ? " aligned" : "");
    if (where->offset)
        buffer_printf(text, " offset=%d", where->offset);
    if (routine_takes(c->routine, "batchCount"))
        buffer_printf(text, " order=%d gap=%d", where->order, where->gap);
}

static void describe_setting(const routine_case *c, buffer *text)
{
    static const char *const workspaces[] = {"", ", 16 KiB workspace", ", empty workspace"};
    buffer_printf(text, "%s%s%s%s%s", c->device_scalars ? ", device scalars" : "",
                  c->integers ? ", integers" : "", c->null_unread ? ", nulls" : "",
                  c->fenced ? ", fenced" : "", workspaces[c->workspace]);
    if (c->in_place)
        buffer_printf(text, ", C is %s", role_name(c->routine, c->in_place));
    if (c->special != 0)
        buffer_printf(text, ", one %g", c->special);
    if (c->far_step)
        buffer_printf(text, ", steps times %" PRId64, c->far_step);
    buffer_printf(text, ", seed %" PRIu64, test_seed());
}

static void describe_outcome(const routine *r, const routine_outcome *got, buffer *text)
{
    if (got->status != ANYBLAS_STATUS_SUCCESS)
        buffer_printf(text, ": %s, %s", anyblasGetStatusName(got->status), anyblasGetLastError());
    if (got->wrong_values) {
        const cell at = got->first_wrong.at;
        const double complex value = got->first_wrong.value, expected = got->first_wrong.expected;
        buffer_printf(text,
                      ": %" PRId64 " of %" PRId64 " wrong; %s%s[%" PRId64 "](%" PRId64 ", %" PRId64
                      ") is %.17g%+.17gi, not %.17g%+.17gi within %.3g",
                      got->wrong_values, got->judged_values, is_solve(r) ? "the residual at " : "",
                      role_name(r, got->first_wrong.role), at.item, at.row, at.column, creal(value),
                      cimag(value), creal(expected), cimag(expected), got->first_wrong.bound);
    }
    if (got->stray_bytes)
        buffer_printf(text, ": %zu bytes changed that must not, some in or near %s",
                      got->stray_bytes, role_name(r, got->stray_role));
}

routine_report describe_routine(const routine_case *c, const routine_outcome *got)
{
    buffer text = {0};
    buffer_printf(&text, "%s", c->routine->name);
    describe_arguments(c, &text);
    for (role which = ROLE_A; which <= ROLE_BETA; which++)
        if (routine_has_role(c->routine, which))
            describe_operand(c, which, &text);
    describe_setting(c, &text);
    if (got)
        describe_outcome(c->routine, got, &text);
    routine_report report;
    snprintf(report.text, sizeof report.text, "%s", text.data);
    buffer_free(&text);
    return report;
}
