#include "wire/room/viewer.h"

enum {
    /* A player is asked about what rests or is hidden, and has no owner, this often, or in each
     * send for this many words of slots if that is more. */
    ASKING_ROUNDS_PER_SECOND = 8,
    FEWEST_ASKED_WORDS = 4,
    PREFETCHED_WORDS = 32 /* Of a set. The processor sees for itself that a walk goes on. */
};

void pd_viewer_lay_out(pd_viewer *viewer, const pd_schema *schema, const pred_room_config *config,
                       pd_arena *arena)
{
    uint32_t entities = schema->game.max_entities;
    viewer->holdings = PD_TAKE(arena, entities, pd_holding);
    viewer->owned = pd_slots_make(arena, entities);
    viewer->shown = pd_slots_make(arena, entities);
    viewer->pending = pd_slots_make(arena, entities);
    pd_sends_lay_out(&viewer->sends, schema, config, arena);
}

void pd_viewer_start(pd_viewer *viewer, pred_player player, pred_tick tick, double now_s)
{
    size_t size = viewer->sends.set_words * sizeof(uint64_t);
    viewer->player = player;
    viewer->origin = tick;
    viewer->next_word = 0;
    viewer->first_confirmed = UINT64_MAX;
    viewer->last_confirmed = 0;
    viewer->started = viewer->calls_roll = false;
    memset(viewer->owned, 0, size);
    memset(viewer->shown, 0, size);
    memset(viewer->pending, 0, size);
    pd_sends_start(&viewer->sends, tick, now_s);
}

uint32_t pd_viewer_key(const pd_viewer *viewer, const pd_snapshots *snapshots, uint32_t slot)
{
    pd_rank rank = PD_RANK_OWNED;
    while (!(pd_viewer_ranked(viewer, snapshots, rank, slot / PD_WORD_SLOTS) &
             pd_bit(slot % PD_WORD_SLOTS)))
        rank++;
    return pd_entry_key(rank, slot);
}

/* False if the entry was of something else. */
static inline bool hold_entry(pd_holding *holding, uint32_t tick)
{
    if (tick < holding->since)
        return false;
    if (tick != holding->newer)
        holding->older = PD_MAX(holding->older, PD_MIN(holding->newer, tick));
    holding->newer = PD_MAX(holding->newer, tick);
    return true;
}

static void hold_parts(pd_viewer *viewer, const pd_snapshots *snapshots, uint64_t number,
                       uint64_t parts, uint16_t *list)
{
    const pd_sends *sends = &viewer->sends;
    const pd_send *send = pd_sends_at(sends, number);
    const pred_tick *changed_ticks = snapshots->changed_ticks;
    const pred_tick sent_tick = send->tick;
    uint32_t tick = pd_viewer_tick(viewer, sent_tick);
    pd_holding *holdings = viewer->holdings;
    bool all = parts == pd_set_through(send->part_count - 1);
    size_t count = pd_slots_list(list, pd_sends_named(sends, number), snapshots->words);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = list[i];
        if ((!all &&
             !(parts & pd_sends_part_of(sends, send, pd_viewer_key(viewer, snapshots, slot)))) ||
            !hold_entry(&holdings[slot], tick))
            continue;
        if ((sent_tick >= changed_ticks[pd_item(slot, pd_viewer_aspect(viewer, slot))] &&
             tick > holdings[slot].foreseen) ||
            !pd_slots_have(viewer->shown, slot))
            pd_slots_put(viewer->pending, slot, false);
    }
}

void pd_viewer_confirm(pd_viewer *viewer, uint64_t number, uint64_t parts)
{
    pd_sends_at(&viewer->sends, number)->confirmed |= parts;
    viewer->first_confirmed = PD_MIN(viewer->first_confirmed, number);
    viewer->last_confirmed = PD_MAX(viewer->last_confirmed, number);
}

/* This waits for the player's turn to be sent to, so that its holdings are fetched only once. */
static void hold_confirmed(pd_viewer *viewer, const pd_snapshots *snapshots, uint16_t *list)
{
    for (uint64_t number = viewer->first_confirmed; number <= viewer->last_confirmed; number++) {
        pd_send *send = pd_sends_at(&viewer->sends, number);
        if (send->confirmed)
            hold_parts(viewer, snapshots, number, send->confirmed, list);
        send->confirmed = 0;
    }
    viewer->first_confirmed = UINT64_MAX;
    viewer->last_confirmed = 0;
}

static void start_over(pd_viewer *viewer, const pd_snapshots *snapshots, uint32_t word,
                       uint64_t slots)
{
    PD_EACH_SLOT (slot, word, slots)
        viewer->holdings[slot] = (pd_holding){.since = pd_viewer_tick(viewer, snapshots->tick),
                                              .stir = snapshots->stirs[slot]};
    viewer->pending[word] |= slots;
}

/* What the player holds and has not changed, it holds for the last capture too. That makes a recent
 * baseline of what has rested for long. */
static void end_rest(pd_viewer *viewer, const pd_snapshots *snapshots, uint32_t word,
                     uint64_t slots)
{
    uint32_t previous = pd_viewer_tick(viewer, snapshots->previous_tick);
    PD_EACH_SLOT (slot, word, slots & ~viewer->pending[word]) {
        pd_holding *holding = &viewer->holdings[slot];
        if (holding->newer < previous) {
            holding->newer = previous;
            holding->older = 0;
        }
    }
}

