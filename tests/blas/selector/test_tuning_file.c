/* Tuning files: what is loaded, skipped and refused, and what is saved. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/mangle.h"
#include "tests/support/random.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEVICE "\"sm_80, interpreted in 32 lanes\""
#define HEADINGS "version,device,target,m,n,k,algorithm,math,type,workspace\n"
#define HERE "1," DEVICE ",sm_80,"
#define TILE "tiled-96x64x8-w32x32-t8x4-s2"
#define GOOD_ROW HERE "70,60,50," TILE "\n"

static const anyblasGemmProblem_t good = {.m = 70, .n = 60, .k = 50};
static anyblasSelector_t selector;
static file_path folder, path;

static void reopen(void)
{
    if (selector)
        REQUIRE(anyblasSelectorDestroy(selector));
    close_handle();
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
}

static void set_up(void)
{
    do_without_disk_cache();
    folder = scratch_folder();
    path = path_join(folder.text, "tuning.csv");
    reopen();
}

static void tear_down(void)
{
    REQUIRE(anyblasSelectorDestroy(selector));
    close_handle();
}

TestSuite(tuning_file, .init = set_up, .fini = tear_down);

static anyblasTuningCounts_t counts;

static anyblasStatus_t load_text(const char *text)
{
    cr_assert(write_file(path.text, text, strlen(text)));
    return anyblasLoadTuning(handle, path.text, &counts);
}

/* Empty if the problem is not tuned. */
static kernel_name tuned_name(anyblasSelector_t of, const anyblasGemmProblem_t *problem)
{
    anyblasAlgorithm_t first;
    REQUIRE(anyblasSelectorGetHeuristic(of, problem, &first));
    return first.tuned ? name_of(&first) : (kernel_name){""};
}

static bool is_tuned_as(const anyblasGemmProblem_t *problem, const char *name)
{
    return strcmp(tuned_name(selector, problem).text, name) == 0;
}

Test(tuning_file, opens_as_people_save_it)
{
    static const char *const texts[] = {
        HEADINGS GOOD_ROW,
        "\xef\xbb\xbfMy tuning\r\n\r\nALGORITHM;K;Note;N;M;Target;Device;Version;ns\r\n;;;\r\n"
        "Tiled-96X64X8-W32X32-T8X4-S2;50,0;\"a;b\";60;70;SM_80;sm_80, interpreted in 32 lanes;1;"
        "1,2E+06\r\n",
        HEADINGS HERE "70,60,50,tiled-64x64x8-w32x32-t8x4-s2\n# the later row counts\n" GOOD_ROW,
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        reopen();
        REQUIRE(load_text(texts[i]));
        cr_expect(is_tuned_as(&good, TILE), "text %d", i);
    }
}

Test(tuning_file, replaces_an_answer_that_was_already_given)
{
    cr_expect(is_tuned_as(&good, ""));
    REQUIRE(load_text(HEADINGS GOOD_ROW));
    cr_expect(is_tuned_as(&good, TILE));
}

Test(tuning_file, an_unlisted_choice_comes_first_and_runs)
{
    int listed = 0, with_tuned = 0;
    anyblasAlgorithm_t first;
    REQUIRE(anyblasSelectorListAlgorithms(selector, &good, NULL, 0, &listed));
    REQUIRE(load_text(HEADINGS GOOD_ROW));
    REQUIRE(anyblasSelectorListAlgorithms(selector, &good, &first, 1, &with_tuned));
    cr_expect_eq(with_tuned, listed + 1);
    cr_expect(first.tuned && first.blockM == 96 && first.threads == 192);
    buffer source = {0};
    REQUIRE(emit_source(selector, &good, NULL, &source));
    cr_expect(strstr(source.data, "tiled_96x64x8"));
    buffer_free(&source);
    expect_gemm(&(gemm_case){.m = good.m, .n = good.n, .k = good.k, .alpha = 2, .beta = 1});
}

