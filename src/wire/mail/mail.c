#include "wire/mail/mail.h"

enum {
    CHUNK_NUMBER_BITS = 16,
    PLACE_BITS = 32,
    MAIL_TIME_BITS = 16, /* Of milliseconds. */
    MAIL_HEADER = 32,    /* Bytes that all of a wire message but its chunk fit in. */
    MOST_DOUBLINGS = 3   /* Of the wait for a receipt, when a chunk is lost again and again. */
};

/* With the tempo's greatest rate, this keeps within PD_MAIL_PER_SECOND. */
#define MAIL_INTERVAL_S 0.008
/* An ordered stream loses nothing, so only a chunk that was not wanted has to go again. */
#define ORDERED_PATIENCE_S 1.0

/* One wire message of mail. */
typedef struct mail_slip {
    bool has_receipt;
    uint32_t first; /* Low bits. With `arrived`, as in pd_chunks. */
    uint64_t arrived;
    uint32_t echo_ms; /* The last chunk's time, plus how long ago that came. */
    bool has_chunk;
    uint32_t number, place, sent_ms;
} mail_slip;

static void pass_slip(pd_bits *bits, mail_slip *slip)
{
    slip->has_receipt = pd_pass_flag(bits, slip->has_receipt);
    if (slip->has_receipt) {
        slip->first = (uint32_t)pd_pass_bits(bits, slip->first, CHUNK_NUMBER_BITS);
        slip->arrived = pd_pass_number(bits, slip->arrived, 0);
        slip->echo_ms = (uint32_t)pd_pass_bits(bits, slip->echo_ms, MAIL_TIME_BITS);
    }
    slip->has_chunk = pd_pass_flag(bits, slip->has_chunk);
    if (slip->has_chunk) {
        slip->number = (uint32_t)pd_pass_bits(bits, slip->number, CHUNK_NUMBER_BITS);
        slip->place = (uint32_t)pd_pass_bits(bits, slip->place, PLACE_BITS);
        slip->sent_ms = (uint32_t)pd_pass_bits(bits, slip->sent_ms, MAIL_TIME_BITS);
    }
}

/* Wraps; only differences are used. */
static uint32_t in_ms(double seconds)
{
    return (uint32_t)fmod(fmax(seconds, 0) * 1e3 + 0.5, 1 << MAIL_TIME_BITS);
}

static pd_chunk *chunk_at(pd_chunks *chunks, uint32_t ahead)
{
    return &chunks->ring[(chunks->first + ahead) % PD_CHUNKS_IN_FLIGHT];
}

/* How far a number is ahead of the first. One that is behind comes out as very far. */
static uint32_t chunks_ahead(const pd_chunks *chunks, uint32_t number)
{
    return (uint32_t)pd_low_bits(number - chunks->first, CHUNK_NUMBER_BITS);
}

/* Moves past the first chunk and returns it, if it has arrived. */
static const pd_chunk *pass_arrived(pd_chunks *chunks)
{
    if (!(chunks->arrived & 1))
        return NULL;
    const pd_chunk *chunk = chunk_at(chunks, 0);
    chunks->arrived >>= 1;
    chunks->first++;
    return chunk;
}

void pd_mail_lay_out(pd_mail *mail, uint32_t queue_bytes, pd_arena *arena)
{
    mail->out = pd_outtray_make(arena, queue_bytes);
    mail->in = pd_intray_make(arena, queue_bytes);
}

void pd_mail_clear(pd_mail *mail)
{
    pd_outtray_clear(&mail->out);
    pd_intray_clear(&mail->in);
}

bool pd_mail_connect(pd_mail *mail, uint32_t had, double now_s)
{
    if (!pd_letters_span(&mail->out.letters, had))
        return false;
    pd_outtray_confirm(&mail->out, had);
    mail->carriage = (pd_carriage){.next_place = had, .acted_s = -INFINITY};
    pd_tempo_start(&mail->carriage.tempo, now_s);
    return true;
}

/* --- Taking --- */

