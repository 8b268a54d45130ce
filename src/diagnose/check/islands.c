#include "diagnose/check/islands.h"

#include "world/reach.h"

typedef struct islander {
    pred_entity leader; /* A lower id on its island, or 0. */
    pd_box path;
} islander;

pd_table pd_islands_make(pd_arena *arena, uint32_t entities)
{
    /* Those before a tick, and as many again that it spawns. */
    return pd_table_make(arena, 2 * entities, sizeof(islander));
}

pred_entity pd_island_of(pd_table *islands, pred_entity entity)
{
    islander *start = pd_table_get(islands, entity);
    for (const islander *it = start; it->leader; it = pd_table_get(islands, entity))
        start->leader = entity = it->leader;
    return entity;
}

void pd_islands_tie(pd_table *islands, pred_entity entity, pred_entity other)
{
    pd_table_put(islands, entity);
    pd_table_put(islands, other);
    pred_entity a = pd_island_of(islands, entity);
    pred_entity b = pd_island_of(islands, other);
    if (a != b)
        ((islander *)pd_table_get(islands, PD_MAX(a, b)))->leader = PD_MIN(a, b);
}

static void tie_referred(pd_table *islands, pred_entity entity, const pred_layout *layout,
                         const void *row)
{
    pred_entity other;
    for (pd_references walk = {.layout = layout}; pd_references_next(&walk, row, &other);)
        if (pd_table_has(islands, other))
            pd_islands_tie(islands, entity, other);
}

static void tie_references(pd_table *islands, pd_world *world)
{
    const pd_schema *schema = world->store->schema;
    PD_EACH_BIT (trait, schema->referring & world->traits) {
        const pd_table *table = &world->tables[trait];
        for (uint32_t row = 0; row < table->count; row++)
            tie_referred(islands, table->ids[row], schema->traits[trait].layout,
                         pd_table_row(table, row));
    }
}

bool pd_islands_find(pd_table *islands, pd_world *before, pd_world *after, const pd_order *orders,
                     uint32_t order_count)
{
    const pd_schema *schema = before->store->schema;
    const pred_game *game = &schema->game;
    if (!pd_reach_applies(schema) || !pd_all_placed(before) || !pd_all_placed(after))
        return false;
    for (uint32_t row = 0; row < before->roster.count; row++)
        pd_table_put(islands, before->roster.ids[row]);
    islander *rows = pd_table_edit(islands, 0);
    for (uint32_t row = 0; row < islands->count; row++)
        rows[row].path = pd_path_between(before, after, islands->ids[row]);
    tie_references(islands, before);
    tie_references(islands, after);
    for (const pd_order *order = orders; order < orders + order_count; order++) {
        const pred_command *command = &order->command;
        if (pd_acts_anywhere(schema, command))
            return false;
        if (pd_table_has(islands, command->entity))
            tie_referred(islands, command->entity, &game->command_types[command->type].layout,
                         command->payload);
    }
    for (uint32_t a = 0; a < islands->count; a++)
        for (uint32_t b = 0; b < a; b++)
            if (pd_clearance(schema, rows[a].path, rows[b].path) <= 0)
                pd_islands_tie(islands, islands->ids[a], islands->ids[b]);
    return true;
}
