/* The builder's folding, and each kind of mistake that the verifier refuses. */
#include "ptx/ir/cooperative_builder.h"
#include "ptx/ir/matrix_builder.h"
#include "tests/support/fixture.h"

static const ir_limits portable = {.max_threads = 256, .max_shared_bytes = 1024};
static const ir_limits with_copies = {
    .features = IR_ASYNC_COPY, .max_threads = 256, .max_shared_bytes = 1024};
static const ir_signature sound = {
    .name = "probe", .threads = 32, .shared_bytes = 64, .argument_bytes = 16};

/* A kernel under construction, and one value of each kind that is not a constant. */
static ir_builder builder, *const b = &builder;
static ir_value word, global, real, shared, flag;

static void begin_with(const ir_signature *signature, const ir_limits *limits)
{
    ir_begin(b, signature, limits);
    word = ir_thread_index(b);
    global = ir_argument(b, IR_U64, 0);
    real = ir_argument(b, IR_F32, 8);
    shared = ir_shared_base(b);
    flag = ir_lt(b, word, ir_u32(7));
}

static void begin(void)
{
    begin_with(&sound, &with_copies);
}

static void expect_fault(const char *message, int line)
{
    ir_kernel kernel;
    forget_last_error();
    expect_refusal(ir_finish(b, &kernel), ANYBLAS_STATUS_INTERNAL_ERROR, message, "ir_finish",
                   __FILE__, line);
    ir_kernel_free(&kernel);
}

/* The statements must spoil a sound kernel, with this message. */
#define EXPECT_FAULT(message, ...) (begin(), __VA_ARGS__, expect_fault(message, __LINE__))

static void begin_on(unsigned features)
{
    ir_signature signature = sound;
    signature.argument_bytes = 2 * IR_TMA_MAP_BYTES;
    begin_with(&signature,
               &(ir_limits){.features = features, .max_threads = 256, .max_shared_bytes = 1024});
}

/* The same on a device that has every feature. */
#define EXPECT_MATRIX_FAULT(message, ...) \
    (begin_on(~0U), __VA_ARGS__, expect_fault(message, __LINE__))

static ir_kernel finish(void)
{
    ir_kernel kernel;
    REQUIRE(ir_finish(b, &kernel));
    return kernel;
}

static void discard(void)
{
    ir_kernel kernel = finish();
    ir_kernel_free(&kernel);
}

static bool is_constant(ir_value x, ir_type type, uint64_t bits)
{
    return ir_is_constant(x) && x.type == type && x.bits == bits;
}

Test(ir, a_sound_kernel_records_the_features_that_it_uses)
{
    begin();
    const ir_value sum = ir_variable(b, real);
    const ir_range range = ir_for(b, ir_u32(0), word, ir_u32(1));
    ir_copy_async(b, flag, ir_at(shared, 48), ir_at(global, -16), IR_F32, 4);
    ir_increase(b, sum, ir_load(b, flag, ir_at(shared, 60), IR_F32));
    ir_end_for(b, range);
    ir_store(b, flag, ir_at(global, 4), sum);
    ir_kernel kernel = finish();
    cr_expect_eq(kernel.signature.features, IR_ASYNC_COPY);
    ir_kernel_free(&kernel);

    begin();
    kernel = finish();
    cr_expect_eq(kernel.signature.features, IR_PORTABLE);
    cr_expect_eq(kernel.instruction_count, 5);
    ir_kernel_free(&kernel);
}

Test(ir, integer_constants_fold_and_wrap, .init = begin, .fini = discard)
{
    cr_expect(is_constant(ir_add(b, ir_u32(UINT32_MAX), ir_u32(3)), IR_U32, 2));
    cr_expect(is_constant(ir_add(b, ir_u64(UINT32_MAX), ir_u64(1)), IR_U64, UINT64_C(1) << 32));
    cr_expect(is_constant(ir_sub(b, ir_u32(1), ir_u32(2)), IR_U32, UINT32_MAX));
    cr_expect(is_constant(ir_mul(b, ir_u32(1 << 16), ir_u32(65537)), IR_U32, 1 << 16));
    cr_expect(is_constant(ir_div(b, ir_u32(-1), ir_u32(2)), IR_U32, INT32_MAX));
    cr_expect(is_constant(ir_rem(b, ir_u32(17), ir_u32(5)), IR_U32, 2));
    cr_expect(is_constant(ir_lt(b, ir_u32(-1), ir_u32(1)), IR_BOOL, false));
    cr_expect(is_constant(ir_resize(b, IR_U32, ir_u64(-1)), IR_U32, UINT32_MAX));
    cr_expect(is_constant(ir_resize(b, IR_U64, ir_u32(-1)), IR_U64, UINT32_MAX));
}

