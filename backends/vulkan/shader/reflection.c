#include "backends/vulkan/shader/reflection.h"

#include "backends/vulkan/shader/float_controls.h"
#include "backends/vulkan/shader/spirv_words.h"

#include <stdlib.h>
#include <string.h>

/* Numbers from the SPIR-V specification. */
enum { VERSION_1_5 = 0x10500, MOST_IDS = 0x3FFFFF };
enum { BUFFER_BLOCK = 3, BUILT_IN = 11, BINDING = 33, DESCRIPTOR_SET, OFFSET };
enum { UNIFORM_CONSTANT = 0, UNIFORM = 2, WORKGROUP = 4, PUSH_CONSTANT = 9, STORAGE_BUFFER = 12 };
enum { GL_COMPUTE = 5, LOCAL_SIZE = 17, WORKGROUP_SIZE = 25 };

/* What is known of an id. Each field suits some kinds. */
typedef struct {
    uint64_t size;              /* a type's bytes, or a constant's value */
    const uint32_t *definition; /* the instruction, for a struct */
    uint8_t first_bytes;        /* of the number that a type starts with */
    uint32_t binding, set;
    uint32_t pointee;
    uint32_t last_member, last_offset;
    bool is_buffer_block, is_block_size;
} id_facts;

typedef struct {
    const vulkan_adapter *adapter;
    const char *entry;
    id_facts *ids; /* 0 stands in for any that is out of range */
    uint32_t id_count;
    const uint32_t *first, *instruction;
    shader_needs *needs;
} reflection;

static void advance(reflection *r)
{
    r->instruction += MAX(length_of(r->instruction), 1);
}

static uint32_t word(const reflection *r, uint32_t index)
{
    return word_of(r->instruction, index);
}

static id_facts *facts_of(const reflection *r, uint32_t id)
{
    return &r->ids[id < r->id_count ? id : 0];
}

/* Of the id in one of the instruction's words. */
static id_facts *id_at(const reflection *r, uint32_t index)
{
    return facts_of(r, word(r, index));
}

static anyblasStatus_t check_capability(const vulkan_adapter *adapter, uint32_t capability)
{
    enum {
        SHADER = 1,
        INT16 = 22,
        INT8 = 39,
        FIRST_OF_SUBGROUPS = 61,
        SUBGROUP_KINDS = 8,
        STORAGE_16 = 4433,
    };
    const bool keeps_subnormals = find_float_controls(adapter).subnormals != 0;
    const uint32_t subgroup_kind = capability - FIRST_OF_SUBGROUPS;
    if (capability <= SHADER || capability == CAN_USE_INT64 || capability == STORAGE_16 ||
        capability == CAN_PRESERVE_SPECIAL_VALUES || capability == CAN_USE_ADDRESSES ||
        (capability == CAN_PRESERVE_SUBNORMALS && keeps_subnormals) ||
        (capability == CAN_USE_FLOAT16 && adapter->has_float16) ||
        (capability == CAN_ROUND_TO_NEAREST && find_float_controls(adapter).nearest_f16) ||
        (capability == CAN_USE_FLOAT64 && adapter->has_float64) ||
        (subgroup_kind < SUBGROUP_KINDS &&
         adapter->core_1_1.subgroupSupportedOperations >> subgroup_kind & 1))
        return ANYBLAS_STATUS_SUCCESS;
    static const char *const names[] = {[CAN_USE_FLOAT16] = " (f16 arithmetic)",
                                        [CAN_USE_FLOAT64] = " (f64)",
                                        [INT16] = " (i16 arithmetic)",
                                        [INT8] = " (i8 arithmetic)"};
    return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                "it needs SPIR-V's capability %u%s, which is not enabled on this device",
                capability, capability <= INT8 && names[capability] ? names[capability] : "");
}

static void note_entry_point(reflection *r)
{
    const size_t bytes = strlen(r->entry) + 1;
    if (word(r, 1) == GL_COMPUTE &&
        3 * sizeof(uint32_t) + bytes <= length_of(r->instruction) * sizeof(uint32_t) &&
        memcmp(r->instruction + 3, r->entry, bytes) == 0)
        r->needs->entry_function = word(r, 2);
}

