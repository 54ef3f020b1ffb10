#include "blas/compat/later_release.h"

#include "blas/compat/elf_symbols.h"
#include "blas/compat/loaded_objects.h"
#include "blas/compat/nvidia.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* What is learnt of the command's programs. Each folder is empty until it is known. */
typedef struct {
    bool is_linked, imports_unknown;
    char linked_folder[PATH_MAX], python_folder[PATH_MAX];
} findings;

static bool is_program(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

/* Tries each folder of a list such as PATH, and leaves the file's path in `path`. */
static bool search(const char *folders, const char *name, bool (*test)(const char *),
                   char path[PATH_MAX])
{
    while (folders && *folders) {
        const int length = (int)strcspn(folders, ":");
        if (snprintf(path, PATH_MAX, "%.*s/%s", length, folders, name) < PATH_MAX && test(path))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static void copy_folder(char folder[PATH_MAX], const char *path)
{
    if (!folder[0])
        (void)snprintf(folder, PATH_MAX, "%.*s", (int)(file_name(path) - path), path);
}

static void note_object(findings *found, const char *path)
{
    if (starts_with(file_name(path), "libcublas"))
        return;
    found->imports_unknown |= any_cublas_symbol(path, IMPORTED, stand_ins_lack);
}

/* The line is "NAME => PATH (ADDRESS)", or "NAME => not found". */
static void note_library(findings *found, char *line)
{
    const bool is_cublas = strstr(line, NVIDIA_BLAS " =>") || strstr(line, NVIDIA_LT " =>");
    char *path = strstr(line, "=> "), *end = strrchr(line, '(');
    found->is_linked |= is_cublas;
    if (!path || !end)
        return;
    path += strlen("=> ");
    end[-1] = '\0';
    if (is_cublas)
        copy_folder(found->linked_folder, path);
    note_object(found, path);
}

/* Returns what ldd prints, or NULL. */
static FILE *start_ldd(char *program, pid_t *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    char *const words[] = {"ldd", program, NULL};
    const int failure = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = failure ? NULL : fdopen(ends[0], "r");
    if (!output)
        close(ends[0]);
    return output;
}

static void note_libraries(findings *found, char *program)
{
    pid_t child = 0;
    FILE *output = start_ldd(program, &child);
    if (!output)
        return;
    char line[2 * PATH_MAX];
    while (fgets(line, sizeof line, output))
        note_library(found, line);
    (void)fclose(output);
    (void)waitpid(child, NULL, 0);
}

/* Python loads its modules later, and they find cuBLAS among its packages, or in conda's lib. */
static void note_python(findings *found, const char *program)
{
    char pattern[2 * PATH_MAX];
    (void)snprintf(pattern, sizeof pattern,
                   "{%.*s..,%.*s../local,~/.local}/lib{/python*/*-packages/nvidia/*/lib,}/%s",
                   (int)(file_name(program) - program), program,
                   (int)(file_name(program) - program), program, NVIDIA_LT);
    glob_t matches;
    if (glob(pattern, GLOB_BRACE | GLOB_TILDE, NULL, &matches) == 0)
        copy_folder(found->python_folder, matches.gl_pathv[0]);
    globfree(&matches);
}

static void note_word(findings *found, const char *word)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", word);
    if (strchr(word, '/') ? !is_program(path) : !search(getenv("PATH"), word, is_program, path))
        return;
    note_object(found, path);
    note_libraries(found, path);
    note_python(found, path);
}

static bool is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

static const char *folder_of_cublas(findings *found)
{
    const char *chosen = getenv("ANYBLAS_CUBLAS_DIR");
    if (chosen && chosen[0])
        return strcmp(chosen, "none") != 0 ? chosen : NULL;
    char path[PATH_MAX];
    if (search(getenv("LD_LIBRARY_PATH"), NVIDIA_LT, is_readable, path))
        copy_folder(found->linked_folder, path);
    if (!found->linked_folder[0] && found->python_folder[0])
        return found->python_folder;
    const char *const toolkits[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
    for (size_t i = 0; i < sizeof toolkits / sizeof *toolkits; i++)
        if (search(toolkits[i], "lib64/" NVIDIA_LT, is_readable, path))
            copy_folder(found->linked_folder, path);
    return found->linked_folder[0] ? found->linked_folder : NULL;
}

static bool exports_unknown(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX &&
           any_cublas_symbol(path, EXPORTED, stand_ins_lack);
}

/* Any word may be a program, as after mpirun or env. One that is linked to cuBLAS shows what it
 * calls. Any other may load code that calls all there is. */
const char *compat_find_later_release(char *const *command)
{
    static findings found;
    for (; *command; command++)
        note_word(&found, *command);
    const char *folder =
        found.is_linked && !found.imports_unknown ? NULL : folder_of_cublas(&found);
    const bool is_later =
        folder && (exports_unknown(folder, NVIDIA_LT) || exports_unknown(folder, NVIDIA_BLAS));
    return is_later ? folder : NULL;
}
