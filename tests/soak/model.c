#include "model.h"

#include <math.h>
#include <string.h>

void model_expect(model *oracle, bool holds, const char *rule)
{
    if (!holds && !oracle->broken)
        oracle->broken = rule;
}

void model_see_step(model *oracle, uint32_t client, const pred_step *step)
{
    client_story *story = &oracle->clients[client];
    pred_tick tick = pred_step_tick(step);
    if (pred_step_is_rerun(step)) {
        model_expect(oracle, client != 0, "the room never re-runs");
        story->reruns += !story->rerun_steps || tick < story->rerun_at;
        story->rerun_steps += !story->rerun_steps || tick != story->rerun_at;
        story->rerun_at = tick;
    } else {
        story->steps++;
    }
}

void model_see_input(model *oracle, uint32_t client, pred_step *step, pred_entity entity,
                     const Input *input)
{
    pred_tick tick = pred_step_tick(step);
    model_expect(oracle, input->move >= -1 && input->move <= 1, "input is within its range");
    if (!input->sender || pred_step_is_rerun(step) || input->sender > MOST_CLIENTS)
        return;
    client_story *sender = &oracle->clients[input->sender];
    stepped_tick *first_run = &sender->ticks[tick % KEPT_TICKS];
    if (client == input->sender && entity == sender->player) {
        *first_run = (stepped_tick){tick, input->frame};
    } else if (!client) {
        sender->presses_run += input->jump;
        model_expect(oracle, sender->presses_run <= sender->presses_set,
                     "a press runs at most once");
        model_expect(oracle, first_run->tick != tick || input->frame <= first_run->frame,
                     "the room never steps a tick on a later tick's input");
    }
}

void model_see_command(model *oracle, uint32_t token, pred_tick tick)
{
    command_story *story = &oracle->commands[token];
    model_expect(oracle, !story->ran_at, "a command runs at most once");
    model_expect(oracle, !story->verdicts || story->outcome == PRED_ABORTED,
                 "no command runs after its verdict");
    story->ran_at = tick;
    for (const command_story *later = story + 1; later <= &oracle->commands[oracle->tokens];
         later++)
        model_expect(oracle,
                     later->client != story->client || later->life != story->life ||
                         !later->ran_at || later->ran_at >= tick,
                     "commands run in order");
}

void model_see_replacement(model *oracle, pred_entity prop)
{
    oracle->replacements++;
    for (client_story *story = oracle->clients; story <= oracle->clients + MOST_CLIENTS; story++)
        for (uint32_t i = 0; i < story->drawn_count; i++)
            story->outdated[prop - FIRST_PROP] |= story->drawn[i] == prop;
}

/* A session has ended, with its handle or not. */
static void end_life(model *oracle, uint32_t client)
{
    client_story *story = &oracle->clients[client];
    story->life++;
    story->first_token = oracle->tokens + 1;
    story->player = 0;
    story->newest = 0;
    story->predicted_at = story->interpolated_at = -INFINITY;
    story->drawn_count = 0;
    memset(story->outdated, 0, sizeof story->outdated);
    memset(story->ticks, 0, sizeof story->ticks);
    for (uint32_t token = 1; token <= oracle->tokens; token++)
        oracle->commands[token].starts[client] = oracle->commands[token].ends[client] = 0;
}

void model_see_destroy(model *oracle, uint32_t client)
{
    end_life(oracle, client);
}

static void check_nothing_owed(model *oracle, uint32_t client)
{
    for (uint32_t token = 1; token <= oracle->tokens; token++) {
        const command_story *story = &oracle->commands[token];
        if (story->client == client && token >= oracle->clients[client].first_token)
            model_expect(oracle, story->verdicts == 1, "every command gets its verdict");
        model_expect(oracle, story->starts[client] == story->ends[client],
                     "every effect that starts, ends");
    }
}

static void see_verdict(model *oracle, uint32_t client, const pred_verdict *verdict)
{
    command_story *story = NULL;
    for (uint32_t token = oracle->clients[client].first_token; token <= oracle->tokens; token++)
        if (oracle->commands[token].client == client &&
            oracle->commands[token].id == verdict->command)
            story = &oracle->commands[token];
    model_expect(oracle, story && !story->verdicts,
                 "a verdict is the first for a command that was made");
    if (!story)
        return;
    story->verdicts++;
    story->outcome = verdict->outcome;
    oracle->verdicts[verdict->outcome]++;
    if (verdict->outcome == PRED_REFUSED)
        model_expect(oracle, !story->ran_at && verdict->reason != PRED_REASON_RATE,
                     "a refused command did not run, and an honest one is never refused for rate");
    else if (verdict->outcome != PRED_ABORTED)
        model_expect(oracle, story->ran_at == verdict->tick,
                     "a verdict names the tick that ran it");
}

static void see_effect(model *oracle, uint32_t client, const pred_event *event)
{
    if (event->effect.type == GUEST_EFFECT)
        return;
    command_story *story = &oracle->commands[event->effect.key % MOST_TOKENS];
    if (event->kind == PRED_EVENT_EFFECT_STARTED)
        model_expect(oracle, story->starts[client]++ == 0, "an effect starts once");
    else
        model_expect(oracle, ++story->ends[client] == story->starts[client],
                     "an effect ends once, after it starts");
    model_expect(oracle, event->kind != PRED_EVENT_EFFECT_CONFIRMED || story->ran_at,
                 "a confirmed effect happened");
}

