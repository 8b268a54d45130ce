/* Bit streams, lanes and pieces, without a connection. */
#include "base/hash.h"
#include "wire/channel.h"
#include "wire/lanes.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Of every length, and often next to a power of two. */
static uint64_t any_number(uint64_t seed)
{
    uint64_t noise = pd_hash(1, seed);
    uint64_t value = seed % 3 ? pd_hash(2, seed) : 0 - (noise >> 60);
    return value >> noise % 64;
}

static void what_is_written_is_read_back_and_no_shorter_stream_is(void **state)
{
    (void)state;
    enum { ITEMS = 20 };
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint8_t data[ITEMS * 28 + PD_BITS_SLACK];
        pd_bits bits = pd_bits_writer(data, sizeof data - PD_BITS_SLACK);
        uint32_t size = 0;
        /* The first round writes; each later one reads, from one byte fewer. */
        for (uint32_t round = 0; round <= size + 1; round++) {
            bool same = true;
            for (uint64_t i = seed * ITEMS; i < (seed + 1) * ITEMS; i++) {
                uint64_t value = any_number(i);
                uint64_t given = round ? 0 : value;
                same &= pd_pass_number(&bits, given, (uint32_t)(i % 33)) == value;
                same &= pd_pass_near(&bits, given, any_number(i + 1), 2) == value;
                same &= pd_pass_bits(&bits, given, pd_bit_length(value)) == value;
            }
            if (round == 0)
                size = pd_bits_finish(&bits);
            else
                assert_int_equal(pd_bits_complete(&bits), round == 1);
            assert_true(same || round > 1);
            bits = pd_bits_reader(data, round <= size ? size - round : 0);
        }
    }
}

static void a_writer_stops_at_its_capacity(void **state)
{
    (void)state;
    uint8_t data[4 + PD_BITS_SLACK + 1] = {[4 + PD_BITS_SLACK] = 0xAA};
    pd_bits bits = pd_bits_writer(data, 4);
    pd_pass_bits(&bits, UINT32_MAX, 32);
    assert_false(bits.failed);
    for (int i = 0; i < 100; i++)
        pd_pass_number(&bits, UINT64_MAX, 0);
    assert_true(bits.failed);
    assert_int_equal(pd_bits_finish(&bits), 4);
    assert_int_equal(data[4 + PD_BITS_SLACK], 0xAA);
}

static void extra_bytes_or_padding_that_is_not_zero_leave_a_stream_incomplete(void **state)
{
    (void)state;
    const uint8_t data[] = {0x01, 0x00, 0x81};
    pd_bits exact = pd_bits_reader(data, 1);
    pd_bits longer = pd_bits_reader(data, 2);
    pd_bits dirty = pd_bits_reader(data + 2, 1);
    assert_true(pd_pass_flag(&exact, 0) && pd_pass_flag(&longer, 0) && pd_pass_flag(&dirty, 0));
    assert_true(pd_bits_complete(&exact));
    assert_false(pd_bits_complete(&longer));
    assert_false(pd_bits_complete(&dirty));
}

static void any_lane_comes_back_from_any_forecast_within_its_bound(void **state)
{
    (void)state;
    uint32_t trend_masks[] = {UINT32_MAX};
    const pd_lanes plan = {.trend_masks = trend_masks, .count = 1};
    for (uint64_t seed = 0; seed < 100000; seed += 5) {
        uint32_t lane = (uint32_t)any_number(seed);
        const uint32_t newer = (uint32_t)any_number(seed + 1);
        const uint32_t older = (uint32_t)any_number(seed + 2);
        const pd_forecast forecast = {&newer, &older,
                                      pd_forecast_reach((int64_t)(any_number(seed + 3) % 70000),
                                                        (int64_t)(any_number(seed + 4) % 9))};
        uint8_t data[PD_LANES_READ_LIMIT(1)] = {0};
        pd_bits bits = pd_bits_writer(data, PD_LANE_BYTES);
        pd_lanes_write(&bits, &plan, &lane, &forecast, 0);
        assert_false(bits.failed);
        uint32_t back = 0;
        assert_int_equal(pd_lanes_read(data, 0, &plan, &back, &forecast, 0), bits.at);
        assert_int_equal(back, lane);
    }
}

/* The lane as docs/wire-format.md gives it, through the bit streams' own reader. */
static uint32_t documented_lane(pd_bits *bits, uint32_t newer, uint32_t older, uint32_t reach)
{
    double last = (int32_t)(newer - older);
    uint32_t change = (uint32_t)(int64_t)floor((last * reach + 128) / 256);
    uint32_t order = pd_bit_length(pd_zigzag((int32_t)change) >> 6);
    return (uint32_t)pd_pass_near(bits, 0, newer + change, order);
}

static void any_bytes_are_read_as_the_format_says_and_within_the_read_limit(void **state)
{
    (void)state;
    enum { LANES = 3 };
    uint32_t trend_masks[LANES] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    const pd_lanes plan = {.trend_masks = trend_masks, .count = LANES};
    for (uint64_t seed = 0; seed < 50000; seed++) {
        uint8_t data[PD_LANES_READ_LIMIT(LANES)];
        for (uint64_t i = 0; i < sizeof data; i++) /* Zeros make long forms. */
            data[i] = pd_hash(seed, i) % 3 ? (uint8_t)pd_hash(i, seed) : 0;
        uint32_t newer[LANES];
        uint32_t older[LANES];
        for (uint64_t i = 0; i < LANES; i++) {
            newer[i] = (uint32_t)any_number(seed + i);
            older[i] = (uint32_t)any_number(seed + i + LANES);
        }
        const pd_forecast forecast = {newer, older, (uint32_t)(any_number(seed) % 5000)};
        uint32_t lanes[LANES];
        size_t end = pd_lanes_read(data, seed % 8, &plan, lanes, &forecast, 0);
        pd_bits bits = pd_bits_reader(data, sizeof data - sizeof(uint64_t));
        bits.at = seed % 8;
        bool same = pd_pass_flag(&bits, false);
        for (uint32_t i = 0; i < LANES; i++)
            assert_int_equal(lanes[i],
                             same ? newer[i]
                                  : documented_lane(&bits, newer[i], older[i], forecast.reach));
        assert_false(bits.failed);
        assert_int_equal(end, bits.at);
    }
}

