/* A client that keeps its promises, whatever plain messages it gets and whatever its host calls. */
#include "server.h"
#include "target.h"

#include <string.h>

typedef struct play {
    fuzz_tape choices;
    pred_game game;
    pred_client_config config;
    game_watcher watcher;
    host host;
    stages stages;
    server server;
    bool may_answer; /* The call that failed was a report, whose verdicts may count all the same. */
} play;

static void see_command(const pred_command *command, pred_tick tick, void *user)
{
    (void)tick;
    stages_see(user, command, false);
}

static void configure(play *it)
{
    static const float spans_s[] = {1, 0.1F, 0.3F, 3.2F};
    static const uint32_t caps[] = {8, 8, 8, 8, 3, 2, 1, 0};
    fuzz_tape *choices = &it->choices;
    pred_client_config *config = &it->config;
    pred_client_config_init(config, sizeof *config, &it->game);
    config->user = &it->watcher;
    config->allocator = reusing_allocator();
    config->flags = tape_pick(choices, 2 * PRED_CLIENT_IGNORE_RELAYS);
    config->estimator = tape_pick(choices, PRED_LEAD_RTT + 1);
    config->history_s = TAPE_ONE_OF(choices, spans_s);
    config->record_s = TAPE_ONE_OF(choices, spans_s);
    config->max_rerun_s = tape_one_in(choices, 8) ? 0.1F : 0;
    config->input_delay_s = tape_one_in(choices, 8) ? 0.1F : 0;
    config->repeated_inputs = tape_pick(choices, 4);
    config->max_owned = TAPE_ONE_OF(choices, caps);
    config->max_unowned = TAPE_ONE_OF(choices, caps);
    config->max_relayed = TAPE_ONE_OF(choices, caps);
    config->max_effects = TAPE_ONE_OF(choices, caps);
    config->max_memos = TAPE_ONE_OF(choices, caps);
    config->max_states = tape_one_in(choices, 4) ? 2 + tape_pick(choices, 3) : 0;
    config->max_events = tape_one_in(choices, 8) ? 1 + tape_pick(choices, 4) : 256;
    config->event_mask = UINT32_MAX;
}

static pred_result join(play *it)
{
    const pred_session *session = server_session(&it->server);
    require(pred_client_join(it->host.client, session) == PRED_OK, "a client can join");
    stages_note(&it->stages, INCIDENT_END);
    stages_start(&it->stages, &it->host.books, session->duties);
    return PRED_OK;
}

static pred_result leave(play *it)
{
    uint32_t reason = tape_pick(&it->choices, PRED_LEAVE_MOVED + 2);
    pred_result result = pred_client_leave(it->host.client, (pred_leave_reason)reason, "\a\377");
    if (result == PRED_OK)
        stages_note(&it->stages, INCIDENT_END);
    return result;
}

static pred_result give_state(play *it)
{
    const pred_state *state = server_state(&it->server);
    pred_result result = pred_client_receive_state(it->host.client, state);
    if (result != PRED_OK)
        return result;
    stages_note(&it->stages, (incident)(INCIDENT_STATE_UNKNOWN + state->omitted));
    if (state->part_count > 1)
        stages_note(&it->stages, INCIDENT_PART);
    if (state->removal_count)
        stages_note(&it->stages, INCIDENT_REMOVAL);
    return result;
}

static uint64_t far_drops(const play *it)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(it->host.client, &stats);
    return stats.traffic.drops[PRED_DROP_FAR];
}

/* `at` is the command's stage before the verdict came. */
static void check_verdict(play *it, const pred_verdict *verdict, stage at)
{
    stages_note_verdict(&it->stages, verdict->outcome, at);
    if (at > STAGE_SENT)
        return;
    bool answered = it->host.books.answers[verdict->command].command != 0;
    if (at == STAGE_MADE)
        require(!answered, "a verdict for a command that no tick has taken is ignored");
    else if (at == STAGE_SENT && it->stages.duties & PRED_DUTY_VERDICTS &&
             verdict->tick <= it->stages.clock.input_tick)
        require(answered, "a verdict counts, even in a far report");
}

static pred_result give_report(play *it)
{
    const pred_report *report = server_report(&it->server);
    uint32_t verdict_count = report->verdict_count;
    stage before[SERVER_LIST];
    for (uint32_t i = 0; i < verdict_count; i++)
        before[i] = stages_of(&it->stages, report->verdicts[i].command);
    uint64_t drops = far_drops(it);
    pred_result result = pred_client_receive_report(it->host.client, report);
    it->may_answer = far_drops(it) != drops;
    host_read_events(&it->host);
    for (uint32_t i = 0; i < verdict_count && (result == PRED_OK || it->may_answer); i++)
        check_verdict(it, &report->verdicts[i], before[i]);
    const uint32_t counts[] = {report->late_press_count, report->mark_count, report->effect_count,
                               report->relay_count};
    for (uint32_t i = 0; i < PRED_COUNT(counts) && result == PRED_OK; i++)
        if (counts[i])
            stages_note(&it->stages, (incident)(INCIDENT_LATE_PRESS + i));
    return result;
}

