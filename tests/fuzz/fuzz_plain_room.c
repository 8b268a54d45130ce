/* A room that keeps its promises, whatever plain messages it gets and whatever its host calls. */
#include "players.h"
#include "target.h"

#include <string.h>

enum { MOST_PLAYERS = 3 };

typedef struct play {
    fuzz_tape choices;
    pred_game game;
    pred_room_config config;
    game_watcher watcher;
    pred_room *room;
    player players[MOST_PLAYERS]; /* By id less one. `id` is 0 while the seat is free. */
    int64_t now_ns;
    bool may_answer; /* The call that failed had far input, whose commands count all the same. */
} play;

static void see_command(const pred_command *command, pred_tick tick, void *user)
{
    play *it = user;
    require(command->player >= 1 && command->player <= MOST_PLAYERS &&
                it->players[command->player - 1].id,
            "a command is a present player's");
    player_see_command(&it->players[command->player - 1], command, tick);
}

static bool admit(pred_room *room, pred_player who, const void *token, uint32_t size, void *user)
{
    (void)token, (void)user;
    if (size)
        return false;
    if (pred_room_spawn(room, &(pred_role){who, who, 0}) == PRED_OK)
        pred_room_set(room, who, BODY, &(Body){.turn.w = 1});
    return true;
}

static bool is_relevant(pred_room *room, pred_player who, pred_entity entity, void *user)
{
    (void)user;
    return (pred_room_tick(room) / 4 + who + entity) % 3 != 0;
}

static void configure(play *it)
{
    static const float spans_s[] = {0.5F, 0.1F, 1, 2};
    static const pred_tick starts[] = {0, 1000, UINT32_MAX - 8, UINT64_C(1) << 47};
    fuzz_tape *choices = &it->choices;
    pred_room_config *config = &it->config;
    pred_room_config_init(config, sizeof *config, &it->game);
    config->user = &it->watcher;
    config->allocator = reusing_allocator();
    config->hooks.join = admit;
    config->hooks.relevant = tape_one_in(choices, 2) ? is_relevant : NULL;
    config->max_players = MOST_PLAYERS;
    config->flags = tape_pick(choices, 2);
    config->start_tick = TAPE_ONE_OF(choices, starts);
    config->send_rate_hz = 60 / (1 + tape_pick(choices, 8));
    config->max_notices = 16 >> tape_pick(choices, 5);
    config->max_early_s = TAPE_ONE_OF(choices, spans_s);
    config->max_rewind_s = tape_one_in(choices, 8) ? 0 : TAPE_ONE_OF(choices, spans_s);
}

static uint64_t look_at_state(const play *it, pred_player who, uint64_t digest)
{
    pred_state state;
    require(pred_room_state(it->room, who, &state) == PRED_OK, "a player is shown the state");
    digest = digest_bytes(digest + state.tick + state.input_tick, state.roles,
                          state.role_count * sizeof *state.roles);
    for (const pred_column *at = state.columns; at < state.columns + state.column_count; at++) {
        for (uint32_t i = 1; i < at->count; i++)
            require(at->entities[i] > at->entities[i - 1], "a column rises by id");
        digest = digest_bytes(digest, at->entities, at->count * sizeof *at->entities);
        digest = digest_bytes(digest, at->data, (size_t)at->count * at->size);
    }
    return digest;
}

/* A digest of all that the room shows, but for its traffic and its count of verdicts. */
static uint64_t look(const play *it)
{
    uint32_t count = 0;
    const pred_role *roles = pred_room_roles(it->room, &count);
    uint64_t digest = digest_bytes(pred_room_tick(it->room), roles, count * sizeof *roles);
    for (uint32_t trait = 0; trait < TRAITS; trait++) {
        pred_column column = pred_room_column(it->room, trait);
        digest = digest_bytes(digest, column.data, (size_t)column.count * column.size);
    }
    for (const player *who = it->players; who < it->players + MOST_PLAYERS; who++)
        digest = who->id ? look_at_state(it, who->id, digest) : digest;
    return digest;
}

static uint64_t count_verdicts(const play *it)
{
    pred_room_stats stats = {.size = sizeof stats};
    pred_room_get_stats(it->room, 0, &stats);
    return stats.commands[PRED_ACCEPTED] + stats.commands[PRED_MOVED] +
           stats.commands[PRED_REFUSED];
}

static pred_result join(play *it)
{
    pred_session session;
    pred_result result = pred_room_join(it->room, "no", tape_one_in(&it->choices, 8), &session);
    if (result == PRED_OK) {
        player *who = &it->players[session.player - 1];
        require(!who->id, "a player's id is not in use");
        *who = (player){.id = session.player, .told = pred_room_tick(it->room)};
    }
    return result;
}

