/* rotg and rotmg, judged by what their results must do. */
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/judge.h"

#include <float.h>

DEVICE_SUITE(routine_rotations);

static const anyblasDataType_t types[] = {ANYBLAS_R_32F, ANYBLAS_R_64F, ANYBLAS_C_32F,
                                          ANYBLAS_C_64F};

/* A call's arguments, each in an element of one vector. A real one takes the real part. */
typedef struct {
    anyblasDataType_t type;
    bool on_device;
    number values[9];
} scalars;

typedef anyblasStatus_t scalar_routine(anyblasDataType_t type, void *const *at);

static anyblasStatus_t rotg(anyblasDataType_t type, void *const *at)
{
    if (value_parts(type) == 1)
        return type == ANYBLAS_R_32F ? anyblasSrotg(handle, at[0], at[1], at[2], at[3])
                                     : anyblasDrotg(handle, at[0], at[1], at[2], at[3]);
    return type == ANYBLAS_C_32F ? anyblasCrotg(handle, at[0], at[1], at[2], at[3])
                                 : anyblasZrotg(handle, at[0], at[1], at[2], at[3]);
}

static anyblasStatus_t rotmg(anyblasDataType_t type, void *const *at)
{
    return type == ANYBLAS_R_32F ? anyblasSrotmg(handle, at[0], at[1], at[2], at[3], at[4])
                                 : anyblasDrotmg(handle, at[0], at[1], at[2], at[3], at[4]);
}

/* Rounds `given` to its type, and returns what the call leaves. */
static scalars call(scalar_routine *function, scalars *given)
{
    enum { COUNT = COUNT_OF(given->values) };
    const array_form form = {given->type, COUNT, 1, 1, STORED_AS_VECTOR, COUNT, .increment = 1};
    array x = array_lay_out(form, (arrangement){.offset = 1}, false, 0);
    for (int i = 0; i < COUNT; i++)
        array_set(&x, (cell){.row = i}, given->values[i]);
    REQUIRE(array_send(handle, &x));
    REQUIRE(array_fetch(&x));
    void *at[COUNT];
    char *base = given->on_device ? x.before.block.address : x.after;
    for (int i = 0; i < COUNT; i++)
        at[i] = base + operand_bytes(&x.before, x.before.first + i);
    REQUIRE(anyblasSetPointerMode(handle, (anyblasPointerMode_t)given->on_device));
    REQUIRE(function(given->type, at));
    if (given->on_device)
        REQUIRE(array_fetch(&x));
    scalars left = *given;
    for (int i = 0; i < COUNT; i++) {
        given->values[i] = array_get(&x, x.before.host, (cell){.row = i});
        left.values[i] = array_get(&x, x.after, (cell){.row = i});
    }
    array_undo_cells(&x);
    cr_expect_eq(array_count_changed_bytes(&x), 0);
    array_free(&x);
    return left;
}

static bool is_single(anyblasDataType_t type)
{
    return value_bytes(type) == 4 * value_parts(type);
}

/* A result passes through at most two roots and three divisions, of 9 and 5 roundings on Vulkan,
 * and 12 other operations. One that is below the least normal number may be flushed. */
static bool is_near(anyblasDataType_t type, number value, number expected, long double size)
{
    const long double unit = is_single(type) ? 0x1p-24L : 0x1p-53L;
    return cabsl(value - expected) <= 45 * unit * size + (is_single(type) ? FLT_MIN : DBL_MIN);
}

#define EXPECT_NEAR(value, expected, size)                                                      \
    cr_expect(is_near(in.type, value, expected, size),                                          \
              "type %d%s, of %Lg, %Lg, %Lg, %Lg: %s is %.20Lg%+Lgi, not %.20Lg%+Lgi", in.type,  \
              in.on_device ? " on the device" : "", creall(in.values[0]), creall(in.values[1]), \
              creall(in.values[2]), creall(in.values[3]), #value, creall(value), cimagl(value), \
              creall(expected), cimagl(expected))

