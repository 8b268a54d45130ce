/* Which differences are mispredictions, for every kind of field. */
#include "scenario/core/core.h"

typedef struct sample {
    pred_vec3 position, velocity, vector;
    pred_quat rotation;
    pred_vec2 flat;
    float angle, number, loose, exact, ignored, rounded, list[3];
    double wide;
    int64_t count;
    pred_entity target;
    char name[8];
    bool flag;
    uint8_t undescribed[7];
} sample;

static const pred_field sample_fields[] = {
    PRED_FIELD(sample, position, PRED_POSITION),
    PRED_FIELD(sample, velocity, PRED_VELOCITY),
    PRED_FIELD(sample, vector, PRED_VEC3),
    PRED_FIELD(sample, rotation, PRED_ROTATION),
    PRED_FIELD(sample, flat, PRED_VEC2),
    PRED_FIELD(sample, angle, PRED_ANGLE),
    PRED_FIELD(sample, number, PRED_FLOAT),
    PRED_FIELD(sample, loose, PRED_FLOAT, .tolerance = 2),
    PRED_FIELD(sample, exact, PRED_FLOAT, .flags = PRED_FIELD_EXACT),
    PRED_FIELD(sample, ignored, PRED_FLOAT, .flags = PRED_FIELD_UNCOMPARED),
    PRED_FIELD(sample, rounded, PRED_FLOAT, .precision = 0.5F),
    PRED_FIELD(sample, list, PRED_FLOAT),
    PRED_FIELD(sample, wide, PRED_DOUBLE),
    PRED_FIELD(sample, count, PRED_I64),
    PRED_FIELD(sample, target, PRED_ENTITY),
    PRED_FIELD(sample, name, PRED_TEXT),
    PRED_FIELD(sample, flag, PRED_BOOL),
};

static const pred_trait sample_trait = {.layout = PRED_LAYOUT(sample, sample_fields)};

static void set_sample(test_rig *rig, sample value)
{
    assert_ok(pred_room_set(rig->room, 1, 0, &value));
}

/* A game whose one trait never changes by itself. */
static rig_client *start_with(void **state, sample value)
{
    test_rig *rig = *state;
    rig->game.traits = &sample_trait;
    rig->game.trait_count = 1;
    rig->game.system_count = 0;
    rig->config.hooks.join = NULL;
    rig_client *client = rig_start(rig);
    assert_ok(pred_room_spawn(rig->room, &(pred_role){1, 1, 0}));
    set_sample(rig, value);
    rig_run(rig, 300 * MS);
    rig_forget(rig);
    return client;
}

/* The name of the field that the change is corrected for, or "". */
static const char *corrected_field(rig_client *client, sample value)
{
    rig_forget(client->side.rig);
    set_sample(client->side.rig, value);
    rig_run(client->side.rig, 1500 * MS);
    assert_in_range(rig_stats(client).corrections + rig_stats(client).rebases, 0, 1);
    return rig_stats(client).corrections ? sample_fields[only_correction(client)->field].name : "";
}

static void each_kind_of_field_has_its_tolerance(void **state)
{
    static const struct {
        const char *field;
        sample predicted, actual;
    } cases[] = {
        {"", {.flag = false}, {.position = {0.028F, 0.028F, 0.028F}}},
        {"position", {.flag = false}, {.position = {0.03F, 0.03F, 0.03F}}},
        {"", {.flag = false}, {.velocity = {2.1F, 0, 2.1F}}},
        {"velocity", {.flag = false}, {.velocity = {2.2F, 0, 2.2F}}},
        {"", {.flag = false}, {.vector = {7e-5F, 7e-5F, 0}}},
        {"vector", {.flag = false}, {.vector = {8e-5F, 8e-5F, 0}}},
        {"flat", {.flag = false}, {.flat = {8e-5F, 8e-5F}}},
        {"", {.rotation.w = 1}, {.rotation = {9e-5F, 0, 0, 1}}},
        {"rotation", {.rotation.w = 1}, {.rotation = {11e-5F, 0, 0, 1}}},
        {"", {.rotation = {0.6F, 0, 0, 0.8F}}, {.rotation = {-0.6F, 0, 0, -0.8F}}},
        {"", {.rotation.w = 1}, {.rotation = {9e-5F, 0, 0, -1}}},
        {"", {.angle = 3.14155F}, {.angle = -3.14155F}},
        {"angle", {.flag = false}, {.angle = 3e-4F}},
        {"", {.flag = false}, {.number = 9e-5F}},
        {"number", {.flag = false}, {.number = 11e-5F}},
        {"", {.flag = false}, {.wide = 9e-5}},
        {"wide", {.wide = 1e9}, {.wide = 1e9 + 2e-4}},
        {"list", {.flag = false}, {.list = {0, 0, 1}}},
        {"", {.flag = false}, {.loose = 1.9F}},
        {"loose", {.flag = false}, {.loose = 2.1F}},
        {"exact", {.flag = false}, {.exact = 1e-30F}},
        {"", {.flag = false}, {.ignored = NAN}},
        {"", {.flag = false}, {.rounded = 0.5F}},
        {"rounded", {.flag = false}, {.rounded = 0.6F}},
        {"count", {.count = INT64_MAX}, {.count = INT64_MAX - 1}},
        {"target", {.target = 7}, {.target = 8}},
        {"name", {.name = "abc"}, {.name = "abd"}},
        {"", {.name = "ab\0c"}, {.name = "ab\0d"}},
        {"flag", {.flag = false}, {.flag = true}},
        {"number", {.flag = false}, {.number = NAN}},
        {"number", {.number = NAN}, {.number = 0}},
        {"position", {.position = {NAN, 0, 0}}, {.position = {NAN, 1, 0}}},
        {"", {.number = NAN}, {.number = -NAN}},
        {"number", {.number = INFINITY}, {.number = -INFINITY}},
        {"rotation", {.rotation.w = 1}, {.rotation.w = NAN}},
        {"", {.undescribed = {1}}, {.undescribed = {2, 3}}},
    };
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        rig_renew(state);
        rig_client *client = start_with(state, cases[i].predicted);
        const char *field = corrected_field(client, cases[i].actual);
        if (strcmp(field, cases[i].field) != 0)
            fail_msg("case %u corrected \"%s\"", i, field);
    }
}

