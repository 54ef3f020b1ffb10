#include "backends/cuda/ptx_entry.h"

#include "base/comments.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length; /* 0 at the end */
} token;

/* A word, which may start with a dot, or one sign. */
static token token_after(token last)
{
    const char *at = skip_spaces_and_comments(last.text + last.length);
    const bool is_sign = !*at || strchr("(),[]{}/", *at);
    return (token){at, is_sign ? *at != '\0' : 1 + strcspn(at + 1, SPACES "(),[]{}/.")};
}

static bool is(token t, const char *text)
{
    return t.length == strlen(text) && strncmp(t.text, text, t.length) == 0;
}

/* Leaves the token at the sign that follows the parameter. */
static long read_parameter_bytes(token *t)
{
    long bytes = 0;
    for (*t = token_after(*t); t->length && !is(*t, ",") && !is(*t, ")"); *t = token_after(*t)) {
        if (t->text[0] == '.' && t->length > 2 && strchr("bsuf", t->text[1]) && !bytes)
            bytes = strtol(t->text + 2, NULL, 10) / 8 % 1024;
        if (is(*t, "["))
            bytes *= strtol(token_after(*t).text, NULL, 0) % (1 << 20);
    }
    return bytes;
}

/* Among the directives from the token to the entry's body. */
static anyblasStatus_t check_required_block(token t, const unsigned block[3])
{
    while (t.length && !is(t, "{") && !is(t, ".reqntid"))
        t = token_after(t);
    if (!is(t, ".reqntid"))
        return ANYBLAS_STATUS_SUCCESS;
    unsigned required[3] = {1, 1, 1};
    for (int axis = 0; axis < 3 && (axis == 0 || is(t, ",")); axis++) {
        t = token_after(t);
        required[axis] = (unsigned)strtoul(t.text, NULL, 0);
        t = token_after(t);
    }
    if (memcmp(required, block, sizeof required) != 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "blockSize is not the entry's %u x %u x %u",
                    required[0], required[1], required[2]);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t check_ptx_entry(const char *ptx, const char *entry,
                                const kernel_interface *interface, const unsigned block[3])
{
    token t = token_after((token){ptx, 0});
    while (t.length && !(is(t, ".entry") && is(token_after(t), entry)))
        t = token_after(t);
    if (!t.length)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the PTX has no entry named %s", entry);
    t = token_after(token_after(t));
    int count = 0;
    for (; (is(t, "(") && !is(token_after(t), ")")) || is(t, ","); count++) {
        const long bytes = read_parameter_bytes(&t);
        if (count < interface->parameter_count &&
            bytes != passed_bytes(interface->parameters[count]))
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "parameter %d has %ld bytes in the PTX, but is declared with %d", count,
                        bytes, passed_bytes(interface->parameters[count]));
    }
    if (count != interface->parameter_count)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the entry has %d parameters, but parameterCount is %d", count,
                    interface->parameter_count);
    return check_required_block(t, block);
}