Test(ir, integer_identities_fold, .init = begin, .fini = discard)
{
    cr_expect_eq(ir_add(b, ir_u32(0), word).id, word.id);
    cr_expect_eq(ir_mul(b, word, ir_u32(1)).id, word.id);
    cr_expect_eq(ir_fma(b, word, ir_u32(0), shared).id, shared.id);
    cr_expect_eq(ir_and(b, flag, ir_bool(true)).id, flag.id);
    cr_expect(is_constant(ir_mul(b, word, ir_u32(0)), IR_U32, 0));
    cr_expect(is_constant(ir_rem(b, word, ir_u32(1)), IR_U32, 0));
}

Test(ir, what_only_looks_like_an_identity_does_not_fold, .init = begin, .fini = discard)
{
    cr_expect_gt(ir_sub(b, ir_u32(0), word).id, flag.id);
    cr_expect_gt(ir_div(b, ir_u32(1), word).id, flag.id);
    cr_expect_gt(ir_and(b, word, ir_u32(1)).id, flag.id);
    cr_expect_gt(ir_mul(b, real, ir_f32(0)).id, flag.id, "0 * NaN is NaN");
    cr_expect_gt(ir_add(b, real, ir_f32(0)).id, flag.id, "-0 + 0 is 0");

    const ir_value variable = ir_variable(b, word);
    cr_expect_gt(ir_add(b, variable, ir_u32(0)).id, variable.id, "the variable may change later");
}

Test(ir, wrong_types_are_refused)
{
    EXPECT_FAULT("wrong type", ir_add(b, word, global));
    EXPECT_FAULT("wrong type", ir_add(b, word, ir_u64(0)));
    EXPECT_FAULT("wrong type", ir_fma(b, real, real, word));
    EXPECT_FAULT("wrong type", ir_fma_wide(b, global, word, global));
    EXPECT_FAULT("wrong type", ir_select(b, word, real, real));
    EXPECT_FAULT("wrong type", ir_not(b, word));
    EXPECT_FAULT("wrong type", ir_resize(b, IR_U64, real));
    EXPECT_FAULT("wrong type", ir_if(b, word), ir_end_if(b));
    EXPECT_FAULT("wrong type", ir_load(b, flag, ir_at(real, 0), IR_F32));
    EXPECT_FAULT("wrong type", ir_assign(b, ir_variable(b, real), word));
    EXPECT_FAULT("wrong type",
                 ir_store_vector(b, flag, ir_at(global, 0), 2, (ir_value[]){real, word}));
    EXPECT_FAULT("wrong type",
                 ir_copy_async(b, flag, ir_at(global, 0), ir_at(shared, 0), IR_F32, 1));
    EXPECT_FAULT("does not take this type", ir_div(b, real, real));
    EXPECT_FAULT("does not take this type", ir_add(b, flag, flag));
    EXPECT_FAULT("does not take this type", ir_shuffle_xor(b, global, word));
    EXPECT_FAULT("does not take this type", ir_load(b, flag, ir_at(global, 0), IR_BOOL));
    EXPECT_FAULT("does not take this type", ir_xor(b, real, real));
    EXPECT_FAULT("does not take this type", ir_neg(b, word));
    EXPECT_FAULT("wrong type", ir_exp2(b, word));
    EXPECT_FAULT("wrong type", ir_ratio(b, real, word));
    EXPECT_FAULT("wrong type", ir_unpack_f16(b, real));
    EXPECT_FAULT("changes the size", ir_bitcast(b, IR_F32, global));
}

Test(ir, misused_values_are_refused)
{
    ir_value inner = {0};
    EXPECT_FAULT("not in scope", ir_if(b, flag), inner = ir_add(b, word, word), ir_end_if(b),
                 ir_add(b, inner, word));
    EXPECT_FAULT("not in scope", ir_if(b, flag), inner = ir_add(b, word, word), ir_else(b),
                 ir_add(b, inner, word), ir_end_if(b));
    EXPECT_FAULT("not in scope", ir_loop(b), inner = ir_variable(b, word), ir_break_if(b, flag),
                 ir_end_loop(b), ir_assign(b, inner, word));
    EXPECT_FAULT("not in scope", ir_add(b, word, (ir_value){.id = 1000, .type = IR_U32}));
    EXPECT_FAULT("only a variable", ir_assign(b, word, shared));
    EXPECT_FAULT("only a variable", ir_assign(b, ir_u32(1), word));
    EXPECT_FAULT("divides by zero", ir_div(b, word, ir_u32(0)));
    EXPECT_FAULT("divides by zero", ir_rem(b, ir_u32(4), ir_u32(0)));
}

