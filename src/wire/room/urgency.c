#include "wire/room/urgency.h"

#include "world/turn.h"

enum {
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

static float weight_of(const pd_chooser *chooser, uint32_t slot)
{
    float weight = pd_room_weigh(chooser->room, chooser->config->weight, chooser->to.viewer->player,
                                 chooser->snapshots->subjects[slot].entity);
    return isnan(weight) ? 1 : (float)pd_clamp(weight, 1 / MOST_WEIGHT, MOST_WEIGHT);
}

/* What the urgencies of one queue have in common. */
typedef struct standpoint {
    const pd_holding *holdings;
    const pd_subject *subjects;
    const uint32_t *stirs;
    pd_eyes eyes;
    uint32_t now; /* On the viewer's count. */
    float patience;
} standpoint;

/* In quarters of a doubling. */
PD_COPIED uint8_t urgency_of(const standpoint *from, const pd_offer *offer, float weight)
{
    const pd_holding *holding = &from->holdings[offer->slot];
    uint32_t began = holding->sent ? holding->sent : holding->since - 1;
    float waited = (float)(from->now - began);
    /* Less weight lengthens an entity's turns as much here as it does below. */
    float overdue = waited - (weight < 1 ? from->patience / sqrtf(weight) : from->patience);
    if (holding->newer && overdue > 0)
        return (uint8_t)PD_MIN(IMPATIENT + quarter_doublings(overdue + 1), URGENCIES - 2);
    float error = (float)(from->stirs[offer->slot] - holding->stir) + waited * PD_STIR_MM;
    if (!holding->newer)
        error += MISSING_STIR;
    float distance2 = pd_eyes_distance2(from->eyes, from->subjects[offer->slot].position);
    float nearness = 1 / (NEAREST_M * NEAREST_M + PD_MIN(distance2, FARTHEST_M * FARTHEST_M));
    int32_t level = IMPATIENT / 2 + quarter_doublings(error * waited * nearness * weight);
    return (uint8_t)PD_MIN(PD_MAX(level, 1), IMPATIENT - 1);
}

PD_COPIED void find_urgencies(pd_chooser *chooser, pd_rank rank, bool weighs)
{
    const pd_viewer *viewer = chooser->to.viewer;
    const pd_snapshots *snapshots = chooser->snapshots;
    const standpoint from = {viewer->holdings,
                             snapshots->subjects,
                             snapshots->stirs,
                             pd_room_eyes(chooser->room, viewer->player),
                             pd_viewer_tick(viewer, snapshots->tick),
                             patience_of(chooser, rank)};
    const pd_queue *queue = &chooser->queues[rank];
    uint16_t *urgency = chooser->urgencies;
    for (const pd_offer *it = queue->offers, *end = it + queue->count; it < end; it++) {
        if (it->repeats)
            *urgency++ = 0;
        else if (it->style.kind == PD_ENTRY_GONE)
            *urgency++ = URGENCIES - 1;
        else
            *urgency++ = urgency_of(&from, it, weighs ? weight_of(chooser, it->slot) : 1);
    }
}

/* Adds to each count all that come before it. Four counts make a word, whose product with a one in
 * each of its quarters does that for all four. */
static void accumulate(uint16_t counts[URGENCIES])
{
    const uint64_t ones = UINT64_MAX / UINT16_MAX;
    uint16_t before = 0;
    for (uint16_t *four = counts; four < counts + URGENCIES; four += 4) {
        uint64_t sums;
        memcpy(&sums, four, sizeof sums);
        sums = (sums + before) * ones;
        memcpy(four, &sums, sizeof sums);
        before = four[3];
    }
}

/* A counting sort, so that a player who lacks a whole world costs no more than its size. */
void pd_chooser_sort(pd_chooser *chooser, pd_rank rank)
{
    pd_queue *queue = &chooser->queues[rank];
    uint16_t places[URGENCIES] = {0};
    const pd_queue it = *queue;
    const uint16_t *urgencies = chooser->urgencies;
    /* The copy with no hook to call keeps all in registers. */
    if (chooser->config->weight)
        find_urgencies(chooser, rank, true);
    else
        find_urgencies(chooser, rank, false);
    for (uint32_t i = 0; i < it.count; i++)
        places[urgencies[i]]++;
    accumulate(places);
    for (uint32_t i = 0; i < it.count; i++)
        it.order[it.count - places[urgencies[i]]--] = (uint16_t)i;
    queue->sorted = true;
}
