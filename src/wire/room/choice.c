#include "wire/room/choice.h"

#include "world/turn.h"

enum {
    RESERVE_SHARE = 8, /* What is only drawn keeps an eighth of a send. */
    /* A few newcomers are repeated, so that a loss does not delay them. A whole world is not. */
    MOST_FRESH_REPEATS = 32,
    /* In one send. A client takes about a microsecond over each, and must not miss a frame. */
    MOST_NEWCOMERS = 2560,
    /* Urgencies: a repeat has the lowest and a removal the highest. Between them come those of
     * error, and above those, by how long, the ones that have run out of patience. */
    URGENCIES = 256,
    IMPATIENT = 192,
    /* What is missing looks as wrong as a few ticks of motion. More would let a large world's far
     * scenery hold up the near motion. */
    MISSING_STIR = 50 * PD_STIR_MM
};

/* Nearness is the inverse square of the distance, which counts only between these. So the farthest
 * waits at most some 30 times as long as the nearest. */
#define NEAREST_M 8.0F
#define FARTHEST_M 256.0F
#define MOST_WEIGHT 1024.0
/* A limit on all turns is taken up when the average turn is below the first share of it, and given
 * up above the second. Each change of limit shows as a hitch. */
#define EASY_SHARE 0.8F
#define FEASIBLE_SHARE 0.98F

void pd_chooser_lay_out(pd_chooser *chooser, uint32_t entities, pd_arena *arena)
{
    chooser->offers = PD_TAKE(arena, entities, pd_offer);
    chooser->order = PD_TAKE(arena, entities, uint16_t);
    chooser->picks = PD_TAKE(arena, entities, uint16_t);
    chooser->urgencies = PD_TAKE(arena, entities, uint16_t);
    chooser->foreseen = pd_slots_make(arena, entities);
}

/* --- Offers --- */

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
        uint64_t offered = (viewer->pending[word] | pd_viewer_roll(viewer, snapshots, word)) &
                           pd_viewer_ranked(viewer, snapshots, rank, word);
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

/* --- Urgency --- */

/* A positive float's leading bits are its logarithm. */
static int32_t quarter_doublings(float urgency)
{
    enum { DROPPED_BITS = 21, EXPONENT_OF_ONE = 127, QUARTERS = 4 };
    int32_t bits;
    memcpy(&bits, &urgency, sizeof bits);
    return (bits >> DROPPED_BITS) - EXPONENT_OF_ONE * QUARTERS;
}

/* The longest that an entity which the player holds should wait, in ticks. The longest turn delays
 * all that the player draws, so none is over twice the average. That leaves half of a send for the
 * urgent. A turn is drawn best if the timeline waits it out, and still evenly if it is no longer
 * than the longest lag, so all are also kept within one of those if the link allows. */
static float patience_of(const pd_chooser *chooser, pd_rank rank)
{
    pd_send_habits *habits = chooser->to.habits;
    const pd_sends *sends = &chooser->to.viewer->sends;
    float interval = (float)(chooser->snapshots->tick - pd_sends_at(sends, sends->newest)->tick);
    float average = interval * (float)chooser->queues[rank].known / fmaxf(habits->entries[rank], 1);
    const float limits[] = {chooser->to.longest_wait,
                            (float)PD_LONGEST_LAG_S *
                                (float)chooser->snapshots->format->schema.game.tick_rate_hz};
    uint8_t *given_up = &habits->limits_given_up[rank];
    while (*given_up > 0 && average < limits[*given_up - 1] * EASY_SHARE)
        --*given_up;
    while (*given_up < PRED_COUNT(limits) && average > limits[*given_up] * FEASIBLE_SHARE)
        ++*given_up;
    /* What is not sent now waits one interval more. */
    return fminf(*given_up < PRED_COUNT(limits) ? limits[*given_up] : INFINITY,
                 2 * fmaxf(average, interval)) -
           interval;
}

static float weight_of(const pd_chooser *chooser, pred_entity entity)
{
    if (!chooser->config->weight)
        return 1;
    float weight =
        pd_room_weigh(chooser->room, chooser->config->weight, chooser->to.viewer->player, entity);
    return isnan(weight) ? 1 : (float)pd_clamp(weight, 1 / MOST_WEIGHT, MOST_WEIGHT);
}

