/* Results of costly calls, kept for each tick that may be re-run. */
#ifndef PD_CLIENT_MEMO_H
#define PD_CLIENT_MEMO_H

#include "base/memory.h"

#include <pred/step.h>

typedef struct pd_memo_entry pd_memo_entry;

typedef struct pd_memo_page {
    pred_tick tick;
    uint32_t count;
} pd_memo_page;

typedef struct pd_memos {
    pd_memo_page *pages; /* By tick. */
    pd_memo_entry *entries;
    uint32_t page_count, page_size;
} pd_memos;

pd_memos pd_memos_make(pd_arena *arena, uint32_t ticks, uint32_t per_tick);
void pd_memos_clear(pd_memos *memos);

void pd_memo_call(pred_step *step, const pred_memo *memo);

#endif
