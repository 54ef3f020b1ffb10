/* What threads have gathered of a sum or a search, and how a block merges theirs in a fixed order.
 */
#ifndef PTX_ROUTINES_TALLY_H
#define PTX_ROUTINES_TALLY_H

#include "ptx/routines/inputs.h"

enum { MAX_TALLY_VALUES = 3, TALLY_VALUE_BYTES = 8 };

/* Variables. A search has the best key and its index; in any other each value is a sum. */
typedef struct {
    ir_value value[MAX_TALLY_VALUES];
    int count;
    bool is_search;
} tally;

enum { TALLY_KEY, TALLY_INDEX };

tally start_sums(ir_builder *b, ir_type type, int count);
tally start_search(ir_builder *b, ir_type key);

/* Value i of a stored tally is `i * pitch` bytes on. */
void store_tally(ir_builder *b, const tally *t, ir_value to, int pitch);
void merge_stored_tally(ir_builder *b, const tally *t, ir_value from, int pitch);

static inline int tally_shared_bytes(int count)
{
    return count * ROUTINE_THREADS * TALLY_VALUE_BYTES;
}

/* Each thread has a `place` of its own. Afterwards thread i, if below `groups`, has the merger of
 * the tallies whose place is i modulo `groups`, which is a power of two. */
void merge_block(ir_builder *b, const tally *t, ir_value place, ir_value groups);

#endif
