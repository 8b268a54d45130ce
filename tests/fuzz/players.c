#include "players.h"

#include "reach.h"
#include "target.h"

#include <stdio.h>

enum { MOST_INPUTS = 6, LONGEST_BURST = PRED_MAX_PENDING_COMMANDS + 1 };

/* What a room's fuzzer must reach: each answer, then each stage of a command that comes beside
 * input that is near, and beside input that is far. */
enum { CASE_REFUSED = PRED_REFUSED - 1, CASE_GAME = CASE_REFUSED + PRED_REASON_MOMENT + 1 };
enum { CASE_NEW = CASE_GAME + 1, CASE_WAITING, CASE_ANSWERED, COMMAND_STAGES = 3 };

static void describe_case(uint32_t number)
{
    static const char *const answers[CASE_NEW] = {
        "PRED_ACCEPTED",         "PRED_MOVED",         "PRED_REASON_LATE", "PRED_REASON_RATE",
        "PRED_REASON_NOT_OWNER", "PRED_REASON_MOMENT", "PRED_REASON_GAME"};
    static const char *const stages[COMMAND_STAGES] = {"new", "waiting", "answered"};
    if (number < CASE_NEW)
        (void)fprintf(stderr, "%s\n", answers[number]);
    else
        (void)fprintf(stderr, "a command that is %s, beside %s input\n",
                      stages[(number - CASE_NEW) % COMMAND_STAGES],
                      number - CASE_NEW < COMMAND_STAGES ? "near" : "far");
}

static pred_moment pick_moment(fuzz_tape *choices, pred_tick now)
{
    pred_moment seen = {.from = tape_near(choices, now - (now > 0))};
    seen.to = tape_near(choices, seen.from + 1);
    seen.fraction = tape_real(choices) / 2;
    seen.lead = tape_real(choices);
    seen.relayed = tape_pick(choices, 3);
    return seen;
}

static pred_command pick_command(const player *who, fuzz_tape *choices, pred_tick now, Order *order)
{
    pred_command command = {.entity = who->id, .payload = order};
    command.id = (uint32_t)tape_near(choices, who->heard + 1);
    command.tick = tape_near(choices, now + 1);
    command.type = tape_one_in(choices, 64) ? COMMAND_TYPES : tape_pick(choices, COMMAND_TYPES);
    if (tape_one_in(choices, 4)) {
        command.entity = game_entity(choices);
        command.player = tape_pick(choices, 4);
    }
    if (command.type == SHOOT)
        command.seen = pick_moment(choices, now);
    tape_fill(choices, order, sizeof *order);
    return command;
}

/* Whether the commands are such as a client could send. */
static bool are_sound(const player *who, const pred_actions *actions)
{
    const pred_tick tick_limit = UINT64_C(1) << 48;
    bool sound = actions->command_count <= PRED_MAX_PENDING_COMMANDS;
    for (const pred_command *it = actions->commands;
         it < actions->commands + actions->command_count; it++)
        sound &= it->type < COMMAND_TYPES && it->tick < tick_limit &&
                 it->id <= (uint64_t)who->heard + PRED_MAX_PENDING_COMMANDS;
    return sound;
}

static void note_heard(player *who, const pred_actions *actions, bool far_input)
{
    for (const pred_command *it = actions->commands;
         it < actions->commands + actions->command_count; it++) {
        bool answered = it->id < FOLLOWED_IDS && who->fates[it->id].answered;
        uint32_t stage = it->id > who->heard ? CASE_NEW : answered ? CASE_ANSWERED : CASE_WAITING;
        reach_note(stage + (far_input ? COMMAND_STAGES : 0));
        if (it->id > who->heard)
            who->heard = it->id;
    }
    who->overdrawn |= who->heard - who->answered > PRED_MAX_PENDING_COMMANDS;
}

static uint64_t far_drops(const pred_room *room)
{
    pred_room_stats stats = {.size = sizeof stats};
    pred_room_get_stats(room, 0, &stats);
    return stats.traffic.drops[PRED_DROP_FAR];
}

