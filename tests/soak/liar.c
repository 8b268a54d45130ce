#include "liar.h"

#include <math.h>

enum { MOST_INPUTS = 8, LONGEST_FLOOD = PRED_MAX_PENDING_COMMANDS + 2 };

/* What docs/limits.md lets a view lag beyond the room's `max_interpolation_s`. */
#define VIEW_ALLOWANCE_S 0.2

void liar_leave(liar *it, pred_room *room)
{
    if (room && it->player)
        pred_room_leave(room, it->player, PRED_LEAVE_KICKED);
    *it = (liar){
        .cup = it->cup, .oracle = it->oracle, .game = it->game, .room_config = it->room_config};
}

static uint32_t tick_rate(const liar *it)
{
    return it->game->description.tick_rate_hz;
}

/* Up to a little more than a room keeps. */
static pred_tick backdate(liar *it, pred_tick tick)
{
    uint32_t back = roll(&it->cup, tick_rate(it) * 5 / 4);
    return tick > back ? tick - back : 0;
}

static float pick_real(dice *cup)
{
    static const float wild[] = {NAN, INFINITY, -INFINITY, 1e30F, -1, 40};
    return one_in(cup, 8) ? wild[roll(cup, PRED_COUNT(wild))] : between(cup, 0, 1);
}

static pred_moment pick_moment(liar *it, pred_tick now)
{
    dice *cup = &it->cup;
    pred_moment seen = {.from = one_in(cup, 4) ? now - 1 : backdate(it, now)};
    /* Neighbours, a blend of distant ticks, or anything. */
    seen.to = one_in(cup, 2) ? seen.from + 1 : one_in(cup, 4) ? stray(cup, now, 30) : now;
    seen.fraction = pick_real(cup);
    seen.lead = 10 * pick_real(cup);
    seen.relayed = roll(cup, 3);
    return seen;
}

static pred_command pick_command(liar *it, pred_tick now, const Order *order)
{
    dice *cup = &it->cup;
    pred_command command = {.tick = now + 1, .entity = it->player, .payload = order};
    command.type = one_in(cup, 2) ? SHOOT : roll(cup, COMMAND_TYPES + one_in(cup, 10));
    command.id = one_in(cup, 8) ? (uint32_t)stray(cup, it->last_id, 80) : it->last_id + 1;
    command.seen = pick_moment(it, now);
    /* Rarely ahead, since that holds up all that follow. */
    if (one_in(cup, 3))
        command.tick = one_in(cup, 16) ? stray(cup, now, 3 * tick_rate(it)) : backdate(it, now);
    if (one_in(cup, 5))
        command.entity = one_in(cup, 2) ? roll(cup, 6) : stray(cup, FIRST_PROP, 4);
    command.player = roll(cup, 4);
    return command;
}

static uint32_t pick_commands(liar *it, pred_tick now, const Order *order, pred_command *commands)
{
    dice *cup = &it->cup;
    uint32_t count = one_in(cup, 40) ? roll(cup, LONGEST_FLOOD + 1) : one_in(cup, 2);
    /* Ticks that rise through a flood try to spread its cost over the past. */
    uint32_t spacing = roll(cup, 2);
    if (count)
        commands[0] = pick_command(it, now, order);
    for (uint32_t i = 1; i < count; i++) {
        commands[i] = commands[i - 1];
        commands[i].id += !one_in(cup, 8);
        commands[i].tick += commands[i].tick <= now ? spacing : 0;
    }
    return count;
}

static void note_acknowledgement(liar *it, pred_tick tick)
{
    pred_tick *newest = &it->newest_acknowledged[it->messages % LIAR_MEMORY];
    acknowledgement *known = &it->acknowledgements[tick % LIAR_MEMORY];
    *newest = tick > *newest ? tick : *newest;
    if (tick > known->tick)
        *known = (acknowledgement){tick, it->messages - 1};
}

static void tell_lie(liar *it, pred_room *room)
{
    dice *cup = &it->cup;
    pred_tick now = pred_room_tick(room);
    const Order order = {LIAR_TOKENS + it->messages};
    Input input = {.move = pick_real(cup), .sender = LIAR_SENDER};
    input.jump = one_in(cup, 4);
    pred_input inputs[MOST_INPUTS];
    pred_command commands[LONGEST_FLOOD];
    pred_actions actions = {.state_tick = now, .inputs = inputs, .commands = commands};
    if (one_in(cup, 2))
        actions.state_tick = one_in(cup, 16) ? stray(cup, now, 30) : backdate(it, now);
    actions.waited_ns = one_in(cup, 8) ? (int64_t)stray(cup, 0, 2000000000) : 0;
    actions.input_count = one_in(cup, 8) ? roll(cup, MOST_INPUTS + 1) : 1;
    for (uint32_t i = 0; i < actions.input_count; i++) {
        pred_tick tick = one_in(cup, 6) ? stray(cup, now, 12 * tick_rate(it)) : now + 1;
        inputs[i] = (pred_input){.tick = tick, .data = &input, .player = roll(cup, 4)};
        inputs[i].delta_s = pick_real(cup);
    }
    actions.command_count = pick_commands(it, now, &order, commands);

    bool taken = pred_room_receive(room, it->player, &actions) == PRED_OK;
    pred_tick newest = it->newest_acknowledged[it->messages++ % LIAR_MEMORY];
    it->newest_acknowledged[it->messages % LIAR_MEMORY] = newest;
    if (taken && actions.state_tick <= now)
        note_acknowledgement(it, actions.state_tick);
    for (uint32_t i = 0; taken && i < actions.command_count; i++)
        it->last_id = commands[i].id > it->last_id ? commands[i].id : it->last_id;
}

