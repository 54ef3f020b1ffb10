/* The entry function is renamed, and a new one calls it and then makes portable.c's test. */
#include "backends/vulkan/shader/loop_watch.h"

#include "backends/vulkan/shader/spirv_words.h"

enum { ADDRESSES_64 = 5348, AT_AN_ADDRESS = 5349, ALIGNED = 2, NO_CONTROL = 0 };

/* The new ids, counted from the module's bound. */
/* clang-format off */
enum {
    BOOL, U32, U64, POINTER_TYPE,             /* types */
    ZERO, ONE, TWO, ADDRESS,                  /* constants */
    RENAMED, NOTHING, POINTER, FLAG, WANTED, TRIPS, NEXT, GOES_ON, WAS_CUT,
    START, HEAD, TRIP, AFTER, REPORT, FINISH, /* labels */
    NEW_IDS
};
/* clang-format on */

typedef struct {
    buffer *out;
    uint32_t id[NEW_IDS];
    uint32_t entry;
    uint32_t void_type, entry_type;
} watcher;

static void declare_needs(buffer *out)
{
    static const char name[32] = "SPV_KHR_physical_storage_buffer";
    const uint32_t head = OP_EXTENSION | (uint32_t)(1 + sizeof name / sizeof head) << 16;
    APPEND_INSTRUCTION(out, OP_CAPABILITY, CAN_USE_INT64);
    APPEND_INSTRUCTION(out, OP_CAPABILITY, CAN_USE_ADDRESSES);
    buffer_append(out, &head, sizeof head);
    buffer_append(out, name, sizeof name);
}

/* A type must not be declared twice, so the module's own takes the place of a new one. */
static void adopt_type(watcher *w, const uint32_t *in)
{
    if (opcode_of(in) == OP_TYPE_BOOL)
        w->id[BOOL] = word_of(in, 1);
    if (opcode_of(in) == OP_TYPE_INT && word_of(in, 3) == 0 && word_of(in, 2) >= 32)
        w->id[word_of(in, 2) == 32 ? U32 : U64] = word_of(in, 1);
}

static void declare_constants(const watcher *w, uint32_t bound, uint64_t flag)
{
    const uint32_t *id = w->id;
    if (id[BOOL] >= bound)
        APPEND_INSTRUCTION(w->out, OP_TYPE_BOOL, id[BOOL]);
    if (id[U32] >= bound)
        APPEND_INSTRUCTION(w->out, OP_TYPE_INT, id[U32], 32, 0);
    if (id[U64] >= bound)
        APPEND_INSTRUCTION(w->out, OP_TYPE_INT, id[U64], 64, 0);
    APPEND_INSTRUCTION(w->out, OP_TYPE_POINTER, id[POINTER_TYPE], AT_AN_ADDRESS, id[U32]);
    for (uint32_t value = 0; value <= 2; value++)
        APPEND_INSTRUCTION(w->out, OP_CONSTANT, id[U32], id[ZERO + value], value);
    APPEND_INSTRUCTION(w->out, OP_CONSTANT, id[U64], id[ADDRESS], (uint32_t)flag,
                       (uint32_t)(flag >> 32));
}

