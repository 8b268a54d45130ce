/* Broken peers, damaged messages, and calls that fail. */
#include "support/ledger.h"
#include "wire.h"

#include "base/hash.h"

static void stroll(test_rig *rig)
{
    hold(&rig->clients[0], (Input){.move = (float)(rig->now_ns / (300 * MS) % 3 - 1)});
}

/* Two players, of whom the first walks about. Returns the second, which a test may break. */
static rig_client *start_two(test_rig *rig, pred_stats *bystander)
{
    rig->client_count = 2;
    warm_up(rig);
    rig->before_update = stroll;
    *bystander = rig_stats(&rig->clients[0]);
    return &rig->clients[1];
}

static void assert_unharmed(test_rig *rig, const pred_stats *before)
{
    rig_client *bystander = &rig->clients[0];
    assert_int_equal(rig_stats(bystander).corrections, before->corrections);
    assert_int_equal(rig_stats(bystander).late_inputs, before->late_inputs);
    assert_int_equal(rig_count(bystander, PRED_EVENT_LEFT), 0);
    rig->before_update = NULL;
    assert_plays(rig, bystander);
}

static void every_truncation_of_a_good_message_is_dropped_and_counted(void **state)
{
    test_rig *rig = *state;
    rig_client *me = &rig->clients[0];
    rig->room_period_ns /= 2;
    me->tap.truncates = true;
    warm_up(rig);
    spawn_body(rig, (pred_role){.entity = CRATE}, (Body){.velocity.x = 1});
    pred_stats before = rig_stats(me);
    rig->tap.truncates = true;
    assert_plays(rig, me);
    assert_int_equal(rig_stats(me).rerun_ticks, before.rerun_ticks);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_MALFORMED], me->tap.truncations);
    assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_MALFORMED],
                     rig->tap.truncations);
    assert_in_range(rig->tap.truncations, 100, 1000);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
}

static void a_flood_ends_its_senders_connection(void **state)
{
    test_rig *rig = *state;
    pred_stats before;
    rig_client *flooder = start_two(rig, &before);
    tap_inject(&rig->tap, 1, "\0\0noise", 7, 3500);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(notes.leaves[PRED_LEAVE_ABUSE], 1);
    assert_int_equal(rig_last(flooder, PRED_EVENT_LEFT)->detail, PRED_LEAVE_ABUSE);
    assert_int_equal(rig_count(flooder, PRED_EVENT_JOINED), 1);
    assert_true(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_FLOOD] > 0);
    assert_unharmed(rig, &before);
}

static void the_burst_after_a_three_second_stall_is_no_flood(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    rig_set_conditions(
        rig, (pred_sim_conditions){.round_trip_ms = 100, .stall_ms = 3000, .stall_every_ms = 6000});
    rig_run(rig, 4500 * MS);
    rig_set_conditions(rig, (pred_sim_conditions){.round_trip_ms = 100});
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
    assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_FLOOD], 0);
    assert_plays(rig, me);
}

static void an_oversized_message_is_dropped_on_either_side(void **state)
{
    test_rig *rig = *state;
    static const uint8_t huge[TAP_MESSAGE_SIZE] = {1};
    rig_client *me = warm_up(rig);
    tap_inject(&rig->tap, 0, huge, sizeof huge, 1);
    tap_inject(&me->tap, 0, huge, sizeof huge, 1);
    assert_plays(rig, me);
    assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_OVERSIZED], 1);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_OVERSIZED], 1);
}

static void a_client_that_never_reads_times_out(void **state)
{
    test_rig *rig = *state;
    rig->clients[1].connect.timeout_s = 100;
    pred_stats before;
    rig_client *deaf = start_two(rig, &before);
    deaf->tap.deaf = true;
    uint32_t sent = deaf->tap.sent;
    rig_run(rig, 10500 * MS);
    assert_true(deaf->tap.sent - sent > 30);
    assert_int_equal(notes.leaves[PRED_LEAVE_TIMEOUT], 1);
    assert_unharmed(rig, &before);
}

static bool send_nothing(const test_tap *it, const tap_message *message)
{
    (void)it, (void)message;
    return true;
}

