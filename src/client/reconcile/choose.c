/* Choosing the predicted set. */
#include "base/error.h"
#include "base/maths.h"
#include "client/client.h"

#include <stdio.h>
#include <string.h>

#define RANK_EVERY_S 0.1F
/* An entity in the set keeps its place until another beats its score by this share. */
#define INCUMBENT_SHARE 0.2F
#define INCUMBENT_DISTANCE_M 0.25F
#define RELAY_LIFE_S 1.0F

enum { MAX_VIEWPOINTS = 4 };

/* Where the player's own entities are. */
typedef struct viewpoints {
    pred_vec3 positions[MAX_VIEWPOINTS];
    uint32_t count;
} viewpoints;

static float score_of(pred_client *client, pd_state *state, pred_entity entity,
                      const viewpoints *own)
{
    pd_body body = pd_world_body(&state->world, entity);
    bool incumbent = pd_table_has(&client->reconciler.was_chosen, entity);
    float score = 0;
    if (client->config.hooks.score) {
        score = client->config.hooks.score(entity, body.shape ? &body.position : NULL,
                                           client->config.user);
    } else if (body.shape && own->count) {
        score = -INFINITY;
        for (uint32_t i = 0; i < own->count; i++)
            score = fmaxf(score, -pd_vec3_length(pd_vec3_sub(body.position, own->positions[i])));
        score += incumbent ? INCUMBENT_DISTANCE_M : 0;
    }
    if (isnan(score))
        return -INFINITY;
    return incumbent && isfinite(score) ? score + fabsf(score) * INCUMBENT_SHARE : score;
}

/* A key that falls as the score rises. Of equal scores, an incumbent's is first. */
static uint64_t rank_key(float score, bool incumbent)
{
    uint32_t bits;
    score += 0.0F;
    memcpy(&bits, &score, sizeof bits);
    uint32_t falling = bits >> 31 ? bits : ~bits & 0x7FFFFFFF;
    return (uint64_t)falling << 1 | !incumbent;
}

static void keep_most_relevant(pred_client *client, pd_state *state, uint32_t count,
                               const viewpoints *own)
{
    pd_reconciler *reconciler = &client->reconciler;
    const pred_entity *ids = state->world.roster.ids;
    for (pd_ranked *it = reconciler->ranking; it < reconciler->ranking + count; it++)
        it->key = rank_key(score_of(client, state, ids[it->index], own),
                           pd_table_has(&reconciler->was_chosen, ids[it->index]));
    pd_sort(reconciler->ranking, count);
}

static void warn_of_cap(pred_client *client)
{
    char text[160];
    (void)snprintf(
        text, sizeof text,
        "%u entities are over the cap (max_owned %u, max_unowned %u) and are interpolated",
        client->reconciler.over_cap, client->config.max_owned, client->config.max_unowned);
    pd_client_warn(client, PRED_WARNING_OVER_CAP, text);
    client->reconciler.warned_of_cap = true;
}

static bool may_predict(pred_client *client, pred_entity entity, const pd_role *role)
{
    if (client->reconciler.predicts_nothing || role->flags & PRED_ROLE_UNPREDICTED ||
        !(role->owner == client->player || role->flags & PRED_ROLE_PREDICTED ||
          pd_relays_peer(&client->relays, role->owner)))
        return false;
    const pd_resident *resident = pd_resident_of(client, entity);
    return !resident || !(resident->tuning.flags & PRED_TUNING_UNPREDICTED);
}

static void choose_afresh(pred_client *client, pd_state *state)
{
    pd_reconciler *reconciler = &client->reconciler;
    const pd_table *roster = &state->world.roster;
    pd_table *chosen = &reconciler->chosen;
    viewpoints own = {.count = 0};
    uint32_t unowned = 0;
    pd_table_clear(chosen);
    reconciler->over_cap = 0;
    for (uint32_t row = 0; row < roster->count; row++) {
        pred_entity entity = roster->ids[row];
        const pd_role *role = pd_table_row(roster, row);
        if (role->owner == client->player && own.count < MAX_VIEWPOINTS) {
            pd_body body = pd_world_body(&state->world, entity);
            own.positions[own.count] = body.position;
            own.count += body.shape != NULL;
        }
        if (!may_predict(client, entity, role))
            continue;
        /* An entity joins only with values of this tick. */
        if (!pd_state_is_fresh(state, entity) && !pd_table_has(&reconciler->was_chosen, entity))
            reconciler->rechoose = true;
        else if (role->owner != client->player)
            reconciler->ranking[unowned++].index = row;
        else if (chosen->count < client->config.max_owned)
            pd_table_put(chosen, entity);
        else
            reconciler->over_cap++;
    }
    if (unowned > client->config.max_unowned) {
        keep_most_relevant(client, state, unowned, &own);
        reconciler->over_cap += unowned - client->config.max_unowned;
        unowned = client->config.max_unowned;
    }
    for (uint32_t i = 0; i < unowned; i++)
        reconciler->ranking[i].key = roster->ids[reconciler->ranking[i].index];
    pd_sort(reconciler->ranking, unowned);
    pd_table_admit(chosen, reconciler->ranking, unowned);
    pd_table_inherit(chosen, &reconciler->was_chosen);
    pd_table_inherit(chosen, roster);
}

void pd_choose(pred_client *client, pd_state *state)
{
    pd_reconciler *reconciler = &client->reconciler;
    const pd_schema *schema = &client->schema;
    if (client->relays.count)
        pd_relays_expire(&client->relays,
                         pd_tick_back(state->tick, pd_schema_ticks(schema, RELAY_LIFE_S)));
    bool reranks = reconciler->over_cap &&
                   state->tick >= reconciler->ranked_tick + pd_schema_ticks(schema, RANK_EVERY_S);
    if (!reranks && !reconciler->rechoose && !client->relays.peers_changed &&
        reconciler->chosen_from == state->world.roster.version)
        return;
    reconciler->rechoose = client->relays.peers_changed = false;
    reconciler->chosen_from = state->world.roster.version;
    reconciler->ranked_tick = state->tick;
    choose_afresh(client, state);
    pd_residents_reveal(client, state);
    if (reconciler->over_cap && !reconciler->warned_of_cap)
        warn_of_cap(client);
}

pred_result pred_client_set_predicting(pred_client *client, bool predicting)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    client->reconciler.rechoose |= client->reconciler.predicts_nothing == predicting;
    client->reconciler.predicts_nothing = !predicting;
    return pd_client_done(client, (pd_call){PD_CALL_SET_PREDICTING, .number = predicting});
}
