/* Writing and sending a player's states. */
#include "wire/room/stream.h"

#include "wire/report.h"
#include "wire/room/choice.h"

#define STALL_NEWS_S 0.3 /* How long a stall is repeated for, since a datagram may be lost. */

enum {
    RESTATES_PER_SECOND = 4, /* At most, since each makes the whole world pending. */
    REPORT_SHARE = 4, /* A long report takes at most a quarter of the budget from the entities. */
    /* Of a message, for relays and for each feed. The rest is for the player's own entities. */
    PART_SHARE = 4,
    PACKED_EIGHTHS = 7, /* Of the most parts, that entries can be counted on to fill. */
    FIRST_HEAD_BITS = 8
};

void pd_streamer_lay_out(pd_streamer *streamer, const pd_format *format,
                         const pred_room_config *room_config, const pred_listen_config *config,
                         uint32_t message_size, pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    streamer->room_config = room_config;
    streamer->config = config;
    pd_snapshots_lay_out(&streamer->snapshots, format, room_config, arena);
    pd_parts_lay_out(&streamer->parts, format, message_size, arena);
    pd_bodies_lay_out(&streamer->bodies, &streamer->snapshots, room_config->max_players,
                      streamer->parts.most_bytes, arena);
    streamer->fitter.tally = PD_TAKE(arena, 1, pd_tally);
    streamer->chooser = (pd_chooser){.config = config, &streamer->snapshots, &streamer->bodies};
    pd_chooser_lay_out(&streamer->chooser, entities, arena);
    streamer->scratch =
        (pd_look_scratch){pd_slots_make(arena, entities), pd_slot_list_make(arena, entities)};
}

void pd_streamer_capture(pd_streamer *streamer)
{
    streamer->chooser.room = streamer->room;
    pd_snapshots_capture(&streamer->snapshots, streamer->room);
    pd_fitter_begin_send(&streamer->fitter, &streamer->bodies);
    pd_bodies_clear(&streamer->bodies);
}

void pd_stream_start(pd_stream *stream, const pd_streamer *streamer, pred_player player,
                     pd_channel *channel, const pd_hello *hello)
{
    pred_tick tick = pred_room_tick(streamer->room);
    *stream = (pd_stream){stream->viewer,
                          channel,
                          .habits.head_bits = FIRST_HEAD_BITS,
                          .reported_tick = tick,
                          .baseline_words = hello->baseline_words,
                          (float)pd_clamp(hello->longest_wait, 0, PD_LONGEST_AGE)};
    stream->stalled_before_s = stream->stalled_s = pd_room_stalled_s(streamer->room);
    pd_viewer_start(&stream->viewer, player, tick, streamer->now_s);
    pd_rate_start(&stream->rate, streamer->now_s);
}

static pd_hindrance find_hindrance(pd_stream *stream, const pd_streamer *streamer)
{
    const double stalled_s = pd_room_stalled_s(streamer->room);
    if (stalled_s > stream->stalled_s)
        stream->stall_news_s = streamer->now_s + STALL_NEWS_S;
    stream->stalled_s = stalled_s;
    const double told_s =
        streamer->now_s < stream->stall_news_s ? stalled_s - stream->stalled_before_s : 0;
    const pd_sends *sends = &stream->viewer.sends;
    const uint64_t interval = streamer->snapshots.tick - pd_sends_at(sends, sends->newest)->tick;
    const bool unusual =
        !stream->channel->ordered &&
        interval > pd_send_interval(streamer->room_config->send_rate_hz,
                                    streamer->snapshots.format->schema.game.tick_rate_hz);
    return (pd_hindrance){(uint32_t)ceil(pd_rate_limit_kbps(&stream->rate, streamer->now_s)),
                          (uint32_t)fmin(told_s * 1e3, UINT32_MAX),
                          unusual ? (uint32_t)interval : 0};
}

/* Writes what part 0 has before its entries, within about so many bytes. Returns the bytes of the
 * further messages that it sent. */