/* In quarters of a doubling. */
static uint8_t urgency_of(const pd_chooser *chooser, pd_eyes eyes, float patience,
                          const pd_offer *offer)
{
    const pd_snapshots *snapshots = chooser->snapshots;
    const pd_viewer *viewer = chooser->to.viewer;
    const pd_holding *holding = &viewer->holdings[offer->slot];
    const pd_subject *subject = &snapshots->subjects[offer->slot];
    if (offer->repeats)
        return 0;
    if (offer->style.kind == PD_ENTRY_GONE)
        return URGENCIES - 1;
    uint32_t began = holding->sent ? holding->sent : holding->since - 1;
    float waited = (float)(pd_viewer_tick(viewer, snapshots->tick) - began);
    float error = (float)(snapshots->stirs[offer->slot] - holding->stir) + waited * PD_STIR_MM +
                  (holding->newer ? 0.0F : MISSING_STIR);
    float distance2 = pd_eyes_distance2(eyes, subject->position);
    float weight = weight_of(chooser, subject->entity);
    /* Less weight lengthens an entity's turns as much here as it does below. */
    float overdue = waited - (weight < 1 ? patience / sqrtf(weight) : patience);
    if (holding->newer && overdue > 0)
        return (uint8_t)PD_MIN(IMPATIENT + quarter_doublings(overdue + 1), URGENCIES - 2);
    float nearness = 1 / (NEAREST_M * NEAREST_M + PD_MIN(distance2, FARTHEST_M * FARTHEST_M));
    int32_t level = IMPATIENT / 2 + quarter_doublings(error * waited * nearness * weight);
    return (uint8_t)PD_MIN(PD_MAX(level, 1), IMPATIENT - 1);
}

/* A counting sort, so that a player who lacks a whole world costs no more than its size. */
static void sort_queue(pd_chooser *chooser, pd_rank rank)
{
    pd_queue *queue = &chooser->queues[rank];
    float patience = patience_of(chooser, rank);
    const pd_eyes eyes = pd_room_eyes(chooser->room, chooser->to.viewer->player);
    uint16_t places[URGENCIES] = {0};
    const pd_queue it = *queue;
    uint16_t *urgencies = chooser->urgencies;
    for (uint32_t i = 0; i < it.count; i++)
        urgencies[i] = urgency_of(chooser, eyes, patience, &it.offers[i]);
    for (uint32_t i = 0; i < it.count; i++)
        places[urgencies[i]]++;
    for (uint32_t urgency = URGENCIES, place = 0; urgency-- > 0;) {
        uint32_t count = places[urgency];
        places[urgency] = (uint16_t)place;
        place += count;
    }
    for (uint32_t i = 0; i < it.count; i++)
        it.order[places[urgencies[i]]++] = (uint16_t)i;
    queue->sorted = true;
}

/* --- Choosing --- */

static void choose_none(pd_queue *queue)
{
    for (; queue->chosen > 0; queue->chosen--)
        queue->offers[queue->order[queue->chosen - 1]].chosen = false;
}

/* Chooses in the queue's order until one does not fit. Returns the bits taken. */
static size_t choose_first(pd_chooser *chooser, pd_queue *queue, pd_aspect aspect, size_t bits)
{
    size_t head_bits = (size_t)ceilf(chooser->to.habits->head_bits);
    size_t used = 0;
    uint32_t chosen = 0;
    uint32_t newcomers = 0;
    pd_shelf shelf = {0};
    for (const pd_queue it = *queue; chosen < it.count; chosen++) {
        pd_offer *offer = &it.offers[it.order[chosen]];
        if (offer->style.kind == PD_ENTRY_FRESH && ++newcomers > MOST_NEWCOMERS)
            break;
        if (!offer->coded && !pd_bodies_get(chooser->bodies, &shelf, offer->slot, aspect,
                                            &offer->style, &offer->body))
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
        sort_queue(chooser, rank);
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
