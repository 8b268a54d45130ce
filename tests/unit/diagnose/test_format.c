/* The format of a recording, from the inside. */
#include "reseal.h"
#include "support/courier.h"
#include "support/ledger.h"
#include "support/test.h"

#include "client/link.h"
#include "diagnose/record/entries.h"

/* If this fails, a message has a new member. Put it in the tables of src/diagnose/record/calls.c,
 * under a new version of the format, and then correct the size here. */
static void the_format_knows_the_messages_as_they_are(void **state)
{
    (void)state;
    const size_t pointer = sizeof(void *);
    assert_int_equal(offsetof(pred_session, duties), 24 + pointer);
    assert_int_equal(offsetof(pred_state, part_count), 52 + 3 * pointer);
    assert_int_equal(offsetof(pred_report, early_ticks), 52 + 5 * pointer);
    assert_int_equal(sizeof(pred_role) + sizeof(pred_verdict) + sizeof(pred_mark), 16 + 24 + 24);
    assert_int_equal(sizeof(pred_tuning), 24);
    if (pointer == 8)
        assert_int_equal(sizeof(pred_session) + sizeof(pred_state) + sizeof(pred_report) +
                             sizeof(pred_effect) + sizeof(pred_input) + sizeof(pred_late_press),
                         40 + 80 + 96 + 48 + 24 + 24);
}

/* A setting that the format left out would keep its default, and so differ here. */
static void every_setting_is_recorded(void **state)
{
    (void)state;
    const pred_game game = courier_game(false);
    ledger books = {0};
    pred_client_config usual;
    pred_client_config_init(&usual, sizeof usual, &game);
    usual.allocator = ledger_allocator(&books);
    pred_client_config other = usual;
    other.flags = PRED_CLIENT_REBASE;
    uint8_t *first = (uint8_t *)&other.estimator;
    size_t size = (size_t)((uint8_t *)&other.max_events - first);
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        pred_client_config before = other;
        first[at] ^= 2;
        if (!pred_client_memory(&other))
            other = before;
    }
    tape made = {0};
    pred_client *client = NULL;
    pred_recorder *recorder = NULL;
    pred_replay *replay = NULL;
    assert_ok(pred_client_create(&other, &client, NULL));
    assert_ok(pred_recorder_create(client, NULL, tape_write, &made, &recorder, NULL));
    assert_ok(pred_replay_create(&usual, made.bytes, made.size, &replay, NULL));
    const pred_client_config *replayed = pd_client_config(pred_replay_client(replay));
    assert_int_equal(replayed->flags, other.flags);
    assert_memory_equal(&replayed->estimator, first, size);
    assert_memory_not_equal(&usual.estimator, first, size);
    pred_replay_destroy(replay);
    pred_recorder_destroy(recorder, NULL);
    pred_client_destroy(client);
    free(made.bytes);
    assert_int_equal(books.bytes, 0);
}

static void *allocate_little(size_t size, void *user)
{
    (void)user;
    return size < (size_t)4 << 20 ? malloc(size) : NULL;
}

static void release_little(void *block, size_t size, void *user)
{
    (void)size, (void)user;
    free(block);
}

static void forged_entries_with_good_checksums_are_refused_or_played_safely(void **state)
{
    const tape *stored = *state;
    const pred_game game = courier_game(false);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.allocator = (pred_allocator){allocate_little, release_little, NULL};
    uint8_t *bytes = malloc(stored->size);
    pred_error error;
    uint32_t refused = 0;
    uint32_t stopped = 0;
    for (uint64_t round = 0, seed = 1; round < 600; round++) {
        memcpy(bytes, stored->bytes, stored->size);
        bytes[PD_PREAMBLE_SIZE + test_random(&seed) % (stored->size - PD_PREAMBLE_SIZE)] =
            (uint8_t)test_random(&seed);
        reseal(bytes, stored->size);
        pred_replay *replay = NULL;
        refused += pred_replay_create(&config, bytes, stored->size, &replay, NULL) != PRED_OK;
        while (pred_replay_next(replay)) {
        }
        if (pred_replay_get_stats(replay, &(pred_replay_stats){.size = 8}, &error) ==
            PRED_ERROR_FORMAT) {
            assert_contains(error.message, "damaged in entry");
            assert_false(pred_replay_next(replay));
            stopped++;
        }
        pred_replay_destroy(replay);
    }
    free(bytes);
    assert_between(refused, 20, 500);
    assert_between(stopped, 20, 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_format_knows_the_messages_as_they_are),
        cmocka_unit_test(every_setting_is_recorded),
        cmocka_unit_test_setup(forged_entries_with_good_checksums_are_refused_or_played_safely,
                               courier_load_stored),
    };
    return cmocka_run_group_tests_name("format", tests, NULL, NULL) != 0;
}
