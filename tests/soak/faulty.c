#include "faulty.h"

#include <math.h>
#include <string.h>

/* A list with more true entries than this is passed on as it is. */
enum { LONGEST_LIST = 32, MOST_FORGED = 12, LIST_ROOM = LONGEST_LIST + MOST_FORGED };
/* How far a wrong tick or command id is from a right one, unless it is wild. */
enum { NEARBY = 6 };

/* A report's lists, with room to add to them. */
typedef struct forgery {
    pred_verdict verdicts[LIST_ROOM];
    pred_late_press late_presses[LIST_ROOM];
    pred_mark marks[LIST_ROOM];
    pred_effect effects[LIST_ROOM];
    pred_input relays[LIST_ROOM];
    Input relayed;
} forgery;

void faulty_open(faulty_server *it)
{
    static const uint32_t flags[] = {0, 0, PRED_CLIENT_REBASE, PRED_CLIENT_WHOLE_RERUN};
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &it->side.game->description);
    config.user = &it->side;
    config.flags = flags[roll(&it->cup, PRED_COUNT(flags))];
    config.input_delay_s = one_in(&it->cup, 4) ? 0.05F : 0;
    config.max_effects = one_in(&it->cup, 4) ? 4 : AUDITED_EFFECTS / 2;
    config.max_memos = 0;
    model_expect(it->side.model, pred_client_create(&config, &it->client, NULL) == PRED_OK,
                 "a client is made");
}

static void read_events(faulty_server *it)
{
    audit_read(&it->books, it->client);
    model_expect(it->side.model, !it->books.broken, it->books.broken);
}

void faulty_leave(faulty_server *it, pred_room *room)
{
    if (room && it->player)
        pred_room_leave(room, it->player, PRED_LEAVE_CLOSED);
    it->player = 0;
    pred_client_leave(it->client, PRED_LEAVE_CLOSED, NULL);
    read_events(it);
}

void faulty_close(faulty_server *it)
{
    faulty_leave(it, NULL);
    pred_client_destroy(it->client);
}

static void join(faulty_server *it, pred_room *room)
{
    pred_session session;
    if (pred_room_join(room, NULL, 0, &session) != PRED_OK)
        return;
    it->player = session.player;
    it->told = 0;
    session.duties = one_in(&it->cup, 2) ? PRED_DUTY_ALL : roll(&it->cup, PRED_DUTY_ALL + 1);
    pred_client_join(it->client, &session);
    read_events(it);
}

static void act(faulty_server *it)
{
    dice *cup = &it->cup;
    Input input = {.move = between(cup, -1, 1)};
    input.jump = one_in(cup, 10);
    pred_client_set_input(it->client, &input);
    for (uint32_t burst = one_in(cup, 6) ? 1 + roll(cup, NEARBY) : 0; burst > 0; burst--)
        audit_command(&it->books, it->client, roll(cup, COMMAND_TYPES), it->player,
                      &(Order){GUEST_TOKENS + it->books.commands});
}

static pred_tick pick_tick(faulty_server *it, pred_tick now)
{
    dice *cup = &it->cup;
    if (it->wild && one_in(cup, 8))
        return stray(cup, now, 6 * it->side.game->description.tick_rate_hz);
    pred_tick late = now + roll(cup, 2 * NEARBY);
    return late > NEARBY ? late - NEARBY : 0;
}

/* The newest ids are at every stage, from not yet made to released. */
static uint32_t pick_command(faulty_server *it)
{
    return it->books.commands + 1 - roll(&it->cup, NEARBY);
}

static pred_entity pick_entity(faulty_server *it)
{
    dice *cup = &it->cup;
    if (one_in(cup, 2) || !it->books.drawn_count)
        return one_in(cup, 4) ? stray(cup, FIRST_PROP, NEARBY) : it->player;
    return it->books.drawn[roll(cup, it->books.drawn_count)];
}

/* Copies a list to `copy`, and gives how many entries to forge after it. */
static uint32_t extend(dice *cup, void *copy, const void *list, uint32_t count, size_t size)
{
    if (count > LONGEST_LIST || !one_in(cup, 3))
        return 0;
    if (count)
        memcpy(copy, list, count * size);
    return 1 + roll(cup, one_in(cup, 4) ? MOST_FORGED : 2);
}

static void forge_verdicts(faulty_server *it, pred_report *report, forgery *lists)
{
    dice *cup = &it->cup;
    uint32_t count =
        extend(cup, lists->verdicts, report->verdicts, report->verdict_count, sizeof(pred_verdict));
    for (; count > 0; count--) {
        pred_verdict *verdict = &lists->verdicts[report->verdict_count++];
        *verdict = (pred_verdict){.command = pick_command(it)};
        verdict->tick = pick_tick(it, report->tick);
        verdict->outcome = roll(cup, PRED_ABORTED + 1);
        verdict->reason = roll(cup, PRED_REASON_GAME + 2);
        report->verdicts = lists->verdicts;
        it->side.model->forged_verdicts++;
    }
}

