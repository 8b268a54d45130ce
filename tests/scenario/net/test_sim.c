#include "common.h"

#include <pred/sim.h>

#include <math.h>

/* The host's clock starts anywhere. */
#define START (INT64_C(987654321) * MS)

static pred_sim *sim;
static pred_sim_config config;
static pred_transport server, client;
static pred_packet packet;

static int set_up(void **state)
{
    (void)state;
    pred_sim_config_init(&config, sizeof config);
    config.max_clients = 2;
    config.queue_bytes = 1 << 16;
    sim = NULL;
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    pred_sim_destroy(sim);
    return 0;
}

static void poll_at(pred_transport end, int64_t ms)
{
    end.poll(START + ms * MS, end.user);
}

static bool receive_at(pred_transport end, int64_t ms)
{
    poll_at(end, ms);
    return end.receive(&packet, end.user);
}

static void expect_at(pred_transport end, int64_t ms, pred_packet_kind kind)
{
    assert_true(receive_at(end, ms));
    assert_int_equal(packet.kind, kind);
}

static void send_at(pred_transport end, int64_t ms, uint32_t number)
{
    poll_at(end, ms);
    assert_ok(send_number(end, 0, number));
}

static void expect_arrival(pred_transport end, uint32_t number, int64_t ms)
{
    assert_true(receive_at(end, 100000));
    assert_int_equal(number_in(&packet), number);
    assert_int_equal(100000 * MS - packet.waited_ns, ms * MS);
}

static void set_conditions(pred_sim_conditions conditions)
{
    assert_ok(pred_sim_set_conditions(sim, PRED_SIM_ALL_CLIENTS, &conditions, NULL));
}

/* Client 0 is open at time 0. */
static void connect_with(pred_sim_conditions conditions)
{
    pred_sim_destroy(sim);
    assert_ok(pred_sim_create(&config, &sim, NULL));
    server = pred_sim_server(sim);
    client = pred_sim_client(sim, 0);
    assert_ok(client.open(client.user));
    poll_at(client, 0);
    expect_at(server, 0, PRED_PACKET_OPENED);
    expect_at(client, 0, PRED_PACKET_OPENED);
    set_conditions(conditions);
}

/* Of 4,000 messages, sent `gap_ms` apart. */
typedef struct tally {
    uint32_t count, swapped, prompt;
    int64_t min_ns, max_ns, sum_ns;
} tally;

static tally run_traffic(int64_t gap_ms)
{
    tally seen = {.min_ns = INT64_MAX};
    uint32_t last = 0;
    for (uint32_t i = 0; i < 5000; i++) {
        if (i < 4000)
            send_at(client, i * gap_ms, i);
        while (receive_at(server, i * gap_ms)) {
            uint32_t number = number_in(&packet);
            int64_t delay_ns = (i - number) * gap_ms * MS - packet.waited_ns;
            seen.count++;
            seen.swapped += number < last;
            seen.prompt += delay_ns == 50 * MS;
            seen.sum_ns += delay_ns;
            seen.min_ns = delay_ns < seen.min_ns ? delay_ns : seen.min_ns;
            seen.max_ns = delay_ns > seen.max_ns ? delay_ns : seen.max_ns;
            last = number;
        }
    }
    return seen;
}

static void a_packet_takes_half_the_round_trip(void **state)
{
    (void)state;
    connect_with((pred_sim_conditions){.round_trip_ms = 100});
    send_at(client, 10, 1);
    assert_false(receive_at(server, 59));
    expect_at(server, 67, PRED_PACKET_MESSAGE);
    assert_int_equal(packet.waited_ns, 7 * MS);
    assert_ok(send_number(server, 0, 2));
    expect_arrival(client, 2, 117);
}

static void opening_takes_a_round_trip_and_a_server_that_polls(void **state)
{
    (void)state;
    connect_with((pred_sim_conditions){.round_trip_ms = 100});
    pred_transport second = pred_sim_client(sim, 1);
    assert_ok(second.open(second.user));
    assert_false(receive_at(second, 1000));
    assert_false(receive_at(second, 2000));
    expect_at(server, 2000, PRED_PACKET_OPENED);
    assert_int_equal(packet.peer, 1);
    assert_int_equal(packet.waited_ns, 950 * MS);
    assert_false(receive_at(second, 2049));
    expect_at(second, 2050, PRED_PACKET_OPENED);
}

static void jitter_is_uniform_and_swaps_only_datagrams(void **state)
{
    (void)state;
    pred_sim_conditions conditions = {.round_trip_ms = 100, .jitter_ms = 20};
    connect_with(conditions);
    assert_int_equal(run_traffic(5).swapped, 0);
    config.delivery = PRED_DATAGRAM;
    connect_with(conditions);
    tally seen = run_traffic(5);
    assert_int_equal(seen.count, 4000);
    assert_true(seen.swapped > 1000);
    assert_in_range(seen.min_ns, 30 * MS, 31 * MS);
    assert_in_range(seen.max_ns, 69 * MS, 70 * MS);
    assert_in_range(seen.sum_ns / 4000, 49 * MS, 51 * MS);
}