Test(tuning_file, a_choice_is_for_its_own_problem_alone)
{
    static const anyblasGemmProblem_t others[] = {
        {70, 60, 51, .batchCount = 1},
        {70, 60, 50, .batchCount = 2},
        {70, 60, 50, .transb = ANYBLAS_OP_T},
        {70, 60, 50, .type = ANYBLAS_R_16F},
        {70, 60, 50, .lda = 72},
        {70, 60, 50, .workspaceBytes = 1},
        {70, 60, 50, .fused = 1},
        {70, 60, 50, .math = ANYBLAS_PEDANTIC_MATH},
        {70, 60, 50, .math = ANYBLAS_MATH_BATCH_INVARIANT},
    };
    REQUIRE(load_text(HEADINGS GOOD_ROW));
    for (int i = 0; i < COUNT_OF(others); i++)
        cr_expect(is_tuned_as(&others[i], ""), "problem %d", i);
    cr_expect(is_tuned_as(&(anyblasGemmProblem_t){70, 60, 50, .workspaceBytes = 32 << 20}, TILE));
}

static bool is_borrowed(const anyblasGemmProblem_t *problem)
{
    anyblasAlgorithm_t first;
    REQUIRE(anyblasSelectorGetHeuristic(selector, problem, &first));
    return first.borrowed;
}

#define OTHER_TILE "tiled-64x64x8-w32x32-t8x4-s2"
#define WITH_C "version,device,target,m,n,k,algorithm,beta,activation,ldc\n"

Test(tuning_file, a_choice_serves_any_beta_and_c_that_has_none_of_its_own)
{
    const anyblasGemmProblem_t adding = {70, 60, 50, .beta = 2}, odd = {70, 60, 50, .ldc = 71};
    REQUIRE(load_text(HEADINGS GOOD_ROW));
    cr_expect(is_tuned_as(&adding, TILE) && is_borrowed(&adding) && !is_borrowed(&good));
    cr_expect(is_tuned_as(&odd, TILE));
    REQUIRE(load_text(WITH_C HERE "70,60,50," OTHER_TILE ",0.5\n"));
    cr_expect(is_tuned_as(&adding, OTHER_TILE) && !is_borrowed(&adding));
    cr_expect(is_tuned_as(&good, TILE));
}

Test(tuning_file, a_users_own_columns_may_have_a_later_releases_headings)
{
    static const char *const rows[] = {"n/a", ",silu", ",relu", ",,tight", ",,3"};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        char text[256];
        snprintf(text, sizeof text, WITH_C HERE "70,60,50," TILE ",%s\n", rows[i]);
        reopen();
        REQUIRE(load_text(text));
        cr_expect(is_tuned_as(&good, TILE) && !is_borrowed(&good), "%s", rows[i]);
    }
    REQUIRE(load_text(WITH_C HERE "70,60,50," OTHER_TILE ",1,silu\n"));
    cr_expect(is_tuned_as(&good, TILE));
    cr_expect(is_tuned_as(&(anyblasGemmProblem_t){70, 60, 50, .beta = 1}, OTHER_TILE));
}

static bool serves_n(int64_t n, const char *name)
{
    return is_tuned_as(&(anyblasGemmProblem_t){.m = 512, .n = n, .k = 64}, name);
}

Test(tuning_file, a_choice_serves_the_nearest_n_where_the_model_agrees)
{
    cr_expect(serves_n(7, ""));
    REQUIRE(load_text(HEADINGS HERE "512,8,64," TILE "\n"));
    cr_expect(serves_n(7, TILE) && is_borrowed(&(anyblasGemmProblem_t){512, 7, .k = 64}));
    cr_expect(serves_n(3, "") && serves_n(17, ""));
    expect_gemm(&(gemm_case){.m = 512, .n = 7, .k = 64, .alpha = 2, .beta = 1});
    REQUIRE(load_text(HEADINGS HERE "512,6,64," OTHER_TILE "\n"));
    cr_expect(serves_n(7, TILE) && serves_n(5, OTHER_TILE));

    /* With half the columns, other tiles take half the time, and this one all of it. */
    const anyblasGemmProblem_t fewer = {96 * 108, 63, .k = 4096}, half = {96 * 108, 32, .k = 4096};
    REQUIRE(load_text(HEADINGS HERE "10368,64,4096," TILE "\n"));
    cr_expect(is_tuned_as(&fewer, TILE) && is_tuned_as(&half, ""));
}

