/* Where a command's shapes come from: a file, a random draw, or the words M N K. */
#ifndef BENCH_SHAPES_SOURCE_H
#define BENCH_SHAPES_SOURCE_H

#include "cli/support/shapes_file.h"

/* The options as they were given; NULL if not. */
typedef struct {
    words rest;
    const char *fields[FIELD_COUNT]; /* they describe shapes, or filter a file */
    const char *as, *random, *seed, *multiple;
    bool squares_by_default; /* with no shapes named, they are squares from 64 to 1024 */
} shape_source;

typedef struct {
    shape_list shapes; /* for the caller to free */
    int skipped;       /* rows of types that the library, or the data, lacks */
    char origin[256];  /* for a report */
} chosen_shapes;

/* At least one shape, or the program ends with the reason. */
chosen_shapes choose_shapes(const shape_source *source, data_kind data);

/* A shape of the type and group that the options name. */
shape model_shape(const shape_source *source);

/* The value of an option that parse_count takes, or `fallback` if `text` is NULL. */
int64_t count_option(const char *name, const char *text, int64_t fallback);

#endif
