#include "blas/compat/nvidia.h"

#include "base/notice.h"
#include "blas/compat/elf_symbols.h"
#include "blas/compat/loaded_objects.h"
#include "blas/compat/switches.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char blas_name[] = NVIDIA_BLAS;
static const char lt_name[] = NVIDIA_LT;
static const char stand_in_need[] = "libanyblas_compat";

static char nvidia_folder[PATH_MAX];
static void *_Atomic blas_library, *_Atomic lt_library;

/* NULL too if the file is a stand-in. */
static void *open_nvidias(const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX || access(path, R_OK) != 0)
        return NULL;
    void *library = dlopen(path, RTLD_LAZY);
    if (!library || !object_needs(library, stand_in_need))
        return library;
    dlclose(library);
    return NULL;
}

static bool try_folder(const char *folder)
{
    void *library = open_nvidias(folder, lt_name);
    if (!library)
        return false;
    (void)snprintf(nvidia_folder, sizeof nvidia_folder, "%s", folder);
    lt_library = library;
    return true;
}

static bool try_subfolder(const char *folder, int length, const char *rest)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%.*s/%s", length, folder, rest) < PATH_MAX &&
           try_folder(path);
}

/* A copy that the program has loaded by its path must not be paired with another. */
static bool try_loaded_copy(const char *path, void *object)
{
    const char *name = file_name(path);
    return (starts_with(name, blas_name) || starts_with(name, lt_name)) &&
           !object_needs(object, stand_in_need) && try_subfolder(path, (int)(name - path), ".");
}

static bool is_client(const char *path, void *object)
{
    return (object_needs(object, blas_name) || object_needs(object, lt_name)) &&
           !starts_with(file_name(path), "libcublas");
}

/* This finds the copy that the loader would have chosen. */
static bool try_clients_path(const char *path, void *object)
{
    return is_client(path, object) && any_search_folder(object, try_folder);
}

/* Python's packages keep all of CUDA in one folder, or each library in its own. */
static bool try_beside_cuda(const char *path, void *object)
{
    (void)object;
    const char *name = file_name(path);
    const int length = (int)(name - path);
    return (starts_with(name, "libcu") || starts_with(name, "libnv")) &&
           (try_subfolder(path, length, ".") || try_subfolder(path, length, "../../cublas/lib"));
}

static bool try_programs_path(const char *path, void *object)
{
    return !path[0] && any_search_folder(object, try_folder);
}

static bool try_toolkit(const char *prefix)
{
    return prefix && prefix[0] && try_subfolder(prefix, (int)strlen(prefix), "lib64");
}

static bool try_chosen(const char *folder)
{
    const bool found = try_folder(folder);
    if (!found)
        print_notice("ANYBLAS_CUBLAS_DIR is \"%s\", where NVIDIA's %s cannot be opened", folder,
                     lt_name);
    return found;
}

static bool find_folder(void)
{
    const char *chosen = getenv("ANYBLAS_CUBLAS_DIR");
    if (chosen && chosen[0])
        return strcmp(chosen, "none") != 0 && try_chosen(chosen);
    return any_object(try_loaded_copy) || any_object(try_clients_path) ||
           any_object(try_beside_cuda) || any_object(try_programs_path) ||
           try_toolkit(getenv("CUDA_HOME")) || try_toolkit(getenv("CUDA_PATH")) ||
           try_toolkit("/usr/local/cuda");
}

/* Ours comes first, so that NVIDIA's answers only for what ours lacks, from a later release. */
static void make_global(const char *name)
{
    char path[PATH_MAX + sizeof lt_name];
    (void)snprintf(path, sizeof path, "%s/%s", nvidia_folder, name);
    (void)dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    (void)dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

/* NVIDIA's libcublas gets our libcublasLt, by its name. */
static void open_lt(void)
{
    if (find_folder())
        make_global(lt_name);
}

static void open_blas(void)
{
    blas_library = open_nvidias(nvidia_folder, blas_name);
    make_global(blas_name);
}

bool nvidia_is_found(void)
{
    static pthread_once_t lt_once = PTHREAD_ONCE_INIT;
    pthread_once(&lt_once, open_lt);
    return nvidia_is_open();
}

compat_function *nvidia_function(const char *name)
{
    /* Opening libcublas may call into cuBLASLt, so they cannot share one. */
    static pthread_once_t blas_once = PTHREAD_ONCE_INIT;
    const bool is_lt = starts_with(name, "cublasLt");
    if (nvidia_is_found() && !is_lt)
        pthread_once(&blas_once, open_blas);
    return function_in(is_lt ? lt_library : blas_library, name);
}

bool may_forward(const char *name)
{
    return !is_strict() && nvidia_function(name);
}

bool nvidia_is_open(void)
{
    return lt_library != NULL;
}

static bool may_read_handles(const char *path, void *object)
{
    static const char *const readers[] = {"libcublas.so", "libcublasLt.so", "libcusolver",
                                          "libcudnn",     "libcutensor",    "libnvblas"};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++)
        if (starts_with(file_name(path), readers[i]))
            return !object_needs(object, stand_in_need);
    return false;
}

static atomic_bool lt_objects_escape;

bool stand_ins_lack(const char *name)
{
    void *ours =
        dlopen(starts_with(name, "cublasLt") ? lt_name : blas_name, RTLD_LAZY | RTLD_NOLOAD);
    if (!ours)
        return false;
    const bool lacks = !dlsym(ours, name);
    dlclose(ours);
    return lacks;
}

/* Opening NVIDIA's library is enough for a call that the loader has yet to bind. */
static bool bind_if_unknown(const char *name)
{
    if (stand_ins_lack(name) && nvidia_function(name) && starts_with(name, "cublasLt"))
        lt_objects_escape = true;
    return false;
}

static bool bind_unknown_imports(const char *path, void *object)
{
    return is_client(path, object) &&
           any_cublas_symbol(path[0] ? path : "/proc/self/exe", IMPORTED, bind_if_unknown);
}

/* Each library is read again only once another has been loaded. */
static void bind_later_functions(void)
{
    static atomic_ullong loads_seen;
    const unsigned long long loads = count_loads();
    if (loads != loads_seen)
        any_object(bind_unknown_imports);
    loads_seen = loads;
}

bool nvidia_may_read_handles(void)
{
    bind_later_functions();
    return nvidia_is_open() || any_object(may_read_handles);
}

bool nvidia_may_read_lt_objects(void)
{
    static atomic_bool has_looked;
    if (!has_looked) {
        bind_later_functions();
        has_looked = true;
    }
    return lt_objects_escape;
}
