#include "wire/channel.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

enum {
    TAG_AT = 1,        /* The bit where an envelope's tag begins, after the play flag. */
    SEQUENCE_BITS = 3, /* A hole in an ordered stream is a fault, so a few bits will find it. */
    KIND_BITS = 4,
    CUT_COUNT_BITS = 12,
    PIECE_BITS = 6,   /* Enough for PD_MOST_PIECES. */
    STRIDE_BITS = 14, /* Enough for PD_LARGEST_MESSAGE less a header. */
    /* A piece that is fewer cut messages behind than this is late. Any other begins a new one. */
    LATE_CUTS = 64,
    LAST_MESSAGE_COPIES = 3, /* On datagrams: at a tenth lost, one in a thousand goes unheard. */
    MOST_PEERS = 1 << 20     /* Far more than a room serves; it only bounds the memory. */
};

/* What the other side gets to be heard in, after a long frame of our own. */
#define LAST_CHANCE_S 1.0

pred_result pd_transport_take(pred_transport *transport, const pred_transport *given, bool client,
                              pred_error *error)
{
    *transport = (pred_transport){.size = sizeof *transport};
    if (!pd_sized_take(transport, sizeof *transport, given) || !transport->poll ||
        !transport->receive || !transport->send || !transport->flush || !transport->close ||
        (client && !transport->open))
        return pd_fail(error, PRED_ERROR_SETTING, "transport: its size or a function is missing");
    const pd_setting settings[] = {
        {"transport.delivery", transport->delivery, PRED_ORDERED, PRED_DATAGRAM},
        {"transport.max_message_size", transport->max_message_size, PD_SMALLEST_MESSAGE,
         UINT32_MAX},
        {"transport.max_peers", transport->max_peers, 1, MOST_PEERS},
    };
    return pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
}

pd_channel pd_channel_start(const pred_transport *transport, pred_traffic *traffic, uint32_t peer)
{
    return (pd_channel){.transport = transport,
                        .traffic = traffic,
                        .peer = peer,
                        .message_size = pd_transport_message_size(transport),
                        .ordered = transport->delivery == PRED_ORDERED};
}

static void pass_envelope(const pd_channel *channel, pd_message *message)
{
    pd_bits *bits = &message->bits;
    bool play = pd_pass_flag(bits, message->kind == PD_PLAY);
    message->tag =
        (uint32_t)pd_pass_bits(bits, 0, channel->ordered ? SEQUENCE_BITS : PD_EPOCH_BITS);
    message->kind = play ? PD_PLAY : (uint32_t)pd_pass_bits(bits, message->kind, KIND_BITS);
}

pd_bits pd_channel_begin(const pd_channel *channel, pd_message_kind kind, uint8_t *buffer,
                         size_t capacity)
{
    pd_message message = {.bits = pd_bits_writer(buffer, capacity), .kind = kind};
    pass_envelope(channel, &message);
    return message.bits;
}

static bool is_play(const uint8_t *data)
{
    return (data[0] & 1) != 0;
}

/* The tag is filled in only now, as a message that was written may never be sent. */
static void tag_message(const pd_channel *channel, uint8_t *data)
{
    if (!channel->ordered)
        pd_bits_patch(data, TAG_AT, channel->epoch);
    else if (is_play(data))
        pd_bits_patch(data, TAG_AT, (uint32_t)pd_low_bits(channel->sent, SEQUENCE_BITS));
}

static pred_result hand_to_transport(const pd_channel *channel, const uint8_t *data, uint32_t size)
{
    const pred_transport *transport = channel->transport;
    pred_result result = transport->send(channel->peer, data, size, transport->user);
    if (result == PRED_OK)
        channel->traffic->bytes_sent += size;
    else
        channel->traffic->drops[PRED_DROP_UNSENT]++;
    return result;
}

static pred_result send_in_pieces(pd_channel *channel, const uint8_t *data, uint32_t size)
{
    uint8_t piece[PD_LARGEST_MESSAGE + PD_BITS_SLACK];
    uint32_t stride = channel->message_size - PD_PIECE_HEADER;
    uint32_t last = (size - 1) / stride;
    pred_result result = last < PD_MOST_PIECES ? PRED_OK : PRED_ERROR_TRANSPORT;
    channel->cut_count++;
    for (uint32_t index = 0; index <= last && result == PRED_OK; index++) {
        pd_bits bits = pd_channel_begin(channel, PD_PIECE, piece, channel->message_size);
        uint32_t length = PD_MIN(stride, size - index * stride);
        pd_pass_bits(&bits, channel->cut_count, CUT_COUNT_BITS);
        pd_pass_bits(&bits, last, PIECE_BITS);
        pd_pass_bits(&bits, stride, STRIDE_BITS);
        pd_pass_bits(&bits, index, PIECE_BITS);
        uint32_t header = pd_bits_finish(&bits);
        memcpy(piece + header, data + (size_t)index * stride, length);
        tag_message(channel, piece);
        result = hand_to_transport(channel, piece, header + length);
    }
    return result;
}

