#include "client/view/hindsight.h"

#include "client/view/draw.h"
#include "client/view/misdraws.h"
#include "client/view/riders.h"

enum {
    MOST_SIGHTED = 16, /* In one frame. */
    MOST_GLANCES = 64, /* That wait for their states, */
    USUAL_GLANCES = 48 /* and that the time until those come is divided into, if it is long. */
};

/* Every frame at 60 a second is glanced at, and fewer of faster ones. */
#define GLANCE_INTERVAL_S 0.012
#define CALM_INTERVAL_S 0.2   /* A calm crowd then costs about as much as one entity. */
#define UPSET_S 0.5           /* Longer than a slide. */
#define LONGEST_GLANCE_S 0.25 /* A frame after a hitch stands for no more than this. */
#define MOST_UNCHECKED_S 0.25F

pd_hindsight pd_hindsight_make(pd_arena *arena, const pd_ledger *ledger)
{
    pd_hindsight made = {.width = PD_MIN(pd_ledger_most_predicted(ledger), (uint32_t)MOST_SIGHTED)};
    made.glances = PD_TAKE(arena, MOST_GLANCES, pd_glance);
    made.sightings = PD_TAKE(arena, (size_t)MOST_GLANCES * made.width, pd_sighting);
    return made;
}

/* False if the entity has no predicted position. */
static bool sight_entity(pd_looks *looks, pred_entity entity, pd_sighting *seen)
{
    const pd_schema *schema = &looks->ledger->schema;
    const void *rows[2];
    PD_EACH_BIT (trait, schema->placed & schema->predicted) {
        if (!pd_looks_recorded(looks, entity, trait, rows))
            continue;
        const pd_shape *shape = &schema->traits[trait];
        const pd_look *look = pd_looks_get(looks, entity);
        const bool slides = pd_look_slides(looks, look);
        *seen = (pd_sighting){entity,
                              pd_shape_point(shape, rows[1]),
                              pd_shape_way(shape, rows[0], rows[1]),
                              (uint16_t)trait,
                              rows[0] == rows[1],
                              pd_look_rides(look) || pd_look_is_carried(look) ||
                                  (slides && look->offsets->switched)};
        if (!seen->follows && !slides)
            return true;
        PD_ALIGNED uint8_t drawn[PRED_MAX_TRAIT_SIZE];
        if (!pd_draw(looks, entity, trait, drawn))
            return false;
        seen->to =
            pd_point_add(pd_shape_point(shape, drawn), pd_vec3_scale(seen->way, 1 - looks->share));
        return true;
    }
    return false;
}

static void drop_oldest_glance(pd_hindsight *hindsight)
{
    hindsight->first = (hindsight->first + 1) % MOST_GLANCES;
    hindsight->count--;
}

static void give_turn_to_widest_slide(pd_hindsight *hindsight, pd_looks *looks)
{
    const pd_table *predicted = &looks->entities->predicted;
    float widest_m = 0;
    for (uint32_t row = 0; row < predicted->count; row++) {
        const pd_look *look = pd_looks_get(looks, predicted->ids[row]);
        const float way_m =
            pd_look_slides(looks, look) ? pd_vec3_length(look->offsets->slide.offset.way) : 0;
        if (way_m > widest_m) {
            widest_m = way_m;
            hindsight->next_row = row;
        }
    }
}

/* A crowd is only sampled, and need not be watched closely until something is re-run or jumps: an
 * error's slide begins at nearly its full size, and is looked at first. */
static bool crowd_is_calm(pd_hindsight *hindsight, pd_looks *looks)
{
    const pred_stats *stats = &looks->ledger->stats;
    const uint64_t upsets = stats->corrections + stats->rebases + stats->snaps + stats->jumps;
    const bool was_calm = looks->presented_s >= hindsight->upset_until_s;
    if (upsets == hindsight->upsets)
        return was_calm;
    if (was_calm)
        give_turn_to_widest_slide(hindsight, looks);
    hindsight->upsets = upsets;
    hindsight->upset_until_s = looks->presented_s + UPSET_S;
    return false;
}

/* Longer if states take so long that the glances which wait for them would not fit. */
static double glance_interval_s(const pd_ledger *ledger)
{
    const double wait_s =
        pd_tick_gap(ledger->records.drawn, ledger->progress.judged) * ledger->schema.tick_s;
    return pd_clamp(wait_s / USUAL_GLANCES, GLANCE_INTERVAL_S, CALM_INTERVAL_S);
}

