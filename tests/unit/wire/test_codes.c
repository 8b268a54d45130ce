/* Bit streams, lanes and pieces, without a connection. */
#include "base/hash.h"
#include "wire/channel.h"
#include "wire/entry.h"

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

typedef struct Tumbler {
    pred_vec3 position;
    pred_quat turn;
    pred_vec3 velocity;
    float facing, exact;
    int32_t count;
} Tumbler;

enum { TUMBLER_LANES = 13 };

/* A format with a lane of every rule. It lasts until the arena is closed. */
static const pd_coding *plan_tumbler(pd_arena *arena)
{
    static const pred_field fields[] = {
        PRED_FIELD(Tumbler, position, PRED_POSITION, .precision = 0.001F),
        PRED_FIELD(Tumbler, turn, PRED_ROTATION, .precision = 0.002F),
        PRED_FIELD(Tumbler, velocity, PRED_VELOCITY, .precision = 0.01F),
        PRED_FIELD(Tumbler, facing, PRED_ANGLE, .precision = 0.01F),
        PRED_FIELD(Tumbler, exact, PRED_FLOAT),
        PRED_FIELD(Tumbler, count, PRED_I32)};
    static const pred_trait trait = {.layout = PRED_LAYOUT(Tumbler, fields)};
    static pd_format format;
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = &trait;
    game.trait_count = 1;
    assert_int_equal(pd_schema_init(&format.schema, &game, NULL), PRED_OK);
    *arena = (pd_arena){0};
    pd_format_lay_out(&format, arena);
    assert_int_equal(pd_arena_open(arena, &(pred_allocator){0}, NULL), PRED_OK);
    pd_format_lay_out(&format, arena);
    return &format.traits[PD_FORM_DRAWN][0];
}

/* Baselines and a model of any kind. Lanes often equal their baselines. */
typedef struct any_forecast {
    uint32_t lanes[TUMBLER_LANES], newer[TUMBLER_LANES], older[TUMBLER_LANES];
    pd_model model;
    pd_horizon horizon;
    pd_forecast forecast;
} any_forecast;

static void draw_forecast(any_forecast *it, uint64_t seed)
{
    for (uint64_t i = 0; i < TUMBLER_LANES; i++) {
        uint64_t noise = pd_hash(seed, i);
        it->newer[i] = (uint32_t)any_number(noise);
        it->older[i] = noise >> 8 & 1 ? it->newer[i] : (uint32_t)any_number(noise + 1);
        it->lanes[i] = seed % 2 && noise >> 8 & 1 ? it->newer[i] : (uint32_t)any_number(noise + 2);
        it->model.codes[i] = (pd_code){
            (uint8_t)((noise >> 16) % PD_GUESSES),
            {(uint8_t)((noise >> 24) % PD_CODE_WIDTHS), (uint8_t)((noise >> 32) % PD_CODE_WIDTHS)}};
    }
    it->horizon = pd_horizon_of(&it->model, (int64_t)(any_number(seed + 3) % PD_LONGEST_AGE + 1),
                                (int64_t)(any_number(seed + 4) % 9));
    it->forecast = (pd_forecast){seed % 7 ? it->newer : NULL, it->older, &it->horizon};
}

static void any_lanes_come_back_from_any_forecast_within_their_bound(void **state)
{
    (void)state;
    pd_arena arena;
    const pd_coding *coding = plan_tumbler(&arena);
    for (uint64_t seed = 0; seed < 20000; seed++) {
        any_forecast it;
        draw_forecast(&it, seed);
        uint8_t data[PD_LANES_READ_LIMIT(TUMBLER_LANES)] = {0};
        pd_bits bits = pd_bits_writer(data, (size_t)TUMBLER_LANES * PD_LANE_BYTES);
        const pd_structs one = pd_one_struct(coding);
        pd_lanes_write(&bits, &one, it.lanes, &it.forecast);
        assert_true(bits.at <= bits.end);
        uint32_t back[TUMBLER_LANES];
        assert_int_equal(pd_lanes_read(data, 0, &one, back, &it.forecast), bits.at);
        assert_memory_equal(back, it.lanes, sizeof back);
    }
    pd_arena_close(&arena);
}