/* The bound is `flag | 2`, so that no compiler can unroll the loop. */
static void append_entry(const watcher *w)
{
    const uint32_t *id = w->id;
    buffer *out = w->out;
    APPEND_INSTRUCTION(out, OP_FUNCTION, w->void_type, w->entry, NO_CONTROL, w->entry_type);
    APPEND_INSTRUCTION(out, OP_LABEL, id[START]);
    APPEND_INSTRUCTION(out, OP_FUNCTION_CALL, w->void_type, id[NOTHING], id[RENAMED]);
    APPEND_INSTRUCTION(out, OP_CONVERT_U_TO_PTR, id[POINTER_TYPE], id[POINTER], id[ADDRESS]);
    APPEND_INSTRUCTION(out, OP_LOAD, id[U32], id[FLAG], id[POINTER], ALIGNED, sizeof(uint32_t));
    APPEND_INSTRUCTION(out, OP_BITWISE_OR, id[U32], id[WANTED], id[FLAG], id[TWO]);
    APPEND_INSTRUCTION(out, OP_BRANCH, id[HEAD]);

    APPEND_INSTRUCTION(out, OP_LABEL, id[HEAD]);
    APPEND_INSTRUCTION(out, OP_PHI, id[U32], id[TRIPS], id[ZERO], id[START], id[NEXT], id[TRIP]);
    APPEND_INSTRUCTION(out, OP_U_LESS_THAN, id[BOOL], id[GOES_ON], id[TRIPS], id[WANTED]);
    APPEND_INSTRUCTION(out, OP_LOOP_MERGE, id[AFTER], id[TRIP], NO_CONTROL);
    APPEND_INSTRUCTION(out, OP_BRANCH_CONDITIONAL, id[GOES_ON], id[TRIP], id[AFTER]);
    APPEND_INSTRUCTION(out, OP_LABEL, id[TRIP]);
    APPEND_INSTRUCTION(out, OP_I_ADD, id[U32], id[NEXT], id[TRIPS], id[ONE]);
    APPEND_INSTRUCTION(out, OP_BRANCH, id[HEAD]);

    APPEND_INSTRUCTION(out, OP_LABEL, id[AFTER]);
    APPEND_INSTRUCTION(out, OP_U_LESS_THAN, id[BOOL], id[WAS_CUT], id[TRIPS], id[TWO]);
    APPEND_INSTRUCTION(out, OP_SELECTION_MERGE, id[FINISH], NO_CONTROL);
    APPEND_INSTRUCTION(out, OP_BRANCH_CONDITIONAL, id[WAS_CUT], id[REPORT], id[FINISH]);
    APPEND_INSTRUCTION(out, OP_LABEL, id[REPORT]);
    APPEND_INSTRUCTION(out, OP_STORE, id[POINTER], id[ONE], ALIGNED, sizeof(uint32_t));
    APPEND_INSTRUCTION(out, OP_BRANCH, id[FINISH]);
    APPEND_INSTRUCTION(out, OP_LABEL, id[FINISH]);
    APPEND_INSTRUCTION(out, OP_RETURN);
    APPEND_INSTRUCTION(out, OP_FUNCTION_END);
}

static void append_edited(watcher *w, const uint32_t *in)
{
    if (opcode_of(in) == OP_MEMORY_MODEL) {
        APPEND_INSTRUCTION(w->out, OP_MEMORY_MODEL, ADDRESSES_64, word_of(in, 2));
    } else if (opcode_of(in) == OP_FUNCTION && word_of(in, 2) == w->entry) {
        w->void_type = word_of(in, 1);
        w->entry_type = word_of(in, 4);
        APPEND_INSTRUCTION(w->out, OP_FUNCTION, w->void_type, w->id[RENAMED], word_of(in, 3),
                           w->entry_type);
    } else {
        buffer_append(w->out, in, length_of(in) * sizeof *in);
    }
}

void spirv_append_watched(buffer *out, const buffer *module, uint32_t entry, uint64_t flag)
{
    const uint32_t *words = (const void *)module->data, bound = words[ID_BOUND_WORD];
    const uint32_t *in = words + HEADER_WORDS, *last = words + module->size / sizeof *words - 1;
    watcher w = {out, .entry = entry};
    for (uint32_t i = 0; i < NEW_IDS; i++)
        w.id[i] = bound + i;
    const uint32_t header[HEADER_WORDS] = {words[0], words[1], words[2], bound + NEW_IDS};
    buffer_append(out, header, sizeof header);
    for (; opcode_of(in) == OP_CAPABILITY; in += length_of(in))
        append_edited(&w, in);
    declare_needs(out);
    for (; in < last && opcode_of(in) != OP_FUNCTION; in += length_of(in)) {
        adopt_type(&w, in);
        append_edited(&w, in);
    }
    declare_constants(&w, bound, flag);
    for (; in < last; in += length_of(in))
        append_edited(&w, in);
    APPEND_INSTRUCTION(out, OP_FUNCTION_END);
    append_entry(&w);
}