Test(tuning_file, a_borrowed_choice_is_not_saved)
{
    const char text[] = HEADINGS HERE "512,8,64," TILE "\n";
    REQUIRE(load_text(text));
    for (int64_t n = 1; n < 3000; n++)
        cr_assert(n <= 16 ? n != 7 || serves_n(n, TILE) : serves_n(n, ""));
    cr_expect(serves_n(7, TILE));
    REQUIRE(anyblasSaveTuning(handle, path.text));
    buffer saved = read_file(path.text);
    cr_expect_str_eq(saved.data, text);
    buffer_free(&saved);
}

Test(tuning_file, stale_and_foreign_rows_are_skipped_with_a_line_each)
{
    static const struct {
        const char *row, *cause;
    } skipped[] = {
        {HERE "1,1,1,quantum-8x8x8", ":3: skipped: 'quantum-8x8x8' names no algorithm"},
        {HERE "1,1,2,tiled-512x512x8-w32x32-t8x4", ":4: skipped: the algorithm cannot run"},
        {HERE "64,64,64,mma-64x64x32-w32x32-s3,pedantic,f16", "rules out tensor cores"},
        {HERE "64,64,4096," TILE "-split4,,,1", "the workspace is too small"},
        {HERE "1,1,3," TILE ",sloppy", ":7: skipped: math is 'sloppy'"},
        {HERE "1,1,4," TILE ",,f8", ":8: skipped: there is no type 'f8'"},
        {"1,Aba\033cus,sm_80,1,1,5," TILE, ":9: skipped: it is for another device: Aba cus as"},
        {"1," DEVICE ",sm_75,1,1,6," TILE, ":10: skipped: it is for another device"},
    };
    const file_path log = path_join(folder.text, "log");
    setenv("ANYBLAS_LOG", log.text, 1);
    buffer text = {0};
    buffer_printf(&text, "%s", HEADINGS GOOD_ROW);
    for (int i = 0; i < COUNT_OF(skipped); i++)
        buffer_printf(&text, "%s\n", skipped[i].row);
    REQUIRE(load_text(text.data));
    cr_expect(counts.loaded == 1 && counts.stale == 6 && counts.foreign == 2);
    buffer lines = read_file(log.text);
    cr_expect_eq(count_occurrences(lines.data, "\n"), COUNT_OF(skipped));
    for (int i = 0; i < COUNT_OF(skipped); i++)
        cr_expect(strstr(lines.data, skipped[i].cause), "%s in\n%s", skipped[i].cause, lines.data);
    for (int k = 1; k <= 6; k++)
        cr_expect(is_tuned_as(&(anyblasGemmProblem_t){.m = 1, .n = 1, .k = k}, ""));
    buffer_free(&text);
    buffer_free(&lines);
}

Test(tuning_file, a_refused_file_names_the_line_and_changes_nothing)
{
    static const struct {
        const char *text, *cause;
    } refused[] = {
        {"", "no line has the headings"},
        {"m,n,k\n70,60,50\n", "csv:1: no column is headed 'algorithm'"},
        {HEADINGS GOOD_ROW "2,x,y,z\n", "csv:3: the format's version is 2"},
        {HEADINGS GOOD_ROW "," DEVICE ",sm_80,1,1,1," TILE, "csv:3: version is missing"},
        {HEADINGS GOOD_ROW HERE "1,1,1\n", "csv:3: algorithm is missing"},
        {HEADINGS GOOD_ROW HERE "1,1.5,1," TILE, "csv:3: n is '1.5'"},
        {HEADINGS GOOD_ROW HERE "1,1,1," TILE ",,,32M", "csv:3: workspace is '32M'"},
    };
    for (int i = 0; i < COUNT_OF(refused); i++) {
        EXPECT_INVALID(load_text(refused[i].text), refused[i].cause);
        cr_expect(is_tuned_as(&good, ""));
    }
    EXPECT_INVALID(anyblasLoadTuning(handle, folder.text, NULL), folder.text);
    EXPECT_INVALID(anyblasLoadTuning(handle, path_join(folder.text, "none").text, NULL), "none");
}