/* A real r has the sign of the larger of a and b. A complex one has a's phase. */
static void check_rotg(scalars in)
{
    const scalars out = call(rotg, &in);
    const number a = in.values[0], b = in.values[1];
    const bool is_real = value_parts(in.type) == 1, a_leads = cabsl(a) > cabsl(b);
    const number leader = is_real && !a_leads ? b : a;
    const number r = (leader == 0 ? 1 : leader / cabsl(leader)) * hypotl(cabsl(a), cabsl(b));
    const number c = b == 0 ? 1 : a / r, s = b == 0 ? 0 : conjl(b / r);
    EXPECT_NEAR(out.values[0], r, cabsl(r));
    EXPECT_NEAR(out.values[2], c, cabsl(c));
    EXPECT_NEAR(out.values[3], s, cabsl(s));
    const number z = !is_real ? b : a_leads || b == 0 ? s : out.values[2] == 0 ? 1 : 1 / c;
    if (cabsl(z) < (is_single(in.type) ? FLT_MAX : DBL_MAX))
        EXPECT_NEAR(out.values[1], z, is_real ? cabsl(z) : 0);
}

static void check_rotg_in(anyblasDataType_t type, bool on_device)
{
    const double max = is_single(type) ? FLT_MAX : DBL_MAX,
                 min = is_single(type) ? FLT_MIN : DBL_MIN;
    const double sizes[] = {0,        1,       -1,       0.3,       max / 4,
                            -max / 5, 4 * min, -7 * min, sqrt(max), sqrt(min)};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (int j = 0; j < COUNT_OF(sizes); j++) {
            const number phase = (i + j) % 3 == 0 ? 1 : 1 - 0.75 * I;
            check_rotg(
                (scalars){type, on_device, {sizes[i] * phase, sizes[j] * (j % 2 ? 1 + I : 1)}});
        }
}

Test(routine_rotations, rotg_neither_overflows_nor_underflows)
{
    for (int i = 0; i < 2 * COUNT_OF(types); i++)
        if (is_single(types[i / 2]) || device_has_type(CASE_F64))
            check_rotg_in(types[i / 2], i % 2);
}

Test(routine_rotations, rotg_passes_a_nan_on)
{
    for (int i = 0; i < 8; i++) {
        scalars in = {i & 4 ? ANYBLAS_C_32F : ANYBLAS_R_32F, i & 2, {1, 1}};
        in.values[i & 1] = NAN;
        cr_expect(isnan(size_of(call(rotg, &in).values[0])), "case %d", i);
    }
}

enum { D1, D2, X1, Y1, FLAG, H11, H21, H12, H22, UNWRITTEN = 77 };

static scalars rotmg_of(anyblasDataType_t type, bool on_device, const double *values)
{
    return (scalars){type,
                     on_device,
                     {values[D1], values[D2], values[X1], values[Y1], UNWRITTEN, UNWRITTEN,
                      UNWRITTEN, UNWRITTEN, UNWRITTEN}};
}

static number entry_of(const scalars *out, int entry, number implied)
{
    const int flag = (int)creall(out->values[FLAG]);
    if (flag == -1 || flag == (entry == H11 || entry == H22))
        return out->values[entry];
    cr_expect(out->values[entry] == UNWRITTEN, "flag %d implies entry %d", flag, entry - FLAG);
    return implied;
}

