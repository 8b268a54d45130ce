#include "base/maths.h"
#include "client/client.h"
#include "world/field.h"

#include <string.h>

void pd_view_lay_out(pred_client *client, pd_arena *arena, uint32_t predicted)
{
    pd_view *view = &client->view;
    uint32_t entities = client->schema.game.max_entities;
    /* Those that are gone stay a while, beside those that took their place. */
    view->residents = pd_table_make(arena, 2 * entities + predicted, sizeof(pd_resident));
    view->present = pd_table_make(arena, predicted, 0);
    view->held = pd_table_make(arena, entities + predicted, sizeof(pd_held_pose));
    view->effects = pd_effects_make(arena, client->config.max_effects);
}

void pd_view_reset(pred_client *client)
{
    pd_view *view = &client->view;
    pd_effects_end_all(client);
    pd_residents_forget_all(client);
    pd_table_clear(&view->held);
    view->admitted_lineup = view->shown_lineup = 0;
    view->predicted_at = 0;
    view->timeline = (pd_timeline){0};
}

void pd_view_hear_state(pred_client *client, pd_state *state, const pred_state *message)
{
    for (uint32_t i = 0; i < message->removal_count; i++) {
        pred_entity entity = pd_states_resolve(&client->states, message->removals[i].entity);
        if (message->removals[i].trait == PRED_WHOLE_ENTITY &&
            pd_table_has(&state->world.roster, entity))
            pd_residents_replace(client, entity, state->tick, state->stamp);
    }
    if (state->world.roster.lineup != client->view.admitted_lineup)
        pd_residents_admit(client, state);
    pd_timeline_hear_state(client);
}

void pd_view_hear_mark(pred_client *client, const pred_mark *mark)
{
    pd_resident *resident = pd_resident_of(client, mark->entity);
    if (resident && mark->kind == PRED_MARK_TELEPORT)
        pd_teleports_add(&resident->teleports, mark->tick);
    if (!resident || mark->kind != PRED_MARK_REPLACED || mark->tick <= resident->life.newest_tick)
        return;
    /* In sequence mode a tick says little of time, but a report comes just before its state. */
    uint64_t stamp =
        pd_client_in_sequence(client) ? pd_states_newest(&client->states)->stamp + 1 : mark->tick;
    pd_residents_replace(client, mark->entity, mark->tick, stamp);
}

void pd_view_predict_mark(pred_step *step, const pred_mark *mark)
{
    pred_client *client = step->context;
    pd_resident *resident = pd_resident_of(client, mark->entity);
    if (!resident || mark->kind != PRED_MARK_TELEPORT ||
        !pd_teleports_add(&resident->predicted_teleports, mark->tick))
        return;
    if (step->rerun)
        pd_smoothing_hold(client, mark->entity, PD_CLOSE_AT_ONCE);
    else
        resident->slide.length_s = 0;
}

void pd_view_skip(pred_client *client)
{
    client->view.predicted_at = pd_client_since(client, client->tick);
}

pred_tick pd_view_first_drawn(const pred_client *client)
{
    return client->origin + (pred_tick)client->view.predicted_at;
}

void pd_view_present(pred_client *client)
{
    pd_view *view = &client->view;
    const pd_clock *clock = &client->clock;
    double newest = pd_client_since(client, client->tick);
    double at = client->whole_ticks ? newest : clock->phase - 1 - clock->input_delay;
    if (view->held.count)
        pd_smoothing_release(client);
    view->predicted_at = pd_clamp(at, view->predicted_at, newest);
    view->presented_s = client->now_s;
    pd_timeline_advance(client);

    if (view->unswept || pd_timeline_shown(client)->world.roster.lineup != view->shown_lineup)
        pd_residents_sweep(client);
    if (client->schema.riding)
        pd_riders_follow(client);
    if (view->effects.count || view->effects.told_count)
        pd_effects_present(client);
}

