#include "wire/client/receiver.h"

#include "base/tick.h"
#include "client/link.h"

/* How fast the quickest delay is let rise, so that it follows a clock that drifts. */
#define DRIFT 0.001

/* A part, as far as its entries. */
typedef struct part_front {
    pd_part_header header;
    bool has_model;
    pd_model model;
    /* The rest is in part 0 only. */
    pd_hindrance hindrance;
    pred_report report;
    pd_unread_stretch stretches[PD_FEEDS];
} part_front;

void pd_receiver_lay_out(pd_receiver *receiver, uint32_t message_size, uint32_t predicted,
                         pd_arena *arena)
{
    pd_replica_lay_out(&receiver->replica, receiver->format, message_size, arena);
    pd_foresight_lay_out(&receiver->foresight, receiver->format, predicted, arena);
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        pd_inbox_lay_out(&receiver->inboxes[feed], feed, arena);
    receiver->report_store = PD_TAKE(arena, 1, pd_report_store);
}

void pd_receiver_start(pd_receiver *receiver, const pd_welcome *welcome, double arrived_s)
{
    /* The welcome is answered at once, which tells the room the link's own delay. */
    receiver->now = (pd_reception){
        {{.tick = welcome->tick}}, .receipt_count = 1, .arrived_s = arrived_s, .receipt_due = true};
    pd_model_start(&receiver->now.model);
    pd_replica_start(&receiver->replica, welcome->session.player, welcome->relays);
    pd_foresight_start(&receiver->foresight, welcome->session.player, welcome->send_rate_hz);
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++) {
        pd_inbox_start(&receiver->inboxes[feed]);
        receiver->inboxes[feed].through = welcome->tick;
    }
}

static void read_front(pd_receiver *receiver, pd_message *message, part_front *front)
{
    pd_bits *bits = &message->bits;
    front->header = (pd_part_header){0};
    pd_part_header_pass(bits, &front->header, receiver->now.receipts[0].tick);
    front->has_model = pd_pass_flag(bits, false);
    if (front->has_model) {
        pd_model_start(&front->model);
        pd_model_pass(bits, &front->model, receiver->format->code_count);
    }
    if (front->header.index > 0)
        return;
    front->hindrance = (pd_hindrance){0};
    pd_hindrance_pass(bits, &front->hindrance);
    pd_report_read(bits, receiver->format, front->header.tick, receiver->report_store,
                   &front->report);
    front->report.waited_ns = message->waited_ns;
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        front->stretches[feed] = pd_stretch_check(bits, receiver->format, feed, front->header.tick);
}

static void count_troubles(pd_receiver *receiver, const pd_hindrance *hindrance)
{
    pred_stats *stats = pd_client_tally(receiver->client);
    pd_inbox *marks = &receiver->inboxes[PD_FEED_MARKS];
    pd_inbox *effects = &receiver->inboxes[PD_FEED_EFFECTS];
    const uint32_t stalled_ms = PD_MAX(hindrance->stalled_ms, receiver->now.stalled_ms);
    stats->link_limit_kbps = hindrance->limit_kbps;
    stats->room_stalled_s += (stalled_ms - receiver->now.stalled_ms) * 1e-3;
    stats->marks_dropped += marks->lost;
    stats->effects_dropped += effects->lost;
    receiver->now.stalled_ms = stalled_ms;
    marks->lost = effects->lost = 0;
}

/* Hands the core a part's report, with the notices that are ready by then. */
static bool give_report(pd_receiver *receiver, const part_front *front)
{
    pd_inbox *marks = &receiver->inboxes[PD_FEED_MARKS];
    pd_inbox *effects = &receiver->inboxes[PD_FEED_EFFECTS];
    pred_report report = front->report;
    pred_tick tick = front->header.tick;
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        pd_inbox_take(&receiver->inboxes[feed], &front->stretches[feed], tick);
    /* The core takes a report to have every effect through its tick. So while some are still to
     * come, it gets an earlier tick's report, which has waited that much longer. */
    report.tick = PD_MIN(tick, effects->through);
    report.waited_ns +=
        (int64_t)(pd_tick_gap(tick, report.tick) * receiver->format->schema.tick_s * 1e9);
    report.missed_tick = PD_MAX(report.missed_tick, receiver->now.missed_tick);
    report.marks = (const pred_mark *)marks->ready;
    report.mark_count = pd_inbox_count_through(marks, tick);
    report.effects = (const pred_effect *)effects->ready;
    report.effect_count = pd_inbox_count_through(effects, report.tick);
    count_troubles(receiver, &front->hindrance);
    if (pred_client_receive_report(receiver->client, &report) != PRED_OK)
        return false;
    pd_inbox_release(marks, report.mark_count);
    pd_inbox_release(effects, report.effect_count);
    receiver->now.missed_tick = report.missed_tick;
    return true;
}

