#include "tests/process/scenario.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ORDER = 32 };

static product inherited;
static anyblasExpression_t expression;
static anyblasDeviceInfo_t device;

static void in_child(void (*body)(void))
{
    const pid_t child = fork();
    INSIST(child >= 0);
    if (child == 0) {
        body();
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    INSIST(waitpid(child, &status, 0) == child && WIFEXITED(status));
    if (WEXITSTATUS(status) != EXIT_SUCCESS)
        _exit(WEXITSTATUS(status));
}

#define REFUSED(call) INSIST(is_refusal((call), ANYBLAS_STATUS_NOT_INITIALIZED, "fork"))

static void be_refused(void)
{
    anyblasHandle_t handle = inherited.handle, fresh = NULL;
    float x = 1;
    void *memory = NULL;
    REFUSED(anyblasCreate(&fresh));
    REFUSED(anyblasGetDeviceCount(&(int){0}));
    REFUSED(anyblasGetDeviceInfo(0, &(anyblasDeviceInfo_t){0}));
    REFUSED(queue_product(&inherited));
    REFUSED(anyblasSscal(handle, 1, &x, inherited.c, 1));
    REFUSED(anyblasTuneGemm(handle, &(anyblasGemmProblem_t){.m = 1, .n = 1, .k = 1}, NULL, NULL));
    REFUSED(anyblasExpressionRun(handle, expression, 0, NULL, inherited.c));
    REFUSED(anyblasExpressionDestroy(expression));
    REFUSED(anyblasSynchronize(handle));
    REFUSED(anyblasMalloc(handle, &memory, 1));
    REFUSED(anyblasDownload(handle, &x, inherited.c, sizeof x));
    REFUSED(anyblasGetVector(1, sizeof x, inherited.c, 1, &x, 1));
    REFUSED(anyblasFree(handle, inherited.c));
    REFUSED(anyblasDestroy(handle));
    /* The exit handler of NVIDIA's own Vulkan driver crashes in a child. */
    if (strcmp(device.backend, "vulkan") == 0 && strstr(device.name, "NVIDIA"))
        _exit(EXIT_SUCCESS);
}

void child_of_a_user_is_refused(void)
{
    inherited = prepare_product(ORDER);
    SUCCEEDS(anyblasGetDevice(inherited.handle, &device));
    SUCCEEDS(anyblasExpressionCreate(inherited.handle, "1.5", 0, NULL, &expression));
    SUCCEEDS(queue_product(&inherited));
    in_child(be_refused);
    check_product(&inherited);
}

static void work(void)
{
    inherited = prepare_product(ORDER);
    SUCCEEDS(multiply(&inherited));
}

void child_of_a_stranger_works(void)
{
    anyblasSelector_t selector = NULL;
    SUCCEEDS(anyblasSelectorCreate(&selector, "sm_90"));
    SUCCEEDS(anyblasSelectorDestroy(selector));
    in_child(work);
}
