/* Makes a loadable module of shaderc's static archives, whose own symbols are hidden. It keeps
 * their megabytes and their C++ run time out of libanyblas. */
#include "backends/vulkan/shader/shaderc.h"

#include <string.h>

#define NAMED_FUNCTION(name) {"shaderc_" #name, (any_function)shaderc_##name},

static const struct {
    const char *name;
    any_function function;
} functions[] = {SHADERC_FUNCTIONS(NAMED_FUNCTION)};

any_function anyblas_shaderc_find(const char *name)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    return NULL;
}