static void a_peer_that_never_finishes_the_join_is_closed(void **state)
{
    test_rig *rig = *state;
    rig->clients[1].tap.lose = send_nothing;
    pred_stats before;
    rig_client *idler = start_two(rig, &before);
    rig_run(rig, 2900 * MS);
    assert_int_equal(rig_count(idler, PRED_EVENT_LEFT), 0);
    rig_run(rig, 400 * MS);
    assert_int_equal(rig_count(idler, PRED_EVENT_LEFT), 1);
    assert_int_equal(rig_room_stats(rig, 0).players, 1);
    assert_unharmed(rig, &before);
}

static void step_three_times(rig_client *client, int64_t now_ns)
{
    pred_client_receive(client->handle, now_ns);
    pred_client_advance(client->handle, now_ns, NULL);
    pred_client_reconcile(client->handle);
    for (int step = 0; step < 3; step++)
        pred_client_step(client->handle, 0);
    pred_client_send(client->handle);
}

static void a_fast_clock_gains_no_ground(void **state)
{
    test_rig *rig = *state;
    rig->clients[1].config.max_lead_s = 3;
    rig->config.max_early_s = 0.5F;
    pred_stats before;
    rig_client *cheat = start_two(rig, &before);
    hold(cheat, (Input){.move = 1});
    cheat->update = step_three_times;
    rig_frames(cheat, 120);
    cheat->sleep_until_ns = INT64_MAX;
    assert_true(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_FAR] > 0);
    assert_true(room_body(rig, cheat).position.x <= 2 * 5);
    assert_unharmed(rig, &before);
}

/* Now and then flips a bit of what the second player, or the room to it, sends. */
static bool flip_a_bit(const test_tap *it, const tap_message *message)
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
    test_rig *rig = *state;
    pred_stats before;
    rig_client *broken = start_two(rig, &before);
    broken->tap.lose = rig->tap.lose = flip_a_bit;
    hold(broken, (Input){.move = 1});
    rig_run(rig, 15 * SECOND);
    assert_true(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_MALFORMED] > 0);
    assert_true(rig_stats(broken).traffic.drops[PRED_DROP_MALFORMED] > 0);
    assert_unharmed(rig, &before);
    broken->tap.lose = rig->tap.lose = NULL;
    assert_int_equal(pred_client_rejoin(broken->handle), PRED_OK);
    rig_run(rig, 2 * SECOND);
    assert_plays(rig, broken);
}

static void text_from_the_room_stays_printable(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    /* A bye: the reason "kicked" and three bytes of text take five bits each. */
    uint64_t bye =
        2U << 4 | 0x14U << 8 | 0x04U << 13 | (uint64_t)('a' | '\n' << 8 | 0x1B << 16) << 18;
    tap_inject(&me->tap, 0, &bye, 6, 1);
    rig_run_once(rig);
    assert_int_equal(rig_last(me, PRED_EVENT_LEFT)->detail, PRED_LEAVE_KICKED);
    assert_non_null(strstr(rig_last(me, PRED_EVENT_LEFT)->text, "a??"));
}

/* `user` points at the count of sends at which the loss begins, and then how many go. */
static bool lose_a_run(const test_tap *it, const tap_message *message)
{
    (void)message;
    const uint32_t *run = it->user;
    return it->sent - run[0] < run[1];
}

static void a_stream_that_loses_state_has_it_restated(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    spawn_body(rig, (pred_role){.entity = CRATE}, (Body){.velocity.x = 1});
    static uint32_t run[2];
    rig->tap.lose = lose_a_run;
    rig->tap.user = run;
    for (uint32_t lost = 1; lost <= 7; lost++) {
        run[0] = rig->tap.sent + 1;
        run[1] = lost;
        const Body body = {.jumps = lost};
        assert_int_equal(pred_room_set(rig->room, CRATE, BODY, &body), PRED_OK);
        assert_int_equal(pred_room_set(rig->room, 1, BODY, &body), PRED_OK);
        assert_int_equal(pred_room_mark(rig->room, 1, BODY, PRED_MARK_GRANT), PRED_OK);
        rig_run(rig, 2 * SECOND);
        assert_int_equal(rig_stats(me).causes[PRED_CAUSE_GRANT], lost);
        assert_memory_equal(pred_client_received(me->handle, CRATE, BODY), &body, sizeof body);
    }
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_MALFORMED], 0);
}

