/* Subcommands and options. Every mistake ends the program with a usage error. */
#ifndef CLI_SUPPORT_COMMAND_LINE_H
#define CLI_SUPPORT_COMMAND_LINE_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

typedef struct {
    int count;
    char **at;
} words;

typedef struct {
    const char *name;
    int (*run)(words arguments); /* returns the exit status */
} command;

typedef struct {
    const char *name;
    const char *const *help; /* in sections, as C limits a string; ends with NULL */
    const command *commands; /* ends with a zeroed entry */
} program;

/* Answers --help and --version, or runs the command that is named. Returns the exit status. */
int run_program(const program *self, int argc, char **argv);

/* A line with the name and the library's version. */
void print_version(const char *program_name);

/* Exactly one of `value` and `flag` is set. */
typedef struct option {
    const char *name;
    const char **value;
    bool *flag;
    const char *constant;      /* if set, the option takes no value, and gives `value` this */
    int most;                  /* if set, `value` is an array this long, to which each use adds */
    const struct option *more; /* in the entry that ends a list: another list, or NULL */
} option;

/* Takes "--name value", "--name=value" and flags from anywhere among the arguments, and returns
 * the other words. `options` ends with an entry that has no name. */
words parse_options(words arguments, const option *options);

void expect_no_words(words rest);

/* The selector for --target. */
anyblasSelector_t selector_for_target(const char *target);

#endif