/* H must clear y1, and keep lengths: transpose(H) * new D * H = D. */
static void check_rotmg(scalars in)
{
    const scalars out = call(rotmg, &in);
    const bool is_identity = out.values[FLAG] == -2;
    const number h11 = entry_of(&out, H11, 1), h21 = entry_of(&out, H21, is_identity ? 0 : -1);
    const number h22 = entry_of(&out, H22, 1), h12 = entry_of(&out, H12, is_identity ? 0 : 1);
    const number x = in.values[X1], y = in.values[Y1], d1 = out.values[D1], d2 = out.values[D2];
    cr_expect(out.values[Y1] == y);
    cr_expect_eq(is_identity, in.values[D2] * y == 0);
    EXPECT_NEAR(out.values[X1], h11 * x + h12 * y, cabsl(h11 * x) + cabsl(h12 * y));
    EXPECT_NEAR(d1 * h11 * h11 + d2 * h21 * h21, in.values[D1],
                cabsl(d1 * h11 * h11) + cabsl(d2 * h21 * h21));
    EXPECT_NEAR(d1 * h12 * h12 + d2 * h22 * h22, in.values[D2],
                cabsl(d1 * h12 * h12) + cabsl(d2 * h22 * h22));
    if (is_identity)
        return;
    EXPECT_NEAR(h21 * x, -h22 * y, cabsl(h22 * y));
    for (int i = D1; i <= D2; i++) {
        const long double size = cabsl(out.values[i]);
        cr_expect(size == 0 || (0x1p-25L < size && size < 0x1p25L), "%Lg is not rescaled", size);
    }
}

Test(routine_rotations, rotmg_clears_y1_and_rescales)
{
    static const double inputs[][4] = {
        {2, 3, 5, 1},        {2, 3, 1, -5},       {1, 1, 1, 1},         {4, -0.1, 3, 2},
        {2, 0, 3, 4},        {2, 3, 4, 0},        {0, 3, 4, 5},         {2, 3, 0, 5},
        {1e-9, 2, 1e6, 1},   {1e9, 2, 1, 3},      {2, 1e-9, 3, 1},      {2, 1e9, 3, 1},
        {1e30, 1e-30, 1, 1}, {1e-30, 1e30, 1, 1}, {1e25, 3e25, 1, 0.5}, {1e-25, 3e-25, -2, 7}};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < COUNT_OF(inputs) && (i < 2 || device_has_type(CASE_F64)); j++)
            check_rotmg(rotmg_of(types[i / 2], i % 2, inputs[j]));
}

Test(routine_rotations, rotmg_gives_zeros_where_no_rotation_exists)
{
    static const double inputs[][4] = {{-1, 2, 3, 4}, {1, -2, 3, 4}};
    for (int i = 0; i < 2 * COUNT_OF(inputs); i++) {
        scalars in = rotmg_of(ANYBLAS_R_32F, i % 2, inputs[i / 2]);
        const scalars out = call(rotmg, &in);
        for (int j = D1; j <= H22; j++)
            cr_expect(out.values[j] == (j == Y1 ? 4 : j == FLAG ? -1 : 0), "case %d, %d", i, j);
    }
}

/* Netlib's loops that rescale never end on an Inf. */
Test(routine_rotations, rotmg_returns_on_inf_and_nan)
{
    for (int i = 0; i < 16; i++) {
        scalars in = rotmg_of(ANYBLAS_R_32F, i & 8, (double[]){2, 3, 5, 1});
        in.values[i & 3] = i & 4 ? NAN : INFINITY;
        const long double flag = creall(call(rotmg, &in).values[FLAG]);
        cr_expect(flag == -2 || flag == -1 || flag == 0 || flag == 1, "case %d: %Lg", i, flag);
    }
}

Test(routine_rotations, null_pointers_are_refused)
{
    static const char *const rotg_names[] = {"a", "b", "c", "s"};
    static const char *const rotmg_names[] = {"d1", "d2", "x1", "y1", "param"};
    for (int t = 0; t < COUNT_OF(types); t++)
        for (int i = 0; i < COUNT_OF(rotmg_names); i++) {
            anyblasDoubleComplex room[8] = {0};
            void *at[] = {&room[0], &room[1], &room[2], &room[3], &room[4]};
            at[i] = NULL;
            if (i < COUNT_OF(rotg_names))
                EXPECT_INVALID(rotg(types[t], at), rotg_names[i]);
            if (value_parts(types[t]) == 1)
                EXPECT_INVALID(rotmg(types[t], at), rotmg_names[i]);
        }
}