static void see_presence(model *oracle, client_story *story, const pred_event *event)
{
    uint32_t at = 0;
    while (at < story->drawn_count && story->drawn[at] != event->entity)
        at++;
    bool drawn = at < story->drawn_count;
    model_expect(oracle, drawn == (event->kind == PRED_EVENT_VANISHED),
                 "entities appear and vanish in turn");
    if (event->kind == PRED_EVENT_FORGOTTEN && event->entity - FIRST_PROP < MOST_PROPS)
        story->outdated[event->entity - FIRST_PROP] = false;
    if (drawn)
        story->drawn[at] = story->drawn[--story->drawn_count];
    else if (event->kind == PRED_EVENT_APPEARED && story->drawn_count < PRED_COUNT(story->drawn))
        story->drawn[story->drawn_count++] = event->entity;
}

static void see_event(model *oracle, uint32_t client, const pred_event *event)
{
    client_story *story = &oracle->clients[client];
    if (event->kind == PRED_EVENT_VERDICT) {
        see_verdict(oracle, client, &event->verdict);
    } else if (event->kind >= PRED_EVENT_EFFECT_STARTED &&
               event->kind <= PRED_EVENT_EFFECT_UNVERIFIED) {
        see_effect(oracle, client, event);
    } else if (event->kind >= PRED_EVENT_APPEARED && event->kind <= PRED_EVENT_FORGOTTEN) {
        see_presence(oracle, story, event);
    } else if (event->kind == PRED_EVENT_LEFT) {
        model_expect(oracle,
                     event->detail != PRED_LEAVE_ABUSE && event->detail != PRED_LEAVE_MISMATCH,
                     "an honest client is not thrown out");
        model_expect(oracle, story->drawn_count == 0, "everything vanishes with the session");
        check_nothing_owed(oracle, client);
        end_life(oracle, client);
    }
    oracle->corrections += event->kind == PRED_EVENT_CORRECTION;
}

void model_check_update(model *oracle, uint32_t client, pred_client *handle, uint32_t most_steps,
                        uint32_t most_rerun_steps)
{
    client_story *story = &oracle->clients[client];
    pred_event event = {.size = sizeof event};
    while (pred_client_next_event(handle, &event))
        see_event(oracle, client, &event);
    model_expect(oracle, story->steps <= most_steps, "an update steps a bounded number of ticks");
    model_expect(oracle, story->reruns <= 1, "an update re-runs at most once");
    model_expect(oracle, story->rerun_steps <= most_rerun_steps,
                 "a re-run stays within the history");
    story->steps = story->reruns = story->rerun_steps = 0;

    pred_clock clock = {.size = sizeof clock};
    pred_client_clock(handle, &clock);
    story->player = clock.player;
    if (!clock.tick)
        return;
    model_expect(oracle,
                 clock.input_tick >= story->newest && clock.predicted_at >= story->predicted_at &&
                     clock.interpolated_at >= story->interpolated_at,
                 "no clock goes back");
    story->newest = clock.input_tick;
    story->predicted_at = clock.predicted_at;
    story->interpolated_at = clock.interpolated_at;
    for (uint32_t i = 0; i < story->drawn_count; i++) {
        Body body = {0};
        pred_client_drawn(handle, story->drawn[i], BODY, &body);
        model_expect(oracle, fabsf(body.position.x + body.position.y + body.position.z) < 1e5F,
                     "what is drawn is somewhere");
    }
}

/* What is only drawn may be rounded on the wire. */
static bool same_value(const pred_layout *layout, const uint8_t *ours, const uint8_t *rooms,
                       bool exact)
{
    for (const pred_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        if (exact || field->precision == 0) {
            if (memcmp(ours + field->offset, rooms + field->offset, field->size) != 0)
                return false;
            continue;
        }
        float numbers[2][3];
        memcpy(numbers[0], ours + field->offset, sizeof numbers[0]);
        memcpy(numbers[1], rooms + field->offset, sizeof numbers[1]);
        for (size_t i = 0; i < 3; i++)
            if (fabsf(numbers[0][i] - numbers[1][i]) > field->precision)
                return false;
    }
    return true;
}

void model_check_equal(model *oracle, pred_client *handle, uint32_t drawn_count, pred_room *room,
                       const random_game *game)
{
    pred_player player = pred_client_player(handle);
    model_expect(oracle, player != 0, "the client is in the room again");
    uint32_t count = 0;
    const pred_role *roles = pred_room_roles(room, &count);
    model_expect(oracle, drawn_count == count,
                 "the client draws the room's entities and no others");
    for (const pred_role *role = roles; role < roles + count; role++) {
        bool predicted = pred_client_is_predicted(handle, role->entity);
        bool own = role->owner == player;
        model_expect(oracle, predicted || !own, "the player's own entity is predicted");
        for (uint32_t trait = 0; trait < game->description.trait_count; trait++) {
            const pred_trait *described = &game->traits[trait];
            bool hidden = described->flags & PRED_TRAIT_OWNER_ONLY && !own;
            const void *rooms = hidden ? NULL : pred_room_get(room, role->entity, trait);
            const void *ours = pred_client_simulated(handle, role->entity, trait);
            if (described->kind != PRED_TRAIT_LOCAL)
                model_expect(oracle,
                             ours && rooms ? same_value(&described->layout, ours, rooms, predicted)
                                           : ours == rooms,
                             "the client equals the room");
        }
    }
}

void model_check_rest(model *oracle, uint32_t client, pred_client *handle, pred_room *room,
                      const random_game *game)
{
    const client_story *story = &oracle->clients[client];
    model_check_equal(oracle, handle, story->drawn_count, room, game);
    check_nothing_owed(oracle, client);
    for (uint32_t prop = 0; prop < MOST_PROPS; prop++)
        model_expect(oracle, !story->outdated[prop], "an entity whose id is taken is forgotten");
}
