/* Results of costly calls, kept for each tick that may be re-run. A result is used again if the
 * call's arguments and its predicted neighbours are the same, and nothing else near it changed. */
#ifndef PD_CLIENT_MEMO_H
#define PD_CLIENT_MEMO_H

#include "client/predict/changes.h"

typedef struct pd_memo_entry pd_memo_entry;

typedef struct pd_memo_page {
    pred_tick tick;
    uint32_t count;
} pd_memo_page;

typedef struct pd_memos {
    pd_changes *changes;
    pd_memo_page *pages; /* By tick. */
    pd_memo_entry *entries;
    uint32_t page_count, page_size;
} pd_memos;

pd_memos pd_memos_make(pd_arena *arena, pd_changes *changes, uint32_t ticks, uint32_t per_tick);
void pd_memos_clear(pd_memos *memos);

/* Fills a memo's result. `pass` tells this run of the tick from any other, and `serial` is that of
 * the room's state that it reads. True if the call was spared. */
bool pd_memos_call(pd_memos *memos, pred_step *step, const pred_memo *memo, uint64_t pass,
                   uint64_t serial);

#endif
