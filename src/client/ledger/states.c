#include "client/ledger/states.h"

enum {
    /* The trails of a small world hold every kept state whole. Those of a larger one stop at this
     * many bytes, since most of it rests. */
    TRAIL_BUDGET = 3 << 19,
    /* A rewind reaches about three times as far back as anything is drawn. */
    REWINDING_TRAIL_BUDGET = 3 * TRAIL_BUDGET,
    /* Entities come and go far less often than they move. */
    ROSTER_COPIES = 8,
    /* One that goes changes the roster, and so does the one that comes in its place. */
    CHANGES_PER_LEAVER = 2
};

static uint32_t copies_worth_keeping(const pd_schema *schema, const pd_states_plan *plan)
{
    size_t copy = 1;
    PD_EACH_BIT (trait, schema->all & ~schema->local)
        copy += (size_t)schema->traits[trait].capacity *
                (schema->traits[trait].size + PD_TRAIL_OVERHEAD);
    size_t budget = schema->rewinds ? REWINDING_TRAIL_BUDGET : TRAIL_BUDGET;
    return (uint32_t)PD_MIN(PD_MAX(budget / copy, plan->fewest_copies), plan->capacity);
}

/* For a whole world that comes, and for those that then take the place of others. */
static pd_trail_plan plan_roster_trail(const pd_states *states, const pd_schema *schema)
{
    const pd_states_plan *plan = &states->plan;
    uint32_t entities = schema->game.max_entities;
    uint64_t most = (uint64_t)entities * PD_MAX(plan->fewest_copies, (uint32_t)ROSTER_COPIES);
    uint64_t slots = entities + PD_MIN((uint64_t)CHANGES_PER_LEAVER * plan->leavers, most);
    return (pd_trail_plan){entities, sizeof(pd_role), (uint32_t)slots, plan->leavers, states->mask};
}

static pd_trail_plan plan_trait_trail(const pd_states *states, const pd_schema *schema,
                                      uint32_t trait, uint32_t copies)
{
    const pd_shape *shape = &schema->traits[trait];
    uint32_t rows =
        schema->local & pd_bit(trait) ? 0 : PD_MIN(schema->game.max_entities, shape->capacity);
    /* A run of blocks also keeps the newest rows in the ring. */
    uint32_t slots = (states->scarce ? pd_with_turnover(rows) : rows) * (copies + 1);
    return (pd_trail_plan){rows, shape->size, slots, states->plan.leavers, states->mask};
}

void pd_states_lay_out(pd_states *states, pd_arena *arena, pd_store *store,
                       const pd_states_plan *plan, pd_ranked *order)
{
    const pd_schema *schema = store->schema;
    uint32_t entities = schema->game.max_entities;
    uint32_t trait_count = schema->game.trait_count;
    uint64_t sent = schema->all & ~schema->local;
    *states = (pd_states){.plan = *plan, .oldest = 1};
    states->world = pd_world_make(arena, store, sent, entities);
    states->mask = pd_power_of_two(plan->capacity + PD_LONGEST_TURN + 1) - 1;
    states->ring = PD_TAKE(arena, states->mask + 1, pd_state);
    states->trails = PD_TAKE(arena, trait_count + 1, pd_trail);
    uint32_t copies = copies_worth_keeping(schema, plan);
    states->scarce = copies < plan->capacity;
    for (uint32_t trait = 0; trait <= trait_count; trait++) {
        const pd_trail_plan wanted = trait < trait_count
                                         ? plan_trait_trail(states, schema, trait, copies)
                                         : plan_roster_trail(states, schema);
        const pd_trail trail = pd_trail_make(arena, &wanted);
        if (states->trails)
            states->trails[trait] = trail;
    }
    states->namings = pd_map_make(arena, entities, sizeof(pd_naming));
    states->aliases = pd_table_make(arena, plan->aliases, sizeof(pred_entity));
    states->arrived = pd_table_make(arena, entities, 0);
    states->departed = pd_table_make(arena, entities, 0);
    states->incoming = pd_incoming_make(arena, store, order);
    /* A message is sorted before any of it is written, so the same scratch serves both. */
    _Static_assert(sizeof(pd_rewrite) <= sizeof *order, "a rewrite fits in a place in the order");
    states->rewrites = pd_table_make(arena, entities, 0);
    states->rewrites.rows = (uint8_t *)order;
    states->rewrites.size = sizeof(pd_rewrite);
}

pd_easel pd_easel_make(pd_arena *arena, pd_store *store, uint64_t traits)
{
    return (pd_easel){.world =
                          pd_world_make(arena, store, traits, store->schema->game.max_entities)};
}

pd_easel pd_easel_borrow(const pd_states *states, uint64_t traits)
{
    pd_easel easel = {.world = states->incoming.sorted};
    easel.world.traits = traits;
    return easel;
}

void pd_states_drop_alias(pd_states *states, pred_entity spawned)
{
    pd_table *aliases = &states->aliases;
    for (uint32_t row = aliases->count; row-- > 0;)
        if (*(const pred_entity *)pd_table_row(aliases, row) == spawned)
            pd_table_drop(aliases, aliases->ids[row]);
}

const void *pd_states_get(pd_states *states, uint64_t number, pred_entity entity, uint32_t trait)
{
    PD_ASSERT(number >= states->oldest && number <= states->newest);
    const void *row = pd_table_get(pd_world_table(&states->world, trait), entity);
    pd_trail *trail = pd_states_trail(states, trait);
    return pd_trail_undo(trail, row, pd_trail_latest(trail, entity), number);
}

static const void *get_from_states(const pd_source *source, pred_entity entity, uint32_t trait)
{
    return pd_states_get(source->keeper, source->moment, entity, trait);
}

pd_source pd_states_source(pd_states *states, uint64_t number)
{
    return (pd_source){get_from_states, states, number, states->world.store->schema,
                       states->world.traits};
}

static void rebuild_table(pd_states *states, pd_easel *easel, uint32_t trait)
{
    pd_table *now = pd_world_table(&states->world, trait);
    pd_table *then = pd_world_table(&easel->world, trait);
    pd_trail_rebuild(pd_states_trail(states, trait), now, easel->number, then);
    pd_table_inherit(then, now, &states->world.store->stamper);
}

pd_world *pd_states_rebuild(pd_states *states, uint64_t number, pd_easel *easel)
{
    PD_ASSERT(number >= states->oldest && number <= states->newest);
    if (easel->number != number || easel->offered != states->incoming.offered) {
        easel->number = number;
        easel->offered = states->incoming.offered;
        rebuild_table(states, easel, PRED_WHOLE_ENTITY);
        PD_EACH_BIT (trait, easel->world.traits)
            rebuild_table(states, easel, trait);
    }
    return &easel->world;
}

uint64_t pd_namings_before(const pd_map *namings, pred_entity entity, uint64_t number)
{
    const pd_naming *naming = pd_map_get(namings, entity);
    if (!naming || number >= naming->newest + PD_LONGEST_TURN ||
        naming->newest >= number + PD_LONGEST_TURN)
        return 0;
    return number > naming->newest ? naming->states << (number - naming->newest)
                                   : naming->states >> (naming->newest - number);
}
