/* The selective re-run and the memo save work and change nothing else. Each seed plays one crowd
 * twice, with and without the shortcut, and compares the clients after every frame.
 *
 * CROWD_SEEDS and CROWD_FIRST_SEED in the environment choose other seeds. */
#include "scenario/drawing/crowd.h"
#include "scenario/drawing/drawing.h"

enum { QUICK_SEEDS = 24, FRAMES = 150 };

/* What the clients did over all seeds: the first with the shortcut, the second without. */
typedef struct work_done {
    uint64_t entity_ticks[2], memo_hits[2];
    uint64_t effects;
} work_done;

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

/* Compares an entity as it is drawn, in the present and in every record. */
static bool same_entity(rig_client *const clients[2], pred_entity entity)
{
    const pred_game *game = &clients[0]->side.rig->game;
    pred_client *a = clients[0]->handle;
    pred_client *b = clients[1]->handle;
    pred_clock clock = rig_clock(clients[0]);
    for (uint32_t trait = 0; trait < game->trait_count; trait++) {
        size_t size = game->traits[trait].layout.size;
        if (game->traits[trait].kind == PRED_TRAIT_STREAMED)
            continue;
        double drawn[2][4] = {{0}};
        if (pred_client_drawn(a, entity, trait, drawn[0]) !=
                pred_client_drawn(b, entity, trait, drawn[1]) ||
            !same_bytes(drawn[0], drawn[1], size) ||
            !same_bytes(pred_client_simulated(a, entity, trait),
                        pred_client_simulated(b, entity, trait), size))
            return false;
        for (pred_tick tick = clock.judged_tick; tick <= clock.tick; tick++)
            if (!same_bytes(pred_client_recorded(a, tick, entity, trait),
                            pred_client_recorded(b, tick, entity, trait), size))
                return false;
    }
    return true;
}

static bool same_events(rig_client *const clients[2])
{
    bool same = clients[0]->event_count == clients[1]->event_count;
    for (uint32_t i = 0; same && i < clients[0]->event_count; i++) {
        const pred_event *a = &clients[0]->events[i];
        const pred_event *b = &clients[1]->events[i];
        same = a->kind == b->kind && a->tick == b->tick && a->entity == b->entity &&
               a->age_s == b->age_s && a->effect.type == b->effect.type &&
               a->effect.key == b->effect.key;
    }
    return same;
}

/* What differs between the two clients, or null. */
static const char *difference(rig_client *const clients[2])
{
    pred_entity drawn[2][2 * CROWD_MAX_ENTITIES];
    uint32_t counts[2];
    for (size_t i = 0; i < 2; i++)
        counts[i] = pred_client_drawn_rows(clients[i]->handle, PRED_WHOLE_ENTITY, drawn[i], NULL,
                                           PRED_COUNT(drawn[i]));
    if (counts[0] != counts[1] || memcmp(drawn[0], drawn[1], counts[0] * sizeof(pred_entity)) != 0)
        return "the entities";
    for (uint32_t i = 0; i < counts[0]; i++)
        if (!same_entity(clients, drawn[0][i]))
            return "the records";
    return same_events(clients) ? NULL : "the events";
}

static void print_events(const rig_client *client)
{
    print_message("  kind, tick, entity, type and key of the events:");
    for (const pred_event *it = client->events; it < client->events + client->event_count; it++)
        print_message(" (%u %u %u %u %u)", it->kind, (unsigned)it->tick, (unsigned)it->entity,
                      it->effect.type, it->effect.key);
    print_message("\n");
}

static bool plays_alike(uint64_t seed, void (*forgo)(pred_client_config *config), work_done *work)
{
    test_rig *rigs[2] = {crowd_create(seed), crowd_create(seed)};
    forgo(&rigs[1]->clients[0].config);
    rig_client *const clients[2] = {rig_start(rigs[0]), rig_start(rigs[1])};
    const char *differs = NULL;
    while (!differs && clients[0]->frames < FRAMES) {
        for (size_t i = 0; i < 2; i++) {
            clients[i]->event_count = 0;
            rig_frames(clients[i], 1);
        }
        work->effects += rig_count(clients[0], PRED_EVENT_EFFECT_STARTED);
        differs = difference(clients);
    }
    if (differs)
        print_message("seed %u, frame %u: %s differ\n", (unsigned)seed,
                      (unsigned)clients[0]->frames, differs);
    for (size_t i = 0; i < 2; i++) {
        if (differs)
            print_events(clients[i]);
        work->entity_ticks[i] += rig_stats(clients[i]).rerun_entity_ticks;
        work->memo_hits[i] += rig_stats(clients[i]).memo_hits;
        crowd_destroy(rigs[i]);
    }
    return !differs;
}

static work_done play_seeds(void (*forgo)(pred_client_config *config))
{
    work_done work = {.effects = 0};
    uint64_t first = setting("CROWD_FIRST_SEED", 1);
    uint32_t failures = 0;
    for (uint64_t seed = first; seed < first + setting("CROWD_SEEDS", QUICK_SEEDS); seed++)
        failures += !plays_alike(seed, forgo, &work);
    print_message("%.0f entity ticks against %.0f, %.0f memo hits, %.0f effects\n",
                  (double)work.entity_ticks[0], (double)work.entity_ticks[1],
                  (double)work.memo_hits[0], (double)work.effects);
    assert_int_equal(failures, 0);
    assert_true(work.effects > 0);
    return work;
}

static void rerun_whole(pred_client_config *config)
{
    config->flags |= PRED_CLIENT_WHOLE_RERUN;
}

static void keep_no_memos(pred_client_config *config)
{
    config->max_memos = 0;
}

static void a_selective_rerun_is_bit_identical_to_a_whole_one(void **state)
{
    (void)state;
    work_done work = play_seeds(rerun_whole);
    assert_between((double)work.entity_ticks[0] / (double)work.entity_ticks[1], 0.01, 0.85);
}

static void a_memo_never_changes_a_result(void **state)
{
    (void)state;
    work_done work = play_seeds(keep_no_memos);
    assert_true(work.memo_hits[0] > work.entity_ticks[0] / 10);
    assert_int_equal(work.memo_hits[1], 0);
}

int test_shortcuts(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_selective_rerun_is_bit_identical_to_a_whole_one),
        cmocka_unit_test(a_memo_never_changes_a_result),
    };
    return cmocka_run_group_tests_name("shortcuts", tests, NULL, NULL);
}
