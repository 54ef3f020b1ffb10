#include "tests/support/fused/fixture.h"

#include "base/hash.h"
#include "tests/interpreter/interpreter.h"

#include <stdlib.h>

static _Thread_local kernel_name pinned = {"the heuristic's choice"};

static void say_call(const fused_run *run, buffer *out)
{
    buffer_printf(out, "%s, %s: ", caps_of(run->handle)->target, pinned.text);
    describe_fused(&run->spec, out);
}

static uint64_t expect_outcome(const fused_run *run, anyblasStatus_t status)
{
    buffer call = {0}, faults = {0};
    uint64_t hash = 0;
    if (status == ANYBLAS_STATUS_SUCCESS)
        hash = fused_judge(run, &faults);
    else
        buffer_printf(&faults, "\n    %s: %s", anyblasGetStatusName(status), anyblasGetLastError());
    say_call(run, &call);
    cr_expect(faults.size == 0, "%s%s", call.data, faults.data);
    buffer_free(&call);
    buffer_free(&faults);
    return hash;
}

uint64_t expect_fused_result(const fused_run *run)
{
    return expect_outcome(run, ANYBLAS_STATUS_SUCCESS);
}

/* The log, which --verbose shows, names a call that never returns. */
static anyblasStatus_t queue_afresh(fused_run *run)
{
    buffer call = {0};
    say_call(run, &call);
    cr_log_info("%s", call.data);
    buffer_free(&call);
    fused_restore(run);
    return fused_queue(run);
}

uint64_t expect_fused_call(fused_run *run)
{
    return expect_outcome(run, queue_afresh(run));
}

void expect_fused(const fused_case *c)
{
    fused_run run;
    fused_prepare(handle, c, &run);
    expect_fused_call(&run);
    fused_release(&run);
}

typedef struct {
    fused_case spec;
    bool for_every_form;
} offer;

static buffer offers;
static fused_place current_place;
static unsigned forms_required, forms_met;

static bool is_on_gpu(void)
{
    return current_place == AT_DEVICE && !runs_on_cpu(handle);
}

static void add_offer(offer offered)
{
    if (device_has_type(offered.spec.type))
        buffer_append(&offers, &offered, sizeof offered);
}

void offer_case(fused_case c)
{
    add_offer((offer){c, false});
}

void offer_to_every_form(fused_case c)
{
    add_offer((offer){c, true});
}

void offer_large_case(fused_case c)
{
    if (is_on_gpu())
        offer_to_every_form(c);
}

void require_forms_on_sm_90a(unsigned forms)
{
    forms_required = current_place == AT_SM_90A ? forms : 0;
}

void limit_grids_to(uint32_t blocks)
{
    interpreter_device(handle)->caps.max_blocks = blocks;
}

static algorithm_list choose_algorithms(const fused_run *run, bool every_form,
                                        random_source *source)
{
    enum { TIMES_IN_FULL = 4 };
    const anyblasGemmProblem_t problem = fused_problem(run);
    const bool full = testing_in_full(), on_cpu = runs_on_cpu(handle);
    anyblasSelector_t own = NULL;
    REQUIRE(anyblasSelectorCreateFromHandle(&own, handle));
    algorithm_list list = shuffle_algorithms(own, &problem, source);
    REQUIRE(anyblasSelectorDestroy(own));
    if (!(full && every_form && is_on_gpu()))
        keep_each_form(&list, full && every_form && !on_cpu ? TIMES_IN_FULL : 1);
    if (!full && (!every_form || on_cpu) && list.count > 0) {
        list.items[0] = list.items[random_between(source, 0, list.count - 1)];
        list.count = 1;
    }
    return list;
}

