#include "wire/room/snapshots.h"

#include "wire/claims.h"
#include "world/diff.h"

enum {
    /* The history's log. A copy counts both aspects of every entity, and most have only one. So
     * these are 12 sends of a world that all moves, and 64. */
    LOG_BYTES = 4 << 20,
    FEWEST_COPIES = 6,
    MOST_COPIES = 32,
    /* To rewind what came in turns, the log must reach a few seconds back. */
    REWINDING_LOG_FACTOR = 4,
    /* A turn or a change of pace shows in full. Even motion is interpolated, and shows only if it
     * is late. Any other change counts as a millimetre. */
    EVEN_MOTION_DIVISOR = 16,
    MOST_STIR_MM = 10000
};

void pd_snapshots_lay_out(pd_snapshots *snapshots, const pd_format *format,
                          const pred_room_config *config, pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    uint32_t reach = format->schema.rewinds ? REWINDING_LOG_FACTOR : 1;
    *snapshots = (pd_snapshots){.format = format,
                                .relays = config->flags & PRED_ROOM_RELAY_INPUT,
                                .store.schema = &format->schema};
    snapshots->slots = pd_map_make(arena, entities, sizeof(pd_slot));
    snapshots->history = pd_history_make(
        arena,
        &(pd_history_plan){entities * PD_ASPECTS, format->entity_lanes,
                           format->world_lanes * PD_ASPECTS, (size_t)LOG_BYTES * reach,
                           FEWEST_COPIES, MOST_COPIES * reach, .indexed = config->max_players > 1});
    snapshots->changed_ticks = PD_TAKE(arena, (size_t)entities * PD_ASPECTS, pred_tick);
    snapshots->subjects = PD_TAKE(arena, entities, pd_subject);
    snapshots->stirs = PD_TAKE(arena, entities, uint32_t);
    snapshots->grid = pd_grid_make(arena, entities, config->sight_m * PD_SIGHT_HOLDS);
    snapshots->taken = pd_slots_make(arena, entities);
    snapshots->controlled = pd_slots_make(arena, entities);
    snapshots->predictable = pd_slots_make(arena, entities);
    for (pd_aspect aspect = 0; aspect < PD_ASPECTS; aspect++) {
        snapshots->changed[aspect] = pd_slots_make(arena, entities);
        snapshots->renewed[aspect] = pd_slots_make(arena, entities);
    }
    snapshots->copy = pd_world_make(arena, &snapshots->store, format->sent, entities);
    snapshots->stale = pd_slots_make(arena, entities);
    snapshots->order = PD_TAKE(arena, entities, pd_ranked);
    snapshots->lanes = PD_TAKE(arena, format->entity_lanes, uint32_t);
}

/* --- Noting changes --- */

static void stir(pd_snapshots *snapshots, uint32_t slot, float metres)
{
    snapshots->stirs[slot] += (uint32_t)(pd_clamp(metres * 1e3, 0, MOST_STIR_MM) * PD_STIR_MM);
}

static void place_slot(pd_snapshots *snapshots, uint32_t slot, pred_vec3 position)
{
    pd_slot *it = pd_snapshots_slot(snapshots, slot);
    pd_subject *subject = &snapshots->subjects[slot];
    pred_vec3 stride = pd_vec3_sub(position, subject->position);
    stir(snapshots, slot,
         pd_vec3_length(pd_vec3_sub(stride, it->stride)) +
             pd_vec3_length(stride) / EVEN_MOTION_DIVISOR);
    it->stride = stride;
    subject->position = position;
    if (snapshots->grid.places)
        pd_grid_put(&snapshots->grid, slot, position);
}

static void note_new_value(pd_snapshots *snapshots, uint32_t slot, pd_aspect aspect)
{
    snapshots->changed_ticks[pd_item(slot, aspect)] = snapshots->tick;
    pd_slots_put(snapshots->changed[aspect], slot, true);
    if (aspect == PD_SHARED)
        snapshots->stirs[slot] += PD_STIR_MM;
}

/* Takes the first `count` of the snapshots' `lanes` as an item's, from lane `first` on. */
static void revise_lanes(pd_snapshots *snapshots, uint32_t slot, pd_aspect aspect, uint32_t first,
                         uint32_t count)
{
    uint32_t item = pd_item(slot, aspect);
    size_t size = count * sizeof *snapshots->lanes;
    if (pd_same_row(snapshots->lanes, pd_history_newest(&snapshots->history, item) + first, size))
        return;
    pd_copy_row(pd_history_revise(&snapshots->history, item, snapshots->tick) + first,
                snapshots->lanes, size);
    note_new_value(snapshots, slot, aspect);
}

