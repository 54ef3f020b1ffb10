/* The tests of routines can fail, and their sample is what it claims to be. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/pairwise.h"
#include "tests/support/routines/run.h"

#include <math.h>

static void open_interpreter(void)
{
    do_without_disk_cache();
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "amd-gcn"}, &handle));
}

TestSuite(routine_harness, .init = open_interpreter, .fini = close_handle);

typedef enum { NO_FAULT, SMALL_ERROR, NOT_A_NUMBER, WRITE_PAST_END, FAULTS } fault;

/* Spoils the first element of the result, which every kind of storage keeps at its start. */
static void spoil(array *x, fault kind)
{
    const anyblasDataType_t type = x->form.type;
    const int64_t first = x->before.first * value_parts(type);
    const double value = value_read(type, x->after, first);
    const double error = value_bytes(type) == 8 * value_parts(type) ? 0x1p-38 : 0x1p-9;
    if (kind == SMALL_ERROR)
        value_write(type, x->after, first, type == ANYBLAS_R_32I ? value + 1 : value + error);
    if (kind == NOT_A_NUMBER)
        value_write(type, x->after, first, NAN);
    if (kind == WRITE_PAST_END)
        ((char *)x->after)[operand_bytes(&x->before, x->before.elements) - 1] ^= 1;
}

Test(routine_harness, faults_would_be_noticed_in_every_family)
{
    for (int i = 0; i < count_families(); i++) {
        const routine_family family = family_at(i);
        const routine_case c = plain_case(&family.members[family.count - 1], 3, 4);
        for (fault kind = NO_FAULT; kind < FAULTS; kind++) {
            routine_run run = routine_prepare(&c);
            REQUIRE(routine_perform(handle, &run));
            spoil(&run.arrays[output_of(&c)], kind);
            const routine_outcome got = routine_judge(&run);
            cr_expect_eq(routine_is_right(&got), kind == NO_FAULT, "fault %d: %s", kind,
                         describe_routine(&c, &got).text);
            routine_release(handle, &run);
        }
    }
}

Test(routine_harness, every_pair_meets_in_few_rows)
{
    enum { FACTORS = 6, MOST_ROWS = 2 * 6 * 4 };
    pairwise pairs = {.values = {{6, 2, 4, 1, 3, 4}}};
    random_source source = random_start(0);
    choices rows[MOST_ROWS];
    int count = 0;
    while (pairwise_next(&pairs, &source, &rows[count]))
        cr_assert_lt(++count, MOST_ROWS);
    for (int f = 0; f < FACTORS; f++)
        for (int g = 0; g < f; g++) {
            uint64_t seen = 0;
            for (int i = 0; i < count; i++)
                seen |= UINT64_C(1) << (8 * rows[i].of[f] + rows[i].of[g]);
            cr_expect_eq(__builtin_popcountll(seen), pairs.values.of[f] * pairs.values.of[g]);
        }
}
