/* What the client mispredicted with no excuse, and what it drew far off. */
#include "findings.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SPOILED_BY_A_BUG_S 2.0 /* Each unexplained correction weighs as so much time. */
/* An entity is a finding if it is far off for this share of the time. It is less than the hundredth
 * that a 99th percentile stands for, since sightings are a sample. */
#define FAR_SHARE 0.007
#define CAUSE(name) (1U << PRED_CAUSE_##name)

static void find_bugs(findings *all)
{
    const pred_observation *first = NULL;
    uint32_t count = 0;
    STORY_EACH (pred_observation, it, all->told->corrections)
        if (it->event.correction.cause == PRED_CAUSE_UNEXPLAINED && count++ == 0)
            first = it;
    if (!first)
        return;
    /* One or two among many may be contact that was not recognised. */
    enum { ENOUGH = 3, EXPLAINED_FOR_EACH = 20 };
    const bool sure =
        count >= ENOUGH || (size_t)count * EXPLAINED_FOR_EACH > all->told->corrections.count;
    finding *found = findings_add(
        all,
        (finding){sure ? BLAME_CODE : BLAME_NOBODY, "unexplained",
                  "Run pred_self_check, which names the system, on several seeds and with a long "
                  "play_s. If it passes, look for a change that the room makes without a mark.",
                  first->time_s, .weight = story_share(all->told, count * SPOILED_BY_A_BUG_S)},
        "%u of %zu corrections have no explanation. The first is in %.100s of entity %" PRIu64
        ", at tick %" PRIu64 ".",
        count, all->told->corrections.count, *first->name ? first->name : "the existence",
        first->event.correction.entity, first->event.correction.tick);
    found->entities[0] = first->event.correction.entity;
}

/* Such as "entities 3, 7 and 9". */
static void name_entities(const pred_entity entities[MOST_NAMED], char *text, size_t size)
{
    size_t at = (size_t)snprintf(text, size, entities[1] ? "entities" : "entity");
    for (size_t i = 0; i < MOST_NAMED && entities[i] && at < size; i++) {
        const bool last = i + 1 == MOST_NAMED || !entities[i + 1];
        const char *joint = last ? " and " : ", ";
        at += (size_t)snprintf(text + at, size - at, "%s%" PRIu64, i ? joint : " ", entities[i]);
    }
}

/* Those that were near when the misdrawn one was corrected, as they first came up. */
static void name_neighbours(const story *told, pred_entity misdrawn, char *text, size_t size)
{
    pred_entity others[MOST_NAMED] = {0};
    STORY_EACH (pred_observation, it, told->corrections) {
        const pred_correction *correction = &it->event.correction;
        size_t place = 0;
        while (place < MOST_NAMED && others[place] && others[place] != correction->other)
            place++;
        if (correction->entity == misdrawn && correction->other != misdrawn && place < MOST_NAMED)
            others[place] = correction->other;
    }
    *text = '\0';
    if (!*others)
        return;
    const size_t at =
        (size_t)snprintf(text, size, " Entity %" PRIu64 " was corrected near ", misdrawn);
    name_entities(others, text + at, size - at - 1);
    memcpy(text + strlen(text), ".", 2);
}

/* The causes that one piece of advice serves. */
typedef struct misdraw_kind {
    uint32_t causes;
    blame party;
    const char *kind, *because, *advice;
} misdraw_kind;

static const misdraw_kind misdraw_kinds[] = {
    {CAUSE(CONTACT), BLAME_CONTACT, "contact", "in contact with what the client does not predict",
     "Predict what is touched or ridden, with PRED_ROLE_PREDICTED. If that is other players, relay "
     "their input with PRED_ROOM_RELAY_INPUT."},
    {CAUSE(PEER_INPUT), BLAME_CONTACT, "peer_input",
     "when other players' relayed input was guessed wrong",
     "Set input_delay_share, to 0.3 at first, so that less is guessed; or make bodies change "
     "course more slowly."},
    {CAUSE(GRANT) | CAUSE(SHOVE) | CAUSE(TELEPORT), BLAME_CONTACT, "shoves",
     "after a shove or a move by the room",
     "Predict the rule behind it, or have the room name its tick ahead of time in a "
     "predicted trait."},
    {CAUSE(LATE_INPUT) | CAUSE(COMMAND_MOVED) | CAUSE(COMMAND_REFUSED), BLAME_LINK, "late_actions",
     "after input or commands came late or were refused",
     "Mend what delays them, and predict any refusal that a system makes."},
    {CAUSE(UNEXPLAINED), BLAME_CODE, "misdrawn", "for no reason that the client knows",
     "Run pred_self_check, which names the system."},
};