static void take_mail_receipt(pd_mail *mail, const mail_slip *slip, double arrived_s)
{
    pd_carriage *carriage = &mail->carriage;
    pd_chunks *chunks = &carriage->outgoing;
    uint32_t count = carriage->next_chunk - chunks->first;
    uint32_t ahead = chunks_ahead(chunks, slip->first);
    if (ahead > count || count == 0)
        return; /* It was overtaken. */
    uint64_t named =
        ahead < PD_CHUNKS_IN_FLIGHT ? slip->arrived << ahead | (pd_bit(ahead) - 1) : UINT64_MAX;
    named &= pd_set_through(count - 1) & ~chunks->arrived;
    if (!named)
        return;
    chunks->arrived |= named;
    PD_EACH_BIT (i, named)
        carriage->flying -= chunk_at(chunks, i)->size;
    for (const pd_chunk *chunk; (chunk = pass_arrived(chunks));) {
        pd_outtray_confirm(&mail->out, chunk->place + chunk->size);
        carriage->stuck_since_s = arrived_s;
    }
    /* Signed, since rounding may take a round trip of nothing below it. */
    int16_t trip_ms = (int16_t)(in_ms(arrived_s) - slip->echo_ms);
    pd_tempo_hear(&carriage->tempo, arrived_s, fmax(trip_ms * 1e-3, 0),
                  carriage->next_place != mail->out.letters.end);
}

static uint32_t take_chunk(pd_mail *mail, const mail_slip *slip, const uint8_t *data, uint32_t size)
{
    pd_chunks *chunks = &mail->carriage.incoming;
    pd_letters *letters = &mail->in.letters;
    uint32_t ahead = chunks_ahead(chunks, slip->number);
    if (ahead >= PD_CHUNKS_IN_FLIGHT || chunks->arrived & pd_bit(ahead))
        return PRED_DROP_OLD;
    if (!pd_intray_store(&mail->in, slip->place, data, size))
        return PRED_DROP_OVERSIZED;
    *chunk_at(chunks, ahead) = (pd_chunk){.place = slip->place, .size = (uint16_t)size};
    chunks->arrived |= pd_bit(ahead);
    /* A chunk that does not follow on would leave a gap with an earlier player's bytes in it. */
    uint32_t drop = PD_INTACT;
    for (const pd_chunk *chunk; (chunk = pass_arrived(chunks));)
        if (chunk->place == letters->end)
            letters->end += chunk->size;
        else
            drop = PRED_DROP_MALFORMED;
    return drop;
}

uint32_t pd_mail_take(pd_mail *mail, pd_message *message, bool wanted, double now_s)
{
    pd_bits *bits = &message->bits;
    mail_slip slip = {0};
    pass_slip(bits, &slip);
    size_t header = (bits->at + 7) / 8;
    size_t size = bits->end / 8 - header;
    if (bits->failed || slip.has_chunk != (size > 0) || size > PD_LARGEST_CHUNK)
        return PRED_DROP_MALFORMED;
    double arrived_s = now_s - (double)message->waited_ns * 1e-9;
    if (slip.has_receipt)
        take_mail_receipt(mail, &slip, arrived_s);
    if (!slip.has_chunk)
        return PD_INTACT;
    if (!wanted)
        return PRED_DROP_FLOOD;
    pd_carriage *carriage = &mail->carriage;
    carriage->receipt_due = true;
    carriage->echo_ms = slip.sent_ms;
    carriage->echo_s = arrived_s;
    return take_chunk(mail, &slip, bits->in + header, (uint32_t)size);
}

/* --- Sending --- */

