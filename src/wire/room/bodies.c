#include "wire/room/bodies.h"

enum {
    MOST_WAYS = 16, /* Round trips from 0 to 250 ms at 60 Hz. */
    /* Beside one player's send, the pool holds two worlds of bodies at their longest, which is many
     * of the usual length, up to this many bytes. */
    SHARED_WORLDS = 2,
    MOST_SHARED_BYTES = 1 << 24,
    FILLINGS = 1 << 16 /* That a key tells apart. */
};

size_t pd_world_limit(const pd_format *format)
{
    return (size_t)format->schema.game.max_entities * (PD_RUN_HEAD_BYTES + PD_IDENTITY_BYTES) +
           format->world_lanes * PD_LANE_BYTES;
}

void pd_bodies_lay_out(pd_bodies *bodies, pd_snapshots *snapshots, uint32_t max_players,
                       uint32_t send_bytes, pd_arena *arena)
{
    const pd_format *format = snapshots->format;
    uint32_t entities = format->schema.game.max_entities;
    /* Choosing may code two sends' worth, and two entries more of each rank. A body is padded. */
    *bodies = (pd_bodies){
        .snapshots = snapshots,
        .player_bytes = 2 * (send_bytes + (PD_RANKS + 1) * pd_entry_limit(format)) + entities,
        .ways =
            max_players > 1 ? PD_MIN(2 * pd_power_of_two(max_players), (uint32_t)MOST_WAYS) : 0};
    size_t shared = bodies->ways ? SHARED_WORLDS * pd_world_limit(format) : 0;
    bodies->pool_size = bodies->player_bytes + (uint32_t)PD_MIN(shared, MOST_SHARED_BYTES);
    bodies->pool = PD_TAKE(arena, bodies->pool_size + PD_BITS_SLACK, uint8_t);
    bodies->shared = PD_TAKE(arena, (size_t)bodies->ways * entities, pd_shared_body);
    pd_model_start(&bodies->model);
}

void pd_bodies_clear(pd_bodies *bodies)
{
    bodies->pool_used = 0;
    if (++bodies->filling < FILLINGS)
        return;
    bodies->filling = 0;
    for (size_t way = 0; way < bodies->ways; way++)
        memset(bodies->shared + way * bodies->snapshots->slots.capacity, 0,
               bodies->snapshots->slots.issued * sizeof *bodies->shared);
}

void pd_bodies_make_room(pd_bodies *bodies)
{
    if (bodies->pool_size - bodies->pool_used < bodies->player_bytes)
        pd_bodies_clear(bodies);
}

/* Writes an entry's lanes, or with no `bits` tallies them. */
PD_COPIED void pass_traits(const pd_bodies *bodies, uint32_t slot, pd_aspect aspect,
                           const pd_entry_style *style, pd_bits *bits, pd_tally *tally)
{
    pd_snapshots *snapshots = bodies->snapshots;
    const pd_format *format = snapshots->format;
    const pd_identity *identity = &pd_snapshots_slot(snapshots, slot)->identities[aspect];
    const uint32_t *lanes = pd_history_newest(&snapshots->history, pd_item(slot, aspect));
    const pd_horizon horizon = pd_horizon_of(&bodies->model, style->age, style->gap);
    pd_forecast baselines = {.horizon = &horizon};
    bool found = pd_history_baselines(&snapshots->history, pd_item(slot, aspect), snapshots->tick,
                                      *style, &baselines);
    PD_ASSERT(found);
    (void)found;
    const pd_structs structs = pd_entry_structs(format, identity, *style);
    if (bits)
        pd_lanes_write(bits, &structs, lanes, &baselines);
    else
        pd_lanes_tally(tally, &structs, lanes, &baselines);
}

bool pd_bodies_code(pd_bodies *bodies, uint32_t slot, pd_aspect aspect, const pd_entry_style *style,
                    pd_entry_body *body)
{
    const pd_snapshots *snapshots = bodies->snapshots;
    uint32_t left = bodies->pool_size - bodies->pool_used;
    if (left < pd_entry_limit(snapshots->format))
        return false;
    pd_bits bits = pd_bits_writer(bodies->pool + bodies->pool_used, left);
    if (style->kind == PD_ENTRY_FRESH)
        pd_identity_write(&bits, snapshots->format,
                          pd_snapshots_slot(snapshots, slot)->identities[aspect]);
    pass_traits(bodies, slot, aspect, style, &bits, NULL);
    PD_ASSERT(!bits.failed);
    *body = (pd_entry_body){bodies->pool_used, (uint32_t)bits.at};
    bodies->pool_used += pd_bits_finish(&bits);
    if (pd_bodies_are_shared(bodies, aspect))
        *pd_bodies_place(bodies, slot, style) =
            (pd_shared_body){pd_bodies_key(bodies, style), *body};
    return true;
}

void pd_bodies_prefetch(const pd_bodies *bodies, uint32_t slot, const pd_entry_style *style)
{
    const pd_snapshots *snapshots = bodies->snapshots;
    pd_prefetch(&pd_snapshots_slot(snapshots, slot)->identities[PD_SHARED]);
    pd_prefetch(pd_history_newest(&snapshots->history, pd_item(slot, PD_SHARED)) - PD_GIVEN);
    pd_history_prefetch(&snapshots->history, pd_item(slot, PD_SHARED), snapshots->tick, style->age);
    pd_history_prefetch(&snapshots->history, pd_item(slot, PD_SHARED), snapshots->tick,
                        (uint32_t)style->age + style->gap);
}

void pd_bodies_tally(const pd_bodies *bodies, uint32_t slot, const pd_entry_style *style,
                     pd_tally *tally)
{
    pass_traits(bodies, slot, PD_SHARED, style, NULL, tally);
}
