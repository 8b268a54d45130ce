/* Broken peers, damaged messages, and calls that fail. */
#include "rig.h"

#include "base/hash.h"

#include <stdlib.h>

static void stroll(wire_rig *rig)
{
    rig->players[0].input.move = (float)(rig->now_ns / 300000000 % 3 - 1);
}

/* Two players, of whom the first walks about. Returns the second, which a test may break. */
static rig_player *start_two(wire_rig *rig, pred_stats *bystander)
{
    rig->player_count = 2;
    rig_start(rig);
    rig->each_frame = stroll;
    *bystander = rig_stats(&rig->players[0]);
    return &rig->players[1];
}

static void assert_unharmed(wire_rig *rig, const pred_stats *before)
{
    rig_player *bystander = &rig->players[0];
    assert_int_equal(rig_stats(bystander).corrections, before->corrections);
    assert_int_equal(rig_stats(bystander).late_inputs, before->late_inputs);
    assert_int_equal(bystander->events[PRED_EVENT_LEFT], 0);
    rig->each_frame = NULL;
    rig_assert_plays(rig, bystander);
}

static void every_truncation_of_a_good_message_is_dropped_and_counted(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = &rig->players[0];
    rig->frame_ns /= 2;
    me->tap.truncates = true;
    rig_start(rig);
    rig_spawn(rig, (pred_role){.entity = CRATE}, (Body){.velocity.x = 1});
    pred_stats before = rig_stats(me);
    rig->tap.truncates = true;
    rig_assert_plays(rig, me);
    assert_int_equal(rig_stats(me).rerun_ticks, before.rerun_ticks);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_MALFORMED], me->tap.truncations);
    assert_int_equal(rig_room_stats(rig).traffic.drops[PRED_DROP_MALFORMED], rig->tap.truncations);
    assert_in_range(rig->tap.truncations, 100, 1000);
    assert_int_equal(me->events[PRED_EVENT_LEFT], 0);
}

static void a_flood_ends_its_senders_connection(void **state)
{
    wire_rig *rig = *state;
    pred_stats before;
    rig_player *flooder = start_two(rig, &before);
    tap_inject(&rig->tap, 1, "\0\0noise", 7, 3500);
    rig_run(rig, 2);
    assert_int_equal(rig->leaves[PRED_LEAVE_ABUSE], 1);
    assert_int_equal(flooder->left.detail, PRED_LEAVE_ABUSE);
    assert_int_equal(flooder->events[PRED_EVENT_JOINED], 1);
    assert_true(rig_room_stats(rig).traffic.drops[PRED_DROP_FLOOD] > 0);
    assert_unharmed(rig, &before);
}

static void the_burst_after_a_three_second_stall_is_no_flood(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = rig_start(rig);
    rig_link(rig,
             (pred_sim_conditions){.round_trip_ms = 100, .stall_ms = 3000, .stall_every_ms = 6000});
    rig_run(rig, 4.5);
    rig_link(rig, (pred_sim_conditions){.round_trip_ms = 100});
    rig_run(rig, 2);
    assert_int_equal(me->events[PRED_EVENT_LEFT], 0);
    assert_int_equal(rig_room_stats(rig).traffic.drops[PRED_DROP_FLOOD], 0);
    rig_assert_plays(rig, me);
}

static void an_oversized_message_is_dropped_on_either_side(void **state)
{
    wire_rig *rig = *state;
    static const uint8_t huge[TAP_MESSAGE_SIZE] = {1};
    rig_player *me = rig_start(rig);
    tap_inject(&rig->tap, 0, huge, sizeof huge, 1);
    tap_inject(&me->tap, 0, huge, sizeof huge, 1);
    rig_assert_plays(rig, me);
    assert_int_equal(rig_room_stats(rig).traffic.drops[PRED_DROP_OVERSIZED], 1);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_OVERSIZED], 1);
}

