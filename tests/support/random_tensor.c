#include "tests/support/random_tensor.h"

#include "tests/support/user_fixture.h"

void make_tensor(const anyblasTensor_t *result, bool is_whole, random_source *source,
                 random_tensor *t)
{
    anyblasTensor_t *l = &t->layout;
    const int form = random_between(source, 0, 5);
    l->rank = is_whole ? result->rank : random_between(source, 0, result->rank);
    t->span = 1;
    t->first = random_between(source, 0, 7) == 0;
    for (int turn = 0; turn < l->rank; turn++) {
        const int axis = form == 0 ? turn : l->rank - 1 - turn;
        l->shape[axis] = is_whole || random_between(source, 0, 2)
                             ? result->shape[axis + result->rank - l->rank]
                             : 1;
        t->strides[axis] = form == 1 ? -t->span : t->span;
        t->first += form == 1 ? t->span * (l->shape[axis] - 1) : 0;
        t->span *= l->shape[axis] + (form == 2 && turn == 0 ? 4 : 0);
        l->strides[axis] = form <= 2 ? t->strides[axis] : 0;
    }
    t->span++;
    for (int64_t i = 0; i < t->span; i++)
        t->values[i] = random_between(source, -9, 9);
}

double element_for(const random_tensor *t, const anyblasTensor_t *result, int64_t index)
{
    int64_t at = t->first;
    for (int back = 1; back <= t->layout.rank; back++) {
        const int64_t extent = result->shape[result->rank - back];
        at += t->layout.shape[t->layout.rank - back] == 1
                  ? 0
                  : index % extent * t->strides[t->layout.rank - back];
        index /= extent;
    }
    return t->values[at];
}

const void *put_tensor(const random_tensor *t)
{
    return (char *)put_numbers(t->layout.type, t->values, t->span) +
           t->first * value_bytes(t->layout.type);
}
