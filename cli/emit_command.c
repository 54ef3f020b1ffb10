#include "cli/commands.h"
#include "cli/query.h"
#include "cli/support/failure.h"

#include <stdio.h>
#include <stdlib.h>

int emit_command(words arguments)
{
    const query q = parse_query(arguments, NULL);
    size_t length = 0;
    require(succeeded(anyblasSelectorEmit(q.selector, &q.problem, &q.algorithm, NULL, 0, &length)));
    char *source = allocate(length + 1, 1);
    require(succeeded(
        anyblasSelectorEmit(q.selector, &q.problem, &q.algorithm, source, length + 1, &length)));
    fputs(source, stdout);
    free(source);
    anyblasSelectorDestroy(q.selector);
    return EXIT_SUCCESS;
}