static void a_client_that_never_reads_times_out(void **state)
{
    wire_rig *rig = *state;
    rig->players[1].connect.timeout_s = 100;
    pred_stats before;
    rig_player *deaf = start_two(rig, &before);
    deaf->tap.deaf = true;
    uint32_t sent = deaf->tap.sent;
    rig_run(rig, 10.5);
    assert_true(deaf->tap.sent - sent > 30);
    assert_int_equal(rig->leaves[PRED_LEAVE_TIMEOUT], 1);
    assert_unharmed(rig, &before);
}

static bool send_noise_instead(const tap *it, const tap_message *message)
{
    it->inner.send(message->peer, "\0\0noise", 7, it->inner.user);
    return true;
}

static void a_peer_that_never_finishes_the_join_is_closed(void **state)
{
    wire_rig *rig = *state;
    rig->players[1].tap.lose = send_noise_instead;
    pred_stats before;
    rig_player *idler = start_two(rig, &before);
    rig_run(rig, 2.9);
    assert_int_equal(idler->events[PRED_EVENT_LEFT], 0);
    rig_run(rig, 0.4);
    assert_int_equal(idler->events[PRED_EVENT_LEFT], 1);
    assert_int_equal(rig_room_stats(rig).players, 1);
    assert_unharmed(rig, &before);
}

static void a_fast_clock_gains_no_ground(void **state)
{
    wire_rig *rig = *state;
    rig->players[1].config.max_lead_s = 3;
    rig->config.max_early_s = 0.5F;
    pred_stats before;
    rig_player *cheat = start_two(rig, &before);
    cheat->paused = true;
    assert_int_equal(pred_client_set_input(cheat->client, &(Input){.move = 1}), PRED_OK);
    for (int frame = 0; frame < 120; frame++) {
        pred_client_receive(cheat->client, rig->now_ns);
        pred_client_advance(cheat->client, rig->now_ns, NULL);
        pred_client_reconcile(cheat->client);
        for (int step = 0; step < 3; step++)
            pred_client_step(cheat->client, 0);
        pred_client_send(cheat->client);
        rig_frame(rig);
    }
    assert_true(rig_room_stats(rig).traffic.drops[PRED_DROP_FAR] > 0);
    assert_true(rig_body(rig, cheat).position.x <= 2 * 5);
    assert_unharmed(rig, &before);
}

/* Now and then flips a bit of what the second player, or the room to it, sends. */
static bool flip_a_bit(const tap *it, const tap_message *message)
{
    uint64_t noise = pd_hash(1, it->sent);
    if (noise % 4 || (!it->inner.open && message->peer == 0))
        return false;
    static tap_message damaged;
    damaged = *message;
    damaged.data[(noise >> 8) % damaged.size] ^= (uint8_t)(1U << (noise >> 40) % 8);
    it->inner.send(damaged.peer, damaged.data, damaged.size, it->inner.user);
    return true;
}

static void damage_on_one_connection_harms_no_other(void **state)
{
    wire_rig *rig = *state;
    pred_stats before;
    rig_player *broken = start_two(rig, &before);
    broken->tap.lose = rig->tap.lose = flip_a_bit;
    broken->input.move = 1;
    rig_run(rig, 15);
    assert_true(rig_room_stats(rig).traffic.drops[PRED_DROP_MALFORMED] > 0);
    assert_true(rig_stats(broken).traffic.drops[PRED_DROP_MALFORMED] > 0);
    assert_unharmed(rig, &before);
    broken->tap.lose = rig->tap.lose = NULL;
    assert_int_equal(pred_client_rejoin(broken->client), PRED_OK);
    rig_run(rig, 2);
    rig_assert_plays(rig, broken);
}

static void text_from_the_room_stays_printable(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = rig_start(rig);
    /* A bye: the reason "kicked" and three bytes of text take five bits each. */
    uint64_t bye =
        2U << 4 | 0x14U << 8 | 0x04U << 13 | (uint64_t)('a' | '\n' << 8 | 0x1B << 16) << 18;
    tap_inject(&me->tap, 0, &bye, 6, 1);
    rig_frame(rig);
    assert_int_equal(me->left.detail, PRED_LEAVE_KICKED);
    assert_non_null(strstr(me->left.text, "a??"));
}

