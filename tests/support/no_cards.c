// Preloaded, it hides the folders in which the kernel lists its cards. FOLDERS names them.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

DIR *opendir(const char *path) {
    static const char *const hidden[] = {FOLDERS};
    for (size_t i = 0; i < sizeof hidden / sizeof *hidden; i++)
        if (strcmp(path, hidden[i]) == 0) return errno = ENOENT, NULL;
    return ((DIR *(*)(const char *))dlsym(RTLD_NEXT, "opendir"))(path);
}
