#include "cli/commands.h"
#include "cli/support/failure.h"

#include <stdio.h>
#include <stdlib.h>

static const char *kind_name(anyblasDeviceKind_t kind)
{
    static const char *const names[] = {[ANYBLAS_DEVICE_DISCRETE_GPU] = "discrete GPU",
                                        [ANYBLAS_DEVICE_INTEGRATED_GPU] = "integrated GPU",
                                        [ANYBLAS_DEVICE_VIRTUAL_GPU] = "virtual GPU",
                                        [ANYBLAS_DEVICE_CPU] = "CPU"};
    return names[kind];
}

static void print_device(int index)
{
    anyblasDeviceInfo_t info;
    require(succeeded(anyblasGetDeviceInfo(index, &info)));
    printf("%-9s %-14s %-13s %6.1f GiB  %s; %s\n", info.id, kind_name(info.kind), info.target,
           (double)info.memoryBytes / (1 << 30), info.name, info.driver);
}

int devices_command(words arguments)
{
    expect_no_words(parse_options(arguments, (const option[]){{0}}));
    int count = 0;
    require(succeeded(anyblasGetDeviceCount(&count)));
    require(count > 0 || fail("there is no usable device: install an NVIDIA driver or a Vulkan "
                              "driver (mesa-vulkan-drivers has one that runs on the CPU)"));
    printf("%-9s %-14s %-13s %10s  %s\n", "id", "kind", "target", "memory", "name; driver");
    for (int i = 0; i < count; i++)
        print_device(i);
    return EXIT_SUCCESS;
}