Test(tuning_file, the_variable_is_read_by_new_handles_and_selectors)
{
    anyblasSelector_t named = NULL;
    setenv("ANYBLAS_TUNING", path.text, 1);
    EXPECT_INVALID(anyblasSelectorCreate(&named, "sm_80"), "ANYBLAS_TUNING");
    anyblasHandle_t other = NULL;
    EXPECT_INVALID(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &other),
                   "ANYBLAS_TUNING");
    cr_expect(!named && !other);
    REQUIRE(load_text(HEADINGS GOOD_ROW));
    reopen();
    cr_expect(is_tuned_as(&good, TILE));
    for (int matches = 0; matches < 2; matches++) {
        REQUIRE(anyblasSelectorCreate(&named, matches ? "sm_80" : "sm_86"));
        cr_expect_eq(strcmp(tuned_name(named, &good).text, TILE) == 0, matches);
        REQUIRE(anyblasSelectorDestroy(named));
    }
}

static const char every_column[] =
    "m,n,k,batch,type,trans,math,workspace,lda,ldb,stride_a,stride_b,align_a,align_b,"
    "pointer_arrays,wide_output,fused,algorithm,ns,untuned_ns,target,device,version\n"
    "70,60,50,1,f32,NN,default,,,,,,,,,,," TILE ",12,13,sm_80," DEVICE ",1\n"
    "70,60,50,3,bf16,TN,pedantic,4096,51,52,-4000,0,2,4,,1,1," TILE ",0,0,sm_80," DEVICE ",1\n"
    "70,60,50,3,tf32,NT,tf32,1,,,,,,,1,,," TILE ",5000000000,0,sm_80," DEVICE ",1\n"
    "70,60,50,2,c32,CT,fast,,,,,,,,,,,tiled-32x32x8-w16x32-t4x4-s2-split2,1,2,sm_80," DEVICE ",1\n";

static void expect_file_holds(const char *where, const char *text)
{
    buffer saved = read_file(where);
    cr_expect_str_eq(saved.data, text, "%s", saved.data);
    buffer_free(&saved);
}

Test(tuning_file, saving_gives_back_what_was_loaded)
{
    buffer text = {0};
    buffer_printf(&text, "%s", every_column);
    for (int m = 1; m <= 300; m++) /* the table must grow */
        buffer_printf(&text, "%d,9,9,1,f32,NN,default,,,,,,,,,,," TILE ",1,1,sm_80," DEVICE ",1\n",
                      m);
    REQUIRE(load_text(every_column));
    REQUIRE(load_text(text.data));
    cr_expect_eq(counts.loaded, 304);
    const file_path copy = path_join(folder.text, "copy.csv");
    cr_assert(write_file(copy.text, every_column, strcspn(every_column, "\n")));
    REQUIRE(anyblasSaveTuning(handle, copy.text));
    expect_file_holds(copy.text, text.data);
    cr_expect_eq(list_files(folder.text, NULL, 0), 2);
    buffer_free(&text);
}

Test(tuning_file, saving_keeps_links_and_permissions_and_replaces_only_files)
{
    const file_path link = path_join(folder.text, "link"), pipe = path_join(folder.text, "pipe");
    REQUIRE(load_text(every_column));
    cr_assert(write_file(path.text, "", 0));
    cr_assert(!chmod(path.text, 02662) && !symlink(path.text, link.text) &&
              !mkfifo(pipe.text, 0600));
    REQUIRE(anyblasSaveTuning(handle, link.text));
    expect_file_holds(path.text, every_column);
    struct stat after;
    cr_expect(stat(path.text, &after) == 0 && (after.st_mode & 07777) == 02662);
    cr_assert(!unlink(path.text) && !unlink(link.text) && !symlink("tuning.csv", link.text));
    REQUIRE(anyblasSaveTuning(handle, link.text));
    expect_file_holds(path.text, every_column);
    EXPECT_INVALID(anyblasSaveTuning(handle, pipe.text), "regular");
    EXPECT_INVALID(anyblasSaveTuning(handle, path_join(folder.text, "no/file").text), "write");
}