pred_result pd_channel_send(pd_channel *channel, uint8_t *data, uint32_t size)
{
    tag_message(channel, data);
    pred_result result = size > channel->message_size ? send_in_pieces(channel, data, size)
                                                      : hand_to_transport(channel, data, size);
    if (result == PRED_OK && is_play(data))
        channel->sent++;
    channel->broken |= result != PRED_OK && result != PRED_ERROR_FULL;
    return result;
}

void pd_channel_close(pd_channel *channel, uint8_t *data, uint32_t size)
{
    /* Nobody will be here to repeat it later. Each flush keeps two copies out of one packet. */
    for (int copy = 1; !channel->ordered && copy < LAST_MESSAGE_COPIES; copy++) {
        pd_channel_send(channel, data, size);
        channel->transport->flush(channel->transport->user);
    }
    pd_channel_send(channel, data, size);
    channel->transport->close(channel->peer, channel->transport->user);
}

uint32_t pd_channel_read(const pd_channel *channel, const void *data, uint32_t size,
                         pd_message *message)
{
    message->bits = pd_bits_reader(data, data ? size : 0);
    message->kind = 0;
    pass_envelope(channel, message);
    return message->bits.failed ? PRED_DROP_MALFORMED : PD_INTACT;
}

uint32_t pd_channel_check(const pd_channel *channel, const pd_message *message)
{
    if (!channel->ordered)
        return message->tag == channel->epoch ? PD_INTACT : PRED_DROP_EPOCH;
    if (message->kind != PD_PLAY)
        return PD_INTACT; /* Only play messages are counted. */
    uint64_t behind = pd_low_bits(channel->taken - message->tag, SEQUENCE_BITS);
    if (behind == 0)
        return PD_INTACT;
    if (behind == 1)
        return PRED_DROP_OLD; /* The last one again. */
    return PRED_DROP_BASELINE;
}

uint32_t pd_pieces_add(pd_pieces *pieces, pd_bits *bits, uint32_t *size)
{
    uint32_t header = (uint32_t)pd_pass_bits(bits, 0, CUT_COUNT_BITS + PIECE_BITS + STRIDE_BITS);
    uint32_t last = (uint32_t)pd_low_bits(header >> CUT_COUNT_BITS, PIECE_BITS);
    uint32_t stride = header >> (CUT_COUNT_BITS + PIECE_BITS);
    uint32_t index = (uint32_t)pd_pass_bits(bits, 0, PIECE_BITS);
    size_t header_size = (bits->at + 7) / 8;
    size_t length = bits->end / 8 - header_size;
    size_t start = (size_t)index * stride;
    *size = 0;
    if (bits->failed || index > last || length == 0 || length > stride)
        return PRED_DROP_MALFORMED;
    if (index < last && length < stride)
        return PRED_DROP_MALFORMED; /* Only the last piece may be short. */
    if (start + length > pieces->capacity || (size_t)last * stride >= pieces->capacity)
        return PRED_DROP_OVERSIZED;
    if (header != pieces->header) {
        /* A straggler must not throw away the pieces of the message that overtook it. */
        uint64_t behind = pd_low_bits(pieces->header - header, CUT_COUNT_BITS);
        if (behind > 0 && behind < LATE_CUTS)
            return PRED_DROP_OLD;
        pieces->header = header;
        pieces->have = 0;
    }
    memcpy(pieces->data + start, bits->in + header_size, length);
    pieces->have |= pd_bit(index);
    pieces->newest = index;
    if (index == last)
        pieces->size = (uint32_t)(start + length);
    if (pieces->have == pd_set_through(last))
        *size = pieces->size;
    return PD_INTACT;
}

bool pd_channel_timed_out(pd_channel *channel, double frame_s, double timeout_s)
{
    double last_chance_from_s = timeout_s - PD_MIN(LAST_CHANCE_S, timeout_s / 2);
    double before_s = channel->heard ? 0 : channel->quiet_s;
    channel->heard = false;
    channel->quiet_s = before_s + frame_s;
    /* No one frame skips the last chance: the silence may have been our own. */
    if (before_s < last_chance_from_s && channel->quiet_s > last_chance_from_s)
        channel->quiet_s = last_chance_from_s;
    return channel->quiet_s >= timeout_s;
}
