#include "wire/room/viewer.h"

#include "base/maths.h"

enum {
    RESERVE_SHARE = 8, /* What is only drawn keeps an eighth of a send, so that it never starves. */
    HEAD_BITS = PD_ENTRY_HEAD_BYTES * 8,
    NO_BASELINES = 1 /* The present send, which no set of baselines holds. */
};

/* A send being written. */
typedef struct part_writer {
    pd_bits bits; /* Of the open part. */
    pd_entry_head head;
    pd_part_header header;
    pd_parcel *parcel;
    pd_dispatch *dispatch;
    const pd_channel *channel;
    size_t header_at;
    uint32_t entries;
    uint32_t part_entries; /* `entries` when the open part began. */
} part_writer;

void pd_viewer_lay_out(pd_viewer *viewer, const pd_format *format, bool ordered, pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    viewer->dispatch_count = ordered ? 1 : PD_DATAGRAM_DEPTH;
    viewer->holdings = PD_TAKE(arena, entities, pd_holding);
    viewer->dispatches = PD_TAKE(arena, viewer->dispatch_count, pd_dispatch);
    for (uint32_t i = 0; i < viewer->dispatch_count; i++) {
        uint16_t *slots = PD_TAKE(arena, entities, uint16_t);
        if (viewer->dispatches)
            viewer->dispatches[i].slots = slots;
    }
}

void pd_parcel_lay_out(pd_parcel *parcel, const pd_format *format, uint32_t message_size,
                       pd_arena *arena)
{
    size_t everything = pd_world_limit(format) + PD_REPORT_BYTES +
                        (size_t)PRED_MAX_PARTS * (PD_PART_HEADER_BYTES + PD_ENTRY_HEAD_BYTES);
    parcel->most_bytes = (uint32_t)PD_MIN(everything, (size_t)PRED_MAX_PARTS * message_size);
    /* Each rank may go one entry past that. */
    parcel->capacity = parcel->most_bytes + (PD_RANKS + 1) * pd_part_limit(format);
    parcel->data = PD_TAKE(arena, parcel->capacity + PD_BITS_SLACK, uint8_t);
    for (uint32_t rank = 0; rank < PD_RANKS; rank++)
        parcel->queues[rank] = PD_TAKE(arena, format->schema.game.max_entities, uint16_t);
}

void pd_viewer_start(pd_viewer *viewer, const pd_format *format)
{
    for (uint32_t slot = 0; slot < format->schema.game.max_entities; slot++)
        viewer->holdings[slot] = (pd_holding){.sends = 1, .sight = PD_SIGHT_NONE};
    for (uint32_t i = 0; i < viewer->dispatch_count; i++)
        viewer->dispatches[i].unconfirmed = 0;
    memset(viewer->turns, 0, sizeof viewer->turns);
    viewer->crowded = false;
}

void pd_viewer_forget(pd_viewer *viewer, const pd_snapshots *snapshots)
{
    for (uint32_t slot = 0; slot < snapshots->slot_limit; slot++)
        viewer->holdings[slot].sends = 0;
}

void pd_viewer_survey(pd_viewer *viewer, const pd_snapshots *snapshots, pd_parcel *parcel,
                      pred_room *room, pred_player player, const pred_room_config *config)
{
    uint32_t kept = UINT32_MAX >> (32 - snapshots->depth);
    uint32_t queued[PD_RANKS] = {0};
    for (uint32_t slot = 0; slot < snapshots->slot_limit; slot++) {
        const pd_slot *it = &snapshots->slots[slot];
        const pred_role *role = &it->identity.role;
        pd_sight sight = PD_SIGHT_NONE;
        pd_rank rank = PD_RANK_DRAWN;
        if (role->owner == player) {
            sight = PD_SIGHT_OWNED;
            rank = PD_RANK_OWNED;
        } else if (role->entity && (!config->hooks.relevant ||
                                    pred_room_shows(room, player, role->entity, role->owner))) {
            sight = PD_SIGHT_SHARED;
            rank = it->predictable ? PD_RANK_PREDICTABLE : PD_RANK_DRAWN;
        }
        pd_holding holding = viewer->holdings[slot];
        /* A removal may be of something that the player predicts, so it does not wait its turn. */
        if (sight == PD_SIGHT_NONE)
            rank = PD_RANK_PREDICTABLE;
        if (sight != holding.sight || it->renewed[sight]) {
            holding = (pd_holding){.sight = (uint8_t)sight};
        } else {
            holding.sends = holding.sends << 1 & kept;
            holding.age = (uint8_t)PD_MIN(holding.age + 1, PD_DATAGRAM_DEPTH);
        }
        /* What has not changed since a send that the player holds, it holds for this send too. */
        bool resting = holding.sends & it->steady[sight];
        holding.sends |= resting;
        viewer->holdings[slot] = holding;
        /* Where a part may go missing, silence cannot say that a prediction should be at rest. */
        if (!resting || (viewer->crowded && sight != PD_SIGHT_NONE && rank != PD_RANK_DRAWN))
            parcel->queues[rank][queued[rank]++] = (uint16_t)slot;
    }
    memcpy(parcel->queued, queued, sizeof queued);
}

