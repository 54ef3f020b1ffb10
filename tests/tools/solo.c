/* Parts of the suite in one process, for tools that Criterion's child processes defeat. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/files.h"
#include "tests/support/kernels/choice.h"
#include "tests/support/kernels/distinct.h"
#include "tests/support/kernels/sweep.h"
#include "tests/support/memory.h"
#include "tests/support/races.h"
#include "tests/tools/require.h"
#include "tests/tools/solo_routines.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: anyblas-solo kernels [OPTION...] [PART PARTS]  runs kernels on exact-size operands\n"
    "       anyblas-solo routines [OPTION...] [PART PARTS] the same for cases of levels 1 to 3\n"
    "       anyblas-solo races                             runs the tests of threads\n"
    "       anyblas-solo sources                           prints kernels for every target\n"
    "\n" KERNEL_CHOICE_USAGE "  --interpret TARGET   on the interpreter, in place of the device\n"
    "  --light              no shapes with many tiles\n"
    "  --guarded            NaNs around the operands, to see stray accesses with no tool\n"
    "  --verbose            print each case before it runs\n"
    "  --list               print the kernels, and run nothing\n";

typedef struct {
    kernel_choice choice;
    const char *interpreted_target;
    bool list;
    sweep_options sweep;
} kernel_options;

static bool take_option(int option, kernel_options *o)
{
    o->list |= option == 'p';
    o->sweep.light |= option == 'l';
    o->sweep.verbose |= option == 'v';
    o->sweep.fenced &= option != 'g';
    if (option == 'i')
        o->interpreted_target = optarg;
    return take_choice_option(option, &o->choice);
}

static bool parse_kernel_options(int argc, char **argv, kernel_options *o)
{
    static const struct option known[] = {{"type", required_argument, NULL, 't'},
                                          {"name", required_argument, NULL, 'n'},
                                          {"interpret", required_argument, NULL, 'i'},
                                          {"full", no_argument, NULL, 'f'},
                                          {"light", no_argument, NULL, 'l'},
                                          {"guarded", no_argument, NULL, 'g'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {"list", no_argument, NULL, 'p'},
                                          {0}};
    *o = (kernel_options){default_choice(), .sweep.fenced = true};
    for (int option = 0; (option = getopt_long(argc, argv, "", known, NULL)) != -1;)
        if (!take_option(option, o))
            return false;
    return take_choice_part(argc - optind, argv + optind, &o->choice);
}

static variant_list choose_kernels(anyblasHandle_t handle, const kernel_choice *choice)
{
    anyblasSelector_t selector = NULL;
    variant_list sample;
    require(anyblasSelectorCreateFromHandle(&selector, handle));
    require(sample_to_depth(selector, depth_of_choice(choice), 0, SAMPLE_ROWS, &sample));
    require(anyblasSelectorDestroy(selector));
    int kept = 0;
    for (int i = 0; i < sample.count; i++)
        if (has_chosen_type(choice, sample.items[i].type) &&
            has_chosen_names(choice, name_of_variant(&sample.items[i]).text))
            sample.items[kept++] = sample.items[i];
    sample.count = kept;
    if (choice->full)
        require(keep_distinct(caps_of(handle), &sample));
    return sample;
}

static anyblasHandle_t open_chosen_device(const kernel_options *o)
{
    const interpreter_options interpreted = {o->interpreted_target, .compute_units = 4};
    anyblasHandle_t handle = NULL;
    require(interpreted.target ? interpreter_create_handle(&interpreted, &handle)
                               : anyblasCreate(&handle));
    return handle;
}

static int run_kernels(const kernel_options *o)
{
    anyblasHandle_t handle = open_chosen_device(o);
    const variant_list kernels = choose_kernels(handle, &o->choice);
    int failures = kernels.count == 0;
    if (kernels.count == 0)
        fputs("no kernel matches\n", stderr);
    for (long i = o->choice.part - 1; i < kernels.count; i += o->choice.parts) {
        printf("%s\n", name_of_variant(&kernels.items[i]).text);
        fflush(stdout);
        if (!o->list)
            failures += sweep_kernel_with(handle, &kernels.items[i], o->sweep);
        require(anyblasSynchronize(handle)); /* after a fault on a GPU, all the rest would fail */
    }
    free(kernels.items);
    require(anyblasDestroy(handle));
    return failures;
}

static int run_routines(const kernel_options *o)
{
    anyblasHandle_t handle = open_chosen_device(o);
    const int failures = run_routine_cases(handle, &o->choice, o->sweep, o->list);
    require(anyblasDestroy(handle));
    return failures;
}

static int run_races(void)
{
    int failures = race_to_start();
    failures += race_on_one_handle();
    failures += race_on_objects();
    failures += race_on_tuning();
    return failures + race_on_eviction();
}

static void print_sources(const char *target, int row)
{
    anyblasSelector_t selector = NULL;
    variant_list sample;
    require(anyblasSelectorCreate(&selector, target));
    require(sample_to_depth(selector, TYPES_TAKE_TURNS, row, 1, &sample));
    for (int i = 0; i < sample.count; i++) {
        buffer source = {0};
        require(
            emit_source(selector, &sample.items[i].problem, &sample.items[i].algorithm, &source));
        printf("// %s, %s\n%s\n", target, name_of_variant(&sample.items[i]).text, source.data);
        buffer_free(&source);
    }
    free(sample.items);
    require(anyblasSelectorDestroy(selector));
}

static int report(int failures)
{
    printf("%d failures\n", failures);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    kernel_options options;
    keep_out_of_user_cache();
    if (strcmp(command, "kernels") == 0 && parse_kernel_options(argc - 1, argv + 1, &options))
        return report(run_kernels(&options));
    if (strcmp(command, "routines") == 0 && parse_kernel_options(argc - 1, argv + 1, &options))
        return report(run_routines(&options));
    if (strcmp(command, "races") == 0 && argc == 2)
        return report(run_races());
    if (strcmp(command, "sources") == 0 && argc == 2) {
        for (int i = 0; anyblasGetTargetName(i); i++)
            print_sources(anyblasGetTargetName(i), i);
        return EXIT_SUCCESS;
    }
    fputs(usage, stderr);
    return 2;
}
