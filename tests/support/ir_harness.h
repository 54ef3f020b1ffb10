/* Runs a few lines of IR in every thread of a small grid, for the suite `ir_execution`. */
#ifndef TESTS_SUPPORT_IR_HARNESS_H
#define TESTS_SUPPORT_IR_HARNESS_H

#include "backends/backend.h"
#include "ptx/ir/builder.h"
#include "tests/support/fixture.h"

enum { THREADS = 64, BLOCKS = 2, ALL_THREADS = THREADS * BLOCKS };
enum { SLOTS = 16, ROW_BYTES = SLOTS * sizeof(uint64_t), SHARED_BYTES = THREADS * ROW_BYTES };

#define UNTOUCHED UINT64_C(0xa5a5a5a5a5a5a5a5)

/* Each thread has a row of input and a row of output. A 32-bit value is a slot's low half. */
extern uint64_t input[ALL_THREADS][SLOTS], output[ALL_THREADS][SLOTS];

typedef struct {
    device_address input, output;
    uint64_t wide;
    uint32_t word;
    float real;
    uint64_t middle[(IR_MAX_ARGUMENT_BYTES - 40) / sizeof(uint64_t)];
    uint32_t padding;
    uint32_t last;
} arguments;

extern arguments given;
extern int argument_bytes; /* how many of them a kernel takes */
extern int block_threads;  /* THREADS, unless a test wants fewer */

typedef struct {
    ir_builder *b;
    ir_type type;
    ir_value thread, block, input_row, output_row;
} thread_code;

typedef void (*kernel_body)(const thread_code *t);

extern device *default_device;

void open_default_device(void);
void require_f64(void);

/* The types of number run from IR_U32 to this. */
ir_type last_number_type(void);

/* Every half of a slot is different, and is a normal float. */
void fill_input_with_distinct_words(void);

void run_body(kernel_body body, ir_type type);
void run_repeatedly(kernel_body body, ir_type type, int launches);
ir_address slot_at(ir_value row, int slot);
ir_value get_slot(const thread_code *t, int slot);
void put_slot(const thread_code *t, int slot, ir_value x);
ir_value has_bit(const thread_code *t, int bit);
ir_value shared_row(const thread_code *t, ir_value thread);
float float_in(uint64_t slot);
double double_in(uint64_t slot);
void expect_slot(int row, int slot, ir_type type, uint64_t want);
void expect_double(int row, int slot, double want);

/* Any NaN will do for a NaN. */
void expect_float(int row, int slot, float want);

void note_opcodes(kernel_body body, ir_type type, bool is_used[IR_OPCODE_COUNT]);

/* Each file of the suite marks the opcodes that its kernels use. */
void note_arithmetic_opcodes(bool is_used[IR_OPCODE_COUNT]);
void note_memory_opcodes(bool is_used[IR_OPCODE_COUNT]);
void note_control_opcodes(bool is_used[IR_OPCODE_COUNT]);

#endif
