#include "blas/compat/loaded_objects.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static int write_path(struct dl_phdr_info *info, size_t size, void *stream)
{
    (void)size;
    (void)fwrite(info->dlpi_name, 1, strlen(info->dlpi_name) + 1, stream);
    return 0;
}

/* The paths are copied first, because dlopen can deadlock while the loader walks its list. */
bool any_object(bool (*test)(const char *path, void *object))
{
    char *paths = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&paths, &bytes);
    if (!stream)
        return false;
    dl_iterate_phdr(write_path, stream);
    (void)fclose(stream);
    bool found = false;
    for (size_t at = 0; paths && at < bytes && !found; at += strlen(paths + at) + 1) {
        const char *path = paths + at;
        void *object = dlopen(path[0] ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
        if (!object)
            continue;
        found = test(path, object);
        dlclose(object);
    }
    free(paths);
    return found;
}

compat_function *function_in(void *object, const char *name)
{
    const void *address = object ? dlsym(object, name) : NULL;
    compat_function *function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

static int read_loads(struct dl_phdr_info *info, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = info->dlpi_adds;
    return 1;
}

unsigned long long count_loads(void)
{
    unsigned long long loads = 0;
    dl_iterate_phdr(read_loads, &loads);
    return loads;
}

bool any_search_folder(void *object, bool (*test)(const char *folder))
{
    Dl_serinfo sizes;
    Dl_serinfo *list = dlinfo(object, RTLD_DI_SERINFOSIZE, &sizes) ? NULL : malloc(sizes.dls_size);
    if (!list)
        return false;
    list->dls_size = sizes.dls_size;
    list->dls_cnt = sizes.dls_cnt;
    bool found = false;
    const Dl_serpath *folders = list->dls_serpath;
    if (dlinfo(object, RTLD_DI_SERINFO, list) == 0)
        for (unsigned i = 0; i < list->dls_cnt && !found; i++)
            found = test(folders[i].dls_name);
    free(list);
    return found;
}

bool object_needs(void *object, const char *name)
{
    const struct link_map *map = NULL;
    if (dlinfo(object, RTLD_DI_LINKMAP, &map) != 0 || !map->l_ld)
        return false;
    ElfW(Addr) strings = 0;
    for (const ElfW(Dyn) *tag = map->l_ld; tag->d_tag != DT_NULL; tag++)
        strings = tag->d_tag == DT_STRTAB ? tag->d_un.d_ptr : strings;
    if (!strings)
        return false;
    /* The loader relocates this address only where the section is writable. */
    strings += strings < map->l_addr ? map->l_addr : 0;
    for (const ElfW(Dyn) *tag = map->l_ld; tag->d_tag != DT_NULL; tag++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (tag->d_tag == DT_NEEDED && starts_with((const char *)strings + tag->d_un.d_val, name))
            return true;
    return false;
}