static void a_seed_repeats_exactly(void **state)
{
    (void)state;
    int64_t sums[3];
    for (uint32_t i = 0; i < 3; i++) {
        config.seed = i / 2;
        connect_with((pred_sim_conditions){.round_trip_ms = 100, .jitter_ms = 20, .loss_pct = 5});
        sums[i] = run_traffic(5).sum_ns;
    }
    assert_int_equal(sums[0], sums[1]);
    assert_int_not_equal(sums[0], sums[2]);
}

static void datagrams_are_lost_and_doubled(void **state)
{
    (void)state;
    config.delivery = PRED_DATAGRAM;
    connect_with((pred_sim_conditions){.loss_pct = 25});
    assert_in_range(run_traffic(5).count, 2900, 3100);
    connect_with((pred_sim_conditions){.duplicate_pct = 25});
    assert_in_range(run_traffic(5).count, 4900, 5100);
}

static void an_ordered_link_sends_again_and_holds_up_the_rest(void **state)
{
    (void)state;
    pred_sim_conditions conditions = {.round_trip_ms = 100, .loss_pct = 10, .duplicate_pct = 50};
    connect_with(conditions);
    tally apart = run_traffic(1000);
    assert_int_equal(apart.count, 4000);
    assert_in_range(apart.prompt, 3520, 3680);
    assert_int_equal((apart.sum_ns - 50 * MS * 4000) % (100 * MS), 0);
    connect_with(conditions);
    tally close = run_traffic(10);
    assert_int_equal(close.count, 4000);
    assert_int_equal(close.swapped, 0);
    assert_in_range(close.prompt, 1000, 1600);
}

static void total_loss_holds_an_ordered_link_until_it_ends(void **state)
{
    (void)state;
    connect_with((pred_sim_conditions){.loss_pct = 100});
    send_at(client, 10, 1);
    send_at(client, 20, 2);
    assert_false(receive_at(server, 5000));
    set_conditions((pred_sim_conditions){.round_trip_ms = 20});
    send_at(client, 5005, 3);
    expect_arrival(server, 1, 5010);
    expect_arrival(server, 2, 5010);
    expect_arrival(server, 3, 5015);
}

static void a_stall_holds_the_end_of_each_period(void **state)
{
    (void)state;
    connect_with(
        (pred_sim_conditions){.round_trip_ms = 20, .stall_ms = 200, .stall_every_ms = 1e3F});
    const int64_t sent[] = {789, 790, 900, 995, 1850};
    const int64_t arrived[] = {799, 1000, 1000, 1005, 2000};
    for (uint32_t i = 0; i < PRED_COUNT(sent); i++) {
        send_at(client, sent[i], i);
        send_at(server, sent[i], i);
    }
    for (uint32_t i = 0; i < PRED_COUNT(sent); i++) {
        expect_arrival(server, i, arrived[i]);
        expect_arrival(client, i, arrived[i]);
    }
}

static const pred_sim_sample trace[] = {{0, 10, 30}, {100, -1, 5}, {200, 20, 40}};

static void a_trace_gives_the_delay_and_loops(void **state)
{
    (void)state;
    config.delivery = PRED_DATAGRAM;
    connect_with((pred_sim_conditions){.trace = trace, .trace_count = 3, .round_trip_ms = 900});
    const int64_t sent[] = {99, 100, 299, 350};
    for (uint32_t i = 0; i < PRED_COUNT(sent); i++)
        send_at(client, sent[i], i);
    send_at(server, 450, 9);
    expect_arrival(server, 0, 109);
    expect_arrival(server, 2, 319);
    expect_arrival(server, 3, 360);
    expect_arrival(client, 9, 455);
}

static void an_ordered_link_gets_past_a_lost_row(void **state)
{
    (void)state;
    connect_with((pred_sim_conditions){.trace = trace, .trace_count = 3});
    send_at(client, 110, 1);
    expect_arrival(server, 1, 110 + 2 * 50 + 20);
}

static void a_peer_that_stops_polling_fills_its_queue_and_loses_nothing(void **state)
{
    (void)state;
    config.queue_packets = 100;
    connect_with((pred_sim_conditions){0});
    for (uint32_t i = 0; i < 100; i++)
        send_at(server, i, i);
    assert_int_equal(send_number(server, 0, 100), PRED_ERROR_FULL);
    server.close(0, server.user);
    for (uint32_t i = 0; i < 100; i++)
        expect_arrival(client, i, i);
    expect_at(client, 100000, PRED_PACKET_CLOSED);
}

