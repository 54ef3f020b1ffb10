/* What the dynamic loader knows of the program and its libraries. An object is a dlopen handle. */
#ifndef BLAS_COMPAT_LOADED_OBJECTS_H
#define BLAS_COMPAT_LOADED_OBJECTS_H

#include "blas/compat/linkage.h"

#include <stdbool.h>
#include <string.h>

/* Each stops at the first that passes the test. The program comes first, with an empty path. */
bool any_object(bool (*test)(const char *path, void *object));
bool any_search_folder(void *object, bool (*test)(const char *folder));

/* NULL if it has none of that name, or is NULL itself. */
compat_function *function_in(void *object, const char *name);

/* How many objects have ever been loaded. */
unsigned long long count_loads(void);

/* Whether it is linked to a library whose name starts so. */
bool object_needs(void *object, const char *name);

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