static void any_bytes_are_read_within_the_read_limit(void **state)
{
    (void)state;
    pd_arena arena;
    const pd_coding *coding = plan_tumbler(&arena);
    for (uint64_t seed = 0; seed < 20000; seed++) {
        uint8_t data[PD_LANES_READ_LIMIT(TUMBLER_LANES)];
        for (uint64_t i = 0; i < sizeof data; i++) /* Zeros make long forms. */
            data[i] = pd_hash(seed, i) % 3 ? (uint8_t)pd_hash(i, seed) : 0;
        any_forecast it;
        draw_forecast(&it, seed);
        const pd_structs one = pd_one_struct(coding);
        size_t end = pd_lanes_read(data, seed % 8, &one, it.lanes, &it.forecast);
        assert_in_range(end, 1, (sizeof data - sizeof(uint64_t)) * 8);
    }
    pd_arena_close(&arena);
}

/* The bits of a tumbler that is 7 ticks on from two baselines, with every code of order 0. */
static size_t bits_of(const pd_coding *coding, const Tumbler values[3], pd_guess guess)
{
    uint32_t lanes[3][TUMBLER_LANES];
    for (size_t i = 0; i < 3; i++)
        assert_true(pd_lanes_pack(&coding->lanes, &values[i], lanes[i]));
    pd_model model;
    for (size_t i = 0; i < PD_MOST_CODES; i++)
        model.codes[i] = (pd_code){.guess = (uint8_t)guess};
    const pd_horizon horizon = pd_horizon_of(&model, 7, 1);
    uint8_t data[PD_LANES_READ_LIMIT(TUMBLER_LANES)];
    pd_bits bits = pd_bits_writer(data, sizeof data - PD_BITS_SLACK);
    const pd_structs one = pd_one_struct(coding);
    pd_lanes_write(&bits, &one, lanes[2], &(pd_forecast){lanes[1], lanes[0], &horizon});
    return bits.at;
}

static void what_is_forecast_exactly_costs_a_bit_and_what_is_still_none(void **state)
{
    (void)state;
    pd_arena arena;
    const pd_coding *coding = plan_tumbler(&arena);
    const pred_quat up = {0, 0, 0, 1};
    const Tumbler resting[] = {{.turn = up}, {.turn = up}, {.turn = up}};
    const Tumbler wrapping[] = {
        {.turn = up, .facing = 2.9F}, {.turn = up, .facing = 3}, {.turn = up, .facing = -2.58F}};
    const Tumbler flying[] = {{{-1, 0, 0}, up, .velocity = {6, 0, 0}},
                              {{0, 0, 0}, up, .velocity = {6, 0, 0}},
                              {{0.7F, 0, 0}, up, .velocity = {6, 0, 0}}};
    assert_int_equal(bits_of(coding, resting, PD_GUESS_ALL), 1);
    assert_int_equal(bits_of(coding, wrapping, PD_GUESS_ALL), 2);
    assert_int_equal(bits_of(coding, flying, PD_GUESS_HALF), 2);
    pd_arena_close(&arena);
}

