#include "tests/support/kernels/choice.h"

#include "tests/support/random.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

kernel_choice default_choice(void)
{
    return (kernel_choice){.type = CASE_TYPES, .full = testing_in_full(), .part = 1, .parts = 1};
}

bool take_choice_option(int option, kernel_choice *choice)
{
    choice->full |= option == 'f';
    if (option == 't')
        return (choice->type = case_type_named(optarg)) != CASE_TYPES;
    if (option == 'n' && choice->name_count == MAX_CHOSEN_NAMES)
        return false;
    if (option == 'n')
        choice->names[choice->name_count++] = optarg;
    return option != '?';
}

bool take_choice_part(int count, char *const *arguments, kernel_choice *choice)
{
    if (count != 2)
        return count == 0;
    choice->part = strtol(arguments[0], NULL, 10);
    choice->parts = strtol(arguments[1], NULL, 10);
    return 1 <= choice->part && choice->part <= choice->parts;
}

/* Whoever names some kernels wants them in every type. */
sample_depth depth_of_choice(const kernel_choice *choice)
{
    const bool named = choice->type != CASE_TYPES || choice->name_count > 0;
    return choice->full ? EVERY_KERNEL : named ? EVERY_TYPE : TYPES_TAKE_TURNS;
}

bool has_chosen_type(const kernel_choice *choice, case_type type)
{
    return choice->type == CASE_TYPES || choice->type == type;
}

bool has_chosen_names(const kernel_choice *choice, const char *name)
{
    for (int i = 0; i < choice->name_count; i++)
        if (!strstr(name, choice->names[i]))
            return false;
    return true;
}
