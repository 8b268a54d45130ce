#include "client/view/hindsight.h"

#include "client/view/draw.h"
#include "client/view/misdraws.h"
#include "client/view/riders.h"

enum {
    MOST_SIGHTED = 16, /* In one frame. */
    MOST_GLANCES = 64  /* That wait for their states: about a second's. */
};

/* Every frame at 60 a second is glanced at, and fewer of faster ones. */
#define GLANCE_INTERVAL_S 0.012
#define LONGEST_GLANCE_S 0.1 /* A frame after a hitch stands for no more than this. */

pd_hindsight pd_hindsight_make(pd_arena *arena, const pd_ledger *ledger)
{
    pd_hindsight made = {.width = PD_MIN(pd_ledger_most_predicted(ledger), (uint32_t)MOST_SIGHTED)};
    made.glances = PD_TAKE(arena, MOST_GLANCES, pd_glance);
    made.sightings = PD_TAKE(arena, (size_t)MOST_GLANCES * made.width, pd_spot);
    return made;
}

/* False if the entity has no predicted position. */
static bool sight_entity(pd_looks *looks, pred_entity entity, pd_spot *spot)
{
    const pd_schema *schema = &looks->ledger->schema;
    const void *rows[2];
    PD_EACH_BIT (trait, schema->placed & schema->predicted) {
        if (!pd_looks_recorded(looks, entity, trait, rows))
            continue;
        const pd_shape *shape = &schema->traits[trait];
        const pd_look *look = pd_looks_get(looks, entity);
        *spot = (pd_spot){entity,
                          pd_shape_point(shape, rows[1]),
                          pd_shape_way(shape, rows[0], rows[1]),
                          (uint16_t)trait,
                          rows[0] == rows[1],
                          pd_look_rides(look) || pd_look_is_carried(look)};
        if (!spot->rides && !pd_look_slides(looks, look))
            return true;
        PD_ALIGNED uint8_t drawn[PRED_MAX_TRAIT_SIZE];
        if (!pd_draw(looks, entity, trait, drawn))
            return false;
        spot->to =
            pd_point_add(pd_shape_point(shape, drawn), pd_vec3_scale(spot->way, 1 - looks->share));
        return true;
    }
    return false;
}

static void drop_oldest_glance(pd_hindsight *hindsight)
{
    hindsight->first = (hindsight->first + 1) % MOST_GLANCES;
    hindsight->count--;
}

void pd_hindsight_glance(pd_hindsight *hindsight, pd_looks *looks)
{
    const pd_table *predicted = &looks->entities->predicted;
    const double passed_s = looks->presented_s - hindsight->glanced_s;
    if (passed_s < GLANCE_INTERVAL_S || !predicted->count)
        return;
    /* When no state comes, the error grows, so the latest frames matter most. */
    if (hindsight->count == MOST_GLANCES)
        drop_oldest_glance(hindsight);
    hindsight->glanced_s = looks->presented_s;
    const uint32_t place = (hindsight->first + hindsight->count++) % MOST_GLANCES;
    const uint32_t count = PD_MIN(predicted->count, hindsight->width);
    pd_glance *glance = &hindsight->glances[place];
    pd_spot *spots = hindsight->sightings + (size_t)place * hindsight->width;
    /* A frame on a whole tick draws that alone, which then counts as the later one. */
    const bool whole = looks->share == 0;
    *glance = (pd_glance){
        looks->ledger->records.drawn - whole, whole ? 1 : looks->share,
        .seconds = (float)(PD_MIN(passed_s, LONGEST_GLANCE_S) * predicted->count / count)};
    for (uint32_t i = 0; i < count; i++) {
        hindsight->turn = hindsight->turn + 1 < predicted->count ? hindsight->turn + 1 : 0;
        glance->count +=
            sight_entity(looks, predicted->ids[hindsight->turn], &spots[glance->count]);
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
static bool error_against(pd_ledger *ledger, const pd_state *state, const pd_spot *spot,
                          pred_vec3 *error)
{
    pd_states *states = &ledger->states;
    if (!state ||
        !pd_picture_is_fresh(&(pd_picture){state, .namings = &states->namings}, spot->entity))
        return false;
    const void *row = pd_states_get(states, state->number, spot->entity, spot->trait);
    if (row)
        *error = pd_point_sub(spot->to, pd_shape_point(&ledger->schema.traits[spot->trait], row));
    return row != NULL;
}

static void review_sighting(pd_looks *looks, const pd_glance *glance, const pd_state *const ends[2],
                            const pd_spot *spot)
{
    pd_ledger *ledger = looks->ledger;
    pred_vec3 early = {0}, late = {0};
    const bool has_early = !spot->leaps && error_against(ledger, ends[0], spot, &early);
    const bool has_late = error_against(ledger, ends[1], spot, &late);
    if (!has_early && !has_late)
        return;
    const float share = has_early && has_late ? glance->share : (float)has_late;
    early = pd_vec3_scale(pd_vec3_sub(early, spot->way), 1 - share);
    const float error_m = pd_vec3_length(pd_vec3_add(early, pd_vec3_scale(late, share)));
    ledger->stats.sightings++;
    ledger->stats.sightings_far_off += error_m > PRED_FAR_OFF_M;
    /* A rider is drawn on its base, which is not predicted. */
    const pred_cause cause = spot->rides ? PRED_CAUSE_CONTACT : ledger->progress.rerun_cause;
    if (error_m > 0)
        pd_misdraw_report(looks->entities, PRED_MISDRAW_OFF, spot->entity, glance->tick + 1,
                          (pred_misdraw){error_m, glance->seconds, .cause = cause});
}

void pd_hindsight_review(pd_hindsight *hindsight, pd_looks *looks)
{
    const pd_ledger *ledger = looks->ledger;
    for (; hindsight->count; drop_oldest_glance(hindsight)) {
        const pd_glance *glance = &hindsight->glances[hindsight->first];
        if (glance->tick + 1 > ledger->progress.judged)
            return;
        const pd_state *const ends[] = {state_of_tick(&ledger->states, glance->tick),
                                        state_of_tick(&ledger->states, glance->tick + 1)};
        const pd_spot *spots = hindsight->sightings + (size_t)hindsight->first * hindsight->width;
        for (uint32_t i = 0; i < glance->count; i++)
            review_sighting(looks, glance, ends, &spots[i]);
    }
}