/* `user` points at the count of sends at which the loss begins, and then how many go. */
static bool lose_a_run(const tap *it, const tap_message *message)
{
    (void)message;
    const uint32_t *run = it->user;
    return it->sent - run[0] < run[1];
}

static void a_stream_that_loses_state_has_it_restated(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = rig_start(rig);
    rig_spawn(rig, (pred_role){.entity = CRATE}, (Body){.velocity.x = 1});
    rig->tap.lose = lose_a_run;
    for (uint32_t lost = 1; lost <= 7; lost++) {
        uint32_t run[2] = {rig->tap.sent + 1, lost};
        rig->tap.user = run;
        const Body body = {.jumps = lost};
        assert_int_equal(pred_room_set(rig->room, CRATE, BODY, &body), PRED_OK);
        assert_int_equal(pred_room_set(rig->room, 1, BODY, &body), PRED_OK);
        assert_int_equal(pred_room_mark(rig->room, 1, BODY, PRED_MARK_GRANT), PRED_OK);
        rig_run(rig, 2);
        assert_int_equal(rig_stats(me).causes[PRED_CAUSE_GRANT], lost);
        assert_memory_equal(pred_client_received(me->client, CRATE, BODY), &body, sizeof body);
    }
    assert_int_equal(me->events[PRED_EVENT_LEFT], 0);
}

static void asking_for_all_state_on_every_tick_gets_it_four_times_a_second(void **state)
{
    wire_rig *rig = *state;
    rig->listen.state_budget_bytes = 100;
    rig_player *me = rig_start(rig);
    for (uint32_t i = 0; i < 64; i++)
        rig_spawn(rig, (pred_role){.entity = CRATE + i}, (Body){.position = {1, 2, 3}});
    rig_run(rig, 1);
    const uint8_t restate = 5 << 4;
    uint32_t over_budget = 0;
    for (int frame = 0; frame < 120; frame++) {
        tap_inject(&rig->tap, 0, &restate, 1, 1);
        rig_frame(rig);
        over_budget += rig->tap.last_sent.size > 100;
    }
    assert_int_equal(over_budget, 8);
    rig_assert_plays(rig, me);
}

static void a_stream_that_loses_actions_begins_a_new_session(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = rig_start(rig);
    uint32_t run[2] = {me->tap.sent + 1, 1};
    me->tap.user = run;
    me->tap.lose = lose_a_run;
    rig_run(rig, 2);
    assert_int_equal(me->left.detail, PRED_LEAVE_TRANSPORT);
    rig_assert_plays(rig, me);
}

/* Plays through a join, a purchase and a change in the room, with one call failing. */
static void play_with_failure(const wire_rig *like, bool in_room, uint32_t call,
                              pred_result failure)
{
    wire_rig *rig = rig_create(like->link.delivery);
    rig->link.conditions.round_trip_ms = 30;
    rig->link.max_message_size = 512;
    rig_player *me = &rig->players[0];
    tap *broken = in_room ? &rig->tap : &me->tap;
    broken->fail_call = call;
    broken->fail_count = 1;
    broken->failure = failure;
    rig_open(rig);
    rig_spawn(rig, (pred_role){.entity = CRATE}, (Body){0});
    Bulk bulk;
    memset(&bulk, 0x5A, sizeof bulk);
    uint32_t bought = 0;
    for (uint32_t frame = 0; frame < 24; frame++) {
        if (frame == 12)
            assert_int_equal(pred_room_set(rig->room, CRATE, BULK, &bulk), PRED_OK);
        bought += pred_client_command(me->client, BUY, 1, &(Buy){1}, NULL) == PRED_OK;
        rig_frame(rig);
    }
    rig_run(rig, 1);
    assert_true(broken->calls >= call);
    assert_int_equal(me->events[PRED_EVENT_VERDICT], bought);
    if (failure == PRED_ERROR_FULL && (in_room || call > 1)) {
        assert_int_equal(me->events[PRED_EVENT_LEFT], 0);
        assert_int_equal(rig_body(rig, me).bought, bought);
    }
    assert_memory_equal(pred_client_received(me->client, CRATE, BULK), &bulk, sizeof bulk);
    rig_assert_plays(rig, me);
    rig_destroy(rig);
}

