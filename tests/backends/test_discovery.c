/* Which device is chosen, shown with two mock back ends. */
#include "backends/discovery.h"
#include "base/error.h"
#include "tests/support/fixture.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DISCRETE = ANYBLAS_DEVICE_DISCRETE_GPU,
    INTEGRATED = ANYBLAS_DEVICE_INTEGRATED_GPU,
    CPU = ANYBLAS_DEVICE_CPU,
    TOO_OLD = -1,
};

typedef struct {
    int count; /* negative: there is no driver */
    int kinds[3];
} mock_driver;

static mock_driver cuda, vulkan;
static int current_cuda_device = -1;
static bool vulkan_started;
static int cuda_searches;

static anyblasStatus_t count_in(const mock_driver *driver, int *count)
{
    *count = driver->count;
    return *count < 0 ? FAIL(ANYBLAS_STATUS_NOT_INITIALIZED, "no driver") : ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t describe_in(const mock_driver *driver, int index, anyblasDeviceInfo_t *info)
{
    if (driver->kinds[index] == TOO_OLD)
        return FAIL(ANYBLAS_STATUS_ARCH_MISMATCH, "too old");
    info->kind = (anyblasDeviceKind_t)driver->kinds[index];
    snprintf(info->name, sizeof info->name, "mock device");
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t count_cuda(int *count)
{
    cuda_searches++;
    return count_in(&cuda, count);
}

static anyblasStatus_t count_vulkan(int *count)
{
    vulkan_started = true;
    return count_in(&vulkan, count);
}

static anyblasStatus_t describe_cuda(int index, anyblasDeviceInfo_t *info)
{
    return describe_in(&cuda, index, info);
}

static anyblasStatus_t describe_vulkan(int index, anyblasDeviceInfo_t *info)
{
    return describe_in(&vulkan, index, info);
}

static int current_cuda(void)
{
    return current_cuda_device;
}

static uint64_t cuda_context(void)
{
    return (uint64_t)current_cuda_device;
}

static anyblasStatus_t open_mock(int index, const anyblasDeviceInfo_t *info, device **opened)
{
    static device devices[3];
    static const backend contexts = {.current_context = cuda_context};
    devices[index].backend = &contexts;
    devices[index].info = *info;
    *opened = &devices[index];
    return ANYBLAS_STATUS_SUCCESS;
}

static const backend mock_cuda = {.name = "cuda",
                                  .count_devices = count_cuda,
                                  .describe = describe_cuda,
                                  .current_device = current_cuda,
                                  .open = open_mock};
static const backend mock_vulkan = {.name = "vulkan",
                                    .count_devices = count_vulkan,
                                    .describe = describe_vulkan,
                                    .open = open_mock};
static const backend *const mocks[] = {&mock_cuda, &mock_vulkan, NULL};

static const anyblasDeviceInfo_t *chosen(const char *choice)
{
    device *opened = NULL;
    REQUIRE(open_device(mocks, choice, &opened));
    return &opened->info;
}

Test(discovery, the_discrete_gpu_wins_in_every_order)
{
    static const int orders[][3] = {
        {CPU, INTEGRATED, DISCRETE}, {CPU, DISCRETE, INTEGRATED}, {INTEGRATED, CPU, DISCRETE},
        {INTEGRATED, DISCRETE, CPU}, {DISCRETE, CPU, INTEGRATED}, {DISCRETE, INTEGRATED, CPU},
    };
    for (int i = 0; i < COUNT_OF(orders); i++) {
        vulkan = (mock_driver){3, {orders[i][0], orders[i][1], orders[i][2]}};
        cr_expect_eq(chosen(NULL)->kind, ANYBLAS_DEVICE_DISCRETE_GPU, "order %d", i);
        cr_expect_eq(chosen("vulkan")->kind, ANYBLAS_DEVICE_DISCRETE_GPU, "order %d", i);

        anyblasDeviceInfo_t listed[MAX_DEVICES];
        int count = 0;
        cr_assert(discover_devices(mocks, listed, &count) == ANYBLAS_STATUS_SUCCESS && count == 3);
        cr_expect(listed[0].kind < listed[1].kind && listed[1].kind < listed[2].kind);
        cr_expect_str_eq(listed[0].id, chosen(NULL)->id);
    }
}

Test(discovery, cuda_comes_first_and_then_vulkan_is_not_started)
{
    cuda = vulkan = (mock_driver){1, {DISCRETE}};
    cr_expect_str_eq(chosen(NULL)->id, "cuda:0");
    cr_expect(!vulkan_started);
}

Test(discovery, vulkan_serves_where_cuda_has_no_driver_or_too_old_a_card)
{
    vulkan = (mock_driver){2, {TOO_OLD, INTEGRATED}};
    cuda = (mock_driver){.count = -1};
    cr_expect_str_eq(chosen(NULL)->id, "vulkan:1");
    cuda = (mock_driver){1, {TOO_OLD}};
    cr_expect_str_eq(chosen(NULL)->id, "vulkan:1");
}

Test(discovery, the_device_in_use_is_preferred)
{
    cuda = (mock_driver){3, {DISCRETE, DISCRETE, DISCRETE}};
    cr_expect_str_eq(chosen(NULL)->id, "cuda:0");
    current_cuda_device = 2;
    cr_expect_str_eq(chosen(NULL)->id, "cuda:2");
    cr_expect_str_eq(chosen("cuda:1")->id, "cuda:1");
}

Test(discovery, a_choice_that_cannot_be_met_is_refused_and_not_replaced)
{
    static const char *const malformed[] = {"metal",     "cud",      "cudaa",
                                            ":0",        "vulkan:",  "vulkan:-1",
                                            "vulkan:1x", "vulkan:2", "vulkan:4294967296"};
    device *opened = NULL;
    cuda = (mock_driver){.count = -1};
    vulkan = (mock_driver){2, {DISCRETE, TOO_OLD}};
    for (int i = 0; i < COUNT_OF(malformed); i++)
        EXPECT_INVALID(open_device(mocks, malformed[i], &opened), "device");
    EXPECT_REFUSAL(open_device(mocks, "cuda", &opened), ANYBLAS_STATUS_NOT_INITIALIZED,
                   "no driver");
    EXPECT_REFUSAL(open_device(mocks + 1, "cuda", &opened), ANYBLAS_STATUS_NOT_INITIALIZED,
                   "build");
    EXPECT_REFUSAL(open_device(mocks, "vulkan:1", &opened), ANYBLAS_STATUS_ARCH_MISMATCH,
                   "too old");
    cr_expect_null(opened);
}

Test(discovery, with_no_device_each_back_end_gives_its_reason)
{
    device *opened = NULL;
    cuda = (mock_driver){1, {TOO_OLD}};
    vulkan = (mock_driver){.count = -1};
    EXPECT_REFUSAL(open_device(mocks, NULL, &opened), ANYBLAS_STATUS_NOT_INITIALIZED, "too old");
    cr_expect(strstr(anyblasGetLastError(), "vulkan: no driver"));
}

static int notice_lines(const char *choice)
{
    capture_stderr();
    chosen(choice);
    buffer text = captured_stderr();
    const int lines = count_occurrences(text.data, "\n");
    cr_expect_eq(count_occurrences(text.data, "mock device"), lines);
    buffer_free(&text);
    return lines;
}

Test(discovery, falling_back_to_a_cpu_is_noticed_once)
{
    vulkan = (mock_driver){2, {CPU, INTEGRATED}};
    cr_expect_eq(notice_lines(NULL), 0);
    cr_expect_eq(notice_lines("vulkan:0"), 0, "the user asked for this device");
    vulkan.count = 1;
    cr_expect_eq(notice_lines(NULL), 1);
    cr_expect_eq(notice_lines(NULL), 0);
}

static const char *recalled(const char *choice)
{
    device *opened = NULL;
    setenv("ANYBLAS_DEVICE", choice ? choice : "", 1);
    REQUIRE(recall_usual_device(mocks, &opened));
    return opened->info.id;
}

Test(discovery, a_device_is_recalled_until_the_context_or_the_choice_changes)
{
    cuda = (mock_driver){3, {DISCRETE, DISCRETE, DISCRETE}};
    cr_expect_str_eq(recalled(NULL), "cuda:0");
    cr_expect_str_eq(recalled(NULL), "cuda:0");
    cr_expect_eq(cuda_searches, 1);
    current_cuda_device = 1;
    cr_expect_str_eq(recalled(NULL), "cuda:1");
    cr_expect_str_eq(recalled("cuda:2"), "cuda:2");
    device *opened = NULL;
    setenv("ANYBLAS_DEVICE", "cuda:3", 1);
    EXPECT_INVALID(recall_usual_device(mocks, &opened), "ANYBLAS_DEVICE");
    cr_expect_str_eq(recalled("cuda:2"), "cuda:2");
    cr_expect_eq(cuda_searches, 4);
}
