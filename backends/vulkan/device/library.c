#define _GNU_SOURCE /* for dladdr */

#include "backends/vulkan/device/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

void *library_open(const char *name)
{
    /* Binding now rejects a library with undefined symbols, which would end the process later. */
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

static void *open_beside(const char *file, const char *name)
{
    const char *last_slash = strrchr(file, '/');
    if (!last_slash)
        return NULL;
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%.*s/%s", (int)(last_slash - file), file, name);
    return length > 0 && length < PATH_MAX ? library_open(path) : NULL;
}

/* POSIX has no way to ask. `path` starts as zeros. */
static bool find_program(char path[PATH_MAX])
{
#ifdef __APPLE__
    uint32_t capacity = PATH_MAX;
    return _NSGetExecutablePath(path, &capacity) == 0;
#else
    return readlink("/proc/self/exe", path, PATH_MAX - 1) > 0;
#endif
}

/* The file that holds this code. The loader may know it by a relative path, which would lead
 * elsewhere once the program has changed its working folder. */
static char own_path[PATH_MAX];

__attribute__((constructor)) static void find_own_path(void)
{
    Dl_info self;
    if (!dladdr(own_path, &self) || !strchr(self.dli_fname, '/') ||
        !realpath(self.dli_fname, own_path))
        own_path[0] = '\0';
}

void *library_open_nearby(const char *name)
{
    void *library = open_beside(own_path, name);
    char program[PATH_MAX] = "";
    if (!library && find_program(program))
        library = open_beside(program, name);
    return library;
}

any_function library_find(void *library, const char *name)
{
    /* ISO C has no cast from an object pointer to a function pointer. */
    const union {
        void *object;
        any_function function;
    } symbol = {.object = dlsym(library, name)};
    return symbol.function;
}
