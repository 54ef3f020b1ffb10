/* A thread has one column of the panel, and in it the rows of every TEAMS-th square. In each step
 * the team with the next square finishes it, and shows it to the others. All wait for that team,
 * so it has a thread for every column. */
#include "ptx/routines/triangle_solve.h"

#include "ptx/routines/quotient.h"

enum {
    TEAMS = ROUTINE_THREADS / TRIANGLE_COLUMNS,
    MAX_THREAD_SQUARES = MOST_TRIANGLE_ROWS / SQUARE_ROWS / TEAMS,
};

typedef struct {
    const triangle_smem *smem;
    const view_reader *a;
    ir_value column;
    ir_value place; /* of the thread's first unfinished square */
    int squares;
    number rest[MAX_THREAD_SQUARES][SQUARE_ROWS]; /* from that square on, less the terms so far */
} solver;

number read_row_diagonal(ir_builder *b, const triangle_smem *smem, const view_reader *a)
{
    const ir_value row = ir_thread_index(b);
    return read_diagonal(b, ir_lt(b, row, smem->rows), a, row);
}

static void stage_divisors(ir_builder *b, const triangle_smem *smem, number row_diagonal)
{
    const ir_value row = ir_thread_index(b);
    ir_if(b, ir_lt(b, row, ir_u32(smem->capacity)));
    const ready_divisor divisor = prepare_divisor(b, row_diagonal);
    for (int i = 0; i < DIVISOR_NUMBERS; i++) {
        const ir_value to = panel_address(b, smem, row, ir_u32(TRIANGLE_COLUMNS + i));
        store_number(b, ir_bool(true), ir_at(to, 0), smem->format, divisor.at[i]);
    }
    ir_end_if(b);
}

static ir_address strip_at(ir_builder *b, const solver *s, ir_value place, ir_value column)
{
    return ir_at(panel_address(b, s->smem, ir_mul(b, place, ir_u32(SQUARE_ROWS)), column), 0);
}

/* Returns whether the quotients are sure. */
static ir_value finish_quickly(ir_builder *b, const solver *s)
{
    const square a = load_square(b, s->smem, s->place, s->place);
    number x[SQUARE_ROWS], divisors[DIVISOR_NUMBERS][SQUARE_ROWS];
    memcpy(x, s->rest[0], sizeof x);
    for (int i = 0; i < DIVISOR_NUMBERS; i++)
        load_strip(b, s->smem, strip_at(b, s, s->place, ir_u32(TRIANGLE_COLUMNS + i)), divisors[i]);
    ir_value is_sure = ir_bool(true);
    for (int j = 0; j < SQUARE_ROWS; j++) {
        ready_divisor divisor;
        for (int i = 0; i < DIVISOR_NUMBERS; i++)
            divisor.at[i] = divisors[i][j];
        x[j] = divide_quickly(b, x[j], &divisor, &is_sure);
        for (int i = j + 1; i < SQUARE_ROWS; i++)
            x[i] = number_fma(b, number_negate(b, a.at[j][i]), x[j], x[i]);
    }
    store_strip(b, s->smem, strip_at(b, s, s->place, s->column), x);
    return are_all_sure(b, is_sure, x[SQUARE_ROWS - 1]);
}

/* The same as a loop, in which the rows move up a place in each trip. */
static void finish_surely(ir_builder *b, const solver *s)
{
    const format f = s->smem->format;
    const number *x = s->rest[0];
    const ir_range j = ir_for(b, ir_u32(0), ir_u32(SQUARE_ROWS), ir_u32(1));
    const ir_value row = ir_fma(b, s->place, ir_u32(SQUARE_ROWS), j.index);
    const number solved =
        number_divide(b, x[0], read_diagonal(b, ir_lt(b, row, s->smem->rows), s->a, row));
    store_number(b, ir_bool(true), ir_at(panel_address(b, s->smem, row, s->column), 0), f, solved);
    const ir_value corner = square_address(b, s->smem, s->place, s->place);
    const ir_value diagonal =
        ir_fma(b, j.index, ir_u32((SQUARE_ROWS + 1) * formats[f].bytes), corner);
    for (int i = 1; i < SQUARE_ROWS; i++) {
        const ir_value is_inside = ir_lt(b, j.index, ir_u32(SQUARE_ROWS - i));
        const number a = load_number(b, is_inside, ir_at(diagonal, i * formats[f].bytes), f);
        number_assign(b, x[i - 1], number_fma(b, number_negate(b, a), solved, x[i]));
    }
    ir_end_for(b, j);
}

static void finish_square(ir_builder *b, const solver *s)
{
    ir_if(b, ir_not(b, finish_quickly(b, s)));
    finish_surely(b, s);
    ir_end_if(b);
    for (int own = 1; own < s->squares; own++)
        for (int i = 0; i < SQUARE_ROWS; i++)
            number_assign(b, s->rest[own - 1][i], s->rest[own][i]);
    ir_increase(b, s->place, ir_u32(TEAMS));
}

static solver start_solver(ir_builder *b, const triangle_smem *smem, const view_reader *a)
{
    solver s = {smem, a, .column = ir_thread_index(b),
                .squares = smem->capacity / SQUARE_ROWS / TEAMS};
    s.place = ir_variable(b, divide(b, &s.column, ir_u32(TRIANGLE_COLUMNS)));
    for (int own = 0; own < s.squares; own++) {
        const ir_value place = ir_add(b, s.place, ir_u32(own * TEAMS));
        load_strip(b, smem, strip_at(b, &s, place, s.column), s.rest[own]);
        for (int i = 0; i < SQUARE_ROWS; i++)
            s.rest[own][i] = number_variable(b, s.rest[own][i]);
    }
    return s;
}

void solve_panel(ir_builder *b, const triangle_smem *smem, const view_reader *a,
                 number row_diagonal)
{
    stage_divisors(b, smem, row_diagonal);
    ir_barrier(b);
    solver s = start_solver(b, smem, a);
    const ir_value steps = divide_up(b, smem->rows, ir_u32(SQUARE_ROWS));
    const ir_range step = ir_for(b, ir_u32(0), steps, ir_u32(1));
    ir_if(b, ir_eq(b, step.index, s.place));
    finish_square(b, &s);
    ir_end_if(b);
    ir_barrier(b);
    const ir_value solved = strip_at(b, &s, step.index, s.column).base;
    for (int own = 0; own < s.squares; own++) {
        const ir_value place = ir_add(b, s.place, ir_u32(own * TEAMS));
        ir_if(b, ir_lt(b, place, steps));
        take_square(b, smem, place, step.index, true, 1, &solved, &s.rest[own]);
    }
    for (int own = 0; own < s.squares; own++)
        ir_end_if(b);
    ir_end_for(b, step);
}
