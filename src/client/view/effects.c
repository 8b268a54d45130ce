#include "client/view/effects.h"

#include "client/client.h"

pd_effects pd_effects_make(pd_arena *arena, uint32_t capacity)
{
    pd_effects effects = {.known = PD_TAKE(arena, capacity, pd_known_effect), .capacity = capacity};
    effects.staged = PD_TAKE(arena, capacity, pred_effect);
    effects.told = PD_TAKE(arena, capacity, pred_effect);
    return effects;
}

static void raise_effect(pred_client *client, pred_event_kind kind, const pred_effect *effect,
                         double age_ticks)
{
    pd_client_raise(client,
                    &(pred_event){.kind = kind,
                                  .tick = effect->tick,
                                  .entity = effect->entity,
                                  .age_s = (float)PD_MAX(age_ticks, 0) * client->schema.tick_s,
                                  .effect = *effect});
}

static void end_effect(pred_client *client, pd_known_effect *known, pred_event_kind how)
{
    if (!known->ended)
        raise_effect(client, how, &known->effect, 0);
    known->ended = true;
}

/* The nearest known effect that this one may be: for an emission an open one, for the room's word
 * one that has not ended. */
static pd_known_effect *find_twin(pred_client *client, const pred_effect *effect, bool emitted)
{
    pd_effects *effects = &client->view.effects;
    pd_known_effect *twin = NULL;
    double nearest = INFINITY;
    for (pd_known_effect *known = effects->known; known < effects->known + effects->count;
         known++) {
        const pred_effect *other = &known->effect;
        if (other->entity != effect->entity || other->type != effect->type ||
            other->key != effect->key)
            continue;
        double shift = fabs(pd_tick_gap(other->tick, effect->tick));
        bool recurs = (shift == 0 || effect->command) && known->pass != client->reconciler.passes;
        bool free = emitted ? known->open || recurs : !known->ended;
        bool same = effect->command || other->command ? effect->command == other->command
                                                      : shift <= client->spans.effect_match;
        if (free && same && shift < nearest) {
            twin = known;
            nearest = shift;
        }
    }
    return twin;
}

static pd_known_effect *add_effect(pd_effects *effects, const pred_effect *effect)
{
    if (effects->count == effects->capacity)
        return NULL;
    effects->known[effects->count] = (pd_known_effect){.effect = *effect};
    return &effects->known[effects->count++];
}

pred_result pd_effects_emit(pred_step *step, const pred_effect *effect)
{
    pred_client *client = step->context;
    pd_effects *effects = &client->view.effects;
    bool tight = effects->count + effects->staged_count >= effects->capacity;
    if (effects->staged_count == effects->capacity || (tight && !find_twin(client, effect, true))) {
        client->stats.effects_dropped++;
        return PRED_ERROR_FULL;
    }
    effects->staged[effects->staged_count++] = *effect;
    return PRED_OK;
}

void pd_effects_commit(pred_client *client)
{
    pd_effects *effects = &client->view.effects;
    for (uint32_t i = 0; i < effects->staged_count; i++) {
        const pred_effect *effect = &effects->staged[i];
        pd_known_effect *known = find_twin(client, effect, true);
        if (!known && (known = add_effect(effects, effect)) != NULL)
            raise_effect(client, PRED_EVENT_EFFECT_STARTED, effect,
                         pd_tick_gap(client->tick, effect->tick));
        if (known)
            *known = (pd_known_effect){*effect, known->room_tick, client->reconciler.passes,
                                       .ended = known->ended};
        else
            client->stats.effects_dropped++;
    }
    effects->staged_count = 0;
}

void pd_effects_expect_shifts(pred_client *client, pred_tick from)
{
    pd_effects *effects = &client->view.effects;
    for (pd_known_effect *known = effects->known; known < effects->known + effects->count; known++)
        if (known->effect.tick <= from || known->dropped)
            known->open |= !known->ended || known->room_tick > from;
}

void pd_effects_orphan(pred_client *client, pred_tick from, pred_entity entity)
{
    pd_effects *effects = &client->view.effects;
    for (pd_known_effect *known = effects->known; known < effects->known + effects->count; known++)
        if (known->effect.tick > from && !known->dropped &&
            (!entity || known->effect.entity == entity))
            known->open = known->dropped = true;
}

