#include "wire/room/offers.h"

/* A few newcomers are repeated, so that a loss does not delay them. A whole world is not. */
enum { MOST_FRESH_REPEATS = 32 };

void pd_chooser_lay_out(pd_chooser *chooser, uint32_t entities, pd_arena *arena)
{
    chooser->offers = PD_TAKE(arena, entities, pd_offer);
    chooser->order = PD_TAKE(arena, entities, uint16_t);
    chooser->picks = PD_TAKE(arena, entities, uint16_t);
    chooser->urgencies = PD_TAKE(arena, entities, uint16_t);
    chooser->foreseen = pd_slots_make(arena, entities);
}

static uint32_t group_of(const pd_chooser *chooser, uint32_t slot)
{
    const pd_identity *shared = &pd_snapshots_slot(chooser->snapshots, slot)->identities[PD_SHARED];
    return pd_claim_group(shared->entity, &(pd_role){shared->owner, shared->flags},
                          chooser->to.viewer->player, chooser->to.claim->group_count);
}

static uint64_t claimable(const pd_chooser *chooser, uint32_t word)
{
    const pd_viewer *viewer = chooser->to.viewer;
    return viewer->owned[word] | (viewer->shown[word] & chooser->snapshots->predictable[word]);
}

/* Finds what has just changed as the player's claim said that it would. */
static void find_foreseen(pd_chooser *chooser)
{
    const pd_claim *claim = chooser->to.claim;
    const pd_viewer *viewer = chooser->to.viewer;
    pd_snapshots *snapshots = chooser->snapshots;
    uint64_t digests[PD_MOST_GROUPS] = {0};
    memset(chooser->foreseen, 0, snapshots->words * sizeof *chooser->foreseen);
    for (uint32_t word = 0; claim && word < snapshots->words; word++) {
        PD_EACH_SLOT (slot, word, claimable(chooser, word)) {
            uint32_t group = group_of(chooser, slot);
            if (claim->groups & pd_bit(group))
                digests[group] +=
                    pd_snapshots_digest(snapshots, slot, pd_viewer_aspect(viewer, slot));
        }
    }
    uint64_t agreed = 0;
    PD_EACH_BIT (group, claim ? claim->groups : 0)
        if (pd_claim_hash(digests[group], claim->tick) == claim->hashes[group])
            agreed |= pd_bit(group);
    for (uint32_t word = 0; agreed && word < snapshots->words; word++)
        PD_EACH_SLOT (slot, word, claimable(chooser, word))
            pd_slots_put(
                chooser->foreseen, slot,
                agreed & pd_bit(group_of(chooser, slot)) &&
                    pd_slots_have(snapshots->changed[pd_viewer_aspect(viewer, slot)], slot));
}

/* `floor` is the oldest tick that can be a baseline. */
static inline void find_style(pd_entry_style *style, const pd_holding *holding, bool foreseen,
                              uint32_t now, uint32_t floor)
{
    style->kind = holding->newer ? PD_ENTRY_KNOWN : PD_ENTRY_FRESH;
    style->manner = foreseen ? PD_FORESEEN : PD_AS_THE_REST;
    if (holding->newer < floor)
        return;
    bool anew = !foreseen && holding->newer <= holding->foreseen;
    if (anew)
        style->manner = PD_ANEW;
    style->age = (uint16_t)(now - holding->newer);
    if (holding->older >= floor && (holding->older > holding->foreseen || foreseen || anew))
        style->gap = (uint16_t)(holding->newer - holding->older);
}

/* Whether a slot's last entry had its newest value. */
static bool is_on_its_way(const pd_chooser *chooser, uint32_t slot, pd_aspect aspect)
{
    const pd_viewer *viewer = chooser->to.viewer;
    const pd_holding *holding = &viewer->holdings[slot];
    return holding->sent > holding->foreseen &&
           viewer->origin + holding->sent >=
               chooser->snapshots->changed_ticks[pd_item(slot, aspect)];
}

static void fill_queue(pd_chooser *chooser, pd_rank rank, pd_queue *queue)
{
    const pd_snapshots *snapshots = chooser->snapshots;
    const pd_viewer *viewer = chooser->to.viewer;
    pd_aspect aspect = pd_rank_aspect(rank);
    uint32_t now = pd_viewer_tick(viewer, snapshots->tick);
    uint32_t answered =
        pd_viewer_tick(viewer, pd_sends_at(&viewer->sends, viewer->sends.answered)->tick);
    pred_tick oldest = PD_MAX(chooser->to.baseline_tick, snapshots->history.floor);
    oldest = PD_MAX(oldest, pd_tick_back(snapshots->tick, PD_LONGEST_AGE));
    uint32_t floor = PD_MAX(pd_viewer_tick(viewer, oldest), 1U);
    /* Copies stay in registers while the loop stores. */
    const pd_holding *holdings = viewer->holdings;
    pd_queue filled = *queue;
    uint32_t fresh_repeats = 0;
    for (uint32_t word = 0; word < snapshots->words; word++) {
        uint64_t offered = viewer->pending[word] | pd_viewer_roll(viewer, snapshots, word);
        if (offered)
            offered &= pd_viewer_ranked(viewer, snapshots, rank, word);
        if (!offered)
            continue;
        uint64_t shown = viewer->shown[word];
        uint64_t foreseen = chooser->foreseen[word];
        uint64_t changed = snapshots->changed[aspect][word];
        PD_EACH_BIT (bit, offered) {
            uint32_t slot = word * PD_WORD_SLOTS + bit;
            const pd_holding *holding = &holdings[slot];
            bool gone = !(shown >> bit & 1);
            bool repeats = !(shown & changed & pd_bit(bit)) && holding->sent > answered &&
                           (gone || is_on_its_way(chooser, slot, aspect));
            if (repeats && !gone && !holding->newer && rank != PD_RANK_OWNED &&
                ++fresh_repeats > MOST_FRESH_REPEATS)
                continue;
            filled.order[filled.count] = (uint16_t)filled.count;
            pd_offer *offer = &filled.offers[filled.count++];
            *offer = (pd_offer){.style.kind = PD_ENTRY_GONE,
                                .slot = (uint16_t)slot,
                                .coded = gone,
                                .repeats = repeats};
            if (!gone)
                find_style(&offer->style, holding, foreseen >> bit & 1, now, floor);
            filled.known += !gone && holding->newer && !repeats;
        }
    }
    filled.held_back = fresh_repeats > MOST_FRESH_REPEATS;
    *queue = filled;
}

void pd_chooser_offer(pd_chooser *chooser, const pd_addressee *to)
{
    uint32_t used = 0;
    if (to) {
        chooser->to = *to;
        pd_bodies_make_room(chooser->bodies);
        find_foreseen(chooser);
    }
    for (pd_rank rank = 0; rank < PD_RANKS; rank++) {
        pd_queue *queue = &chooser->queues[rank];
        *queue = (pd_queue){chooser->offers + used, chooser->order + used, chooser->picks + used,
                            .held_back = !to};
        if (to)
            fill_queue(chooser, rank, queue);
        used += queue->count;
    }
}
