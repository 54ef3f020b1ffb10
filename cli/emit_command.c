#include "cli/commands.h"
#include "cli/query.h"
#include "cli/support/failure.h"

#include <stdio.h>
#include <stdlib.h>

int emit_command(words arguments)
{
    query_list queries = parse_queries(arguments, NULL);
    if (queries.count > 1)
        usage_error("emit takes one shape; choose a row with --line");
    const query q = *queries.at;
    size_t length = 0;
    require(succeeded(anyblasSelectorEmit(q.selector, &q.problem, &q.algorithm, NULL, 0, &length)));
    char *source = allocate(length + 1, 1);
    require(succeeded(
        anyblasSelectorEmit(q.selector, &q.problem, &q.algorithm, source, length + 1, &length)));
    fputs(source, stdout);
    free(source);
    free_queries(&queries);
    return EXIT_SUCCESS;
}
