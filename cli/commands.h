/* The commands of anyblas. Each returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/support/command_line.h"

int devices_command(words arguments);
int explain_command(words arguments);
int emit_command(words arguments);
int run_command(words arguments);
int tune_command(words arguments);
int selftest_command(words arguments);

#endif