/* Against a plain record of every value on every tick, while items come and go. */
static void a_history_gives_each_value_that_it_is_sure_to_hold_and_no_wrong_one(void **state)
{
    (void)state;
    enum { ITEMS = 12, MOST_LANES = 9, TICKS = 600 };
    const pd_history_plan plan = {ITEMS, MOST_LANES, (size_t)ITEMS * MOST_LANES, 0, 5, 5, true};
    static uint32_t values[TICKS][ITEMS];
    uint32_t words[TICKS] = {0};
    pred_tick begun[ITEMS] = {0};
    pd_arena arena = {0};
    pd_history_make(&arena, &plan);
    assert_int_equal(pd_arena_open(&arena, &(pred_allocator){0}, NULL), PRED_OK);
    pd_history history = pd_history_make(&arena, &plan);
    for (uint32_t tick = 1; tick < TICKS; tick++) {
        words[tick] = words[tick - 1];
        for (uint32_t item = 0; item < ITEMS; item++) {
            uint64_t noise = pd_hash(tick, item);
            bool begins = tick == 1 || noise % 40 == 0;
            values[tick][item] = values[tick - 1][item];
            if (!begins && noise % (item + 1))
                continue;
            uint32_t *lanes =
                begins ? pd_history_begin(&history, item, 1 + (uint32_t)(noise >> 8) % MOST_LANES,
                                          begun[item] = tick)
                       : pd_history_revise(&history, item, tick);
            lanes[history.items[item].lanes - 1] = values[tick][item] = (uint32_t)(noise >> 32);
            words[tick] += PD_VERSION_WORDS + history.items[item].lanes;
        }
        for (uint32_t item = 0; item < ITEMS; item++) {
            for (uint32_t age = 0; age < PD_MIN(tick, 60U); age++) {
                const uint32_t *then =
                    pd_history_back(&history, pd_history_newest(&history, item), tick, age);
                const uint32_t other = (uint32_t)(pd_hash(age, item + tick) % PD_MIN(tick, 60U));
                assert_ptr_equal(
                    pd_history_find(&history, item, tick, other),
                    pd_history_back(&history, pd_history_newest(&history, item), tick, other));
                if (age <= PD_INDEXED_TICKS && pd_history_reaches(&history, tick, age))
                    assert_ptr_equal(pd_history_look_up(&history, item, tick, age), then);
                else
                    assert_null(pd_history_look_up(&history, item, tick, age));
                if (then)
                    assert_int_equal(then[history.items[item].lanes - 1], values[tick - age][item]);
                else
                    assert_true(tick - age < begun[item] ||
                                words[tick] - words[tick - age] > history.sure_words);
            }
        }
    }
    assert_true(history.floor > TICKS / 2);
    pd_arena_close(&arena);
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
static pd_lanes plan_label(pd_packing packing, pd_arena *arena)
{
    const pred_layout layout = PRED_LAYOUT(Label, label_fields);
    *arena = (pd_arena){0};
    pd_lanes_plan(&layout, packing, arena);
    assert_int_equal(pd_arena_open(arena, &(pred_allocator){0}, NULL), PRED_OK);
    return pd_lanes_plan(&layout, packing, arena);
}

static void a_rounded_rotation_is_within_its_precision(void **state)
{
    (void)state;
    pd_arena arena;
    const pd_lanes label_plan = plan_label(PD_PACK_ROUNDED, &arena);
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
        assert_true(pd_lanes_pack(&label_plan, &label, lanes));
        pd_lanes_unpack(&label_plan, lanes, &back);
        const double got[] = {back.turn.x, back.turn.y, back.turn.z, back.turn.w};
        double apart[2] = {0};
        for (uint32_t i = 0; i < 4; i++) {
            apart[0] += pow(got[i] - q[i] / length, 2);
            apart[1] += pow(got[i] + q[i] / length, 2);
        }
        assert_true(2 * sqrt(fmin(apart[0], apart[1])) <= 0.002);
    }
    uint32_t lanes[6];
    assert_false(pd_lanes_pack(&label_plan, &(Label){.turn.w = 0.5F}, lanes));
    pd_arena_close(&arena);
}

static void what_follows_the_end_of_a_text_does_not_travel(void **state)
{
    (void)state;
    pd_arena arena;
    const pd_lanes label_plan = plan_label(PD_PACK_EXACT, &arena);
    uint32_t lanes[6];
    assert_true(pd_lanes_pack(&label_plan, &(Label){.text = "a\0bcd"}, lanes));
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
        cmocka_unit_test(any_lanes_come_back_from_any_forecast_within_their_bound),
        cmocka_unit_test(any_bytes_are_read_within_the_read_limit),
        cmocka_unit_test(what_is_forecast_exactly_costs_a_bit_and_what_is_still_none),
        cmocka_unit_test(a_history_gives_each_value_that_it_is_sure_to_hold_and_no_wrong_one),
        cmocka_unit_test(a_rounded_rotation_is_within_its_precision),
        cmocka_unit_test(what_follows_the_end_of_a_text_does_not_travel),
        cmocka_unit_test(pieces_come_together_in_any_order_and_a_straggler_spoils_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
