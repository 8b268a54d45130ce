/* The hosts' messages, as letters in a stream of bytes each way.
 *
 * A letter is a head of 32 bits, with its kind and size, and then its bytes. A place in a stream is
 * a count of all bytes before it, which wraps. The streams outlast a connection. */
#ifndef PD_WIRE_MAIL_LETTERS_H
#define PD_WIRE_MAIL_LETTERS_H

#include "base/memory.h"

#include <pred/match.h>

enum {
    PD_LETTER_HEAD = 4,        /* Bytes. */
    PD_LARGEST_CHUNK = 1024,   /* Bytes of a stream that travel together. */
    PD_MAIL_QUEUE = 128 * 1024 /* By default: the longest message, and as much again behind it. */
};

typedef enum pd_letter_kind {
    PD_LETTER_MESSAGE,
    /* The wire's own hold the turn of the session that they are about, in 32 bits. */
    PD_LETTER_MOVE,  /* To a client: say hello again, to another room. */
    PD_LETTER_LOADED /* To a room. */
} pd_letter_kind;

typedef struct pd_letter {
    const void *data;
    uint32_t size;
    uint32_t kind; /* A pd_letter_kind, if the other side is honest. */
    uint32_t turn; /* Of one of the wire's own. */
} pd_letter;

/* A stretch of a stream. `data + skipped` has the byte at `first`. */
typedef struct pd_letters {
    uint8_t *data;
    uint32_t capacity, skipped;
    uint32_t first, end;
} pd_letters;

/* The letters that are not known to have arrived whole. */
typedef struct pd_outtray {
    pd_letters letters;
    uint32_t messages; /* How many of them are the host's. */
} pd_outtray;

/* What has arrived and is unread. Up to `top`, some bytes past the end have come early. */
typedef struct pd_intray {
    pd_letters letters;
    uint32_t top;
} pd_intray;

/* For a queue of so many bytes. With 0, these hold only the wire's own letters. */
pd_outtray pd_outtray_make(pd_arena *arena, uint32_t queue_bytes);
pd_intray pd_intray_make(pd_arena *arena, uint32_t queue_bytes);

void pd_outtray_clear(pd_outtray *tray);
void pd_intray_clear(pd_intray *tray);

/* Why a host's message cannot go on any connection. */
pred_result pd_message_check(const void *data, uint32_t size, pred_error *error);

bool pd_outtray_fits(const pd_outtray *tray, uint32_t size);

/* The message must fit. */
void pd_outtray_add_message(pd_outtray *tray, const void *data, uint32_t size);

/* Messages leave room for a few of these. False if that is used up. */
bool pd_outtray_add_own(pd_outtray *tray, pd_letter_kind kind, uint32_t turn);

/* Takes back what was added since `before` was copied. None of it may have been sent. */
void pd_outtray_undo(pd_outtray *tray, const pd_outtray *before);

/* The other side has all bytes before that place. */
void pd_outtray_confirm(pd_outtray *tray, uint32_t place);

static inline uint8_t *pd_letters_at(const pd_letters *letters, uint32_t place)
{
    return letters->data + letters->skipped + (uint32_t)(place - letters->first);
}

/* Whether a place is from the first to the end. */
static inline bool pd_letters_span(const pd_letters *letters, uint32_t place)
{
    return place - letters->first <= letters->end - letters->first;
}

/* Stores bytes at or past the end, which it does not move. False if they do not fit. */
bool pd_intray_store(pd_intray *tray, uint32_t place, const uint8_t *data, uint32_t size);

/* Takes the next letter if it is whole. Its bytes last until more are stored. */
bool pd_intray_take(pd_intray *tray, pd_letter *letter);

/* Whether the next letter is longer than the tray holds, so that it never will be whole. */
bool pd_intray_is_jammed(const pd_intray *tray);

/* Forgets all that is unread, as if it had not come. */
void pd_intray_drop_unread(pd_intray *tray);

#endif