static pd_form best_form(const pd_snapshots *snapshots, uint32_t slot, pd_aspect aspect)
{
    bool predicted = aspect == PD_OWNED || pd_slots_have(snapshots->predictable, slot);
    return predicted ? PD_FORM_PREDICTED : PD_FORM_DRAWN;
}

/* Takes a new value of one trait. False if the whole entity must be packed again. */
static bool revise_trait(pd_snapshots *snapshots, uint32_t slot, uint32_t trait, const void *row)
{
    const pd_format *format = snapshots->format;
    const pd_identity *identities = pd_snapshots_slot(snapshots, slot)->identities;
    uint64_t below = pd_bit(trait) - 1;
    for (pd_aspect aspect = 0; aspect < PD_ASPECTS; aspect++) {
        const pd_identity *identity = &identities[aspect];
        const pd_lanes *plan = &format->traits[identity->form][trait].lanes;
        if (!(identity->traits & pd_bit(trait)))
            continue;
        if (identity->form != best_form(snapshots, slot, aspect) ||
            !pd_lanes_pack(plan, row, snapshots->lanes))
            return false;
        revise_lanes(snapshots, slot, aspect, pd_format_lanes(format, identity->traits & below),
                     plan->count);
    }
    const pd_shape *shape = &format->schema.traits[trait];
    if (shape->position && !(identities[PD_SHARED].traits & format->schema.placed & below))
        place_slot(snapshots, slot, pd_shape_position(shape, row));
    return true;
}

/* --- Whole entities --- */

static uint64_t traits_of(pd_world *world, uint64_t wanted, pred_entity entity)
{
    uint64_t traits = 0;
    PD_EACH_BIT (trait, wanted)
        traits |= pd_table_has(&world->tables[trait], entity) ? pd_bit(trait) : 0;
    return traits;
}

/* All but its form. */
static pd_identity identity_of(const pd_snapshots *snapshots, pd_world *world, uint32_t slot,
                               pd_aspect aspect)
{
    const pd_format *format = snapshots->format;
    pred_entity entity = snapshots->slots.ids[slot];
    const pd_role *role = entity ? pd_world_role(world, entity) : NULL;
    if (!role || (aspect == PD_OWNED && !role->owner))
        return (pd_identity){0};
    uint64_t told = aspect == PD_OWNED ? format->sent : format->sent & ~format->schema.owner_only;
    return (pd_identity){entity, traits_of(world, told, entity), role->owner,
                         .flags = (uint8_t)role->flags};
}

static bool pack_entity(pd_snapshots *snapshots, pd_world *world, const pd_identity *identity)
{
    uint32_t *lanes = snapshots->lanes;
    PD_EACH_BIT (trait, identity->traits) {
        const pd_lanes *plan = &snapshots->format->traits[identity->form][trait].lanes;
        if (!pd_lanes_pack(plan, pd_world_get(world, identity->entity, trait), lanes))
            return false;
        lanes += plan->count;
    }
    return true;
}

/* Gives a stale slot its new identities, and ends the items of those that differ. */
static void identify(pd_snapshots *snapshots, pd_world *world, uint32_t slot)
{
    pd_identity *identities = pd_snapshots_slot(snapshots, slot)->identities;
    for (pd_aspect aspect = 0; aspect < PD_ASPECTS; aspect++) {
        pd_identity identity = identity_of(snapshots, world, slot, aspect);
        identity.form = identities[aspect].form;
        if (pd_identity_equal(&identity, &identities[aspect]) && identity.entity)
            continue;
        identities[aspect] = identity;
        pd_history_end(&snapshots->history, pd_item(slot, aspect));
    }
    const pd_identity *shared = &identities[PD_SHARED];
    pd_slots_put(snapshots->taken, slot, shared->entity != 0);
    pd_slots_put(snapshots->controlled, slot, shared->owner != 0);
    pd_slots_put(snapshots->predictable, slot,
                 pd_role_predicted_by(&(pd_role){shared->owner, shared->flags}, PD_ANOTHER_PLAYER,
                                      snapshots->relays));
}

static void repack(pd_snapshots *snapshots, pd_world *world, uint32_t slot, pd_aspect aspect)
{
    pd_identity *identity = &pd_snapshots_slot(snapshots, slot)->identities[aspect];
    uint32_t item = pd_item(slot, aspect);
    uint32_t count = pd_format_lanes(snapshots->format, identity->traits);
    uint8_t form_before = identity->form;
    /* What cannot be rounded travels exactly, so nothing is ever clamped or lost. */
    identity->form = (uint8_t)best_form(snapshots, slot, aspect);
    while (!pack_entity(snapshots, world, identity))
        identity->form = PD_FORM_EXACT;
    if (snapshots->history.items[item].home && identity->form == form_before) {
        revise_lanes(snapshots, slot, aspect, 0, count);
        return;
    }
    memcpy(pd_history_begin(&snapshots->history, item, count, snapshots->tick), snapshots->lanes,
           count * sizeof *snapshots->lanes);
    note_new_value(snapshots, slot, aspect);
    pd_slots_put(snapshots->renewed[aspect], slot, true);
}

