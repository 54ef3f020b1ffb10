/* anyblasMalloc on Vulkan, where small allocations share the driver's. */
#include "base/hash.h"
#include "tests/backends/vulkan/watched_device.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

static void open_watched_handle(void)
{
    open_watched_device();
    REQUIRE(anyblasCreateOnDevice(&handle, dev->info.id));
    REQUIRE(vulkan_reserve_scratch(vulkan));
    allocations = 0;
}

TestSuite(vulkan_memory, .init = open_watched_handle, .fini = close_handle);

static char *take(size_t bytes)
{
    void *pointer = NULL;
    REQUIRE(anyblasMalloc(handle, &pointer, bytes));
    cr_assert_eq((uintptr_t)pointer % 256, 0);
    return pointer;
}

static void give_back(void *pointer)
{
    REQUIRE(anyblasFree(handle, pointer));
}

Test(vulkan_memory, thousands_of_allocations_take_few_of_the_drivers)
{
    enum { COUNT = 20000, STEP = 7919 };
    static char *pointers[COUNT];
    vulkan->context.adapter.core.limits.maxMemoryAllocationCount = RESERVED_BLOCKS + 4;
    for (int i = 0; i < COUNT; i++)
        pointers[i] = take(1 + (size_t)i % KIB);
    for (int i = 0; i < COUNT; i++)
        give_back(pointers[i * STEP % COUNT]);
    cr_expect_eq(live_allocations, RESERVED_BLOCKS + 1, "one empty slab is kept");
    close_handle();
    cr_expect_eq(live_allocations + live_buffers, 0);
}

Test(vulkan_memory, a_loop_that_allocates_and_frees_goes_to_the_driver_once)
{
    for (int i = 0; i < 100; i++)
        give_back(take(KIB));
    cr_expect_eq(allocations, 1);
}

Test(vulkan_memory, freed_neighbours_merge_in_any_order)
{
    static const int orders[][3] = {{0, 1, 2}, {2, 1, 0}, {0, 2, 1}, {1, 0, 2}};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        char *parts[3];
        for (int part = 0; part < 3; part++)
            parts[part] = take(KIB);
        char *fence = take(1);
        for (int part = 0; part < 3; part++)
            give_back(parts[orders[i][part]]);
        char *merged = take(3 * KIB);
        cr_expect_eq(merged, parts[0], "order %d", i);
        give_back(merged);
        give_back(fence);
    }
}

typedef struct {
    char *pointer;
    size_t bytes;
    char fill;
} filled;

enum { LARGEST_FILLED_BYTES = 256 * KIB };

static filled take_and_fill(size_t bytes, char fill)
{
    static char data[LARGEST_FILLED_BYTES];
    const filled taken = {take(bytes), bytes, fill};
    memset(data, fill, bytes);
    REQUIRE(anyblasUpload(handle, taken.pointer, data, bytes));
    return taken;
}

static void check_and_give_back(filled taken)
{
    static char data[LARGEST_FILLED_BYTES];
    REQUIRE(anyblasDownload(handle, data, taken.pointer, taken.bytes));
    cr_assert(data[0] == taken.fill && memcmp(data, data + 1, taken.bytes - 1) == 0,
              "another allocation overwrote this one");
    give_back(taken.pointer);
}

static void expect_no_overlap_after_churn(void)
{
    enum { SLOTS = 101, ROUNDS = 600 };
    filled slots[SLOTS] = {{0}};
    for (size_t i = 0; i < ROUNDS; i++) {
        filled *slot = &slots[hash_bytes(&i, sizeof i) % SLOTS];
        if (slot->pointer)
            check_and_give_back(*slot);
        *slot = take_and_fill(1 + i * 104729 % LARGEST_FILLED_BYTES, (char)(slot - slots));
    }
    cr_expect_leq(live_allocations, RESERVED_BLOCKS + 5, "freed space should be used again");
    for (int i = 0; i < SLOTS; i++)
        if (slots[i].pointer)
            check_and_give_back(slots[i]);
}

Test(vulkan_memory, allocations_never_overlap_mapped_or_staged)
{
    expect_no_overlap_after_churn();
    use_staging();
    expect_no_overlap_after_churn();
}

Test(vulkan_memory, space_is_not_reused_while_queued_work_may_write_it)
{
    anyblasStream_t other = NULL;
    REQUIRE(anyblasStreamCreate(handle, &other));
    const device_address old = new_counters();
    REQUIRE(launch_increment(other, old, old));
    REQUIRE(api->free(dev, old));
    const device_address reused = new_counters();
    cr_assert_eq(reused, old);
    expect_counters(other, reused, 0);
}

Test(vulkan_memory, a_copy_may_not_run_into_the_padding_or_the_neighbour)
{
    char *padded = take(100);
    char *whole = take(256);
    char *last = take(256);
    cr_assert(whole == padded + 256 && last == whole + 256);
    char data[512] = {0};
    EXPECT_INVALID(anyblasUpload(handle, padded, data, 101), "allocation");
    EXPECT_INVALID(anyblasDownload(handle, data, padded + 100, 1), "allocation");
    EXPECT_INVALID(anyblasUpload(handle, whole, data, 257), "allocation");
    EXPECT_INVALID(anyblasDownload(handle, data, whole + 255, 2), "allocation");
    give_back(whole);
    EXPECT_INVALID(anyblasUpload(handle, whole, data, 1), "allocation");
    EXPECT_INVALID(anyblasFree(handle, whole), "allocation");
}

Test(vulkan_memory, a_large_request_has_its_own_allocation_until_it_is_freed)
{
    char *large = take(LARGEST_SHARED_BYTES + 1);
    take(1);
    cr_expect_eq(live_allocations, RESERVED_BLOCKS + 2);
    give_back(large);
    cr_expect_eq(live_allocations, RESERVED_BLOCKS + 1);
}

Test(vulkan_memory, an_empty_slab_gives_way_to_a_request_that_needs_its_place)
{
    void *pointer = NULL;
    vulkan->context.adapter.core.limits.maxMemoryAllocationCount = RESERVED_BLOCKS + 1;
    char *small = take(1);
    EXPECT_REFUSAL(anyblasMalloc(handle, &pointer, LARGEST_SHARED_BYTES + 1),
                   ANYBLAS_STATUS_ALLOC_FAILED, "many");
    give_back(small);
    take(LARGEST_SHARED_BYTES + 1);
}

Test(vulkan_memory, a_request_past_the_devices_largest_allocation_is_told_the_limit)
{
    void *pointer = NULL;
    device_address address = 0;
    EXPECT_REFUSAL(api->allocate(dev, SIZE_MAX, &address), ANYBLAS_STATUS_ALLOC_FAILED, "bytes");
    vulkan->context.adapter.core_1_1.maxMemoryAllocationSize = 32 * MIB + BLOCK_ALIGNMENT;
    EXPECT_REFUSAL(anyblasMalloc(handle, &pointer, 32 * MIB + 1), ANYBLAS_STATUS_ALLOC_FAILED,
                   "33554432");
    cr_expect_eq(allocations, 0);
    take(32 * MIB);
}

Test(vulkan_memory, with_all_memory_taken_a_call_still_has_its_least_scratch_and_its_arguments)
{
    close_handle();
    use_long_arguments();
    const device_address counters = new_counters();
    vulkan->context.adapter.core.limits.maxMemoryAllocationCount = vulkan->allocator.block_count;
    REQUIRE(launch_through_scratch(NULL, counters, 16 * KIB));
    expect_counters(NULL, counters, 2);
}
