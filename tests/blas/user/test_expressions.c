/* Expressions: their language, types and broadcasting. */
#include "tests/support/random_tensor.h"
#include "tests/support/user_fixture.h"

#include <math.h>
#include <stdlib.h>

USER_SUITE(user_expressions);

#define F32 ANYBLAS_R_32F
#define F64 ANYBLAS_R_64F
#define F16 ANYBLAS_R_16F
#define BF16 ANYBLAS_R_16BF
#define I32 ANYBLAS_R_32I
#define I64 ANYBLAS_R_64I

static const anyblasTensor_t scalars[] = {
    {"x", .type = F32}, {"d", .type = F64},   {"h", .type = F16},          {"g", .type = BF16},
    {"i", .type = I32}, {"min", .type = I32}, {"c", .type = ANYBLAS_R_8I}, {"w", .type = I64}};
static const double scalar_values[] = {1.5, 0.1, 2049, 3, -7, 2, -100, -5e12 - 3};

SHARDED_TEST(user_expressions, formulas_have_their_values_and_types, USER_PLACES)
{
    static const struct {
        const char *formula;
        anyblasDataType_t type;
        double value;
    } formulas[] = {{"1 + 2 * x - 6 / 3 / x", F32, 4 - 2 / 1.5},
                    {"-x ** 2 ** +1.0", F32, -2.25},
                    {"(x + .5) ** -1", F32, 0.5},
                    {"i / min + i % min * 10", I32, -13},
                    {"i / 2.", F32, -3.5},
                    {"min(i, min) * -2147483648", I32, INT32_MIN},
                    {"d * 0.1 + 1e-3", F64, 0.1 * 0.1 + 1e-3},
                    {"d * (1. / 3)", F64, 0.1 * (1. / 3)},
                    {"d * sqrt(2) * 2 ** -1", F64, 0.1 * M_SQRT2 / 2},
                    {"d * where(1 < 2, 0.1, 0) * max(0.3, -1)", F64, 0.1 * 0.1 * 0.3},
                    {"x * 1000 ** 4", F32, 1.5e12},
                    {"g * floor(exp(1))", BF16, 6},
                    {"i % 2 ** 2 + 7 % -4 + abs(-1)", I32, 1},
                    {"i32(2 ** (i + 10)) + i32((-i) ** min) + i32(f64(3) ** (12 - i))", I32,
                     8 + 49 + 1162261467},
                    {"f64(i * i) ** 0.5", F64, 7},
                    {"x + d", F64, 1.6},
                    {"h + 1 + 1", F16, 2050},
                    {"f16(h + 1) + 1", F16, 2048},
                    {"h * g", F32, 6144},
                    {"g * i", BF16, -21},
                    {"f32(bf16(x + 0.001))", F32, 1.5},
                    {"i32(x * -3) + i32(2.5)", I32, -2},
                    {"(x > 1) + (i >= -7) + (g != 3)", I32, 2},
                    {"x == 1.5", I32, 1},
                    {"where(i < 0, g, 0)", BF16, 3},
                    {"where(x - x, 1, 2.5)", F32, 2.5},
                    {"relu(i) + abs(i) + floor(i)", I32, 0},
                    {"sigmoid(x - x) + max(ceil(x), sqrt(min * 8))", F32, 4.5},
                    {"sigmoid(i * 0 + -2147483648) + silu(i * 0 + -2147483648)", F32, 0},
                    {"gelu_tanh(i * -100000) + gelu(i * -100000)", F32, 1400000},
                    {"g * rsqrt(4) + gelu(0) + silu(0) + erf(0) + erfc(0)", BF16, 2.5},
                    {"gelu(g * 8)", BF16, 24},
                    {"pow(i, 3)", I32, -343},
                    {"exp(0) + log(1) + cos(0) + sin(0) + tanh(0)", F32, 2},
                    {"c * c", I32, 10000},
                    {"c * g", BF16, -300},
                    {"w * min + i", I64, -1e13 - 13},
                    {"w / 1000 + w % 1000", I64, -5e9 - 3},
                    {"w / (i - i) + w / w", I64, 1},
                    {"max(w, i) + abs(w) + (w < i)", I64, 5e12 - 3},
                    {"i64(i) * 3000000000", I64, -2.1e10},
                    {"i32(w + 5000000000000)", I32, -3},
                    {"i64(2 ** 31) * 2 ** 31 + w * 0", I64, 0x1p62},
                    {"f64(w)", F64, -5e12 - 3},
                    {"f32(w)", F32, -5e12F},
                    {"i64(f64(w) * 1.5)", I64, -7.5e12 - 4},
                    {"i64(x * -1e30)", I64, -0x1p63},
                    {"i64(x * 1e30) - i64(x * 1e29) + i64(x * 0 * inf)", I64, 0},
                    {"y = x * 2; x = y + 1; x * y;", F32, 12},
                    {"max(x, -inf) + exp(x - inf)", F32, 1.5},
                    {"\t42\n", I32, 42}};
    open_user_place(part->index);
    if (!device_has_type(CASE_F64))
        cr_skip_test("the device has no f64");
    const void *inputs[COUNT_OF(scalars)];
    for (int i = 0; i < COUNT_OF(scalars); i++)
        inputs[i] = put_numbers(scalars[i].type, &scalar_values[i], 1);
    void *result = put_numbers(F64, scalar_values, 1);
    for (int i = 0; i < COUNT_OF(formulas); i++) {
        anyblasExpression_t e = NULL;
        anyblasTensor_t layout;
        double got = 0;
        REQUIRE(
            anyblasExpressionCreate(handle, formulas[i].formula, COUNT_OF(scalars), scalars, &e));
        REQUIRE(anyblasExpressionGetResult(e, &layout, NULL));
        REQUIRE(anyblasExpressionRun(handle, e, COUNT_OF(scalars), inputs, result));
        REQUIRE(anyblasExpressionDestroy(e));
        get_numbers(layout.type, result, &got, 1);
        /* Only a quotient, a root and a power are not exact, and pow(x, 2) errs most. */
        const double bound = layout.type == F32 ? 16 * 0x1p-23 * fabs(formulas[i].value) : 0;
        cr_expect(layout.type == formulas[i].type && layout.rank == 0 &&
                      fabs(got - formulas[i].value) <= bound,
                  "%s is %.17g, of type %d", formulas[i].formula, got, layout.type);
    }
}

