/* Carrying letters over a connection of either delivery.
 *
 * A stream goes in numbered chunks, each sent again until a receipt names it. A receiver hands on
 * each letter as soon as it is whole, so a receipt also says which have been read. One that wants
 * no more for now just does not take the chunk. */
#ifndef PD_WIRE_MAIL_MAIL_H
#define PD_WIRE_MAIL_MAIL_H

#include "wire/channel.h"
#include "wire/mail/letters.h"
#include "wire/mail/tempo.h"

enum {
    PD_CHUNKS_IN_FLIGHT = 64, /* So that a word says which have come. */
    PD_MAIL_PER_SECOND = 250  /* The most wire messages that a side sends of it. */
};

typedef struct pd_chunk {
    double sent_s;
    uint32_t place;
    uint16_t size, sendings;
} pd_chunk;

/* The chunks after all those that have arrived without a gap. */
typedef struct pd_chunks {
    pd_chunk ring[PD_CHUNKS_IN_FLIGHT]; /* By number. */
    uint64_t arrived;                   /* A bit for each, from the first on. */
    uint32_t first;
} pd_chunks;

/* What starts over with each connection. */
typedef struct pd_carriage {
    pd_chunks outgoing, incoming;
    uint32_t next_chunk, next_place; /* To be sent. */
    uint32_t flying;                 /* Bytes with no receipt. */
    pd_tempo tempo;
    double acted_s;
    double stuck_since_s; /* No chunk has arrived since then, though one should have. */
    /* For the next receipt: the other side's time of the last chunk, and ours when it came. */
    uint32_t echo_ms;
    double echo_s;
    bool receipt_due;
} pd_carriage;

typedef struct pd_mail {
    pd_outtray out;
    pd_intray in;
    pd_carriage carriage;
} pd_mail;

/* With a queue of 0 bytes it carries only the wire's own letters. */
void pd_mail_lay_out(pd_mail *mail, uint32_t queue_bytes, pd_arena *arena);

/* Empties both streams, for a new player. */
void pd_mail_clear(pd_mail *mail);

/* Starts on a connection whose other side has had so many bytes. False if it cannot have. */
bool pd_mail_connect(pd_mail *mail, uint32_t had, double now_s);

/* Takes a wire message of mail, but its chunk only if that is `wanted`. Read the letters before
 * the next. Returns a pred_drop, or PD_INTACT. */
uint32_t pd_mail_take(pd_mail *mail, pd_message *message, bool wanted, double now_s);

/* Sends what is due. */
void pd_mail_send(pd_mail *mail, pd_channel *channel, double now_s);

/* About how many bytes of our stream the other side has had. */
uint32_t pd_mail_delivered(const pd_mail *mail);

/* How long the other side has taken nothing of what was sent. */
double pd_mail_stuck_s(const pd_mail *mail, double now_s);

#endif