static void
asking_for_all_state_on_every_tick_gets_it_four_times_a_second_within_the_budget(void **state)
{
    test_rig *rig = *state;
    rig->listen.state_budget_bytes = 200;
    rig_client *me = warm_up(rig);
    for (uint32_t i = 0; i < 64; i++)
        spawn_body(rig, (pred_role){.entity = CRATE + i}, (Body){.position = {1, 2, 3}});
    rig_run(rig, SECOND);
    const uint8_t restate = 5 << 4;
    uint32_t bursts = 0;
    rig->tap.largest = 0;
    for (uint32_t frame = 0, size = 0; frame < 120; frame++, size = rig->tap.last_sent.size) {
        tap_inject(&rig->tap, 0, &restate, 1, 1);
        rig_run_once(rig);
        bursts += rig->tap.last_sent.size > 100 && size <= 100;
    }
    assert_int_equal(bursts, 8);
    assert_in_range(rig->tap.largest, 150, 200);
    assert_plays(rig, me);
}

static void a_stream_that_loses_actions_begins_a_new_session(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    uint32_t run[2] = {me->tap.sent + 1, 1};
    me->tap.user = run;
    me->tap.lose = lose_a_run;
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_last(me, PRED_EVENT_LEFT)->detail, PRED_LEAVE_TRANSPORT);
    assert_plays(rig, me);
}

/* Plays through a join, a purchase and a change in the room, with one call failing. */
static void play_with_failure(const test_rig *like, bool in_room, uint32_t call,
                              pred_result failure)
{
    test_rig *rig = wire_create(like->delivery);
    rig->link.conditions.round_trip_ms = 30;
    rig->link.max_message_size = 512;
    rig_client *me = &rig->clients[0];
    test_tap *broken = in_room ? &rig->tap : &me->tap;
    broken->fail_call = call;
    broken->fail_count = 1;
    broken->failure = failure;
    rig_open(rig);
    spawn_body(rig, (pred_role){.entity = CRATE}, (Body){0});
    Bulk bulk;
    memset(&bulk, 0x5A, sizeof bulk);
    uint32_t bought = 0;
    for (uint32_t frame = 0; frame < 24; frame++) {
        if (frame == 12)
            assert_int_equal(pred_room_set(rig->room, CRATE, BULK, &bulk), PRED_OK);
        bought += pred_client_command(me->handle, BUY, 1, &(Buy){1}, NULL) == PRED_OK;
        rig_run_once(rig);
    }
    rig_run(rig, SECOND);
    assert_true(broken->calls >= call);
    assert_int_equal(rig_count(me, PRED_EVENT_VERDICT), bought);
    if (failure == PRED_ERROR_FULL && (in_room || call > 1)) {
        assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
        assert_int_equal(room_body(rig, me).bought, bought);
    }
    assert_memory_equal(pred_client_received(me->handle, CRATE, BULK), &bulk, sizeof bulk);
    assert_plays(rig, me);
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
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.hooks.relevant = all_that_exists_is_shown;
    warm_up(rig);
    rig->tap.fail_call = rig->tap.calls + 1;
    rig->tap.fail_count = 1;
    rig->tap.failure = PRED_ERROR_TRANSPORT;
    rig_run_once(rig);
    assert_int_equal(notes.leaves[PRED_LEAVE_TRANSPORT], 1);
    rig_run(rig, 2 * SECOND);
    assert_plays(rig, &rig->clients[0]);
}

static void memory_is_taken_at_create_as_foretold_and_each_allocation_may_fail(void **state)
{
    test_rig *rig = *state;
    rig_client *me = &rig->clients[0];
    static ledger books;
    books = (ledger){0};
    rig->config.allocator = me->config.allocator = ledger_allocator(&books);
    rig_open(rig);
    size_t held = books.bytes;
    uint32_t calls = books.requests;
    assert_int_equal(held, pred_room_listen_memory(&rig->config, &rig->listen) +
                               pred_client_connect_memory(&me->config, &me->connect));
    rig_run(rig, 2 * SECOND);
    assert_plays(rig, me);
    assert_int_equal(books.requests, calls);
    for (uint32_t call = 1; call <= calls / 2; call++) {
        pred_room *room = rig->room;
        pred_client *client = me->handle;
        books.refuses = books.requests + call;
        assert_int_equal(pred_room_listen(&rig->config, &rig->listen, &room, NULL),
                         PRED_ERROR_MEMORY);
        books.refuses = books.requests + call;
        assert_int_equal(pred_client_connect(&me->config, &me->connect, &client, NULL),
                         PRED_ERROR_MEMORY);
        assert_true(!room && !client);
        assert_int_equal(books.bytes, held);
    }
}

