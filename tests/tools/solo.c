/* Parts of the suite in one process, for tools that Criterion's child processes defeat. */
#include "files.h"
#include "races.h"
#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: anyblas-solo kernels [PART PARTS]  runs the kernels on exact-size operands\n"
    "       anyblas-solo races                 runs the tests of threads\n"
    "       anyblas-solo sources               prints kernels for every target\n";

static void require(anyblasStatus_t status)
{
    if (status == ANYBLAS_STATUS_SUCCESS)
        return;
    fprintf(stderr, "%s: %s\n", anyblasGetStatusName(status), anyblasGetLastError());
    exit(EXIT_FAILURE);
}

/* Parts are numbered from 1. */
static int run_kernels(long part, long parts)
{
    anyblasHandle_t handle = NULL;
    anyblasSelector_t selector = NULL;
    variant_list sample;
    require(anyblasCreate(&handle));
    require(anyblasSelectorCreateFromHandle(&selector, handle));
    require(sample_variants(selector, 0, SAMPLE_ROWS, &sample));
    int failures = 0;
    for (long i = part - 1; i < sample.count; i += parts) {
        printf("%s\n", name_of_variant(&sample.items[i]).text);
        fflush(stdout);
        failures += sweep_kernel(handle, &sample.items[i], true);
    }
    free(sample.items);
    require(anyblasSelectorDestroy(selector));
    require(anyblasDestroy(handle));
    return failures;
}

static int run_races(void)
{
    int failures = race_to_start();
    failures += race_on_one_handle();
    failures += race_on_objects();
    return failures + race_on_eviction();
}

static void print_sources(const char *target, int row)
{
    anyblasSelector_t selector = NULL;
    variant_list sample;
    require(anyblasSelectorCreate(&selector, target));
    require(sample_variants(selector, row, 1, &sample));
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
    const long part = argc == 4 ? strtol(argv[2], NULL, 10) : 1;
    const long parts = argc == 4 ? strtol(argv[3], NULL, 10) : 1;
    keep_out_of_user_cache();
    if (strcmp(command, "kernels") == 0 && (argc == 2 || argc == 4) && 1 <= part && part <= parts)
        return report(run_kernels(part, parts));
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
