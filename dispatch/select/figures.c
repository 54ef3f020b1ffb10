#include "dispatch/select/figures.h"

#include "base/numeric.h"
#include "base/tables/cells.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    size_t offset, size;
    int least;
    double scale; /* if not 0, the field is a double, and this makes it a whole number */
} figure;

#define FIELD(member) offsetof(device_caps, member), sizeof(((device_caps *)0)->member)
/* clang-format off */
#define MATRIX(i)                                                 \
    {"matrix" #i "_type", FIELD(limits.matrices[i].element), 0, 0}, \
    {"matrix" #i "_m", FIELD(limits.matrices[i].m), 0, 0},          \
    {"matrix" #i "_n", FIELD(limits.matrices[i].n), 0, 0},          \
    {"matrix" #i "_k", FIELD(limits.matrices[i].k), 0, 0}
/* clang-format on */

/* All that a back end sets from its device, and that a plan or a prediction reads. */
static const figure figures[] = {
    {"units", FIELD(units), 1, 0},
    {"clock_khz", FIELD(clock_ghz), 1, 1e6},
    {"memory_mb_per_s", FIELD(memory_gb_per_s), 1, 1e3},
    {"unit_threads", FIELD(unit_threads), 1, 0},
    {"unit_blocks", FIELD(unit_blocks), 1, 0},
    {"unit_shared_bytes", FIELD(unit_shared_bytes), 1, 0},
    {"unit_fma_lanes", FIELD(unit_fma_lanes), 1, 0},
    {"unit_f64_lanes", FIELD(unit_f64_lanes), 1, 0},
    {"unit_f64_matrix_lanes", FIELD(unit_f64_matrix_lanes), 1, 0},
    {"unit_half_lanes", FIELD(unit_half_lanes), 1, 0},
    {"max_blocks", FIELD(max_blocks), 1, 0},
    {"max_cluster", FIELD(max_cluster), 0, 0},
    {"max_loop_trips", FIELD(max_loop_trips), 0, 0},
    {"max_threads", FIELD(limits.max_threads), 1, 0},
    {"max_shared_bytes", FIELD(limits.max_shared_bytes), 1, 0},
    {"subgroup_lanes", FIELD(limits.subgroup_lanes), 0, 0},
    {"features", FIELD(limits.features), 0, 0},
    MATRIX(0),
    MATRIX(1),
    MATRIX(2),
};

static int64_t get_figure(const device_caps *caps, const figure *f)
{
    const void *field = (const char *)caps + f->offset;
    if (f->scale > 0)
        return llround(*(const double *)field * f->scale);
    return f->size == sizeof(int64_t) ? *(const int64_t *)field : *(const int *)field;
}

static anyblasStatus_t set_figure(device_caps *caps, const figure *f, const char *text)
{
    void *field = (char *)caps + f->offset;
    int64_t value = 0;
    TRY(parse_integer(f->name, text, f->least, f->size == sizeof(int) ? 1 << 20 : UINT32_MAX,
                      &value));
    if (f->scale > 0)
        *(double *)field = (double)value / f->scale;
    else if (f->size == sizeof(int64_t))
        *(int64_t *)field = value;
    else
        *(int *)field = (int)value;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t append_figures(buffer *out, const device_caps *caps)
{
    device_caps typical;
    TRY(caps_for_target(caps->target, &typical));
    buffer_printf(out, "%s", caps->target);
    for (const figure *f = figures; f < figures + COUNT_OF(figures); f++)
        if (get_figure(caps, f) != get_figure(&typical, f))
            buffer_printf(out, " %s=%" PRId64, f->name, get_figure(caps, f));
    return out->failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t parse_figure(const char *word, device_caps *caps)
{
    const size_t length = strcspn(word, "=");
    for (const figure *f = figures; f < figures + COUNT_OF(figures); f++)
        if (word[length] && strlen(f->name) == length && strncmp(word, f->name, length) == 0)
            return set_figure(caps, f, word + length + 1);
    return MALFORMED("'%.40s' is not a device's figure, such as units=108", word);
}

anyblasStatus_t parse_figures(char *text, device_caps *caps)
{
    char *rest = NULL;
    const char *word = strtok_r(text, " ", &rest);
    TRY(caps_for_target(word ? word : "", caps));
    while ((word = strtok_r(NULL, " ", &rest)))
        TRY(parse_figure(word, caps));
    for (int i = 0; i < IR_MATRIX_SHAPES; i++) {
        const ir_matrix_shape *s = &caps->limits.matrices[i];
        if (s->element != IR_VOID && !(is_power_of_two(s->m) && is_power_of_two(s->n) &&
                                       is_power_of_two(s->k) && caps->limits.subgroup_lanes > 0))
            return MALFORMED("matrix%d needs sizes that are powers of two, and subgroup_lanes", i);
    }
    return ANYBLAS_STATUS_SUCCESS;
}