static void each_transport_call_may_fail_in_turn(void **state)
{
    for (uint32_t call = 1; call <= 30; call++)
        for (uint32_t side = 0; side < 2; side++) {
            play_with_failure(*state, side, call, PRED_ERROR_FULL);
            play_with_failure(*state, side, call, PRED_ERROR_TRANSPORT);
        }
}

static bool all_that_exists_is_shown(pred_room *room, pred_player player, pred_entity entity,
                                     void *user)
{
    (void)player;
    (void)user;
    assert_non_null(pred_room_get(room, entity, BODY));
    return true;
}

static void a_broken_connection_has_nobody_judge_the_entities_that_left_with_it(void **state)
{
    wire_rig *rig = *state;
    rig->player_count = 2;
    rig->config.hooks.relevant = all_that_exists_is_shown;
    rig_start(rig);
    rig->tap.fail_call = rig->tap.calls + 1;
    rig->tap.fail_count = 1;
    rig->tap.failure = PRED_ERROR_TRANSPORT;
    rig_frame(rig);
    assert_int_equal(rig->leaves[PRED_LEAVE_TRANSPORT], 1);
    rig_run(rig, 2);
    rig_assert_plays(rig, &rig->players[0]);
}

typedef struct ledger {
    uint32_t calls, fail_call;
    size_t held;
} ledger;

static void *allocate(size_t size, void *user)
{
    ledger *it = user;
    if (++it->calls == it->fail_call)
        return NULL;
    it->held += size;
    return malloc(size);
}

static void release(void *block, size_t size, void *user)
{
    ((ledger *)user)->held -= size;
    free(block);
}

static void memory_is_taken_at_create_as_foretold_and_each_allocation_may_fail(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = &rig->players[0];
    static ledger books;
    books = (ledger){0};
    rig->config.allocator = me->config.allocator = (pred_allocator){allocate, release, &books};
    rig_open(rig);
    size_t held = books.held;
    uint32_t calls = books.calls;
    assert_int_equal(held, pred_room_listen_memory(&rig->config, &rig->listen) +
                               pred_client_connect_memory(&me->config, &me->connect));
    rig_run(rig, 2);
    rig_assert_plays(rig, me);
    assert_int_equal(books.calls, calls);
    for (uint32_t call = 1; call <= calls / 2; call++) {
        pred_room *room = rig->room;
        pred_client *client = me->client;
        books.fail_call = books.calls + call;
        assert_int_equal(pred_room_listen(&rig->config, &rig->listen, &room, NULL),
                         PRED_ERROR_MEMORY);
        books.fail_call = books.calls + call;
        assert_int_equal(pred_client_connect(&me->config, &me->connect, &client, NULL),
                         PRED_ERROR_MEMORY);
        assert_true(!room && !client);
        assert_int_equal(books.held, held);
    }
}

static void assert_connect_refuses(const pred_client_config *config,
                                   const pred_connect_config *connect, const char *words)
{
    pred_client *client = NULL;
    pred_error error = {0};
    assert_int_not_equal(pred_client_connect(config, connect, &client, &error), PRED_OK);
    assert_int_equal(pred_client_connect_memory(config, connect), 0);
    if (!strstr(error.message, words))
        fail_msg("\"%s\" does not say \"%s\"", error.message, words);
}

static void assert_listen_refuses(const pred_room_config *config, const pred_listen_config *listen,
                                  const char *words)
{
    pred_room *room = NULL;
    pred_error error = {0};
    assert_int_not_equal(pred_room_listen(config, listen, &room, &error), PRED_OK);
    assert_int_equal(pred_room_listen_memory(config, listen), 0);
    if (!strstr(error.message, words))
        fail_msg("\"%s\" does not say \"%s\"", error.message, words);
}

#define REFUSES(check, config, extra, change, words)                                               \
    do {                                                                                           \
        *rig = *saved;                                                                             \
        (change);                                                                                  \
        check(&(config), &(extra), words);                                                         \
    } while (0)
#define CLIENT_REFUSES(change, words)                                                              \
    REFUSES(assert_connect_refuses, me->config, me->connect, change, words)