static pred_result take_actions(play *it)
{
    pred_actions actions;
    if (!pred_client_take_actions(it->host.client, (pred_delivery)tape_pick(&it->choices, 2),
                                  &actions))
        return PRED_OK;
    require(actions.command_count <= PRED_MAX_PENDING_COMMANDS, "waiting commands are bounded");
    for (uint32_t i = 0; i < actions.input_count; i++) {
        digest_bytes(0, actions.inputs[i].data, sizeof(Input));
        require(!i || actions.inputs[i].tick > actions.inputs[i - 1].tick, "inputs rise by tick");
    }
    for (uint32_t i = 0; i < actions.command_count; i++) {
        stages_see(&it->stages, &actions.commands[i], true);
        require(!i || actions.commands[i].id > actions.commands[i - 1].id, "commands rise by id");
    }
    return PRED_OK;
}

static pred_result alias(play *it)
{
    pred_entity server_id = game_entity(&it->choices);
    return pred_client_alias(it->host.client, server_id, server_spawn_id(&it->server));
}

static pred_result pass_time(play *it)
{
    /* Past the fill, the patience with far states, and the history. One goes back. */
    static const int64_t odd_ms[] = {0, 1, 7, 120, 300, 1100, 4000, -50};
    fuzz_tape *choices = &it->choices;
    uint64_t passed_ns = 1000000000U / it->game.tick_rate_hz;
    if (tape_one_in(choices, 8))
        passed_ns = tape_one_in(choices, 32) ? tape_wild(choices)
                                             : (uint64_t)(TAPE_ONE_OF(choices, odd_ms) * 1000000);
    it->host.now_ns = (int64_t)((uint64_t)it->host.now_ns + passed_ns);
    return PRED_OK;
}

static pred_result update(play *it)
{
    pass_time(it);
    return host_make_call(&it->host, HOST_UPDATE);
}

static pred_result make_commands(play *it)
{
    return host_make_call(&it->host, HOST_COMMANDS);
}

static pred_result step(play *it)
{
    return host_make_call(&it->host, HOST_STEP);
}

static pred_result make_any_call(play *it)
{
    return host_make_call(&it->host, (host_call)tape_pick(&it->choices, HOST_CALLS));
}

/* Sessions must mostly last, or no command would get far. */
static pred_result make_rare_call(play *it)
{
    if (!it->host.books.joined)
        return join(it);
    uint32_t which = tape_pick(&it->choices, 8);
    return which == 7 ? leave(it) : which >= 5 ? join(it) : alias(it);
}

typedef pred_result (*move)(play *it);

/* Only some moves are watched, since looking is slow, and a client must also work unseen. */
static void make_move(play *it, move chosen, bool watched)
{
    const audit *books = &it->host.books;
    uint64_t shown = watched ? host_look(&it->host) : 0;
    uint64_t events = books->events;
    uint64_t verdicts = books->verdicts;
    it->may_answer = false;
    pred_result result = chosen(it);
    host_read_events(&it->host);
    if (result == PRED_ERROR_MESSAGE)
        stages_note(&it->stages, INCIDENT_DROPPED);
    stages_follow(&it->stages, it->host.client);
    if (result == PRED_OK)
        return;
    require(books->events - events == (it->may_answer ? books->verdicts - verdicts : 0),
            "a call that fails raises no event");
    require(!watched || host_look(&it->host) == shown, "a call that fails changes nothing");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const move moves[] = {update,        update,        update,        give_state,
                                 give_state,    give_state,    give_report,   give_report,
                                 make_commands, make_commands, take_actions,  step,
                                 make_any_call, make_any_call, make_any_call, make_rare_call};
    static play it;
    memset(&it, 0, sizeof it);
    it.choices = (fuzz_tape){data, data + size};
    it.game = game_choose(&it.choices);
    it.watcher = (game_watcher){see_command, &it.stages};
    configure(&it);
    it.host.choices = &it.choices;
    it.host.config = &it.config;
    it.server.host = &it.host;
    it.server.stages = &it.stages;
    require(pred_client_create(&it.config, &it.host.client, NULL) == PRED_OK, "a client is made");
    make_move(&it, join, false);
    while (it.choices.at < it.choices.end) {
        uint32_t byte = tape_pick(&it.choices, 256);
        make_move(&it, moves[byte % PRED_COUNT(moves)], byte >= 224);
    }
    host_finish(&it.host);
    return 0;
}
