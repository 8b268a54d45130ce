#include "wire/room/viewer.h"

#include "base/maths.h"

enum {
    RESERVE_SHARE = 8, /* What is only drawn keeps an eighth of a send, so that it never starves. */
    REPORT_SHARE = 4,  /* A long report takes at most a quarter of the budget from the entities. */
    HEAD_BITS = PD_ENTRY_HEAD_BYTES * 8,
    PRESENT_SEND = 1,           /* As a set of sends. */
    NO_BASELINES = PRESENT_SEND /* Unlike any set of baselines, even the empty one. */
};

/* A send being written. */
typedef struct part_writer {
    pd_bits bits; /* Of the open part. */
    pd_entry_head head;
    pd_part_header header;
    pd_outgoing *outgoing;
    pd_sent_state *sent;
    const pd_channel *channel;
    size_t header_at;
    uint32_t entries;
    uint32_t part_entries; /* `entries` when the open part began. */
} part_writer;

void pd_viewer_lay_out(pd_viewer *viewer, const pd_format *format, bool ordered, pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    viewer->sent_state_count = ordered ? 1 : PD_DATAGRAM_DEPTH;
    viewer->slot_acks = PD_TAKE(arena, entities, pd_slot_acks);
    viewer->sent_states = PD_TAKE(arena, viewer->sent_state_count, pd_sent_state);
    for (uint32_t i = 0; i < viewer->sent_state_count; i++) {
        uint16_t *slots = PD_TAKE(arena, entities, uint16_t);
        if (viewer->sent_states)
            viewer->sent_states[i].slots = slots;
    }
}

void pd_outgoing_lay_out(pd_outgoing *outgoing, const pd_format *format, uint32_t message_size,
                         pd_arena *arena)
{
    size_t everything = pd_world_limit(format) + PD_REPORT_BYTES +
                        (size_t)PRED_MAX_PARTS * (PD_PART_HEADER_BYTES + PD_ENTRY_HEAD_BYTES);
    outgoing->most_bytes = (uint32_t)PD_MIN(everything, (size_t)PRED_MAX_PARTS * message_size);
    /* Each priority may go one entry past that. */
    outgoing->capacity = outgoing->most_bytes + (PD_PRIORITIES + 1) * pd_part_limit(format);
    outgoing->data = PD_TAKE(arena, outgoing->capacity + PD_BITS_SLACK, uint8_t);
    for (uint32_t priority = 0; priority < PD_PRIORITIES; priority++)
        outgoing->queues[priority] = PD_TAKE(arena, format->schema.game.max_entities, uint16_t);
}

void pd_viewer_start(pd_viewer *viewer, const pd_format *format)
{
    for (uint32_t slot = 0; slot < format->schema.game.max_entities; slot++)
        viewer->slot_acks[slot] = (pd_slot_acks){.sends = PRESENT_SEND, .sight = PD_SIGHT_NONE};
    for (uint32_t i = 0; i < viewer->sent_state_count; i++)
        viewer->sent_states[i].unconfirmed = 0;
    memset(viewer->resume_slots, 0, sizeof viewer->resume_slots);
    viewer->overflowed = false;
}

void pd_viewer_forget(pd_viewer *viewer, const pd_snapshots *snapshots)
{
    for (uint32_t slot = 0; slot < snapshots->slot_limit; slot++)
        viewer->slot_acks[slot].sends = 0;
}

void pd_viewer_queue(pd_viewer *viewer, const pd_snapshots *snapshots, pd_outgoing *outgoing,
                     pred_room *room, pred_player player, const pred_room_config *config)
{
    uint32_t kept = (uint32_t)pd_set_through(snapshots->depth - 1);
    uint32_t queued[PD_PRIORITIES] = {0};
    for (uint32_t slot = 0; slot < snapshots->slot_limit; slot++) {
        const pd_slot *it = &snapshots->slots[slot];
        const pred_role *role = &it->identity.role;
        pd_sight sight = PD_SIGHT_NONE;
        pd_priority priority = PD_PRIORITY_DRAWN;
        if (role->owner == player) {
            sight = PD_SIGHT_OWNED;
            priority = PD_PRIORITY_OWNED;
        } else if (role->entity && (!config->hooks.relevant ||
                                    pred_room_shows(room, player, role->entity, role->owner))) {
            sight = PD_SIGHT_SHARED;
            priority = it->predictable ? PD_PRIORITY_PREDICTABLE : PD_PRIORITY_DRAWN;
        }
        pd_slot_acks acks = viewer->slot_acks[slot];
        /* A removal may be of something that the player predicts, so it does not wait its turn. */
        if (sight == PD_SIGHT_NONE)
            priority = PD_PRIORITY_PREDICTABLE;
        if (sight != acks.sight || it->new_identity[sight]) {
            acks = (pd_slot_acks){.sight = (uint8_t)sight};
        } else {
            acks.sends = acks.sends << 1 & kept;
            acks.age = (uint8_t)PD_MIN(acks.age + 1, PD_DATAGRAM_DEPTH);
        }
        /* What has not changed since a send that the player holds, it holds for this send too. */
        bool resting = (acks.sends & it->unchanged[sight]) != 0;
        if (resting)
            acks.sends |= PRESENT_SEND;
        viewer->slot_acks[slot] = acks;
        /* Where a part may go missing, silence cannot say that a prediction should be at rest. */
        if (!resting ||
            (viewer->overflowed && sight != PD_SIGHT_NONE && priority != PD_PRIORITY_DRAWN))
            outgoing->queues[priority][queued[priority]++] = (uint16_t)slot;
    }
    memcpy(outgoing->queued, queued, sizeof queued);
}

