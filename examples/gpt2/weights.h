/* GPT-2's weights, from model.safetensors: the length of a JSON header, the header, and the data.
 */
#ifndef EXAMPLES_GPT2_WEIGHTS_H
#define EXAMPLES_GPT2_WEIGHTS_H

#include <anyblas/runtime.h>
#include <stdint.h>

enum { NO_LAYER = -1 };

/* They stay on the device until the program ends. */
void load_weights(anyblasHandle_t handle, const char *folder);

/* The address of a tensor of so many floats, such as layer 0's "ln_1" and "bias". */
const float *weight(int layer, const char *name, const char *part, int count);

#endif