#define ROOM_REFUSES(change, words)                                                                \
    REFUSES(assert_listen_refuses, rig->config, rig->listen, change, words)

static void a_wrong_setting_is_refused_by_name(void **state)
{
    wire_rig *rig = *state;
    rig_open(rig);
    rig_player *me = &rig->players[0];
    static wire_rig saved[1];
    *saved = *rig;
    CLIENT_REFUSES(me->connect.timeout_s = 0, "timeout_s");
    CLIENT_REFUSES(me->connect.token_size = 1, "token_size");
    CLIENT_REFUSES(me->connect.size = 0, "size");
    CLIENT_REFUSES(me->connect.transport.open = NULL, "transport");
    CLIENT_REFUSES(me->config.flags = PRED_CLIENT_SEQUENCE, "SEQUENCE");
    CLIENT_REFUSES(me->config.link.destroy = free, "link");
    CLIENT_REFUSES(me->config.caution = 2, "caution");
    CLIENT_REFUSES(rig->game.tick_rate_hz = 1, "tick_rate_hz");
    ROOM_REFUSES(rig->listen.join_timeout_s = 1e9F, "join_timeout_s");
    ROOM_REFUSES(rig->listen.size = 0, "size");
    ROOM_REFUSES(rig->listen.transport.max_message_size = 511, "max_message_size");
    ROOM_REFUSES(rig->config.max_players = UINT32_MAX, "max_players");
    ROOM_REFUSES(rig->config.link.destroy = free, "link");
    *rig = *saved;
    assert_connect_refuses(NULL, &me->connect, "config");
    assert_listen_refuses(&rig->config, NULL, "config");
    assert_int_equal(pred_client_connect(&me->config, &me->connect, NULL, NULL),
                     PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_room_listen(&rig->config, &rig->listen, NULL, NULL), PRED_ERROR_ARGUMENT);
    pred_client *plain = NULL;
    assert_int_equal(pred_client_create(&me->config, &plain, NULL), PRED_OK);
    assert_int_equal(pred_client_rejoin(plain), PRED_ERROR_ARGUMENT);
    pred_client_destroy(plain);
}

static void a_game_whose_entity_could_never_be_sent_is_refused(void **state)
{
    wire_rig *rig = *state;
    rig_open(rig);
    pred_trait traits[PRED_MAX_TRAITS];
    for (uint32_t i = 0; i < PRED_MAX_TRAITS; i++)
        traits[i] = rig->game.traits[BULK];
    pred_game game = rig->game;
    game.traits = traits;
    game.trait_count = PRED_MAX_TRAITS;
    rig->config.game = &game;
    assert_listen_refuses(&rig->config, &rig->listen, "one entity");
}

int test_faults(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH(every_truncation_of_a_good_message_is_dropped_and_counted),
        ON_BOTH(a_flood_ends_its_senders_connection),
        ON_BOTH(the_burst_after_a_three_second_stall_is_no_flood),
        ON_BOTH(an_oversized_message_is_dropped_on_either_side),
        ON_BOTH(a_client_that_never_reads_times_out),
        ON_BOTH(a_peer_that_never_finishes_the_join_is_closed),
        ON_BOTH(a_fast_clock_gains_no_ground),
        ON_BOTH(damage_on_one_connection_harms_no_other),
        ON_ORDERED(text_from_the_room_stays_printable),
        ON_ORDERED(a_stream_that_loses_state_has_it_restated),
        ON_ORDERED(asking_for_all_state_on_every_tick_gets_it_four_times_a_second),
        ON_ORDERED(a_stream_that_loses_actions_begins_a_new_session),
        ON_BOTH(each_transport_call_may_fail_in_turn),
        ON_BOTH(a_broken_connection_has_nobody_judge_the_entities_that_left_with_it),
        ON_BOTH(memory_is_taken_at_create_as_foretold_and_each_allocation_may_fail),
        ON_ORDERED(a_wrong_setting_is_refused_by_name),
        ON_DATAGRAM(a_game_whose_entity_could_never_be_sent_is_refused),
    };
    return cmocka_run_group_tests_name("faults", tests, NULL, NULL);
}
