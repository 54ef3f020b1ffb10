/* anyblas-fit. It holds the library's own cost model, which no public function shows. */
#include "base/whole_file.h"
#include "bench/fit/fit.h"
#include "bench/fit/score.h"
#include "cli/support/command_line.h"
#include "cli/support/failure.h"
#include "dispatch/select/profile_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const help[] = {
    "usage: anyblas-fit make TIMINGS... -o PROFILE [--profile START] [--only PREFIX]\n"
    "       anyblas-fit judge TIMINGS... [--profile P]\n"
    "       anyblas-fit worth TIMINGS... [--profile P]\n"
    "\n"
    "TIMINGS are files of one back end, from 'anyblas-bench heuristics --record'. A profile\n"
    "is for the target of the first. No GPU is needed.\n"
    "Without --profile, the constants are those that are shipped.\n"
    "\n"
    "  make   fit the cost model to four shapes in five, and judge it on the others;\n"
    "         write a profile for ANYBLAS_PROFILE. With --only, just the constants whose\n"
    "         names start so are fitted\n"
    "  judge  say how near the first choice comes to the best\n"
    "  worth  say what is lost if each term is set to 0, the least first\n",
    NULL};

typedef struct {
    timing_set set;
    cost_profile costs;
} inputs;

static inputs read_inputs(words paths, const char *profile_path)
{
    if (paths.count == 0)
        usage_error("expected one or more files of timings");
    target_profile profile;
    require(!profile_path || parsed_well(read_profile(profile_path, &profile)));
    const timing_set set = read_timings(paths.at, paths.count);
    const device_caps *caps = &set.at->caps;
    if (profile_path && strcmp(profile.typical.target, caps->target) != 0)
        notice("%s is for %s, and the timings are of %s", profile_path, profile.typical.target,
               caps->target);
    int timings = 0;
    for (int i = 0; i < set.count; i++)
        timings += set.at[i].count;
    printf("%s: %d shapes, %d timings, %d stale\n\n", caps->target, set.count, timings, set.stale);
    fflush(stdout);
    return (inputs){set, profile_path ? profile.costs : *shipped_costs(caps)};
}

static void print_headings(void)
{
    printf("%-8s %-8s %6s %17s %6s %7s %8s\n", "profile", "part", "shapes", "choice over best",
           "worst", "off by", "untimed");
}

/* Returns the score on the shapes that are held out. */
static score print_scores(const char *title, const cost_profile *costs, const timing_set *set)
{
    score s = {0};
    for (shape_part part = SHAPES_FITTED; part <= SHAPES_HELD_OUT; part++) {
        s = score_profile(costs, set, part);
        if (s.shapes > 0)
            printf("%-8s %-8s %6d %17.4f %6.2f %6.1f%% %8d\n", title,
                   part == SHAPES_FITTED ? "fitted" : "held out", s.shapes, s.choice, s.worst,
                   100 * (s.error - 1), count_untimed_choices(costs, set, part));
    }
    fflush(stdout);
    return s;
}

static void write_profile(const char *path, cost_profile costs, const device_caps *caps)
{
    cost_profile shipped = *shipped_costs(caps);
    buffer text = {0};
    buffer_printf(&text, "name,class,value\ntarget,,%s\n", caps->target);
    for (int i = 0; i < PROFILE_CONSTANTS; i++)
        if (*constant_at(&costs, i) > 0 || *constant_at(&shipped, i) > 0)
            buffer_printf(&text, "%s,%s,%.4g\n", label_constant(i).name,
                          label_constant(i).class_name, *constant_at(&costs, i));
    require((!text.failed && replace_file(path, &text, 0666)) ||
            fail("cannot write %s: %s", path, strerror(errno)));
    buffer_free(&text);
}

static int make_command(words arguments)
{
    const char *start = NULL, *path = NULL, *prefix = "";
    const option options[] = {
        {"--only", .value = &prefix}, {"--profile", .value = &start}, {"-o", .value = &path}, {0}};
    const words paths = parse_options(arguments, options);
    if (!path)
        usage_error("expected -o PROFILE");
    int named = 0;
    for (int i = 0; i < PROFILE_CONSTANTS; i++)
        named += is_fitted(i, prefix);
    if (named == 0)
        usage_error("no constant's name starts with '%.40s'", prefix);
    target_profile written;
    struct stat old;
    /* A slip of the shell must not cost hours of timings. */
    require(stat(path, &old) != 0 || old.st_size == 0 ||
            parsed_well(read_profile(path, &written)) ||
            fail("%s is not a profile, and is left alone", path));
    inputs in = read_inputs(paths, start);
    print_headings();
    const score before = print_scores("start", &in.costs, &in.set);
    write_profile(path, fit_profile(&in.costs, &in.set, prefix), &in.set.at->caps);
    require(parsed_well(read_profile(path, &written)));
    const score after = print_scores("new", &written.costs, &in.set);
    if (after.shapes == 0 || after.choice < before.choice)
        notice("the shapes that are held out do not favour %s; record more", path);
    timing_set_free(&in.set);
    return EXIT_SUCCESS;
}

static int judge_command(words arguments)
{
    const char *profile = NULL;
    const words paths = parse_options(arguments, (option[]){{"--profile", .value = &profile}, {0}});
    inputs in = read_inputs(paths, profile);
    print_headings();
    print_scores(profile ? "given" : "shipped", &in.costs, &in.set);
    timing_set_free(&in.set);
    return EXIT_SUCCESS;
}

typedef struct {
    const char *name;
    int changed;
    score without;
} term_worth;

static int by_worth(const void *one, const void *other)
{
    const term_worth *a = one, *b = other;
    return a->changed != b->changed ? a->changed - b->changed : strcmp(a->name, b->name);
}

static term_worth weigh_term(const char *name, const inputs *in)
{
    cost_profile without = in->costs;
    for (int i = 0; i < PROFILE_CONSTANTS; i++)
        if (strcmp(label_constant(i).name, name) == 0)
            *constant_at(&without, i) = 0;
    return (term_worth){name, count_changed_choices(&in->costs, &without, &in->set),
                        score_profile(&without, &in->set, SHAPES_ALL)};
}

static int worth_command(words arguments)
{
    const char *profile = NULL;
    const words paths = parse_options(arguments, (option[]){{"--profile", .value = &profile}, {0}});
    inputs in = read_inputs(paths, profile);
    term_worth terms[PROFILE_CONSTANTS + 1] = {weigh_term("nothing", &in)};
    int count = 1;
    for (int i = 0; i < PROFILE_CONSTANTS; i++)
        if (label_constant(i).which == COST_TILED || label_constant(i).which == COST_SHARED)
            terms[count++] = weigh_term(label_constant(i).name, &in);
    qsort(terms + 1, (size_t)count - 1, sizeof *terms, by_worth);
    printf("%-22s %15s %17s %6s %7s\n", "without", "choices changed", "choice over best", "worst",
           "off by");
    for (const term_worth *t = terms; t < terms + count; t++)
        printf("%-22s %15d %17.4f %6.2f %6.1f%%\n", t->name, t->changed, t->without.choice,
               t->without.worst, 100 * (t->without.error - 1));
    timing_set_free(&in.set);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static const command commands[] = {
        {"make", make_command}, {"judge", judge_command}, {"worth", worth_command}, {0}};
    return run_program(&(program){"anyblas-fit", help, commands}, argc, argv);
}