static void opening_without_end_is_bounded(void **state)
{
    (void)state;
    config.queue_packets = 4;
    connect_with((pred_sim_conditions){0});
    for (int i = 0; i < 20; i++)
        client.open(client.user);
    assert_int_equal(client.open(client.user), PRED_ERROR_FULL);
    for (uint32_t i = 0; receive_at(server, 0); i++)
        assert_int_equal(packet.kind, i % 2 ? PRED_PACKET_OPENED : PRED_PACKET_CLOSED);
    expect_at(client, 0, PRED_PACKET_OPENED);
}

static void a_restarted_server_resets_old_connections(void **state)
{
    (void)state;
    for (config.delivery = PRED_ORDERED; config.delivery <= PRED_DATAGRAM; config.delivery++) {
        connect_with((pred_sim_conditions){.round_trip_ms = 100});
        send_at(server, 0, 1);
        send_at(client, 0, 2);
        pred_sim_restart_server(sim);
        assert_false(receive_at(server, 50));
        expect_at(client, 50, PRED_PACKET_MESSAGE);
        if (config.delivery == PRED_ORDERED)
            expect_at(client, 100, PRED_PACKET_CLOSED);
        assert_false(receive_at(client, 100));
        assert_ok(client.open(client.user));
        expect_at(server, 150, PRED_PACKET_OPENED);
        expect_at(client, 200, PRED_PACKET_OPENED);
    }
}

static void a_link_with_its_own_clock_ignores_its_hosts(void **state)
{
    (void)state;
    connect_with((pred_sim_conditions){.round_trip_ms = 100});
    pred_sim_set_time(sim, START + 10 * MS);
    send_at(client, -5000, 1);
    assert_false(receive_at(server, 7000));
    pred_sim_set_time(sim, START + 61 * MS);
    expect_at(server, 7001, PRED_PACKET_MESSAGE);
    assert_int_equal(packet.waited_ns, MS);
}

static void add_delay(uint32_t index, bool up, uint32_t size, int64_t delay_ns, void *user)
{
    assert_true(index == 0 && up && size == 4);
    *(int64_t *)user += delay_ns;
}

static void the_observer_hears_the_true_delays(void **state)
{
    (void)state;
    for (config.delivery = PRED_ORDERED; config.delivery <= PRED_DATAGRAM; config.delivery++) {
        connect_with((pred_sim_conditions){
            .round_trip_ms = 100, .jitter_ms = 70, .loss_pct = 10, .duplicate_pct = 10});
        int64_t sum_ns = 0;
        pred_sim_observe(sim, add_delay, &sum_ns);
        tally seen = run_traffic(5);
        assert_int_equal(seen.sum_ns, sum_ns);
    }
}

static void a_wrapper_delays_both_ways_and_passes_on_the_last_words(void **state)
{
    (void)state;
    assert_ok(pred_sim_create(&config, &sim, NULL));
    server = pred_sim_server(sim);
    pred_sim *wrapper;
    config.conditions.round_trip_ms = 100;
    assert_int_equal(pred_sim_wrap(&config, server, &wrapper, NULL), PRED_ERROR_ARGUMENT);
    assert_ok(pred_sim_wrap(&config, pred_sim_client(sim, 0), &wrapper, NULL));
    client = pred_sim_client(wrapper, 0);
    assert_ok(client.open(client.user));
    poll_at(client, 0);
    pred_sim_pump(wrapper, START + 50 * MS);
    expect_at(server, 50, PRED_PACKET_OPENED);
    assert_false(receive_at(client, 99));
    expect_at(client, 100, PRED_PACKET_OPENED);

    send_at(client, 100, 1);
    pred_sim_pump(wrapper, START + 149 * MS);
    assert_false(receive_at(server, 149));
    pred_sim_pump(wrapper, START + 150 * MS);
    expect_at(server, 150, PRED_PACKET_MESSAGE);

    send_at(client, 150, 2);
    client.close(0, client.user);
    pred_sim_destroy(wrapper);
    expect_at(server, 150, PRED_PACKET_MESSAGE);
    expect_at(server, 150, PRED_PACKET_CLOSED);
}

static void assert_refused(pred_sim_conditions conditions, const char *name)
{
    pred_error error;
    config.conditions = conditions;
    assert_int_equal(pred_sim_create(&config, &sim, &error), PRED_ERROR_SETTING);
    assert_contains(error.message, name);
}

