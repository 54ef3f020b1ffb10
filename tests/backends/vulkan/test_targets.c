/* What is decided without a device: targets and caps from a driver's properties, and shader text.
 */
#include "backends/vulkan/device/adapter.h"
#include "backends/vulkan/device/matrices.h"
#include "backends/vulkan/shader/compiler.h"
#include "backends/vulkan/shader/float_controls.h"
#include "backends/vulkan/shader/spirv.h"
#include "ptx/emit/glsl/printer.h"
#include "ptx/ir/builder.h"
#include "tests/support/fixture.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    AMD = 0x1002,
    APPLE = 0x106b,
    ARM = 0x13b5,
    INTEL = 0x8086,
    MESA = 0x10005,
    NVIDIA = 0x10de
};

#define DISCRETE VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
#define INTEGRATED VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU

Test(vulkan_targets, follow_the_vendor_and_its_generation)
{
    static const struct {
        const char *target;
        uint32_t vendor;
        VkPhysicalDeviceType type;
        uint32_t least_subgroup;
        bool has_mixed_dot;
    } rows[] = {
        {"amd-gcn", AMD, DISCRETE, 64, false},
        {"amd-gcn", AMD, INTEGRATED, 0, false},
        {"amd-rdna2", AMD, DISCRETE, 32, false},
        {"amd-rdna3", AMD, DISCRETE, 32, true},
        {"intel-xe", INTEL, INTEGRATED, 8, true},
        {"intel-arc", INTEL, DISCRETE, 8, true},
        {"apple-m", APPLE, INTEGRATED, 0, false},
        {"intel-xe2", INTEL, INTEGRATED, 16, true},
        {"nvidia-vulkan", NVIDIA, DISCRETE, 32, true},
        {"vulkan-gpu", ARM, INTEGRATED, 16, true},
        {"vulkan-cpu", MESA, VK_PHYSICAL_DEVICE_TYPE_CPU, 8, false},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const vulkan_adapter adapter = {
            .core = {.vendorID = rows[i].vendor, .deviceType = rows[i].type},
            .core_1_3.minSubgroupSize = rows[i].least_subgroup,
            .core_1_3.integerDotProduct4x8BitPackedMixedSignednessAccelerated =
                rows[i].has_mixed_dot,
        };
        anyblasDeviceInfo_t info;
        device_caps caps;
        vulkan_adapter_info(&adapter, &info);
        REQUIRE(vulkan_adapter_caps(&adapter, &caps));
        cr_expect_str_eq(info.target, rows[i].target);
        cr_expect_str_eq(caps.target, rows[i].target);
    }
}

Test(vulkan_targets, take_the_devices_own_limits)
{
    const vulkan_adapter adapter = {
        .core.limits = {.maxComputeSharedMemorySize = 128 << 10,
                        .maxComputeWorkGroupCount = {UINT32_MAX},
                        .maxComputeWorkGroupInvocations = 512,
                        .maxComputeWorkGroupSize = {256}},
        .compute_units = 132,
    };
    device_caps caps;
    REQUIRE(vulkan_adapter_caps(&adapter, &caps));
    cr_expect_eq(caps.limits.max_shared_bytes, 128 << 10);
    cr_expect_geq(caps.unit_shared_bytes, 128 << 10);
    cr_expect_eq(caps.limits.max_threads, 256);
    cr_expect_eq(caps.max_blocks, UINT32_MAX);
    cr_expect_eq(caps.units, 132);
}

Test(vulkan_targets, have_f64_as_the_device_does)
{
    vulkan_adapter adapter = {.core.vendorID = AMD};
    device_caps caps;
    REQUIRE(vulkan_adapter_caps(&adapter, &caps));
    cr_expect_eq(caps.limits.features, IR_PORTABLE);
    adapter = (vulkan_adapter){.core.vendorID = INTEL, .has_float64 = true};
    REQUIRE(vulkan_adapter_caps(&adapter, &caps));
    cr_expect_eq(caps.limits.features, IR_FLOAT64);
}