static void refresh_slot(pd_snapshots *snapshots, pd_world *world, uint32_t slot)
{
    pred_entity entity = snapshots->subjects[slot].entity = snapshots->slots.ids[slot];
    if (!entity) {
        pd_slots_put(snapshots->renewed[PD_SHARED], slot, true);
        if (snapshots->grid.places)
            pd_grid_drop(&snapshots->grid, slot);
        return;
    }
    repack(snapshots, world, slot, PD_SHARED);
    if (pd_slots_have(snapshots->controlled, slot))
        repack(snapshots, world, slot, PD_OWNED);
    const pd_body body = pd_world_body(world, entity);
    place_slot(snapshots, slot, body.shape ? body.position : pd_nowhere());
}

/* --- A capture --- */

/* Slots are freed first, as a full room has none to spare. Newcomers with the same traits get slots
 * side by side: they tend to change alike, and so to travel in runs. */
static void assign_slots(pd_snapshots *snapshots, pd_world *world)
{
    pd_table *roster = &world->roster;
    uint32_t newcomers = 0;
    PD_EACH_DIFF (diff, &snapshots->copy.roster, roster, PD_ANY_DIFFERENCE) {
        if (diff.a)
            pd_slots_put(snapshots->stale, pd_map_find(&snapshots->slots, diff.entity), true);
        else
            snapshots->order[newcomers++] = (pd_ranked){
                traits_of(world, snapshots->format->sent & ~snapshots->format->schema.owner_only,
                          diff.entity),
                pd_table_find(roster, diff.entity)};
        if (!diff.b)
            pd_map_drop(&snapshots->slots, diff.entity);
    }
    pd_sort(snapshots->order, newcomers);
    for (uint32_t i = 0; i < newcomers; i++)
        pd_slots_put(snapshots->stale,
                     pd_map_add(&snapshots->slots, roster->ids[snapshots->order[i].index]), true);
    snapshots->words = pd_slot_words(snapshots->slots.issued);
}

static void capture_trait(pd_snapshots *snapshots, pd_world *world, uint32_t trait)
{
    PD_EACH_DIFF (diff, &snapshots->copy.tables[trait], &world->tables[trait], PD_ANY_DIFFERENCE) {
        uint32_t slot = pd_map_find(&snapshots->slots, diff.entity);
        if (slot == PD_NO_SLOT || pd_slots_have(snapshots->stale, slot))
            continue;
        if (!diff.a || !diff.b || !revise_trait(snapshots, slot, trait, diff.b))
            pd_slots_put(snapshots->stale, slot, true);
    }
}

void pd_snapshots_capture(pd_snapshots *snapshots, pred_room *room)
{
    pd_world *world = pd_room_world(room);
    snapshots->previous_tick = snapshots->tick;
    snapshots->tick = pred_room_tick(room);
    for (pd_aspect aspect = 0; aspect < PD_ASPECTS; aspect++) {
        memset(snapshots->changed[aspect], 0, snapshots->words * sizeof(uint64_t));
        memset(snapshots->renewed[aspect], 0, snapshots->words * sizeof(uint64_t));
    }
    assign_slots(snapshots, world);
    PD_EACH_BIT (trait, snapshots->format->sent)
        capture_trait(snapshots, world, trait);
    /* Every item that ends does so before any begins, as a full history has no homes to spare. */
    for (uint32_t word = 0; word < snapshots->words; word++)
        PD_EACH_SLOT (slot, word, snapshots->stale[word])
            identify(snapshots, world, slot);
    for (uint32_t word = 0; word < snapshots->words; word++) {
        PD_EACH_SLOT (slot, word, snapshots->stale[word])
            refresh_slot(snapshots, world, slot);
        snapshots->stale[word] = 0;
    }
    snapshots->copy.store = world->store;
    pd_world_copy(&snapshots->copy, world);
}

uint64_t pd_snapshots_digest(pd_snapshots *snapshots, uint32_t slot, pd_aspect aspect)
{
    pd_slot *it = pd_snapshots_slot(snapshots, slot);
    pred_entity entity = it->identities[aspect].entity;
    if (it->digested[aspect] >= snapshots->changed_ticks[pd_item(slot, aspect)])
        return it->digests[aspect];
    it->digested[aspect] = snapshots->tick;
    it->digests[aspect] = 0;
    PD_EACH_BIT (trait, it->identities[aspect].traits & snapshots->format->schema.predicted)
        it->digests[aspect] += pd_row_digest(snapshots->format, entity, trait,
                                             pd_world_get(&snapshots->copy, entity, trait));
    return it->digests[aspect];
}