static void note_decoration(const reflection *r)
{
    id_facts *target = id_at(r, 1);
    const uint32_t decoration = word(r, 2), value = word(r, 3);
    target->binding = decoration == BINDING ? value : target->binding;
    target->set = decoration == DESCRIPTOR_SET ? value : target->set;
    target->is_buffer_block |= decoration == BUFFER_BLOCK;
    target->is_block_size |= decoration == BUILT_IN && value == WORKGROUP_SIZE;
}

static void note_member(const reflection *r)
{
    id_facts *whole = id_at(r, 1);
    if (word(r, 3) == OFFSET && word(r, 4) >= whole->last_offset) {
        whole->last_member = word(r, 2);
        whole->last_offset = word(r, 4);
    }
}

/* Sizes stop growing where they could only be refused. */
static uint64_t product(uint64_t x, uint64_t y)
{
    return MIN(x, UINT32_MAX) * MIN(y, INT32_MAX);
}

static void note_struct(const reflection *r)
{
    id_facts *whole = id_at(r, 1);
    uint64_t packed = 0;
    for (uint32_t i = 2; i < length_of(r->instruction); i++)
        packed += MIN(id_at(r, i)->size, UINT32_MAX);
    whole->definition = r->instruction;
    whole->first_bytes = id_at(r, 2)->first_bytes;
    whole->size = MAX(packed, whole->last_offset + id_at(r, 2 + whole->last_member)->size);
}

/* Decorations come before types, so they are read again. */
static void note_pushed_members(const reflection *r, const id_facts *block)
{
    reflection earlier = *r, members = *r;
    members.instruction = block->definition;
    for (earlier.instruction = r->first; earlier.instruction < r->instruction; advance(&earlier))
        if (opcode_of(earlier.instruction) == OP_MEMBER_DECORATE && id_at(&earlier, 1) == block &&
            word(&earlier, 3) == OFFSET && word(&earlier, 4) < GLSL_PUSHED_BYTES)
            r->needs->pushed_members[word(&earlier, 4)] =
                id_at(&members, 2 + word(&earlier, 2))->first_bytes;
}

/* With every specialisation constant at its default. An unusual operation gives 0. */
static uint32_t work_out_constant(const reflection *r)
{
    enum {
        EXTRACT = 81,
        ADD = 128,
        SUBTRACT = 130,
        MULTIPLY = 132,
        DIVIDE = 134,
        SIGNED_DIVIDE,
        SHIFT_LEFT = 196
    };
    const uint32_t x = (uint32_t)id_at(r, 4)->size, y = (uint32_t)id_at(r, 5)->size;
    switch (word(r, 3)) {
    case EXTRACT:
        return id_at(r, 4)->is_block_size && word(r, 5) < 3 ? r->needs->block[word(r, 5)] : 0;
    case ADD:
        return x + y;
    case SUBTRACT:
        return x - y;
    case MULTIPLY:
        return x * y;
    case DIVIDE:
    case SIGNED_DIVIDE:
        return y ? x / y : 0;
    case SHIFT_LEFT:
        return x << y % 32;
    default:
        return 0;
    }
}

