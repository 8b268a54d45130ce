/* One direction of an in-memory link that carries copies of plain messages. */
#ifndef TESTS_SUPPORT_POST_H
#define TESTS_SUPPORT_POST_H

#include "support/test.h"

/* Actions on the way up, or a report and a state on the way down. It owns all that they point to.
 */
typedef struct letter {
    struct letter *next;
    int64_t arrives_ns;
    pred_actions actions;
    pred_report report;
    pred_state state;
    union letter_block *blocks;
} letter;

/* A test may change any setting at any time. Losing, doubling and swapping are for datagrams. */
typedef struct post {
    int64_t delay_ns;
    int64_t jitter_ns;     /* Up to this much more, at random. */
    int64_t hold_until_ns; /* A stall: nothing arrives before this time. */
    int64_t drop_until_ns; /* An outage: all that is sent before this time is lost. */
    uint32_t drop_next;    /* This many letters are lost. */
    uint32_t drop_every, double_every;
    uint32_t swap_every; /* That letter arrives behind the next one. */
    /* Sees each letter as it is sent, and may change it, `arrives_ns` too. False loses it. */
    bool (*edit)(letter *sent, void *user);
    void *user;

    uint64_t sent; /* Letters so far, the lost ones too. */
    uint64_t seed;
    letter *queue, *newest, *swapped;
    int64_t last_arrival_ns;
    bool ordered;
} post;

/* Copies the messages that are not null. */
letter *letter_make(const pred_game *game, const pred_actions *actions, const pred_report *report,
                    const pred_state *state);

/* A copy of some bytes that lasts as long as the letter. */
void *letter_keep(letter *owner, const void *bytes, size_t size);

/* An entity's trait in the letter's state, to change, or null. */
void *letter_trait(letter *sent, pred_entity entity, uint32_t trait);

void letter_free(letter *sent);

/* Takes the letter over. */
void post_send(post *way, const pred_game *game, letter *sent, int64_t now_ns);

/* The next letter that has arrived, for the caller to free, or null. */
letter *post_take(post *way, int64_t now_ns);

/* Loses all that is on its way. */
void post_clear(post *way);

#endif
