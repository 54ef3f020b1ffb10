/* The options by which a tool's user chooses among the kernels of a catalogue. */
#ifndef TESTS_SUPPORT_KERNELS_CHOICE_H
#define TESTS_SUPPORT_KERNELS_CHOICE_H

#include "tests/support/kernels/catalogue.h"

#define KERNEL_CHOICE_USAGE                                                                \
    "  --type TYPE          f32, tf32, f16, f16-f32, bf16, bf16-f32, i8, f64, c32, c64,\n" \
    "                       e4m3 or e5m2-f32\n"                                            \
    "  --name TEXT          only kernels whose name holds TEXT; may be repeated\n"         \
    "  --full               every distinct kernel, in place of a sample\n"

enum { MAX_CHOSEN_NAMES = 8 };

typedef struct {
    case_type type; /* CASE_TYPES: any */
    const char *names[MAX_CHOSEN_NAMES];
    int name_count;
    bool full;
    long part, parts; /* numbered from 1 */
} kernel_choice;

kernel_choice default_choice(void);

/* Takes getopt's 't', 'n' or 'f', and ignores the caller's own options. False if it is wrong. */
bool take_choice_option(int option, kernel_choice *choice);

/* Takes the last arguments: none, or PART and PARTS. */
bool take_choice_part(int count, char *const *arguments, kernel_choice *choice);

sample_depth depth_of_choice(const kernel_choice *choice);

bool has_chosen_type(const kernel_choice *choice, case_type type);
bool has_chosen_names(const kernel_choice *choice, const char *name);

#endif