#define OTHER_TILE "tiled-64x64x8-w32x32-t8x4-s2"

static void save_over(const void *bytes, size_t size)
{
    const file_path target = path_join(folder.text, "target.csv");
    cr_assert(write_file(target.text, bytes, size));
    REQUIRE(anyblasSaveTuning(handle, target.text));
}

/* The table gets a choice for the row of ALGORITHM, and one for a new row in a new column. */
#define USERS_FILE(MORE_HEADINGS, ALGORITHM, NEW_ROW)                                             \
    "Caf\xe9's tuning\r\n# a comment\r\nNote;K;N;M;Algorithm;Target;Device;Version" MORE_HEADINGS \
    "\r\n"                                                                                        \
    "theirs;50;60;70;" OTHER_TILE ";sm_90a;Another;1\r\n\r\n"                                     \
    "overruled;50;60;70;" OTHER_TILE ";sm_80;" DEVICE ";1\r\n"                                    \
    " \"a;\"\"b;\" ;50,0;60;70;" ALGORITHM ";SM_80;" DEVICE ";1\r\n"                              \
    "5\" stale;50;60;70;quantum-8x8x8;sm_80;" DEVICE ";1\r\n# the end" NEW_ROW

static const char users_file[] = USERS_FILE("", OTHER_TILE, "");
static const char users_file_saved[] =
    USERS_FILE(";type", TILE, "\r\n;3;2;1;" TILE ";sm_80;" DEVICE ";1;f16\r\n");

/* The encodings are Latin-1 and the two of UTF-16. */
static buffer encoded(const char *text, int encoding)
{
    static const char *const marks[] = {"", "\xff\xfe", "\xfe\xff"};
    buffer bytes = {0};
    buffer_printf(&bytes, "%s", marks[encoding]);
    for (; *text; text++)
        buffer_append(&bytes, (char[]){*text, 0, *text} + (encoding == 2), encoding ? 2 : 1);
    return bytes;
}

Test(tuning_file, saving_changes_only_the_cells_of_its_choices)
{
    REQUIRE(load_text(HEADINGS GOOD_ROW HERE "1,2,3," TILE ",,f16\n"));
    for (int encoding = 0; encoding < 3; encoding++) {
        buffer before = encoded(users_file, encoding), after = encoded(users_file_saved, encoding);
        save_over(before.data, before.size);
        buffer saved = read_file(path_join(folder.text, "target.csv").text);
        cr_expect(saved.size == after.size && !memcmp(saved.data, after.data, after.size),
                  "encoding %d: %s", encoding, saved.data);
        buffer_free(&before);
        buffer_free(&after);
        buffer_free(&saved);
    }
}

Test(tuning_file, a_file_is_saved_whole_under_its_own_name_or_a_new_one)
{
    const file_path copy = path_join(folder.text, "copy.csv");
    REQUIRE(load_text(users_file));
    REQUIRE(anyblasSaveTuning(handle, path.text));
    REQUIRE(anyblasSaveTuning(handle, copy.text));
    expect_file_holds(path.text, users_file);
    expect_file_holds(copy.text, users_file);
}

Test(tuning_file, saving_keeps_what_another_has_saved_since_loading)
{
    REQUIRE(load_text(users_file));
    cr_assert(write_file(path.text, users_file_saved, strlen(users_file_saved)));
    REQUIRE(anyblasSaveTuning(handle, path.text));
    expect_file_holds(path.text, users_file_saved);
}

Test(tuning_file, a_file_of_comments_and_blank_lines_gains_headings)
{
    static const char *const texts[] = {"\n", " ", "# mine", "# mine\r\n\r\n#\r\n"};
    const file_path target = path_join(folder.text, "target.csv");
    REQUIRE(load_text(HEADINGS GOOD_ROW));
    for (int i = 0; i < COUNT_OF(texts); i++) {
        for (int encoding = 0; encoding < 3; encoding++) {
            buffer before = encoded(texts[i], encoding);
            save_over(before.data, before.size);
            buffer saved = read_file(target.text);
            cr_expect(saved.size > before.size && !memcmp(saved.data, before.data, before.size));
            REQUIRE(anyblasLoadTuning(handle, target.text, &counts));
            cr_expect_eq(counts.loaded, 1);
            buffer_free(&before);
            buffer_free(&saved);
        }
    }
}

