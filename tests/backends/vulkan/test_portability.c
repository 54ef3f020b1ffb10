/* MoltenVK's manifest calls it a portability driver, and the loader hides those unless it is asked
 * for them. Here lavapipe is given such a manifest. */
#include "tests/support/fixture.h"

#include <glob.h>
#include <stdlib.h>

static buffer read_lavapipe_manifest(void)
{
    const char *chosen = getenv("VK_DRIVER_FILES");
    const bool is_lavapipe = chosen && strstr(chosen, "lvp_icd") && !strchr(chosen, ':');
    glob_t found;
    if (glob(is_lavapipe ? chosen : "/usr/share/vulkan/icd.d/lvp_icd*.json", 0, NULL, &found) != 0)
        cr_skip_test("there is no lavapipe");
    const buffer manifest = read_file(found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);
    return manifest;
}

static void use_portability_manifest(void)
{
    buffer usual = read_lavapipe_manifest();
    const char *library = strstr(usual.data, "\"library_path\"");
    cr_assert(library);
    buffer marked = {0};
    buffer_printf(&marked,
                  "{\"file_format_version\": \"1.0.1\", \"ICD\": {\"is_portability_driver\": true, "
                  "\"api_version\": \"1.3.0\", %.*s}}\n",
                  (int)strcspn(library, ",}"), library);
    const file_path path = path_join(scratch_folder().text, "portability_icd.json");
    cr_assert(write_file(path.text, marked.data, marked.size));
    setenv("VK_DRIVER_FILES", path.text, 1);
    setenv("VK_ICD_FILENAMES", path.text, 1);
    buffer_free(&usual);
    buffer_free(&marked);
}

Test(vulkan_portability, a_portability_driver_is_found_and_runs, .fini = close_handle)
{
    use_portability_manifest();
    REQUIRE(anyblasCreateOnDevice(&handle, "vulkan"));
    expect_gemm(&(gemm_case){.m = 16, .n = 16, .k = 16, .alpha = 1});
}