/* Sends any receipt that is due, and a chunk unless that is null. False if it was not taken. */
static bool send_slip(pd_mail *mail, pd_channel *channel, pd_chunk *chunk, uint32_t number,
                      double now_s)
{
    uint8_t buffer[MAIL_HEADER + PD_LARGEST_CHUNK + PD_BITS_SLACK];
    pd_carriage *carriage = &mail->carriage;
    mail_slip slip = {carriage->receipt_due,
                      carriage->incoming.first,
                      carriage->incoming.arrived,
                      carriage->echo_ms + in_ms(now_s - carriage->echo_s),
                      chunk != NULL,
                      number,
                      chunk ? chunk->place : 0,
                      in_ms(now_s)};
    pd_bits bits = pd_channel_begin(channel, PD_MAIL, buffer, MAIL_HEADER);
    pass_slip(&bits, &slip);
    uint32_t size = pd_bits_finish(&bits);
    PD_ASSERT(!bits.failed);
    if (chunk) {
        memcpy(buffer + size, pd_letters_at(&mail->out.letters, chunk->place), chunk->size);
        size += chunk->size;
    }
    carriage->acted_s = now_s;
    if (pd_channel_send(channel, buffer, size) != PRED_OK)
        return false;
    carriage->receipt_due = false;
    if (chunk) {
        carriage->tempo.credit -= chunk->size;
        chunk->sent_s = now_s;
        chunk->sendings = (uint16_t)PD_MIN(chunk->sendings + 1, MOST_DOUBLINGS + 1);
    }
    return true;
}

/* False if there is no credit or no room for more. */
static bool resend_lost(pd_mail *mail, pd_channel *channel, double now_s)
{
    pd_carriage *carriage = &mail->carriage;
    pd_chunks *chunks = &carriage->outgoing;
    double patience_s =
        pd_tempo_patience_s(&carriage->tempo) + (channel->ordered ? ORDERED_PATIENCE_S : 0);
    for (uint32_t i = 0; i < carriage->next_chunk - chunks->first; i++) {
        pd_chunk *chunk = chunk_at(chunks, i);
        if (chunks->arrived & pd_bit(i) ||
            now_s - chunk->sent_s < patience_s * (double)pd_bit(chunk->sendings - 1U))
            continue;
        bool lost_before = chunk->sendings > 1;
        if (carriage->tempo.credit <= 0 ||
            !send_slip(mail, channel, chunk, chunks->first + i, now_s))
            return false;
        if (lost_before)
            pd_tempo_ease(&carriage->tempo);
    }
    return true;
}

static bool send_next_chunk(pd_mail *mail, pd_channel *channel, double now_s)
{
    pd_carriage *carriage = &mail->carriage;
    const pd_tempo *tempo = &carriage->tempo;
    uint32_t ahead = carriage->next_chunk - carriage->outgoing.first;
    uint32_t most = PD_MIN(mail->out.letters.end - carriage->next_place,
                           PD_MIN(channel->message_size - MAIL_HEADER, (uint32_t)PD_LARGEST_CHUNK));
    if (most == 0 || ahead == PD_CHUNKS_IN_FLIGHT || carriage->flying > pd_tempo_window(tempo) ||
        tempo->credit < fmin(most, pd_tempo_chunk(tempo)))
        return false;
    pd_chunk *chunk = chunk_at(&carriage->outgoing, ahead);
    *chunk = (pd_chunk){.place = carriage->next_place, .size = (uint16_t)fmin(most, tempo->credit)};
    if (!send_slip(mail, channel, chunk, carriage->next_chunk, now_s))
        return false;
    if (ahead == 0)
        carriage->stuck_since_s = now_s;
    carriage->next_chunk++;
    carriage->next_place += chunk->size;
    carriage->flying += chunk->size;
    return true;
}

void pd_mail_send(pd_mail *mail, pd_channel *channel, double now_s)
{
    pd_carriage *carriage = &mail->carriage;
    if (now_s - carriage->acted_s < MAIL_INTERVAL_S)
        return;
    if (mail->out.letters.first != mail->out.letters.end) {
        pd_tempo_grant(&carriage->tempo, now_s, mail->out.letters.end - mail->out.letters.first);
        for (bool more = resend_lost(mail, channel, now_s); more;)
            more = send_next_chunk(mail, channel, now_s);
    }
    if (carriage->receipt_due)
        send_slip(mail, channel, NULL, 0, now_s);
}

uint32_t pd_mail_delivered(const pd_mail *mail)
{
    return mail->carriage.next_place - mail->carriage.flying;
}

double pd_mail_stuck_s(const pd_mail *mail, double now_s)
{
    return mail->carriage.flying ? now_s - mail->carriage.stuck_since_s : 0;
}
