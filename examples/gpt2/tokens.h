/* GPT-2's tokens: 256 bytes, the pairs that merges.txt lists, and one that ends a text. */
#ifndef EXAMPLES_GPT2_TOKENS_H
#define EXAMPLES_GPT2_TOKENS_H

#include <stdint.h>

enum { VOCABULARY = 50257 };

void load_vocabulary(const char *folder);

/* Returns the number of tokens, of which there may be `most`. */
int encode(const char *text, int32_t *tokens, int most);

void print_token(int32_t token);

#endif