Test(user_expressions, mistakes_are_named)
{
    static const char *const mistakes[][2] = {{"", "value"},
                                              {"x +", "column 4"},
                                              {"x x", "operator"},
                                              {"(x", "missing"},
                                              {"x + why", "why"},
                                              {"gamma(x)", "gamma"},
                                              {"gelu(y)", "column 6"},
                                              {"max(x, x, x)", "missing"},
                                              {"pow(x)", "arguments"},
                                              {"max(x)", "0 axes"},
                                              {"sum(x, 0)", "axis="},
                                              {"sum(x, axis=i)", "literal"},
                                              {"x[i]", "no axis"},
                                              {"x[1.5]", "integer"},
                                              {"y = x; y[0]", "only an input"},
                                              {"x; x", "last statement"},
                                              {"w - 2 ** 53", "2^53"},
                                              {"i64(2 ** 60 + 1)", "2^53"},
                                              {"where(i, w, -2 ** 62)", "2^53"},
                                              {"abs(x, x)", "argument"},
                                              {"0 < x < 1", "chained"},
                                              {"x % 2", "integers"},
                                              {"x * (1 / 3)", "fraction"},
                                              {"i + 1 % 0", "divided"},
                                              {"i + 3000000000", "hold"},
                                              {"x $ 1", "column 3"}};
    anyblasExpression_t e = NULL;
    open_user_place(AS_CUDA);
    for (int i = 0; i < COUNT_OF(mistakes); i++)
        EXPECT_INVALID(
            anyblasExpressionCreate(handle, mistakes[i][0], COUNT_OF(scalars), scalars, &e),
            mistakes[i][1]);
    static char deep[2000];
    memset(deep, '(', sizeof deep - 1);
    EXPECT_INVALID(anyblasExpressionCreate(handle, deep, 0, NULL, &e), "nested");

    const anyblasTensor_t misfits[] = {
        {"a", F32, 2, .shape = {4, 3}}, {"s", .type = F32}, {"b", F32, 1, .shape = {4}}};
    EXPECT_INVALID(anyblasExpressionCreate(handle, "a + b", 3, misfits, &e), "fit");
    cr_expect(strstr(anyblasGetLastError(), "a (4, 3) and b (4)"), "%s", anyblasGetLastError());
    const anyblasTensor_t bad[] = {{"a", F32, .rank = 9},
                                   {"a", F32, 1, .shape = {-1}},
                                   {"2a", .rank = 0},
                                   {.name = NULL},
                                   {"a", F32, 1, {4}, .strides = {INT64_MIN}}};
    static const char *const blamed[] = {"rank", "negative", "identifier", "identifier", "large"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        EXPECT_INVALID(anyblasExpressionCreate(handle, "1", 1, &bad[i], &e), blamed[i]);
    EXPECT_INVALID(anyblasExpressionCreate(handle, "a", 2, bad, &e), "named");
    EXPECT_REFUSAL(
        anyblasExpressionCreate(handle, "a", 1, &(anyblasTensor_t){"a", .type = ANYBLAS_C_32F}, &e),
        ANYBLAS_STATUS_NOT_SUPPORTED, "type");
    EXPECT_REFUSAL(anyblasExpressionCreate(handle, "a", 1,
                                           &(anyblasTensor_t){"a", F32, 2, .shape = {65536, 65536}},
                                           &e),
                   ANYBLAS_STATUS_NOT_SUPPORTED, "elements");
    cr_expect_null(e);

    char *memory = put_numbers(F64, scalar_values, 2);
    REQUIRE(anyblasExpressionCreate(handle, "x", 1, scalars, &e));
    EXPECT_INVALID(anyblasExpressionRun(handle, e, 2, (const void *[]){memory, memory}, memory),
                   "inputCount");
    EXPECT_INVALID(anyblasExpressionRun(handle, e, 1, (const void *[]){memory + 2}, memory),
                   "aligned");
    EXPECT_INVALID(anyblasExpressionRun(handle, e, 1, (const void *[]){memory}, NULL), "result");
    REQUIRE(anyblasExpressionDestroy(e));
}

Test(user_expressions, random_text_is_read_or_refused)
{
    static const char *const pieces[] = {"x", "i",    "h",      "2",    ".5",   "1e99", "+",    "-",
                                         "*", "**",   "/",      "%",    "<",    "==",   "(",    ")",
                                         ",", "max(", "where(", "f16(", "i32(", "exp(", "\xff", "[",
                                         "]", "y=",   "y",      ";",    "i64(", "sum(", "axis="};
    random_source source = random_start(0);
    int accepted = 0;
    open_user_place(AS_CUDA);
    for (int i = 0; i < 20000; i++) {
        buffer text = {0};
        for (int count = random_between(&source, 1, 6); count > 0; count--)
            buffer_printf(&text, "%s", pieces[random_between(&source, 0, COUNT_OF(pieces) - 1)]);
        anyblasExpression_t e = NULL;
        const anyblasStatus_t status =
            anyblasExpressionCreate(handle, text.data, COUNT_OF(scalars), scalars, &e);
        if (status != ANYBLAS_STATUS_SUCCESS && !strstr(anyblasGetLastError(), "at column") &&
            !strstr(anyblasGetLastError(), " ax"))
            cr_assert_fail("%s", anyblasGetLastError());
        accepted += status == ANYBLAS_STATUS_SUCCESS;
        anyblasExpressionDestroy(e);
        buffer_free(&text);
    }
    cr_expect_gt(accepted, 500);
}

/* Broadcasting */

enum { INPUTS = 3 };

static void check_random_broadcast(random_source *source, int turn)
{
    static const anyblasDataType_t types[] = {F32, F16, BF16, I32, ANYBLAS_R_8I, I64, F64};
    static const int64_t shapes[][4] = {{5003},         {3, 1700}, {37, 131},
                                        {5, 1, 33, 28}, {2, 3, 1}, {9, 8, 64}};
    static const char *const names[] = {"a", "b", "c"};
    static random_tensor inputs[INPUTS];
    static double got[MOST_ELEMENTS];
    anyblasTensor_t wanted = {0}, layouts[INPUTS], result;
    int64_t elements = 1;
    for (const int64_t *shape = shapes[turn % COUNT_OF(shapes)];
         wanted.rank < 4 && shape[wanted.rank]; wanted.rank++)
        elements *= wanted.shape[wanted.rank] = shape[wanted.rank];
    const void *addresses[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
        random_tensor *t = &inputs[i];
        t->layout = (anyblasTensor_t){
            names[i], .type = types[random_between(source, 0, 5 + device_has_type(CASE_F64))]};
        make_tensor(&wanted, i == turn % INPUTS, source, t);
        layouts[i] = t->layout;
        addresses[i] = put_tensor(t);
    }
    anyblasExpression_t e = NULL;
    size_t bytes = 0;
    REQUIRE(anyblasExpressionCreate(handle, "a * b - c", INPUTS, layouts, &e));
    REQUIRE(anyblasExpressionGetResult(e, &result, &bytes));
    cr_assert(result.rank == wanted.rank &&
              memcmp(result.shape, wanted.shape, sizeof wanted.shape) == 0);
    cr_assert_eq(bytes, (size_t)(elements * value_bytes(result.type)));
    got[elements] = 99;
    void *memory = put_numbers(result.type, got, elements + 1);
    REQUIRE(anyblasExpressionRun(handle, e, INPUTS, addresses, memory));
    REQUIRE(anyblasExpressionDestroy(e));
    get_numbers(result.type, memory, got, elements + 1);
    int wrong = got[elements] != 99;
    for (int64_t i = 0; i < elements; i++)
        wrong +=
            got[i] != element_for(&inputs[0], &result, i) * element_for(&inputs[1], &result, i) -
                          element_for(&inputs[2], &result, i);
    cr_expect_eq(wrong, 0, "turn %d", turn);
}

SHARDED_TEST(user_expressions, any_layouts_broadcast, USER_PLACES)
{
    random_source source = random_start((uint64_t)part->index);
    open_user_place(part->index);
    for (int turn = 0; turn < (part->index == ON_DEVICE ? 24 : 150); turn++)
        check_random_broadcast(&source, turn);
}

Test(user_expressions, it_runs_again_in_place_and_in_order_with_the_blas)
{
    enum { N = 5000 };
    static double got[N];
    const anyblasTensor_t inputs[] = {{"x", F32, 1, .shape = {N}}, {"a", .type = F32}};
    const float two = 2, steps[] = {1, 5};
    anyblasExpression_t e = NULL;
    float *x = NULL, *a = NULL;
    open_user_place(ON_DEVICE);
    REQUIRE(anyblasMallocZeroed(handle, (void **)&x, N * sizeof *x));
    REQUIRE(anyblasMallocFrom(handle, (void **)&a, steps, sizeof steps));
    REQUIRE(anyblasExpressionCreate(handle, "x + a", 2, inputs, &e));
    for (int i = 0; i < 2; i++) {
        REQUIRE(anyblasExpressionRun(handle, e, 2, (const void *[]){x, a + i}, x));
        REQUIRE(anyblasSscal(handle, N, &two, x, 1));
    }
    get_numbers(F32, x, got, N);
    cr_expect(got[0] == 14 && got[N - 1] == 14);
    REQUIRE(anyblasExpressionDestroy(e));
    REQUIRE(anyblasFree(handle, x));
    REQUIRE(anyblasFree(handle, a));
}

Test(user_expressions, an_empty_result_needs_no_memory)
{
    const anyblasTensor_t inputs[] = {{"a", F32, 2, .shape = {0, 1}}, {"b", F32, 1, .shape = {7}}};
    anyblasExpression_t e = NULL;
    anyblasTensor_t result;
    size_t bytes = 1;
    open_user_place(AS_CUDA);
    REQUIRE(anyblasExpressionCreate(handle, "a + b", 2, inputs, &e));
    REQUIRE(anyblasExpressionGetResult(e, &result, &bytes));
    cr_expect(result.shape[0] == 0 && result.shape[1] == 7 && bytes == 0);
    REQUIRE(anyblasExpressionRun(handle, e, 2, NULL, NULL));
    REQUIRE(anyblasExpressionDestroy(e));
}