pred_result player_send(player *who, pred_room *room, fuzz_tape *choices, bool *far)
{
    static const uint32_t counts[] = {0, 1, 1, 1, 2, 2, 3, 6};
    reach_expect(CASE_NEW + 2 * COMMAND_STAGES, describe_case);
    pred_tick now = pred_room_tick(room);
    pred_input inputs[MOST_INPUTS];
    Input data[MOST_INPUTS];
    pred_command commands[LONGEST_BURST];
    Order orders[LONGEST_BURST];
    pred_actions actions = {.inputs = inputs, .commands = commands};
    actions.state_tick = tape_near(choices, now);
    actions.waited_ns = (int64_t)(tape_near(choices, 0) * 10000000U);
    actions.input_count = TAPE_ONE_OF(choices, counts);
    for (uint32_t i = 0; i < actions.input_count; i++) {
        tape_fill(choices, &data[i], sizeof(Input));
        inputs[i] = (pred_input){.tick = tape_near(choices, now + 1 + i), .data = &data[i]};
    }
    actions.command_count = TAPE_ONE_OF(choices, counts);
    for (uint32_t i = 0; i < actions.command_count; i++) {
        commands[i] = pick_command(who, choices, now, &orders[i]);
        commands[i].id += i;
    }
    /* A flood repeats the last command under new ids. */
    uint32_t flood = tape_one_in(choices, 16) ? tape_pick(choices, LONGEST_BURST + 1) : 0;
    for (uint32_t i = actions.command_count; i > 0 && i < flood; i = ++actions.command_count) {
        commands[i] = commands[i - 1];
        commands[i].id++;
    }

    uint64_t drops = far_drops(room);
    pred_result result = pred_room_receive(room, who->id, &actions);
    *far = far_drops(room) != drops;
    /* A message may also be far for its ids, and then nothing of it need count. */
    if (result == PRED_OK || (*far && are_sound(who, &actions)))
        note_heard(who, &actions, *far);
    else
        who->overdrawn |= *far;
    return result;
}

void player_see_command(player *who, const pred_command *command, pred_tick tick)
{
    require(command->tick <= tick, "no command runs before its tick");
    require(command->type != DASH || command->tick == tick, "a never-late command is not moved");
    if (command->id >= FOLLOWED_IDS)
        return;
    command_fate *fate = &who->fates[command->id];
    require(!fate->ran_at && !fate->answered, "a command runs at most once, before its verdict");
    fate->ran_at = tick;
}

static void hear_verdict(player *who, const pred_verdict *verdict)
{
    bool by_game = verdict->reason >= PRED_REASON_GAME;
    bool refused = verdict->outcome == PRED_REFUSED;
    require(verdict->outcome <= PRED_REFUSED && refused == (verdict->reason != PRED_REASON_NONE),
            "a room accepts, moves, or refuses with a reason");
    reach_note(by_game ? CASE_GAME : refused ? CASE_REFUSED + verdict->reason : verdict->outcome);
    require(who->overdrawn || verdict->command <= who->heard, "a verdict is for a command sent");
    who->answered++;
    if (verdict->command >= FOLLOWED_IDS)
        return;
    command_fate *fate = &who->fates[verdict->command];
    require(!fate->answered, "a command gets at most one verdict");
    require(fate->ran_at == (refused && !by_game ? 0 : verdict->tick),
            "a verdict says whether and where its command ran");
    fate->answered = true;
}

void player_hear(player *who, pred_room *room)
{
    pred_report report;
    require(pred_room_report(room, who->id, who->told, &report) == PRED_OK, "a player is told");
    who->told = report.tick;
    for (uint32_t i = 0; i < report.verdict_count; i++)
        hear_verdict(who, &report.verdicts[i]);
    for (uint32_t i = 0; i < report.late_press_count; i++)
        require(report.late_presses[i].ran_tick > report.late_presses[i].tick &&
                    report.late_presses[i].press < PRESSES,
                "a late press runs later");
    for (uint32_t i = 0; i < report.mark_count; i++)
        require(report.marks[i].kind < MARK_KINDS && report.marks[i].trait < TRAITS,
                "a mark names a known kind and trait");
    for (uint32_t i = 1; i < report.effect_count; i++)
        require(report.effects[i].tick >= report.effects[i - 1].tick, "effects rise by tick");
    for (uint32_t i = 0; i < report.relay_count; i++) {
        const Input *input = report.relays[i].data;
        require(report.relays[i].player != who->id && input->move >= -1 && input->move <= 1,
                "relayed input is another player's, and within its range");
    }
}

bool player_is_answered(const player *who)
{
    return who->overdrawn || who->answered == who->heard;
}
