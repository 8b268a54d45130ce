/* The store of the room's states against a naive model, on messages made at random. */
#include "support/toy.h"

#include "client/ledger/apply.h"

enum { IDS = 9, CAPACITY = 6, TRAITS = 2 };

static const uint32_t traits[TRAITS] = {TOY_HEALTH, TOY_SECRET};

/* By entity. A value of 0 is no trait. */
typedef struct picture {
    bool exists[IDS], fresh[IDS];
    pred_player owners[IDS];
    float values[TRAITS][IDS];
} picture;

typedef struct draft {
    pred_state message;
    pred_role roles[IDS];
    pred_removal removals[2];
    pred_column columns[TRAITS];
    pred_entity entities[TRAITS][IDS];
    float values[TRAITS][IDS];
} draft;

/* Whether a message names an entity: at random, or as the fast paths like it, just as before. */
static bool is_named(uint32_t style, bool before, uint64_t *seed)
{
    return style < 2 ? before : test_random(seed) % (2 * style) == 0;
}

static void draw_content(draft *made, const picture *known, bool steady, uint64_t *seed)
{
    pred_state *message = &made->message;
    message->roles = made->roles;
    message->columns = made->columns;
    message->removals = made->removals;
    bool backward = !steady && test_random(seed) % 4 == 0;
    uint32_t style = steady ? 0 : test_random(seed) % 5;
    for (uint32_t i = 1; i < IDS; i++) {
        uint32_t id = backward ? IDS - i : i;
        pred_player owner = style ? test_random(seed) % 2 : known->owners[id];
        if (is_named(style, known->exists[id], seed))
            made->roles[message->role_count++] = (pred_role){id, owner, 0};
    }
    for (uint32_t t = 0; t < TRAITS; t++) {
        style = steady ? 0 : test_random(seed) % 6;
        uint32_t count = 0;
        for (uint32_t i = 1; i < IDS; i++) {
            uint32_t id = backward ? IDS - i : i;
            if (!is_named(style, known->values[t][id] != 0, seed))
                continue;
            made->entities[t][count] = id;
            made->values[t][count++] = (float)(1 + test_random(seed) % 2);
        }
        if (style < 5)
            made->columns[message->column_count++] =
                (pred_column){made->entities[t], made->values[t], count, traits[t], sizeof(float)};
    }
    while (!steady && message->removal_count < 2 && test_random(seed) % 3 == 0) {
        uint32_t t = test_random(seed) % (TRAITS + 2);
        made->removals[message->removal_count++] =
            (pred_removal){test_random(seed) % IDS, t < TRAITS ? traits[t] : PRED_WHOLE_ENTITY};
    }
}

static void forget(picture *known, pred_entity id, uint32_t trait)
{
    for (uint32_t t = 0; t < TRAITS; t++)
        if (trait == traits[t] || trait == PRED_WHOLE_ENTITY)
            known->values[t][id] = 0;
    if (trait == PRED_WHOLE_ENTITY) {
        known->exists[id] = known->fresh[id] = false;
        known->owners[id] = 0;
    }
}

/* False if the result has too many entities. */
static bool apply(picture *known, const pred_state *message, bool completes)
{
    for (uint32_t i = 0; i < message->removal_count; i++)
        forget(known, message->removals[i].entity, message->removals[i].trait);
    if (message->omitted == PRED_OMITTED_GONE)
        memset(known->values, 0, sizeof known->values);
    for (const pred_role *it = message->roles; it < message->roles + message->role_count; it++) {
        known->exists[it->entity] = known->fresh[it->entity] = true;
        known->owners[it->entity] = it->owner;
    }
    for (uint32_t i = 0; i < message->column_count; i++) {
        const pred_column *column = &message->columns[i];
        for (uint32_t row = 0; row < column->count; row++) {
            pred_entity id = column->entities[row];
            known->exists[id] = known->fresh[id] = true;
            known->values[column->trait != traits[0]][id] = ((const float *)column->data)[row];
        }
    }
    uint32_t count = 0;
    for (pred_entity id = 0; id < IDS; id++) {
        if (message->omitted == PRED_OMITTED_GONE && !known->fresh[id])
            forget(known, id, PRED_WHOLE_ENTITY);
        known->fresh[id] |= message->omitted == PRED_OMITTED_UNCHANGED && completes;
        count += known->exists[id];
    }
    return count <= CAPACITY;
}

