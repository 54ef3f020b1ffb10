#include "bench/measure/error_bound.h"

#include "base/error_terms.h"

/* A running sum of size sqrt(energy) is rounded up to 16 times, or any number of smaller parts
 * once. */
static double narrow_partials(double unit)
{
    return DEVIATIONS * unit * sqrt(16);
}

/* Terms of one sign have partial sums of up to sqrt(terms * energy), by Cauchy and Schwarz. */
static double growing_sums(double unit, double terms)
{
    return DEVIATIONS * unit * terms;
}

/* A value far below its neighbours along k keeps as few as 15 bits in two f16 pieces, but only in
 * wide data can its product be among the largest. */
static double f16_piece_unit(data_kind data)
{
    return data == DATA_WIDE ? 0x1p-15 : 0x1p-22;
}

error_model error_model_of(const shape *s, error_sources sources)
{
    const gemm_type *type = shape_type(s);
    const double terms = (double)s->k * type->parts;
    /* These two modes multiply TF32 as f32, with FMAs. */
    const bool tf32 = type->compute == ANYBLAS_COMPUTE_32F_FAST_TF32 &&
                      sources.math != ANYBLAS_PEDANTIC_MATH &&
                      sources.math != ANYBLAS_MATH_BATCH_INVARIANT;
    const bool has_one_sign = s->data == DATA_POSITIVE || s->gram; /* as squares have */
    /* Integer sums are exact, but the float64 that they are compared with is not. */
    const double unit = type->sum == SCALAR_F32 ? 0x1p-24 : 0x1p-53;
    error_model model = {.arithmetic = rounded_sums(unit, terms)};
    if (type->output.scalar == SCALAR_F16)
        model = (error_model){model.arithmetic, 0x1p-11, 0x1p-14, 0};
    if (type->output.scalar == SCALAR_BF16)
        model = (error_model){model.arithmetic, 0x1p-8, 0x1p-126, 0};
    if (tf32 || model.output_unit > 0)
        model.arithmetic += truncated_sums(terms);
    if (tf32)
        model.arithmetic += tf32_inputs();
    else if (sources.math == ANYBLAS_FAST_MATH && type->input.scalar == SCALAR_F32)
        model.arithmetic += f16_pieces(f16_piece_unit(s->data));
    /* With terms of one sign, the cuts add up within each run and from run to run. */
    if (has_fp8_factors(type))
        model.arithmetic += fp8_sums(terms) * (has_one_sign ? sqrt(terms) : 1);
    if (has_one_sign)
        model.arithmetic += growing_sums(unit, terms);
    if (sources.partials == PARTIALS_NARROW)
        model.arithmetic += narrow_partials(model.output_unit);
    /* Among the denormals, each term is rounded by up to half of the least one. */
    model.underflow = type->sum == SCALAR_F32 ? terms * 0x1p-150 : 0;
    return model;
}

double error_bound(const error_model *model, int64_t entries, double product_energy,
                   double entry_energy)
{
    /* By Cauchy and Schwarz, few roundings add up to at most sqrt(entries) times their norm. */
    const double roundings = fmin(sqrt((double)entries), DEVIATIONS) * sqrt(entry_energy);
    const double underflows =
        2 * (double)entries * (model->output_unit * model->least_normal + model->underflow);
    return model->arithmetic * sqrt(product_energy) + model->output_unit * roundings + underflows;
}