static void undescribed_bytes_never_cause_a_rerun(void **state)
{
    rig_client *client = start_with(state, (sample){.undescribed = {1}});
    corrected_field(client, (sample){.undescribed = {2, 3}});
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void an_uncompared_field_still_takes_the_rooms_value(void **state)
{
    rig_client *client = start_with(state, (sample){.flag = false});
    assert_string_equal(corrected_field(client, (sample){.ignored = 5}), "");
    assert_near(((const sample *)pred_client_simulated(client->handle, 1, 0))->ignored, 5, 0);
}

static void a_correction_gives_the_element_both_values_and_the_tolerance(void **state)
{
    rig_client *client = start_with(state, (sample){.list = {1, 2, 3}});
    corrected_field(client, (sample){.list = {1, 2, 4}});
    const pred_correction *correction = only_correction(client);
    assert_int_equal(correction->element, 2);
    assert_near(correction->predicted.numbers[0], 3, 0);
    assert_near(correction->actual.numbers[0], 4, 0);
    assert_near(correction->tolerance, 0.0001F, 0);
}

static void the_velocity_tolerance_follows_the_tick_or_the_setting(void **state)
{
    ((test_rig *)*state)->game.tick_rate_hz = 30;
    rig_client *client = start_with(state, (sample){.flag = false});
    assert_string_equal(corrected_field(client, (sample){.velocity.x = 1.4F}), "");
    assert_string_equal(corrected_field(client, (sample){.velocity.x = 3}), "velocity");

    rig_renew(state)->clients[0].config.velocity_tolerance_mps = 0.1F;
    client = start_with(state, (sample){.flag = false});
    assert_string_equal(corrected_field(client, (sample){.velocity.x = 0.2F}), "velocity");
}

static void a_controlled_entity_can_set_its_own_position_tolerance(void **state)
{
    rig_client *client = start_with(state, (sample){.flag = false});
    pred_tuning tuning = client->config.tuning;
    tuning.position_tolerance_m = 1;
    assert_ok(pred_client_tune(client->handle, 1, &tuning));
    assert_string_equal(corrected_field(client, (sample){.position.x = 0.9F}), "");
    tuning.position_tolerance_m = 0.001F;
    assert_ok(pred_client_tune(client->handle, 1, &tuning));
    assert_string_equal(corrected_field(client, (sample){.position.x = 0.902F}), "position");
}

static void tuning_leaves_a_position_its_own_tolerance(void **state)
{
    const struct {
        pred_field position;
        float error_m;
        uint32_t mispredictions;
    } cases[] = {
        {PRED_FIELD(toy_body, position, PRED_POSITION, .flags = PRED_FIELD_EXACT), 0.01F, 1},
        {PRED_FIELD(toy_body, position, PRED_POSITION, .tolerance = 0.001F), 0.01F, 1},
        {PRED_FIELD(toy_body, position, PRED_POSITION, .tolerance = 1), 0.5F, 0},
    };
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        test_rig *rig = rig_renew(state);
        pred_trait described[TOY_TRAITS];
        memcpy(described, rig->game.traits, sizeof described);
        described[TOY_BODY].layout = (pred_layout){"body", &cases[i].position, 1, sizeof(toy_body)};
        rig->game.traits = described;
        rig_client *client = rig_settle(rig);
        pred_tuning tuning = client->config.tuning;
        tuning.position_tolerance_m = 0.04F;
        assert_ok(pred_client_tune(client->handle, 1, &tuning));
        toy_nudge(rig->room, 1, cases[i].error_m);
        rig_run(rig, SECOND);
        assert_int_equal(rig_stats(client).mispredictions, cases[i].mispredictions);
    }
}

int test_tolerances(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(each_kind_of_field_has_its_tolerance),
        RIG_ORDERED(undescribed_bytes_never_cause_a_rerun),
        RIG_ORDERED(an_uncompared_field_still_takes_the_rooms_value),
        RIG_ORDERED(a_correction_gives_the_element_both_values_and_the_tolerance),
        RIG_ORDERED(the_velocity_tolerance_follows_the_tick_or_the_setting),
        RIG_ORDERED(a_controlled_entity_can_set_its_own_position_tolerance),
        RIG_ORDERED(tuning_leaves_a_position_its_own_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