static void open_part(part_writer *writer)
{
    pd_parcel *parcel = writer->parcel;
    uint32_t start = parcel->starts[parcel->part_count];
    writer->bits =
        pd_channel_begin(writer->channel, PD_PLAY, parcel->data + start, parcel->capacity - start);
    writer->header_at = writer->bits.at;
    writer->header.index = parcel->part_count;
    pd_part_header_pass(&writer->bits, &writer->header, writer->header.tick);
    writer->header.restated = false;
    writer->head = pd_entry_origin();
    writer->part_entries = writer->entries;
}

static void close_part(part_writer *writer)
{
    pd_parcel *parcel = writer->parcel;
    uint32_t part = parcel->part_count++;
    pd_entry_head_pass(&writer->bits, &writer->head, &(pd_entry_head){.kind = PD_ENTRY_NONE});
    parcel->starts[part + 1] = parcel->starts[part] + pd_bits_finish(&writer->bits);
    writer->dispatch->ends[part] = (uint16_t)writer->entries;
}

/* Makes room for an entry, in a new part if need be. False if the send has no more room. */
static bool make_room(part_writer *writer, uint32_t bits, size_t most_bytes, uint32_t most_parts)
{
    const pd_parcel *parcel = writer->parcel;
    size_t end = (writer->bits.at + HEAD_BITS + bits + 7) / 8;
    bool fits = end <= writer->channel->message_size || writer->entries == writer->part_entries;
    if (parcel->starts[parcel->part_count] + end + (fits ? 0 : PD_PART_HEADER_BYTES) > most_bytes)
        return false;
    if (fits)
        return true;
    if (parcel->part_count + 1 >= most_parts)
        return false;
    close_part(writer);
    open_part(writer);
    return true;
}

/* The two newest of the earlier sends that a player holds. */
static uint32_t choose_baselines(uint32_t sends)
{
    sends &= ~1U;
    uint32_t older = sends & (sends - 1);
    return sends ^ (older & (older - 1));
}

/* Goes on from a shared entry with those like it: the next slots, against the same baselines, and
 * already coded for another player. Nearly all of a crowd goes this way. Returns how many. */
static uint32_t write_run(part_writer *writer, const uint16_t *queue, uint32_t count,
                          const pd_holding *holdings, const pd_code *table, const uint8_t *pool,
                          size_t most_bytes)
{
    size_t start = writer->parcel->starts[writer->parcel->part_count];
    size_t end = PD_MIN(writer->channel->message_size, most_bytes - PD_MIN(start, most_bytes)) * 8;
    uint16_t *slots = writer->dispatch->slots + writer->entries;
    uint32_t slot = writer->head.slot;
    uint32_t baselines = choose_baselines(holdings[slot].sends);
    pd_bits bits = writer->bits;
    uint32_t done = 0;
    for (; done < count && queue[done] == ++slot; done++) {
        pd_code code = table[slot];
        if (!code.bits || holdings[slot].sight != PD_SIGHT_SHARED ||
            choose_baselines(holdings[slot].sends) != baselines ||
            bits.at + HEAD_BITS + code.bits > end)
            break;
        pd_bits_put(&bits, 1, 1); /* The head: a repeat. */
        pd_bits_append(&bits, pool + code.offset, code.bits);
        slots[done] = (uint16_t)slot;
    }
    writer->bits = bits;
    writer->head.slot += done;
    writer->entries += done;
    return done;
}

/* Writes one rank from where it last stopped: always one entry, and more while they fit. Returns
 * whether that was all. */