/* The core judges only entities that a state is known to give. One that lacks a part, or leaves
 * something out, may still have settled all that the player predicts. */
static uint32_t name_resting(pd_receiver *receiver, const pd_part_header *header, pred_state *state)
{
    const pd_reception *now = &receiver->now;
    bool further = header->tick == now->receipts[0].tick;
    uint32_t named = further ? now->named_ranks : 0;
    uint64_t parts = (further ? now->receipts[0].parts : 0) | pd_bit(header->index);
    if (!(parts & pd_bit(0)) || (header->whole && parts == pd_set_through(header->last)))
        return named;
    uint32_t last = ~parts ? pd_lowest_bit(~parts) - 1 : PRED_MAX_PARTS - 1;
    uint32_t settled = last == header->index ? header->settled : now->settled[last];
    for (; named < PD_MIN(settled, (uint32_t)PD_RANK_DRAWN); named++)
        pd_replica_name_resting(&receiver->replica, named, state);
    return named;
}

static void note_part(pd_receiver *receiver, const part_front *front, uint32_t named_ranks,
                      double arrived_s)
{
    const pd_part_header *header = &front->header;
    pd_reception *now = &receiver->now;
    pd_receipt *newest = &now->receipts[0];
    double passed_s = arrived_s - now->arrived_s;
    double stepped_s = pd_tick_gap(header->tick, newest->tick) * receiver->format->schema.tick_s;
    now->lateness_s = fmax(now->lateness_s + passed_s * (1 - DRIFT) - stepped_s, 0);
    if (header->tick != newest->tick) {
        memmove(newest + 1, newest, sizeof now->receipts - sizeof *newest);
        *newest = (pd_receipt){.tick = header->tick};
        now->receipt_count = PD_MIN(now->receipt_count + 1, (uint32_t)PD_MOST_RECEIPTS);
        now->untold++;
        pd_foresight_pass(&receiver->foresight, header->tick);
    }
    newest->parts |= pd_bit(header->index);
    if (newest->parts == pd_set_through(header->last))
        newest->parts = UINT64_MAX;
    now->settled[header->index] = (uint8_t)header->settled;
    now->named_ranks = named_ranks;
    now->arrived_s = arrived_s;
    now->receipt_due = true;
    if (front->has_model)
        now->model = front->model;
    if (header->restated)
        now->needs_restate = false;

    receiver->channel->heard = true;
    pd_replica_commit(&receiver->replica, header->tick);
    if (!receiver->channel->ordered)
        pd_action_log_confirm(receiver->log, header->input_tick);
}

/* Reads a part's entries and hands all of it to the core. */
static uint32_t give_part(pd_receiver *receiver, pd_message *message, const part_front *front,
                          uint32_t envelope_drop, double now_s)
{
    const pd_part_header *header = &front->header;
    pd_reception *now = &receiver->now;
    pred_state state = {.tick = header->tick,
                        .input_tick = header->input_tick,
                        .waited_ns = message->waited_ns,
                        .omitted = header->whole ? PRED_OMITTED_UNCHANGED : PRED_OMITTED_UNKNOWN,
                        .part = header->index,
                        .part_count = header->last + 1};
    const pd_replica_context context = {front->has_model ? &front->model : &now->model,
                                        pd_foresight_find(&receiver->foresight, header->tick)};
    uint32_t drop = pd_replica_read(&receiver->replica, &message->bits, context, &state);
    /* What follows a hole may well read as nonsense. */
    if (drop == PRED_DROP_MALFORMED && envelope_drop != PRED_DROP_BASELINE)
        return drop;
    if (envelope_drop != PD_INTACT)
        drop = envelope_drop;
    uint32_t named_ranks = drop == PD_INTACT ? name_resting(receiver, header, &state) : 0;
    /* The core refuses only a report that is far off. It is for the state to show whether the
     * client is. */
    if (drop == PD_INTACT && header->index == 0)
        give_report(receiver, front);
    bool taken =
        drop == PD_INTACT && pred_client_receive_state(receiver->client, &state) == PRED_OK;
    if (taken) {
        receiver->channel->taken = message->tag + 1;
        note_part(receiver, front, named_ranks, now_s - (double)message->waited_ns * 1e-9);
        return receiver->replica.overflows ? PRED_DROP_OVERSIZED : PD_INTACT;
    }

    /* On datagrams the missing receipt is enough. An ordered stream has to be told. */
    now->needs_restate = receiver->channel->ordered;
    now->restate_s = now_s;
    return drop;
}

