/* Hearing what a client says of its stream. A false word can change only what that client is sent.
 */
#include "wire/room/stream.h"

void pd_stream_confirm(pd_stream *stream, const pd_streamer *streamer, uint64_t number,
                       uint64_t parts)
{
    const pd_send *send = pd_sends_at(&stream->viewer.sends, number);
    pd_viewer_confirm(&stream->viewer, number, parts);
    if (parts & pd_bit(0) && !send->is_probe) /* The part with the report. */
        stream->reported_tick = PD_MAX(stream->reported_tick, send->tick);
    if (send->model == streamer->fitter.edition && send->tells_model)
        stream->model = send->model;
}

/* True if it tells of a part for the first time. */
static bool take_receipt(pd_stream *stream, const pd_streamer *streamer, uint64_t number,
                         uint64_t parts)
{
    const pd_sends *sends = &stream->viewer.sends;
    pd_send *send = pd_sends_at(sends, number);
    parts &= send->unanswered;
    if (!parts)
        return false;
    send->unanswered &= ~parts;
    send->answered |= parts;
    PD_EACH_BIT (part, parts)
        stream->delivered +=
            pd_sends_part(sends, send, part)->bytes + (part ? 0 : send->further_bytes);
    if (!stream->channel->ordered)
        pd_stream_confirm(stream, streamer, number, parts);
    return true;
}

/* A receipt for a state of an ordered stream is one for all before it. */
static void take_earlier_receipts(pd_stream *stream, const pd_streamer *streamer,
                                  const pd_feedback *feedback, uint64_t number)
{
    const pd_sends *sends = &stream->viewer.sends;
    for (uint64_t earlier = sends->answered; stream->channel->ordered && earlier < number;
         earlier++)
        take_receipt(stream, streamer, earlier, UINT64_MAX);
    for (uint32_t i = 1; i < feedback->receipt_count; i++) {
        number = pd_sends_find(sends, number, feedback->receipts[i].tick);
        if (pd_sends_at(sends, number)->tick == feedback->receipts[i].tick)
            take_receipt(stream, streamer, number, feedback->receipts[i].parts);
    }
}

/* A send, as if it had arrived at a time on the room's clock, so late on the client's. */
static pd_transit transit_of(const pd_stream *stream, uint64_t number, double arrived_s,
                             double lateness_s)
{
    const pd_sends *sends = &stream->viewer.sends;
    const pd_send *send = pd_sends_at(sends, number);
    uint64_t before = number > sends->oldest ? pd_sends_at(sends, number - 1)->bytes : send->bytes;
    /* Parts after the last that has come may still be on their way. */
    uint64_t through = send->bytes;
    PD_EACH_BIT (part, send->unanswered & ~pd_set_through(pd_bit_length(send->answered >> 1)))
        through -= pd_sends_part(sends, send, part)->bytes;
    return (pd_transit){send->at_s,
                        {arrived_s - send->at_s, lateness_s},
                        through - before,
                        through,
                        .delivered = stream->delivered};
}

/* `number` is the newest send that the client has, and `arrived` says that this is news. */
static void time_stream(pd_stream *stream, const pd_feedback *feedback, double heard_s,
                        uint64_t number, bool arrived)
{
    const pd_sends *sends = &stream->viewer.sends;
    double held_s = feedback->held * PD_FEEDBACK_STEP_S;
    double lateness_s = feedback->lateness * PD_FEEDBACK_STEP_S;
    /* The first message times the welcome, which met no queue of ours. */
    if (arrived || !stream->heard)
        pd_rate_hear_arrival(&stream->rate,
                             transit_of(stream, number, heard_s - held_s, lateness_s));
    stream->heard = true;
    if (number == sends->newest) {
        pd_rate_hear_absence(&stream->rate, heard_s, NULL);
        return;
    }
    double later_s = pd_sends_at(sends, number + 1)->at_s - pd_sends_at(sends, number)->at_s;
    const pd_transit next = transit_of(stream, number + 1, heard_s, lateness_s + held_s - later_s);
    pd_rate_hear_absence(&stream->rate, heard_s, &next);
}

static void take_claims(pd_stream *stream, const pd_feedback *feedback, pred_tick now)
{
    for (const pd_claim *claim = feedback->claims; claim < feedback->claims + feedback->claim_count;
         claim++)
        if (claim->tick > now && claim->tick - now <= PD_KEPT_CLAIMS)
            stream->claims[claim->tick % PD_KEPT_CLAIMS] = *claim;
}

bool pd_stream_hear(pd_stream *stream, const pd_streamer *streamer, const pd_feedback *feedback,
                    double heard_s)
{
    pd_sends *sends = &stream->viewer.sends;
    const pd_receipt *newest = &feedback->receipts[0];
    uint64_t number = pd_sends_find(sends, sends->newest, newest->tick);
    const pd_send *send = pd_sends_at(sends, number);
    take_claims(stream, feedback, streamer->snapshots.tick);
    if (send->tick != newest->tick)
        return false; /* No such state was sent, or it is long forgotten. */
    take_earlier_receipts(stream, streamer, feedback, number);
    bool arrived = take_receipt(stream, streamer, number, newest->parts);
    for (pd_feed feed = 0; feed < PD_FEEDS; feed++)
        if (feedback->tells_taken[feed])
            pd_feeder_hear(&stream->feeders[feed], feedback->taken[feed], send->tick,
                           newest->parts & pd_bit(0) ? send->fed[feed] : feedback->taken[feed],
                           streamer->snapshots.tick);
    if (number < sends->answered)
        return false; /* The message was overtaken. */
    bool newer = number > sends->answered;
    sends->answered = number;
    time_stream(stream, feedback, heard_s, number, arrived || newer);
    return newer;
}
