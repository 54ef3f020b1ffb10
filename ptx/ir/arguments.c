#include "ptx/ir/arguments.h"

#include "base/numeric.h"

#include <string.h>

enum { WORD = sizeof(uint32_t), MAP_ALIGNMENT = 64 };

typedef struct {
    int32_t *offset; /* NULL if the instruction reads no argument */
    int words;
} argument_read;

static argument_read find_read(ir_instruction *in)
{
    if (in->opcode == IR_ARGUMENT)
        return (argument_read){&in->offset, ir_type_bytes(in->type) / WORD};
    if (in->opcode == IR_TMA_PREFETCH || in->opcode == IR_TMA_LOAD || in->opcode == IR_TMA_STORE)
        return (argument_read){&in->source_offset, IR_TMA_MAP_BYTES / WORD};
    return (argument_read){0};
}

/* Adds the arguments of one size, but for those that are part of a larger one. */
static void place_arguments(ir_kernel *kernel, int words, int place[IR_MAX_ARGUMENT_WORDS])
{
    bool is_read[IR_MAX_ARGUMENT_WORDS] = {false};
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const argument_read read = find_read(&kernel->instructions[i]);
        if (read.offset && read.words == words)
            is_read[*read.offset / WORD] = true;
    }
    ir_argument_layout *layout = &kernel->arguments;
    for (int first = 0; first < IR_MAX_ARGUMENT_WORDS; first++) {
        if (!is_read[first] || place[first] >= 0)
            continue;
        layout->words = ROUND_UP(layout->words, MIN(words, MAP_ALIGNMENT / WORD));
        for (int word = first; word < first + words; word++) {
            place[word] = layout->words++;
            layout->source[place[word]] = (uint16_t)word;
        }
    }
}

void ir_pack_arguments(ir_kernel *kernel)
{
    int place[IR_MAX_ARGUMENT_WORDS];
    memset(place, -1, sizeof place);
    /* In this order only a map can need padding, and Vulkan, which is short of room, has none. */
    place_arguments(kernel, 2, place);
    place_arguments(kernel, 1, place);
    place_arguments(kernel, IR_TMA_MAP_BYTES / WORD, place);
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const argument_read read = find_read(&kernel->instructions[i]);
        if (read.offset)
            *read.offset = place[*read.offset / WORD] * WORD;
    }
    kernel->signature.argument_bytes = kernel->arguments.words * WORD;
}

void ir_bind_arguments(const ir_argument_layout *layout, const void *named, void *block)
{
    for (size_t word = 0; word < (size_t)layout->words; word++)
        memcpy((char *)block + word * WORD,
               (const char *)named + (size_t)layout->source[word] * WORD, WORD);
}