void pd_hindsight_glance(pd_hindsight *hindsight, pd_looks *looks)
{
    const pd_ledger *ledger = looks->ledger;
    const pd_table *predicted = &looks->entities->predicted;
    const double passed_s = looks->presented_s - hindsight->glanced_s;
    const bool calm = predicted->count > hindsight->width && crowd_is_calm(hindsight, looks);
    if (passed_s < (calm ? CALM_INTERVAL_S : glance_interval_s(ledger)) || !predicted->count)
        return;
    /* When no state comes, the error grows, so the latest frames matter most. */
    if (hindsight->count == MOST_GLANCES)
        drop_oldest_glance(hindsight);
    hindsight->glanced_s = looks->presented_s;
    const uint32_t place = (hindsight->first + hindsight->count++) % MOST_GLANCES;
    const uint32_t count = PD_MIN(predicted->count, hindsight->width);
    pd_glance *glance = &hindsight->glances[place];
    pd_sighting *sightings = hindsight->sightings + (size_t)place * hindsight->width;
    /* A frame on a whole tick draws that alone, which then counts as the later one. */
    const bool whole = looks->share == 0;
    *glance = (pd_glance){
        ledger->records.drawn - whole, whole ? 1 : looks->share,
        .seconds = (float)(PD_MIN(passed_s, LONGEST_GLANCE_S) * predicted->count / count)};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = hindsight->next_row < predicted->count ? hindsight->next_row : 0;
        glance->count += sight_entity(looks, predicted->ids[row], &sightings[glance->count]);
        hindsight->next_row = row + 1;
    }
}

/* Null if none is kept for that tick. */
static const pd_state *state_of_tick(const pd_states *states, pred_tick tick)
{
    const pd_state *state = pd_states_by_tick(states, tick);
    return state->tick == tick ? state : NULL;
}

/* The way from where a state has the entity to a place. False if the state, which may be null, does
 * not say. */
static bool error_against(pd_ledger *ledger, const pd_state *state, const pd_sighting *seen,
                          pred_vec3 *error)
{
    pd_states *states = &ledger->states;
    if (!state ||
        !pd_picture_is_fresh(&(pd_picture){state, .namings = &states->namings}, seen->entity))
        return false;
    const void *row = pd_states_get(states, state->number, seen->entity, seen->trait);
    if (row)
        *error = pd_point_sub(seen->to, pd_shape_point(&ledger->schema.traits[seen->trait], row));
    return row != NULL;
}

static void review_sighting(pd_looks *looks, const pd_glance *glance, const pd_state *const ends[2],
                            const pd_sighting *seen)
{
    pd_ledger *ledger = looks->ledger;
    pred_vec3 early = {0}, late = {0};
    const bool has_early = !seen->leaps && error_against(ledger, ends[0], seen, &early);
    const bool has_late = error_against(ledger, ends[1], seen, &late);
    if (!has_early && !has_late)
        return;
    const float share = has_early && has_late ? glance->share : (float)has_late;
    early = pd_vec3_scale(pd_vec3_sub(early, seen->way), 1 - share);
    const float error_m = pd_vec3_length(pd_vec3_add(early, pd_vec3_scale(late, share)));
    ledger->stats.sightings++;
    ledger->stats.sightings_far_off += error_m > PRED_FAR_OFF_M;
    const pred_cause cause = seen->follows ? PRED_CAUSE_CONTACT : ledger->progress.rerun_cause;
    if (error_m > 0)
        pd_misdraw_report(looks->entities, PRED_MISDRAW_OFF, seen->entity, glance->tick + 1,
                          (pred_misdraw){error_m, glance->seconds, .cause = cause});
}

void pd_hindsight_review(pd_hindsight *hindsight, pd_looks *looks)
{
    const pd_ledger *ledger = looks->ledger;
    for (; hindsight->count; drop_oldest_glance(hindsight)) {
        pd_glance *glance = &hindsight->glances[hindsight->first];
        if (glance->tick + 1 > ledger->progress.judged)
            return;
        const pd_state *const ends[] = {state_of_tick(&ledger->states, glance->tick),
                                        state_of_tick(&ledger->states, glance->tick + 1)};
        glance->seconds += hindsight->unchecked_s;
        hindsight->unchecked_s = ends[0] || ends[1] ? 0 : PD_MIN(glance->seconds, MOST_UNCHECKED_S);
        const pd_sighting *sightings =
            hindsight->sightings + (size_t)hindsight->first * hindsight->width;
        for (uint32_t i = 0; i < glance->count; i++)
            review_sighting(looks, glance, ends, &sightings[i]);
    }
}