static void open_part(part_writer *writer)
{
    pd_outgoing *outgoing = writer->outgoing;
    uint32_t start = outgoing->starts[outgoing->part_count];
    writer->bits = pd_channel_begin(writer->channel, PD_PLAY, outgoing->data + start,
                                    outgoing->capacity - start);
    writer->header_at = writer->bits.at;
    writer->header.index = outgoing->part_count;
    pd_part_header_pass(&writer->bits, &writer->header, writer->header.tick);
    writer->header.restated = false;
    writer->head = pd_entry_origin();
    writer->part_entries = writer->entries;
}

static void close_part(part_writer *writer)
{
    pd_outgoing *outgoing = writer->outgoing;
    uint32_t part = outgoing->part_count++;
    PD_ASSERT(part < PRED_MAX_PARTS);
    pd_entry_head_write(&writer->bits, &writer->head, &(pd_entry_head){.kind = PD_ENTRY_NONE});
    outgoing->starts[part + 1] = outgoing->starts[part] + pd_bits_finish(&writer->bits);
    PD_ASSERT(!writer->bits.failed);
    writer->sent->ends[part] = (uint16_t)writer->entries;
}

/* Makes room for an entry, in a new part if need be. False if the send has no more room. */
static bool make_room(part_writer *writer, uint32_t bits, size_t most_bytes, uint32_t most_parts)
{
    const pd_outgoing *outgoing = writer->outgoing;
    size_t end = (writer->bits.at + HEAD_BITS + bits + 7) / 8;
    bool fits = end <= writer->channel->message_size || writer->entries == writer->part_entries;
    if (outgoing->starts[outgoing->part_count] + end + (fits ? 0 : PD_PART_HEADER_BYTES) >
        most_bytes)
        return false;
    if (fits)
        return true;
    if (outgoing->part_count + 1 >= most_parts)
        return false;
    close_part(writer);
    open_part(writer);
    return true;
}

/* The two newest of the earlier sends that a player holds. */
static uint32_t choose_baselines(uint32_t sends)
{
    sends &= ~(uint32_t)PRESENT_SEND;
    uint32_t past_first = sends & (sends - 1);
    uint32_t past_second = past_first & (past_first - 1);
    return sends ^ past_second;
}

/* Goes on from a shared entry with those like it: the next slots, against the same baselines, and
 * already coded for another player. Nearly all of a crowd goes this way. Returns how many. */
static uint32_t write_run(part_writer *writer, const uint16_t *queue, uint32_t count,
                          const pd_slot_acks *slot_acks, const pd_entry_body *table,
                          const uint8_t *pool, size_t most_bytes)
{
    size_t start = writer->outgoing->starts[writer->outgoing->part_count];
    size_t end = PD_MIN(writer->channel->message_size, most_bytes - PD_MIN(start, most_bytes)) * 8;
    uint16_t *slots = writer->sent->slots + writer->entries;
    uint32_t slot = writer->head.slot;
    uint32_t baselines = choose_baselines(slot_acks[slot].sends);
    pd_bits bits = writer->bits;
    uint32_t done = 0;
    for (; done < count && queue[done] == ++slot; done++) {
        pd_entry_body body = table[slot];
        if (!body.bits || slot_acks[slot].sight != PD_SIGHT_SHARED ||
            choose_baselines(slot_acks[slot].sends) != baselines ||
            bits.at + HEAD_BITS + body.bits > end)
            break;
        pd_bits_put(&bits, 1, 1); /* The head: a repeat. */
        pd_bits_append(&bits, pool + body.offset, body.bits);
        slots[done] = (uint16_t)slot;
    }
    writer->bits = bits;
    writer->head.slot += done;
    writer->entries += done;
    return done;
}

/* Writes one priority from where it last stopped: always one entry, and more while they fit.
 * Returns whether that was all. */
