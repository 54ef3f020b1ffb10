/* Text files as editors and spreadsheets save them. */
#ifndef BENCH_TEXT_FILE_H
#define BENCH_TEXT_FILE_H

enum { TEXT_FILE_MAX_MIB = 4 };

/* Reads UTF-8, UTF-16 with a byte-order mark, or else Latin-1, with any line ends. Returns UTF-8
 * with "\n" line ends and no byte-order mark, for the caller to free; NULL on failure. */
char *read_text_file(const char *path);

#endif
