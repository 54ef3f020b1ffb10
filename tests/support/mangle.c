#include "tests/support/mangle.h"

#include <string.h>

static const char *const scraps[] = {",",
                                     ";",
                                     "\t",
                                     "\"",
                                     "\"\"",
                                     "\n",
                                     "\r",
                                     " ",
                                     "# ",
                                     "-",
                                     "x",
                                     ".0",
                                     "0",
                                     "1",
                                     "7",
                                     "64",
                                     "m",
                                     "C",
                                     "65536",
                                     "2147483647",
                                     "2147483648",
                                     "9223372036854775807",
                                     "99999999999999999999",
                                     "-split",
                                     "-tail3",
                                     "-c2",
                                     "-repackAB",
                                     "-bf16x6",
                                     "%s%n",
                                     "\xff\xfe",
                                     "\xfe\xff",
                                     "\xef\xbb\xbf",
                                     "\xf0\x9f"};

static size_t below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

static void splice(mangled *text, size_t at, size_t removed, const char *added, size_t count)
{
    if (removed > text->size - at || text->size + count > sizeof text->bytes)
        return;
    memmove(text->bytes + at + count, text->bytes + at + removed, text->size - at - removed);
    memcpy(text->bytes + at, added, count);
    text->size = text->size + count - removed;
}

static void damage(mangled *text, uint64_t *state)
{
    const size_t at = below(state, 16) ? below(state, text->size + 1) : 0;
    const char *scrap = scraps[below(state, sizeof scraps / sizeof *scraps)];
    const char byte = (char)below(state, 256);
    const size_t kind = below(state, 16);
    if (kind == 0)
        text->size = at;
    else if (kind < 3)
        splice(text, at, 1, &byte, 1);
    else if (kind < 6)
        splice(text, at, 1 + below(state, 8), "", 0);
    else
        splice(text, at, below(state, 2), scrap, strlen(scrap));
}

mangled mangle(const char *text, uint64_t seed)
{
    mangled result = {.size = strlen(text)};
    memcpy(result.bytes, text, result.size);
    uint64_t state = seed * 0x9e3779b97f4a7c15U;
    for (size_t left = 1 + below(&state, 3); left > 0; left--)
        damage(&result, &state);
    return result;
}
