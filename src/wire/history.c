#include "wire/history.h"

#include "base/maths.h"
#include "world/table.h"

#define VACANT 0x80000000U

enum {
    /* The words before a home's value. */
    BOOKMARK = PD_LATER,
    BOOKMARK_GIVEN,       /* That version's tick, which says whether it is still there. */
    HOME_WORDS,           /* Its item's number, or VACANT and its lanes. */
    SPARE_HOMES_SHARE = 8 /* An eighth to spare, so that compacting costs little for each home. */
};

pd_history pd_history_make(pd_arena *arena, const pd_history_plan *plan)
{
    size_t copy = pd_history_copy_words(plan);
    size_t longest = plan->most_lanes + PD_VERSION_WORDS;
    size_t homes =
        copy + (size_t)plan->items * (HOME_WORDS - PD_VERSION_WORDS) + copy / SPARE_HOMES_SHARE;
    double wanted = pd_clamp((double)plan->log_bytes / sizeof(uint32_t),
                             (double)copy * plan->fewest_copies, (double)copy * plan->most_copies);
    /* One segment is being filled, and the end of each may be too short for a version. */
    size_t segment = (size_t)PD_MIN(wanted, UINT32_MAX) / (PD_HISTORY_SEGMENTS - 1) + longest;
    pd_history history = {.item_count = plan->items,
                          .homes_size = (uint32_t)homes,
                          .segment_size = (uint32_t)segment,
                          .sure_words = (uint32_t)wanted};
    double words = (double)homes + (double)segment * PD_HISTORY_SEGMENTS;
    /* A place is 32 bits, so a larger history is one that no allocator can give. */
    history.words = PD_TAKE(arena, words < VACANT ? (size_t)words : SIZE_MAX, uint32_t);
    history.items = PD_TAKE(arena, plan->items, pd_history_item);
    if (plan->indexed)
        history.index = pd_arena_take(arena, plan->items, sizeof *history.index);
    return history;
}

void pd_history_clear(pd_history *history)
{
    memset(history->items, 0, history->item_count * sizeof *history->items);
    memset(history->segment_ticks, 0, sizeof history->segment_ticks);
    history->homes_used = history->segment = history->segment_used = 0;
    history->floor = 0;
}

static void compact_homes(pd_history *history)
{
    uint32_t *words = history->words;
    uint32_t kept = 0;
    for (uint32_t at = 0, size; at < history->homes_used; at += size) {
        if (words[at] & VACANT) {
            size = HOME_WORDS + (words[at] & ~VACANT);
            continue;
        }
        pd_history_item *item = &history->items[words[at]];
        size = HOME_WORDS + item->lanes;
        memmove(words + kept, words + at, size * sizeof *words);
        item->home = kept + HOME_WORDS;
        kept += size;
    }
    history->homes_used = kept;
}

uint32_t *pd_history_begin(pd_history *history, uint32_t item, uint32_t lanes, pred_tick tick)
{
    pd_history_end(history, item);
    if (history->homes_size - history->homes_used < HOME_WORDS + lanes)
        compact_homes(history);
    PD_ASSERT(history->homes_size - history->homes_used >= HOME_WORDS + lanes);
    uint32_t *home = history->words + history->homes_used + HOME_WORDS;
    home[-HOME_WORDS] = item;
    home[-BOOKMARK] = home[-PD_EARLIER] = 0;
    home[-PD_GIVEN] = (uint32_t)tick;
    history->items[item] = (pd_history_item){history->homes_used + HOME_WORDS, lanes};
    history->homes_used += HOME_WORDS + lanes;
    if (history->index)
        memset(history->index[item], 0, sizeof *history->index);
    return home;
}

void pd_history_end(pd_history *history, uint32_t item)
{
    pd_history_item *it = &history->items[item];
    if (it->home)
        history->words[it->home - HOME_WORDS] = VACANT | it->lanes;
    *it = (pd_history_item){0};
}

uint32_t *pd_history_revise(pd_history *history, uint32_t item, pred_tick tick)
{
    const pd_history_item it = history->items[item];
    uint32_t *home = history->words + it.home;
    uint32_t size = PD_VERSION_WORDS + it.lanes;
    PD_ASSERT(it.home);
    if (pd_version_age(home, tick) == 0)
        return home;
    if (history->segment_size - history->segment_used < size) {
        history->segment = (history->segment + 1) % PD_HISTORY_SEGMENTS;
        history->segment_used = 0;
        history->floor = history->segment_ticks[history->segment];
    }
    uint32_t at = history->homes_size + history->segment * history->segment_size +
                  history->segment_used + PD_VERSION_WORDS;
    uint32_t *words = history->words;
    pd_copy_row(words + at - PD_VERSION_WORDS, home - PD_VERSION_WORDS, size * sizeof *home);
    words[at - PD_LATER] = 0;
    if (home[-PD_EARLIER] && history->floor + pd_version_age(home, tick) < tick)
        words[home[-PD_EARLIER] - PD_LATER] = at;
    uint32_t held_ticks = PD_MIN(pd_version_age(home, tick), (uint32_t)PD_INDEXED_TICKS);
    for (uint32_t age = 1; history->index && age <= held_ticks; age++)
        history->index[item][(tick - age) % PD_INDEXED_TICKS] = at;
    history->segment_used += size;
    history->segment_ticks[history->segment] = tick;
    home[-PD_GIVEN] = (uint32_t)tick;
    home[-PD_EARLIER] = at;
    return home;
}

const uint32_t *pd_history_find(pd_history *history, uint32_t item, pred_tick now, uint32_t age)
{
    uint32_t *words = history->words;
    uint32_t *home = words + history->items[item].home;
    if (pd_version_age(home, now) >= age)
        return home;
    uint32_t marked_age = (uint32_t)now - home[-BOOKMARK_GIVEN];
    bool nearer =
        home[-BOOKMARK] && marked_age / 2 < age && pd_history_reaches(history, now, marked_age);
    const uint32_t *version =
        pd_history_back(history, nearer ? words + home[-BOOKMARK] : home, now, age);
    if (!version)
        return NULL;
    while (nearer && pd_version_age(version, now) > age && version[-PD_LATER] &&
           pd_version_age(words + version[-PD_LATER], now) >= age)
        version = words + version[-PD_LATER];
    home[-BOOKMARK] = (uint32_t)(version - words);
    home[-BOOKMARK_GIVEN] = version[-PD_GIVEN];
    return version;
}
