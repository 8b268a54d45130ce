#include "diagnose/check/runs.h"

#include "diagnose/check/islands.h"

bool pd_run_plainly(pd_bench *bench, pd_kept_tick *kept)
{
    pd_bench_begin(bench, kept, &bench->outcome);
    pd_bench_step(bench, &bench->outcome.world, &kept->before);
    return true;
}

bool pd_run_on_second_side(pd_bench *bench, pd_kept_tick *kept)
{
    /* One side's saved bytes may mean nothing to another. */
    if (!bench->config->second_user || bench->config->load)
        return false;
    bench->step.user = bench->config->second_user;
    pd_run_plainly(bench, kept);
    bench->step.user = bench->script.user;
    return true;
}

/* False if every byte is described. Local traits are restored whole, so they are left alone. */
static bool poison_world(pd_world *world, uint8_t poison)
{
    const pd_schema *schema = world->store->schema;
    bool any = false;
    PD_EACH_BIT (trait, world->traits & ~schema->local) {
        pd_table *table = &world->tables[trait];
        for (uint32_t row = 0; !schema->traits[trait].dense && row < table->count; row++) {
            uint8_t value[PRED_MAX_TRAIT_SIZE];
            memset(value, poison, table->size);
            pd_layout_take(schema->traits[trait].layout, pd_table_row(table, row), value);
            memcpy(pd_table_edit(table, row), value, table->size);
            any = true;
        }
    }
    return any;
}

static bool run_poisoned(pd_bench *bench, pd_kept_tick *kept, uint8_t poison)
{
    pd_world_copy(&bench->altered, &kept->before);
    if (!poison_world(&bench->altered, poison))
        return false;
    pd_bench_begin(bench, kept, &bench->outcome);
    poison_world(&bench->outcome.world, poison);
    pd_bench_step(bench, &bench->outcome.world, &bench->altered);
    return true;
}

/* As a float this is about 12: large enough to show, and harmless. */
bool pd_run_with_junk(pd_bench *bench, pd_kept_tick *kept)
{
    return run_poisoned(bench, kept, 0x41);
}

/* Zeros are what a real client starts with, and the only way to clear a flag. */
bool pd_run_with_zeros(pd_bench *bench, pd_kept_tick *kept)
{
    return run_poisoned(bench, kept, 0);
}

static bool has_full_table(const pd_world *world)
{
    bool full = world->roster.count == world->roster.capacity;
    PD_EACH_BIT (trait, world->traits)
        full |= world->tables[trait].count == world->tables[trait].capacity;
    return full;
}

static void run_island(pd_bench *bench, pd_kept_tick *kept, pred_entity island)
{
    const pd_table *roster = &kept->start.roster;
    pd_world *part = &bench->part;
    pd_world_clear(part);
    for (uint32_t row = pd_table_seek(roster, island); row < roster->count; row++)
        if (pd_island_of(&bench->islands, roster->ids[row]) == island)
            pd_world_copy_entity(part, &kept->start, roster->ids[row]);
    pd_bench_step(bench, part, &kept->before);
    for (uint32_t row = 0; row < part->roster.count; row++)
        pd_world_copy_entity(&bench->outcome.world, part, part->roster.ids[row]);
}

bool pd_run_by_islands(pd_bench *bench, pd_kept_tick *kept)
{
    pd_table *islands = &bench->islands;
    if (bench->config->load || !pd_islands_find(islands, &kept->start, &kept->expected.world,
                                                kept->turn.orders, kept->turn.order_count))
        return false;
    pd_bench_begin(bench, kept, &bench->outcome);
    pd_world_clear(&bench->outcome.world);
    for (uint32_t row = 0; row < islands->count; row++)
        if (pd_island_of(islands, islands->ids[row]) == islands->ids[row])
            run_island(bench, kept, islands->ids[row]);
    /* An island has room for spawns that a full world refused. A client then re-runs everything. */
    bool spawned = bench->outcome.spawns || kept->expected.spawns;
    return !(spawned && (has_full_table(&kept->start) || has_full_table(&kept->expected.world)));
}

void pd_run_changed(pd_bench *bench, pd_kept_tick *kept, pd_variation change, bool reuses,
                    pd_outcome *outcome)
{
    pd_probe *probe = &bench->probe;
    pd_probe_clear(probe);
    probe->remembers = reuses;
    if (reuses)
        pd_run_plainly(bench, kept);

    pd_kept_tick *earlier = pd_bench_kept(bench, bench->oldest);
    const pd_probed_world stepped = {&outcome->world, &earlier->start};
    const pd_probed_world outside = {&bench->altered, &earlier->before};
    pd_bench_begin(bench, kept, outcome);
    pd_world_copy(outside.now, &kept->before);
    if (change == PD_VARY_BEYOND_MEMO)
        pd_probe_change_beyond(probe, stepped, outside);
    else if (change == PD_VARY_MEMO_TRAITS)
        pd_probe_change_traits(probe, stepped, outside);
    bench->hands_off = change == PD_VARY_MEMO_ACTIONS;
    pd_bench_step(bench, stepped.now, outside.now);
    bench->hands_off = probe->remembers = false;
}