/* Lateness is the fault of whoever has been found to hold things up. In a stall, relayed input is
 * late too. */
static blame party_for(findings *all, const misdraw_kind *kind)
{
    const finding *heaviest = NULL;
    const bool late = kind->party == BLAME_LINK ||
                      (kind->causes == CAUSE(PEER_INPUT) && findings_find(all, "stalls"));
    for (const finding *it = all->items; late && it < all->items + all->count; it++)
        if (it->party >= BLAME_LINK && it->party <= BLAME_ROOM &&
            (!heaviest || it->weight > heaviest->weight))
            heaviest = it;
    return heaviest ? heaviest->party : kind->party;
}

/* `whole_s` is how long the worst entity was far off for any cause. */
static void tell_misdraws(findings *all, const misdraw_kind *kind, double whole_s)
{
    enum { LEAST_PART = 5 }; /* Of that: one in so many. */
    blemish worst[MOST_NAMED];
    const size_t count = story_worst_entities(all->told, kind->causes, worst, MOST_NAMED);
    if (!count || worst->far_s * LEAST_PART < whole_s)
        return;
    finding found = {party_for(all, kind), kind->kind, kind->advice, worst->time_s,
                     .weight = story_share(all->told, worst->far_s)};
    for (size_t i = 0; i < count && worst[i].far_s * LEAST_PART >= worst->far_s; i++)
        found.entities[i] = worst[i].entity;
    char names[128], neighbours[192] = "";
    name_entities(found.entities, names, sizeof names);
    if (kind->causes & CAUSE(CONTACT))
        name_neighbours(all->told, worst->entity, neighbours, sizeof neighbours);
    findings_add(all, found,
                 "The client drew %s over %.2g m off for %.1f%% of the time, and %.2f m off at "
                 "%.1f s, %s.%s",
                 names, all->told->far_m, found.weight * 100, worst->off_m, worst->time_s,
                 kind->because, neighbours);
}

static void find_misdraws(findings *all)
{
    const story *told = all->told;
    blemish worst;
    if (!story_worst_entities(told, UINT32_MAX, &worst, 1) || worst.far_s == 0)
        return;
    /* Entities that live for a short time each count only together. */
    const double pooled = STORY_SUM(told, far_sightings) / fmax(STORY_SUM(told, sightings), 1);
    if (story_share(all->told, worst.far_s) < FAR_SHARE && pooled < FAR_SHARE)
        return;
    for (size_t i = 0; i < PRED_COUNT(misdraw_kinds); i++)
        tell_misdraws(all, &misdraw_kinds[i], worst.far_s);
}

/* A recording with no sightings has only its corrections to go by. */
static void find_large_corrections(findings *all)
{
    const pred_observation *largest = NULL;
    uint32_t count = 0;
    STORY_EACH (pred_observation, it, all->told->corrections) {
        const pred_correction *correction = &it->event.correction;
        const bool contact =
            correction->cause == PRED_CAUSE_CONTACT || correction->cause == PRED_CAUSE_PEER_INPUT;
        count += contact;
        if (contact && (!largest || correction->error_m > largest->event.correction.error_m))
            largest = it;
    }
    const double share = count / fmax(STORY_SUM(all->told, ticks), 1);
    if (largest && share >= NOTICEABLE_SHARE)
        findings_add(all,
                     (finding){BLAME_CONTACT, "contact", misdraw_kinds->advice, largest->time_s,
                               share, .entities = {largest->event.correction.entity}},
                     "%u corrections came from contact. The largest was of entity %" PRIu64
                     ", at %.1f s.",
                     count, largest->event.correction.entity, largest->time_s);
}

void find_errors(findings *all)
{
    find_bugs(all);
    if (story_has_sightings(all->told))
        find_misdraws(all);
    else
        find_large_corrections(all);
}
