/* describe_fused, of case.h. */
#include "tests/support/fused/case.h"

#include <inttypes.h>

static void say_if(bool holds, const char *phrase, buffer *out)
{
    if (holds)
        buffer_printf(out, ", %s", phrase);
}

static void say_scale(char side, scale_case scale, buffer *out)
{
    static const char *const kinds[] = {"", "product", "row", "1x128", "128x128"};
    static const char *const orders[] = {"", " along k", " along rows"};
    if (scale.kind != NO_SCALE)
        buffer_printf(out, ", scale%c by %s%s%s", side, kinds[scale.kind],
                      scale.kind >= BY_1X128 ? orders[scale.order] : "",
                      scale.shared ? " shared" : "");
}

static void say_groups(const fused_case *c, buffer *out)
{
    enum { ENDS_SHOWN = 16 };
    static const char *const groupings[] = {"", "along n to", "along k to", "listed"};
    say_if(c->grouping != ANYBLAS_GROUPS_NONE, groupings[c->grouping], out);
    for (int64_t i = 0; c->ends && i < MIN(c->batch, ENDS_SHOWN); i++)
        buffer_printf(out, " %" PRId32, c->ends[i]);
    say_if(c->wide_lists, "64-bit lists", out);
    say_if(c->listed_scalars, "listed scalars", out);
}

void describe_fused(const fused_case *c, buffer *out)
{
    static const char *const placements[] = {"aligned", "tight", "skewed", "backward"};
    const char *plain = count_operands(c->formula) > 0 ? "bias and activation" : "no formula";
    buffer_printf(out, "\"%s\" %s into type %d, %c%c", c->formula->text ? c->formula->text : plain,
                  traits_of(c->type)->name, output_type(c), "NT"[c->transa], "NT"[c->transb]);
    buffer_printf(out, " %" PRId64 "x%" PRId64 "x%" PRId64 " batch %" PRId64, c->m, c->n, c->k,
                  count_products(c));
    buffer_printf(out, ", inputs %s, outputs %s, operands %s", placements[c->inputs],
                  placements[c->outputs], placements[c->operands]);
    buffer_printf(out, ", %s alpha %g beta %g", c->device_scalars ? "device" : "host", alpha_of(c),
                  c->beta);
    say_if(c->pointers, "pointer arrays", out);
    say_if(c->apart, "with D", out);
    say_if(c->random, "random data", out);
    say_if(c->has_nan, "a NaN in A", out);
    say_scale('A', c->scale_a, out);
    say_scale('B', c->scale_b, out);
    say_groups(c, out);
    if (c->workspace)
        buffer_printf(out, ", workspace %zu", c->workspace);
}
