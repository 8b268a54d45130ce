/* Tables against a naive model: an array by id, where 0 is no row. */
#include "unit/world/world_test.h"

#include "base/maths.h"
#include "world/diff.h"

enum { IDS = 48, CAPACITY = 32, TABLES = 3 };

typedef struct modelled {
    pd_table table;
    uint32_t model[IDS];
    pred_entity ids[CAPACITY];
    uint32_t rows[CAPACITY];
} modelled;

static uint32_t model_count(const uint32_t *model)
{
    uint32_t count = 0;
    for (pred_entity id = 0; id < IDS; id++)
        count += model[id] != 0;
    return count;
}

static void assert_matches(modelled *it, uint64_t *seed)
{
    assert_int_equal(it->table.count, model_count(it->model));
    for (uint32_t row = 0; row < it->table.count; row++) {
        assert_true(row == 0 || it->ids[row - 1] < it->ids[row]);
        assert_int_equal(it->rows[row], it->model[it->ids[row]]);
        pred_entity id = test_random(seed) % IDS;
        const uint32_t *found = pd_table_get(&it->table, id);
        assert_int_equal(found ? *found : 0, it->model[id]);
    }
}

/* Takes a batch of ids in, or out, or keeps only those. */
static void change_by_batch(modelled *it, uint64_t *seed)
{
    enum { UNITE, SUBTRACT, INTERSECT, WAYS };
    uint32_t way = test_random(seed) % WAYS;
    pred_entity ids[IDS];
    pred_entity spare[IDS];
    pd_table batch = {ids, (uint8_t *)ids, .capacity = IDS};
    uint32_t next[IDS];
    for (pred_entity id = 0; id < IDS; id++) {
        bool rare = test_random(seed) % 8 == 0;
        if (rare != (way == INTERSECT))
            pd_table_append(&batch, id);
        next[id] = !rare ? it->model[id] : way == UNITE ? PD_MAX(it->model[id], 1U) : 0;
    }
    bool fits = model_count(next) <= CAPACITY;
    if (way == UNITE)
        assert_int_equal(pd_table_unite(&it->table, &batch,
                                        &(pd_table){spare, (uint8_t *)spare, .capacity = IDS}),
                         fits);
    else if (way == SUBTRACT)
        pd_table_subtract(&it->table, &batch);
    else
        pd_table_intersect(&it->table, &batch);
    for (uint32_t i = 0; way == UNITE && fits && i < batch.count; i++) {
        uint32_t *row = pd_table_put(&it->table, ids[i]);
        assert_int_equal(*row, it->model[ids[i]]);
        *row = next[ids[i]];
    }
    if (fits)
        memcpy(it->model, next, sizeof next);
}

static void change_at_random(modelled *it, modelled *other, pd_stamper *stamps, uint64_t *seed)
{
    pred_entity id = test_random(seed) % IDS;
    uint32_t choice = test_random(seed) % 16;
    if (choice < 4) {
        uint32_t *row = pd_table_put(&it->table, id);
        assert_int_equal(row != NULL, it->model[id] || model_count(it->model) < CAPACITY);
        if (row)
            *row = it->model[id] = 1 + choice % 2;
    } else if (choice < 11) {
        assert_int_equal(pd_table_drop(&it->table, id), it->model[id] != 0);
        it->model[id] = 0;
    } else if (choice < 13) {
        pd_table_copy(&it->table, &other->table, stamps);
        memcpy(it->model, other->model, sizeof it->model);
    } else if (choice < 14) {
        pd_table_inherit(&it->table, &other->table, stamps);
    } else {
        change_by_batch(it, seed);
    }
}

static void assert_runs_match(const modelled *a, const modelled *b)
{
    uint32_t seen[2] = {0, 0};
    bool same_ids = true;
    for (pd_run run = {0}; pd_run_next(&a->table, &b->table, &run);) {
        same_ids &= run.side == PD_IN_BOTH;
        for (uint32_t i = 0; i < run.count; i++) {
            pred_entity id = run.side == PD_ONLY_B ? b->ids[run.b + i] : a->ids[run.a + i];
            assert_int_equal(a->model[id] != 0, run.side != PD_ONLY_B);
            assert_int_equal(b->model[id] != 0, run.side != PD_ONLY_A);
            seen[0] += a->model[id] != 0;
            seen[1] += b->model[id] != 0;
        }
        for (uint32_t i = 0; run.side == PD_IN_BOTH && i < run.count; i++) {
            uint32_t next = i;
            while (next < run.count && a->rows[run.a + next] == b->rows[run.b + next])
                next++;
            assert_int_equal(pd_run_differs(&a->table, &b->table, &run, i), next);
        }
    }
    uint32_t differing = 0;
    for (pred_entity id = 0; id < IDS; id++)
        differing += a->model[id] != b->model[id];
    PD_EACH_DIFF (diff, &a->table, &b->table, PD_ANY_DIFFERENCE) {
        assert_int_equal(diff.a ? *(uint32_t *)diff.a : 0, a->model[diff.entity]);
        assert_int_equal(diff.b ? *(uint32_t *)diff.b : 0, b->model[diff.entity]);
        differing--;
    }
    assert_int_equal(differing, 0);
    assert_true(seen[0] == a->table.count && seen[1] == b->table.count);
    assert_int_equal(pd_table_same_ids(&a->table, &b->table), same_ids);
}

static void tables_and_their_stamps_agree_with_a_naive_model(void **state)
{
    (void)state;
    static modelled tables[TABLES];
    for (modelled *it = tables; it < tables + TABLES; it++)
        it->table = (pd_table){it->ids, (uint8_t *)it->rows, .capacity = CAPACITY, .size = 4};
    uint64_t seed = 1;
    pd_stamper stamps = {0};
    for (int round = 0; round < 30000; round++) {
        uint32_t first = test_random(&seed) % TABLES;
        modelled *it = &tables[first];
        modelled *other = &tables[(first + 1 + test_random(&seed) % (TABLES - 1)) % TABLES];
        change_at_random(it, other, &stamps, &seed);
        assert_matches(it, &seed);
        assert_runs_match(it, other);
        if (pd_table_unchanged(&it->table, other->table.stamps))
            assert_memory_equal(it->model, other->model, sizeof it->model);
    }
}

int test_tables(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_and_their_stamps_agree_with_a_naive_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
