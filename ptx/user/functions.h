/* The usual functions of f32 and f64, which PTX and GLSL lack or only approximate. They do not
 * count on an fma being fused, since lavapipe's is not. docs/kernels.md gives their errors. */
#ifndef PTX_USER_FUNCTIONS_H
#define PTX_USER_FUNCTIONS_H

#include "ptx/ir/builder.h"

/* exponentials.c */
ir_value compute_exp(ir_builder *b, ir_value x);
ir_value compute_log(ir_builder *b, ir_value x);
ir_value compute_tanh(ir_builder *b, ir_value x);
ir_value compute_power(ir_builder *b, ir_value x, ir_value y);

/* activations.c */
ir_value compute_quick_gelu(ir_builder *b, ir_value x);
ir_value compute_quick_gelu_tanh(ir_builder *b, ir_value x);
ir_value compute_quick_silu(ir_builder *b, ir_value x);
ir_value compute_quick_sigmoid(ir_builder *b, ir_value x);

/* erf.c */
ir_value compute_erf(ir_builder *b, ir_value x);
ir_value compute_erfc(ir_builder *b, ir_value x);

/* trigonometry.c */
ir_value compute_sin(ir_builder *b, ir_value x);
ir_value compute_cos(ir_builder *b, ir_value x);

#endif