static void count_losses(pd_receiver *receiver, const part_front *front)
{
    const uint32_t usual = pd_send_interval(receiver->foresight.send_rate_hz,
                                            receiver->format->schema.game.tick_rate_hz);
    pd_client_tally(receiver->client)->states_lost += pd_losses_hear(
        &receiver->now.losses, front->header.tick, PD_MAX(front->hindrance.interval, usual));
}

uint32_t pd_receiver_take_part(pd_receiver *receiver, pd_message *message, uint32_t envelope_drop,
                               double now_s)
{
    const pd_reception *now = &receiver->now;
    const pd_receipt *newest = &now->receipts[0];
    part_front front;
    const pd_part_header *header = &front.header;
    read_front(receiver, message, &front);
    if (message->bits.failed)
        return PRED_DROP_MALFORMED;
    if (header->index == 0 && !receiver->channel->ordered)
        count_losses(receiver, &front);
    if (header->tick == newest->tick && newest->parts & pd_bit(header->index))
        return PRED_DROP_OLD; /* Doubled. */
    /* The state is overtaken, but how its input arrived is still news. */
    if (header->tick < newest->tick) {
        if (header->index == 0 && !give_report(receiver, &front))
            return PD_INTACT; /* The core has counted this drop. */
        return PRED_DROP_OLD;
    }
    if (now->needs_restate && !header->restated)
        return PRED_DROP_BASELINE;
    return give_part(receiver, message, &front, now->needs_restate ? PD_INTACT : envelope_drop,
                     now_s);
}

uint32_t pd_receiver_take_notices(pd_receiver *receiver, pd_message *message)
{
    pred_tick tick = pd_pass_state_tick(&message->bits, 0, receiver->now.receipts[0].tick);
    pd_unread_stretch stretches[PD_FEEDS];
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        stretches[feed] = pd_stretch_check(&message->bits, receiver->format, feed, tick);
    if (!pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    /* Unlike a part, this says nothing of a feed that it has no stretch of. */
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        if (stretches[feed].present)
            pd_inbox_take(&receiver->inboxes[feed], &stretches[feed], tick);
    return PD_INTACT;
}

static uint32_t in_feedback_steps(double seconds)
{
    return (uint32_t)pd_clamp(seconds / PD_FEEDBACK_STEP_S + 0.5, 0, UINT32_MAX);
}

void pd_receiver_give_feedback(pd_receiver *receiver, double now_s, pd_feedback *feedback)
{
    pd_reception *now = &receiver->now;
    bool ordered = receiver->channel->ordered;
    feedback->receipt_count =
        ordered ? 1 : PD_MIN(PD_MAX(now->untold, 1U) + PD_RECEIPT_COPIES - 1, now->receipt_count);
    memcpy(feedback->receipts, now->receipts, feedback->receipt_count * sizeof *now->receipts);
    feedback->lateness = in_feedback_steps(now->lateness_s);
    feedback->held = in_feedback_steps(now_s - now->arrived_s);
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++) {
        feedback->taken[feed] = receiver->inboxes[feed].taken;
        feedback->tells_taken[feed] = receiver->inboxes[feed].answer_due;
        receiver->inboxes[feed].answer_due = false;
    }
    pd_foresight_claim(&receiver->foresight, receiver->client, ordered, feedback);
    now->untold = 0;
    now->receipt_due = false;
}