Test(ir, bad_accesses_are_refused)
{
    ir_value out[2 * IR_MAX_WIDTH];
    EXPECT_FAULT("misaligned", ir_load(b, flag, ir_at(global, 2), IR_F32));
    EXPECT_FAULT("misaligned", ir_load_vector(b, flag, ir_at(shared, 8), IR_F32, 4, out));
    EXPECT_FAULT("misaligned",
                 ir_copy_async(b, flag, ir_at(shared, 0), ir_at(global, 4), IR_F32, 4));
    EXPECT_FAULT("misaligned", ir_argument(b, IR_U64, 4));
    EXPECT_FAULT("outside the argument block", ir_argument(b, IR_U32, 16));
    EXPECT_FAULT("outside shared memory", ir_store(b, flag, ir_at(shared, 64), real));
    EXPECT_FAULT("outside shared memory", ir_store(b, flag, ir_at(shared, -4), real));
    EXPECT_FAULT("address is a constant", ir_store(b, flag, ir_at(ir_u64(0), 0), real));
    EXPECT_FAULT("width", ir_load_vector(b, flag, ir_at(global, 0), IR_F32, 3, out));
    EXPECT_FAULT("width", ir_load_vector(b, flag, ir_at(global, 0), IR_F32, 8, out));
    EXPECT_FAULT("wider than 16 bytes", ir_load_vector(b, flag, ir_at(global, 0), IR_U64, 4, out));
    EXPECT_FAULT("negative", ir_copy_wait(b, -1));
}

Test(ir, bad_narrow_accesses_are_refused)
{
    EXPECT_FAULT("this width", ir_load_narrow(b, flag, ir_at(global, 0), 4));
    EXPECT_FAULT("this width", ir_store_narrow(b, flag, ir_at(global, 0), 4, word));
    EXPECT_FAULT("misaligned", ir_load_narrow(b, flag, ir_at(global, 1), 2));
    EXPECT_FAULT("misaligned", ir_store_narrow(b, flag, ir_at(global, -1), 2, word));
    EXPECT_FAULT("wrong type", ir_load_narrow(b, flag, ir_at(shared, 0), 2));
    EXPECT_FAULT("wrong type", ir_store_narrow(b, flag, ir_at(global, 0), 2, real));
}

static ir_value new_sum(ir_type type)
{
    return ir_variable(b, ir_number(ir_sum_type(type), 0));
}

static void mma_on(ir_mma_shape shape, ir_value sum, ir_value core)
{
    ir_value operands[16];
    for (int i = 0; i < COUNT_OF(operands); i++)
        operands[i] = i < 2 * shape.height ? sum : core;
    ir_mma(b, shape, operands);
}

static void mma(ir_mma_shape shape)
{
    mma_on(shape, new_sum(shape.type), ir_number(ir_carrier_type(shape.type), 0));
}

static unsigned finished_features(void)
{
    ir_kernel kernel = finish();
    const unsigned features = kernel.signature.features;
    ir_kernel_free(&kernel);
    return features;
}

Test(ir, each_mma_shape_needs_its_own_generation)
{
    static const struct {
        ir_mma_shape shape;
        unsigned needs;
    } rows[] = {
        {{IR_F16, 2, 1}, IR_MATRIX},
        {{IR_S8, 1, 1}, IR_MATRIX},
        {{IR_F16, 2, 2}, IR_MATRIX_WIDE},
        {{IR_BF16, 2, 2}, IR_MATRIX_WIDE},
        {{IR_TF32, 2, 2}, IR_MATRIX_WIDE},
        {{IR_S8, 2, 2}, IR_MATRIX_WIDE},
        {{IR_F64, 1, 1}, IR_MATRIX_WIDE | IR_FLOAT64},
        {{IR_F64, 2, 4}, IR_MATRIX_WIDE_F64 | IR_FLOAT64},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        begin_on(~0U);
        mma(rows[i].shape);
        cr_expect_eq(finished_features(), IR_MATRIX | rows[i].needs, "row %d", i);
        begin_on(~rows[i].needs | IR_FLOAT64);
        mma(rows[i].shape);
        expect_fault("lacks this feature", __LINE__);
    }
}