typedef struct Label {
    pred_quat turn;
    char text[6];
} Label;

static const pred_field label_fields[] = {
    PRED_FIELD(Label, turn, PRED_ROTATION, .precision = 0.002F),
    PRED_FIELD(Label, text, PRED_TEXT),
};

/* The plan lasts until the arena is closed. */
static pd_lanes plan_label(pd_arena *arena)
{
    const pred_layout layout = PRED_LAYOUT(Label, label_fields);
    *arena = (pd_arena){0};
    pd_lanes_plan(&layout, arena);
    assert_int_equal(pd_arena_open(arena, &(pred_allocator){0}, NULL), PRED_OK);
    return pd_lanes_plan(&layout, arena);
}

static void a_rounded_rotation_is_within_its_precision(void **state)
{
    (void)state;
    pd_arena arena;
    const pd_lanes label_plan = plan_label(&arena);
    for (uint64_t seed = 0; seed < 20000; seed++) {
        double q[4];
        for (uint64_t i = 0; i < 4; i++)
            q[i] = (double)(pd_hash(seed, i) % 2001) / (seed % 2 ? 1 : 1000) -
                   (seed % 2 ? 1000.5 : -9);
        double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        const Label label = {.turn = {(float)(q[0] / length), (float)(q[1] / length),
                                      (float)(q[2] / length), (float)(q[3] / length)}};
        uint32_t lanes[6];
        Label back;
        assert_true(pd_lanes_pack(&label_plan, &label, true, lanes));
        pd_lanes_unpack(&label_plan, lanes, true, &back);
        const double got[] = {back.turn.x, back.turn.y, back.turn.z, back.turn.w};
        double apart[2] = {0};
        for (uint32_t i = 0; i < 4; i++) {
            apart[0] += pow(got[i] - q[i] / length, 2);
            apart[1] += pow(got[i] + q[i] / length, 2);
        }
        assert_true(2 * sqrt(fmin(apart[0], apart[1])) <= 0.002);
    }
    uint32_t lanes[6];
    assert_false(pd_lanes_pack(&label_plan, &(Label){.turn.w = 0.5F}, true, lanes));
    pd_arena_close(&arena);
}

static void what_follows_the_end_of_a_text_does_not_travel(void **state)
{
    (void)state;
    pd_arena arena;
    const pd_lanes label_plan = plan_label(&arena);
    uint32_t lanes[6];
    assert_true(pd_lanes_pack(&label_plan, &(Label){.text = "a\0bcd"}, false, lanes));
    assert_int_equal(lanes[4], 'a');
    assert_int_equal(lanes[5], 0);
    pd_arena_close(&arena);
}

typedef struct piece_log {
    uint8_t data[8][PD_SMALLEST_MESSAGE];
    uint32_t sizes[8];
    uint32_t count;
} piece_log;

static pred_result log_piece(uint32_t peer, const void *data, uint32_t size, void *user)
{
    (void)peer;
    piece_log *log = user;
    memcpy(log->data[log->count], data, size);
    log->sizes[log->count++] = size;
    return PRED_OK;
}

static void pieces_come_together_in_any_order_and_a_straggler_spoils_nothing(void **state)
{
    (void)state;
    piece_log log = {0};
    pred_traffic traffic = {0};
    const pred_transport transport = {.delivery = PRED_DATAGRAM,
                                      .max_message_size = PD_SMALLEST_MESSAGE,
                                      .user = &log,
                                      .send = log_piece};
    pd_channel channel = pd_channel_start(&transport, &traffic, 0);
    uint8_t message[1200];
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < sizeof message; i++)
            message[i] = (uint8_t)pd_hash((uint64_t)round, i);
        assert_int_equal(pd_channel_send(&channel, message, sizeof message), PRED_OK);
    }
    uint8_t whole[sizeof message];
    pd_pieces pieces = {.data = whole, .capacity = sizeof whole};
    const uint32_t order[] = {0, 5, 1, 3, 3, 2, 4};
    for (uint32_t i = 0; i < PRED_COUNT(order); i++) {
        pd_message piece;
        uint32_t size = 0;
        pd_channel_read(&channel, log.data[order[i]], log.sizes[order[i]], &piece);
        assert_int_equal(pd_pieces_add(&pieces, &piece.bits, &size),
                         i > 0 && order[i] < 3 ? PRED_DROP_OLD : PD_INTACT);
        assert_int_equal(size, order[i] == 4 ? sizeof message : 0);
    }
    assert_memory_equal(whole, message, sizeof message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read_back_and_no_shorter_stream_is),
        cmocka_unit_test(a_writer_stops_at_its_capacity),
        cmocka_unit_test(extra_bytes_or_padding_that_is_not_zero_leave_a_stream_incomplete),
        cmocka_unit_test(any_lane_comes_back_from_any_forecast_within_its_bound),
        cmocka_unit_test(any_bytes_are_read_as_the_format_says_and_within_the_read_limit),
        cmocka_unit_test(a_rounded_rotation_is_within_its_precision),
        cmocka_unit_test(what_follows_the_end_of_a_text_does_not_travel),
        cmocka_unit_test(pieces_come_together_in_any_order_and_a_straggler_spoils_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