static uint32_t write_report(pd_stream *stream, pd_streamer *streamer, size_t bytes)
{
    const pd_format *format = streamer->snapshots.format;
    pred_player player = stream->viewer.player;
    pd_bits *bits = &streamer->parts.first;
    uint32_t part_bytes =
        PD_MIN(stream->channel->message_size, (uint32_t)PD_REPORT_BYTES / 2) / PART_SHARE;
    pd_hindrance hindrance = find_hindrance(stream, streamer);
    pd_room_note_limit(streamer->room, player, hindrance.limit_kbps);
    pd_hindrance_pass(bits, &hindrance);

    pred_report report;
    /* A probe leaves out the answers, which pile up while receipts are late. */
    pd_room_answers(streamer->room, player, bytes ? stream->reported_tick : UINT64_MAX, &report);
    if (report.missed_tick <= stream->reported_tick)
        report.missed_tick = 0;
    pd_report_write(bits, format, &report, (uint32_t)PD_MIN(2 * (size_t)part_bytes, bytes / 2));

    uint32_t further = 0;
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++) {
        pd_feeder *feeder = &stream->feeders[feed];
        const pd_feeding feeding = {feed,
                                    feed == PD_FEED_MARKS
                                        ? pd_room_marks(streamer->room, player, feeder->since)
                                        : pd_room_effects(streamer->room, player, feeder->since),
                                    report.tick,
                                    format->schema.game.tick_rate_hz,
                                    stream->channel,
                                    (size_t)part_bytes * 8,
                                    (bytes - PD_MIN(bytes, further) + 1) / 2};
        further += pd_feeder_write(feeder, bits, &feeding);
    }
    return further;
}

/* Writes as many entries as fit so many bytes of the rate, and the budget. True if it is the rate
 * that leaves news out. */
static bool write_entries(pd_streamer *streamer, size_t rate_bytes)
{
    pd_parts *parts = &streamer->parts;
    pd_chooser *chooser = &streamer->chooser;
    size_t report_bytes = parts->first.at / 8 + 1;
    size_t budget = streamer->config->state_budget_bytes;
    budget = budget ? PD_MAX(budget, report_bytes + budget - budget / REPORT_SHARE) : SIZE_MAX;
    size_t most_bytes = PD_MIN(parts->most_bytes, (size_t)PRED_MAX_PARTS / 8 * PACKED_EIGHTHS *
                                                      parts->channel->message_size);
    size_t bytes = PD_MIN(rate_bytes - PD_MIN(rate_bytes, report_bytes), budget - report_bytes);
    size_t bits = PD_MIN(bytes, most_bytes) * 8;
    /* The size of heads is known only by writing them, so a hard limit may take another try. */
    for (size_t owned_bits = most_bytes * PACKED_EIGHTHS;;) {
        pd_chooser_choose(chooser, bits, owned_bits);
        if (!pd_parts_write(parts, chooser)) {
            bits /= 2;
            owned_bits /= 2;
            continue;
        }
        size_t written = parts->starts[parts->count];
        if (written <= budget || !bits)
            break;
        bits -= PD_MIN(bits, PD_MAX((written - budget) * 8, bits / 32));
    }
    pd_parts_finish(parts, chooser);
    bool left_out = false;
    for (pd_rank rank = 0; rank < PD_RANKS; rank++)
        left_out |= chooser->queues[rank].short_of_news;
    return left_out && rate_bytes < PD_MIN(budget, most_bytes);
}

/* Hands the parts to the transport until it takes no more. Null if it took none. */
static pd_send *send_parts(pd_stream *stream, const pd_streamer *streamer)
{
    const pd_parts *parts = &streamer->parts;
    pd_sends *sends = &stream->viewer.sends;
    pd_send *send = NULL;
    for (uint32_t part = 0; part < parts->count; part++) {
        uint32_t size = parts->starts[part + 1] - parts->starts[part];
        bool sent =
            (!send || send->unanswered >> (part - 1)) &&
            pd_channel_send(stream->channel, parts->data + parts->starts[part], size) == PRED_OK;
        if (!sent && !stream->channel->ordered)
            pd_rate_hear_refusal(&stream->rate, size);
        if (!sent && !send)
            return NULL;
        if (!send)
            send = pd_sends_add(sends, parts->header.tick, streamer->now_s, parts->count);
        pd_sent_part *noted = pd_sends_part(sends, send, part);
        *noted = (pd_sent_part){parts->ends[part],
                                sent ? pd_channel_path_bytes(stream->channel, size) : 0};
        send->unanswered |= sent ? pd_bit(part) : 0;
        send->bytes += noted->bytes;
    }
    return send;
}

