#include "wire/room/parts.h"

enum { END_BITS = 3 }; /* Of the head that ends a part. */

/* The part that is open. */
typedef struct part_writer {
    pd_parts *parts;
    pd_bits bits;
    pd_run_head head;
    uint32_t entries;
} part_writer;

void pd_parts_lay_out(pd_parts *parts, const pd_format *format, uint32_t message_size,
                      pd_arena *arena)
{
    parts->code_count = format->code_count;
    parts->most_bytes =
        (uint32_t)PD_MIN(pd_world_limit(format), (size_t)PRED_MAX_PARTS * message_size);
    parts->longest = message_size + pd_part_limit(format);
    /* Each rank may go one entry past the most. A part begins only with room for the longest. */
    parts->capacity = parts->most_bytes + PRED_MAX_PARTS * PD_PART_HEADER_BYTES +
                      (PD_RANKS + 1) * pd_part_limit(format) + parts->longest;
    parts->data = PD_TAKE(arena, parts->capacity + PD_BITS_SLACK, uint8_t);
}

static pd_bits open_part(pd_parts *parts)
{
    uint32_t start = parts->starts[parts->count];
    pd_bits bits =
        pd_channel_begin(parts->channel, PD_PLAY, parts->data + start, parts->capacity - start);
    pd_part_header header = parts->header;
    header.index = parts->count;
    header.restated &= header.index == 0;
    parts->header_at = bits.at;
    pd_part_header_pass(&bits, &header, header.tick);
    pd_pass_flag(&bits, parts->model != NULL);
    if (parts->model) {
        pd_model model = *parts->model;
        pd_model_pass(&bits, &model, parts->code_count);
    }
    return bits;
}

void pd_parts_begin(pd_parts *parts, const pd_channel *channel, pd_part_header header,
                    const pd_model *model)
{
    parts->channel = channel;
    parts->header = header;
    parts->model = model;
    parts->count = 0;
    parts->first = open_part(parts);
}

static void close_part(part_writer *writer, uint32_t end)
{
    pd_parts *parts = writer->parts;
    uint32_t part = parts->count++;
    pd_run_head_pass(&writer->bits, &writer->head,
                     &(pd_run_head){.style = {.kind = PD_ENTRY_NONE}});
    PD_ASSERT(!writer->bits.failed);
    parts->starts[part + 1] = parts->starts[part] + pd_bits_finish(&writer->bits);
    parts->ends[part] = end;
    parts->entries += writer->entries;
}

/* Whether the offer that follows a run of some length can join it. */
PD_COPIED bool extends_run(const pd_offer *first, uint32_t length)
{
    const pd_offer *offer = first + length;
    return offer->slot == first->slot + length && offer->chosen &&
           pd_style_number(&offer->style) == pd_style_number(&first->style);
}

/* How many chosen offers, of at most `count`, can share a head and go from bit `at` to `limit`. */
PD_COPIED uint32_t run_length(const pd_offer *offers, uint32_t count, size_t at, size_t limit)
{
    uint32_t length = 0;
    for (; length < count; length++) {
        at += offers[length].body.bits;
        if (at > limit || (length && !extends_run(offers, length)))
            break;
    }
    return length;
}

/* Returns the bits of its head. */
PD_COPIED size_t write_run(pd_bits *bits, pd_run_head *head, const pd_offer *offers, uint32_t count,
                           const uint8_t *pool)
{
    size_t began = bits->at;
    pd_run_head_pass(bits, head, &(pd_run_head){offers->style, offers->slot, .count = count});
    size_t head_bits = bits->at - began;
    for (uint32_t i = 0; i < count; i++)
        pd_bits_append(bits, pool + offers[i].body.at, offers[i].body.bits);
    return head_bits;
}

/* Writes a queue's picks from `next` on until the open part is full, and returns where it
 * stopped. */
PD_COPIED uint32_t fill_part(part_writer *writer, const pd_queue *queue, uint32_t next,
                             const uint8_t *pool)
{
    pd_parts *parts = writer->parts;
    uint32_t most = pd_part_most_entries(parts->channel->message_size);
    size_t limit = ((size_t)parts->channel->message_size - PD_RUN_HEAD_BYTES) * 8 - END_BITS;
    /* Copies stay in registers while the loop stores. */
    pd_bits bits = pd_bits_unbounded(&writer->bits);
    pd_run_head head = writer->head;
    const pd_queue it = *queue;
    const uint32_t first = next;
    const uint32_t end = PD_MIN(it.chosen, next + (most - writer->entries));
    size_t head_bits = 0;
    while (next < end && bits.out) { /* Knowing that, the compiler drops the reading of heads. */
        const pd_offer *offers = &it.offers[it.picks[next]];
        uint32_t count = run_length(offers, end - next, bits.at, limit);
        /* An entry that fits no message has a part to itself, which travels in pieces. */
        if (count == 0 && (parts->count == 0 || writer->entries || next > first))
            break;
        /* Most runs are of one, and so have a copy of their own. */
        head_bits += count > 1 ? write_run(&bits, &head, offers, count, pool)
                               : write_run(&bits, &head, offers, 1, pool);
        next += PD_MAX(count, 1U);
    }
    writer->entries += next - first;
    pd_bits_resume(&writer->bits, &bits);
    writer->head = head;
    parts->head_bits += head_bits;
    return next;
}

PD_COPIED bool write_parts(pd_parts *parts, const pd_chooser *chooser)
{
    part_writer writer = {parts, parts->first, .head = pd_run_origin()};
    parts->count = parts->entries = 0;
    parts->head_bits = 0;
    for (pd_rank rank = 0; rank < PD_RANKS; rank++) {
        const pd_queue *queue = &chooser->queues[rank];
        for (uint32_t next = 0;
             (next = fill_part(&writer, queue, next, chooser->bodies->pool)) < queue->chosen;) {
            close_part(&writer, pd_entry_key(rank, queue->offers[queue->picks[next]].slot));
            if (parts->count == PRED_MAX_PARTS ||
                parts->capacity - parts->starts[parts->count] < parts->longest)
                return false;
            writer = (part_writer){parts, open_part(parts), .head = pd_run_origin()};
        }
    }
    close_part(&writer, pd_entry_key(PD_RANKS, 0));
    return true;
}

PD_WIDE bool write_parts_wide(pd_parts *parts, const pd_chooser *chooser)
{
    return write_parts(parts, chooser);
}

bool pd_parts_write(pd_parts *parts, const pd_chooser *chooser)
{
    return pd_is_wide() ? write_parts_wide(parts, chooser) : write_parts(parts, chooser);
}

void pd_parts_finish(pd_parts *parts, const pd_chooser *chooser)
{
    parts->settled = 0;
    while (parts->settled < PD_RANKS && chooser->queues[parts->settled].complete)
        parts->settled++;
    pd_part_header header = {.last = parts->count - 1, .whole = parts->settled == PD_RANKS};
    for (uint32_t part = 0; part < parts->count; part++) {
        header.settled = 0;
        while (header.settled < parts->settled &&
               pd_entry_key(header.settled + 1, 0) <= parts->ends[part])
            header.settled++;
        pd_part_header_patch(parts->data + parts->starts[part], parts->header_at, &header);
    }
}
