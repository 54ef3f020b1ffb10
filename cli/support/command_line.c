#include "cli/support/command_line.h"

#include "cli/support/failure.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What follows "--" belongs to another program. */
static bool has_word(words arguments, const char *word)
{
    for (int i = 0; i < arguments.count && strcmp(arguments.at[i], "--") != 0; i++)
        if (strcmp(arguments.at[i], word) == 0)
            return true;
    return false;
}

void print_version(const char *program_name)
{
    int version = 0;
    require(succeeded(anyblasGetVersion(NULL, &version)));
    printf("%s %d.%d.%d\n", program_name, version / 10000, version / 100 % 100, version % 100);
}

static void print_help(const program *self, FILE *out)
{
    for (const char *const *section = self->help; *section; section++)
        fputs(*section, out);
}

static int run_named_command(const program *self, words arguments)
{
    if (arguments.count < 1) {
        print_help(self, stderr);
        return EXIT_USAGE;
    }
    for (const command *c = self->commands; c->name; c++)
        if (strcmp(c->name, arguments.at[0]) == 0)
            return c->run((words){arguments.count - 1, arguments.at + 1});
    usage_error("unknown command '%s'", arguments.at[0]);
}

int run_program(const program *self, int argc, char **argv)
{
    set_program_name(self->name);
    const words arguments = {argc - 1, argv + 1};
    int status = EXIT_SUCCESS;
    if (has_word(arguments, "--help") || has_word(arguments, "-h"))
        print_help(self, stdout);
    else if (has_word(arguments, "--version"))
        print_version(self->name);
    else
        status = run_named_command(self, arguments);
    require((fflush(stdout) == 0 && !ferror(stdout)) || fail("cannot write to standard output"));
    return status;
}

/* "-5" is no option, so that it is refused as a size. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

static const option *find_option(const option *options, const char *word)
{
    const size_t length = strcspn(word, "=");
    for (const option *o = options; o; o = o->name ? o + 1 : o->more)
        if (o->name && strlen(o->name) == length && strncmp(o->name, word, length) == 0)
            return o;
    usage_error("unknown option '%.*s'", (int)length, word);
}

static const char **slot_of(const option *o)
{
    if (o->most == 0)
        return o->value;
    for (int i = 0; i < o->most; i++)
        if (!o->value[i])
            return &o->value[i];
    usage_error("%s is given over %d times", o->name, o->most);
}

/* Applies the option at `index`, and returns the index of the last word that it used. */
static int take_option(words arguments, int index, const option *options)
{
    const option *o = find_option(options, arguments.at[index]);
    const char *equals = strchr(arguments.at[index], '=');
    if ((o->flag || o->constant) && equals)
        usage_error("%s takes no value", o->name);
    if (o->flag)
        *o->flag = true;
    else if (o->constant)
        *o->value = o->constant;
    else if (equals)
        *slot_of(o) = equals + 1;
    else if (index + 1 < arguments.count && !is_option(arguments.at[index + 1]))
        *slot_of(o) = arguments.at[++index];
    else
        usage_error("%s needs a value", o->name);
    return index;
}

words parse_options(words arguments, const option *options)
{
    words rest = {0, arguments.at};
    for (int i = 0; i < arguments.count; i++) {
        if (is_option(arguments.at[i]))
            i = take_option(arguments, i, options);
        else
            rest.at[rest.count++] = arguments.at[i];
    }
    return rest;
}

void expect_no_words(words rest)
{
    if (rest.count > 0)
        usage_error("unexpected argument '%s'", rest.at[0]);
}

anyblasSelector_t selector_for_target(const char *target)
{
    anyblasSelector_t selector = NULL;
    if (succeeded(anyblasSelectorCreate(&selector, target)))
        return selector;
    char known[FAILURE_CAPACITY] = "";
    for (int i = 0; anyblasGetTargetName(i); i++) {
        const char *name = anyblasGetTargetName(i);
        require(strcmp(name, target) != 0); /* a known target failed for another reason */
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, " %s", name);
    }
    usage_error("unknown target '%s'; the targets are:%s", target, known);
}