static void note_send(pd_stream *stream, pd_streamer *streamer, pd_send *send, bool has_entries)
{
    const pd_parts *parts = &streamer->parts;
    send->settled = parts->settled;
    send->is_probe = !has_entries;
    send->model = streamer->fitter.edition;
    send->tells_model = parts->model != NULL;
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        send->fed[feed] = stream->feeders[feed].next;
    stream->restate_due = false;
    if (has_entries) {
        pd_chooser_note_sent(&streamer->chooser, parts->ends[pd_bit_length(send->unanswered) - 1]);
        pd_fitter_sample(&streamer->fitter, &streamer->chooser);
    }
    if (parts->entries)
        pd_habit_follow(&stream->habits.head_bits, (float)parts->head_bits / (float)parts->entries);
    if (stream->channel->ordered)
        pd_stream_confirm(stream, streamer, stream->viewer.sends.newest, send->unanswered);
}

static void send_state(pd_stream *stream, pd_streamer *streamer, bool has_entries)
{
    pred_tick tick = streamer->snapshots.tick;
    pd_sends *sends = &stream->viewer.sends;
    const pd_claim *claim = &stream->claims[tick % PD_KEPT_CLAIMS];
    const pd_addressee to = {&stream->viewer, &stream->habits, claim->tick == tick ? claim : NULL,
                             pd_sends_logged_tick(sends, stream->baseline_words),
                             stream->longest_wait};
    pd_chooser_offer(&streamer->chooser, has_entries ? &to : NULL);
    bool tells_model = has_entries && stream->model != streamer->fitter.edition;
    pd_parts_begin(&streamer->parts, stream->channel,
                   (pd_part_header){tick, stream->input_tick, .restated = stream->restate_due},
                   tells_model ? &streamer->bodies.model : NULL);

    double credit = stream->rate.credit - pd_channel_path_bytes(stream->channel, 0);
    size_t bytes = has_entries ? (size_t)fmax(credit, 1) : 0;
    pd_feeder unfed[PD_FEEDS];
    memcpy(unfed, stream->feeders, sizeof unfed);
    uint64_t spent = write_report(stream, streamer, bytes);
    bool held_back = write_entries(streamer, bytes - (size_t)PD_MIN(bytes, spent));
    uint64_t before = pd_sends_at(sends, sends->newest)->bytes;
    pd_send *send = send_parts(stream, streamer);
    if (send) {
        send->further_bytes = (uint32_t)spent;
        send->bytes += spent;
        spent = send->bytes - before;
        note_send(stream, streamer, send, has_entries);
    }
    for (pd_feed feed = 0; !send && feed < PD_FEEDS; feed++)
        stream->feeders[feed].next = unfed[feed].next;
    held_back |= !has_entries || stream->feeders[PD_FEED_EFFECTS].behind;
    if (spent)
        pd_rate_spend(&stream->rate, streamer->now_s, spent, held_back);
}

/* A restated stream starts from nothing, but at its usual rate. */
static void restate(pd_stream *stream, const pd_streamer *streamer)
{
    const pd_snapshots *snapshots = &streamer->snapshots;
    uint32_t tick_rate_hz = snapshots->format->schema.game.tick_rate_hz;
    pd_viewer_forget(&stream->viewer, snapshots);
    stream->restate_asked = false;
    stream->restate_due = true;
    stream->restate_tick = snapshots->tick + (tick_rate_hz - 1) / RESTATES_PER_SECOND + 1;
    stream->reported_tick = stream->viewer.origin;
    stream->model = UINT32_MAX;
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        stream->feeders[feed].next = stream->feeders[feed].taken;
}

void pd_stream_prefetch(const pd_stream *stream, const pd_streamer *streamer)
{
    pd_prefetch_bytes(stream, offsetof(pd_stream, claims));
    pd_prefetch(&stream->claims[streamer->snapshots.tick % PD_KEPT_CLAIMS]);
    pd_prefetch(&stream->input_tick);
    pd_viewer_prefetch(&stream->viewer, &streamer->snapshots);
}

void pd_stream_send(pd_stream *stream, pd_streamer *streamer, bool ready)
{
    const pred_room_config *config = streamer->room_config;
    if (stream->restate_asked && streamer->snapshots.tick >= stream->restate_tick)
        restate(stream, streamer);
    pd_viewer_look(&stream->viewer, &streamer->snapshots, streamer->room, config,
                   streamer->scratch);
    if (!ready)
        return;
    double interval_s =
        1.0 / PD_MIN(config->send_rate_hz, streamer->snapshots.format->schema.game.tick_rate_hz);
    pd_grant grant = pd_rate_grant(&stream->rate, streamer->now_s, interval_s,
                                   pd_sends_are_crowded(&stream->viewer.sends));
    if (grant != PD_SEND_NOTHING)
        send_state(stream, streamer, grant == PD_SEND_STATE);
}
