#include "bench/measure/shared_library.h"

#include "cli/support/failure.h"

#include <dlfcn.h>
#include <string.h>

static void *open_first(const char *const *files)
{
    for (int i = 0; files[i]; i++) {
        void *library = dlopen(files[i], RTLD_LAZY | RTLD_LOCAL);
        if (library)
            return library;
        if (i == 0)
            fail("%s", dlerror());
    }
    return NULL;
}

bool load_symbols(const char *const *files, const symbol *symbols)
{
    void *library = open_first(files);
    if (!library)
        return false;
    for (const symbol *s = symbols; s->name; s++) {
        void *address = dlsym(library, s->name);
        if (!address)
            return fail("%s", dlerror());
        memcpy(s->function_pointer, &address, sizeof address);
    }
    return true;
}
