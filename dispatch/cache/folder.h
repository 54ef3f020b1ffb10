/* Keeps the disk cache's folder within a size. */
#ifndef DISPATCH_CACHE_FOLDER_H
#define DISPATCH_CACHE_FOLDER_H

#include <stdint.h>

/* An entry is named by 16 hexadecimal digits and this. While it is written, more follows. */
#define CACHE_ENTRY_SUFFIX ".kernel"

/* Removes the oldest entries until the rest fit, and leaves other files alone. It needs no lock:
 * a reader keeps a file that it has open, and a missing entry is compiled again. */
void trim_cache_folder(const char *path, int64_t most_bytes);

#endif
