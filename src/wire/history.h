/* The lanes of many items, now and on recent ticks: the baselines that both sides keep.
 *
 * An item's newest value has a *home*. A change first copies the home to a ring, the *log*, and
 * links to that copy. So an item that rests costs nothing and keeps its value for ever, and the
 * past reaches as far back as the log holds what has changed since. The log is reused a *segment*
 * at a time, each of which knows its newest tick.
 *
 * An item's versions are linked both ways, and its home has a *bookmark* at the one that was last
 * looked for. The next is mostly beside it, which spares a walk of a round trip's cache misses.
 * Where many players ask for different versions in turn, an *index* by tick spares any walk. */
#ifndef PD_WIRE_HISTORY_H
#define PD_WIRE_HISTORY_H

#include "base/memory.h"

enum {
    PD_HISTORY_SEGMENTS = 16,
    PD_INDEXED_TICKS = 16 /* A cache line for each item, and a round trip of 250 ms at 60 Hz. */
};

/* The words before each value, by how far before. */
enum {
    PD_EARLIER = 1, /* Where the version before it is, or 0. */
    PD_GIVEN,       /* The low bits of its tick. */
    PD_LATER,       /* Where the one after it is, or 0 if that is the home. */
    PD_VERSION_WORDS = PD_LATER
};

typedef struct pd_history_item {
    uint32_t home; /* In `words`, or 0 if there is no such item. */
    uint32_t lanes;
} pd_history_item;

typedef struct pd_history {
    uint32_t *words; /* The homes, and then the log. */
    pd_history_item *items;
    /* By item and wrapped tick: where the version is that held on each of the ticks before the
     * home's, or 0 before the item began. Null if there is no index. */
    uint32_t (*index)[PD_INDEXED_TICKS];
    uint32_t item_count;
    uint32_t homes_used, homes_size;
    uint32_t segment, segment_used, segment_size;
    uint32_t sure_words; /* Of the latest versions, that the log is sure to hold. */
    pred_tick segment_ticks[PD_HISTORY_SEGMENTS];
    pred_tick floor; /* What was replaced on or before this tick may be gone. */
} pd_history;

typedef struct pd_history_plan {
    uint32_t items;
    uint32_t most_lanes; /* Of one item. */
    size_t all_lanes;
    /* The log holds this many bytes, or more or less to stay within so many copies of all items. */
    size_t log_bytes;
    uint32_t fewest_copies, most_copies;
    bool indexed;
} pd_history_plan;

/* The words of one version of every item. */
static inline size_t pd_history_copy_words(const pd_history_plan *plan)
{
    return plan->all_lanes + (size_t)plan->items * PD_VERSION_WORDS;
}

pd_history pd_history_make(pd_arena *arena, const pd_history_plan *plan);

void pd_history_clear(pd_history *history);

/* Starts an item afresh, and gives the lanes to fill. This may move every home. */
uint32_t *pd_history_begin(pd_history *history, uint32_t item, uint32_t lanes, pred_tick tick);

void pd_history_end(pd_history *history, uint32_t item);

/* Keeps an item's value as it was before this tick, and gives its lanes to change. */
uint32_t *pd_history_revise(pd_history *history, uint32_t item, pred_tick tick);

static inline const uint32_t *pd_history_newest(const pd_history *history, uint32_t item)
{
    return history->words + history->items[item].home;
}

/* The ticks from when a version was given to `now`, which is no earlier than any change. */
static inline uint32_t pd_version_age(const uint32_t *version, pred_tick now)
{
    return (uint32_t)now - version[-PD_GIVEN];
}

static inline bool pd_history_reaches(const pd_history *history, pred_tick now, uint32_t age)
{
    return history->floor + age <= now;
}

/* Goes back from a version to the one that held `age` ticks before `now`. Null if that is gone, or
 * is before the item began. */
static inline const uint32_t *pd_history_back(const pd_history *history, const uint32_t *version,
                                              pred_tick now, uint32_t age)
{
    bool logged = pd_history_reaches(history, now, age);
    for (; pd_version_age(version, now) < age; version = history->words + version[-PD_EARLIER])
        if (!version[-PD_EARLIER] || !logged)
            return NULL;
    return version;
}

/* The same from an item's newest version, by way of the index. Null also if that cannot tell. */
static inline const uint32_t *pd_history_look_up(const pd_history *history, uint32_t item,
                                                 pred_tick now, uint32_t age)
{
    if (!history->index || age > PD_INDEXED_TICKS || !pd_history_reaches(history, now, age))
        return NULL;
    uint32_t home = history->items[item].home;
    uint32_t logged = history->index[item][(now - age) % PD_INDEXED_TICKS];
    uint32_t at = pd_version_age(history->words + home, now) >= age ? home : logged;
    return at ? history->words + at : NULL;
}

/* Prefetches both ends of what that would most likely give. */
static inline void pd_history_prefetch(const pd_history *history, uint32_t item, pred_tick now,
                                       uint32_t age)
{
    if (!history->index)
        return;
    const uint32_t *version = history->words + history->index[item][(now - age) % PD_INDEXED_TICKS];
    pd_prefetch(version);
    pd_prefetch(version + history->items[item].lanes - 1);
}

/* The same by way of its bookmark. */
const uint32_t *pd_history_find(pd_history *history, uint32_t item, pred_tick now, uint32_t age);

#endif