static void forge_notices(faulty_server *it, pred_report *report, forgery *lists)
{
    dice *cup = &it->cup;
    uint32_t count =
        extend(cup, lists->marks, report->marks, report->mark_count, sizeof(pred_mark));
    for (; count > 0; count--) {
        pred_mark *mark = &lists->marks[report->mark_count++];
        mark->tick = pick_tick(it, report->tick);
        mark->entity = pick_entity(it);
        mark->kind = roll(cup, PRED_MARK_REPLACED + 1);
        mark->trait = mark->kind == PRED_MARK_REPLACED ? 0 : roll(cup, FIXED_TRAITS);
        report->marks = lists->marks;
    }
    count = extend(cup, lists->effects, report->effects, report->effect_count, sizeof(pred_effect));
    for (; count > 0; count--) {
        pred_effect *effect = &lists->effects[report->effect_count++];
        *effect = (pred_effect){.type = GUEST_EFFECT, .command = pick_command(it), .value = NAN};
        effect->key = GUEST_TOKENS + effect->command - 1;
        effect->tick = pick_tick(it, report->tick);
        effect->entity = pick_entity(it);
        report->effects = lists->effects;
    }
}

static void forge_inputs(faulty_server *it, pred_report *report, forgery *lists)
{
    dice *cup = &it->cup;
    uint32_t count = extend(cup, lists->late_presses, report->late_presses,
                            report->late_press_count, sizeof(pred_late_press));
    for (; count > 0; count--) {
        pred_late_press *press = &lists->late_presses[report->late_press_count++];
        *press = (pred_late_press){.tick = pick_tick(it, report->tick)};
        press->ran_tick = pick_tick(it, report->tick);
        report->late_presses = lists->late_presses;
    }
    lists->relayed = (Input){.move = one_in(cup, 2) ? NAN : 9, .jump = true};
    count = extend(cup, lists->relays, report->relays, report->relay_count, sizeof(pred_input));
    for (; count > 0; count--) {
        pred_input *relay = &lists->relays[report->relay_count++];
        *relay = (pred_input){.tick = pick_tick(it, report->tick), .data = &lists->relayed};
        relay->player = 1 + roll(cup, MOST_CLIENTS);
        report->relays = lists->relays;
    }
}

static void pass_report(faulty_server *it, pred_room *room, bool faulty)
{
    dice *cup = &it->cup;
    forgery lists;
    pred_report report = {0};
    pred_room_report(room, it->player, it->told, &report);
    pred_tick tick = report.tick;
    if (faulty && one_in(cup, 3)) {
        forge_verdicts(it, &report, &lists);
        forge_notices(it, &report, &lists);
        forge_inputs(it, &report, &lists);
    }
    if (faulty && it->wild && one_in(cup, 16)) {
        report.tick = pick_tick(it, tick);
        report.missed_tick = pick_tick(it, tick);
        report.arrival_tick = pick_tick(it, tick);
        report.early_ticks = between(cup, -100, 100);
    }
    /* What a dropped report held is told again. */
    if (pred_client_receive_report(it->client, &report) == PRED_OK)
        it->told = tick;
}

static void pass_state(faulty_server *it, pred_room *room, bool faulty)
{
    dice *cup = &it->cup;
    pred_role roles[LIST_ROOM];
    pred_state state = {0};
    pred_room_state(room, it->player, &state);
    if (faulty && state.role_count && one_in(cup, 8) &&
        extend(cup, roles, state.roles, state.role_count, sizeof *roles)) {
        /* An id twice, or an entity with the wrong owner. */
        pred_role *role = &roles[roll(cup, state.role_count)];
        if (one_in(cup, 2))
            roles[state.role_count++] = *role;
        else
            role->owner = role->owner ? 0 : it->player;
        state.roles = roles;
    }
    if (faulty && it->wild && one_in(cup, 16)) {
        state.input_tick = pick_tick(it, state.tick);
        state.tick = pick_tick(it, state.tick);
    }
    pred_client_receive_state(it->client, &state);
    if (faulty && one_in(cup, 16))
        pred_client_receive_state(it->client, &state);
}

void faulty_play(faulty_server *it, pred_room *room, int64_t now_ns)
{
    bool faulty = *it->side.surprises;
    if (!it->player)
        join(it, room);
    if (!it->player)
        return;
    /* Commands are made before the messages come, so that those find some that no tick has taken.
     */
    if (faulty)
        act(it);
    else
        pred_client_release_input(it->client);
    pass_report(it, room, faulty);
    pass_state(it, room, faulty);
    pred_client_update(it->client, now_ns);
    read_events(it);
    /* And some that are stepped but not sent. */
    pred_actions actions;
    if (!(faulty && one_in(&it->cup, 4)) &&
        pred_client_take_actions(it->client, PRED_DATAGRAM, &actions))
        pred_room_receive(room, it->player, &actions);
}

void faulty_check_rest(faulty_server *it, pred_room *room)
{
    model_expect(it->side.model, audit_is_settled(&it->books),
                 "after a server's faults, every command has its verdict and every effect its end");
    model_check_equal(it->side.model, it->client, it->books.drawn_count, room, it->side.game);
}