static vulkan_adapter with_subgroups(uint32_t vendor, uint32_t least, uint32_t usual)
{
    return (vulkan_adapter){
        .core = {.vendorID = vendor,
                 .deviceType = DISCRETE,
                 .limits = {.maxComputeWorkGroupInvocations = 1024,
                            .maxComputeWorkGroupSize = {1024}}},
        .core_1_1 = {.subgroupSize = usual,
                     .subgroupSupportedOperations = VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
        .core_1_3 = {.minSubgroupSize = least,
                     .maxSubgroupSize = usual,
                     .maxComputeWorkgroupSubgroups = 64},
        .pins_subgroups = true,
    };
}

static ir_limits limits_of(const vulkan_adapter *adapter)
{
    device_caps caps;
    REQUIRE(vulkan_adapter_caps(adapter, &caps));
    cr_expect_eq((caps.limits.features & IR_FULL_SUBGROUPS) != 0, caps.limits.subgroup_lanes > 0);
    return caps.limits;
}

Test(vulkan_targets, pin_the_profiles_subgroups_or_else_the_devices)
{
    vulkan_adapter adapter = with_subgroups(INTEL, 8, 32);
    cr_expect_eq(limits_of(&adapter).subgroup_lanes, 8);
    cr_expect_eq(limits_of(&adapter).max_threads, 8 * 64);
    adapter = with_subgroups(AMD, 32, 64);
    cr_expect_eq(limits_of(&adapter).subgroup_lanes, 32);
    adapter = with_subgroups(ARM, 4, 16);
    cr_expect_eq(limits_of(&adapter).subgroup_lanes, 16);
    adapter.pins_subgroups = false;
    cr_expect_eq(limits_of(&adapter).subgroup_lanes, 0);
    adapter = with_subgroups(ARM, 4, 4);
    adapter.core_1_3.maxComputeWorkgroupSubgroups = 32;
    cr_expect_eq(limits_of(&adapter).max_threads, 1024, "pinning would allow only 128");
    adapter = with_subgroups(MESA, 32, 32);
    adapter.core_1_2.driverID = VK_DRIVER_ID_MESA_LLVMPIPE;
    cr_expect_eq(limits_of(&adapter).subgroup_lanes, 0, "it would run only 16");
}

Test(vulkan_targets, leave_off_matrices_that_are_emulated_or_slow)
{
    vulkan_adapter adapter = with_subgroups(AMD, 32, 64);
    cr_expect_not(vulkan_may_use_matrices(&adapter), "RDNA2");
    adapter.core_1_3.integerDotProduct4x8BitPackedMixedSignednessAccelerated = true;
    cr_expect(vulkan_may_use_matrices(&adapter), "RDNA3");
    adapter.pins_subgroups = false;
    cr_expect_not(vulkan_may_use_matrices(&adapter), "subgroups of any size");
    adapter = with_subgroups(INTEL, 8, 32);
    cr_expect_not(vulkan_may_use_matrices(&adapter), "Alchemist");
    adapter.core.deviceType = INTEGRATED;
    cr_expect_not(vulkan_may_use_matrices(&adapter), "Xe-LP");
    adapter = with_subgroups(INTEL, 16, 32);
    cr_expect(vulkan_may_use_matrices(&adapter), "Xe2");
}

Test(vulkan_targets, keep_the_best_matrix_of_each_type)
{
    static const ir_matrix_shape offered[] = {{IR_F16, 16, 8, 8},   {IR_S8, 64, 64, 32},
                                              {IR_F16, 16, 16, 16}, {IR_F16, 16, 8, 16},
                                              {IR_S8, 16, 16, 32},  {IR_BF16, 12, 16, 16}};
    static const ir_matrix_shape best[IR_MATRIX_SHAPES] = {{IR_F16, 16, 16, 16},
                                                           {IR_S8, 16, 16, 32}};
    ir_matrix_shape chosen[IR_MATRIX_SHAPES] = {{0}};
    for (int i = 0; i < COUNT_OF(offered); i++)
        vulkan_consider_matrix(offered[i], chosen);
    cr_expect_arr_eq(chosen, best, sizeof best);
}

Test(vulkan_targets, the_environment_can_name_another_profile)
{
    const vulkan_adapter adapter = with_subgroups(NVIDIA, 32, 32);
    device_caps caps;
    setenv("ANYBLAS_TARGET", "intel-arc", 1);
    REQUIRE(vulkan_adapter_caps(&adapter, &caps));
    cr_expect_str_eq(caps.target, "intel-arc");
    cr_expect_eq(caps.limits.subgroup_lanes, 32);
    setenv("ANYBLAS_TARGET", "sm_80", 1);
    REQUIRE(vulkan_adapter_caps(&adapter, &caps));
    cr_expect_str_eq(caps.target, "nvidia-vulkan");
    setenv("ANYBLAS_TARGET", "voodoo", 1);
    EXPECT_INVALID(vulkan_adapter_caps(&adapter, &caps), "voodoo");
}

static int64_t loop_limit(VkDriverId driver, const char *version)
{
    vulkan_adapter adapter = {.core_1_2.driverID = driver};
    snprintf(adapter.core_1_2.driverInfo, sizeof adapter.core_1_2.driverInfo, "%s", version);
    device_caps caps;
    REQUIRE(vulkan_adapter_caps(&adapter, &caps));
    return caps.max_loop_trips;
}

Test(vulkan_targets, only_old_lavapipe_limits_loops)
{
    cr_expect_eq(loop_limit(VK_DRIVER_ID_MESA_LLVMPIPE, "Mesa 22.3.6 (LLVM 15.0.6)"), 65535);
    cr_expect_eq(loop_limit(VK_DRIVER_ID_MESA_LLVMPIPE, ""), 65535);
    cr_expect_eq(loop_limit(VK_DRIVER_ID_MESA_LLVMPIPE, "Mesa 25.0.7-2 (LLVM 19.1.7)"), 0);
    cr_expect_eq(loop_limit(VK_DRIVER_ID_MESA_RADV, "Mesa 22.3.6"), 0);
}

/* Two fused operations on a vector, with no guard, loop or shuffle. */
static anyblasStatus_t print_plain_kernel(ir_type type, bool awaits_grid, buffer *source)
{
    ir_builder b;
    ir_begin(&b, &(ir_signature){.name = "plain", .threads = 1, .argument_bytes = 8},
             &(ir_limits){.features = IR_LAUNCH_OVERLAP | IR_FLOAT64, .max_threads = 1});
    if (awaits_grid)
        ir_await_grid(&b);
    const ir_address place = ir_at(ir_argument(&b, IR_U64, 0), 0);
    ir_value x[4];
    ir_load_vector(&b, ir_bool(true), place, type, 16 / ir_type_bytes(type), x);
    const ir_value first = ir_fma(&b, x[0], x[1], x[1]);
    ir_store(&b, ir_bool(true), place, ir_fma(&b, first, first, x[0]));
    ir_kernel kernel;
    REQUIRE(ir_finish(&b, &kernel));
    const anyblasStatus_t status = glsl_print(&kernel, false, source);
    ir_kernel_free(&kernel);
    return status;
}

Test(vulkan_shaders, declare_only_what_they_use)
{
    buffer source = {0};
    REQUIRE(print_plain_kernel(IR_F32, false, &source));
    cr_expect_eq(count_occurrences(source.data, "if ("), 0);
    cr_expect_eq(count_occurrences(source.data, "subgroup"), 0);
    cr_expect_eq(count_occurrences(source.data, "shared"), 0);
    cr_expect_eq(count_occurrences(source.data, "16bit"), 0);
    cr_expect_eq(count_occurrences(source.data, "Double"), 0);
    cr_expect_eq(count_occurrences(source.data, "buffer_reference_align"), 2);
    cr_expect_eq(count_occurrences(source.data, "align = 16) buffer f32x4_at"), 1);
    cr_expect_eq(count_occurrences(source.data, "align = 4) buffer f32x1_at"), 1);
    buffer_free(&source);
}

Test(vulkan_shaders, hold_only_the_portable_core)
{
    buffer source = {0};
    EXPECT_REFUSAL(print_plain_kernel(IR_F32, true, &source), ANYBLAS_STATUS_NOT_SUPPORTED, "GLSL");
    cr_expect_eq(source.size, 0);
}

/* How many instructions of the plain kernel's SPIR-V start with `first` and end with `last`. */
static int count_instructions(ir_type type, VkPhysicalDeviceVulkan12Properties promises,
                              uint32_t first, uint32_t last)
{
    const vulkan_adapter adapter = {.core_1_2 = promises};
    const size_t length = first >> 16;
    buffer source = {0};
    buffer binary = {0};
    REQUIRE(print_plain_kernel(type, false, &source));
    REQUIRE(vulkan_compile(&adapter, &source, &binary));
    const uint32_t *words = (const void *)binary.data;
    int count = 0;
    for (size_t i = 0; i + length <= binary.size / sizeof *words; i++)
        count += words[i] == first && words[i + length - 1] == last;
    buffer_free(&source);
    buffer_free(&binary);
    return count;
}

Test(vulkan_shaders, mark_each_fma_as_one_operation)
{
    const VkPhysicalDeviceVulkan12Properties no_promises = {0};
    enum { DECORATE = 3 << 16 | 71, NO_CONTRACTION = 42 };
    cr_expect_eq(count_instructions(IR_F32, no_promises, DECORATE, NO_CONTRACTION), 2);
    cr_expect_eq(count_instructions(IR_F64, no_promises, DECORATE, NO_CONTRACTION), 2);
}

/* Only the modes that the device promises take a width. */
enum { EXECUTION_MODE = 4 << 16 | 16 };

static int count_modes(ir_type type, bool f32, bool f64, uint32_t width)
{
    const VkPhysicalDeviceVulkan12Properties promises = {
        .shaderSignedZeroInfNanPreserveFloat32 = f32, .shaderSignedZeroInfNanPreserveFloat64 = f64};
    return count_instructions(type, promises, EXECUTION_MODE, width);
}

Test(vulkan_shaders, ask_for_inf_and_nan_where_the_device_can_promise_them)
{
    cr_expect_eq(count_modes(IR_F32, true, false, 32), 1);
    cr_expect_eq(count_modes(IR_F32, false, true, 32), 0);
    cr_expect_eq(count_modes(IR_F64, false, true, 64), 1);
    cr_expect_eq(count_modes(IR_F64, true, false, 64), 0);
    cr_expect_eq(count_modes(IR_F32, true, true, 64), 0);
}

/* Both the device's and the module's widths are ORed together. */
static unsigned keeping_subnormals(VkShaderFloatControlsIndependence independence, unsigned able)
{
    const VkPhysicalDeviceVulkan12Properties promises = {
        .denormBehaviorIndependence = independence,
        .shaderDenormPreserveFloat16 = (able & 16) != 0,
        .shaderDenormPreserveFloat32 = (able & 32) != 0,
        .shaderDenormPreserveFloat64 = (able & 64) != 0};
    unsigned widths = 0;
    for (uint32_t width = 16; width <= 64; width *= 2)
        widths |= count_instructions(IR_F64, promises, EXECUTION_MODE, width) ? width : 0;
    return widths;
}

Test(vulkan_shaders, take_f16_arithmetic_only_where_it_is_promised_to_be_exact)
{
    vulkan_adapter adapter = {
        .has_float16 = true,
        .core_1_2 = {.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
                     .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
                     .shaderSignedZeroInfNanPreserveFloat16 = true,
                     .shaderDenormPreserveFloat16 = true,
                     .shaderRoundingModeRTEFloat16 = true}};
    VkPhysicalDeviceVulkan12Properties *own = &adapter.core_1_2;
    VkBool32 *const promises[] = {&own->shaderSignedZeroInfNanPreserveFloat16,
                                  &own->shaderDenormPreserveFloat16,
                                  &own->shaderRoundingModeRTEFloat16};
    cr_expect(has_exact_f16_pairs(&adapter));
    for (int i = 0; i < COUNT_OF(promises); i++) {
        *promises[i] = false;
        cr_expect_not(has_exact_f16_pairs(&adapter), "without promise %d", i);
        *promises[i] = true;
    }
    own->roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY;
    cr_expect_not(has_exact_f16_pairs(&adapter), "though f64 cannot round with it");
}

Test(vulkan_shaders, ask_for_subnormals_in_the_widths_that_the_device_allows_together)
{
    cr_expect_eq(keeping_subnormals(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL, 16 | 32), 16 | 32);
    cr_expect_eq(keeping_subnormals(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL, 64), 64);
    cr_expect_eq(keeping_subnormals(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY, 32 | 64),
                 32);
    cr_expect_eq(keeping_subnormals(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY, 16 | 64),
                 16 | 64);
    cr_expect_eq(keeping_subnormals(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE, 32 | 64), 0);
    cr_expect_eq(keeping_subnormals(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE, 16 | 32 | 64),
                 16 | 32 | 64);
}