void liar_play(liar *it, pred_room *room)
{
    pred_session session;
    if (it->player && one_in(&it->cup, 4 * tick_rate(it)))
        liar_leave(it, room);
    if (!it->player && pred_room_join(room, NULL, 0, &session) == PRED_OK)
        it->player = session.player;
    if (!it->player)
        return;
    /* The room may have heard ids in messages that it dropped in part. */
    pred_report report = {0};
    pred_room_report(room, it->player, it->told, &report);
    it->told = report.tick;
    for (uint32_t i = 0; i < report.verdict_count; i++)
        if (report.verdicts[i].command > it->last_id)
            it->last_id = report.verdicts[i].command;
    for (uint32_t lies = roll(&it->cup, 3); lies > 0; lies--)
        tell_lie(it, room);
}

void liar_see_input(liar *it, pred_step *step, pred_entity entity, const Input *input)
{
    model_expect(it->oracle,
                 input->sender != LIAR_SENDER || pred_step_role(step, entity).owner == it->player,
                 "a liar's input moves only its own");
}

static void check_once(liar *it, uint32_t id)
{
    for (uint32_t i = 0; i < it->ran_count && i < PRED_COUNT(it->ran); i++)
        model_expect(it->oracle, it->ran[i] != id, "a liar's command runs at most once");
    it->ran[it->ran_count++ % PRED_COUNT(it->ran)] = id;
}

/* By the ticks that commands claim. Those cannot be ahead of the room's, so neither can the sum. */
static void check_rate(liar *it, const pred_command *command, pred_tick now)
{
    const double usual_rate_hz = 20;
    const double usual_burst = 2;
    const double rounding = 0.01;
    const pred_command_type *type = &it->game->commands[command->type];
    double per_tick = (type->rate_hz > 0 ? type->rate_hz : usual_rate_hz) / tick_rate(it);
    double burst = type->burst ? type->burst : usual_burst;
    allowance *left = &it->allowances[command->type];
    model_expect(it->oracle, command->tick >= left->tick && command->tick <= now,
                 "a liar's commands run in order, and none early");
    double earned =
        left->tick ? left->commands + (double)(command->tick - left->tick) * per_tick : burst;
    *left = (allowance){fmin(earned, burst) - 1, command->tick};
    model_expect(it->oracle, left->commands > -rounding, "a liar keeps to a command's rate");
    model_expect(it->oracle, !(type->flags & PRED_COMMAND_NEVER_LATE) || command->tick == now,
                 "a never-late command is not moved");
}

static void check_view(liar *it, const pred_command *command, uint32_t message, pred_tick now)
{
    const pred_room_config *config = it->room_config;
    const pred_moment *seen = &command->seen;
    double rate = tick_rate(it);
    bool possible = seen->from <= seen->to && seen->to < now && seen->fraction >= 0;
    model_expect(it->oracle, possible, "a rewind is to a moment that has been");
    if (!possible)
        return;
    double at = (double)seen->from + (double)seen->fraction * (double)(seen->to - seen->from);
    /* Each length of time is rounded to ticks. */
    double lag = (config->max_interpolation_s + VIEW_ALLOWANCE_S) * rate + 0.5 +
                 ceil(rate / config->send_rate_hz);
    model_expect(it->oracle, at + lag >= (double)it->newest_acknowledged[message % LIAR_MEMORY],
                 "a rewind is not far behind the newest state that was acknowledged");
    model_expect(it->oracle,
                 at + config->max_rewind_s * rate + ceil(rate / config->send_rate_hz) >=
                     (double)command->tick,
                 "a rewind is within max_rewind_s");
    for (const acknowledgement *known = it->acknowledgements;
         known < it->acknowledgements + LIAR_MEMORY; known++)
        if (known->tick > seen->from && known->tick < seen->to)
            model_expect(it->oracle, known->message >= message,
                         "a rewind spans no state that was acknowledged");
    it->oracle->liar_rewinds++;
}

void liar_see_command(liar *it, pred_step *step, const pred_command *command)
{
    uint32_t token = ((const Order *)command->payload)->token;
    model_expect(it->oracle, (token >= LIAR_TOKENS) == (command->player == it->player),
                 "a liar speaks for nobody else");
    if (token < LIAR_TOKENS)
        return;
    model_expect(it->oracle,
                 !command->entity || pred_step_role(step, command->entity).owner == it->player,
                 "a liar commands only its own");
    check_once(it, command->id);
    check_rate(it, command, pred_step_tick(step));
    if (command->type == SHOOT)
        check_view(it, command, token - LIAR_TOKENS, pred_step_tick(step));
    it->oracle->liar_commands++;
}