static void wrong_settings_are_refused_by_name(void **state)
{
    (void)state;
    static const pred_sim_sample backwards[] = {{10, 1, 1}, {5, 1, 1}};
    assert_refused((pred_sim_conditions){.round_trip_ms = NAN}, "round_trip_ms");
    assert_refused((pred_sim_conditions){.loss_pct = 101}, "loss_pct");
    assert_refused((pred_sim_conditions){.stall_ms = 5}, "stall_ms");
    assert_refused((pred_sim_conditions){.trace_count = 1}, "trace is null");
    assert_refused((pred_sim_conditions){.trace = backwards, .trace_count = 2},
                   "trace[1]: time_ms");
    config.queue_bytes = 100;
    assert_refused((pred_sim_conditions){0}, "queue_bytes");
    config.size = 0;
    assert_refused((pred_sim_conditions){0}, "size");
}

/* At 800 kbit/s, each of these takes 10 ms with its headers. */
static pred_result send_kilobyte_at(pred_transport end, int64_t ms, uint32_t number)
{
    uint32_t words[250] = {number};
    poll_at(end, ms);
    return end.send(0, words, end.delivery == PRED_ORDERED ? 960 : 972, end.user);
}

static void expect_kilobyte(pred_transport end, uint32_t number, int64_t ms)
{
    assert_true(receive_at(end, 100000));
    assert_memory_equal(packet.data, &number, sizeof number);
    assert_int_equal(100000 * MS - packet.waited_ns, ms * MS);
}

static void a_full_bottleneck_drops_datagrams_and_leaves_the_other_way_free(void **state)
{
    (void)state;
    config.delivery = PRED_DATAGRAM;
    connect_with((pred_sim_conditions){.round_trip_ms = 100, .down_kbps = 800, .queue_kb = 3});
    for (uint32_t number = 0; number < 5; number++) {
        assert_ok(send_kilobyte_at(server, 0, number));
        assert_ok(send_kilobyte_at(client, 0, number));
    }
    assert_ok(send_kilobyte_at(server, 10, 5));
    for (uint32_t number = 0; number < 5; number++)
        expect_kilobyte(server, number, 50);
    expect_kilobyte(client, 0, 60);
    expect_kilobyte(client, 1, 70);
    expect_kilobyte(client, 2, 80);
    expect_kilobyte(client, 5, 90);
    assert_false(receive_at(client, 100000));
}

static void a_full_bottleneck_holds_an_ordered_sender_and_loses_nothing(void **state)
{
    (void)state;
    connect_with((pred_sim_conditions){.round_trip_ms = 100, .up_kbps = 800, .queue_kb = 2.5F});
    for (uint32_t number = 0; number < 3; number++)
        assert_ok(send_kilobyte_at(client, 0, number));
    assert_int_equal(send_kilobyte_at(client, 4, 3), PRED_ERROR_FULL);
    assert_ok(send_kilobyte_at(client, 5, 3));
    for (uint32_t number = 0; number < 4; number++)
        expect_kilobyte(server, number, 60 + 10 * number);
}

static void a_queue_drains_at_the_new_rate(void **state)
{
    (void)state;
    for (config.delivery = PRED_ORDERED; config.delivery <= PRED_DATAGRAM; config.delivery++) {
        connect_with((pred_sim_conditions){.round_trip_ms = 100, .up_kbps = 80});
        for (uint32_t number = 0; number < 4; number++)
            assert_ok(send_kilobyte_at(client, 0, number));
        poll_at(client, 100);
        set_conditions((pred_sim_conditions){.round_trip_ms = 100, .up_kbps = 800});
        assert_ok(send_kilobyte_at(client, 100, 4));
        for (uint32_t number = 0; number < 5; number++)
            expect_kilobyte(server, number, 150 + 10 * number);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int test_sim(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_packet_takes_half_the_round_trip),
        TEST(opening_takes_a_round_trip_and_a_server_that_polls),
        TEST(jitter_is_uniform_and_swaps_only_datagrams),
        TEST(a_seed_repeats_exactly),
        TEST(datagrams_are_lost_and_doubled),
        TEST(an_ordered_link_sends_again_and_holds_up_the_rest),
        TEST(total_loss_holds_an_ordered_link_until_it_ends),
        TEST(a_stall_holds_the_end_of_each_period),
        TEST(a_full_bottleneck_drops_datagrams_and_leaves_the_other_way_free),
        TEST(a_full_bottleneck_holds_an_ordered_sender_and_loses_nothing),
        TEST(a_queue_drains_at_the_new_rate),
        TEST(a_trace_gives_the_delay_and_loops),
        TEST(an_ordered_link_gets_past_a_lost_row),
        TEST(a_peer_that_stops_polling_fills_its_queue_and_loses_nothing),
        TEST(opening_without_end_is_bounded),
        TEST(a_restarted_server_resets_old_connections),
        TEST(a_link_with_its_own_clock_ignores_its_hosts),
        TEST(the_observer_hears_the_true_delays),
        TEST(a_wrapper_delays_both_ways_and_passes_on_the_last_words),
        TEST(wrong_settings_are_refused_by_name),
    };
    return cmocka_run_group_tests_name("sim", tests, NULL, NULL);
}