Test(ir, bad_mmas_are_refused)
{
    const ir_mma_shape halves = {IR_F16, 2, 2};
    EXPECT_MATRIX_FAULT("this shape", mma((ir_mma_shape){IR_F16, 1, 1}));
    EXPECT_MATRIX_FAULT("this shape", mma((ir_mma_shape){IR_F16, 2, 4}));
    EXPECT_MATRIX_FAULT("this shape", mma((ir_mma_shape){IR_BF16, 1, 1}));
    EXPECT_MATRIX_FAULT("this shape", mma((ir_mma_shape){IR_F64, 1, 2}));
    EXPECT_MATRIX_FAULT("does not take this type", mma((ir_mma_shape){IR_F32, 2, 2}));
    EXPECT_MATRIX_FAULT("only a variable", mma_on(halves, real, word));
    EXPECT_MATRIX_FAULT("wrong type", mma_on(halves, new_sum(IR_S8), word));
    EXPECT_MATRIX_FAULT("wrong type", mma_on(halves, new_sum(IR_F16), real));
}

static void wgmma_on(ir_type type, int transposed, int sums, ir_value descriptor, ir_value sum)
{
    ir_value operands[3 + 2 * IR_MAX_WGMMA_SUMS] = {descriptor, descriptor, flag};
    for (int i = 0; i < sums; i++)
        operands[3 + i] = sum;
    ir_wgmma(b, type, transposed, 3 + sums, operands);
}

static void wgmma(ir_type type, int transposed, int sums)
{
    wgmma_on(type, transposed, sums, global, new_sum(type));
}

Test(ir, bad_wgmmas_are_refused)
{
    begin_on(IR_HOPPER);
    wgmma(IR_BF16, IR_TRANSPOSED_A | IR_TRANSPOSED_B, IR_MAX_WGMMA_SUMS);
    wgmma(IR_TF32, 0, 20);
    wgmma(IR_S8, 0, 12);
    cr_expect_eq(finished_features(), IR_HOPPER);

    EXPECT_MATRIX_FAULT("this shape", wgmma(IR_F16, 0, 0));
    EXPECT_MATRIX_FAULT("this shape", wgmma(IR_F16, 0, 6));
    EXPECT_MATRIX_FAULT("this shape", wgmma(IR_F16, 0, IR_MAX_WGMMA_SUMS + 4));
    EXPECT_MATRIX_FAULT("this shape", wgmma(IR_S8, 0, 20));
    EXPECT_MATRIX_FAULT("can be transposed", wgmma(IR_TF32, IR_TRANSPOSED_B, 4));
    EXPECT_MATRIX_FAULT("does not take this type", wgmma(IR_F64, 0, 4));
    EXPECT_MATRIX_FAULT("wrong type", wgmma_on(IR_F16, 0, 4, word, new_sum(IR_F16)));
    EXPECT_MATRIX_FAULT("only a variable", wgmma_on(IR_F16, 0, 4, global, real));
    EXPECT_MATRIX_FAULT("negative", ir_wgmma_wait(b, -1));
}

Test(ir, bad_moves_of_matrices_are_refused)
{
    ir_value cores[4] = {ir_u32(0), ir_u32(0), ir_u32(0), ir_u32(0)};
    EXPECT_MATRIX_FAULT("outside shared memory",
                        ir_store_matrix(b, ir_at(shared, 64), false, cores));
    EXPECT_MATRIX_FAULT("misaligned", ir_load_matrix(b, ir_at(shared, 8), false, 1, cores));
    EXPECT_MATRIX_FAULT("wrong type", ir_load_matrix(b, ir_at(global, 0), false, 4, cores));
    EXPECT_MATRIX_FAULT("misaligned", ir_tma_prefetch(b, 32));
    EXPECT_MATRIX_FAULT("outside the argument block", ir_tma_prefetch(b, 192));
    EXPECT_MATRIX_FAULT("negative", ir_tma_wait(b, -1));
}

static void nest(int depth)
{
    for (int i = 0; i < depth; i++)
        ir_if(b, flag);
    for (int i = 0; i < depth; i++)
        ir_end_if(b);
}

Test(ir, bad_nesting_is_refused)
{
    EXPECT_FAULT("left open", ir_if(b, flag));
    EXPECT_FAULT("matches no open", ir_end_if(b));
    EXPECT_FAULT("matches no open", ir_if(b, flag), ir_else(b), ir_else(b), ir_end_if(b));
    EXPECT_FAULT("matches no open", ir_loop(b), ir_break_if(b, flag), ir_end_if(b));
    EXPECT_FAULT("outside any loop", ir_if(b, flag), ir_break_if(b, flag), ir_end_if(b));
    EXPECT_FAULT("no exit", ir_loop(b), ir_end_loop(b));
    EXPECT_FAULT("no exit", ir_loop(b), ir_loop(b), ir_break_if(b, flag), ir_end_loop(b),
                 ir_end_loop(b));
    EXPECT_FAULT("too deeply", nest(IR_MAX_DEPTH + 1));
    begin();
    nest(IR_MAX_DEPTH);
    discard();
}