/* Ends the client's own effect that the room's one confirms, if there is one. */
static bool confirm(pred_client *client, const pred_effect *effect)
{
    pd_known_effect *known = find_twin(client, effect, false);
    if (known) {
        /* It keeps its own tick, where a re-run that changes nothing must find it again. */
        known->room_tick = effect->tick;
        known->open = false;
        known->ended = true;
        raise_effect(client, PRED_EVENT_EFFECT_CONFIRMED, effect, 0);
    }
    return known != NULL;
}

void pd_effects_hear(pred_client *client, const pred_report *report)
{
    pd_effects *effects = &client->view.effects;
    pred_tick through = effects->told_through;
    for (uint32_t i = 0; i < report->effect_count; i++) {
        pred_effect effect = report->effects[i];
        effect.entity = pd_states_resolve(&client->states, effect.entity);
        effects->told_through = PD_MAX(effects->told_through, effect.tick);
        if (effect.tick <= through || confirm(client, &effect))
            continue;
        if (effects->told_count < effects->capacity)
            effects->told[effects->told_count++] = effect;
        else
            client->stats.effects_dropped++;
    }
    effects->told_through = PD_MAX(effects->told_through, report->tick);
}

void pd_effects_judge(pred_client *client, pred_tick tick, bool mispredicted)
{
    pd_effects *effects = &client->view.effects;
    for (uint32_t i = 0; i < effects->count && !(client->duties & PRED_DUTY_EFFECTS); i++) {
        pd_known_effect *known = &effects->known[i];
        if (known->effect.tick > tick || known->ended || known->dropped)
            continue;
        known->open = mispredicted;
        end_effect(client, known,
                   mispredicted ? PRED_EVENT_EFFECT_UNVERIFIED : PRED_EVENT_EFFECT_CONFIRMED);
    }
}

/* Plays an effect that the client did not predict, if its time has come. */
static bool play_told(pred_client *client, const pred_effect *effect)
{
    const pd_resident *resident = pd_resident_of(client, effect->entity);
    bool predicted = resident && (resident->predicted || resident->withheld);
    double age = client->view.timeline.at - pd_client_since(client, effect->tick);
    if (predicted || pd_client_in_sequence(client)) {
        if (effect->tick > client->reconciler.judged_tick)
            return false;
        age = pd_tick_gap(client->tick, effect->tick);
    }
    if (age < 0)
        return false;
    /* Prediction may yet come to it: with a short lead, or in a re-run from before its tick. It
     * must then be remembered, or else wait until that cannot happen. */
    if (predicted ? age < client->spans.effect_match
                  : effect->tick > client->reconciler.judged_tick) {
        pd_known_effect *known = add_effect(&client->view.effects, effect);
        if (!known)
            return false;
        known->ended = known->open = true;
    }
    raise_effect(client, PRED_EVENT_EFFECT_STARTED, effect, age);
    raise_effect(client, PRED_EVENT_EFFECT_CONFIRMED, effect, 0);
    return true;
}

/* Whether the room has said all that it will about an effect. */
static bool is_over(const pred_client *client, const pd_known_effect *known)
{
    const pred_effect *effect = &known->effect;
    pred_tick settled = client->reconciler.judged_tick;
    if (client->duties & PRED_DUTY_EFFECTS)
        settled = PD_MIN(settled, client->view.effects.told_through);
    bool awaits_verdict =
        effect->command >= client->commands.unanswered && effect->command < client->commands.next;
    return !awaits_verdict && known->room_tick <= settled &&
           effect->tick + client->spans.effect_match <= settled;
}

void pd_effects_present(pred_client *client)
{
    pd_effects *effects = &client->view.effects;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < effects->told_count; i++)
        if (!confirm(client, &effects->told[i]) && !play_told(client, &effects->told[i]))
            effects->told[kept++] = effects->told[i];
    effects->told_count = kept;

    kept = 0;
    for (uint32_t i = 0; i < effects->count; i++) {
        if (is_over(client, &effects->known[i]))
            end_effect(client, &effects->known[i], PRED_EVENT_EFFECT_CANCELLED);
        else
            effects->known[kept++] = effects->known[i];
    }
    effects->count = kept;
}

void pd_effects_end_all(pred_client *client)
{
    pd_effects *effects = &client->view.effects;
    for (uint32_t i = 0; i < effects->count; i++)
        end_effect(client, &effects->known[i], PRED_EVENT_EFFECT_UNVERIFIED);
    effects->count = effects->told_count = 0;
    effects->told_through = 0;
}