static bool write_priority(part_writer *writer, pd_viewer *viewer, pd_snapshots *snapshots,
                           uint32_t priority, size_t most_bytes, uint32_t most_parts)
{
    const uint16_t *queue = writer->outgoing->queues[priority];
    uint32_t count = writer->outgoing->queued[priority];
    uint32_t at = 0;
    while (at < count && queue[at] < viewer->resume_slots[priority])
        at++;
    viewer->resume_slots[priority] = 0;
    uint32_t baselines = NO_BASELINES;
    pd_entry_head head = {0};
    pd_entry_body *table = NULL;
    for (uint32_t done = 0; done < count; done++, at++) {
        at = at < count ? at : 0;
        uint16_t slot = queue[at];
        pd_slot_acks acks = viewer->slot_acks[slot];
        pd_entry_body body = {0};
        if (acks.sight == PD_SIGHT_NONE) {
            baselines = NO_BASELINES;
            head.kind = PD_ENTRY_GONE;
        } else {
            if (baselines != choose_baselines(acks.sends)) {
                baselines = choose_baselines(acks.sends);
                head = pd_snapshots_head(snapshots, baselines);
                table =
                    priority == PD_PRIORITY_OWNED ? NULL : pd_snapshots_table(snapshots, baselines);
            }
            body = table && table[slot].bits
                       ? table[slot]
                       : pd_snapshots_encode(snapshots, slot, acks.sight, baselines);
            if (table)
                table[slot] = body;
        }
        if (!make_room(writer, body.bits, done ? most_bytes : SIZE_MAX, most_parts)) {
            viewer->resume_slots[priority] = slot;
            return false;
        }
        head.slot = slot;
        pd_entry_head_write(&writer->bits, &writer->head, &head);
        pd_bits_append(&writer->bits, snapshots->pool + body.offset, body.bits);
        writer->sent->slots[writer->entries++] = slot;
        if (table && acks.sight == PD_SIGHT_SHARED) {
            uint32_t run = write_run(writer, queue + at + 1, count - 1 - PD_MAX(at, done),
                                     viewer->slot_acks, table, snapshots->pool, most_bytes);
            at += run;
            done += run;
        }
    }
    return true;
}

void pd_viewer_write(pd_viewer *viewer, pd_snapshots *snapshots, pd_outgoing *outgoing,
                     const pd_channel *channel, const pd_send_plan *plan)
{
    pd_sent_state *sent = &viewer->sent_states[snapshots->sends % viewer->sent_state_count];
    part_writer writer = {
        .header = plan->header, .outgoing = outgoing, .sent = sent, .channel = channel};
    outgoing->part_count = 0;
    open_part(&writer);
    pd_report_write(&writer.bits, snapshots->format, plan->report, &plan->audience);

    size_t budget = outgoing->most_bytes;
    if (plan->budget_bytes) {
        size_t for_entries = plan->budget_bytes - plan->budget_bytes / REPORT_SHARE;
        budget = PD_MIN(budget, PD_MAX(plan->budget_bytes, writer.bits.at / 8 + for_entries));
    }
    /* Each priority leaves a reserve for those below it. */
    uint32_t parts = plan->most_parts;
    uint32_t reserved_parts = parts / RESERVE_SHARE;
    bool any_drawn = outgoing->queued[PD_PRIORITY_DRAWN] > 0;
    bool all_owned = write_priority(&writer, viewer, snapshots, PD_PRIORITY_OWNED,
                                    outgoing->most_bytes, parts - 2 * reserved_parts);
    bool all_predictable = write_priority(&writer, viewer, snapshots, PD_PRIORITY_PREDICTABLE,
                                          any_drawn ? budget - budget / RESERVE_SHARE : budget,
                                          any_drawn ? parts - reserved_parts : parts);
    bool all_drawn = write_priority(&writer, viewer, snapshots, PD_PRIORITY_DRAWN, budget, parts);
    bool whole = all_owned && all_predictable && all_drawn;
    close_part(&writer);

    uint32_t last = outgoing->part_count - 1;
    for (uint32_t part = 0; part <= last; part++)
        pd_part_header_patch(outgoing->data + outgoing->starts[part], writer.header_at, last,
                             whole);
    sent->tick = plan->header.tick;
    sent->unconfirmed = pd_set_through(last);
    viewer->overflowed = last > 0 || !whole;
}

static void confirm_part(pd_viewer *viewer, const pd_sent_state *sent, uint32_t part, uint32_t age)
{
    for (uint32_t i = part ? sent->ends[part - 1] : 0; i < sent->ends[part]; i++) {
        pd_slot_acks *acks = &viewer->slot_acks[sent->slots[i]];
        /* An entry from before the sight began was of something else. */
        if (age <= acks->age)
            acks->sends |= 1U << age;
    }
}

void pd_viewer_confirm(pd_viewer *viewer, const pd_snapshots *snapshots, pd_receipt receipt)
{
    for (uint32_t age = 0; age < viewer->sent_state_count; age++) {
        pd_sent_state *sent =
            &viewer->sent_states[(snapshots->sends - age) % viewer->sent_state_count];
        if (sent->tick != receipt.tick)
            continue;
        if (pd_snapshots_tick(snapshots, age) != receipt.tick)
            continue; /* Left from an earlier turn of the ring, as this player was skipped since. */
        PD_EACH_BIT (part, receipt.parts & sent->unconfirmed)
            confirm_part(viewer, sent, part, age);
        sent->unconfirmed &= ~receipt.parts;
        return;
    }
}