static void assert_connect_refuses(const pred_client_config *config,
                                   const pred_connect_config *connect, const char *words)
{
    pred_client *client = NULL;
    pred_error error = {0};
    assert_int_not_equal(pred_client_connect(config, connect, &client, &error), PRED_OK);
    assert_int_equal(pred_client_connect_memory(config, connect), 0);
    assert_contains(error.message, words);
}

static void assert_listen_refuses(const pred_room_config *config, const pred_listen_config *listen,
                                  const char *words)
{
    pred_room *room = NULL;
    pred_error error = {0};
    assert_int_not_equal(pred_room_listen(config, listen, &room, &error), PRED_OK);
    assert_int_equal(pred_room_listen_memory(config, listen), 0);
    assert_contains(error.message, words);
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
    test_rig *rig = *state;
    rig_open(rig);
    rig_client *me = &rig->clients[0];
    static test_rig saved[1];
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
    test_rig *rig = *state;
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

/* As when a machine sleeps with its clock stopped: the room's next states are far in its future. */
static void a_client_that_starts_over_gets_what_rests_again(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.history_s = 0.5F;
    rig->listen.timeout_s = 10;
    rig_client *me = warm_up(rig);
    spawn_body(rig, (pred_role){.entity = CRATE}, (Body){.position.x = 7});
    rig_run(rig, SECOND);
    rig_set_conditions(rig, (pred_sim_conditions){.round_trip_ms = 100, .loss_pct = 100});
    me->sleep_until_ns = rig->now_ns + 4 * SECOND;
    me->offset_ns -= 4 * SECOND;
    rig_run(rig, 4 * SECOND);
    rig_set_conditions(rig, (pred_sim_conditions){.round_trip_ms = 100});
    rig_run(rig, 4 * SECOND);
    assert_true(rig_count(me, PRED_EVENT_FORGOTTEN) > 0);
    Body crate;
    assert_ok(pred_client_drawn(me->handle, CRATE, BODY, &crate));
    assert_near(crate.position.x, 7, 0.01);
    assert_plays(rig, me);
}

int test_faults(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(every_truncation_of_a_good_message_is_dropped_and_counted),
        RIG_BOTH(a_flood_ends_its_senders_connection),
        RIG_BOTH(the_burst_after_a_three_second_stall_is_no_flood),
        RIG_BOTH(an_oversized_message_is_dropped_on_either_side),
        RIG_BOTH(a_client_that_never_reads_times_out),
        RIG_BOTH(a_peer_that_never_finishes_the_join_is_closed),
        RIG_BOTH(a_fast_clock_gains_no_ground),
        RIG_BOTH(damage_on_one_connection_harms_no_other),
        RIG_ORDERED(text_from_the_room_stays_printable),
        RIG_ORDERED(a_stream_that_loses_state_has_it_restated),
        RIG_ORDERED(
            asking_for_all_state_on_every_tick_gets_it_four_times_a_second_within_the_budget),
        RIG_ORDERED(a_stream_that_loses_actions_begins_a_new_session),
        RIG_BOTH(each_transport_call_may_fail_in_turn),
        RIG_BOTH(a_broken_connection_has_nobody_judge_the_entities_that_left_with_it),
        RIG_BOTH(memory_is_taken_at_create_as_foretold_and_each_allocation_may_fail),
        RIG_ORDERED(a_wrong_setting_is_refused_by_name),
        RIG_DATAGRAM(a_game_whose_entity_could_never_be_sent_is_refused),
        RIG_DATAGRAM(a_client_that_starts_over_gets_what_rests_again),
    };
    return cmocka_run_group_tests_name("faults", tests, use_the_wire, NULL);
}
