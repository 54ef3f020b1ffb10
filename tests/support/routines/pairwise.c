#include "tests/support/routines/pairwise.h"

#include "base/numeric.h"

enum { UNCHOSEN = -1 };

static bool start_with_new_pair(const pairwise *p, choices *row)
{
    for (int f = 0; f < MAX_FACTORS; f++)
        row->of[f] = UNCHOSEN;
    for (int f = 0; f < MAX_FACTORS; f++)
        for (int g = 0; g < f; g++)
            for (int both = 0; both < MAX(p->values.of[f], 1) * MAX(p->values.of[g], 1); both++) {
                const int count = MAX(p->values.of[f], 1);
                if (p->met[f][both % count][g][both / count])
                    continue;
                row->of[f] = both % count;
                row->of[g] = both / count;
                return true;
            }
    return false;
}

/* The value that makes the most new pairs with those already chosen. */
static int best_value(const pairwise *p, const choices *row, int f, random_source *source)
{
    const int count = MAX(p->values.of[f], 1), first = random_between(source, 0, count - 1);
    int best = first, most = 0;
    for (int i = 0; i < count; i++) {
        const int value = (first + i) % count;
        int fresh = 0;
        for (int g = 0; g < MAX_FACTORS; g++)
            fresh += row->of[g] != UNCHOSEN && !p->met[f][value][g][row->of[g]];
        best = fresh > most ? value : best;
        most = MAX(most, fresh);
    }
    return best;
}

bool pairwise_next(pairwise *p, random_source *source, choices *row)
{
    if (!start_with_new_pair(p, row))
        return false;
    for (int f = 0; f < MAX_FACTORS; f++)
        if (row->of[f] == UNCHOSEN)
            row->of[f] = best_value(p, row, f, source);
    for (int f = 0; f < MAX_FACTORS; f++)
        for (int g = 0; g < MAX_FACTORS; g++)
            p->met[f][row->of[f]][g][row->of[g]] = true;
    return true;
}
