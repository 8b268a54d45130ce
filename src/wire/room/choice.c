#include "wire/room/choice.h"

#include "wire/room/urgency.h"

enum {
    RESERVE_SHARE = 8, /* What is only drawn keeps an eighth of a send. */
    /* In one send. A client takes about a microsecond over each, and must not miss a frame. */
    MOST_NEWCOMERS = 2560,
    BATCH = 64 /* Offers whose bodies are looked for together. */
};

static void choose_none(pd_queue *queue)
{
    for (; queue->chosen > 0; queue->chosen--)
        queue->offers[queue->order[queue->chosen - 1]].chosen = false;
}

/* Gives a batch of offers, from `first` in the queue's order, the bodies that other players were
 * sent, and prepares for coding the rest. No branch waits for a load, so the misses overlap. */
static void borrow_bodies(const pd_bodies *bodies, const pd_queue *queue, uint32_t first)
{
    const pd_offer *lacking[BATCH];
    uint32_t count = 0;
    for (uint32_t i = first; i < PD_MIN(first + BATCH, queue->count); i++) {
        pd_offer *offer = &queue->offers[queue->order[i]];
        if (offer->coded)
            continue;
        const pd_shared_body *shared = pd_bodies_place(bodies, offer->slot, &offer->style);
        bool found = shared->key == pd_bodies_key(bodies, &offer->style);
        offer->body = shared->body;
        offer->coded = found;
        lacking[count] = offer;
        count += !found;
    }
    for (uint32_t i = 0; i < count; i++)
        pd_bodies_prefetch(bodies, lacking[i]->slot, &lacking[i]->style);
}

/* Chooses in the queue's order until one does not fit. Returns the bits taken. */
static size_t choose_first(pd_chooser *chooser, pd_queue *queue, pd_aspect aspect, size_t bits)
{
    size_t head_bits = (size_t)ceilf(chooser->to.habits->head_bits);
    size_t used = 0;
    uint32_t chosen = 0;
    uint32_t newcomers = 0;
    for (const pd_queue it = *queue; chosen < it.count; chosen++) {
        pd_offer *offer = &it.offers[it.order[chosen]];
        if (chosen % BATCH == 0 && pd_bodies_are_shared(chooser->bodies, aspect))
            borrow_bodies(chooser->bodies, &it, chosen);
        if (offer->style.kind == PD_ENTRY_FRESH && ++newcomers > MOST_NEWCOMERS)
            break;
        if (!offer->coded &&
            !pd_bodies_code(chooser->bodies, offer->slot, aspect, &offer->style, &offer->body))
            break;
        offer->coded = true;
        bool must_go = chosen == 0 && !offer->repeats;
        if (used + head_bits + offer->body.bits > bits && !must_go)
            break;
        used += head_bits + offer->body.bits;
        offer->chosen = true;
    }
    queue->chosen = chosen;
    return used;
}

/* Which were chosen follows no pattern, so a list is quicker to go through than their flags. */
static void list_picks(pd_queue *queue)
{
    const pd_queue it = *queue;
    for (uint32_t i = 0, picked = 0; picked < it.chosen; i++) {
        it.picks[picked] = (uint16_t)i;
        picked += it.offers[i].chosen;
    }
}

/* Mostly all fit, and their order does not matter. */
static size_t choose_rank(pd_chooser *chooser, pd_rank rank, size_t bits)
{
    pd_queue *queue = &chooser->queues[rank];
    pd_aspect aspect = pd_rank_aspect(rank);
    size_t used = 0;
    choose_none(queue);
    if (queue->count && (queue->sorted || !chooser->to.habits->crowded[rank]))
        used = choose_first(chooser, queue, aspect, bits);
    if (queue->chosen < queue->count && !queue->sorted) {
        choose_none(queue);
        pd_chooser_sort(chooser, rank);
        used = choose_first(chooser, queue, aspect, bits);
    }
    list_picks(queue);
    queue->complete = !queue->held_back;
    queue->short_of_news = false;
    for (uint32_t i = queue->chosen; i < queue->count && !queue->short_of_news; i++) {
        const pd_offer *offer = &queue->offers[queue->order[i]];
        if (pd_slots_have(chooser->to.viewer->pending, offer->slot)) {
            queue->complete = false;
            queue->short_of_news = !offer->repeats;
        }
    }
    return used;
}

void pd_chooser_choose(pd_chooser *chooser, size_t bits, size_t owned_bits)
{
    size_t used = choose_rank(chooser, PD_RANK_OWNED, owned_bits);
    size_t reserve = chooser->queues[PD_RANK_DRAWN].count ? bits / RESERVE_SHARE : 0;
    used += choose_rank(chooser, PD_RANK_PREDICTABLE, bits - PD_MIN(bits, used + reserve));
    choose_rank(chooser, PD_RANK_DRAWN, PD_MAX(bits - PD_MIN(bits, used), reserve));
}

/* Returns the words of baselines that the entries take. */
static uint64_t note_rank_sent(const pd_chooser *chooser, pd_rank rank, uint32_t end)
{
    const pd_snapshots *snapshots = chooser->snapshots;
    const pd_viewer *viewer = chooser->to.viewer;
    const pd_queue *queue = &chooser->queues[rank];
    const pd_history_item *items = snapshots->history.items;
    const uint32_t *stirs = snapshots->stirs;
    pd_holding *holdings = viewer->holdings;
    uint64_t *named = pd_sends_named(&viewer->sends, viewer->sends.newest);
    uint32_t now = pd_viewer_tick(viewer, snapshots->tick);
    uint64_t words = 0;
    for (const uint16_t *pick = queue->picks, *last = pick + queue->chosen; pick < last; pick++) {
        const pd_offer *it = &queue->offers[*pick];
        uint32_t slot = it->slot;
        if (pd_entry_key(rank, slot) >= end)
            break;
        holdings[slot].sent = now;
        holdings[slot].stir = stirs[slot];
        if (it->style.manner == PD_FORESEEN)
            holdings[slot].foreseen = now;
        pd_slots_put(named, slot, true);
        words += PD_VERSION_WORDS + items[pd_item(slot, pd_rank_aspect(rank))].lanes;
    }
    return words;
}

void pd_chooser_note_sent(const pd_chooser *chooser, uint32_t end)
{
    pd_viewer *viewer = chooser->to.viewer;
    for (pd_rank rank = 0; rank < PD_RANKS; rank++) {
        const pd_queue *queue = &chooser->queues[rank];
        chooser->to.habits->crowded[rank] = queue->chosen < queue->count;
        pd_habit_follow(&chooser->to.habits->entries[rank], (float)queue->chosen);
        pd_sends_at(&viewer->sends, viewer->sends.newest)->words +=
            note_rank_sent(chooser, rank, end);
    }
    viewer->calls_roll = chooser->queues[PD_RANK_PREDICTABLE].short_of_news;
}
