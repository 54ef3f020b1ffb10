/* Folds the partial results of a formula's sum or maximum, in an order that the sizes fix. A thread
 * makes one value, so a long fold takes several launches, each in place. */
#include "ptx/gemm/epilogue/formula.h"
#include "ptx/gemm/scheduler/groups.h"
#include "ptx/kinds.h"

enum { LOADS = 16 };

/* The values of `from` that one product has. */
typedef struct {
    ir_value address, count;
} value_run;

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)spec, (void)limits;
    return (kernel_footprint){TOTALS_THREADS, 0, 64, .saves_registers = false};
}

static ir_value find_value(ir_builder *b, size_t array, ir_value product, ir_value index, int bytes)
{
    const ir_value first = ir_argument(b, IR_U64, array + offsetof(matrix_arguments, address));
    const ir_value stride = ir_argument(b, IR_U64, array + offsetof(matrix_arguments, stride));
    const ir_value start = ir_fma(b, ir_resize(b, IR_U64, product), stride, first);
    return ir_fma_wide(b, index, ir_u32(bytes), start);
}

static value_run find_values(ir_builder *b, ir_value product, int bytes)
{
    const ir_value columns = ARGUMENT(b, IR_U32, totals.group_columns);
    const ir_value width = ARGUMENT(b, IR_U32, totals.width);
    const ir_value first = ir_variable(b, ir_u32(0));
    value_run run = {.count = ir_variable(b, ARGUMENT(b, IR_U32, totals.count))};
    ir_if(b, ir_ne(b, columns, ir_u32(0)));
    const group_span span = find_group_span(b, ANYBLAS_GROUPS_ALONG_N, product);
    const ir_value slots = count_tiles_in(b, ir_sub(b, span.end, span.start), columns);
    ir_assign(b, first, ir_mul(b, ir_add(b, ir_div(b, span.start, columns), product), width));
    ir_assign(b, run.count, ir_mul(b, slots, width));
    ir_end_if(b);
    run.address = find_value(b, offsetof(gemm_arguments, totals.from), product, first, bytes);
    return run;
}

static void fold(ir_builder *b, reduction_kind reduction, value_run run, ir_value index,
                 ir_value total)
{
    const ir_value width = ARGUMENT(b, IR_U32, totals.width);
    const ir_value identity = reduction_identity(reduction, total.type);
    const ir_value bytes = ir_u32(ir_type_bytes(total.type));
    ir_assign(b, total, identity);
    const ir_range loop = ir_for(b, index, run.count, ir_mul(b, width, ir_u32(LOADS)));
    ir_value values[LOADS];
    for (int i = 0; i < LOADS; i++) {
        const ir_value at = ir_fma(b, width, ir_u32(i), loop.index),
                       exists = ir_lt(b, at, run.count);
        values[i] =
            ir_load(b, exists, ir_at(ir_fma_wide(b, at, bytes, run.address), 0), total.type);
        values[i] = ir_select(b, exists, values[i], identity);
    }
    ir_assign(b, total,
              reduce_pair(b, reduction, total, reduce_values(b, reduction, values, LOADS)));
    ir_end_for(b, loop);
}

static void fold_with_earlier(ir_builder *b, reduction_kind reduction, ir_value product,
                              ir_value index, ir_value total)
{
    const int bytes = ir_type_bytes(total.type);
    fold(b, reduction, find_values(b, product, bytes), index, total);
    ir_if(b, ir_ne(b, ARGUMENT(b, IR_U64, totals.earlier.address), ir_u64(0)));
    const ir_value address =
        find_value(b, offsetof(gemm_arguments, totals.earlier), product, index, bytes);
    const ir_value earlier = ir_load(b, ir_bool(true), ir_at(address, 0), total.type);
    ir_assign(b, total, reduce_pair(b, reduction, earlier, total));
    ir_end_if(b);
}

static void store_total(ir_builder *b, format wide, ir_value product, ir_value index,
                        ir_value total)
{
    const format choices[] = {wide, FORMAT_F16, FORMAT_BF16};
    for (int i = 0; i < (wide == FORMAT_F32 ? COUNT_OF(choices) : 1); i++) {
        const ir_value address = find_value(b, offsetof(gemm_arguments, totals.to), product, index,
                                            formats[choices[i]].bytes);
        const ir_value is_chosen =
            ir_eq(b, ARGUMENT(b, IR_U32, totals.to_format), ir_u32(choices[i]));
        store_elements(b, is_chosen, ir_at(address, 0), choices[i], 1, &total);
    }
}

static ir_value is_wanted(ir_builder *b, ir_value product, ir_value index)
{
    const ir_value wanted = ir_variable(b, ir_lt(b, product, ARGUMENT(b, IR_U32, totals.products)));
    ir_if(b, ir_ne(b, ARGUMENT(b, IR_U32, totals.ends_with_groups), ir_u32(0)));
    const ir_value last = ir_sub(b, ARGUMENT(b, IR_U32, batch), ir_u32(1));
    const ir_value end = find_group_span(b, ANYBLAS_GROUPS_ALONG_N, last).end;
    ir_assign(b, wanted, ir_and(b, wanted, ir_lt(b, index, end)));
    ir_end_if(b);
    return wanted;
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const ir_value thread = ir_thread_index(b);
    ir_value index = ir_fma(b, ir_block_index(b), ir_u32(TOTALS_THREADS), thread);
    const ir_value product = divide(b, &index, ARGUMENT(b, IR_U32, totals.width));
    const ir_value total = ir_variable(b, ir_number(value_type(spec->output), 0));
    await_inputs(b);
    ir_if(b, is_wanted(b, product, index));
    ir_if(b, ir_ne(b, ARGUMENT(b, IR_U32, totals.is_maximum), ir_u32(0)));
    fold_with_earlier(b, REDUCTION_MAXIMUM, product, index, total);
    ir_else(b);
    fold_with_earlier(b, REDUCTION_SUM, product, index, total);
    ir_end_if(b);
    store_total(b, spec->output, product, index, total);
    ir_end_if(b);
}

const kind_row totals_kind = {
    .name = "totals",
    .describe = describe_helper_kernel,
    .measure = measure,
    .generate = generate,
};