/* Follows one word of the capture. `asked` are slots to ask about in any case, and `near` those
 * that may be in sight. */
static void look_at_word(pd_viewer *viewer, pd_snapshots *snapshots, pred_room *room, bool filters,
                         uint32_t word, uint64_t asked, uint64_t near)
{
    uint64_t renewed =
        viewer->started ? snapshots->renewed[PD_SHARED][word] : snapshots->taken[word];
    uint64_t owned = viewer->owned[word] & ~renewed;
    PD_EACH_SLOT (slot, word, renewed & snapshots->controlled[word])
        if (pd_snapshots_slot(snapshots, slot)->identities[PD_SHARED].owner == viewer->player)
            owned |= pd_bit(slot % PD_WORD_SLOTS);
    renewed |= snapshots->renewed[PD_OWNED][word] & owned;
    uint64_t changed = (snapshots->changed[PD_SHARED][word] & ~owned) |
                       (snapshots->changed[PD_OWNED][word] & owned);
    uint64_t was_shown = viewer->shown[word];
    uint64_t shown = snapshots->taken[word];
    if (filters) {
        const pd_subject *subjects = snapshots->subjects + (size_t)word * PD_WORD_SLOTS;
        /* Nothing is sent of an entity without asking in the same send. */
        asked |= renewed | snapshots->controlled[word] | pd_viewer_roll(viewer, snapshots, word) |
                 (was_shown & (changed | viewer->pending[word]));
        asked &= shown & ~owned & (near | was_shown);
        shown &= was_shown & ~asked & ~renewed;
        if (asked)
            shown |=
                pd_room_shows_some(room, viewer->player, subjects, asked, was_shown & ~renewed);
        PD_EACH_BIT (i, ((shown ^ was_shown) | renewed) & snapshots->taken[word] & ~owned)
            pd_room_note_shown(room, viewer->player, subjects[i].entity, shown >> i & 1);
    }
    viewer->owned[word] = owned;
    viewer->shown[word] = shown |= owned;
    start_over(viewer, snapshots, word, (shown ^ was_shown) | (renewed & shown));
    end_rest(viewer, snapshots, word, (changed & shown) | pd_viewer_roll(viewer, snapshots, word));
    viewer->pending[word] |= changed & shown;
}

void pd_viewer_prefetch(const pd_viewer *viewer, const pd_snapshots *snapshots)
{
    size_t size = PD_MIN(snapshots->words, (uint32_t)PREFETCHED_WORDS) * sizeof(uint64_t);
    pd_prefetch_bytes(viewer->pending, size);
    pd_prefetch_bytes(viewer->shown, size);
    pd_prefetch_bytes(viewer->owned, size);
    pd_sends_prefetch(&viewer->sends, viewer->last_confirmed, size);
    pd_sends_prefetch(&viewer->sends, viewer->sends.newest + 1, size);
}

/* The other players' turns have pushed this one's holdings out of the cache. */
static void prefetch_pending(const pd_viewer *viewer, uint32_t words, uint16_t *list)
{
    size_t count = pd_slots_list(list, viewer->pending, words);
    for (size_t i = 0; i < count; i++) { /* A holding may lie across two lines. */
        pd_prefetch(&viewer->holdings[list[i]].newer);
        pd_prefetch(&viewer->holdings[list[i]].stir);
    }
}

void pd_viewer_look(pd_viewer *viewer, pd_snapshots *snapshots, pred_room *room,
                    const pred_room_config *config, pd_look_scratch scratch)
{
    uint32_t words = snapshots->words;
    bool filters = pd_room_filters(config);
    uint64_t *near = scratch.set;
    prefetch_pending(viewer, words, scratch.list);
    hold_confirmed(viewer, snapshots, scratch.list);
    memset(near, snapshots->grid.places ? 0 : UINT8_MAX, words * sizeof *near);
    if (snapshots->grid.places)
        pd_grid_find(&snapshots->grid, pd_room_eyes(room, viewer->player), near);
    uint32_t first = viewer->next_word < words ? viewer->next_word : 0;
    uint32_t rate = PD_MIN(config->send_rate_hz, snapshots->format->schema.game.tick_rate_hz);
    uint32_t round = (rate + ASKING_ROUNDS_PER_SECOND - 1) / ASKING_ROUNDS_PER_SECOND;
    viewer->next_word = first + PD_MAX((words + round - 1) / round, (uint32_t)FEWEST_ASKED_WORDS);
    for (uint32_t word = 0; word < words; word++) {
        /* In a large world, most words are far from the player. */
        if (!(near[word] | viewer->shown[word]) && viewer->started &&
            !snapshots->renewed[PD_SHARED][word])
            continue;
        bool its_turn = word >= first && word < viewer->next_word;
        look_at_word(viewer, snapshots, room, filters, word, its_turn ? UINT64_MAX : 0, near[word]);
    }
    viewer->started = true;
}

void pd_viewer_forget(pd_viewer *viewer, const pd_snapshots *snapshots)
{
    for (uint32_t word = 0; word < snapshots->words; word++) {
        uint32_t slots =
            PD_MIN(snapshots->slots.issued - word * PD_WORD_SLOTS, (uint32_t)PD_WORD_SLOTS);
        start_over(viewer, snapshots, word, pd_set_through(slots - 1));
    }
}
