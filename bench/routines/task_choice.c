#include "bench/routines/task_choice.h"

#include "base/numeric.h"
#include "bench/shapes/source.h"
#include "cli/support/failure.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { VARIANTS = 2 * 2 * 3 * 2 };

static bool is_named(const routine *r, int type, const char *name)
{
    return r->forms[type].name &&
           (strcasecmp(name, r->name) == 0 || strcasecmp(name, r->forms[type].name) == 0);
}

static void check_name(const char *name)
{
    for (const routine *r = routines; r->name; r++)
        for (int type = 0; type < ROUTINE_TYPES; type++)
            if (is_named(r, type, name))
                return;
    usage_error("unknown routine '%s'; 'routines --list' names them all", name);
}

static void check_list(const char *name, const char *list, const char *allowed)
{
    if (list && !list[strspn(list, " ,")])
        usage_error("--%s is empty, and takes %s", name, allowed);
    for (char word[WORD_CAPACITY]; list && next_word(&list, word);)
        if (!lists(allowed, word))
            usage_error("--%s has '%s', but takes only %s", name, word, allowed);
}

static void check_filter(const task_filter *f)
{
    static const char *const letters[OPTIONS] = {"L, R", "L, U", "N, T, C", "N, U"};
    for (int i = 0; i < f->names.count; i++)
        check_name(f->names.at[i]);
    check_list("level", f->levels, "1, 2, 3, host");
    check_list("type", f->types, "f32, f64, c32, c64");
    for (variant_option which = 0; which < OPTIONS; which++)
        check_list(option_names[which], f->letters[which], letters[which]);
}

static bool passes(const task_filter *f, const routine *r, int type)
{
    bool named = f->names.count == 0 && r->forms[type].name;
    for (int i = 0; i < f->names.count; i++)
        named |= is_named(r, type, f->names.at[i]);
    return named && (!f->levels || lists(f->levels, level_name(r->level))) &&
           (!f->types || lists(f->types, routine_type(type)->name));
}

/* Sizes */

/* "N" or "MxN". */
static void parse_size(const char *text, int64_t sizes[2])
{
    const size_t length = strcspn(text, "x");
    char *first = memcpy(allocate(length + 1, 1), text, length);
    sizes[0] = count_option("--size", first, 0);
    sizes[1] = count_option("--size", text[length] ? text + length + 1 : NULL, sizes[0]);
    free(first);
}

static int64_t usual_order(const routine *r)
{
    if (r->level == HOST_LEVEL || is_banded(r))
        return 16384;
    if (is_grouped(r))
        return 2048;
    if (is_batched(r))
        return r->level == 2 ? 256 : 64;
    return r->level == 2 || r->structure == GENERAL ? 8192 : 4096;
}

static task_sizes choose_sizes(const task_filter *f, const routine *r)
{
    const int64_t length = count_option("--length", f->length, 64 << 20);
    const int64_t band = count_option("--band", f->band, 512);
    const int64_t batch = count_option("--batch", f->batch, is_grouped(r) ? 8 : 1024);
    int64_t sizes[2] = {usual_order(r), usual_order(r)};
    if (f->size)
        parse_size(f->size, sizes);
    if (r->level == 1)
        sizes[0] = sizes[1] = length;
    const int64_t m = sizes[0], n = sizes[takes(r, "m")];
    return (task_sizes){m, n, is_banded(r) ? MIN(band, MIN(m, n) - 1) : sizes[1],
                        is_batched(r) ? batch : 1};
}

/* Variants */

/* A real matrix has one transpose, and so has a rank update: T and C both ask for that one. */
static int usable_operation(const task *t, int asked)
{
    if (asked == ANYBLAS_OP_N || (t->type->parts == 2 && !is_rank_k_update(t->routine)))
        return asked;
    return t->routine->structure == HERMITIAN ? ANYBLAS_OP_C : ANYBLAS_OP_T;
}

static bool wants(const task_filter *f, const task *t, variant_option which)
{
    if (!has_option(t->routine, which))
        return t->variant[which] == 0;
    const char *asked = f->letters[which];
    if (!asked && which != OPTION_TRANS)
        return t->variant[which] == 0;
    if (!asked)
        asked = t->routine->structure == GENERAL ? "N,T" : "N";
    for (char word[WORD_CAPACITY]; next_word(&asked, word);) {
        const int value = (int)strcspn(option_letters[which], (char[]){(char)toupper(*word), 0});
        if (t->variant[which] == (which == OPTION_TRANS ? usable_operation(t, value) : value))
            return true;
    }
    return false;
}

static void add_variants(const task_filter *f, task t, task_list *list)
{
    for (int number = 0; number < VARIANTS; number++) {
        bool wanted = true;
        for (int which = OPTIONS - 1, rest = number; which >= 0; which--) {
            const int values = (int)strlen(option_letters[which]);
            t.variant[which] = rest % values;
            rest /= values;
            wanted &= wants(f, &t, (variant_option)which);
        }
        if (wanted && list->at) {
            complete_task(&t);
            list->at[list->count] = t;
        }
        list->count += wanted;
    }
}

/* With no room, it only counts. */
static task_list list_tasks(const task_filter *f, task *room)
{
    task_list list = {room, 0};
    for (const routine *r = routines; r->name; r++)
        for (int type = 0; type < ROUTINE_TYPES; type++)
            if (passes(f, r, type))
                add_variants(
                    f, (task){r, &r->forms[type], routine_type(type), .sizes = choose_sizes(f, r)},
                    &list);
    return list;
}

task_list choose_tasks(const task_filter *filter)
{
    check_filter(filter);
    const int count = list_tasks(filter, NULL).count;
    if (count == 0)
        usage_error("no routine passes all of the filters");
    return list_tasks(filter, allocate((size_t)count, sizeof(task)));
}