/* The selector cannot be told every type of C, so then it may list what the call refuses. */
static void expect_pinned(fused_run *run, const anyblasAlgorithm_t *algorithm)
{
    const kernel_name unpinned = pinned;
    pinned = name_of(algorithm);
    REQUIRE(anyblasSetGemmAlgorithm(handle, algorithm));
    const anyblasStatus_t status = queue_afresh(run);
    if (status != ANYBLAS_STATUS_NOT_SUPPORTED || !run->spec.has_output) {
        expect_outcome(run, status);
        forms_met |= forms_of(algorithm);
    }
    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
    pinned = unpinned;
}

static void run_offer(const offer *offered, random_source *source)
{
    const fused_case *c = &offered->spec;
    fused_run run;
    fused_prepare(handle, c, &run);
    expect_fused_call(&run);
    if (c->m > 0 && c->n > 0 && c->k > 0) {
        const algorithm_list list = choose_algorithms(&run, offered->for_every_form, source);
        for (int i = 0; i < list.count; i++)
            expect_pinned(&run, &list.items[i]);
        free(list.items);
    }
    fused_release(&run);
}

/* A sample runs one case in so many. */
static int period_of(int cases)
{
    if (testing_in_full() || is_on_gpu() || current_place == AT_SM_90A)
        return 1;
    return current_place == AT_DEVICE ? cases : MIN(cases, 2);
}

static void run_offers(void (*make_offers)(void), random_source *source)
{
    make_offers();
    const int count = (int)(offers.size / sizeof(offer));
    const int period = period_of(count);
    cr_assert_gt(count, 0);
    for (int i = random_between(source, 0, period - 1); i < count; i += period)
        run_offer((const offer *)(const void *)offers.data + i, source);
    cr_expect_eq(forms_required & ~forms_met, 0, "no algorithm had the forms %#x",
                 forms_required & ~forms_met);
    buffer_free(&offers);
    close_handle();
}

/* A place's targets take turns, unless the run is full. With few units, persistent blocks loop. */
void run_offered_cases(fused_place place, const char *name, void (*make_offers)(void))
{
    static const struct {
        int count;
        const char *names[4];
    } targets[] = {[AT_SM_90A] = {1, {"sm_90a"}},
                   [AT_SM_8X] = {2, {"sm_89", "sm_80"}},
                   [AT_VULKAN] = {4, {"nvidia-vulkan", "amd-rdna3", "intel-arc", "amd-gcn"}}};
    random_source source = random_start(hash_bytes(name, strlen(name)) + place);
    current_place = place;
    if (place == AT_DEVICE) {
        open_handle();
        run_offers(make_offers, &source);
        return;
    }
    do_without_disk_cache();
    const int turn = random_between(&source, 0, targets[place].count - 1);
    for (int i = 0; i < targets[place].count; i++) {
        if (i != turn && !testing_in_full())
            continue;
        const interpreter_options options = {targets[place].names[i], .compute_units = 4};
        REQUIRE(interpreter_create_handle(&options, &handle));
        run_offers(make_offers, &source);
    }
}

int count_mixtures(void)
{
    return testing_in_full() && !runs_on_cpu(handle) ? 60 : 10;
}

static bool one_in(int chances, random_source *source)
{
    return random_between(source, 1, chances) == 1;
}

static placement draw_placement(random_source *source)
{
    return one_in(2, source) ? PLACED_ALIGNED : one_in(2, source) ? PLACED_TIGHT : PLACED_SKEWED;
}

fused_case vary_case(fused_case c, random_source *source)
{
    c.transa = one_in(2, source) ? ANYBLAS_OP_N : ANYBLAS_OP_T;
    c.transb = one_in(3, source) ? ANYBLAS_OP_T : ANYBLAS_OP_N;
    c.inputs = draw_placement(source);
    c.outputs = draw_placement(source);
    c.operands = draw_placement(source);
    c.pointers = c.grouping == ANYBLAS_GROUPS_NONE && one_in(8, source);
    c.beta = c.formula->has_c ? random_between(source, -1, 2) : 0;
    c.apart = one_in(4, source);
    c.random = one_in(3, source);
    c.device_scalars = one_in(3, source);
    c.workspace = one_in(6, source);
    return c;
}