Test(ir, what_the_device_lacks_is_refused)
{
    EXPECT_FAULT("lacks this feature", ir_await_grid(b));
    EXPECT_FAULT("lacks this feature", ir_bitcast(b, IR_F64, global));
    EXPECT_FAULT("lacks this feature", ir_pack(b, IR_F16, real, real));
    begin_with(&sound, &portable);
    ir_copy_commit(b);
    expect_fault("lacks this feature", __LINE__);
}

Test(ir, bad_signatures_are_refused)
{
    static const struct {
        ir_signature signature;
        const char *message;
    } bad[] = {
        {{.name = "", .threads = 1}, "identifier"},
        {{.name = "a-b", .threads = 1}, "identifier"},
        {{.name = "a", .threads = 0}, "threads"},
        {{.name = "a", .threads = 257}, "threads"},
        {{.name = "a", .threads = 1, .shared_bytes = 1025}, "shared memory"},
        {{.name = "a", .threads = 1, .argument_bytes = IR_MAX_ARGUMENT_BYTES + 4}, "argument"},
        {{.name = "a", .threads = 1, .cluster_blocks = 2}, "cluster"},
    };
    for (int i = 0; i < COUNT_OF(bad); i++) {
        ir_begin(b, &bad[i].signature, &portable);
        expect_fault(bad[i].message, __LINE__);
    }
}

Test(ir, damaged_instructions_are_refused, .init = begin)
{
    ir_kernel kernel = finish();
    ir_instruction *last = &kernel.instructions[kernel.instruction_count - 1];
    last->operand_count--;
    EXPECT_REFUSAL(ir_verify(&kernel, &portable), ANYBLAS_STATUS_INTERNAL_ERROR, "missing");
    last->operand_count += 2;
    EXPECT_REFUSAL(ir_verify(&kernel, &portable), ANYBLAS_STATUS_INTERNAL_ERROR, "too many");
    last->operand_count--;
    last->result++;
    EXPECT_REFUSAL(ir_verify(&kernel, &portable), ANYBLAS_STATUS_INTERNAL_ERROR, "misnumbered");
    ir_kernel_free(&kernel);
}

Test(ir, the_message_places_the_first_mistake)
{
    EXPECT_FAULT("probe, instruction 5 (div f32)", ir_div(b, real, real), ir_end_if(b));
}

/* Its 64 bytes of shared memory hold one 4 by 4 matrix of sums. */
static void begin_with_matrices(int lanes)
{
    begin_with(
        &sound,
        &(ir_limits){IR_COOPERATIVE | IR_FULL_SUBGROUPS, 256, 1024, lanes, 1, {{IR_F16, 4, 4, 4}}});
    ir_use_matrices(b, IR_F16);
}

#define EXPECT_COOPERATIVE_FAULT(message, ...) \
    (begin_with_matrices(32), __VA_ARGS__, expect_fault(message, __LINE__))

static void multiply_matrices(ir_type first_factor, int offset, int pitch)
{
    const ir_value rows = ir_cooperative_load(b, first_factor, ir_at(shared, offset), pitch, true);
    const ir_value columns = ir_cooperative_load(b, IR_COLUMNS, ir_at(shared, 0), 16, false);
    const ir_value sums = ir_cooperative_clear(b);
    ir_cooperative_multiply(b, sums, rows, columns);
    ir_cooperative_store(b, ir_at(shared, 0), 16, sums);
}

Test(ir, cooperative_matrices_are_checked)
{
    begin_with_matrices(32);
    multiply_matrices(IR_ROWS, 8, 16);
    discard();
    EXPECT_COOPERATIVE_FAULT("wrong type", multiply_matrices(IR_COLUMNS, 0, 16));
    EXPECT_COOPERATIVE_FAULT("misaligned", multiply_matrices(IR_ROWS, 4, 16));
    EXPECT_COOPERATIVE_FAULT("pitch", multiply_matrices(IR_ROWS, 0, 8));
    EXPECT_COOPERATIVE_FAULT("outside shared memory", multiply_matrices(IR_ROWS, 16, 16));
    EXPECT_COOPERATIVE_FAULT("this type", ir_use_matrices(b, IR_S8), ir_cooperative_clear(b));
    begin_with_matrices(64);
    ir_cooperative_clear(b);
    expect_fault("full subgroups", __LINE__);
}