static bool sample_predicted(pred_client *client, pred_entity entity, const pd_resident *resident,
                             uint32_t trait, void *value)
{
    pred_tick from = pd_view_first_drawn(client);
    float share = (float)(client->view.predicted_at - pd_client_since(client, from));
    pred_tick to = from + (share > 0);
    pd_record *records[] = {pd_records_at(&client->records, from),
                            pd_records_at(&client->records, to)};
    const void *a = records[0] ? pd_world_get(&records[0]->world, entity, trait) : NULL;
    const void *b = records[1] ? pd_world_get(&records[1]->world, entity, trait) : NULL;
    if (!b)
        b = pd_world_get(&client->world, entity, trait);
    if (!b)
        return false;
    bool cut =
        !a || pd_teleports_between(&resident->predicted_teleports, from, to) ||
        pd_teleports_between(&resident->teleports, from, to) ||
        (records[1] && pd_world_leapt(&records[0]->world, &records[1]->world, entity, trait,
                                      client->schema.tick_s, resident->tuning.jump_distance_m));
    pd_layout_blend(client->schema.traits[trait].layout, cut ? b : a, b, share, value);
    return true;
}

static bool sample_newest(pred_client *client, pred_entity entity, uint32_t trait, void *value)
{
    const void *row = pd_world_get(&pd_states_newest(&client->states)->world, entity, trait);
    if (row)
        memcpy(value, row, client->schema.traits[trait].size);
    return row != NULL;
}

bool pd_view_sample_alone(pred_client *client, pred_entity entity, const pd_resident *resident,
                          uint32_t trait, void *value)
{
    if (resident->predicted && client->world.traits & pd_bit(trait))
        return sample_predicted(client, entity, resident, trait, value);
    if (resident->predicted || resident->tuning.flags & PRED_TUNING_UNINTERPOLATED)
        return sample_newest(client, entity, trait, value);
    return pd_timeline_sample(client, entity, resident, trait, value);
}

bool pd_view_sample(pred_client *client, pred_entity entity, const pd_resident *resident,
                    uint32_t trait, void *value)
{
    if (!pd_view_sample_alone(client, entity, resident, trait, value))
        return false;
    const pred_field *position = client->schema.traits[trait].position;
    if (position &&
        (resident->riding.base || resident->riding.shifted_until > client->view.timeline.at))
        pd_field_move(position, value, pd_riders_shift(client, entity, resident));
    return true;
}

static bool draw(pred_client *client, pred_entity entity, const pd_resident *resident,
                 uint32_t trait, void *value)
{
    if (!resident || !resident->drawn || !pd_view_sample(client, entity, resident, trait, value))
        return false;
    if (resident->slide.length_s > 0)
        pd_smoothing_apply(client, resident, trait, value);
    return true;
}

pred_result pred_client_drawn(pred_client *client, pred_entity entity, uint32_t trait, void *value)
{
    if (!client || !value || trait >= client->schema.game.trait_count)
        return PRED_ERROR_ARGUMENT;
    bool drawn = draw(client, entity, pd_resident_of(client, entity), trait, value);
    return drawn ? PRED_OK : PRED_ERROR_NOT_FOUND;
}

uint32_t pred_client_drawn_rows(pred_client *client, uint32_t trait, pred_entity *entities,
                                void *values, uint32_t capacity)
{
    bool any = trait == PRED_WHOLE_ENTITY;
    if (!client || !entities || (!any && trait >= client->schema.game.trait_count))
        return 0;
    const pd_table *residents = &client->view.residents;
    size_t size = any ? 0 : client->schema.traits[trait].size;
    PD_ALIGNED uint8_t unwanted[PRED_MAX_TRAIT_SIZE];
    uint32_t count = 0;
    for (uint32_t row = 0; row < residents->count && count < capacity; row++) {
        const pd_resident *resident = pd_table_row(residents, row);
        void *value = values ? (uint8_t *)values + count * size : unwanted;
        if (any ? resident->drawn : draw(client, residents->ids[row], resident, trait, value))
            entities[count++] = residents->ids[row];
    }
    return count;
}
