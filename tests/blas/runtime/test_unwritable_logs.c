/* Logs and notices that cannot be written. Each would raise a signal that ends the test. */
#include "base/notice.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static file_path folder;

static void set_up(void)
{
    do_without_disk_cache();
    folder = scratch_folder();
    cr_assert(signal(SIGPIPE, SIG_DFL) != SIG_ERR && signal(SIGXFSZ, SIG_DFL) != SIG_ERR);
}

TestSuite(unwritable_logs, .init = set_up, .fini = close_handle);

static void multiply_with_log(const char *log)
{
    setenv("ANYBLAS_LOG", log, 1);
    if (!handle)
        REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    for (int m = 1; m <= 4; m++)
        expect_gemm(&(gemm_case){.m = m, .n = 2, .k = 2, .alpha = 1});
}

static void multiply_under_limit(const char *log, rlim_t bytes)
{
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max}), 0);
    multiply_with_log(log);
    print_notice("this comes after the limit");
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
}

Test(unwritable_logs, a_text_log_stops_at_the_limit_on_file_size)
{
    const file_path path = path_join(folder.text, "log");
    capture_stderr();
    multiply_under_limit(path.text, 20);
    buffer log = read_file(path.text), errors = captured_stderr();
    cr_expect(log.size == 20 && errors.size == 20);
    buffer_free(&log);
    buffer_free(&errors);
}

Test(unwritable_logs, a_shapes_log_stops_at_a_whole_row)
{
    const file_path path = path_join(folder.text, "log.csv");
    capture_stderr();
    multiply_under_limit(path.text, 220); /* the headings, one row and part of another */
    buffer log = read_file(path.text), errors = captured_stderr();
    cr_expect(count_occurrences(log.data, "\n") == 2 && log.data[log.size - 1] == '\n', "%s",
              log.data);
    buffer_free(&log);
    buffer_free(&errors);
}

Test(unwritable_logs, a_pipe_may_lose_its_reader)
{
    const file_path path = path_join(folder.text, "pipe");
    cr_assert_eq(mkfifo(path.text, 0600), 0);
    const int reader = open(path.text, O_RDONLY | O_NONBLOCK);
    multiply_with_log(path.text);
    char first = 0;
    cr_expect(read(reader, &first, 1) == 1 && first == 'a');
    close(reader);
    multiply_with_log(path.text);
}

Test(unwritable_logs, a_pipe_may_never_have_a_reader)
{
    const file_path path = path_join(folder.text, "pipe");
    cr_assert_eq(mkfifo(path.text, 0600), 0);
    capture_stderr();
    multiply_with_log(path.text);
    buffer errors = captured_stderr();
    cr_expect(strstr(errors.data, "cannot open ANYBLAS_LOG"), "%s", errors.data);
    buffer_free(&errors);
}

Test(unwritable_logs, a_signal_that_was_pending_stays_so)
{
    int ends[2];
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    cr_assert(!pipe(ends) && !close(ends[0]) && !pthread_sigmask(SIG_BLOCK, &signals, NULL));
    for (int is_raised = 0; is_raised < 2; is_raised++) {
        cr_assert(!is_raised || raise(SIGPIPE) == 0);
        cr_expect(!write_all(ends[1], "x", 1));
        cr_expect(!sigpending(&signals) && sigismember(&signals, SIGPIPE) == is_raised);
    }
}