static pred_result join_or_leave(play *it)
{
    if (!tape_one_in(&it->choices, 4))
        return join(it);
    pred_player who = tape_pick(&it->choices, MOST_PLAYERS + 2);
    uint32_t reason = tape_pick(&it->choices, PRED_LEAVE_MOVED + 2);
    pred_result result = pred_room_leave(it->room, who, (pred_leave_reason)reason);
    if (result == PRED_OK)
        it->players[who - 1].id = 0;
    return result;
}

static pred_result receive(play *it)
{
    player *who = &it->players[tape_pick(&it->choices, MOST_PLAYERS)];
    return player_send(who->id ? who : it->players, it->room, &it->choices, &it->may_answer);
}

static void tell_players(play *it)
{
    for (player *who = it->players; who < it->players + MOST_PLAYERS; who++)
        if (who->id)
            player_hear(who, it->room);
}

static pred_result step(play *it)
{
    pred_result result = pred_room_step(it->room);
    tell_players(it);
    return result;
}

static pred_result pass_time(play *it)
{
    uint64_t ticks = tape_near(&it->choices, 1);
    it->now_ns = (int64_t)((uint64_t)it->now_ns + ticks * (1000000000U / it->game.tick_rate_hz));
    if (tape_one_in(&it->choices, 4))
        return pred_room_advance(it->room, it->now_ns, NULL);
    pred_tick before = pred_room_tick(it->room);
    pred_result result = pred_room_update(it->room, it->now_ns);
    require(pred_room_tick(it->room) - before <= it->config.max_ticks_per_update,
            "an update steps a bounded number of ticks");
    if (pred_room_tick(it->room) != before)
        tell_players(it);
    return result;
}

static pred_result edit(play *it)
{
    fuzz_tape *choices = &it->choices;
    pred_role role = {.entity = game_entity(choices)};
    role.owner = tape_pick(choices, MOST_PLAYERS + 1);
    role.flags = tape_pick(choices, 5);
    uint32_t trait = tape_one_in(choices, 2) ? tape_pick(choices, TRAITS + 1) : BODY;
    any_trait value = {.body.turn.w = 1};
    switch (tape_pick(choices, 10)) {
    case 0:
    case 1:
        return pred_room_spawn(it->room, &role);
    case 2:
        return pred_room_despawn(it->room, role.entity);
    case 3:
        return pred_room_set_role(it->room, &role);
    case 4:
        return pred_room_remove(it->room, role.entity, trait);
    case 5:
        return pred_room_mark(it->room, role.entity, trait,
                              (pred_mark_kind)tape_pick(choices, MARK_KINDS + 1));
    default:
        game_disturb(choices, trait, &value);
        return pred_room_set(it->room, role.entity, trait, &value);
    }
}

typedef pred_result (*move)(play *it);

static void make_move(play *it, move chosen, bool watched)
{
    uint64_t shown = watched ? look(it) : 0;
    uint64_t verdicts = watched ? count_verdicts(it) : 0;
    it->may_answer = false;
    if (chosen(it) != PRED_OK && watched)
        require(look(it) == shown && (it->may_answer || count_verdicts(it) == verdicts),
                "a call that fails changes nothing");
}

/* Steps until the earliest command that may wait has had its turn, behind a full queue. */
static void drain(play *it)
{
    uint32_t ticks = (uint32_t)(it->config.max_early_s * (float)it->game.tick_rate_hz) + 2 +
                     PRED_MAX_PENDING_COMMANDS;
    for (const player *who = it->players; who < it->players + MOST_PLAYERS; who++) {
        for (; who->id && !player_is_answered(who); ticks--) {
            require(ticks > 0, "every command gets its verdict");
            step(it);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const move moves[] = {step, receive,   receive, pass_time,
                                 edit, pass_time, edit,    join_or_leave};
    static play it;
    memset(&it, 0, sizeof it);
    it.choices = (fuzz_tape){data, data + size};
    it.game = game_choose(&it.choices);
    it.watcher = (game_watcher){see_command, &it};
    configure(&it);
    require(pred_room_create(&it.config, &it.room, NULL) == PRED_OK, "a room is made");
    join(&it);
    while (it.choices.at < it.choices.end) {
        uint32_t byte = tape_pick(&it.choices, 256);
        make_move(&it, moves[byte % PRED_COUNT(moves)], byte >= 192);
    }
    drain(&it);
    pred_room_destroy(it.room);
    return 0;
}