static anyblasStatus_t note_variable(const reflection *r)
{
    const id_facts *variable = id_at(r, 2), *type = facts_of(r, id_at(r, 1)->pointee);
    const uint32_t storage = word(r, 3);
    shader_needs *needs = r->needs;
    needs->shared_bytes += storage == WORKGROUP ? MIN(type->size, UINT32_MAX) : 0;
    needs->pushed_bytes = MAX(needs->pushed_bytes, storage == PUSH_CONSTANT ? type->size : 0);
    if (storage == PUSH_CONSTANT && type->definition)
        note_pushed_members(r, type);
    if (storage != UNIFORM_CONSTANT && storage != UNIFORM && storage != STORAGE_BUFFER)
        return ANYBLAS_STATUS_SUCCESS;
    if (variable->set != 0 || !type->definition ||
        (storage != STORAGE_BUFFER && !type->is_buffer_block))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "binding %u of set %u is not a single storage buffer in set 0",
                    variable->binding, variable->set);
    needs->buffers = MAX(needs->buffers, (uint64_t)variable->binding + 1);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t note_instruction(reflection *r)
{
    const uint32_t opcode = opcode_of(r->instruction);
    switch (opcode) {
    case OP_CAPABILITY:
        return check_capability(r->adapter, word(r, 1));
    case OP_VARIABLE:
        return note_variable(r);
    case OP_ENTRY_POINT:
        note_entry_point(r);
        break;
    case OP_EXECUTION_MODE:
        for (uint32_t axis = 0;
             axis < 3 && word(r, 1) == r->needs->entry_function && word(r, 2) == LOCAL_SIZE; axis++)
            r->needs->block[axis] = word(r, 3 + axis);
        break;
    case OP_LOOP_MERGE:
        r->needs->has_loops = true;
        break;
    case OP_DECORATE:
        note_decoration(r);
        break;
    case OP_MEMBER_DECORATE:
        note_member(r);
        break;
    case OP_TYPE_BOOL:
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
        id_at(r, 1)->size = opcode == OP_TYPE_BOOL ? sizeof(uint32_t) : word(r, 2) / 8;
        id_at(r, 1)->first_bytes = (uint8_t)id_at(r, 1)->size;
        break;
    case OP_TYPE_VECTOR:
    case OP_TYPE_MATRIX:
    case OP_TYPE_ARRAY:
        id_at(r, 1)->size =
            product(id_at(r, 2)->size, opcode == OP_TYPE_ARRAY ? id_at(r, 3)->size : word(r, 3));
        id_at(r, 1)->first_bytes = id_at(r, 2)->first_bytes;
        break;
    case OP_TYPE_STRUCT:
        note_struct(r);
        break;
    case OP_TYPE_POINTER:
        *id_at(r, 1) =
            (id_facts){sizeof(uint64_t), .first_bytes = sizeof(uint64_t), .pointee = word(r, 3)};
        break;
    case OP_CONSTANT:
    case OP_SPEC_CONSTANT:
        id_at(r, 2)->size = word(r, 3);
        break;
    case OP_SPEC_CONSTANT_OP:
        id_at(r, 2)->size = work_out_constant(r);
        break;
    case OP_CONSTANT_COMPOSITE:
    case OP_SPEC_CONSTANT_COMPOSITE:
        for (uint32_t axis = 0; axis < 3 && id_at(r, 2)->is_block_size; axis++)
            r->needs->block[axis] = (uint32_t)id_at(r, 3 + axis)->size;
        break;
    default:
        break;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t reflect_shader(const vulkan_adapter *adapter, const buffer *module,
                               const char *entry, shader_needs *needs)
{
    const uint32_t *words = (const void *)module->data;
    if (!spirv_is_whole(words, module->size) || words[ID_BOUND_WORD] > MOST_IDS)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the source is not a whole SPIR-V module");
    if (words[1] > VERSION_1_5)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "the SPIR-V is of a version after 1.5");
    *needs = (shader_needs){0};
    reflection r = {adapter,
                    entry,
                    .ids = calloc(words[ID_BOUND_WORD] + 1, sizeof *r.ids),
                    .id_count = words[ID_BOUND_WORD],
                    .first = words + HEADER_WORDS,
                    .needs = needs};
    if (!r.ids)
        return FAIL_OUT_OF_MEMORY();
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    const uint32_t *end = words + module->size / sizeof *words;
    for (r.instruction = r.first; r.instruction < end && !status; advance(&r))
        status = note_instruction(&r);
    free(r.ids);
    if (status == ANYBLAS_STATUS_SUCCESS && !needs->entry_function)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the module has no compute entry point named %s",
                    entry);
    return status;
}