static bool write_rank(part_writer *writer, pd_viewer *viewer, pd_snapshots *snapshots,
                       uint32_t rank, size_t most_bytes, uint32_t most_parts)
{
    const uint16_t *queue = writer->parcel->queues[rank];
    uint32_t count = writer->parcel->queued[rank];
    uint32_t at = 0;
    while (at < count && queue[at] < viewer->turns[rank])
        at++;
    viewer->turns[rank] = 0;
    uint32_t baselines = NO_BASELINES;
    pd_entry_head head = {0};
    pd_code *table = NULL;
    for (uint32_t done = 0; done < count; done++, at++) {
        at = at < count ? at : 0;
        uint16_t slot = queue[at];
        pd_holding holding = viewer->holdings[slot];
        pd_code code = {0};
        if (holding.sight == PD_SIGHT_NONE) {
            baselines = NO_BASELINES;
            head.kind = PD_ENTRY_GONE;
        } else {
            if (baselines != choose_baselines(holding.sends)) {
                baselines = choose_baselines(holding.sends);
                head = pd_snapshots_head(snapshots, baselines);
                table = rank == PD_RANK_OWNED ? NULL : pd_snapshots_table(snapshots, baselines);
            }
            code = table && table[slot].bits
                       ? table[slot]
                       : pd_snapshots_code(snapshots, slot, holding.sight, baselines);
            if (table)
                table[slot] = code;
        }
        if (!make_room(writer, code.bits, done ? most_bytes : SIZE_MAX, most_parts)) {
            viewer->turns[rank] = slot;
            return false;
        }
        head.slot = slot;
        pd_entry_head_pass(&writer->bits, &writer->head, &head);
        pd_bits_append(&writer->bits, snapshots->pool + code.offset, code.bits);
        writer->dispatch->slots[writer->entries++] = slot;
        if (table && holding.sight == PD_SIGHT_SHARED) {
            uint32_t run = write_run(writer, queue + at + 1, count - 1 - PD_MAX(at, done),
                                     viewer->holdings, table, snapshots->pool, most_bytes);
            at += run;
            done += run;
        }
    }
    return true;
}

void pd_viewer_write(pd_viewer *viewer, pd_snapshots *snapshots, pd_parcel *parcel,
                     const pd_channel *channel, const pd_send_plan *plan)
{
    pd_dispatch *dispatch = &viewer->dispatches[snapshots->sends % viewer->dispatch_count];
    part_writer writer = {
        .header = plan->header, .parcel = parcel, .dispatch = dispatch, .channel = channel};
    parcel->part_count = 0;
    open_part(&writer);
    pd_report_write(&writer.bits, snapshots->format, plan->report, &plan->audience);

    /* A long report takes no more than a quarter of the budget from the entities. */
    size_t budget = parcel->most_bytes;
    if (plan->budget_bytes)
        budget = PD_MIN(budget, PD_MAX(plan->budget_bytes, (size_t)plan->budget_bytes -
                                                               plan->budget_bytes / 4 +
                                                               writer.bits.at / 8));
    bool reserves = parcel->queued[PD_RANK_DRAWN] > 0;
    uint32_t parts = plan->most_parts;
    uint32_t reserved_parts = parts / RESERVE_SHARE;
    bool whole = write_rank(&writer, viewer, snapshots, PD_RANK_OWNED, parcel->most_bytes,
                            parts - 2 * reserved_parts);
    whole &=
        write_rank(&writer, viewer, snapshots, PD_RANK_PREDICTABLE,
                   budget - reserves * budget / RESERVE_SHARE, parts - reserves * reserved_parts);
    whole &= write_rank(&writer, viewer, snapshots, PD_RANK_DRAWN, budget, parts);
    close_part(&writer);

    uint32_t last = parcel->part_count - 1;
    for (uint32_t part = 0; part <= last; part++)
        pd_part_header_patch(parcel->data + parcel->starts[part], writer.header_at, last, whole);
    dispatch->tick = plan->header.tick;
    dispatch->unconfirmed = pd_bit(last) * 2 - 1;
    viewer->crowded = last > 0 || !whole;
}

void pd_viewer_confirm(pd_viewer *viewer, const pd_snapshots *snapshots, pd_receipt receipt)
{
    for (uint32_t age = 0; age < viewer->dispatch_count; age++) {
        pd_dispatch *dispatch =
            &viewer->dispatches[(snapshots->sends - age) % viewer->dispatch_count];
        if (dispatch->tick != receipt.tick || pd_snapshots_tick(snapshots, age) != receipt.tick)
            continue;
        PD_EACH_BIT (part, receipt.parts & dispatch->unconfirmed)
            for (uint32_t i = part ? dispatch->ends[part - 1] : 0; i < dispatch->ends[part]; i++) {
                pd_holding *holding = &viewer->holdings[dispatch->slots[i]];
                holding->sends |= (uint32_t)(holding->age >= age) << age;
            }
        dispatch->unconfirmed &= ~receipt.parts;
        return;
    }
}