Test(tuning_file, saving_leaves_alone_a_file_that_it_cannot_read)
{
    static const char *const texts[] = {"a letter", "m,n,k\n1,2,3\n", HEADINGS "2,x,y,z\n"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        cr_assert(write_file(path.text, texts[i], strlen(texts[i])));
        EXPECT_INVALID(anyblasSaveTuning(handle, path.text), "cannot write");
        expect_file_holds(path.text, texts[i]);
    }
    cr_expect_eq(list_files(folder.text, NULL, 0), 1);
}

enum { SAVERS = 6, SAVES = 5 };

static void *save_own_rows(void *own_handle)
{
    for (int i = 0; i < SAVES; i++)
        if (anyblasSaveTuning(own_handle, path.text) != ANYBLAS_STATUS_SUCCESS)
            return own_handle;
    return NULL;
}

Test(tuning_file, handles_that_save_at_once_lose_no_row)
{
    anyblasHandle_t handles[SAVERS];
    pthread_t threads[SAVERS];
    for (int i = 0; i < SAVERS; i++) {
        char text[256];
        snprintf(text, sizeof text, HEADINGS HERE "%d,2,3," TILE, i + 1);
        cr_assert(write_file(path.text, text, strlen(text)));
        REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handles[i]));
        REQUIRE(anyblasLoadTuning(handles[i], path.text, NULL));
    }
    cr_assert_eq(unlink(path.text), 0);
    for (int i = 0; i < SAVERS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, save_own_rows, handles[i]), 0);
    for (int i = 0; i < SAVERS; i++) {
        void *failed = NULL;
        cr_expect(pthread_join(threads[i], &failed) == 0 && !failed);
        REQUIRE(anyblasDestroy(handles[i]));
    }
    REQUIRE(anyblasLoadTuning(handle, path.text, &counts));
    cr_expect(counts.loaded == SAVERS && list_files(folder.text, NULL, 0) == 1);
}

static void expect_saving_keeps_skipped_rows(void)
{
    anyblasTuningCounts_t after;
    REQUIRE(anyblasSaveTuning(handle, path.text));
    REQUIRE(anyblasLoadTuning(handle, path.text, &after));
    cr_expect(after.loaded >= counts.loaded && after.stale == counts.stale &&
              after.foreign == counts.foreign);
}

/* Whatever is loaded from a damaged file must survive saving and loading again. */
Test(tuning_file, damaged_files_are_loaded_or_refused)
{
    const int rounds = testing_in_full() ? 200000 : 1500;
    const file_path copy = path_join(folder.text, "copy.csv");
    int loaded = 0, skipped = 0, refused = 0;
    for (int round = 0; round < rounds; round++) {
        const mangled text = mangle(every_column, test_seed() * 1000003 + (uint64_t)round);
        cr_assert(write_file(path.text, text.bytes, text.size));
        const anyblasStatus_t status = anyblasLoadTuning(handle, path.text, &counts);
        if (status == ANYBLAS_STATUS_SUCCESS) {
            loaded += counts.loaded;
            skipped += counts.stale + counts.foreign;
            if (round < 200)
                expect_saving_keeps_skipped_rows();
        } else {
            refused++;
            cr_assert(status == ANYBLAS_STATUS_INVALID_VALUE &&
                          strstr(anyblasGetLastError(), path.text),
                      "round %d: %s", round, anyblasGetLastError());
        }
    }
    cr_expect(loaded > rounds / 10 && skipped > rounds / 50 && refused > rounds / 10);
    REQUIRE(load_text(every_column));
    REQUIRE(anyblasSaveTuning(handle, copy.text));
    REQUIRE(anyblasLoadTuning(handle, copy.text, &counts));
    cr_expect(counts.loaded > 4 && counts.stale == 0 && counts.foreign == 0);
}