static void assert_shows(pd_states *states, uint64_t number, pd_easel *easel, const picture *known)
{
    const pd_picture kept = pd_states_picture(states, pd_states_at(states, number), easel);
    bool thinned = kept.state->thinned;
    assert_false(thinned && number == states->newest);
    for (pred_entity id = 0; id < IDS; id++) {
        const pd_role *role = pd_world_role(kept.world, id);
        assert_int_equal(role != NULL, known->exists[id]);
        assert_int_equal(role ? role->owner : 0, known->owners[id]);
        assert_int_equal(pd_states_get(states, number, id, PRED_WHOLE_ENTITY) != NULL,
                         role != NULL);
        if (role && (number == states->newest || thinned))
            assert_int_equal(pd_picture_is_fresh(&kept, id), known->fresh[id] && !thinned);
        for (uint32_t t = 0; t < TRAITS; t++) {
            const float *value = pd_world_get(kept.world, id, traits[t]);
            assert_int_equal(value != NULL, known->values[t][id] != 0);
            assert_true(!value || thinned || *value == known->values[t][id]);
            const float *again = pd_states_get(states, number, id, traits[t]);
            assert_near(again ? *again : 0, value ? *value : 0, 0);
        }
    }
}

/* How many states were kept on average, and the share that was thinned. */
typedef struct keeping {
    double kept, thinned;
} keeping;

/* `delay` is how many ticks back states are drawn. */
static keeping compare_with_model(uint32_t copies, double delay)
{
    enum { KEPT = 8, TICKS = 15000 };
    pred_game game = toy_game();
    game.max_entities = CAPACITY;
    static pd_schema schema;
    assert_ok(pd_schema_init(&schema, &game, NULL));
    pd_store store = {.schema = &schema};
    pd_arena arena = {0};
    pd_states states;
    pd_easel easel;
    pd_ranked order[CAPACITY];
    for (int pass = 0; pass < 2; pass++) {
        if (pass)
            assert_ok(pd_arena_open(&arena, &(pred_allocator){0}, NULL));
        pd_states_lay_out(&states, &arena, &store, &(pd_states_plan){KEPT, KEPT, UINT32_MAX, 1, 9},
                          order);
        /* Smaller rings in the same memory. */
        for (uint32_t t = 0; pass && t < TRAITS; t++)
            states.trails[traits[t]].capacity = CAPACITY * (copies + 1);
        states.scarce = copies < KEPT;
        easel = pd_easel_make(&arena, &store, states.world.traits);
    }

    picture past[KEPT];
    keeping mean = {0};
    picture known = {0};
    uint64_t seed = 1;
    for (pred_tick tick = 1; tick < TICKS; tick++) {
        uint32_t omitted = test_random(&seed) % 3;
        /* Long stretches change only values, which the trails keep as blocks. */
        bool steady = tick % 97 > 50 && test_random(&seed) % 12;
        uint32_t parts = steady || omitted == PRED_OMITTED_GONE ? 1 : 1 + test_random(&seed) % 3;
        uint32_t taken = 0;
        for (uint32_t part = parts; part-- > 0;) {
            draft made = {.message = {tick, .omitted = omitted, .part = part, .part_count = parts}};
            draw_content(&made, &known, steady, &seed);
            picture next = known;
            if (!taken)
                memset(next.fresh, 0, sizeof next.fresh);
            bool fits = apply(&next, &made.message, taken + 1 == parts);
            pred_drop why = PRED_DROP_COUNT;
            const pd_placing placing = {tick, (double)tick, (double)tick - delay};
            assert_int_equal(pd_states_take(&states, &made.message, &placing, &why), fits);
            assert_int_equal(why, fits ? PRED_DROP_COUNT : PRED_DROP_OVERSIZED);
            known = fits ? next : known;
            taken += fits;
            past[states.newest % KEPT] = known;
            for (uint64_t number = states.oldest; number <= states.newest; number++)
                assert_shows(&states, number, &easel, &past[number % KEPT]);
        }
        mean.kept += (double)(states.newest + 1 - states.oldest) / TICKS;
        mean.thinned += (double)(states.last_thinned + 1 == states.newest) / TICKS;
    }
    pd_arena_close(&arena);
    return mean;
}

static void every_kept_state_agrees_with_a_naive_model(void **state)
{
    (void)state;
    assert_near(compare_with_model(8, 5).kept, 8, 0.1);
}

static void old_states_give_way_when_the_trails_are_full(void **state)
{
    (void)state;
    const keeping mean = compare_with_model(1, 0);
    assert_true(mean.kept > 2 && mean.kept < 7 && mean.thinned < 0.01);
}

static void trails_are_thinned_to_keep_states_that_are_still_to_be_drawn(void **state)
{
    (void)state;
    const keeping mean = compare_with_model(2, 6);
    assert_true(mean.thinned > 0.05);
    assert_true(mean.kept > compare_with_model(2, 0).kept + 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kept_state_agrees_with_a_naive_model),
        cmocka_unit_test(old_states_give_way_when_the_trails_are_full),
        cmocka_unit_test(trails_are_thinned_to_keep_states_that_are_still_to_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
