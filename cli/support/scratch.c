#include "cli/support/scratch.h"

#include "base/amount.h"
#include "cli/support/failure.h"

#include <anyblas/runtime.h>
#include <stdio.h>

int64_t choose_scratch(const char *asked)
{
    static const char variable[] = "ANYBLAS_SCRATCH";
    const char *text = asked ? asked : getenv(variable);
    if (!asked && (!text || !text[0]))
        return ANYBLAS_USUAL_SCRATCH_BYTES;
    const int64_t bytes = parse_amount(text);
    if (bytes < ANYBLAS_USUAL_SCRATCH_BYTES)
        usage_error("%s is '%.40s', but must be bytes from 32M up, such as 512M or 8G",
                    asked ? "--scratch" : variable, text);
    require(!asked || setenv(variable, asked, 1) == 0 || fail("out of memory"));
    return bytes;
}

label amount_label(int64_t bytes)
{
    static const char *const units[] = {"", "K", "M", "G"};
    int unit = 0;
    for (; unit < 3 && bytes % 1024 == 0; unit++)
        bytes /= 1024;
    label amount;
    snprintf(amount.text, sizeof amount.text, "%lld%s", (long long)bytes, units[unit]);
    return amount;
}
