/* Shared libraries, opened at run time and never closed. Failures give NULL and set no message. */
#ifndef BACKENDS_VULKAN_DEVICE_LIBRARY_H
#define BACKENDS_VULKAN_DEVICE_LIBRARY_H

typedef void (*any_function)(void);

void *library_open(const char *name);

/* Looks in the folder of libanyblas.so, then in the running program's. */
void *library_open_nearby(const char *name);

any_function library_find(void *library, const char *name);

#endif
