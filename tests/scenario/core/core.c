#include "scenario/core/core.h"

test_diary diary;

static diary_page *open_page(diary_page *pages, pred_tick tick)
{
    diary_page *page = &pages[tick % DIARY_TICKS];
    if (page->tick != tick)
        *page = (diary_page){.tick = tick};
    page->runs++;
    return page;
}

void diary_rule(pred_step *step, rig_side *side)
{
    if (side->client && side->client != side->rig->clients)
        return;
    diary_side *book = side->client ? &diary.client : &diary.room;
    pred_tick tick = pred_step_tick(step);
    diary_page *page = open_page(book->pages, tick);
    page->input = *(const toy_input *)pred_step_input(step, 1);
    page->delta_s = pred_step_delta(step);
    if (pred_step_is_rerun(step)) {
        book->reruns++;
        return;
    }
    assert_true(tick > book->newest);
    book->skipped |= book->newest && tick != book->newest + 1;
    book->newest = tick;
    for (uint32_t type = 0; type < TOY_COMMANDS; type++) {
        for (const pred_command *it = NULL; (it = pred_step_command(step, type, it));) {
            pred_command *noted = &book->commands[book->command_count++ % DIARY_COMMANDS];
            *noted = *it;
            noted->tick = tick;
        }
    }
}

static bool note_sent(letter *sent, void *user)
{
    (void)user;
    const pred_actions *actions = &sent->actions;
    for (uint32_t i = 0; i < actions->input_count; i++) {
        diary_page *page = open_page(diary.sent, actions->inputs[i].tick);
        if (page->runs > 1)
            assert_memory_equal(&page->input, actions->inputs[i].data, sizeof page->input);
        memcpy(&page->input, actions->inputs[i].data, sizeof page->input);
    }
    if (actions->input_count > diary.most_inputs)
        diary.most_inputs = actions->input_count;
    return true;
}

void keep_diary(test_rig *rig)
{
    memset(&diary, 0, sizeof diary);
    rig->rule = diary_rule;
    rig->clients[0].up.edit = note_sent;
}

const diary_page *diary_at(const diary_page *pages, pred_tick tick)
{
    return pages[tick % DIARY_TICKS].tick == tick ? &pages[tick % DIARY_TICKS] : NULL;
}

pred_result give_input(test_rig *rig, pred_tick tick, toy_input input)
{
    const pred_input given = {.tick = tick, .data = &input};
    return pred_room_receive(rig->room, 1, &(pred_actions){.inputs = &given, .input_count = 1});
}

pred_result give_command(test_rig *rig, uint32_t id, uint32_t type, pred_tick tick)
{
    const toy_item item = {(uint8_t)id};
    const pred_command given = {
        .tick = tick, .entity = 1, .payload = &item, .id = id, .type = type};
    return pred_room_receive(rig->room, 1, &(pred_actions){.commands = &given, .command_count = 1});
}

void step_room(test_rig *rig, uint32_t ticks)
{
    for (; ticks > 0; ticks--)
        assert_ok(pred_room_step(rig->room));
}

void set_tally(test_rig *rig, toy_tally tally)
{
    assert_ok(pred_room_set(rig->room, 1, TOY_TALLY, &tally));
}

pred_tick next_tick(const rig_client *client)
{
    return rig_clock(client).input_tick + 1;
}

void make_late(rig_client *client, uint32_t ticks)
{
    pred_tick runs = next_tick(client) + ticks - client->side.rig->config.start_tick;
    client->up.hold_until_ns = TICKS((double)runs - 0.5);
}

const pred_correction *only_correction(const rig_client *client)
{
    assert_int_equal(rig_stats(client).corrections, 1);
    return &rig_event(client, PRED_EVENT_CORRECTION, 0)->correction;
}

void assert_converges(rig_client *client)
{
    test_rig *rig = client->side.rig;
    toy_hold(client, (toy_input){0});
    rig_run(rig, SECOND);
    toy_body bodies[] = {toy_room_body(rig, client->player),
                         toy_client_body(client, client->player)};
    toy_tally tallies[] = {toy_room_tally(rig, client->player),
                           toy_client_tally(client, client->player)};
    assert_near(bodies[1].position.x, bodies[0].position.x, 0);
    assert_memory_equal(&bodies[0], &bodies[1], sizeof *bodies);
    assert_memory_equal(&tallies[0], &tallies[1], sizeof *tallies);
}

void assert_healthy(rig_client *client)
{
    test_rig *rig = client->side.rig;
    rig_forget(rig);
    pred_room_stats before = rig_room_stats(rig, client->player);
    uint32_t jumps = toy_room_tally(rig, client->player).jumps;
    for (int i = 0; i < 4; i++) {
        toy_hold(client, (toy_input){.x = i % 2 ? 1 : -1, .jump = true});
        rig_run(rig, SECOND / 4);
    }
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, client->player).jumps, jumps + 4);
    assert_int_equal(rig_room_stats(rig, client->player).late_inputs, before.late_inputs);
    pred_stats stats = rig_stats(client);
    assert_int_equal(stats.corrections + stats.snaps + stats.jumps, 0);
    assert_true(stats.suppressed > 0);
}
